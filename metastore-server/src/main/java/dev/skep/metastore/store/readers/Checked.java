package dev.skep.metastore.store.readers;

/** What a read found, and whether its query for stamps also confirmed the grounds of a right. */
public record Checked<T>(T found, boolean isConfirmed) {}

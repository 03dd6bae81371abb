package dev.skep.metastore.catalog.storage;

import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The table whose files a caller asks for.
 *
 * @param staged its {@link #places}, as the caller gives them. They count only while no table has
 *     the name: a staged create writes files first, and the server stores nothing of it
 */
public record TableFiles(TableName table, Map<String, String> staged) {
  public static final String LOCATION = "location";

  /** The location, and the properties that make Iceberg write elsewhere. */
  static final List<String> KEYS =
      Stream.concat(Stream.of(LOCATION), NamedDirectories.ICEBERG_KEYS.stream()).toList();

  /** Where a table keeps files: its location, and those of its properties that name a directory. */
  public static Map<String, String> places(String location, Map<String, String> properties) {
    Map<String, String> places = new HashMap<>(properties);
    places.keySet().retainAll(KEYS);
    places.put(LOCATION, location);
    return places;
  }
}

package dev.skep.benchmark;

import java.util.Locale;
import java.util.Set;

/** What a run can measure. */
enum Part {
  EVERYDAY,
  SECURE,
  CHANGES,
  TABLE,
  LOAD,
  RESTART,
  REST,
  GROWTH,
  COPY,
  SERVERS,
  SEARCH,
  CONSOLE,
  SPARK;

  static final Set<Part> BY_DEFAULT = Set.of(EVERYDAY, SECURE, LOAD, RESTART);

  /** These need nothing but an address. */
  static final Set<Part> OF_ANY_METASTORE = Set.of(EVERYDAY, CHANGES, TABLE, LOAD);

  /** These share one {@link Large} metastore. */
  static final Set<Part> LARGE = Set.of(SEARCH, CONSOLE);

  /** These compare Skep with Apache's 4.0.1. */
  static final Set<Part> BESIDE_APACHE = Set.of(EVERYDAY, CHANGES, TABLE, LOAD, RESTART);

  /** As on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

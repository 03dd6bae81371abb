package dev.skep.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * How much data a run has, and how long it measures.
 *
 * @param loadTables for the 64 clients
 * @param grownTables with {@code grownPartitions}, for the parts search and console
 * @param chosen texts, of which an operation's name must have one; none for all operations
 */
record Size(
    int tables,
    int partitions,
    int loadTables,
    int grownTables,
    int grownPartitions,
    Duration turn,
    int rounds,
    int mostWarmUps,
    List<String> chosen) {
  static final Size FULL =
      new Size(1000, 10_000, 10_000, 100_000, 1_000_000, Duration.ofMillis(400), 5, 20, List.of());
  static final Size TINY =
      new Size(100, 1000, 128, 200, 10_000, Duration.ofMillis(10), 1, 1, List.of());

  Size choosing(List<String> texts) {
    return new Size(
        tables,
        partitions,
        loadTables,
        grownTables,
        grownPartitions,
        turn,
        rounds,
        mostWarmUps,
        List.copyOf(texts));
  }

  boolean includes(String operation) {
    return chosen.isEmpty() || chosen.stream().anyMatch(operation::contains);
  }

  /** In a REST catalog, which is slow to fill before it is warm. */
  int restTables() {
    return tables == TINY.tables ? 12 : tables;
  }

  /** Partitions in one call that adds them. */
  int batch() {
    return partitions / 10;
  }

  static String text(int number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}

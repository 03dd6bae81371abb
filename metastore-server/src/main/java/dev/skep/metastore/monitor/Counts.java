package dev.skep.metastore.monitor;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.catalog.Census;
import dev.skep.metastore.catalog.Metastore;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The numbers of databases, tables and partitions. They are counted apart from any scrape. */
final class Counts implements AutoCloseable {
  /** A count that has been under way for so long no longer vouches for the one before it. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** At what the other servers have counted. */
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(10);

  private record Taken(Census census, long atNanos) {}

  private final Chores chores = new Chores("counts", 1);
  private final List<Meter> shown = new ArrayList<>();
  private final MeterRegistry registry;
  private final Duration interval;
  private volatile @Nullable Taken latest;

  Counts(MeterRegistry registry, Metastore metastore, Duration interval) {
    this.registry = registry;
    this.interval = interval;
    Duration pause =
        metastore.sharesCensus() ? Collections.min(List.of(interval, BETWEEN_LOOKS)) : interval;
    chores.repeat(() -> count(metastore), Duration.ZERO, pause);
  }

  private void count(Metastore metastore) {
    Optional<Census> census = Optional.empty();
    try {
      census = metastore.census(interval, chores::isClosing);
    } finally {
      latest = census.map(counted -> new Taken(counted, System.nanoTime())).orElse(null);
    }
  }

  /** Gives the registry the latest numbers, or takes them out if they cannot be trusted. */
  void publish() {
    shown.forEach(registry::remove);
    shown.clear();
    Taken taken = latest;
    if (taken == null) {
      return;
    }
    Duration age = taken.census().age().plusNanos(System.nanoTime() - taken.atNanos());
    if (age.compareTo(interval.plus(PATIENCE)) < 0) {
      show("skep.databases", "Databases of all catalogs", taken.census().databases());
      show("skep.tables", "Tables and views", taken.census().tables());
      show("skep.partitions", "Partitions", taken.census().partitions());
      show("skep.kept.drops", "Drops that can still be undone", taken.census().keptDrops());
      show("skep.count.age.seconds", "The age of the numbers of objects", age.toSeconds());
    }
  }

  private void show(String name, String description, long value) {
    shown.add(Gauge.builder(name, () -> value).description(description).register(registry));
  }

  @Override
  public void close() {
    chores.close();
  }
}

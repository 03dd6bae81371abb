package dev.skep.metastore.tools.catchup;

import dev.skep.metastore.model.PartitionNames;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.thrift.PartitionEscapes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables and partitions that may differ between the two sides. It errs towards too many: it
 * ignores the catalog, which some of Apache's events lack, and the letter case and order of a
 * partition's values. For any thread.
 */
public final class Suspects {
  /** Beyond this, a table with one more suspect partition is suspect as a whole. */
  private static final int MOST_PARTITIONS = 200_000;

  /** A table, or with an empty name for it, all tables of a database. */
  record Place(String database, String table) {
    Place {
      database = database.toLowerCase(Locale.ROOT);
      table = table.toLowerCase(Locale.ROOT);
    }

    static Place of(ObjectName name) {
      return new Place(name.path().get(1), name.path().size() > 2 ? name.last() : "");
    }
  }

  /** One place, as it is stored. Without a list of partitions, all of them are suspect. */
  record Entry(String database, String table, @Nullable List<String> partitions) {}

  private final Set<Place> whole = new HashSet<>();

  /** A table here is suspect with its own statistics and constraints, and these partitions. */
  private final Map<Place, Set<String>> partly = new HashMap<>();

  private int partitions;

  /** Adds an object, but none of its partitions. Those of a database are its tables'. */
  public void add(ObjectName name) {
    switch (name.kind()) {
      case TABLE, CONSTRAINT -> add(Place.of(name));
      case PARTITION, STATISTICS -> addOwner(name);
      default -> {
        // Every run compares it.
      }
    }
  }

  /** Adds an object with all that is in it. */
  public void addWhole(ObjectName name) {
    switch (name.kind()) {
      case DATABASE, TABLE -> addWhole(Place.of(name));
      default -> add(name);
    }
  }

  private void addOwner(ObjectName part) {
    try {
      if (part.rest().equals(RemoteStatistics.OF_TABLE)) {
        add(Place.of(part));
      } else {
        addPartition(Place.of(part), PartitionNames.values(part.rest()));
      }
    } catch (Refusal malformed) {
      addWhole(Place.of(part));
    }
  }

  synchronized void add(Place table) {
    if (!whole.contains(table)) {
      partly.computeIfAbsent(table, key -> new HashSet<>());
    }
  }

  synchronized void addWhole(Place place) {
    whole.add(place);
    Set<String> named = partly.remove(place);
    partitions -= named == null ? 0 : named.size();
  }

  void addPartition(Place table, Collection<String> values) {
    addKey(table, key(values));
  }

  private synchronized void addKey(Place table, String key) {
    if (partitions >= MOST_PARTITIONS) {
      addWhole(table);
    } else if (!whole.contains(table)
        && partly.computeIfAbsent(table, unused -> new HashSet<>()).add(key)) {
      partitions++;
    }
  }

  private static String key(Collection<String> values) {
    return values.stream()
        .map(value -> value.isEmpty() ? PartitionEscapes.NULL_VALUE : value)
        .map(value -> value.toLowerCase(Locale.ROOT))
        .sorted()
        .collect(Collectors.joining("/"));
  }

  synchronized boolean has(ObjectName table) {
    return hasWhole(table) || partly.containsKey(Place.of(table));
  }

  synchronized boolean hasWhole(ObjectName table) {
    return whole.contains(Place.of(table)) || whole.contains(Place.of(table.ofDatabase()));
  }

  /** The tables that are suspect as a whole, as they would be named in one catalog. */
  synchronized List<ObjectName> wholeTables(String catalog) {
    return whole.stream()
        .filter(place -> !place.table().isEmpty())
        .map(
            place -> ObjectName.of(ObjectName.Kind.TABLE, catalog, place.database(), place.table()))
        .toList();
  }

  /** For a table that is not suspect as a whole. */
  synchronized boolean hasPartition(ObjectName table, String name) {
    Set<String> keys = partly.getOrDefault(Place.of(table), Set.of());
    return !keys.isEmpty() && keys.contains(key(PartitionNames.values(name)));
  }

  synchronized List<Entry> entries() {
    List<Entry> all = new ArrayList<>();
    whole.forEach(place -> all.add(new Entry(place.database(), place.table(), null)));
    partly.forEach(
        (place, keys) -> all.add(new Entry(place.database(), place.table(), List.copyOf(keys))));
    return all;
  }

  void addAll(List<Entry> entries) {
    for (Entry entry : entries) {
      Place place = new Place(entry.database(), entry.table());
      List<String> keys = entry.partitions();
      if (keys == null) {
        addWhole(place);
      } else {
        add(place);
        keys.forEach(key -> addKey(place, key));
      }
    }
  }
}

package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.format.Descriptor;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.DescriptorRows;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.metastore.store.rows.PartitionRows;
import dev.skep.metastore.store.rows.TableRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reads partitions through the cache, and never stale. Each result is from one moment, and holds
 * only compact rows: no connection is in use while a reply is written. A call gives the version of
 * the table that it has found current, and gets that or a later one. A table that has gone since
 * gives nothing.
 */
public final class PartitionReader {
  /** A table, and the index of its partitions. */
  public record Indexed(StoredTable table, PartitionIndex index) {}

  /** A table, and some of its partitions in order of name. */
  public record Found(StoredTable table, List<StoredPartition> partitions) {}

  private record DescriptorsWanted(long definitionStamp, List<Long> ids) {}

  private record DescriptorKey(long id, long definitionStamp) implements Cache.Key<Descriptor> {
    @Override
    public Class<Descriptor> type() {
      return Descriptor.class;
    }
  }

  private final Pool pool;
  private final Cache cache;
  private final TableReader tables;
  private final IndexReader indexes;
  private final SharedLoads<Long, ChosenPartitions> rowLoads = new SharedLoads<>();
  private final SharedLoads<DescriptorsWanted, Optional<Map<Long, Descriptor>>> descriptorLoads =
      new SharedLoads<>();

  /** The latest large choice from each table, by its id, while a call still sends it. */
  private final Map<Long, ChosenPartitions> inUse = Cache.whileInUse();

  public PartitionReader(Pool pool, Cache cache, TableReader tables) {
    this.pool = pool;
    this.cache = cache;
    this.tables = tables;
    indexes = new IndexReader(pool, cache, tables);
  }

  /**
   * What {@code query} makes of the index. It runs again if the table changes meanwhile. It must
   * make all its selections before it returns, and read nothing else from the database.
   */
  public <T> Optional<T> query(TableRows.Version version, Function<Indexed, T> query) {
    return indexes
        .atLeast(version)
        .flatMap(
            indexed ->
                unlessOutdated(indexed, query)
                    .or(() -> pool.snapshot(sql -> indexes.within(sql, indexed).map(query))));
  }

  private static <T> Optional<T> unlessOutdated(Indexed indexed, Function<Indexed, T> query) {
    try {
      return Optional.of(query.apply(indexed));
    } catch (IndexReader.Outdated e) {
      return Optional.empty();
    }
  }

  /** The partitions that {@code choose} picks from the index. It must keep them in order. */
  public Optional<Found> select(
      TableRows.Version version, Function<Indexed, List<PartitionIndex.Entry>> choose) {
    return indexes.atLeast(version).flatMap(indexed -> select(indexed, choose));
  }

  private Optional<Found> select(
      Indexed indexed, Function<Indexed, List<PartitionIndex.Entry>> choose) {
    Optional<ChosenPartitions> chosen =
        unlessOutdated(indexed, choose).map(some -> new ChosenPartitions(cache, indexed, some));
    return chosen
        .flatMap(some -> fetch(indexed.table(), some))
        .or(() -> pool.snapshot(sql -> selectAgain(sql, indexed, choose, chosen)));
  }

  /** Nothing if the table has changed since its index was read. */
  private Optional<Found> fetch(StoredTable table, ChosenPartitions chosen) {
    if (chosen.gaps() > ChosenPartitions.MAX_LOOKUPS) {
      fetchMany(table.id(), chosen);
    } else if (chosen.gaps() > 0) {
      pool.read(chosen::fetch);
    }
    return chosen.gaps() > 0
        ? Optional.empty()
        : sharedDescriptors(table, chosen.descriptorIds()).map(chosen::join);
  }

  /** Takes what other calls have fetched or are fetching, and then the rest. */
  private void fetchMany(long tableId, ChosenPartitions chosen) {
    Predicate<ChosenPartitions> leavesFew =
        other -> chosen.borrowFrom(other).gaps() <= ChosenPartitions.MAX_LOOKUPS;
    if (!Optional.ofNullable(inUse.get(tableId)).filter(leavesFew).isPresent()) {
      chosen.borrowFrom(
          rowLoads.get(
              tableId,
              leavesFew,
              () -> {
                // A load may have ended since the look above.
                Optional.ofNullable(inUse.get(tableId)).ifPresent(chosen::borrowFrom);
                inUse.put(tableId, pool.snapshot(chosen::fetch));
                return chosen;
              }));
    }
    if (chosen.gaps() > 0) {
      pool.snapshot(chosen::fetch);
    }
    inUse.put(tableId, chosen);
  }

  /** For a table that has changed since its index was read, all within one snapshot. */
  private Optional<Found> selectAgain(
      Sql sql,
      Indexed indexed,
      Function<Indexed, List<PartitionIndex.Entry>> choose,
      Optional<ChosenPartitions> earlier) {
    return indexes
        .within(sql, indexed)
        .map(
            now -> {
              ChosenPartitions chosen = new ChosenPartitions(cache, now, choose.apply(now));
              earlier.ifPresent(chosen::borrowFrom);
              return complete(sql, now.table(), chosen);
            });
  }

  /** The partitions with these names. It loads no index and no block of one just for them. */
  public Optional<Found> named(
      TableRows.Version version, Function<StoredTable, List<String>> names) {
    Optional<Indexed> known =
        indexes.knows(version.table()) ? indexes.atLeast(version) : Optional.empty();
    return known
        .flatMap(
            indexed ->
                chooseNamed(indexed, names.apply(indexed.table()))
                    .flatMap(chosen -> fetch(indexed.table(), chosen)))
        .or(() -> pool.snapshot(sql -> namedNow(sql, version.table().name(), names)));
  }

  private Optional<Found> namedNow(
      Sql sql, TableName name, Function<StoredTable, List<String>> names) {
    return tables.current(sql, name).map(now -> named(sql, now, names.apply(now.table())));
  }

  /** The partitions with these names, within a snapshot that has this version of the table. */
  Found named(Sql sql, TableRows.Version version, List<String> names) {
    StoredTable table = version.table();
    return chooseFromCachedIndex(version, names)
        .map(chosen -> complete(sql, table, chosen))
        .orElseGet(
            () ->
                new Found(table, List.copyOf(new PartitionRows(sql, table).find(names).values())));
  }

  /** The same without the database. Nothing if the cache lacks any part of the answer. */
  Optional<Found> namedIfCached(TableRows.Version version, List<String> names) {
    return chooseFromCachedIndex(version, names)
        .filter(chosen -> chosen.gaps() == 0)
        .flatMap(
            chosen -> cachedDescriptors(version.table(), chosen.descriptorIds()).map(chosen::join));
  }

  /** Nothing unless the cache has the index of this version, with the blocks of these names. */
  private Optional<ChosenPartitions> chooseFromCachedIndex(
      TableRows.Version version, List<String> names) {
    return indexes.cached(version).flatMap(indexed -> chooseNamed(indexed, names));
  }

  private Optional<ChosenPartitions> chooseNamed(Indexed indexed, List<String> names) {
    return indexed.index().named(names).map(some -> new ChosenPartitions(cache, indexed, some));
  }

  /** Fetches what is missing, from a snapshot that has this version of the table. */
  private Found complete(Sql sql, StoredTable table, ChosenPartitions chosen) {
    return chosen.fetch(sql).join(descriptors(sql, table, chosen.descriptorIds()));
  }

  /** Nothing if they must be loaded, and the table has changed. */
  private Optional<Map<Long, Descriptor>> sharedDescriptors(StoredTable table, List<Long> ids) {
    Function<Sql, Optional<Map<Long, Descriptor>>> load =
        sql ->
            tables
                .current(sql, table.name())
                .filter(now -> now.table().stamp == table.stamp)
                .map(now -> descriptors(sql, table, ids))
                // One goes with its last partition.
                .filter(found -> found.size() == ids.size());
    return cachedDescriptors(table, ids)
        .or(
            () ->
                descriptorLoads.get(
                    new DescriptorsWanted(table.stamp, ids),
                    earlier -> true,
                    () -> pool.snapshot(load)));
  }

  /** The descriptors by id; nothing if the cache lacks one. */
  private Optional<Map<Long, Descriptor>> cachedDescriptors(StoredTable table, List<Long> ids) {
    return Optional.of(knownDescriptors(table, ids)).filter(known -> known.size() == ids.size());
  }

  private Map<Long, Descriptor> knownDescriptors(StoredTable table, List<Long> ids) {
    Map<Long, Descriptor> known = new HashMap<>();
    for (long id : ids) {
      Descriptor descriptor = cache.get(new DescriptorKey(id, table.stamp));
      if (descriptor != null) {
        known.put(id, descriptor);
      }
    }
    return known;
  }

  private Map<Long, Descriptor> descriptors(Sql sql, StoredTable table, List<Long> ids) {
    Map<Long, Descriptor> found = knownDescriptors(table, ids);
    List<Long> missing = ids.stream().filter(id -> !found.containsKey(id)).toList();
    for (Descriptor descriptor : new DescriptorRows(sql, table.id()).withIds(missing)) {
      found.put(
          descriptor.id, cache.put(new DescriptorKey(descriptor.id, table.stamp), descriptor));
    }
    return found;
  }
}

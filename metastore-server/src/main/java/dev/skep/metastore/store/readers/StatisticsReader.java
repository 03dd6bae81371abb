package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.Engine;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredStatistic;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.StatisticsRows;
import dev.skep.metastore.store.rows.TableRows;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads column statistics, never stale, and from the same moment as what they describe. */
public final class StatisticsReader {
  /** A table, and all that one engine knows of its columns. */
  public record OfTable(StoredTable table, List<StoredStatistic> statistics) {}

  /** Partitions in order of name, and statistics of theirs. */
  public record OfPartitions(List<StoredPartition> partitions, List<StoredStatistic> statistics) {}

  /** Work on some partitions, in order of name, and on the rows that have their statistics. */
  @FunctionalInterface
  public interface PartitionWork<T> {
    T apply(List<StoredPartition> partitions, StatisticsRows rows);
  }

  private record Known(List<StoredStatistic> statistics) implements Cache.Sized {
    @Override
    public long bytes() {
      return statistics.stream().mapToLong(one -> 400 + Codec.encode(one.value()).length).sum();
    }
  }

  private record StampKey(long definitionStamp, Engine engine) implements Cache.Key<Known> {
    @Override
    public Class<Known> type() {
      return Known.class;
    }
  }

  private final Pool pool;
  private final Cache cache;
  private final TableReader tables;
  private final PartitionReader partitions;
  private final SharedLoads<StampKey, Optional<OfTable>> loads = new SharedLoads<>();

  public StatisticsReader(Pool pool, Cache cache, TableReader tables, PartitionReader partitions) {
    this.partitions = partitions;
    this.pool = pool;
    this.cache = cache;
    this.tables = tables;
  }

  /** For a version of the table that is current. */
  public Optional<OfTable> ofTable(StoredTable table, Engine engine) {
    Known known = cache.get(new StampKey(table.stamp, engine));
    return known != null
        ? Optional.of(new OfTable(table, known.statistics()))
        : loadShared(table, engine);
  }

  private Optional<OfTable> loadShared(StoredTable table, Engine engine) {
    return loads.get(
        new StampKey(table.stamp, engine),
        earlier -> earlier.filter(found -> found.table().stamp == table.stamp).isPresent(),
        () ->
            pool.snapshot(
                sql ->
                    tables.current(sql, table.name()).map(now -> load(sql, now.table(), engine))));
  }

  private OfTable load(Sql sql, StoredTable table, Engine engine) {
    List<StoredStatistic> statistics =
        new StatisticsRows(sql, table.id()).findAll(List.of(StatisticsRows.OF_TABLE), engine);
    cache.put(new StampKey(table.stamp, engine), new Known(statistics));
    return new OfTable(table, statistics);
  }

  /** Some columns of some partitions. If the cache has those partitions, that is one statement. */
  public Optional<OfPartitions> ofPartitions(
      TableName name,
      Function<StoredTable, List<String>> names,
      Engine engine,
      Set<String> columns) {
    PartitionWork<OfPartitions> inSnapshot =
        (found, rows) ->
            new OfPartitions(
                found, rows.find(Lazy.map(found, StoredPartition::id), engine, columns));
    return tables
        .remembered(name)
        .flatMap(
            version -> ofCachedPartitions(version, names.apply(version.table()), engine, columns))
        .or(() -> ofPartitions(name, names, inSnapshot));
  }

  /** Nothing if the cache lacks a partition, or if no row is found: the version may be outdated. */
  private Optional<OfPartitions> ofCachedPartitions(
      TableRows.Version version, List<String> names, Engine engine, Set<String> columns) {
    Optional<PartitionReader.Found> cached = partitions.namedIfCached(version, names);
    if (cached.isEmpty()) {
      return Optional.empty();
    }
    List<StoredPartition> found = cached.get().partitions();
    List<Long> ids = Lazy.map(found, StoredPartition::id);
    List<StoredStatistic> statistics =
        pool.read(
            sql ->
                new StatisticsRows(sql, version.table().id())
                    .findIfStill(version.stamps(), ids, engine, columns));
    return statistics.isEmpty()
        ? Optional.empty()
        : Optional.of(new OfPartitions(found, statistics));
  }

  /** Not cached: partitions times columns would push everything else out. */
  public <T> Optional<T> ofPartitions(
      TableName name, Function<StoredTable, List<String>> names, PartitionWork<T> work) {
    return pool.snapshot(
        sql -> tables.current(sql, name).map(version -> apply(work, sql, version, names)));
  }

  private <T> T apply(
      PartitionWork<T> work,
      Sql sql,
      TableRows.Version version,
      Function<StoredTable, List<String>> names) {
    PartitionReader.Found found = partitions.named(sql, version, names.apply(version.table()));
    return work.apply(found.partitions(), new StatisticsRows(sql, version.table().id()));
  }
}

package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static dev.skep.metastore.store.format.StoredPartition.ids;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.rules.Columns;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.catalog.statistics.Accuracy;
import dev.skep.metastore.catalog.statistics.Merge;
import dev.skep.metastore.model.Engine;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredStatistic;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.StatisticsReader;
import dev.skep.metastore.store.readers.TableReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Finds column statistics. Columns come in the order asked for, without those that have none. */
public final class StatisticsQueries {
  /** Partitions whose statistics an aggregate holds at a time. */
  private static final int BATCH = 512;

  private final TableReader tables;
  private final StatisticsReader reader;
  private final PartitionQueries partitionQueries;

  public StatisticsQueries(Store store, PartitionQueries partitionQueries) {
    tables = store.tables();
    reader = store.statistics();
    this.partitionQueries = partitionQueries;
  }

  public List<ColumnStatisticsObj> ofTable(
      RequestContext context, TableName name, Engine engine, List<String> columns) {
    List<StoredStatistic> all = table(context, name, engine).statistics();
    return Lazy.map(pick(all, Columns.lowerCase(columns)), StoredStatistic::value);
  }

  /** By partition name, without the partitions that have none. */
  public Map<String, List<ColumnStatisticsObj>> ofPartitions(
      RequestContext context,
      TableName name,
      List<String> names,
      Engine engine,
      List<String> columns) {
    Set<String> wanted = Columns.lowerCase(columns);
    context.requireRead(name);
    StatisticsReader.OfPartitions all =
        exists(name, reader.ofPartitions(name, spellings(names), engine, wanted));
    Map<Long, List<StoredStatistic>> found = byOwner(all.statistics());
    Map<String, List<ColumnStatisticsObj>> byName = new TreeMap<>();
    for (StoredPartition partition : all.partitions()) {
      List<StoredStatistic> own = found.get(partition.id());
      if (own != null) {
        byName.put(partition.name(), Lazy.map(pick(own, wanted), StoredStatistic::value));
      }
    }
    return byName;
  }

  /** The calls for one column are older than engines. */
  public ColumnStatistics ofColumn(RequestContext context, TableName name, String column) {
    List<StoredStatistic> all = table(context, name, Engine.HIVE).statistics();
    return describe(name, null, pick(all, Columns.lowerCase(List.of(column))))
        .orElseThrow(() -> NotFound.statistics(name, column, Engine.HIVE));
  }

  public ColumnStatistics ofColumn(
      RequestContext context, TableName name, String partition, String column) {
    return read(
        context,
        name,
        List.of(partition),
        (partitions, rows) -> {
          if (partitions.isEmpty()) {
            throw NotFound.partition(NO_SUCH_OBJECT, name, partition);
          }
          return describe(
                  name,
                  partitions.get(0).name(),
                  rows.find(ids(partitions), Engine.HIVE, Columns.lowerCase(List.of(column))))
              .orElseThrow(() -> NotFound.statistics(name, column, Engine.HIVE));
        });
  }

  /** A table with the statistics that it marks as accurate. */
  public Table tableWith(RequestContext context, TableName name, Engine engine) {
    StatisticsReader.OfTable found = table(context, name, engine);
    Table table = found.table().definition();
    describe(name, null, pick(found.statistics(), Accuracy.columns(table.getParameters())))
        .ifPresent(table::setColStats);
    return table;
  }

  /** Those of these partitions that exist, each with the statistics that it marks as accurate. */
  public List<Partition> partitionsWith(
      RequestContext context,
      TableName name,
      List<String> names,
      Engine engine,
      Function<StoredPartition, Partition> toStruct) {
    partitionQueries.checkLimit(name, names.size());
    return read(
        context,
        name,
        names,
        (partitions, rows) -> {
          Map<Long, List<StoredStatistic>> found = byOwner(rows.findAll(ids(partitions), engine));
          return Lazy.map(
              partitions,
              stored -> {
                Partition partition = toStruct.apply(stored);
                Set<String> accurate = Accuracy.columns(stored.bare().getParameters());
                describe(
                        name,
                        stored.name(),
                        pick(found.getOrDefault(stored.id(), List.of()), accurate))
                    .ifPresent(partition::setColStats);
                return partition;
              });
        });
  }

  /** Merges what these partitions have. One counts as found if it gave every column. */
  public AggrStats aggregate(
      RequestContext context,
      TableName name,
      List<String> names,
      Engine engine,
      List<String> columns) {
    Set<String> wanted = Columns.lowerCase(columns);
    return read(
        context,
        name,
        names,
        (partitions, rows) -> {
          Map<String, ColumnStatisticsObj> totals = new HashMap<>();
          long complete = 0;
          for (List<Long> batch : Lazy.batches(ids(partitions), BATCH)) {
            Map<Long, List<StoredStatistic>> found = byOwner(rows.find(batch, engine, wanted));
            for (Long owner : batch) {
              List<StoredStatistic> own = found.get(owner);
              complete += own != null && addTo(totals, own) == wanted.size() ? 1 : 0;
            }
          }
          return new AggrStats(
              wanted.stream().map(totals::get).filter(Objects::nonNull).toList(), complete);
        });
  }

  /** Returns how many could be merged. */
  private static int addTo(Map<String, ColumnStatisticsObj> totals, List<StoredStatistic> more) {
    int added = 0;
    for (StoredStatistic one : more) {
      ColumnStatisticsObj total = totals.get(one.column());
      Optional<ColumnStatisticsObj> merged =
          total == null ? Optional.of(one.value()) : Merge.of(total, one.value());
      if (merged.isPresent()) {
        totals.put(one.column(), merged.get());
        added++;
      }
    }
    return added;
  }

  private StatisticsReader.OfTable table(RequestContext context, TableName name, Engine engine) {
    return exists(
        name, context.read(tables, name).flatMap(now -> reader.ofTable(now.table(), engine)));
  }

  private <T> T read(
      RequestContext context,
      TableName name,
      List<String> names,
      StatisticsReader.PartitionWork<T> work) {
    context.requireRead(name);
    return exists(name, reader.ofPartitions(name, spellings(names), work));
  }

  private static Function<StoredTable, List<String>> spellings(List<String> names) {
    return table ->
        PartitionRef.possibleNames(table, Lazy.map(names, PartitionRef::withLowerCaseKeys));
  }

  private static Map<Long, List<StoredStatistic>> byOwner(List<StoredStatistic> statistics) {
    return statistics.stream().collect(Collectors.groupingBy(StoredStatistic::owner));
  }

  private static List<StoredStatistic> pick(List<StoredStatistic> all, Set<String> columns) {
    Map<String, StoredStatistic> byColumn = new HashMap<>();
    all.forEach(one -> byColumn.put(one.column(), one));
    return columns.stream().map(byColumn::get).filter(Objects::nonNull).toList();
  }

  private static Optional<ColumnStatistics> describe(
      TableName name, @Nullable String partition, List<StoredStatistic> found) {
    return found.stream()
        .max(Comparator.comparingLong(StoredStatistic::analyzedAt))
        .map(
            latest -> {
              ColumnStatisticsDesc about =
                  new ColumnStatisticsDesc(
                      partition == null, name.database().database(), name.table());
              about.setCatName(name.database().catalog());
              about.setPartName(partition);
              about.setLastAnalyzed(latest.analyzedAt());
              ColumnStatistics statistics =
                  new ColumnStatistics(about, Lazy.map(found, StoredStatistic::value));
              statistics.setEngine(latest.engine().name());
              return statistics;
            });
  }

  private static <T> T exists(TableName name, Optional<T> found) {
    return found.orElseThrow(() -> NotFound.table(NO_SUCH_OBJECT, name));
  }
}

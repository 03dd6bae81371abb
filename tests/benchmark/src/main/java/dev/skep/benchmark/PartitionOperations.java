package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;
import static dev.skep.benchmark.Workload.any;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** The everyday operations on partitions and their statistics, and the mix of eight clients. */
final class PartitionOperations {
  static final String WRITE_STATISTICS = "write statistics, 5 columns of 10 partitions";

  private static final List<String> ANALYZED =
      Workload.COLUMNS.stream().limit(5).map(FieldSchema::getName).toList();

  private final Size size;
  private final Workload.Partitioned table;
  private final Set<String> allNames;
  private final Map<String, Long> lastHighValue = new HashMap<>();

  PartitionOperations(Size size, Workload.Partitioned table) {
    this.size = size;
    this.table = table;
    allNames = numbers().mapToObj(table::partitionName).collect(Collectors.toSet());
  }

  List<Operation> all() {
    String count = Size.text(table.count());
    return List.of(
        new Operation("list " + count + " partition names", this::listNames),
        new Operation(
            "get " + count + " partitions",
            (side, samples) ->
                Check.partitions(
                    samples.time(
                        () -> side.client().get_partitions(DATABASE, table.name(), Client.ALL)),
                    table,
                    numbers())),
        new Operation(
            "get 100 partitions by name",
            (side, samples) -> {
              int tenant = any(table.groups());
              List<String> names = namesOf(tenant);
              Check.partitions(
                  samples.time(
                      () -> side.client().get_partitions_by_names(DATABASE, table.name(), names)),
                  table,
                  table.ofTenant(tenant));
            }),
        new Operation(
            "filter on the first key", (side, samples) -> filterOnFirstKey(side, samples, table)),
        new Operation("filter on a range of dates", this::filterOnDates),
        new Operation(
            "filter on the last key",
            (side, samples) -> {
              int shard = any(table.groups());
              filter(
                  side,
                  samples,
                  table,
                  "shard = " + shard,
                  numbers().filter(number -> table.shard(number) == shard));
            }),
        new Operation(WRITE_STATISTICS, this::writeStatistics),
        new Operation(
            "read those statistics",
            (side, samples) -> {
              if (!lastHighValue.containsKey(side.name())) {
                writeStatistics(side, new Samples());
              }
              checkStatistics(side, samples.time(() -> readStatistics(side)));
            }),
        new Operation(adding(size), this::add),
        new Operation(
            "8 clients, time per call",
            Crowd.of(8, size.turn(), (client, member) -> mixed(client))));
  }

  static String adding(Size size) {
    return "add " + Size.text(size.batch()) + " partitions";
  }

  private IntStream numbers() {
    return IntStream.range(0, table.count());
  }

  private void listNames(Side side, Samples samples) throws Exception {
    List<String> names =
        samples.time(() -> side.client().get_partition_names(DATABASE, table.name(), Client.ALL));
    Check.equal(names.size(), table.count());
    Check.equal(new HashSet<>(names), allNames);
  }

  private List<String> namesOf(int tenant) {
    return table.ofTenant(tenant).mapToObj(table::partitionName).toList();
  }

  static void filterOnFirstKey(Side side, Samples samples, Workload.Partitioned table)
      throws Exception {
    int tenant = any(table.groups());
    filter(side, samples, table, Workload.tenantFilter(tenant), table.ofTenant(tenant));
  }

  /** For a tenant that has just been given its extra partition. */
  static void filterWithExtra(Side side, Samples samples, Workload.Partitioned table, int tenant)
      throws Exception {
    List<Partition> got =
        samples.time(() -> side.client().filter(table.name(), Workload.tenantFilter(tenant)));
    Check.that(
        got.removeIf(partition -> partition.getValues().equals(table.extraOf(tenant))),
        "the new partition");
    Check.partitions(got, table, table.ofTenant(tenant));
  }

  private void filterOnDates(Side side, Samples samples) throws Exception {
    int first = any(table.count() / 10 - 9);
    filter(
        side,
        samples,
        table,
        "dt >= \"%s\" and dt < \"%s\"".formatted(Workload.date(first), Workload.date(first + 10)),
        numbers().filter(number -> table.day(number) >= first && table.day(number) < first + 10));
  }

  private static void filter(
      Side side, Samples samples, Workload.Partitioned table, String filter, IntStream expected)
      throws Exception {
    Check.partitions(
        samples.time(() -> side.client().filter(table.name(), filter)), table, expected);
  }

  private List<String> analyzedPartitions() {
    return IntStream.range(0, 10).mapToObj(table::partitionName).toList();
  }

  private void writeStatistics(Side side, Samples samples) throws Exception {
    long high = lastHighValue.merge(side.name(), 1L, Long::sum);
    LongColumnStatsData numbers = new LongColumnStatsData(0, high);
    numbers.setLowValue(0);
    numbers.setHighValue(high);
    List<ColumnStatistics> all = new ArrayList<>();
    for (String partition : analyzedPartitions()) {
      ColumnStatisticsDesc about = new ColumnStatisticsDesc(false, DATABASE, table.name());
      about.setPartName(partition);
      all.add(
          new ColumnStatistics(
              about,
              ANALYZED.stream()
                  .map(
                      column ->
                          new ColumnStatisticsObj(
                              column, "bigint", ColumnStatisticsData.longStats(numbers)))
                  .toList()));
    }
    SetPartitionsStatsRequest request = new SetPartitionsStatsRequest(all);
    samples.time(() -> side.client().set_aggr_stats_for(request));
    checkStatistics(side, readStatistics(side));
  }

  private PartitionsStatsResult readStatistics(Side side) throws TException {
    return side.client()
        .get_partitions_statistics_req(
            new PartitionsStatsRequest(DATABASE, table.name(), ANALYZED, analyzedPartitions()));
  }

  private void checkStatistics(Side side, PartitionsStatsResult result) {
    Check.equal(
        result.getPartStats().values().stream()
            .flatMap(List::stream)
            .map(column -> column.getStatsData().getLongStats().getHighValue())
            .toList(),
        Collections.nCopies(50, lastHighValue.get(side.name())));
  }

  private void add(Side side, Samples samples) throws Exception {
    Workload.Partitioned scratch = new Workload.Partitioned("batch", table.count());
    side.client().create_table(scratch.definition());
    String home = side.client().table(scratch.name()).getSd().getLocation();
    List<Partition> partitions = scratch.partitions(0, size.batch());
    partitions.forEach(partition -> describeFiles(partition, home));
    Check.equal(samples.time(() -> side.client().add_partitions(partitions)), size.batch());
    Partition sent = partitions.get(any(partitions.size()));
    Partition got = side.client().get_partition(DATABASE, scratch.name(), sent.getValues());
    Check.equal(got.getSd().getLocation(), sent.getSd().getLocation());
    Check.equal(
        got.getParameters().get("numRows"), requireNonNull(sent.getParameters().get("numRows")));
    Check.equal(
        side.client().get_partition_names(DATABASE, scratch.name(), Client.ALL).size(),
        size.batch());
    side.client().drop_table(DATABASE, scratch.name(), false);
  }

  /** As Spark does for a partition that it has written. */
  private static void describeFiles(Partition partition, String tableLocation) {
    partition.getSd().setLocation(tableLocation + "/" + Workload.name(partition.getValues()));
    partition.putToParameters("numFiles", String.valueOf(1 + any(100)));
    partition.putToParameters("totalSize", String.valueOf(1 + any(1_000_000_000)));
    partition.putToParameters("numRows", String.valueOf(1 + any(10_000_000)));
  }

  /** 70% get a table, 20% the database, and 10% 100 partitions. */
  private Runnable mixed(Client client) throws TException {
    int kind = any(10);
    if (kind < 7) {
      String name = Workload.tableName(any(size.tables()));
      Table got = client.table(name);
      return () -> Check.table(got, name);
    }
    if (kind < 9) {
      Database got = client.get_database(DATABASE);
      return () -> Check.equal(got.getName(), DATABASE);
    }
    int tenant = any(table.groups());
    List<Partition> got = client.get_partitions_by_names(DATABASE, table.name(), namesOf(tenant));
    return () -> Check.partitions(got, table, table.ofTenant(tenant));
  }
}

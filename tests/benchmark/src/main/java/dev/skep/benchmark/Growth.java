package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;
import static dev.skep.benchmark.Workload.any;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/** Skep with much data in a small heap, beside Skep with a tenth of that data. */
final class Growth {
  private static final int HEAP_MEGABYTES = 1024;
  private static final double MOST_SLOWDOWN = 2;

  /** A prime. Steps of this length reach every table before they reach any again. */
  private static final int STRIDE = 7919;

  private final Size size;
  private final Servers servers;
  private final Grown grown;
  private final Map<String, Grown> byServer = new HashMap<>();
  private final Map<String, Integer> lastTable = new HashMap<>();

  Growth(Size size, Servers servers, boolean isTiny) {
    this.size = size;
    this.servers = servers;
    grown = isTiny ? new Grown(10, 20, 10, 1000) : new Grown(1000, 1000, 1000, 10_000);
  }

  void measure() throws Exception {
    try (Server full = servers.skepWithoutFiles("Full size", HEAP_MEGABYTES);
        Server tenth = servers.skepWithoutFiles("A tenth", HEAP_MEGABYTES);
        Side first = fill(full, grown);
        Side second = fill(tenth, grown.tenth())) {
      List<Side> sides = List.of(first, second);
      for (Side side : sides) {
        filterEachTable(side);
      }
      List<Result> results = new Rounds(size, sides).measure(operations());
      String title =
          "Growth: Skep in a %s MB heap, metadata only, with %s tables and %s partitions"
              .formatted(HEAP_MEGABYTES, Size.text(grown.tables()), Size.text(grown.partitions()));
      Report.table(title, sides, results);
      results.forEach(
          one ->
              Goals.atMost("Ten times the data: " + one.operation(), MOST_SLOWDOWN, one.ratio()));
    }
  }

  private Side fill(Server server, Grown contents) throws Exception {
    byServer.put(server.name(), contents);
    Side side = Side.of(server.name(), server.start());
    Progress.say(
        "Filling Skep with %s tables and %s partitions",
        Size.text(contents.tables()), Size.text(contents.partitions()));
    contents.fill(side.address());
    return side;
  }

  private Grown contents(Side side) {
    return requireNonNull(byServer.get(side.name()));
  }

  /**
   * The rounds are too short to reach every table, and the first filter of each reads its names.
   */
  private void filterEachTable(Side side) throws Exception {
    Progress.say("Filtering each partitioned table of '%s' once", side.name());
    Grown contents = contents(side);
    for (int i = 0; i < contents.partitionedTables(); i++) {
      PartitionOperations.filterOnFirstKey(side, new Samples(), contents.partitioned(i));
    }
  }

  private List<Operation> operations() {
    return List.of(
        new Operation("get a table that was not just read", this::getNext),
        new Operation("list a database's table names", this::list),
        new Operation("create a table", (side, times) -> createAndDrop(side, times, new Samples())),
        new Operation("alter a table's parameters", this::alter),
        new Operation("drop a table", (side, times) -> createAndDrop(side, new Samples(), times)),
        new Operation("add a partition", (side, times) -> addAndFilter(side, times, new Samples())),
        new Operation("get a partition", this::getPartition),
        new Operation(
            "filter on the first key",
            (side, times) -> PartitionOperations.filterOnFirstKey(side, times, anyTable(side))),
        new Operation(
            "the same, just after an add",
            (side, times) -> addAndFilter(side, new Samples(), times)),
        new Operation("filter on the last key", this::filterOnLastKey));
  }

  private Table getNext(Side side, Samples samples) throws Exception {
    Grown contents = contents(side);
    int number = (lastTable.getOrDefault(side.name(), 0) + STRIDE) % contents.tables();
    lastTable.put(side.name(), number);
    return contents.get(side.client(), number, samples);
  }

  private String anyDatabase(Side side) {
    return Grown.database(any(contents(side).databases()));
  }

  private Workload.Partitioned anyTable(Side side) {
    return contents(side).partitioned(any(contents(side).partitionedTables()));
  }

  private void list(Side side, Samples samples) throws Exception {
    String database = anyDatabase(side);
    Check.equal(
        samples.time(() -> side.client().get_all_tables(database)).size(), grown.tablesEach());
  }

  private void createAndDrop(Side side, Samples creates, Samples drops) throws Exception {
    Client client = side.client();
    String name = "scratch";
    Table table = Workload.table(name);
    creates.timeCommand(() -> client.create_table(table));
    Check.table(client.table(name), name);
    drops.timeCommand(() -> client.drop_table(DATABASE, name, false));
    Check.that(!client.hasTable(name), "no table after its drop");
  }

  private void alter(Side side, Samples samples) throws Exception {
    Table table = getNext(side, new Samples());
    String value = UUID.randomUUID().toString();
    table.putToParameters("last_job", value);
    samples.timeCommand(
        () -> side.client().alter_table(table.getDbName(), table.getTableName(), table));
    int number = requireNonNull(lastTable.get(side.name()));
    Check.equal(
        contents(side).get(side.client(), number, new Samples()).getParameters().get("last_job"),
        value);
  }

  private void addAndFilter(Side side, Samples adds, Samples filters) throws Exception {
    Workload.Partitioned table = anyTable(side);
    int tenant = any(table.groups());
    List<String> values = table.extraOf(tenant);
    Partition partition = table.partition(values);
    Check.partition(adds.time(() -> side.client().add_partition(partition)));
    PartitionOperations.filterWithExtra(side, filters, table, tenant);
    side.client().drop_partition(DATABASE, table.name(), values, false);
  }

  private void getPartition(Side side, Samples samples) throws Exception {
    Workload.Partitioned table = anyTable(side);
    int number = any(table.count());
    List<String> values = table.values(number);
    Partition got = samples.time(() -> side.client().get_partition(DATABASE, table.name(), values));
    Check.partitions(List.of(got), table, IntStream.of(number));
  }

  private void filterOnLastKey(Side side, Samples samples) throws Exception {
    Workload.Partitioned table = anyTable(side);
    int shard = any(table.groups());
    Check.partitions(
        samples.time(() -> side.client().filter(table.name(), "shard = " + shard)),
        table,
        IntStream.range(0, table.count()).filter(number -> table.shard(number) == shard));
  }
}

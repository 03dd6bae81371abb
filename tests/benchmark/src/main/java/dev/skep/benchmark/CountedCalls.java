package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;
import static dev.skep.benchmark.Workload.any;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.hadoop.hive.metastore.api.Table;

/** Runs of one kind of call, which go to several servers in turn, with nothing in between. */
final class CountedCalls {
  private static final int MOST_HOT_TABLES = 50;

  @FunctionalInterface
  private interface Call {
    void make(Side side, int number) throws Exception;
  }

  private final Grown contents;
  private final Workload.Partitioned events;
  private final int count;

  /** The tables that are read and altered. Each server has read them before a run. */
  private final List<Table> hot = new ArrayList<>();

  CountedCalls(Grown contents, int count) {
    this.contents = contents;
    this.count = count;
    events = contents.partitioned(0);
  }

  /** Reports what each run has cost, by the name of its call. It leaves the same objects. */
  void count(List<Side> sides, Relay relay, BiConsumer<String, Relay.Counts> report)
      throws Exception {
    for (Side side : sides) {
      hot.clear();
      for (int i = 0; i < Math.min(MOST_HOT_TABLES, contents.tables()); i++) {
        hot.add(contents.get(side.client(), i, new Samples()));
      }
      side.client().forEachPartition(events.name(), Check::partition);
    }
    for (Map.Entry<String, Call> call : calls().entrySet()) {
      Relay.Counts before = relay.counts();
      for (int i = 0; i < count; i++) {
        call.getValue().make(sides.get(i % sides.size()), i);
      }
      report.accept(call.getKey(), relay.counts().minus(before));
    }
  }

  private Map<String, Call> calls() {
    Map<String, Call> calls = new LinkedHashMap<>();
    calls.put("get a table", (side, i) -> get(side));
    calls.put(
        "list a database's table names",
        (side, i) ->
            Check.equal(
                side.client().get_all_tables(Grown.database(0)).size(), contents.tablesEach()));
    calls.put(
        "filter on the first key",
        (side, i) -> PartitionOperations.filterOnFirstKey(side, new Samples(), events));
    calls.put(
        "90% get a table, 10% alter one",
        (side, i) -> {
          if (i % 10 == 0) {
            alter(side);
          } else {
            get(side);
          }
        });
    calls.put("alter a table's parameters", (side, i) -> alter(side));
    calls.put("create a table", (side, i) -> side.client().create_table(Workload.table("t" + i)));
    calls.put("drop a table", (side, i) -> side.client().drop_table(DATABASE, "t" + i, false));
    calls.put(
        "add a partition",
        (side, i) ->
            Check.partition(side.client().add_partition(events.partition(events.extraOf(i)))));
    calls.put(
        "drop a partition",
        (side, i) ->
            side.client().drop_partition(DATABASE, events.name(), events.extraOf(i), false));
    return calls;
  }

  private void get(Side side) throws Exception {
    contents.get(side.client(), any(hot.size()), new Samples());
  }

  private void alter(Side side) throws Exception {
    Table table = hot.get(any(hot.size()));
    table.putToParameters("last_job", UUID.randomUUID().toString());
    side.client().alter_table(table.getDbName(), table.getTableName(), table);
  }
}

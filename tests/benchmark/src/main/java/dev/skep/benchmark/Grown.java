package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;

import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * A metastore of many databases of equal size, and one more that has the partitioned tables.
 *
 * @param tablesEach in each of the many
 * @param partitionsEach a multiple of 1,000
 */
record Grown(int databases, int tablesEach, int partitionedTables, int partitionsEach) {
  private static final int BATCH = 1000;
  private static final int PROGRESS_LINES = 10;

  @FunctionalInterface
  private interface Step {
    void run(Client client, int number) throws TException;
  }

  Grown tenth() {
    return new Grown(databases / 10, tablesEach, partitionedTables / 10, partitionsEach);
  }

  int tables() {
    return databases * tablesEach;
  }

  int partitions() {
    return partitionedTables * partitionsEach;
  }

  static String database(int number) {
    return DATABASE + "_" + number;
  }

  /** Gets one of the tables without partitions, and checks it once the clock has stopped. */
  Table get(Client client, int number, Samples samples) throws Exception {
    String name = Workload.tableName(number % tablesEach);
    GetTableRequest request = new GetTableRequest(database(number / tablesEach), name);
    Table table = samples.time(() -> client.get_table_req(request)).getTable();
    Check.table(table, name);
    Check.equal(table.getDbName(), request.getDbName());
    return table;
  }

  Workload.Partitioned partitioned(int number) {
    return new Workload.Partitioned("events_" + number, partitionsEach);
  }

  /** Adds what is missing, through the calls that any client makes. */
  void fill(URI address) throws Exception {
    Set<String> present = new HashSet<>();
    try (Client client = new Client(address)) {
      present.addAll(client.get_all_databases());
      if (!present.contains(DATABASE)) {
        Workload.createDatabase(client);
      }
    }
    inParallel(
        address,
        "databases of " + Size.text(tablesEach) + " tables",
        databases,
        (client, number) -> {
          if (!present.contains(database(number))) {
            client.create_database(new Database(database(number), null, null, new HashMap<>()));
          }
          addTables(client, database(number));
        });
    inParallel(
        address,
        "tables of " + Size.text(partitionsEach) + " partitions",
        partitionedTables,
        (client, number) -> addPartitions(client, partitioned(number)));
  }

  private void addTables(Client client, String database) throws TException {
    for (int i = client.get_all_tables(database).size(); i < tablesEach; i++) {
      Table table = Workload.table(Workload.tableName(i));
      table.setDbName(database);
      client.create_table(table);
    }
  }

  private static void addPartitions(Client client, Workload.Partitioned table) throws TException {
    int present = 0;
    if (client.hasTable(table.name())) {
      present = client.get_num_partitions_by_filter(DATABASE, table.name(), "shard >= 0");
    } else {
      client.create_table(table.definition());
    }
    Check.that(present % BATCH == 0, "a kept database without leftovers. Drop it, and run again");
    for (int from = present; from < table.count(); from += BATCH) {
      client.add_partitions(table.partitions(from, from + BATCH));
    }
  }

  /** With enough clients to keep every core busy while others wait for their commits. */
  private static void inParallel(URI address, String what, int count, Step step) throws Exception {
    AtomicInteger next = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    Crowd.each(
        Math.min(8, 2 * Runtime.getRuntime().availableProcessors()),
        member -> {
          try (Client client = new Client(address)) {
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
              step.run(client, i);
              int finished = done.incrementAndGet();
              if (finished % Math.max(PROGRESS_LINES, count / PROGRESS_LINES) == 0) {
                Progress.say("Filled %s of %s %s", finished, count, what);
              }
            }
          }
        });
  }
}

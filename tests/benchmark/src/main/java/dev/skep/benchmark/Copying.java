package dev.skep.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.thrift.SetupException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * The command {@code copy} between two Skeps with events: a first copy, a catch-up after a few
 * changes, and a comparison of everything. Each time is that of the whole process.
 */
final class Copying {
  /** They have half of the partitions, and one large table has the other half. */
  private static final int SMALL_TABLES = 5;

  private static final int ANALYZED_COLUMNS = 5;
  private static final Map<String, String> EVENTS = Map.of("skep.events.enabled", "true");

  private final Servers servers;
  private final Path state;
  private final int partitions;
  private final Workload.Partitioned large;

  Copying(Size size, Servers servers, Path run) {
    this.servers = servers;
    state = run.resolve("copy.state");
    partitions = size.partitions() * 10;
    large = new Workload.Partitioned("events", partitions / 2);
  }

  void measure() throws Exception {
    try (Server source = servers.skep("Source", EVENTS);
        Server target = servers.skep("Target", EVENTS)) {
      URI from = source.start();
      URI to = target.start();
      try (Client client = new Client(from)) {
        fill(client);
        String first = copy(from, to, "Everything was compared", "--state", state.toString());
        change(client);
        String catchUp = copy(from, to, "Caught up from events", "--state", state.toString());
        // It fails if the catch-up has left anything to do.
        String all = copy(from, to, "0 objects would be written, and 0 dropped", "--dry-run");
        Report.line(
            "A copy of %s partitions took %s s, the catch-up after a few changes %s s, and a dry run that compares everything once %s s."
                .formatted(Size.text(partitions), first, catchUp, all));
        Report.load();
      }
    }
  }

  private void fill(Client client) throws Exception {
    Progress.say("Filling Skep with %s partitions", Size.text(partitions));
    Workload.createDatabase(client);
    large.create(client);
    for (int number = 0; number < SMALL_TABLES; number++) {
      Workload.Partitioned small =
          new Workload.Partitioned(Workload.tableName(number), large.count() / SMALL_TABLES);
      small.create(client);
      for (int tenant = 0; number == 0 && tenant < small.groups(); tenant++) {
        analyze(client, small, small.ofTenant(tenant));
      }
    }
  }

  private static void analyze(Client client, Workload.Partitioned table, IntStream numbers)
      throws TException {
    List<ColumnStatistics> all = new ArrayList<>();
    for (int number : numbers.toArray()) {
      ColumnStatisticsDesc about = new ColumnStatisticsDesc(false, Workload.DATABASE, table.name());
      about.setPartName(table.partitionName(number));
      ColumnStatisticsData data =
          ColumnStatisticsData.longStats(new LongColumnStatsData(0, number));
      all.add(
          new ColumnStatistics(
              about,
              Workload.COLUMNS.stream()
                  .limit(ANALYZED_COLUMNS)
                  .map(column -> new ColumnStatisticsObj(column.getName(), column.getType(), data))
                  .toList()));
    }
    client.set_aggr_stats_for(new SetPartitionsStatsRequest(all));
  }

  /** What a job does to the large table, and a new table. */
  private void change(Client client) throws TException {
    client.add_partition(large.partition(large.extraOf(0)));
    client.drop_partition(Workload.DATABASE, large.name(), large.values(1), false);
    Partition partition = client.get_partition(Workload.DATABASE, large.name(), large.values(2));
    partition.putToParameters("numRows", "7");
    client.alter_partition(Workload.DATABASE, large.name(), partition);
    analyze(client, large, IntStream.of(3));
    Table table = client.table(large.name());
    table.putToParameters("numRows", "7");
    client.alter_table(Workload.DATABASE, large.name(), table);
    client.create_table(Workload.table("newer"));
  }

  /** Returns the seconds that it took. */
  private String copy(URI from, URI to, String expected, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Servers.CHECKOUT.resolve("scripts/metastore").toString());
    command.addAll(List.of("copy", "--from", from.toString(), "--to", to.toString(), "--prune"));
    command.addAll(List.of(options));
    Progress.say("Running copy %s", String.join(" ", options));
    long start = System.nanoTime();
    Process copy = servers.program("copy", command.toArray(String[]::new));
    String report = new String(copy.getInputStream().readAllBytes(), UTF_8);
    if (copy.waitFor() != 0 || !report.contains(expected)) {
      throw new SetupException("copy did not do what was expected:\n" + report);
    }
    return Report.number((System.nanoTime() - start) / 1e9);
  }
}

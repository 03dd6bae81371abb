package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** Renames a partitioned table, adds a column to all of it, and drops it. */
final class WholeTable {
  /** Apache's CASCADE takes a minute, so it gets one sample. */
  private static final Duration ENOUGH = Duration.ofSeconds(10);

  private static final FieldSchema ADDED = new FieldSchema("added", "string", null);

  private WholeTable() {}

  static List<Result> measure(Size size, List<Side> sides) throws Exception {
    String count = Size.text(size.partitions());
    List<Result> results =
        Stream.of(
                "rename a table of %s partitions",
                "add a column to %s partitions, with CASCADE", "drop a table of %s partitions")
            .map(name -> Result.empty(name.formatted(count), sides.size()))
            .toList();
    int rounds =
        results.stream().anyMatch(result -> size.includes(result.operation()))
            ? Math.min(size.rounds(), 3)
            : 0;
    boolean cascades = size.includes(results.get(1).operation());
    Workload.Partitioned whole = new Workload.Partitioned("whole", size.partitions());
    for (int round = 0; round < rounds; round++) {
      Progress.say("Whole tables, round %s", round + 1);
      Crowd.each(sides.size(), i -> whole.create(sides.get(i).client()));
      for (int i = 0; i < sides.size(); i++) {
        int side = i;
        run(
            sides.get(i).client(),
            size.partitions(),
            cascades,
            results.stream().map(result -> result.sides().get(side)).toList());
      }
    }
    return results;
  }

  private static void run(Client client, int count, boolean mayCascade, List<Samples> samples)
      throws Exception {
    Table table = client.table("whole");
    table.setTableName("renamed");
    samples.get(0).timeCommand(() -> client.alter_table(DATABASE, "whole", table));
    Check.that(!client.hasTable("whole"), "no table under the old name");
    checkAll(client, count, Workload.COLUMNS);

    Samples cascades = samples.get(1);
    if (mayCascade && (cascades.count() == 0 || cascades.median() < ENOUGH.toMillis())) {
      table.getSd().addToCols(ADDED);
      cascades.timeCommand(() -> client.alter_table_with_cascade(DATABASE, "renamed", table, true));
      checkAll(client, count, table.getSd().getCols());
    }

    samples.get(2).timeCommand(() -> client.drop_table(DATABASE, "renamed", false));
    Check.that(!client.hasTable("renamed"), "no table after its drop");
  }

  private static void checkAll(Client client, int count, List<FieldSchema> columns)
      throws TException {
    List<Partition> partitions = client.get_partitions(DATABASE, "renamed", Client.ALL);
    Check.equal(partitions.size(), count);
    partitions.forEach(partition -> Check.equal(partition.getSd().getCols(), columns));
  }
}

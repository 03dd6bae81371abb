package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.ALL;
import static dev.skep.tests.rig.Fixtures.columnNames;
import static dev.skep.tests.rig.Fixtures.directory;
import static dev.skep.tests.rig.Fixtures.external;
import static dev.skep.tests.rig.Fixtures.partition;
import static dev.skep.tests.rig.Fixtures.swap;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.rig.Fixtures.writeData;
import static dev.skep.tests.rig.Statistics.range;
import static dev.skep.tests.rig.Statistics.read;
import static dev.skep.tests.rig.Statistics.statistics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.ServerTest;
import dev.skep.tests.rig.Spy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What calls cost the database, counted at its driver. */
class CostIT extends ServerTest {
  private Table partitioned(String name, int count) throws TException {
    Table table = first.create(table(db, name, "n int"));
    first.add(table, IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new));
    return table;
  }

  private List<Spy.Cost> costOfCascadeAndRename(int count) throws Throwable {
    Table table = partitioned("t" + count, count);
    first.set_aggr_stats_for(
        new SetPartitionsStatsRequest(
            IntStream.range(0, count)
                .mapToObj(n -> statistics(table, "n=" + n, range("id", 0, n)))
                .toList()));
    table.getSd().addToCols(new FieldSchema("note", "string", null));
    Spy.Cost cascade =
        Spy.costOf(() -> first.alter_table_with_cascade(db, "t" + count, table, true));
    table.setTableName("renamed" + count);
    Spy.Cost rename = Spy.costOf(() -> first.alter_table(db, "t" + count, table));

    assertThat(second.partitions(table))
        .hasSize(count)
        .allSatisfy(
            partition -> {
              assertThat(columnNames(partition.getSd())).contains("note");
              assertThat(directory(partition).getParent())
                  .isEqualTo(home().resolve("renamed" + count));
            });
    assertThat(read(second, table, "n=9")).containsExactly(range("id", 0, 9));
    return List.of(cascade, rename);
  }

  @Test
  void cascadeAndRenameCostTheSameForTenPartitionsAndTenThousand() throws Throwable {
    List<Spy.Cost> small = costOfCascadeAndRename(10);

    assertThat(costOfCascadeAndRename(10_000))
        .isEqualTo(small)
        .allMatch(cost -> cost.statements() > 0 && cost.rows() > 0);
  }

  @Test
  void aRepeatedReadIsOneStatementOrNoneOnDerby() throws Throwable {
    Table table = partitioned("t", 100);
    second.partitions(table);
    read(second, table, null);
    second.get_database(db);
    second.get_all_tables(db);

    assertThat(
            List.of(
                Spy.costOf(() -> second.getTable(db, "t")),
                Spy.costOf(() -> read(second, table, null)),
                Spy.costOf(() -> second.get_database(db)),
                Spy.costOf(() -> second.get_all_tables(db)),
                Spy.costOf(() -> second.get_partitions_by_filter(db, "t", "n > 50", ALL))))
        .extracting(Spy.Cost::statements)
        .containsOnly(Backend.isDerby() ? 0L : 1L);
  }

  @Test
  void aNewPartitionCostsAReaderTheChangeAndNotTheTable() throws Throwable {
    Table table = partitioned("t", 500);
    second.partitions(table);
    first.add(table, "500");

    assertThat(Spy.costOf(() -> assertThat(second.partitions(table)).hasSize(501)).rows())
        .isBetween(1L, 10L);
  }

  @Test
  @Tag("database-server")
  void everydayWritesTakeFewTripsToTheDatabase() throws Throwable {
    Table table = with(external(table(db, "t")), "metadata_location", "v1");

    assertThat(Spy.costOf(() -> first.create_table(table)).statements()).as("create").isEqualTo(4);
    Table stored = first.getTable(db, "t");
    assertThat(Spy.costOf(() -> first.alter_table_req(swap(stored, "v1", "v2"))).statements())
        .as("swap")
        .isEqualTo(2);
    assertThat(Spy.costOf(() -> first.alter(with(stored, "last_job", "1"))).statements())
        .as("alter, with its history")
        .isEqualTo(2);
    assertThat(Spy.costOf(() -> first.drop_table(db, "t", true)).statements())
        .as("drop")
        .isEqualTo(2);
    assertThat(Spy.costOf(() -> first.create_table(table)).statements())
        .as("create over a directory, whose files are counted")
        .isEqualTo(4);
    assertThat(first.getTable(db, "t").getParameters()).containsEntry("numFiles", "0");

    LockComponent part = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, db);
    // The first lock of a metastore also sets up the counter.
    part.setTablename("other");
    first.lock(new LockRequest(List.of(part), "ann", "host"));
    part.setTablename("t");
    assertThat(
            Spy.costOf(() -> first.lock(new LockRequest(List.of(part), "ann", "host")))
                .statements())
        .as("lock")
        .isEqualTo(2);
  }

  @Test
  @Tag("database-server")
  void partitionsOverFilesAreAddedAndAnalyzedInOneAttempt() throws Throwable {
    Table table = partitioned("t", 1);
    List<Partition> partitions = new ArrayList<>();
    for (int n = 1; n <= 10; n++) {
      writeData(home().resolve("t/n=" + n));
      partitions.add(partition(table, String.valueOf(n)));
    }
    first.getTable(db, "t");
    assertThat(Spy.costOf(() -> first.add_partitions(partitions)).statements())
        .as("add")
        .isEqualTo(7);
    assertThat(second.get_partition(db, "t", List.of("7")).getParameters())
        .containsEntry("numFiles", "1");

    SetPartitionsStatsRequest analysis =
        new SetPartitionsStatsRequest(
            IntStream.rangeClosed(1, 3)
                .mapToObj(n -> statistics(table, "n=" + n, range("id", 0, n)))
                .toList());
    assertThat(Spy.costOf(() -> first.set_aggr_stats_for(analysis)).statements())
        .as("analyze")
        .isEqualTo(5);
    assertThat(Spy.costOf(() -> first.set_aggr_stats_for(analysis)).statements())
        .as("analyze again")
        .isEqualTo(4);
  }

  @Test
  @Tag("database-server")
  void statisticsOfKnownPartitionsAreOneStatementAndNeverStale() throws Throwable {
    Table table = partitioned("t", 3);
    first.set_aggr_stats_for(
        new SetPartitionsStatsRequest(List.of(statistics(table, "n=1", range("id", 0, 1)))));
    second.partitions(table);

    assertThat(
            Spy.costOf(
                    () -> assertThat(read(second, table, "n=1")).containsExactly(range("id", 0, 1)))
                .statements())
        .isEqualTo(1);

    first.set_aggr_stats_for(
        new SetPartitionsStatsRequest(List.of(statistics(table, "n=1", range("id", 0, 2)))));
    assertThat(read(second, table, "n=1")).containsExactly(range("id", 0, 2));
    // The statistics stay under the partition's id, which the second server knows by the old name.
    first.rename_partition(db, "t", List.of("1"), partition(table, "9"));
    assertThat(read(second, table, "n=1")).isEmpty();
    assertThat(read(second, table, "n=9")).containsExactly(range("id", 0, 2));
  }
}

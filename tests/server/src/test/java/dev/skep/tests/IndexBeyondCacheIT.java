package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.ALL;
import static dev.skep.tests.rig.Fixtures.external;
import static dev.skep.tests.rig.Fixtures.partition;
import static dev.skep.tests.rig.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.metastore.config.Settings;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.readers.PartitionReader.Indexed;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.tests.rig.Spy;
import dev.skep.thrift.HiveSite;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** An index of partitions that does not fit the cache costs what is missing, and no more. */
class IndexBeyondCacheIT extends OwnServerTest {
  private static final int BLOCK = 256;

  /** So many of this test's partitions have an index as large as the cache. */
  private static final int FITTING = 4560;

  private Table table;

  private static String value(int number) {
    return "v%019d".formatted(number);
  }

  private void fill(int count) throws Exception {
    start(Map.of("skep.warehouse.metadata.only", "true", "skep.cache.megabytes", "1"));
    table = first.create(external(table(db, "t", "k string")));
    first.add_partitions(
        IntStream.range(0, count).mapToObj(i -> partition(table, value(i))).toList());
  }

  /** A block that has left the cache is still found until the next collection. */
  private static long rowsOf(Executable call) throws Throwable {
    System.gc();
    return Spy.costOf(call).rows();
  }

  private long rowsOfCounting(String filter, int expected) throws Throwable {
    return rowsOf(
        () -> assertThat(first.get_num_partitions_by_filter(db, "t", filter)).isEqualTo(expected));
  }

  @Test
  void aTenthTooLargeCostsAboutATenthOfARebuild() throws Throwable {
    int count = FITTING * 11 / 10;
    fill(count);
    assertThat(rowsOfCounting("k != 'x'", count)).isGreaterThanOrEqualTo(count);

    List<Long> rows = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      rows.add(rowsOfCounting("k != 'x'", count));
    }

    assertThat(rows)
        .allSatisfy(one -> assertThat(one).isBetween((long) BLOCK / 2, count / 9L + BLOCK));
  }

  @Test
  void aSelectiveCallReadsABlockAtMost() throws Throwable {
    int count = 2 * FITTING;
    fill(count);
    first.partitionNames(table);

    List<Long> filters = new ArrayList<>();
    List<Long> lookups = new ArrayList<>();
    for (int number = 100; number < count; number += count / 4) {
      String wanted = value(number);
      lookups.add(rowsOf(() -> first.get_partition(db, "t", List.of(wanted))));
      filters.add(rowsOfCounting("k = '" + wanted + "'", 1));
      first.add(table, wanted + "a");
      filters.add(rowsOfCounting("k >= '%s' and k < '%sb'".formatted(wanted, wanted), 2));
    }
    filters.add(
        rowsOf(
            () ->
                assertThat(first.get_partitions_by_filter(db, "t", "k != 'x'", (short) 1))
                    .hasSize(1)));

    assertThat(filters).allMatch(rows -> rows < BLOCK + 20).anyMatch(rows -> rows > BLOCK / 2);
    assertThat(lookups).allMatch(rows -> rows < 10);
    assertThat(first.get_partition_names(db, "t", ALL)).hasSize(count + 4);
  }

  @Test
  @Tag("database-server")
  void aBlockThatChangesBeforeItIsReadGivesTheTableOfOneMoment() throws Exception {
    int count = 2 * FITTING;
    fill(count);
    TableName name = new DatabaseName("hive", db).table("t");
    AtomicInteger runs = new AtomicInteger();
    List<String> names = new ArrayList<>(first.partitionNames(table));
    Function<Indexed, List<PartitionIndex.Entry>> all =
        indexed -> indexed.index().select(PartitionIndex.Test.ALL, Long.MAX_VALUE);
    Function<Indexed, List<PartitionIndex.Entry>> overtaken =
        indexed -> {
          if (runs.incrementAndGet() % 2 == 1) {
            dropOneOfEachBlock(names);
            System.gc();
          }
          return all.apply(indexed);
        };

    try (Store store = new Store(new Settings(new HiveSite().add(cluster.settings())))) {
      store.partitions().query(store.tables().current(name).orElseThrow(), all);

      assertThat(
              store
                  .partitions()
                  .query(store.tables().current(name).orElseThrow(), overtaken)
                  .orElseThrow())
          .extracting(PartitionIndex.Entry::name)
          .isEqualTo(names);
      assertThat(
              store
                  .partitions()
                  .select(store.tables().current(name).orElseThrow(), overtaken)
                  .orElseThrow()
                  .partitions())
          .extracting(StoredPartition::name)
          .isEqualTo(names);
    }
    assertThat(runs).hasValue(4);
  }

  private void dropOneOfEachBlock(List<String> names) {
    try {
      for (int at = names.size() - 1; at >= 0; at -= BLOCK) {
        first.drop_partition_by_name(db, "t", names.remove(at), false);
      }
    } catch (TException e) {
      throw new AssertionError(e);
    }
  }
}

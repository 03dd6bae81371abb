package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.ALL;
import static dev.skep.tests.rig.Fixtures.external;
import static dev.skep.tests.rig.Fixtures.partition;
import static dev.skep.tests.rig.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Cluster;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.thrift.PartitionEscapes;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Filters pass over blocks of the index, and writes split and empty them. No result may show it.
 */
class LargeIndexIT extends OwnServerTest {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final List<String> OPERATORS = List.of("=", "!=", "<", "<=", ">", ">=");

  /** Its text order differs from its order as a number. Null is the null partition. */
  private record Row(Integer n, int day, String k) {
    List<String> values() {
      return List.of(n == null ? NULL : n.toString(), date(day), k);
    }

    String name() {
      return PartitionEscapes.name(List.of("n", "d", "k"), values());
    }
  }

  private record Query(String text, Predicate<Row> test) {}

  private final Random random = new Random(7);
  private final Map<String, Row> model = new TreeMap<>();
  private Room room;
  private Client writer;

  private static String date(int day) {
    return LocalDate.of(2026, 1, 1).plusDays(day).toString();
  }

  /** How much of the index the cache holds. */
  enum Room {
    ALL(Map.of(), 24, ""),
    SOME_BLOCKS(Map.of("skep.cache.megabytes", "1"), 9, "x".repeat(1000)),
    NOTHING(Cluster.TINY_CACHE, 6, "");

    @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
    final Map<String, String> settings;

    final int steps;
    final String padding;

    Room(Map<String, String> settings, int steps, String padding) {
      this.settings = settings;
      this.steps = steps;
      this.padding = padding;
    }
  }

  /** A block that has left the cache is still found until the next collection. */
  private void collectGarbage() {
    if (room == Room.SOME_BLOCKS) {
      System.gc();
    }
  }

  @ParameterizedTest
  @EnumSource(Room.class)
  void everySelectionAgreesWithAModel(Room given) throws Exception {
    room = given;
    Map<String, String> settings = new HashMap<>(room.settings);
    settings.put("skep.warehouse.metadata.only", "true");
    start(settings);
    writer = cluster.connect(Backend.isDerby() ? port : cluster.start());
    Table table = first.create(external(table(db, "t", "n int", "d date", "k string")));
    int found = 0;
    for (int step = 0; step < room.steps; step++) {
      if (step % 4 == 3) {
        dropARun(step == 11);
      } else {
        add(table, step % 4 != 2 ? 900 : 3);
      }
      collectGarbage();
      for (int i = 0; i < 25; i++) {
        Query query = query(2);
        List<List<String>> expected =
            model.values().stream().filter(query.test()).limit(50).map(Row::values).toList();
        assertThat(
                first.get_partitions_by_filter(db, "t", query.text(), (short) 50).stream()
                    .map(Partition::getValues)
                    .toList())
            .as(query.text())
            .isEqualTo(expected);
        assertThat(first.get_num_partitions_by_filter(db, "t", query.text()))
            .as(query.text())
            .isEqualTo(model.values().stream().filter(query.test()).count());
        found += expected.size();
      }
      assertThat(first.partitionNames(table)).isEqualTo(List.copyOf(model.keySet()));
      collectGarbage();
      Row wanted = row();
      assertThat(
              first.get_partition_names_ps(
                  db, "t", List.of(wanted.values().get(0), "", wanted.k()), ALL))
          .isEqualTo(
              model.values().stream()
                  .filter(row -> Objects.equals(row.n(), wanted.n()) && row.k().equals(wanted.k()))
                  .map(Row::name)
                  .toList());
      List<String> names = Stream.generate(this::row).limit(200).map(Row::name).toList();
      assertThat(first.get_partitions_by_names(db, "t", names))
          .extracting(Partition::getValues)
          .isEqualTo(
              model.values().stream()
                  .filter(row -> names.contains(row.name()))
                  .map(Row::values)
                  .toList());
    }
    assertThat(found).isGreaterThan(1000);
  }

  private Row row() {
    int n = random.nextInt(130) - 10;
    return new Row(
        n > 105 ? null : n,
        random.nextInt(30) + Math.abs(n),
        "k/" + random.nextInt(4) + room.padding);
  }

  private void add(Table table, int count) throws TException {
    writer.add_partitions(
        Stream.generate(this::row)
            .limit(count)
            .filter(row -> model.putIfAbsent(row.name(), row) == null)
            .map(row -> partition(table, row.values().toArray(String[]::new)))
            .toList());
  }

  private void dropARun(boolean all) throws TException {
    List<String> names =
        model.keySet().stream()
            .skip(all ? 0 : random.nextInt(model.size()))
            .limit(all ? model.size() : 1100)
            .toList();
    names.forEach(model::remove);
    writer.drop_partitions_req(new DropPartitionsRequest(db, "t", RequestPartsSpec.names(names)));
  }

  private Query query(int depth) {
    if (depth > 0 && random.nextBoolean()) {
      Query left = query(depth - 1);
      Query right = query(depth - 1);
      return random.nextBoolean()
          ? new Query(
              "(" + left.text() + " and " + right.text() + ")", left.test().and(right.test()))
          : new Query(
              "(" + left.text() + " or " + right.text() + ")", left.test().or(right.test()));
    }
    String operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
    int number = random.nextInt(140) - 15;
    String text = "k/" + random.nextInt(5) + room.padding;
    return switch (random.nextInt(5)) {
      case 0 ->
          new Query(
              "n " + operator + " " + number,
              row -> row.n() != null && holds(operator, row.n().compareTo(number)));
      case 1 ->
          new Query(
              "d " + operator + " '" + date(number) + "'",
              row -> holds(operator, Integer.compare(row.day(), number)));
      case 2 ->
          new Query(
              "k " + operator + " '" + text + "'", row -> holds(operator, row.k().compareTo(text)));
      case 3 ->
          new Query(
              "n in (%s, %s)".formatted(number, number / 9),
              row -> row.n() != null && (row.n() == number || row.n() == number / 9));
      default -> new Query("n = '" + NULL + "'", row -> row.n() == null);
    };
  }

  private static boolean holds(String operator, int order) {
    return operator.equals("!=")
        ? order != 0
        : operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
  }
}

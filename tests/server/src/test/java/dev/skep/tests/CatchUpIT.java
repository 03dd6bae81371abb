package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.database;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.rig.Statistics.range;
import static dev.skep.tests.rig.Tool.copy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Cluster;
import dev.skep.tests.rig.Interposer;
import dev.skep.tests.rig.Log;
import dev.skep.tests.rig.RandomChanges;
import dev.skep.tests.rig.RandomChanges.Kind;
import dev.skep.tests.rig.Shop;
import dev.skep.tests.rig.Statistics;
import dev.skep.tests.rig.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code copy --state} between two Skeps that log events. */
@Tag("slow")
@Tag("derby")
@ExtendWith(Log.class)
class CatchUpIT {
  private static final String CAUGHT_UP = "Caught up from events";
  private static final String IN_FULL = "Everything was compared. ";
  private static final Map<String, String> EVENTS = Map.of("skep.events.enabled", "true");

  private static Cluster sourceCluster;
  private static Cluster targetCluster;
  private static Client source;
  private static Client target;
  private static String from;
  private static String to;

  @TempDir Path directory;
  private Path state;

  @BeforeAll
  static void start(@TempDir Path home) throws Exception {
    sourceCluster = new Cluster(Files.createDirectory(home.resolve("source")), EVENTS);
    targetCluster = new Cluster(Files.createDirectory(home.resolve("target")), EVENTS);
    // So both forms of an event are read. The two share their directories, as in a migration, and
    // a test that changes the target must not move the source's.
    targetCluster.settings().put("hive.metastore.event.message.factory", "GzipJSONMessageEncoder");
    targetCluster.settings().put("skep.warehouse.metadata.only", "true");
    int sourcePort = sourceCluster.start();
    int targetPort = targetCluster.start();
    source = sourceCluster.connect(sourcePort);
    target = targetCluster.connect(targetPort);
    from = Tool.uri(sourcePort);
    to = Tool.uri(targetPort);
  }

  @AfterAll
  static void stop() throws SQLException {
    sourceCluster.close();
    targetCluster.close();
  }

  @BeforeEach
  void clear() throws TException {
    Shop.clear(source);
    Shop.clear(target);
    state = directory.resolve("state");
  }

  private Tool catchUp(String origin, String... options) {
    return copy(
        origin,
        to,
        Stream.concat(Stream.of("--prune", "--state", state.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  private static void fill() throws TException {
    source.create_database(database("sales"));
    source.add(source.create(table("sales", "orders", "day string")), "mon", "tue", "wed");
    source.add(source.create(table("sales", "quiet", "day string")), "mon");
  }

  private static void alter(Client hms, String day) throws TException {
    Partition partition = hms.get_partition("sales", "orders", List.of(day));
    partition.putToParameters("note", partition.getParameters().get("note") + "!");
    hms.alter_partition("sales", "orders", partition);
  }

  private static void assertSameContents() throws TException {
    assertThat(Shop.contents(target)).containsExactlyElementsOf(Shop.contents(source));
  }

  private static void inSource(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(sourceCluster.url);
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(sql)).isPositive();
    }
  }

  @Test
  void afterRandomChangesToBothSidesAFullComparisonFindsNothing() throws Exception {
    catchUpWithRandomChanges(1, 25);
  }

  @Test
  @Tag("full")
  void norDoesItAfterManyMore() throws Exception {
    catchUpWithRandomChanges(Long.getLong("copy.seed", 2), 60);
  }

  private void catchUpWithRandomChanges(long seed, int rounds) throws Exception {
    RandomChanges changes = new RandomChanges(seed, EnumSet.allOf(Kind.class));
    changes.fill(source);
    catchUp(from).exits(0);
    // These need what the other changes soon take away.
    for (Kind kind : List.of(Kind.EXCHANGE, Kind.ADD_PRIMARY_KEY, Kind.ADD_FOREIGN_KEY)) {
      for (int attempt = 0; attempt < 20 && !changes.made.contains(kind); attempt++) {
        changes.make(source, kind);
      }
    }
    for (int round = 0; round < rounds; round++) {
      changes.make(source, 1 + round % 5);
      changes.make(target, round % 3 / 2);
      assertThat(catchUp(from).exits(0)).contains(CAUGHT_UP).endsWith("The copy is complete.\n");
      assertThat(copy(from, to, "--prune", "--dry-run").exits(0))
          .as("round %s", round)
          .contains("0 objects would be written, and 0 dropped");
    }
    assertThat(changes.made).containsExactly(Kind.values());
  }

  @Test
  void onlyWhatEventsNameIsRead() throws Exception {
    fill();
    assertThat(catchUp(from).exits(0)).contains(IN_FULL + state + " has no state");
    alter(source, "tue");
    source.alter(with(source.getTable("sales", "orders"), "numRows", "3"));
    List<String> calls = new CopyOnWriteArrayList<>();
    try (Interposer watched = new Interposer(from)) {
      watched.rule = calls::add;

      assertThat(catchUp(watched.uri).exits(0)).contains("tables 1, partitions of other tables 2");
    }
    assertThat(calls).noneMatch(call -> call.contains("quiet"));
    assertThat(calls)
        .filteredOn(call -> call.startsWith("get_partitions_by_names"))
        .hasSize(2)
        .allMatch(call -> call.endsWith("[day=tue]]"));
    assertSameContents();
  }

  @Test
  void whatHasNoEventIsComparedAllTheSame() throws Exception {
    Shop.fill(source, 4, directory);
    Table empty = source.create(table(Shop.DB, "empty", "day string"));
    Statistics.write(source, empty, null, range("id", 1, 2));
    catchUp(from).exits(0);
    source.drop_role("boss");
    source.drop_constraint(new DropConstraintRequest(Shop.DB, "people", "pk"));
    source.truncate_table(Shop.DB, "empty", null);

    assertThat(catchUp(from).exits(0)).contains(CAUGHT_UP);
    assertSameContents();
  }

  @Test
  void aForeignKeyComesBackWithItsUndroppedParent() throws Exception {
    Shop.fill(source, 4, directory);
    source.drop_table(Shop.DB, "people", false);
    catchUp(from).exits(0);
    source.undrop(Shop.DB, "people");

    assertThat(catchUp(from).exits(0)).contains(CAUGHT_UP);
    assertSameContents();
  }

  @Test
  void aForeignKeyFollowsAParentThatIsLeftOut() throws Exception {
    Shop.fill(source, 4, directory);
    copy(from, to).exits(0);
    catchUp(from, "--include", "shop.orders").exits(0);
    source.drop_constraint(new DropConstraintRequest(Shop.DB, "people", "pk"));

    assertThat(catchUp(from, "--include", "shop.orders").output())
        .contains(CAUGHT_UP, "constraint hive.shop.orders fk");
  }

  @Test
  void whatAnEarlierRunLeftUndoneIsDone() throws Exception {
    fill();
    catchUp(from).exits(0);
    alter(source, "mon");
    Statistics.write(source, source.getTable("sales", "quiet"), "day=mon", range("id", 1, 2));
    String[] options = {"--prune", "--state", state.toString()};
    catchUp(from, "--dry-run").exits(0);
    try (Interposer faulty = new Interposer(to)) {
      byte[] before = Files.readAllBytes(state);
      faulty.fail("list_privileges\\[admin", new MetaException("down"));
      copy(from, faulty.uri, options).exits(1);
      assertThat(state).hasBinaryContent(before);
      faulty.fail("alter_partitions|set_aggr_stats_for", new MetaException("down"));
      copy(from, faulty.uri, options).exits(3);
    }

    assertThat(catchUp(from).exits(0)).contains(CAUGHT_UP);
    assertSameContents();
  }

  @Test
  void aChangeDuringTheLastComparisonIsCaughtUpWith() throws Exception {
    fill();
    try (Interposer busy = new Interposer(from)) {
      busy.rule =
          call -> {
            if (call.startsWith("get_role_names")) {
              alter(source, "wed");
            }
            return true;
          };
      catchUp(busy.uri).exits(3);
      busy.rule = call -> true;
      catchUp(busy.uri).exits(0);
      List<String> passes = new CopyOnWriteArrayList<>();
      busy.rule =
          call -> {
            if (call.startsWith("get_role_names") && passes.add(call) && passes.size() == 2) {
              alter(source, "tue");
            }
            return true;
          };
      catchUp(busy.uri).exits(0);
    }

    assertThat(catchUp(from).changes()).singleElement().asString().contains("day=tue");
    assertSameContents();
  }

  @Test
  void aLogThatCannotVouchMakesItCompareEverything() throws Exception {
    fill();
    List<Map.Entry<String, String>> faults =
        List.of(
            Map.entry("DELETE FROM skep_events WHERE event_id <= %d", "It has expired"),
            Map.entry("UPDATE skep_events SET message = header WHERE event_id = %d", "restored"),
            Map.entry("DELETE FROM skep_events WHERE event_id = %d + 1", "events have a gap"),
            Map.entry("DELETE FROM skep_events WHERE event_id = %d + 2", "events have a gap"));
    catchUp(from).exits(0);
    for (Map.Entry<String, String> fault : faults) {
      long mark = source.get_current_notificationEventId().getEventId();
      alter(source, "mon");
      alter(source, "tue");
      source.get_current_notificationEventId();
      inSource(fault.getKey().formatted(mark));

      assertThat(catchUp(from).exits(0)).contains(IN_FULL, fault.getValue());
      assertSameContents();
    }
  }

  @Test
  void soDoesAnotherChoiceOrAnotherSource() throws Exception {
    fill();
    copy(from, to).exits(0);
    alter(source, "mon");
    catchUp(from, "--exclude", "sales.orders").exits(0);
    assertThat(catchUp(from).exits(0)).contains(IN_FULL + "The last run had another --include");
    assertSameContents();

    try (Cluster other = new Cluster(directory, EVENTS)) {
      String uri = Tool.uri(other.start());
      assertThat(catchUp(uri).exits(0)).contains(IN_FULL).doesNotContain(CAUGHT_UP);
      other.stop();
      other.settings().put("skep.events.enabled", "false");
      assertThat(catchUp(Tool.uri(other.start())).exits(0)).contains("source logs no events");
      assertThat(state).doesNotExist();
    }
  }

  @Test
  void aFileThatIsNoStateIsLeftAlone() throws Exception {
    fill();
    Files.writeString(state, "{\"rows\":[]}");

    assertThat(catchUp(from).exits(1)).contains("is not a state");
    assertThat(state).hasContent("{\"rows\":[]}");
    assertThat(copy(from, to, "--state", directory + "/no/state").exits(1))
        .contains("Cannot write");
    assertThat(copy(from, directory + "/file", "--state", "s").exits(2)).contains("two metastores");
    assertThat(target.get_all_databases()).containsExactly("default");
  }
}

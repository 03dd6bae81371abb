package dev.skep.tests.releases;

import static dev.skep.tests.rig.Fixtures.at;
import static dev.skep.tests.rig.Fixtures.database;
import static dev.skep.tests.rig.Fixtures.directory;
import static dev.skep.tests.rig.Fixtures.partition;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.values;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.rig.RestBodies.createTable;
import static dev.skep.tests.rig.RestBodies.setProperty;
import static dev.skep.tests.rig.Undo.files;
import static dev.skep.tests.rig.Undo.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Histories;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.tests.rig.Rest;
import dev.skep.tests.rig.Shop;
import dev.skep.tests.rig.Spy;
import dev.skep.tests.rig.SqlViews;
import dev.skep.tests.rig.Tool;
import dev.skep.tests.rig.Transactions;
import dev.skep.tests.support.Launched;
import dev.skep.tests.support.Waiting;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server of an earlier release goes on beside today's. {@code .ci/full} builds its jar. */
@Tag("database-server")
@Tag("full")
@EnabledIfSystemProperty(named = "release.jar", matches = ".+")
class RollingUpgradeIT extends OwnServerTest {
  private Launched earlier;
  private Client old;
  private Table orders;

  @BeforeEach
  void startTheOldServerAndThenTheNew() throws Exception {
    prepare(Map.of());
    earlier =
        new Launched(
            Launched.java(Path.of(System.getProperty("release.jar")), "-XX:TieredStopAtLevel=1"),
            elsewhere,
            Map.of(),
            Launched.arguments(cluster.settings()));
    old = new Client(earlier.port());
    old.create_database(database(db));
    orders = old.create(table(db, "orders", "day string"));
    cluster.settings().putAll(Rest.WEB_PORT);
    restart();
  }

  @AfterEach
  void stopTheOldServer() throws Exception {
    old.close();
    earlier.close();
  }

  /** History came in the same release. */
  private boolean oldCanUndrop() {
    return catchThrowable(() -> old.undrop(db, "absent")) instanceof NoSuchObjectException;
  }

  @Test
  void itGoesOnWritingAfterTheMigration() throws Exception {
    old.add(orders, "1");
    first.add(orders, "2");

    assertThat(values(first.partitions(orders))).containsExactly("1", "2");
    assertThat(old.partitions(orders)).isEqualTo(first.partitions(orders));
  }

  @Test
  void whatItWritesComesToShowInTheSqlViews() throws Exception {
    SqlViews views = new SqlViews(cluster.url);
    first.add(orders, "1", "2", "3");
    Table gone = first.create(table(db, "gone", "day string"));
    first.add(gone, "1");
    views.awaitFilled();

    Database database = old.get_database(db);
    database.setParameters(Map.of("team", "sales"));
    old.alter_database(db, database);
    orders.getSd().setSerdeInfo(new SerDeInfo("csv", "example.Csv", Map.of("quote", "'")));
    old.alter(orders);
    Partition altered = partition(orders, "1");
    altered.putToParameters("numRows", "42");
    old.alter_partition(db, "orders", altered);
    old.drop_partition(db, "orders", List.of("2"), true);
    old.add(old.create(table(db, "fresh", "day string")), "1");
    old.drop_table(db, "gone", true);
    // These must not pass for proof that the rest is filled.
    first.alter(with(orders, "k", "v"));
    first.add(orders, "4");

    restart();
    views.awaitFilled();
    views.assertShow(old, db);
    assertThat(views.query("SELECT COUNT(*) FROM SERDES")).containsExactly("6");
  }

  @Test
  void itDeletesNoFileOfAnUnknownType() throws Exception {
    for (String name : List.of("a", "b")) {
      Table table = with(table(db, name, "day string"), "external.table.purge", "true");
      table.setTableType("INDEX_TABLE");
      first.add(first.create(with(table, "EXTERNAL", "FALSE")), "1");
      write(home().resolve(name + "/day=1/0"), "rows");
    }
    assertThat(old.get_tables_by_type(db, "*", "INDEX_TABLE")).containsExactly("a", "b");

    assertThatThrownBy(() -> old.truncate_table(db, "a", null))
        .hasMessageContaining("Cannot truncate");
    old.drop_partition(db, "a", List.of("1"), true);
    old.drop_table(db, "a", true);
    old.drop_database(db, true, true);

    assertThat(files(home())).containsExactly("a/day=1/0 rows", "b/day=1/0 rows");
  }

  @Test
  void whatItChangesIsInTheHistoryWithoutAnAuthor() throws Exception {
    assumeFalse(oldCanUndrop());
    Histories histories = new Histories(Tool.uri(port), db);
    first.alter(with(orders, "k", "1"));
    old.alter(with(orders, "k", "2"));
    first.alter(with(orders, "k", "3"));

    assertThat(histories.versions("orders"))
        .containsExactly("4 ALTERED", "3 UNRECORDED", "2 ALTERED", "1 UNRECORDED");
    histories.restore("orders", 1).exits(0);
    assertThat(old.getTable(db, "orders").getParameters()).doesNotContainKey("k");
    old.drop_table(db, "orders", true);
    assertThat(histories.history("orders").exits(0)).contains("earlier release has dropped it");
  }

  @Test
  void eachUndoesWhatTheOtherDidAndBothRecordIt() throws Exception {
    assumeTrue(oldCanUndrop());
    old.add(orders, "1");
    write(directory(orders).resolve("day=1/0"), "rows");
    first.alter(with(orders, "k", "1"));
    old.alter(with(orders, "k", "2"));

    first.drop_table(db, "orders", true);
    old.undrop(db, "orders");
    old.drop_table(db, "orders", true);
    first.undrop(db, "orders");

    assertThat(old.partitionNames(orders)).containsExactly("day=1");
    assertThat(files(cluster.warehouse)).containsExactly("sales.db/orders/day=1/0 rows");
    assertThat(new Histories(Tool.uri(port), db).versions("orders"))
        .map(version -> version.substring(2))
        .containsExactly(
            "UNDROPPED", "DROPPED", "UNDROPPED", "DROPPED", "ALTERED", "ALTERED", "CREATED");
  }

  @Test
  void itSeesNothingThatIsKeptAndAllOfItOnceItIsBack() throws Exception {
    Shop.fill(first, 4, elsewhere.resolve("far"));
    write(directory(Shop.commit(first.getTable(Shop.DB, "ice"), 1)), "{}");
    List<Object> before = Shop.contents(old);
    List<String> tables = old.get_all_tables(Shop.DB);
    for (String table : tables) {
      first.drop_table(Shop.DB, table, true);
      assertThatThrownBy(() -> old.getTable(Shop.DB, table))
          .isInstanceOf(NoSuchObjectException.class);
      assertThat(old.get_primary_keys(new PrimaryKeysRequest(Shop.DB, table)).getPrimaryKeys())
          .isEmpty();
      assertThat(Shop.contents(old)).isEqualTo(Shop.contents(first));
    }
    assertThat(old.get_all_tables(Shop.DB)).isEmpty();
    assertThat(old.list_privileges(null, null, new HiveObjectRef()))
        .noneMatch(grant -> grant.getHiveObject().getObjectType() == HiveObjectType.TABLE);
    first.drop_database(Shop.DB, true, true);
    assertThat(old.get_all_databases()).doesNotContain(Shop.DB);

    first.undrop(Shop.DB, null);

    assertThat(Shop.contents(old)).isEqualTo(before);
  }

  @Test
  void itsCreatesAndDropsDoNotHarmAnUndrop() throws Exception {
    assumeFalse(oldCanUndrop());
    old.add(orders, "1");
    write(directory(orders).resolve("day=1/0"), "rows");
    // So the files are kept in the directory of the database.
    write(cluster.warehouse.resolve(".skep-kept"), "");
    first.drop_table(db, "orders", true);

    old.add(old.create(table(db, "orders", "day string")), "2");
    old.drop_table(db, "orders", true);
    old.create_table(at(table(db, "above"), home().resolve(".skep-kept")));
    old.drop_database(db, true, true);
    old.create_database(database(db));
    first.undrop(db, "orders");

    assertThat(old.partitionNames(orders)).containsExactly("day=1");
    assertThat(files(home())).containsExactly("orders/day=1/0 rows");
  }

  /** The cut leaves the intent of a drop, before or after its move, as a server that dies does. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void ifItSettlesADropTheFilesStillComeBack(int commit) throws Exception {
    old.add(orders, "1");
    write(directory(orders).resolve("day=1/0"), "rows");
    Spy.cutCommit(commit, commit == 1);
    // Whether the call fails depends on which of its commits is cut.
    Throwable unused = catchThrowable(() -> first.drop_table(db, "orders", true));
    assertThat(Spy.endCut()).isTrue();
    cluster.stop();
    assertThat(Backend.query(cluster.url, "SELECT id FROM skep_intents")).hasSize(1);
    Backend.execute(cluster.url, "UPDATE skep_intents SET expires_at = 0");

    if (oldCanUndrop()) {
      old.undrop(db, "orders");
    } else {
      old.create_table(table(db, "orders"));
      old.drop_table(db, "orders", false);
      restart();
      first.undrop(db, "orders");
    }

    assertThat(files(cluster.warehouse)).containsExactly("sales.db/orders/day=1/0 rows");
    assertThat(earlier.output()).contains("Settling").doesNotContain(" ERROR ", "Could not settle");
  }

  @Test
  void whatItChangesIsFoundByTheNextSearch() throws Exception {
    for (String fruit : List.of("apples", "pears")) {
      old.alter(with(orders, "comment", fruit));

      assertThat(Tool.run("search", fruit, "--uri", Tool.uri(port)).exits(0))
          .contains("sales.orders comment " + fruit);
    }
  }

  @Test
  void itRespectsTheLocksOfATransactionUntilThatEnds() throws Exception {
    long transaction = Transactions.open(first);
    Transactions.lock(first, transaction, LockType.EXCLUSIVE, db, "orders");
    Transactions.heartbeat(first, transaction);

    LockResponse waiting = Transactions.lock(old, 0, LockType.EXCLUSIVE, db, "orders");

    assertThat(waiting.getState()).isEqualTo(LockState.WAITING);
    assertThat(old.show_locks(new ShowLocksRequest()).getLocks()).hasSize(2);
    Transactions.commit(first, transaction);
    assertThat(Transactions.check(old, waiting)).isEqualTo(LockState.ACQUIRED);
  }

  @Test
  void itGivesPlainEventsBesideAServerThatCompressesThem() throws Exception {
    cluster.settings().put("skep.events.enabled", "true");
    cluster.settings().put("metastore.event.message.factory", "GzipJSONMessageEncoder");
    restart();
    first.create_table(table(db, "fresh"));
    NotificationEventRequest all = new NotificationEventRequest(0);

    assertThat(first.get_next_notification(all).getEvents())
        .extracting("messageFormat")
        .containsExactly("gzip(json-2.0)");
    NotificationEvent plain = old.get_next_notification(all).getEvents().get(0);
    assertThat(plain.getMessageFormat()).isEqualTo("json-0.2");
    assertThat(plain.getMessage()).startsWith("{").contains("fresh");
  }

  @Test
  void itSeesRestCommitsAndItsLocksHoldThemUp() throws Exception {
    Rest rest = new Rest(cluster.webPort(port));
    String tables = "/namespaces/" + db + "/tables";
    rest.post(tables, createTable("t")).expect(200);
    LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, db);
    table.setTablename("t");
    long lock = old.lock(new LockRequest(List.of(table), "etl", "worker")).getLockid();

    CompletableFuture<Rest.Reply> commit =
        rest.with("Idempotency-Key", "1").postLater(tables + "/t", setProperty("k", "v"));
    Waiting.eventually(() -> old.show_locks(new ShowLocksRequest()).getLocksSize() == 2);
    assertThat(old.getTable(db, "t").getParameters()).doesNotContainKey("k");
    old.unlock(new UnlockRequest(lock));

    String pointer = commit.join().expect(200).text("/metadata-location");
    assertThat(old.getTable(db, "t").getParameters()).containsEntry("metadata_location", pointer);
  }
}

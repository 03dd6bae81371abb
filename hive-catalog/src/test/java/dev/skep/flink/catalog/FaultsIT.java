package dev.skep.flink.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skep.flink.rig.Hms;
import dev.skep.flink.rig.LossyProxy;
import dev.skep.flink.rig.LossyProxy.Fault;
import dev.skep.flink.rig.SqlTest;
import dev.skep.thrift.client.Constraints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Metastores that are down, restart, lack a call, or lose a message. */
class FaultsIT extends SqlTest {
  private static final String HIVE_TABLE =
      "CREATE TABLE %s (a INT, k STRING) PARTITIONED BY (k) WITH ('connector' = 'hive')";

  private void use(String uris) throws Exception {
    sql(
        "CREATE CATALOG other WITH ('type' = 'hive', 'hive.metastore.uris' = '%s', 'default-database' = '%s')"
            .formatted(uris, db),
        "USE CATALOG other");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOSE_REQUEST", "LOSE_REPLY"})
  void aWriteWhoseMessageIsLostIsMadeOnceAndSucceeds(Fault fault) throws Exception {
    try (LossyProxy proxy = new LossyProxy(hms.port)) {
      use(proxy.uri());
      List<String> steps =
          List.of(
              "create_database: CREATE DATABASE %s_more COMMENT 'c'".formatted(db),
              "drop_database: DROP DATABASE %s_more".formatted(db),
              "create_table: CREATE TABLE gone (a INT) WITH ('connector' = 'datagen')",
              "alter_table_with_environment_context: ALTER TABLE gone ADD (b INT)",
              "drop_table: DROP TABLE gone",
              "create_table: CREATE TABLE gone (a INT) WITH ('connector' = 'hive',"
                  + " 'DO_NOT_UPDATE_STATS' = 'true', 'EXTERNAL' = 'false')",
              "drop_table: DROP TABLE gone",
              "create_table_with_constraints: CREATE TABLE t (a INT NOT NULL, s ROW<`X` INT>, k"
                  + " STRING) PARTITIONED BY (k) WITH ('connector' = 'hive')",
              "add_primary_key: ALTER TABLE t ADD PRIMARY KEY (a) NOT ENFORCED",
              "drop_constraint: ALTER TABLE t DROP PRIMARY KEY",
              "add_partitions_req: ALTER TABLE t ADD PARTITION (k = 'x') PARTITION (k = 'y')",
              "drop_partition: ALTER TABLE t DROP PARTITION (k = 'x')",
              "alter_table_with_environment_context: ALTER TABLE t RENAME TO u",
              "create_function: CREATE FUNCTION f AS 'com.example.F'",
              "drop_function: DROP FUNCTION f",
              "get_all_tables: SHOW TABLES");
      for (String step : steps) {
        String[] parts = step.split(": ", 2);
        proxy.plan(parts[0], fault);
        sql(parts[1]);
        assertThat(proxy.pending()).as(step).isEmpty();
      }
      assertThat(sql("SHOW TABLES")).containsExactly("u");
      assertThat(sql("SHOW PARTITIONS u")).containsExactly("k=y");
      assertThat(sql("SHOW USER FUNCTIONS")).isEmpty();
      assertThat(error(HIVE_TABLE.formatted("u"))).contains("already exists");
    }
  }

  @Test
  void aTableKeepsItsKeyIfTheNewOneIsRefused() throws Exception {
    sql(
        "CREATE TABLE t (a INT, b INT NOT NULL, CONSTRAINT first_key PRIMARY KEY (a) NOT ENFORCED)"
            + " WITH ('connector' = 'hive')");

    Constraints wanted = new Constraints(null, List.of("absent"), Set.of("a", "b"));
    assertThatThrownBy(() -> raw.constraints.change(row("t"), wanted))
        .hasMessageContaining("The metastore refused");

    assertThat(raw.constraints.of(row("t")).key()).containsExactly("a");
    assertThat(raw.constraints.of(row("t")).keyName()).isEqualTo("first_key");
  }

  @Test
  void aTableIsReadWithEitherCall() throws Exception {
    sql(HIVE_TABLE.formatted("t"));
    // Apache's server 4 has only the newer call.
    for (String missing :
        System.getProperty("metastore").contains("-4.")
            ? List.of("get_table")
            : List.of("get_table", "get_table_req")) {
      try (LossyProxy proxy = new LossyProxy(hms.port)) {
        proxy.plan(missing, Fault.UNKNOWN_METHOD);
        proxy.plan("get_not_null_constraints", Fault.UNKNOWN_METHOD);
        catalog = Hms.catalog(Map.of("hive.metastore.uris", proxy.uri()));
        assertThat(columns("t")).containsExactly("`a` INT", "`k` STRING");
        assertThat(catalog.tableExists(path("absent"))).isFalse();
        assertThat(proxy.calls.contains("get_table")).isEqualTo(missing.equals("get_table_req"));
        catalog.close();
      }
    }
  }

  @Test
  @Tag("slow")
  void theCatalogFailsOverAndOutlivesARestart() throws Exception {
    try (Hms own = new Hms()) {
      Catalog both =
          Hms.catalog(
              Map.of(
                  "hive.metastore.uris",
                  "thrift://127.0.0.1:%s, %s,%s".formatted(Hms.freePort(), own.uri(), hms.uri())));
      Catalog one = own.catalog();
      both.createDatabase("only_here", new CatalogDatabaseImpl(Map.of(), null), false);

      own.close();
      assertThat(both.listDatabases()).contains(db).doesNotContain("only_here");
      own.start();
      one.createDatabase("later", new CatalogDatabaseImpl(Map.of(), null), false);
      assertThat(one.listDatabases()).containsExactlyInAnyOrder("default", "only_here", "later");
      both.close();
      one.close();
    }
  }

  @Test
  void threadsShareACatalog() throws Exception {
    CatalogBaseTable table =
        resolve(
            CatalogTable.newBuilder()
                .schema(Schema.newBuilder().column("a", "INT").build())
                .options(Map.of("connector", "datagen"))
                .build());
    ExecutorService threads = Executors.newFixedThreadPool(8);
    List<Callable<String>> tasks = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      String name = "t" + i;
      tasks.add(
          () -> {
            catalog.createTable(path(name), table, false);
            return catalog.getTable(path(name)).getOptions().get("connector");
          });
    }
    for (Future<String> result : threads.invokeAll(tasks)) {
      assertThat(result.get()).isEqualTo("datagen");
    }
    threads.shutdown();
    assertThat(catalog.listTables(db)).hasSize(40);
  }

  @Test
  void noErrorShowsAPassword() throws Exception {
    String create =
        "CREATE TABLE %s (a INT) WITH ('connector' = 'jdbc', 'password' = 'example-pw')";
    sql(create.formatted("t"));
    for (String statement :
        List.of(
            create.formatted("t"),
            create.formatted("`订单`"),
            "ALTER TABLE t SET ('connector' = 'hive')")) {
      assertThat(ExceptionUtils.stringifyException(catchThrowable(() -> sql(statement))))
          .contains("Exception")
          .doesNotContain("example-pw");
    }
  }

  @Test
  void ofRacingChangesEachIsKeptOrRefused() throws Exception {
    sql("CREATE TABLE t (a INT) WITH ('connector' = 'datagen')");
    TableEnvironment first = flink;
    Catalog shared = catalog;
    newSession();
    if (!Hms.isSkep()) {
      // Without compare-and-swap, only the threads of one catalog are kept apart.
      flink.registerCatalog("shared", shared);
      flink.useCatalog("shared");
    }
    CompletableFuture<List<Integer>> columns =
        CompletableFuture.supplyAsync(() -> succeeding(first, "ALTER TABLE t ADD (c%s INT)"));
    List<Integer> options = succeeding(flink, "ALTER TABLE t SET ('x%s' = '1')");
    List<String> added = columns.get().stream().map(i -> "c" + i).toList();

    assertThat(added.size() + options.size()).isGreaterThanOrEqualTo(20);
    assertThat(table("t").getResolvedSchema().getColumnNames())
        .containsAll(added)
        .hasSize(added.size() + 1);
    assertThat(table("t").getOptions().keySet())
        .containsAll(options.stream().map(i -> "x" + i).toList())
        .hasSize(options.size() + 1);
  }

  private static List<Integer> succeeding(TableEnvironment session, String statement) {
    List<Integer> done = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      try {
        session.executeSql(statement.formatted(i));
        done.add(i);
      } catch (TableException e) {
        assertThat(e).rootCause().hasMessageContaining("run the statement again");
      }
    }
    return done;
  }

  @Test
  void racingDropsThatIgnoreAMissingTableAllSucceed() throws Exception {
    for (int round = 0; round < 10; round++) {
      sql("CREATE TABLE t (a INT) WITH ('connector' = 'datagen')");
      Callable<Boolean> drop =
          () -> {
            catalog.dropTable(path("t"), true);
            return catalog.tableExists(path("t"));
          };
      ExecutorService threads = Executors.newFixedThreadPool(4);
      for (Future<Boolean> exists : threads.invokeAll(Collections.nCopies(4, drop))) {
        assertThat(exists.get()).isFalse();
      }
      threads.shutdown();
    }
  }
}

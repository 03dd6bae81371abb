package dev.skep.tests;

import static dev.skep.tests.rig.AuthorizedTest.bag;
import static dev.skep.tests.rig.AuthorizedTest.on;
import static dev.skep.tests.rig.AuthorizedTest.privilege;
import static dev.skep.tests.rig.Fixtures.columns;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.rig.Statistics.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Histories;
import dev.skep.tests.rig.RestBodies;
import dev.skep.tests.rig.RestServerTest;
import dev.skep.tests.rig.Statistics;
import dev.skep.tests.rig.Tool;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.GrantRevokePrivilegeRequest;
import org.apache.hadoop.hive.metastore.api.GrantRevokeType;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What makes a version of a table, and how it reads. */
class HistoryIT extends RestServerTest {
  private Histories histories;

  @BeforeEach
  void logIn() throws TException {
    first.set_ugi("ann", List.of());
    histories = new Histories(Tool.uri(ports.get(1)), db);
  }

  @Test
  void aChangeSaysWhoWhenFromWhereThroughWhatAndHow() throws Exception {
    Table table = first.create(with(table(db, "t"), "comment", "old"));
    table.getSd().setCols(columns("id bigint", "name string", "email string"));
    table.getSd().getCols().get(1).setComment("姓名 🐝");
    table.setOwner("eve");
    first.alter(with(with(table, "comment", "new\nline"), "flink.password", "hunter2"));

    assertThat(histories.history("t").exits(0))
        .containsPattern(
            "version 2 20\\d\\d-\\S+ altered by ann \\(no login\\) from 127.0.0.1 through"
                + " alter_table\n")
        .contains(
            """
             ~ column id: int -> bigint
             ~ comment of column name: '' -> '姓名 🐝'
             + column email string
             ~ owner: etl -> eve
             ~ parameter comment: old -> new\\nline
             + parameter flink.password: <hidden>
            """)
        .contains("created by ann", "+ column id int");

    table.getSd().setCols(columns("id bigint", "email string", "name string"));
    first.alter(with(table, "flink.password", "hunter3"));
    assertThat(histories.latest("t"))
        .contains(
            "~ order of columns: id, name, email -> id, email, name",
            "~ parameter flink.password: <hidden> -> <hidden>");
    table.getSd().setCols(columns("id bigint", "mail string", "name string"));
    first.alter(table);
    assertThat(histories.latest("t")).containsExactly("~ column email renamed to mail");
    assertThat(histories.json("t").toString()).doesNotContain("hunter");
  }

  @Test
  @Tag("derby")
  void aTrinoViewThatKeepsItsQueryDoesNotShowItTwice() throws Exception {
    Table view = table(db, "v");
    view.setTableType("VIRTUAL_VIEW");
    view.setViewOriginalText(trinoView("ann"));
    first.create(view);
    view.setViewOriginalText(trinoView("eve"));
    first.alter(view);

    assertThat(histories.latest("v"))
        .containsExactly("~ view text: changed in a part that is not shown");
  }

  private static String trinoView(String owner) {
    String json = "{\"originalSql\": \"SELECT 1\", \"owner\": \"" + owner + "\"}";
    return "/* Presto View: " + Base64.getEncoder().encodeToString(json.getBytes(UTF_8)) + " */";
  }

  @Test
  void statisticsMarksPartitionsAndRefusedAltersMakeNoVersion() throws Exception {
    Table table = first.create(table(db, "t", "day string"));
    first.add(table, "1");
    Statistics.write(first, table, null, range("id", 0, 1));
    first.truncate_table(db, "t", null);
    for (String key :
        List.of(
            "numRows",
            "transient_lastDdlTime",
            "spark.sql.statistics.colStats.id.max",
            "impala.lastComputeStatsTime",
            "trino_query_id",
            "last_commit_time_sync",
            "delta.lastUpdateVersion")) {
      table.setLastAccessTime(key.length());
      first.alter(with(table, key, "17"));
    }
    table.getSd().setCols(columns("id array<int>"));
    assertThatThrownBy(() -> first.alter(table)).hasMessageContaining("incompatible");

    assertThat(histories.versions("t")).containsExactly("1 CREATED ann");
  }

  @Test
  void anIcebergTableGetsAVersionForItsSchemaAndNoneForASnapshot() throws Exception {
    create("t");
    rest.post(tables + "/t", RestBodies.append(load("t"), 1)).expect(200);
    thriftWriter("t").prepareAppend(2).swap();
    Table asAnotherWriterHasIt = with(first.getTable(db, "t"), "table_type", "iceberg");
    asAnotherWriterHasIt.getSd().setNumBuckets(-1);
    asAnotherWriterHasIt.getSd().getCols().forEach(column -> column.setComment(""));
    first.alter(asAnotherWriterHasIt);
    rest.post(tables + "/t", RestBodies.append(load("t"), 3)).expect(200);
    assertThat(histories.versions("t")).containsExactly("1 CREATED");

    String schema =
        RestBodies.SCHEMA.replace(
            "}]}",
            "}, {\"id\": 3, \"name\": \"email\", \"type\": \"string\", \"required\": false}]}");
    rest.post(
            tables + "/t",
            RestBodies.commit(
                "",
                "{\"action\": \"add-schema\", \"schema\": %s}, {\"action\": \"set-current-schema\", \"schema-id\": -1}"
                    .formatted(schema)))
        .expect(200);
    assertThat(histories.latest("t")).containsExactly("+ column email string");
    rest.with("x-actor-username", "ice")
        .post(tables + "/t", RestBodies.setProperty("k", "v"))
        .expect(200);
    assertThat(histories.versions("t")).containsExactly("3 ALTERED ice", "2 ALTERED", "1 CREATED");
    assertThat(histories.history("t").exits(0)).contains("through rest_", "+ parameter k: v");
    assertThat(histories.restore("t", 1).exits(1)).contains("Iceberg", "rollback_to_snapshot");
  }

  @Test
  @Tag("derby")
  void theColumnsOfSparkAndFlinkAreShownAsColumns() throws Exception {
    String schema = "{\"type\":\"struct\",\"fields\":[{\"name\":\"Id\",\"type\":\"long\"}%s]}";
    Table spark =
        first.create(with(table(db, "spark"), "spark.sql.sources.schema", schema.formatted("")));
    String more =
        schema.formatted(
            ",{\"name\":\"Tags\",\"type\":{\"type\":\"array\",\"elementType\":\"integer\"},\"metadata\":{\"comment\":\"c\"}}");
    spark.getParameters().remove("spark.sql.sources.schema");
    with(spark, "spark.sql.sources.schema.part.0", more.substring(0, 40));
    first.alter(with(spark, "spark.sql.sources.schema.part.1", more.substring(40)));
    assertThat(histories.latest("spark")).containsExactly("+ column Tags array<int> comment 'c'");

    Table flink =
        first.create(
            with(
                with(table(db, "flink"), "flink.schema.0.name", "a"),
                "flink.schema.0.data-type",
                "INT"));
    first.alter(
        with(
            with(flink, "flink.schema.1.name", "email"),
            "flink.schema.1.data-type",
            "VARCHAR(2147483647)"));
    assertThat(histories.latest("flink")).containsExactly("+ column email STRING");
  }

  @Test
  void grantsAndConstraintsAreVersionsHoweverTheyComeAndGo() throws Exception {
    Table table = first.create(table(db, "t"));
    HiveObjectPrivilege toRole = privilege("SELECT", on(table), db + "_readers");
    toRole.setPrincipalType(PrincipalType.ROLE);
    first.create_role(new Role(db + "_readers", 0, "ann"));
    first.grant_privileges(bag(toRole, privilege("INSERT", on(table), "bob")));
    assertThat(histories.latest("t"))
        .containsExactly("+ grant INSERT to user bob", "+ grant SELECT to role " + db + "_readers");
    first.drop_role(db + "_readers");
    assertThat(histories.latest("t")).containsExactly("- grant SELECT to role " + db + "_readers");
    for (int twice = 0; twice < 2; twice++) {
      first.refresh_privileges(
          on(table),
          "SQL",
          new GrantRevokePrivilegeRequest(
              GrantRevokeType.GRANT, bag(privilege("DROP", on(table), "bob"))));
    }
    assertThat(histories.latest("t"))
        .containsExactly("- grant INSERT to user bob", "+ grant DROP to user bob");
    first.revoke_privileges(bag(privilege("DROP", on(table), "bob")));

    AddPrimaryKeyRequest key =
        new AddPrimaryKeyRequest(
            List.of(new SQLPrimaryKey(db, "t", "name", 1, "pk", true, false, false)));
    first.add_primary_key(key);
    first.drop_constraint(new DropConstraintRequest(db, "t", "pk"));
    first.add_primary_key(key);
    table.getSd().setCols(columns("id int"));
    first.alter(table);
    assertThat(histories.latest("t"))
        .containsExactly("- column name string", "- constraint pk primary key (name)");
    assertThat(histories.versions("t"))
        .containsExactly(
            "9 ALTERED ann",
            "8 CONSTRAINTS ann",
            "7 CONSTRAINTS ann",
            "6 CONSTRAINTS ann",
            "5 GRANTS ann",
            "4 GRANTS ann",
            "3 GRANTS ann",
            "2 GRANTS ann",
            "1 CREATED ann");
  }

  @Test
  void itFollowsARenameOutlivesADropAndLeadsToEarlierTablesOfTheName() throws Exception {
    Table earlier = first.rename(first.create(table(db, "a")), "t");
    assertThat(histories.history("a").exits(0))
        .startsWith(db + ".t\n")
        .contains("~ name: %s.a -> %s.t".formatted(db, db));
    first.drop_table(db, "t", true);
    assertThat(histories.history("t").exits(0)).startsWith(db + ".t (dropped)");

    first.create(table(db, "t"));
    assertThat(histories.history("t").exits(0))
        .contains("--id " + earlier.getId())
        .doesNotContain("renamed");
    first.drop_database(db, true, true);
    assertThat(histories.versions("t")).containsExactly("2 DROPPED ann", "1 CREATED ann");
    assertThat(histories.versions("t", "--id", earlier.getId()))
        .containsExactly("3 DROPPED ann", "2 RENAMED ann", "1 CREATED ann");
    assertThat(histories.history("never").exits(1)).contains("There is no table");
    assertThat(histories.history("never", "--id", earlier.getId()).exits(1)).contains("No table");
    assertThat(histories.history("t", "--id", "x").exits(1)).contains("not a table's id");
  }

  @Test
  void whatWasNotRecordedIsCreditedToNobodyAndCanBeRestored() throws Exception {
    Table table = first.create(with(table(db, "t"), "k", "1"));
    forgetLastChange(table);
    assertThat(histories.versions("t")).containsExactly("1 UNRECORDED");
    first.alter(with(table, "k", "2"));
    first.alter(with(table, "k", "3"));
    forgetLastChange(table);
    assertThat(histories.versions("t"))
        .containsExactly("3 UNRECORDED", "2 ALTERED ann", "1 UNRECORDED");
    first.alter(with(table, "k", "4"));

    assertThat(histories.latest("t")).containsExactly("~ parameter k: 3 -> 4");
    assertThat(histories.history("t", "--version", 3).exits(0))
        .contains("who and when are not known", "~ parameter k: 2 -> 3");
    histories.restore("t", 1).exits(0);
    assertThat(first.getTable(db, "t").getParameters()).containsEntry("k", "1");
  }

  private void forgetLastChange(Table table) throws Exception {
    String last =
        Backend.query(
                cluster.url,
                "SELECT MAX(arrival) FROM skep_history WHERE table_id = " + table.getId())
            .get(0);
    Backend.execute(cluster.url, "DELETE FROM skep_history WHERE arrival = " + last);
  }

  @Test
  void aDefinitionTooLargeToKeepIsWrittenAndCanBeUndone() throws Exception {
    Table table = first.create(with(table(db, "t"), "k", "x".repeat(600_000)));
    first.alter(with(table, "k", "y".repeat(5 << 20)));

    assertThat(histories.latest("t")).singleElement().asString().contains("too large");
    histories.restore("t", 1).exits(0);
    assertThat(first.getTable(db, "t").getParameters().get("k")).hasSize(600_000);
    assertThat(histories.restore("t", 2).exits(1)).contains("too large");
    assertThat(histories.versions("t")).hasSize(3);
  }
}

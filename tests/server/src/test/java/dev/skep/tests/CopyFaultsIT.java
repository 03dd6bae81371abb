package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.database;
import static dev.skep.tests.rig.Fixtures.function;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Statistics.range;
import static dev.skep.tests.rig.Tool.copy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.tests.rig.Cluster;
import dev.skep.tests.rig.Interposer;
import dev.skep.tests.rig.Shop;
import dev.skep.tests.rig.Statistics;
import dev.skep.tests.rig.Tool;
import dev.skep.tests.rig.TwoMetastoresTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands never take a failed call for an answer. */
@Tag("slow")
class CopyFaultsIT extends TwoMetastoresTest {
  private final TException down = new MetaException("the database is down");
  private final TException absent = new NoSuchObjectException("not here");

  /** Each read that a copy makes, with a way for it to fail. */
  private final List<Map.Entry<String, TException>> faults =
      List.of(
          Map.entry("get_database_req.*sales", down),
          Map.entry("get_database_req.*sales", absent),
          Map.entry("get_functions", down),
          Map.entry("get_function\\[", absent),
          Map.entry("get_all_tables", down),
          Map.entry("get_table_req", down),
          Map.entry("get_table_req", absent),
          Map.entry("get_all_table_constraints", down),
          Map.entry("get_partition_names", down),
          Map.entry("get_partitions_by_names", down),
          Map.entry("get_table_statistics_req", down),
          Map.entry("get_partitions_statistics_req", down),
          Map.entry("get_role_names", down),
          Map.entry("list_privileges\\[null", down));

  private Interposer faulty;
  private Path file;

  @BeforeEach
  void fill() throws Exception {
    source.create_database(database("sales"));
    source.create_function(function("sales", "shout"));
    Table orders = source.create(table("sales", "orders", "day string"));
    source.add(orders, "mon");
    Statistics.write(source, orders, "day=mon", range("id", 2, 3));
    source.create_role(new Role("clerk", 0, "ada"));
    faulty = new Interposer(from);
    file = elsewhere.resolve("backup");
  }

  @AfterEach
  void stopInterposer() {
    faulty.close();
  }

  @Test
  void aFailedReadOfTheSourceReplacesNoBackupAndPrunesNothing() throws Exception {
    copy(from, file).exits(0);
    copy(from, to).exits(0);
    byte[] good = Files.readAllBytes(file);
    Path partial = elsewhere.resolve("partial");

    for (Map.Entry<String, TException> fault : faults) {
      faulty.fail(fault.getKey(), fault.getValue());
      assertThat(copy(faulty.uri, file).status()).as("%s", fault).isEqualTo(3);
      assertThat(file).as("%s", fault).hasBinaryContent(good);
      Tool pruning = copy(faulty.uri, to, "--prune");
      assertThat(pruning.exits(3)).as("%s", fault).contains("not carried: ");
      assertThat(pruning.changes()).as("%s", fault).isEmpty();
    }

    faulty.fail("get_table_req", down);
    assertThat(copy(faulty.uri, partial).exits(3)).contains("The file has the rest");
    assertThat(copy(partial, to, "--prune").exits(3)).contains("the database is down");
    assertSameContents();
    assertThat(elsewhere).isDirectoryNotContaining("glob:**.partial");
  }

  @Test
  void aFirstBackupKeepsAllThatCouldBeRead() throws Exception {
    source.create_table(table("default", "readable"));
    for (Map.Entry<String, TException> fault : faults.subList(0, 4)) {
      faulty.fail(fault.getKey(), fault.getValue());
      Files.deleteIfExists(file);
      Shop.clear(target);

      assertThat(copy(faulty.uri, file).exits(3))
          .as("%s", fault)
          .contains("not carried: ", "The file has the rest")
          .doesNotContain("missing: ", "only in target: ", "Cannot compare");

      copy(file, to).exits(3);
      assertThat(target.get_all_tables("default")).as("%s", fault).containsExactly("readable");
    }
  }

  @Test
  void aConstraintsDropThatIsSentAgainIsNamedAsDone() throws Exception {
    copy(from, to).exits(0);
    SQLPrimaryKey key = new SQLPrimaryKey("sales", "orders", "id", 1, "pk", false, false, true);
    source.add_primary_key(new AddPrimaryKeyRequest(List.of(key)));
    faulty.rule =
        call -> {
          if (call.startsWith("drop_constraint")) {
            source.drop_constraint(new DropConstraintRequest("sales", "orders", "pk"));
          }
          return true;
        };

    Tool tool = copy(to, faulty.uri, "--prune");

    assertThat(tool.exits(0)).doesNotContain("refused: ");
    assertThat(tool.changes()).singleElement().asString().startsWith("dropped: constraint");
  }

  @Test
  void aDropThatIsSentAgainIsNamedAsDone() throws Exception {
    faulty.rule =
        call -> {
          // As if a first attempt had succeeded, and lost its reply.
          if (call.startsWith("drop_table")) {
            source.drop_table("sales", "orders", false);
          } else if (call.startsWith("drop_function")) {
            source.drop_function("sales", "shout");
          } else if (call.startsWith("drop_database")) {
            source.drop_database("sales", false, false);
          }
          return true;
        };

    assertThat(copy(to, faulty.uri, "--prune").exits(0))
        .contains(
            "dropped: table hive.sales.orders",
            "dropped: function hive.sales.shout",
            "dropped: database hive.sales")
        .doesNotContain("refused: ");
  }

  @Test
  void aFailedReadOfTheTargetIsNeverCompleteAndWritesNothing() throws Exception {
    copy(from, to).exits(0);
    for (Map.Entry<String, TException> fault : faults) {
      faulty.fail(fault.getKey(), fault.getValue());
      Tool tool = copy(to, faulty.uri, "--prune");
      assertThat(tool.status()).as("%s", fault).isIn(1, 3);
      assertThat(tool.output()).as("%s", fault).doesNotContain("missing: ", "refused: table");
      assertThat(tool.changes()).as("%s", fault).isEmpty();
    }
  }

  @Test
  void anExtraThatCannotBeReadOrDroppedMakesAPruneIncomplete() throws Exception {
    faulty.fail("get_table_req", down);
    assertThat(copy(to, faulty.uri, "--prune").exits(3))
        .contains("What cannot be read is not dropped");
    faulty.fail("drop_table", down);
    assertThat(copy(to, faulty.uri, "--prune").exits(3))
        .contains("refused: table hive.sales.orders");

    assertThat(source.get_all_tables("sales")).containsExactly("orders");
  }

  @Test
  void whatTheSourcesSettingsForbidIsNotPruned() throws Exception {
    source.create_table(table("sales", "a-b"));
    source.add(source.getTable("sales", "orders"), "a b", "tue");
    Map<String, String> strict =
        Map.of(
            "hive.support.special.characters.tablename", "false",
            "hive.metastore.partition.name.whitelist.pattern", "\\w+");
    try (Cluster other = new Cluster(elsewhere, strict)) {
      int port = other.start();
      assertThat(copy(from, Tool.uri(port)).exits(3)).contains("Objects amiss: 2.");
      other.connect(port).drop_partition("sales", "orders", List.of("tue"), false);

      Tool back = copy(Tool.uri(port), from, "--prune");

      back.exits(0);
      assertThat(back.changes()).containsExactly("dropped: partition hive.sales.orders day=tue");
      assertThat(back.notes()).hasSize(2).allMatch(line -> line.contains("source cannot hold it"));
    }
  }

  @Test
  void whatIsDroppedDuringABackupDoesNotHoldItBack() throws Exception {
    copy(to, file).exits(0);
    source.create_table(table("sales", "brief"));
    faulty.rule =
        call -> {
          if (call.matches("get_table_req.*brief.*")) {
            source.drop_table("sales", "brief", false);
            source.create_table(table("default", "newer"));
          } else if (call.startsWith("get_partitions_by_names")) {
            source.drop_partition("sales", "orders", List.of("mon"), false);
          }
          return true;
        };

    assertThat(copy(faulty.uri, file).exits(3))
        .contains("only in target: table hive.default.newer", "The file is written")
        .doesNotContain("not carried: ");

    copy(file, to).exits(0);
    assertThat(target.get_all_tables("sales")).containsExactly("orders");
  }

  @Test
  void aRunThatStopsHasNamedWhatItDidInValidJson() throws Exception {
    faulty.rule =
        call -> {
          if (call.startsWith("drop_role")) {
            faulty.fail("get_catalogs", down);
          }
          return true;
        };

    JsonNode report =
        new ObjectMapper().readTree(copy(to, faulty.uri, "--prune", "--json").exits(1));

    assertThat(report.get("notes").findValuesAsText("name")).contains("hive.sales.orders", "clerk");
    assertThat(report.get("complete")).hasToString("false");
    assertThat(report.get("error").asText()).contains("the database is down");
  }

  @Test
  void aTargetThatCannotKeepCreationTimesIsSaid() throws Exception {
    copy(from, file).exits(0);
    Shop.clear(source);
    faulty.fail("setMetaConf.*skep", new MetaException("Invalid configuration key"));

    assertThat(copy(file, faulty.uri).exits(0)).contains("Upgrade it to keep creation times");
  }

  @Test
  void relocateReadsBackEveryKindThatItWrites() throws Exception {
    String old = "file:" + sourceCluster.warehouse;
    faulty.rule = call -> !call.startsWith("alter_");

    Tool tool = Tool.run("relocate", "--uri", faulty.uri, old, old + "2");

    assertThat(tool.exits(3)).contains("Objects relocated: 0.");
    assertThat(tool.notes())
        .allMatch(line -> line.matches(".*(did not store its|kept a part of it).*"))
        .map(line -> line.split(": ", -1)[1])
        .containsExactly(
            "catalog hive",
            "database hive.default",
            "database hive.sales",
            "table hive.sales.orders",
            "partition hive.sales.orders day=mon");
  }

  @Test
  void lsAndRelocateDoNotPassOverWhatIsListedAndNotFound() {
    faulty.fail("get_table_req", absent);

    assertThat(Tool.run("ls", "sales", "--uri", faulty.uri).exits(1)).contains("does not find it");
    assertThat(Tool.run("relocate", "--uri", faulty.uri, "s3a://a", "s3a://b").exits(3))
        .contains("left: table hive.sales.orders");
  }
}

package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.columns;
import static dev.skep.tests.rig.Fixtures.database;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.rig.Shop.DB;
import static dev.skep.tests.rig.Tool.copy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Shop;
import dev.skep.tests.rig.Tool;
import dev.skep.tests.rig.TwoMetastoresTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code copy}, from Skep to Skep and through a file. */
@Tag("derby")
class CopyIT extends TwoMetastoresTest {
  @BeforeEach
  void fill() throws Exception {
    Shop.fill(source, 4, elsewhere);
  }

  @Test
  void everyKindOfObjectArrivesAndNoFileIsTouched() throws Exception {
    Table view = table(DB, "by_day", "day string");
    view.setTableType("VIRTUAL_VIEW");
    source.create_table(view);
    source.add_partition(new Partition(List.of("mon"), DB, "by_day", 0, 0, null, Map.of()));
    List<String> files = Shop.files(sourceCluster.warehouse);

    assertThat(copy(from, to).exits(0))
        .contains("partition 0 6 0 0 0", "partition 6 0 0 0 0", "constraint 6 0 0 0 0")
        .endsWith("The copy is complete.\n");

    assertSameContents();
    assertThat(Shop.files(sourceCluster.warehouse)).isEqualTo(files);
    assertThat(copy(from, to, "--dry-run").exits(0)).contains(" 0 objects would be written");
  }

  @Test
  void creationTimesAreKept() throws Exception {
    Shop.clear(source);
    source.setMetaConf("skep.keep.create.time", "true");
    Catalog catalog = new Catalog("old", "file:" + elsewhere.resolve("old"));
    catalog.setCreateTime(Shop.LONG_AGO);
    source.create_catalog(new CreateCatalogRequest(catalog));
    Database database = database(DB);
    database.setCreateTime(Shop.LONG_AGO + 1);
    source.create_database(database);
    Table table = table(DB, "orders");
    table.setCreateTime(Shop.LONG_AGO + 2);
    source.create_table(table);
    source.setMetaConf("skep.keep.create.time", "false");

    copy(from, to).exits(0);

    assertThat(target.get_catalog(new GetCatalogRequest("old")).getCatalog().getCreateTime())
        .isEqualTo(Shop.LONG_AGO);
    assertThat(target.get_database(DB).getCreateTime()).isEqualTo(Shop.LONG_AGO + 1);
    assertThat(target.getTable(DB, "orders").getCreateTime()).isEqualTo(Shop.LONG_AGO + 2);
  }

  @Test
  void aDryRunListsTheDifferencesAndWritesNothing() throws Exception {
    target.create_database(database("own"));
    List<Object> before = Shop.contents(target);
    Path file = elsewhere.resolve("backup");

    assertThat(copy(from, to, "--dry-run", "--prune").notes())
        .contains("missing: table hive.shop.orders", "only in target: database hive.own");
    assertThat(copy(from, file, "--dry-run").exits(0)).contains("objects would be written");

    assertThat(Shop.contents(target)).isEqualTo(before);
    assertThat(file).doesNotExist();
  }

  @Test
  void aSecondRunCatchesUpAndDropsOnlyWithPrune() throws Exception {
    copy(from, to).exits(0);
    Table orders = source.getTable(DB, "orders");
    source.add(orders, IntStream.range(0, 120).mapToObj(n -> "d" + n).toArray(String[]::new));
    source.drop_partition(DB, "orders", List.of("mon"), false);
    source.delete_partition_column_statistics(DB, "orders", "day=a%2Fb", "id", "hive");
    source.drop_constraint(new DropConstraintRequest(DB, "people", "pk"));
    source.drop_table(DB, "people", false);
    source.drop_table(DB, "logs", false);
    Table logs = table(DB, "logs");
    logs.getSd().setCols(columns("id array<int>"));
    source.create_table(logs);
    source.drop_function(DB, "shout");
    source.drop_role("boss");
    List<String> files = Shop.files(sourceCluster.warehouse);

    Tool second = copy(from, to);

    second.exits(0);
    assertThat(second.notes())
        .contains(
            "only in target: partition hive.shop.orders day=mon",
            "only in target: table hive.shop.people",
            "only in target: function hive.shop.shout",
            "only in target: role boss");
    assertThat(target.partitionNames(orders)).hasSize(124);
    assertThat(copy(from, to, "--prune").notes()).isEmpty();
    assertThat(Shop.files(sourceCluster.warehouse)).isEqualTo(files);
    // Down to what one reply may hold.
    for (Client each : List.of(source, target)) {
      List<String> names = each.partitionNames(orders).subList(10, 110);
      DropPartitionsRequest request =
          new DropPartitionsRequest(DB, "orders", RequestPartsSpec.names(names));
      request.setNeedResult(false);
      each.drop_partitions_req(request);
    }
    assertSameContents();
  }

  @Test
  void aRunThatStoppedHalfWayIsFinished() throws Exception {
    target.create_database(source.get_database(DB));
    Table orders = target.create(source.getTable(DB, "orders"));
    target.add_partition(source.get_partition(DB, "orders", List.of("a/b")));

    copy(from, to).exits(0);

    assertSameContents();
    assertThat(target.getTable(DB, "orders").getId()).isEqualTo(orders.getId());
  }

  @Test
  void laterIcebergCommitsAndOtherKeysAreReplacedOnlyWithPrune() throws Exception {
    copy(from, to).exits(0);
    Table ice = target.getTable(DB, "ice");
    target.alter(with(ice, "metadata_location", Shop.commit(ice, 2)));
    target.drop_table(DB, "orders", false);
    target.create_table(table(DB, "orders", "hour int"));

    assertThat(copy(from, to).exits(3))
        .containsPattern("different: table hive.shop.ice: .*has later commits")
        .containsPattern("different: table hive.shop.orders: .*other partition keys");
    assertThat(target.getTable(DB, "ice").getParameters()).containsValue(Shop.commit(ice, 2));

    copy(from, to, "--prune").exits(0);
    assertSameContents();
  }

  @Test
  void whatTheTargetRefusesIsListedAndTheRestArrives() throws Exception {
    Path blocked = elsewhere.resolve("far");
    Files.delete(blocked);
    Files.writeString(blocked, "a file, where the target needs a directory");

    Tool tool = copy(from, to);

    assertThat(tool.exits(3)).contains("Objects amiss: 1.");
    assertThat(tool.notes())
        .singleElement()
        .asString()
        .startsWith("missing: partition hive.shop.orders day=far: The metastore refused");
    assertThat(target.partitionNames(source.getTable(DB, "orders"))).hasSize(3);
  }

  @Test
  @Tag("derby")
  void aBackupToALinkReplacesTheFileBehindIt() throws Exception {
    Path file = Files.createDirectory(elsewhere.resolve("share")).resolve("backup");
    Path link = Files.createSymbolicLink(elsewhere.resolve("link"), file);
    assertThat(copy(from, link).exits(1)).contains("is a link that leads to no file");
    copy(to, file).exits(0);

    copy(from, link).exits(0);

    assertThat(link).isSymbolicLink();
    copy(file, to).exits(0);
    assertSameContents();
  }

  @Test
  void aBackupRestoresEverythingAndReplacesOnlyABackup() throws Exception {
    Path file = elsewhere.resolve("backup");
    copy(to, file).exits(0);
    assertThat(copy(from, file).exits(0)).contains("table 6 0 0 0 0");
    copy(file, to).exits(0);
    assertSameContents();

    Path notes = Files.writeString(elsewhere.resolve("notes"), "mine");
    assertThat(copy(from, notes).exits(1)).contains("exists and is not a backup");
    assertThat(notes).hasContent("mine");
    assertThat(copy(from, elsewhere.resolve("no/such")).exits(1)).startsWith("Cannot write");
    assertThat(copy(file, notes).exits(2)).contains("both files");
    assertThat(copy(from, to, "--to-hiveconf", "example-pw").exits(2))
        .contains("--to-hiveconf takes KEY=VALUE")
        .doesNotContain("example-pw");
    assertThat(copy(from, "localhost:9083").exits(1)).contains("Write thrift://HOST:PORT");
    assertThat(elsewhere).isDirectoryNotContaining("glob:**.partial");
  }

  @Test
  void aCutOffOrDamagedBackupIsRefusedBeforeAnythingIsWritten() throws Exception {
    Path file = elsewhere.resolve("backup");
    copy(from, file).exits(0);
    byte[] whole = Files.readAllBytes(file);
    List<Object> before = Shop.contents(target);

    Files.write(file, Arrays.copyOf(whole, whole.length - 1));
    assertThat(copy(file, to).exits(1)).contains("is cut off");
    whole[whole.length - 6] ^= 1;
    Files.write(file, whole);
    assertThat(copy(file, to).exits(1)).contains("is damaged");

    assertThat(Shop.contents(target)).isEqualTo(before);
  }
}

package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.database;
import static dev.skep.tests.rig.Fixtures.external;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.metastore.store.format.Intent;
import dev.skep.tests.rig.Background;
import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Intents;
import dev.skep.tests.rig.Seaweed;
import dev.skep.tests.rig.Tool;
import dev.skep.tests.support.Launched;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A server process whose warehouse is the root of a bucket. It has S3 jars of its own in
 * SKEP_CLASSPATH, as the first releases needed, and so works in every bucket.
 */
@Tag("slow")
class S3IT {
  private static final Map<String, String> SETTINGS = new HashMap<>();

  @TempDir private static Path directory;
  private static Seaweed s3;
  private static Launched server;
  private static Client client;

  @BeforeAll
  static void start() throws Exception {
    Path own = Files.createDirectory(directory.resolve("jars"));
    try (Stream<Path> jars = Files.list(Launched.S3_JARS)) {
      for (Path jar : jars.toList()) {
        Files.copy(jar, own.resolve(jar.getFileName()));
      }
    }
    s3 = new Seaweed(Files.createDirectory(directory.resolve("s3")));
    SETTINGS.put("javax.jdo.option.ConnectionURL", "jdbc:derby:" + directory.resolve("derby"));
    SETTINGS.put("hive.metastore.port", "0");
    SETTINGS.put("hive.metastore.warehouse.dir", "s3a://lake");
    SETTINGS.put("skep.warehouse.lease.seconds", "1");
    SETTINGS.put("fs.s3a.endpoint", s3.endpoint);
    SETTINGS.put("fs.s3a.endpoint.region", "us-east-1");
    SETTINGS.put("fs.s3a.cross.region.access.enabled", "false");
    SETTINGS.put("fs.s3a.bulk.delete.page.size", "2");
    SETTINGS.put("fs.s3a.path.style.access", "true");
    SETTINGS.put(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    SETTINGS.put("fs.s3a.access.key", Seaweed.ACCESS_KEY);
    SETTINGS.put("fs.s3a.secret.key", Seaweed.SECRET_KEY);
    SETTINGS.put("fs.s3a.bucket.locked.secret.key", "example-wrong");
    launch();
    for (String bucket : List.of("lake", "other", "locked")) {
      s3.createBucket(bucket);
    }
  }

  private static void launch() throws Exception {
    server =
        new Launched(
            directory,
            Map.of("SKEP_CLASSPATH", directory + "/jars/*"),
            Launched.arguments(SETTINGS));
    client = new Client(server.port());
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {client, server, s3}) {
      if (started != null) {
        started.close();
      }
    }
  }

  private static void createDatabase(String name, String location) throws Exception {
    client.create_database(new Database(name, null, location, Map.of()));
  }

  @Test
  void theLogSaysThatTheBundledConnectorIsNotUsed() throws Exception {
    assertThat(server.output()).contains("S3 is reached through " + directory + "/jars/hadoop-aws");
  }

  private static Table at(Table table, String location) {
    table.getSd().setLocation(location);
    return table;
  }

  @Test
  void theDoctorTakesPrefixesForDirectories() throws Exception {
    createDatabase("ward", "s3a://other/ward");
    Table table = client.create(table("ward", "t", "k string"));
    s3.put("other/ward/t/k=a%3Ab 订单/data", "rows");
    client.add(table, "a:b 订单", "empty");
    s3.put("other/ward/t/k=new/data", "rows");
    s3.put("other/ward/t2/data", "rows");
    for (String bucket : List.of("other", "locked")) {
      Table iceberg = table("ward", "in_" + bucket);
      iceberg.putToParameters("table_type", "ICEBERG");
      iceberg.putToParameters("metadata_location", "s3://" + bucket + "/gone/v1.metadata.json");
      client.create(iceberg);
    }

    assertThat(Tool.run("doctor", "ward", "--uri", Tool.uri(server.port())).exits(3))
        .contains(
            "not checked: ward.in_locked s3://locked/gone/v1.metadata.json",
            "missing metadata file: ward.in_other s3://other/gone/v1.metadata.json",
            "not a partition: ward.t s3a://other/ward/t/k=new",
            "not a table: ward s3a://other/ward/t2",
            "3 tables and 2 partitions: 3 problems found, and 1 place not checked.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3a", "s3"})
  void aTableIsCreatedFilledRenamedTruncatedAndDropped(String scheme) throws Exception {
    String db = scheme;
    String home = "lake/" + db;
    createDatabase(db, scheme + "://" + home);
    Table table = client.create(table(db, "t", "k string"));
    assertThat(s3.keys(home + "/t")).as("the directory's marker").containsExactly("");
    // Written as Trino does, with no markers. The last key only starts like the table's.
    s3.put(home + "/t/k=a%3Ab 订单/12:00", "rows");
    s3.put(home + "/t2/data", "neighbour");
    client.add(table, "a:b 订单", "empty");

    Table renamed = client.rename(table, "u");
    Partition partition = client.partitions(renamed).get(0);
    assertThat(partition.getParameters()).containsEntry("totalSize", "4");
    assertThat(partition.getSd().getLocation()).isEqualTo(scheme + "://" + home + "/u/k=a%3Ab 订单");
    assertThat(s3.get(home + "/u/k=a%3Ab 订单/12:00")).isEqualTo("rows");
    assertThat(s3.keys(home + "/u")).contains("k=empty/");
    assertThat(s3.keys(home + "/t")).isEmpty();

    client.rename_partition(
        db, "u", partition.getValues(), withValue(partition.deepCopy(), "moved"));
    assertThat(s3.files(home + "/u")).containsExactly("k=moved/12:00");

    client.truncate_table(db, "u", null);
    assertThat(s3.files(home + "/u")).isEmpty();
    assertThat(s3.keys(home + "/u")).contains("k=moved/");

    s3.put(home + "/u/k=moved/data", "rows");
    s3.put(home + "/u/k=empty/data", "rows");
    client.drop_partition(db, "u", List.of("moved"), true);
    assertThat(s3.files(home + "/u")).containsExactly("k=empty/data");

    client.rename(renamed, "t");
    client.drop_table(db, "t", true);
    assertThat(s3.keys(home + "/t")).isEmpty();
    assertThat(s3.files(home)).containsExactly("t2/data");
  }

  private static Partition withValue(Partition partition, String value) {
    partition.setValues(List.of(value));
    return partition;
  }

  @Test
  void aTableMovesBetweenSchemesButNotBetweenBuckets() throws Exception {
    createDatabase("trino", "s3://lake/trino");
    createDatabase("far", "s3a://other/far");
    client.create_database(database("spark"));
    Table table = client.create(table("trino", "t"));
    s3.put("lake/trino/t/data", "rows");

    table.setDbName("far");
    assertThatThrownBy(() -> client.alter_table("trino", "t", table))
        .hasMessageContaining("another file system");
    table.setDbName("spark");
    client.alter_table("trino", "t", table);
    assertThat(client.getTable("spark", "t").getSd().getLocation())
        .isEqualTo("s3a://lake/spark.db/t");
    assertThat(s3.files("lake/spark.db")).containsExactly("t/data");

    client.drop_database("spark", true, true);
    assertThat(s3.keys("lake/spark.db")).isEmpty();
  }

  @Test
  void theRootOfABucketIsUsedAndNeverEmptied() throws Exception {
    s3.put("other/precious", "rows");
    createDatabase("whole", "s3://other");
    Table table = client.create(table("whole", "t"));
    s3.put("other/t/data", "rows");
    client.rename(table, "u");
    assertThat(s3.files("other")).containsExactlyInAnyOrder("precious", "u/data");

    assertThatThrownBy(() -> client.create_table(at(table("whole", "m"), "s3a://other/")))
        .hasMessageContaining("must not be root path");
    Table all = client.create(at(external(table("whole", "all")), "s3a://other"));
    client.alter(with(all, "external.table.purge", "true"));
    assertThatThrownBy(() -> client.truncate_table("whole", "all", null))
        .hasMessageContaining("Cannot truncate");
    client.drop_table("whole", "all", true);
    client.drop_database("whole", true, true);
    assertThat(s3.files("other")).containsExactly("precious");
  }

  @Test
  void aTreeIsDeletedPageByPageOrMovedToTheTrash() throws Exception {
    createDatabase("pages", "s3a://lake/pages");
    for (String name : List.of("purged", "trashed")) {
      client.create_table(table("pages", name));
      for (int i = 0; i < 7; i++) {
        s3.put("lake/pages/" + name + "/k=1/j=" + i % 2 + "/12:0" + i, "rows");
      }
    }
    s3.put("lake/pages/purged2/data", "neighbour");
    client.drop_table("pages", "purged", true);
    assertThat(s3.files("lake/.skep-kept")).isEmpty();
    assertThatThrownBy(() -> client.undrop("pages", "purged")).hasMessageContaining("are gone");
    client.call("skep_undrop", "pages", "purged", Map.of("withoutFiles", true));
    client.drop_table("pages", "purged", true);

    SETTINGS.put("fs.trash.interval", "60");
    try {
      relaunch();
      client.drop_table("pages", "trashed", true);
    } finally {
      SETTINGS.remove("fs.trash.interval");
      relaunch();
    }
    assertThat(s3.files("lake/pages")).containsExactly("purged2/data");
    assertThat(s3.keys("lake/pages/purged")).isEmpty();
    assertThat(s3.files("lake/user"))
        .hasSize(7)
        .allMatch(key -> key.contains("/.Trash/Current/pages/trashed/k=1/"));

    client.undrop("pages", "trashed");
    assertThat(s3.files("lake/pages/trashed")).hasSize(7);
    assertThat(s3.files("lake/user")).isEmpty();
  }

  @Test
  void ifAskedFilesAreKeptThoughTheServerDiesInTheDropAndInTheUndrop() throws Exception {
    createDatabase("kept", "s3://lake/kept");
    client.create_table(table("kept", "t"));
    List<String> names = IntStream.range(0, 120).mapToObj(n -> n % 4 + "/12:" + n).toList();
    for (String name : names) {
      s3.put("lake/kept/t/" + name, name);
    }
    SETTINGS.put("skep.undrop.object.stores", "true");
    try {
      relaunch();
      client.send_drop_table("kept", "t", true);
      eventually(() -> s3.files("lake/kept/t").size() < names.size());
      server.close();
      assertThat(s3.files("lake/kept/t")).as("not moved yet").isNotEmpty();
      // So that the second undrop comes while the first one's move still has its lease.
      SETTINGS.put("skep.warehouse.lease.seconds", "10");
      relaunch();
      client.create_table(table("kept", "t"));
      assertThat(s3.files("lake/kept")).isEmpty();
      s3.put("lake/kept/t/new", "new");

      Map<String, String> asOld = Map.of("asTable", "old");
      CompletableFuture<Throwable> undropping =
          Background.call(
              server.port(), (other, i) -> other.call("skep_undrop", "kept", "t", asOld));
      eventually(() -> !s3.files("lake/kept/old").isEmpty());
      server.close();
      assertThat(undropping.join()).isNotNull();
      relaunch();
      client.call("skep_undrop", "kept", "t", asOld);

      assertThat(s3.files("lake/kept/old")).containsExactlyInAnyOrderElementsOf(names);
      assertThat(s3.get("lake/kept/old/" + names.get(0))).isEqualTo(names.get(0));
      client.drop_table("kept", "t", true);
      assertThat(s3.files("lake/.skep-kept")).hasSize(1);
      assertThat(client.purge("kept", "t")).isEmpty();
      assertThat(s3.files("lake/.skep-kept")).isEmpty();
    } finally {
      SETTINGS.put("skep.warehouse.lease.seconds", "1");
      SETTINGS.remove("skep.undrop.object.stores");
      relaunch();
    }
  }

  @Test
  void theUndoOfATruncateThatIsCutOffCanBeRepeated() throws Exception {
    createDatabase("cut", "s3://lake/cut");
    client.create_table(table("cut", "t"));
    List<String> names = IntStream.range(0, 60).mapToObj(n -> "part-" + n).toList();
    for (String name : names) {
      s3.put("lake/cut/t/" + name, name);
    }
    SETTINGS.put("skep.undrop.object.stores", "true");
    try {
      relaunch();
      client.truncate_table("cut", "t", null);
      CompletableFuture<Throwable> undropping =
          Background.call(server.port(), (other, i) -> other.undrop("cut", "t"));
      eventually(() -> !s3.files("lake/cut/t").isEmpty());
      server.close();
      assertThat(undropping.join()).isNotNull();
    } finally {
      SETTINGS.remove("skep.undrop.object.stores");
      relaunch();
    }

    client.undrop("cut", "t");

    assertThat(s3.files("lake/cut/t")).containsExactlyInAnyOrderElementsOf(names);
  }

  private static void relaunch() throws Exception {
    client.close();
    server.close();
    launch();
  }

  @Test
  void aWrongSecretIsRefusedAndNotShown() throws Exception {
    assertThatThrownBy(() -> createDatabase("locked", "s3://locked/db"))
        .isInstanceOf(MetaException.class)
        .hasMessageContainingAll("Cannot create s3://locked/db", "403", "fs.s3a")
        .hasMessageNotContaining("example-wrong");
    assertThat(client.get_all_databases()).doesNotContain("locked");
    assertThat(server.output()).doesNotContain("example-wrong", Seaweed.SECRET_KEY);
  }

  @Test
  void aCrashInTheMiddleOfARenameLosesNoFile() throws Exception {
    createDatabase("crash", "s3a://lake/crash");
    Table table = client.create(table("crash", "t"));
    List<String> names = IntStream.range(0, 200).mapToObj(n -> n % 4 + "/" + n).toList();
    for (String name : names) {
      s3.put("lake/crash/t/" + name, name);
    }
    table.setTableName("u");
    client.send_alter_table("crash", "t", table);
    eventually(() -> s3.files("lake/crash/t").size() < names.size());
    server.close();
    client.close();
    assertThat(s3.files("lake/crash/t")).as("not moved yet").isNotEmpty();

    // A second rename, cut off in each state that a file can be in; one has been written anew.
    Map<String, String> cutOff =
        Map.of(
            "a/waiting", "1",
            "a/copied", "2",
            "b/copied", "2",
            "b/moved", "3",
            "a/rewritten", "new",
            "b/rewritten", "old");
    for (Map.Entry<String, String> file : cutOff.entrySet()) {
      s3.put("lake/crash/" + file.getKey(), file.getValue());
    }
    Intents.leave(SETTINGS, Intent.Operation.MOVE, "s3://lake/crash/a", "s3://lake/crash/b");
    launch();

    // A create waits until the moves under its directory are settled.
    client.create_table(at(external(table("crash", "all")), "s3a://lake/crash"));
    assertThat(client.get_all_tables("crash")).containsExactly("all", "t");
    assertThat(s3.keys("lake/crash/u")).isEmpty();
    assertThat(s3.files("lake/crash/t")).containsExactlyInAnyOrderElementsOf(names);
    for (String name : names) {
      assertThat(s3.get("lake/crash/t/" + name)).isEqualTo(name);
    }
    assertThat(s3.files("lake/crash/a")).containsExactly("copied", "moved", "rewritten", "waiting");
    assertThat(s3.get("lake/crash/a/rewritten")).isEqualTo("new");
    assertThat(s3.files("lake/crash/b")).containsExactly("rewritten");
    assertThat(server.output()).contains("both exist");
  }
}

package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.at;
import static dev.skep.tests.rig.Fixtures.external;
import static dev.skep.tests.rig.Fixtures.function;
import static dev.skep.tests.rig.Fixtures.partition;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.tests.rig.Fixtures;
import dev.skep.tests.rig.ServerTest;
import dev.skep.tests.rig.Shop;
import dev.skep.tests.rig.Statistics;
import dev.skep.tests.rig.Tool;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ResourceType;
import org.apache.hadoop.hive.metastore.api.ResourceUri;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code relocate}, {@code ls} and {@code describe}. */
@Tag("derby")
class RelocateAndBrowseIT extends ServerTest {
  /** Servers of their own, since relocate reads every table. */
  @Override
  protected Map<String, String> settings() {
    return Map.of("hive.stats.autogather", "true");
  }

  private Tool run(Object... arguments) {
    return Tool.run(
        Stream.concat(Stream.of(arguments), Stream.of("--uri", Tool.uri(ports.get(0)))).toArray());
  }

  @Test
  void relocateChangesEveryLocationUnderThePrefixAndNoFile() throws Exception {
    Path old = elsewhere.resolve("old");
    String from = "file:" + old;
    String to = "file:" + elsewhere.resolve("new");
    Database database = first.get_database(db);
    database.setLocationUri(from);
    first.alter_database(db, database);
    Table given = table(db, "orders", "day string");
    given.getSd().getSerdeInfo().putToParameters("path", "file://" + old + "/orders");
    Table orders = first.create(with(given, "avro.schema.url", from + "/orders.avsc"));
    first.add(orders, "mon");
    first.add_partition(at(partition(orders, "tue"), elsewhere.resolve("older")));
    Table people = first.create(table(db, "people"));
    Fixtures.writeData(Fixtures.directory(people));
    Function function = function(db, "shout");
    function.setResourceUris(List.of(new ResourceUri(ResourceType.JAR, from + "/udf.jar")));
    first.create_function(function);
    List<String> files = Shop.files(elsewhere);

    assertThat(run("relocate", "--dry-run", from, to).exits(0)).contains("to relocate: 6.");
    assertThat(first.getTable(db, "orders")).isEqualTo(orders);
    assertThat(run("relocate", from + "/", to).exits(0)).contains("Objects relocated: 6.");

    assertThat(first.get_database(db).getLocationUri()).isEqualTo(to);
    Table moved = first.getTable(db, "orders");
    assertThat(moved.getSd().getLocation()).isEqualTo(to + "/orders");
    assertThat(moved.getSd().getSerdeInfo().getParameters()).containsEntry("path", to + "/orders");
    assertThat(moved.getParameters()).containsEntry("avro.schema.url", to + "/orders.avsc");
    assertThat(first.partitions(orders))
        .extracting(one -> one.getSd().getLocation())
        .containsExactly(to + "/orders/day=mon", from + "er");
    assertThat(first.getTable(db, "people").getParameters()).isEqualTo(people.getParameters());
    assertThat(first.get_function(db, "shout").getResourceUris().get(0).getUri())
        .isEqualTo(to + "/udf.jar");
    assertThat(Shop.files(elsewhere)).isEqualTo(files);
    assertThat(run("relocate", from, to).exits(0)).contains("Objects relocated: 0.");
  }

  @Test
  void relocateListsWhatItLeaves() throws Exception {
    String from = "file:" + elsewhere;
    Table given = at(external(table(db, "ice")), elsewhere.resolve("ice"));
    Table ice = first.create(with(given, "metadata_location", Shop.commit(given, 1)));
    Table split = with(external(table(db, "split")), "write.data.path", from + "/data");
    first.create(with(split, "metadata_location", "s3a://lake/split/metadata/1.json"));
    Table odd = first.create(with(table(db, "odd", "day string"), "lookup", from + "/codes"));
    Partition partition = partition(odd, "mon");
    partition.putToParameters("root", "file://" + elsewhere);
    first.add_partition(partition);

    assertThat(run("relocate", from, from + "2").exits(3))
        .contains(
            "left: table hive." + db + ".ice: Iceberg's",
            ".split: Its parameters.write.data.path has",
            "Its parameters.lookup has",
            "day=mon: Its parameters.root has");
    assertThat(first.getTable(db, "ice")).isEqualTo(ice);
    assertThat(run("relocate", from, from + "/in").exits(1)).contains("contains the other");
    assertThat(run("relocate", "", from).exits(1)).contains("is not the start of a location");
  }

  @Test
  void lsAndDescribeShowTablesAndJson() throws Exception {
    Table given = with(table(db, "orders", "day string"), "flink.password", "example-pw");
    given.getSd().getCols().get(0).setComment("two\nlines\u001b[2J");
    Table orders = first.create(with(given, "flink.url", "jdbc:x://u:example-pw@h/d"));
    first.add(orders, "a/b");
    Statistics.write(first, orders, "day=a%2Fb", Statistics.range("id", 2, 3));
    first.create_function(function(db, "shout"));
    String location = orders.getSd().getLocation();

    assertThat(run("ls").exits(0)).startsWith("CATALOG NAME OWNER LOCATION").contains("hive " + db);
    assertThat(run("ls", db).exits(0).lines())
        .containsExactly(
            "NAME TYPE OWNER LOCATION",
            "orders MANAGED_TABLE etl " + location,
            "shout FUNCTION etl");
    assertThat(json("ls", db + ".orders").at("/0/name").asText()).isEqualTo("day=a%2Fb");
    assertThat(run("describe", db, "ORDERS").exits(0))
        .contains("sd.location " + location, "id int two\\nlines\\u001b[2J", "day string yes")
        .containsPattern("createTime \\d{4}-\\d\\d-\\d\\dT")
        .doesNotContain("example-pw");
    assertThat(json("describe", db + ".orders").at("/sd/cols/1/type").asText()).isEqualTo("string");
    assertThat(json("describe", db + ".orders").toString()).doesNotContain("example-pw");
    assertThat(json("describe", db, "orders", "day=a%2Fb").at("/statistics/hive/id/highValue"))
        .hasToString("3");
    assertThat(run("describe", db, "shout").exits(0)).contains("className example.Upper");
    assertThat(json("describe", db).get("name").asText()).isEqualTo(db);
    assertThat(run("ls", "absent").exits(1)).startsWith("There is no database 'hive.absent'");
    assertThat(run("describe", db, "absent").exits(1)).startsWith("There is no table");
    assertThat(run("describe", db, "orders", "day=x").exits(1)).startsWith("There is no partition");
  }

  @Test
  void theCommandsSayWhichMetastoreTheyUse() {
    String uri = Tool.uri(ports.get(0));
    String setting = "hive.metastore.uris=" + uri;
    String said = "Using " + uri + ", from hive.metastore.uris.";

    assertThat(Tool.run("ls", "--hiveconf", setting).errors()).startsWith(said);
    assertThat(Tool.run("describe", db, "--hiveconf", setting).errors()).startsWith(said);
    assertThat(Tool.run("relocate", "--hiveconf", setting, "s3a://a", "s3a://b").exits(0))
        .startsWith(said);
    assertThat(run("ls", "--hiveconf", setting).errors())
        .startsWith("Using " + uri + ", from --uri");
  }

  @Test
  void describeHidesTheServersSecretsWhereverTheyAre() throws Exception {
    Map<String, String> secrets =
        Map.of(
            "pwd", "example-pw",
            "api-key", "example-pw",
            "fs.azure.account.key.acct.dfs.core.windows.net", "example-pw",
            "AccessKeyFile", "example-pw",
            "url", "jdbc:x://h;user=u;PWD={a;example-pw}",
            "sas", "https://h/c?sv=1&sig=example-pw",
            "lake", "s3a://id:a/example-pw@bucket/d",
            "broker", "amqp://u:a@example-pw@h");
    Database database = first.get_database(db);
    database.setParameters(secrets);
    first.alter_database(db, database);
    Table given = table(db, "orders", "date_key string");
    given.setParameters(secrets);
    given.getSd().setParameters(secrets);
    given.getSd().getSerdeInfo().setParameters(secrets);
    given.getSd().getCols().get(0).setComment("from jdbc:x://h?password=example-pw");
    Table orders = first.create(given);
    Partition partition = partition(orders, "5");
    partition.setParameters(secrets);
    first.add_partition(partition);
    Function function = function(db, "shout");
    function.setResourceUris(
        List.of(new ResourceUri(ResourceType.JAR, "https://u:example-pw@h/udf.jar")));
    first.create_function(function);
    Table view = table(db, "linked");
    view.setTableType("VIRTUAL_VIEW");
    view.getSd().setLocation("hdfs://u:example-pw@h/v");
    first.create_table(view);

    for (String path : List.of("", " orders", " orders date_key=5", " shout", " linked")) {
      String[] command = ("describe " + db + path).split(" ", -1);
      assertThat(List.of(run((Object[]) command).exits(0), json(command).toString()))
          .allSatisfy(text -> assertThat(text).contains("<hidden>").doesNotContain("example-pw"));
    }
    assertThat(run("ls", db).exits(0)).contains("hdfs://u:<hidden>@h/v");
    assertThat(json("ls", db, "orders").at("/0/location").asText()).endsWith("/date_key=5");
    assertThat(json("describe", db).at("/parameters/url").asText())
        .isEqualTo("jdbc:x://h;user=u;PWD=<hidden>");
  }

  @Test
  void describeShowsATrinoViewsQueryWithoutItsSecrets() throws Exception {
    String stored = "{\"originalSql\":\"SELECT f('jdbc:x://h?password=example-pw')\"}";
    String encoded = Base64.getEncoder().encodeToString(stored.getBytes(UTF_8));
    Table view = table(db, "linked");
    view.setTableType("VIRTUAL_VIEW");
    view.setViewOriginalText("/* Presto View: " + encoded + " */");
    first.create_table(view);
    String shown = "SELECT f('jdbc:x://h?password=<hidden>')";

    assertThat(run("describe", db, "linked").exits(0)).contains(shown).doesNotContain(encoded);
    assertThat(json("describe", db, "linked").get("viewOriginalText").asText()).isEqualTo(shown);
  }

  private JsonNode json(String... arguments) throws Exception {
    return new ObjectMapper()
        .readTree(run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray()).exits(0));
  }
}

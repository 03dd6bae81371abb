package dev.skep.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engines.rig.Engine;
import dev.skep.engines.rig.Instance;
import dev.skep.engines.rig.Programs;
import dev.skep.engines.rig.Skep;
import dev.skep.tests.support.Apache;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A team moves from Apache's metastore to Skep, works there, and moves back. */
@Tag("full")
class MigrationIT {

  private Instance spark;
  private Instance flink;

  @Test
  void theSameQueriesGiveTheSameRowsThereAndBack() throws Exception {
    Path home = Programs.directory("apache");
    Path warehouse = home.resolve("warehouse");
    // 3.1.3 is the last that Spark's built-in client can use.
    try (Apache apache =
            Apache.start(
                "3.1.3",
                home,
                warehouse,
                "-Dmetastore.disallow.incompatible.col.type.changes=false");
        Skep skep = new Skep("migrated");
        Instance ownSpark = Engine.SPARK_4_1.start("spark", apache.uri(), warehouse);
        Instance ownFlink = Engine.FLINK_2_3.start("flink", apache.uri(), warehouse)) {
      spark = ownSpark;
      flink = ownFlink;
      fill();
      Map<String, List<String>> onApache = answers();
      assertThat(onApache.get("spark orders")).containsExactly("1|1.50|mon", "2|2.50|a/b");
      assertThat(onApache.get("flink visits")).containsExactly("7|eu", "8|us");

      assertThat(Skep.command("copy", "--from", apache.uri(), "--to", skep.uri()))
          .endsWith("The copy is complete.");
      pointEnginesAt(skep.uri());
      assertThat(answers()).isEqualTo(onApache);

      spark(
          "INSERT INTO shop.orders VALUES (3, 3.5, 'wed')",
          "ALTER TABLE shop.orders DROP PARTITION (day = 'mon')",
          "INSERT INTO iceberg.shop.ice VALUES (6)");
      flink.run(Map.of(), "INSERT INTO shop.visits VALUES (9, 'asia')");
      Map<String, List<String>> onSkep = answers();
      assertThat(onSkep.get("spark orders")).containsExactly("2|2.50|a/b", "3|3.50|wed");
      assertThat(onSkep.get("spark ice")).containsExactly("5", "6");
      assertThat(Skep.command("copy", "--dry-run", "--from", skep.uri(), "--to", apache.uri()))
          .as("the engines have written to Skep, and not to Apache's metastore")
          .contains(
              "missing: partition hive.shop.orders day=wed",
              "missing: partition hive.shop.visits region=asia",
              "only in target: partition hive.shop.orders day=mon");

      assertThat(Skep.command("copy", "--prune", "--from", skep.uri(), "--to", apache.uri()))
          .endsWith("The copy is complete.");
      skep.close();
      pointEnginesAt(apache.uri());
      assertThat(answers()).isEqualTo(onSkep);
    }
  }

  private void fill() {
    spark(
        "CREATE DATABASE shop COMMENT 'for sale'",
        "CREATE TABLE shop.orders (id int, price decimal(9,2)) PARTITIONED BY (day string) STORED"
            + " AS parquet",
        "INSERT INTO shop.orders VALUES (1, 1.5, 'mon'), (2, 2.5, 'a/b')",
        "CREATE TABLE shop.items USING orc AS SELECT 4 AS `Id`, 'nail' AS `Name`",
        "ANALYZE TABLE shop.items COMPUTE STATISTICS FOR COLUMNS `Id`",
        "CREATE VIEW shop.dear AS SELECT id FROM shop.orders WHERE price > 2",
        "CREATE FUNCTION shop.shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'",
        "CREATE TABLE iceberg.shop.ice (id int) USING iceberg",
        "INSERT INTO iceberg.shop.ice VALUES (5)");
    Stream.of(
            "CREATE TABLE shop.visits (id int NOT NULL, region string) PARTITIONED BY (region) WITH"
                + " ('connector' = 'hive', 'hive.storage.file-format' = 'parquet')",
            "INSERT INTO shop.visits VALUES (7, 'eu'), (8, 'us')",
            "CREATE TABLE shop.numbers (`N` int, twice AS `N` * 2) WITH ('connector' = 'datagen',"
                + " 'fields.N.kind' = 'sequence', 'fields.N.start' = '1', 'fields.N.end' = '2',"
                + " 'number-of-rows' = '2')",
            "CREATE VIEW shop.doubled AS SELECT twice FROM shop.numbers")
        .forEach(sql -> flink.run(Map.of(), sql));
  }

  private void spark(String... statements) {
    Stream.of(statements).forEach(sql -> spark.run(Day.DYNAMIC_PARTITIONS, sql));
  }

  private Map<String, List<String>> answers() {
    spark("REFRESH TABLE shop.visits");
    Map<String, List<String>> answers = new TreeMap<>();
    Map.of(
            "orders", "SELECT * FROM shop.orders",
            "partitions", "SHOW PARTITIONS shop.orders",
            "items", "SELECT `Id`, shop.shout(`Name`) FROM shop.items",
            "statistics", "DESCRIBE EXTENDED shop.items `Id`",
            "dear", "SELECT * FROM shop.dear",
            "ice", "SELECT * FROM iceberg.shop.ice",
            "visits", "SELECT * FROM shop.visits",
            "tables", "SHOW TABLES FROM shop")
        .forEach((name, sql) -> answers.put("spark " + name, sorted(spark, sql)));
    Stream.of("orders", "visits", "doubled")
        .forEach(name -> answers.put("flink " + name, sorted(flink, "SELECT * FROM shop." + name)));
    assertThat(answers.values()).noneMatch(List::isEmpty);
    return answers;
  }

  private static List<String> sorted(Instance engine, String query) {
    return engine.run(Map.of(), query).stream().sorted().toList();
  }

  /** Flink's views name their catalog, so the new one takes the old one's name. */
  private void pointEnginesAt(String uri) {
    spark("RESTART ON " + uri);
    Stream.of(
            "USE CATALOG default_catalog",
            "DROP CATALOG hive",
            "CREATE CATALOG hive WITH ('type' = 'hive', 'hive.metastore.uris' = '" + uri + "')",
            "USE CATALOG hive")
        .forEach(sql -> flink.run(Map.of(), sql));
  }
}

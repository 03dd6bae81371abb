package dev.skep.flink.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.skep.flink.rig.Hms;
import dev.skep.flink.rig.OnEachLine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Creating, altering, describing and dropping. HiveDialectIT compares the results with Hive's. */
class TableStatementsIT extends DialectTest {
  @TempDir Path files;

  @Test
  void flinksExpressionsKeepTheirColumns() throws Exception {
    flinkSql(
        "CREATE TABLE t (Id INT, n INT, ts TIMESTAMP(3), Twice AS Id * 2, WATERMARK FOR ts AS ts)"
            + " WITH ('connector' = 'hive')");
    for (String change :
        List.of("CHANGE ts ts STRING", "CHANGE id id STRING", "ADD COLUMNS (twice INT)")) {
      assertThat(error("ALTER TABLE t " + change)).as(change).contains("defined in Flink's SQL");
    }
    sql("ALTER TABLE t CHANGE n n BIGINT", "ALTER TABLE t CHANGE id id INT COMMENT 'the key'");
    assertThat(flinkSql("SHOW CREATE TABLE t").get(0))
        .contains("`n` BIGINT", "the key", "`Twice` AS", "WATERMARK FOR");
  }

  @Test
  @OnEachLine
  void anExternalTextTableReadsItsFilesAndLeavesThem() throws Exception {
    Files.writeString(files.resolve("a.txt"), "1\ta\002b\tk:7\n2\tnil\tnil\n");
    sql(
        """
        \uFEFF-- A comment; with a semicolon\r
        create External table IF NOT EXISTS `Odd` (`Select` INT /* here too */, tags ARRAY<STRING>, m MAP<STRING,INT>)\r
        ROW FORMAT DELIMITED FIELDS TERMINATED BY "\\t" COLLECTION ITEMS TERMINATED BY '\\002'
          MAP KEYS TERMINATED BY '\\u003a' LINES TERMINATED BY '\\n' NULL DEFINED AS 'nil'
        STORED AS textFile LOCATION '%s'; -- and after
        """
            .formatted(files));
    assertThat(flinkSql("SELECT `select`, tags, m['k'] FROM odd"))
        .containsExactlyInAnyOrder("1|[a, b]|7", "2|null|null");
    sql("DROP TABLE odd PURGE", "DROP TABLE IF EXISTS odd");
    assertThat(sql("SHOW TABLES")).isEmpty();
    assertThat(files.resolve("a.txt")).exists();
  }

  @Test
  void propertiesAreFlinksOptionsAndATimestampMayHaveAPrecision() throws Exception {
    sql(
        """
        CREATE TABLE prices (product STRING, changed TIMESTAMP(3), CONSTRAINT by_product PRIMARY KEY (product))
        PARTITIONED BY (day STRING, hour STRING) STORED AS parquet TBLPROPERTIES (
          'partition.time-extractor.timestamp-pattern'='$day $hour:00:00', -- it's a comment
          'streaming-source.partition-order' = 'create-time',
          'streaming-source.partition-order' = 'partition-name')
        """);
    assertThat(table("prices").getOptions())
        .contains(
            entry("connector", "hive"),
            entry("hive.storage.file-format", "parquet"),
            entry("partition.time-extractor.timestamp-pattern", "$day $hour:00:00"),
            entry("streaming-source.partition-order", "partition-name"));
    assertThat(columns("prices"))
        .containsExactly(
            "`product` STRING NOT NULL", "`changed` TIMESTAMP(9)", "`day` STRING", "`hour` STRING");
    assertThat(
            flinkSql(
                "INSERT INTO prices VALUES ('a', TIMESTAMP '2026-03-01 10:00:00.123', 'd', 'h')",
                "SELECT * FROM prices"))
        .containsExactly("a|2026-03-01T10:00:00.123|d|h");
  }

  @Test
  void showCreateTableMakesTheSameTableAgain() throws Exception {
    sql(
        """
        CREATE EXTERNAL TABLE t (id INT NOT NULL COMMENT 'it\\'s \\\\', s STRUCT<`date`:DECIMAL(5,2),b:MAP<INT,STRUCT<c:INT>>>,
          PRIMARY KEY (id) DISABLE NOVALIDATE RELY) COMMENT '订单\\n' PARTITIONED BY (dt DATE COMMENT 'day')
        CLUSTERED BY (id) SORTED BY (id DESC) INTO 4 BUCKETS ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\001'
        TBLPROPERTIES ('a' = '\\0001')
        """);
    Table first = row("t");
    String text = sql("SHOW CREATE TABLE t").get(0);
    sql("DROP TABLE t", text);
    Table second = row("t");
    first.getParameters().remove("transient_lastDdlTime");
    assertThat(second.getSd()).isEqualTo(first.getSd());
    assertThat(second.getPartitionKeys()).isEqualTo(first.getPartitionKeys());
    assertThat(second.getParameters()).containsAllEntriesOf(first.getParameters());
    assertThat(raw.constraints.of(second).key()).containsExactly("id");
    assertThat(raw.constraints.of(second).notNull()).containsExactly("id");
  }

  @Test
  void showAndDescribeListWhatThereIs() throws Exception {
    sql(
        "CREATE TABLE sales_2026 (id INT COMMENT 'key') PARTITIONED BY (dt STRING) TBLPROPERTIES"
            + " ('a'='b')",
        "CREATE TABLE job (id INT)");
    flinkSql(
        "CREATE VIEW v AS SELECT id FROM job",
        "CREATE TABLE k (`Order` INT, twice AS `Order` * 2, ts TIMESTAMP(3), WATERMARK FOR ts AS"
            + " ts) WITH ('connector' = 'datagen')");
    assertThat(sql("SHOW TABLES")).containsExactly("job", "k", "sales_2026", "v");
    assertThat(sql("SHOW TABLES IN " + db + " LIKE 'SAL*|_'"))
        .containsExactly("k", "sales_2026", "v");
    assertThat(sql("SHOW TABLES '%s%2%6'")).containsExactly("sales_2026");
    assertThat(sql("SHOW VIEWS")).containsExactly("v");
    assertThat(sql("SHOW SCHEMAS LIKE '" + db + "'")).containsExactly(db);
    assertThat(sql("SHOW FUNCTIONS LIKE 'upp*r'")).containsExactly("upper");
    assertThat(sql("SHOW COLUMNS FROM sales_2026")).containsExactly("id", "dt");
    assertThat(sql("SHOW TBLPROPERTIES sales_2026('a')")).containsExactly("a|b");
    assertThat(sql("DESC sales_2026"))
        .containsExactly("id|int|key", "dt|string|", "# Partition Information||", "dt|string|");
    assertThat(sql("DESCRIBE job")).containsExactly("id|int|");
    assertThat(sql("DESCRIBE sales_2026 dt")).containsExactly("dt|string|");
    // Apache's metastore may store the table as an external one.
    String type = Hms.isSkep() ? "MANAGED_TABLE" : row("sales_2026").getTableType();
    assertThat(sql("DESCRIBE FORMATTED sales_2026")).contains("Table Type:|" + type + "|", "|a|b");
    assertThat(sql("DESCRIBE v")).containsExactly("id|INT|");
    assertThat(sql("DESCRIBE k")).startsWith("Order|INT|", "twice|INT|");
    assertThat(sql("SHOW CREATE TABLE k").get(0)).contains("`Order` * 2", "'datagen'");
    assertThat(error("ALTER TABLE k ADD COLUMNS (a INT)")).contains("one of Flink's connectors");
    assertThat(error("DROP TABLE v")).contains("is a view. Write DROP VIEW");
    sql("ALTER VIEW v SET TBLPROPERTIES ('p' = 'q')", "ALTER VIEW v RENAME TO w");
    assertThat(sql("SHOW TBLPROPERTIES w")).contains("p|q");
    assertThat(sql("DROP VIEW w", "DROP TABLE k", "SHOW TABLES")).hasSize(2);
  }

  @Test
  void columnsReachPartitionsOnlyWithCascade() throws Exception {
    sql(
        "CREATE TABLE t (a STRING COMMENT 'kept') PARTITIONED BY (dt STRING)",
        "ALTER TABLE t ADD PARTITION (dt='1')",
        "ALTER TABLE t ADD COLUMNS (b STRING)");
    assertThat(sql("DESCRIBE t PARTITION (dt='1')")).startsWith("a|string|kept", "dt|string|");
    sql("ALTER TABLE t CHANGE COLUMN a c STRING AFTER b CASCADE");
    assertThat(sql("DESCRIBE t PARTITION (dt='1')")).startsWith("b|string|", "c|string|kept");
    sql("ALTER TABLE t PARTITION (dt='1') REPLACE COLUMNS (z STRING)");
    assertThat(sql("DESCRIBE t PARTITION (dt='1')")).startsWith("z|string|", "dt|string|");
    assertThat(names(row("t").getSd().getCols())).containsExactly("b string", "c string");
    assertThat(error("ALTER TABLE t ADD COLUMNS (DT INT)")).contains("already has", "dt");
    assertThat(error("ALTER TABLE t CHANGE x y INT")).contains("no column x among [b, c]");
  }

  @Test
  void whatOnlyFlinkKnowsOfATableIsNotLost() throws Exception {
    flinkSql("CREATE TABLE t (OrderId INT, ts TIMESTAMP(3)) WITH ('connector' = 'hive')");
    sql("ALTER TABLE t ADD COLUMNS (more INT)");
    assertThat(columns("t")).containsExactly("`OrderId` INT", "`ts` TIMESTAMP(3)", "`more` INT");
    assertThat(error("ALTER TABLE t CHANGE orderid id INT")).contains("Use Flink's ALTER TABLE");
  }

  @Test
  void databasesAndFunctionsAreMadeUsedAndDropped() throws Exception {
    String other = db + "_other";
    sql(
        "CREATE SCHEMA %s COMMENT 'c' LOCATION '%s/a' WITH DBPROPERTIES ('p'='1')"
            .formatted(other, files),
        "CREATE DATABASE IF NOT EXISTS " + other,
        "ALTER DATABASE %s SET DBPROPERTIES ('q'='2')".formatted(other),
        "ALTER DATABASE %s SET LOCATION '%s/b'".formatted(other, files),
        "ALTER DATABASE %s SET OWNER ROLE Staff".formatted(other),
        "CREATE TABLE t (a INT)",
        "ALTER TABLE t RENAME TO %s.u".formatted(other),
        "USE " + other,
        "CREATE FUNCTION f AS 'a.B' USING JAR '/x.jar', JAR '/y.jar'");
    assertThat(sql("DESCRIBE DATABASE EXTENDED " + other))
        .containsExactly("%s|c|file:%s/b|Staff|ROLE|{p=1, q=2}".formatted(other, files));
    assertThat(sql("SHOW TABLES")).containsExactly("u");
    assertThat(raw.functions.get(other, "f").orElseThrow().getResourceUris()).hasSize(2);
    sql("DROP FUNCTION f", "DROP FUNCTION IF EXISTS f", "USE " + db);
    assertThat(raw.functions.names(other)).isEmpty();
    assertThat(error("DROP DATABASE " + other)).contains("not empty");
    assertThat(sql("DROP DATABASE " + other + " CASCADE", "SHOW DATABASES")).doesNotContain(other);
    assertThat(error("USE " + other)).contains("does not exist");
  }

  @Test
  void twoOfHivesSettingsAreHonoured() throws Exception {
    assertThat(error("DROP TABLE absent")).contains(db + ".absent does not exist");
    flink.getConfig().set("hive.exec.drop.ignorenonexistent", "true");
    flink.getConfig().set("hive.default.fileformat", "ORC");
    sql("DROP TABLE absent", "CREATE TABLE t (a INT)");
    assertThat(table("t").getOptions()).containsEntry("hive.storage.file-format", "orc");
  }
}

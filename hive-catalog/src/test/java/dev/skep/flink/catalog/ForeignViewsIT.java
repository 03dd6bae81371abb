package dev.skep.flink.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skep.flink.format.Rows;
import dev.skep.flink.rig.Hms;
import dev.skep.flink.rig.JobTest;
import dev.skep.flink.rig.Structs;
import dev.skep.thrift.client.Constraints;
import java.util.Base64;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Another engine's view is queried only if it means the same to Flink. */
class ForeignViewsIT extends JobTest {
  private static final Map<String, String> SPARK = Map.of("spark.sql.create.version", "4.1.4");

  /** Each line has an engine, the view's type, and its query. */
  private static final String SAME =
      """
      spark; int; SELECT id FROM t
      spark; string; SELECT 'a constant' FROM t
      spark; bigint; select count(*) n from t a join t b on a.id = b.id where a.s like 'a%' -- it's
      spark; int; SELECT id + 1 AS n FROM t WHERE d >= '2026-01-01' AND s IN ('a', 'b') AND NOT x > 1.5
      spark; decimal(20,2); SELECT sum(m) FROM t GROUP BY s HAVING count(DISTINCT id) > 1
      spark; decimal(12,2); SELECT m * 2 FROM t WHERE id % 2 = 0 AND c = 'ab' /* a / b */
      spark; bigint; SELECT sum(CAST(id AS BIGINT)) FROM t
      spark; double; SELECT avg(x) / 2 FROM t WHERE f BETWEEN -1 AND 0.5
      spark; string; SELECT CASE WHEN s IS NULL THEN 'none' ELSE upper(s) || '/' END FROM t
      spark; int; WITH w AS (SELECT * FROM t) SELECT w.r.n FROM w UNION ALL SELECT CAST(NULL AS INT)
      spark; int; SELECT id FROM t ORDER BY id DESC LIMIT 1
      spark; int; SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY s ORDER BY d) n FROM t) u WHERE n = 1
      spark; int; SELECT id FROM t WHERE EXISTS (SELECT 1 FROM t u WHERE u.l = t.id)
      hive; array<int>; SELECT `t`.`a` FROM `DB`.`t` LEFT OUTER JOIN t u USING (id)
      hive; int; SELECT id FROM t ORDER BY id NULLS LAST LIMIT 1
      trino; integer; SELECT a[1] FROM (hive.DB.t INNER JOIN (SELECT 1 k) u ON (id = k))
      trino; decimal(12,3); SELECT (m * DECIMAL '1.5') FROM t
      trino; varchar; SELECT coalesce(s, 'it''s') FROM t WHERE (d < DATE '2026-01-01') ORDER BY 1
      """;

  /** And then what the error names. */
  private static final String DIFFERENT =
      """
      spark; double; SELECT id / 2 FROM t; '/' on INT and INT
      trino; integer; SELECT id / l FROM t; '/' on INT and BIGINT
      spark; double; SELECT x / x FROM t; '/' on DOUBLE
      hive; int; SELECT id % id FROM t; '%' on INT
      spark; int; SELECT a[1] FROM t; index in [ ]
      spark; int; SELECT CAST(s AS INT) FROM t; CAST of STRING to int
      trino; integer; SELECT CAST(x AS integer) FROM t; CAST of DOUBLE
      trino; varchar; SELECT CAST(s AS varchar) FROM t; to varchar
      spark; string; SELECT "s" FROM t; double-quoted "s"
      spark; string; SELECT 'a\\tb'; backslash
      hive; string; SELECT 'it''s'; doubled quote
      trino; varchar; SELECT s FROM t WHERE s LIKE 'a\\_'; LIKE with a pattern
      hive; int; SELECT id FROM t ORDER BY id LIMIT 1; NULLS FIRST
      trino; bigint; SELECT rank() OVER (ORDER BY id) FROM t; NULLS FIRST
      spark; double; SELECT avg(id) FROM t; avg(INT)
      hive; bigint; SELECT sum(id) FROM t; sum(INT)
      spark; int; SELECT id FROM t WHERE s > 1; comparison of STRING with INT
      spark; int; SELECT id FROM t WHERE f = 0.1; comparison of FLOAT
      spark; int; SELECT id FROM t WHERE d < '2026'; comparison of DATE with STRING
      hive; int; SELECT id FROM t WHERE c = 'a '; comparison of CHAR(3)
      spark; string; SELECT coalesce(s, id) FROM t; mixes the types
      spark; string; SELECT concat(s, x) FROM t; concat(STRING, DOUBLE)
      spark; string; SELECT substr(s, 0, 2) FROM t; substr(
      spark; double; SELECT log(2, x) FROM t; function log
      spark; double; SELECT 1.5D; the number 1.5D
      spark; string; SELECT CAST(c AS STRING) FROM t; CAST of CHAR(3)
      spark; int; SELECT id FROM t WHERE c = wide; CHAR(3) with CHAR(5)
      spark; boolean; SELECT unknown FROM t; 'unknown'
      spark; int; SELECT pi FROM t; 'pi'
      spark; int; SELECT t.id FROM t ANTI JOIN (SELECT 1 k) u ON id = k; 'ANTI'
      spark; int; SELECT 1 FROM t GROUP BY 1; column's number
      spark; int; SELECT l FROM t; type INT for its column 1, which to Flink is BIGINT
      spark; int; SELECT * FROM t; but a query that now gives
      trino; integer; SELECT id FROM other.DB.t; another catalog
      """;

  @BeforeEach
  void table() throws Exception {
    sql(
        "CREATE TABLE t (id INT, l BIGINT, s STRING, c CHAR(3), f FLOAT, x DOUBLE, m DECIMAL(10,"
            + " 2), d DATE, a ARRAY<INT>, r ROW<n INT>, `pi` INT, wide CHAR(5)) WITH ('connector' ="
            + " 'hive')");
  }

  private void store(Map<String, String> parameters, String query, String... types) {
    raw.tables.get(db, "v").ifPresent(old -> raw.tables.drop(old, false));
    Table row = Structs.table(db, "v");
    row.setTableType(Rows.VIEW);
    row.setViewOriginalText(query);
    row.setViewExpandedText(query);
    row.getParameters().putAll(parameters);
    row.getSd()
        .setCols(
            IntStream.range(0, types.length)
                .mapToObj(i -> new FieldSchema("c" + i, types[i], null))
                .toList());
    assertThat(raw.tables.create(row, Constraints.NONE)).isTrue();
  }

  private void store(String[] line) {
    String query = line[2].replace("DB", db);
    if (line[0].equals("trino")) {
      // Trino wants a name for each column.
      storeTrinos(query.replaceFirst(" FROM", " c0 FROM"), line[1], db);
    } else {
      store(line[0].equals("spark") ? SPARK : Map.of(), query, line[1]);
    }
  }

  private void storeTrinos(String query, String type, String schema) {
    String json =
        "{\"originalSql\":\"%s\",\"schema\":\"%s\",\"columns\":[{\"name\":\"c0\",\"type\":\"%s\"}]}"
            .formatted(query.replace("\\", "\\\\"), schema, type);
    String text = Base64.getEncoder().encodeToString(json.getBytes(UTF_8));
    store(Map.of("presto_view", "true"), "/* Presto View: " + text + " */", "string");
  }

  @Test
  void whatMeansTheSameIsPlanned() {
    for (String line : SAME.lines().toList()) {
      store(line.split("; ", -1));
      assertThat(catchThrowable(() -> flink.sqlQuery("SELECT * FROM v"))).as(line).isNull();
    }
  }

  @Test
  void whatMayDifferIsNamed() {
    for (String line : DIFFERENT.lines().toList()) {
      String[] parts = line.split("; ", -1);
      store(parts);
      assertThat(error("EXPLAIN SELECT * FROM v"))
          .as(line)
          .containsIgnoringCase(db + ".v, which " + parts[0] + " made")
          .contains(parts[3], "'allow-foreign-views' = 'true'");
    }
  }

  @Test
  void namesMustFindWhatTheyFindInTheViewsEngine() throws Exception {
    store(Map.of("view.catalogAndNamespace.part.1", "default"), "SELECT id FROM t", "int");
    assertThat(error("SELECT * FROM v")).contains("t, which is not in the metastore");
    storeTrinos("SELECT id c0 FROM t", "integer", "default");
    assertThat(error("SELECT * FROM v")).contains("t, which is not in the metastore");

    sql("CREATE TABLE p (k INT, n INT) PARTITIONED BY (k) WITH ('connector' = 'hive')");
    store(SPARK, "SELECT * FROM p", "int", "int");
    assertThat(error("SELECT * FROM v")).contains("'*' over p");
    store(Map.of("view.query.out.col.0", "old"), "SELECT * FROM (SELECT n FROM p) u", "int");
    assertThat(error("SELECT * FROM v")).contains("column old where its query now gives n");

    String setting = "spark.sql.legacy.ctePrecedencePolicy";
    store(Map.of("view.sqlConfig." + setting, "LEGACY"), "SELECT 1", "int");
    assertThat(error("SELECT * FROM v")).contains(setting);
    // Apache's column for a view's text is too short for the deeper query.
    int depth = Hms.isSkep() ? 20_000 : 16_000;
    store(SPARK, "SELECT " + "(".repeat(depth) + 1 + ")".repeat(depth), "int");
    assertThat(error("SELECT * FROM v")).contains("more than 100 levels");
  }

  @Test
  void aNameInAnotherLetterCaseFindsTheSameThing() throws Exception {
    sql("CREATE TABLE m (Id INT) WITH ('connector' = 'hive')", "INSERT INTO m VALUES (1), (2)");
    store(
        SPARK,
        """
        WITH M AS (SELECT X.ID * 10 AS n FROM m x)
        SELECT * FROM (SELECT -m.n AS N FROM m ORDER BY n LIMIT 1) u
        """,
        "int");
    assertThat(sql("SELECT * FROM v")).containsExactly("-20");
  }

  @Test
  void aViewReadsItsOwnDatabaseWhereverTheSessionIs() throws Exception {
    store(SPARK, "SELECT id FROM t", "bigint");
    sql("USE CATALOG default_catalog", "CREATE TABLE t (id INT) WITH ('connector' = 'datagen')");
    String view = "`hive`." + db + ".v";
    assertThat(flink.explainSql("SELECT * FROM " + view)).contains("hive, " + db + ", t");
    assertThat(sql("SHOW CREATE VIEW " + view).get(0)).contains("SELECT id FROM t");
  }

  @Test
  void aRefusedViewIsStillShownAndDroppedAndCanBeAllowed() throws Exception {
    String query = "SELECT 1 / 2 AS c0";
    store(SPARK, query, "double");
    assertThat(sql("SHOW VIEWS")).containsExactly("v");
    assertThat(sql("DESCRIBE v").get(0)).startsWith("c0|DOUBLE");
    assertThat(sql("SHOW CREATE VIEW v").get(0)).contains(query);
    assertThat(error("CREATE VIEW own AS SELECT * FROM v")).contains("'/'");
    assertThat(catchThrowable(() -> flink.from("v").explain())).hasStackTraceContaining("'/'");
    sql("DROP VIEW v", "CREATE VIEW own AS " + query);
    assertThat(sql("EXPLAIN SELECT * FROM own")).hasSize(1);

    store(Map.of("allow-foreign-views", "TRUE"), query, "double");
    assertThat(sql("EXPLAIN SELECT * FROM v")).hasSize(1);
    store(SPARK, query, "double");
    sql("ALTER CATALOG `hive` SET ('allow-foreign-views' = 'true')");
    assertThat(sql("SELECT * FROM v")).hasSize(1);
    flink.getCatalog("hive").orElseThrow().close();
  }
}

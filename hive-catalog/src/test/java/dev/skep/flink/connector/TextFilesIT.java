package dev.skep.flink.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.flink.rig.JobTest;
import dev.skep.flink.rig.Jvm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.io.compress.GzipCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text files as Hive and people write them. */
class TextFilesIT extends JobTest {
  private void create(String columns, String... properties) throws Exception {
    sql(
        "CREATE TABLE t (%s) WITH ('connector' = 'hive' %s)"
            .formatted(
                columns,
                Arrays.stream(properties)
                    .map(pair -> ", '" + pair.replaceFirst("=", "' = '") + "'")
                    .collect(joining())));
  }

  private void write(String name, String text) throws IOException {
    Path file = directory("t").resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream out =
        name.endsWith(".gz")
            ? new GZIPOutputStream(Files.newOutputStream(file))
            : Files.newOutputStream(file)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  @Test
  void hivesDefaultsAreRead() throws Exception {
    create("n INT, a ARRAY<INT>, m MAP<STRING, ROW<x INT, y STRING>>, ts TIMESTAMP(3), b BYTES");
    write(
        "000000_0",
        """
        1\0011\002\\N\001k\0031\004v\0012026-03-01 12:00:00.12345\001AQI=
        not a number\001\001\001never
        3.9
        """);
    write("deeper/part", "4\001\\N\001\\N\0012026-03-01\001\\N\001extra");
    write("_SUCCESS", "5");
    write(".hidden/part", "6");
    write("empty", "");
    assertThat(sql("SELECT * FROM t"))
        .containsExactlyInAnyOrder(
            "1|[1, null]|{k=+I[1, v]}|2026-03-01T12:00:00.123|[1, 2]",
            "null|[]|{}|null|null",
            "3|null|null|null|null",
            "4|null|null|2026-03-01T00:00|null");
  }

  @Test
  void delimitersEscapesHeadersAndCompressionAreHeeded() throws Exception {
    String serde = "hive.serde.info.prop.";
    create(
        "s STRING, m MAP<STRING, INT>, ts TIMESTAMP(0)",
        serde + "field.delim=,",
        serde + "colelction.delim=;",
        serde + "mapkey.delim=:",
        serde + "escape.delim=\\",
        serde + "timestamp.formats=dd/MM/yyyy HH:mm",
        "serialization.null.format=",
        "skip.header.line.count=1",
        "skip.footer.line.count=1");
    write("saved.csv", "\uFEFFs,m,ts\r\na\\,b,k:1,01/03/2026 12:30\r\n,,\r\ntotal\r\n");
    write("more.csv.gz", "s,m,ts\n订单,x\\;y:2,2026-03-01 00:00:00\ntotal\n");
    assertThat(sql("SELECT * FROM t"))
        .containsExactlyInAnyOrder(
            "a,b|{k=1}|2026-03-01T12:30", "null|null|null", "订单|{x;y=2}|2026-03-01T00:00");
    assertThat(error("INSERT INTO t (s) VALUES ('x')")).contains("header and footer");
  }

  @Test
  void partitionValuesAreReadAsTextIs() throws Exception {
    sql(
        "CREATE TABLE t (n INT, d DATE, ts TIMESTAMP(3)) PARTITIONED BY (d, ts) WITH ('connector' ="
            + " 'hive')");
    Partition partition =
        new Partition(
            List.of("2026-3-5", "2026-03-05 7:08:09"), db, "t", 0, 0, row("t").getSd(), Map.of());
    partition.getSd().setLocation(directory("t").resolve("elsewhere").toUri().toString());
    raw.partitions.add(row("t"), partition);
    write("elsewhere/part", "1\n");
    assertThat(sql("SELECT * FROM t")).containsExactly("1|2026-03-05|2026-03-05T07:08:09");
    assertThat(
            sql(
                "SELECT n FROM t WHERE d = DATE '2026-03-05' AND ts = TIMESTAMP '2026-03-05"
                    + " 07:08:09'"))
        .containsExactly("1");
  }

  @Test
  void hivesSettingsComeFromTheSiteFileTheSessionOrAHint(@TempDir Path conf) throws Exception {
    Files.writeString(
        conf.resolve("hive-site.xml"),
        """
        <configuration>
          <property><name>hive.exec.compress.output</name><value>true</value></property>
          <property><name>hive.lazysimple.extended_boolean_literal</name><value>true</value></property>
        </configuration>
        """);
    sql(
        "CREATE CATALOG sited WITH ('type' = 'hive', 'hive-conf-dir' = '%s', 'hive.metastore.uris' = '%s', 'default-database' = '%s')"
            .formatted(conf, hms.uri(), db),
        "USE CATALOG sited");
    create("b BOOLEAN");
    sql("INSERT INTO t VALUES (true)");
    flink
        .getConfig()
        .set("mapreduce.output.fileoutputformat.compress.codec", GzipCodec.class.getName());
    sql(
        "INSERT INTO t VALUES (true)",
        "INSERT INTO t /*+ OPTIONS('compression' = 'zstd') */ VALUES (true)");
    assertThat(dataFiles().map(name -> name.replaceFirst(".*\\.", "")))
        .containsExactlyInAnyOrder("deflate", "gz", "zst");

    write("short", "F\n");
    assertThat(sql("SELECT * FROM t")).containsExactlyInAnyOrder("true", "true", "true", "false");
    assertThat(error("INSERT INTO t /*+ OPTIONS('compression' = 'rar') */ VALUES (true)"))
        .contains("'compression' is 'rar'");
    sql("USE CATALOG hive", "DROP CATALOG sited");
  }

  private Stream<String> dataFiles() throws IOException {
    return files(directory("t")).stream()
        .map(file -> file.getFileName().toString())
        .filter(name -> !name.matches("[._].*"));
  }

  @Test
  void aStreamingInsertCompactsCompressedFiles() throws Exception {
    streamingMode();
    // Files are compacted within a checkpoint. Flink may take one as the job starts, whatever the
    // interval, and takes one at the end.
    flink.getConfig().set("execution.checkpointing.interval", "1h");
    flink.getConfig().set("parallelism.default", "1").set("restart-strategy.type", "none");
    create(
        "n INT",
        "compression=gzip",
        "sink.rolling-policy.file-size=1b",
        "auto-compaction=true",
        "compaction.file-size=1mb");
    sql("INSERT INTO t VALUES (1), (2), (3)");
    assertThat(dataFiles())
        .hasSizeBetween(1, 2)
        .allSatisfy(file -> assertThat(file).matches("compacted-.*\\.gz"));
    batchMode();
    assertThat(sql("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void eachPartitionHasItsOwnContainerAndAnErrorNamesItsFile() throws Exception {
    sql("CREATE TABLE t (b BOOLEAN, k STRING) PARTITIONED BY (k) WITH ('connector' = 'hive')");
    String columnar = "org.apache.hadoop.hive.serde2.columnar.";
    String rcFile = "org.apache.hadoop.hive.ql.io.RCFileInputFormat";
    String simple = row("t").getSd().getSerdeInfo().getSerializationLib();
    add("sequencefile/spark", simple, "org.apache.hadoop.mapred.SequenceFileInputFormat");
    add("rcfile/hive4-text-snappy", columnar + "ColumnarSerDe", rcFile);
    add("rcfile/trino-binary-gzip", columnar + "LazyBinaryColumnarSerDe", rcFile);
    assertThat(sql("SELECT b, COUNT(*) FROM t GROUP BY b"))
        .containsExactlyInAnyOrder("true|3", "false|3", "null|3");

    add("text/by-xz", simple, row("t").getSd().getInputFormat());
    assertThat(failure("SELECT * FROM t")).containsPattern("by-xz/part.*compressed with xz");

    Partition binary =
        raw.partitions.get(row("t"), List.of("rcfile/trino-binary-gzip")).orElseThrow();
    binary.getSd().getCols().get(0).setType("tinyint");
    raw.partitions.alter(row("t"), binary);
    assertThat(failure("SELECT * FROM t")).contains("the column b as tinyint", "Rewrite");
  }

  private void add(String fixture, String serde, String input) throws IOException {
    Path place = Files.createDirectories(directory("t").resolve(fixture));
    Files.copy(
        Jvm.CHECKOUT.resolve("hive-catalog/src/test/resources/files").resolve(fixture),
        place.resolve("part"));
    StorageDescriptor storage = row("t").getSd();
    storage.setLocation(place.toUri().toString());
    storage.setInputFormat(input);
    storage.getSerdeInfo().setSerializationLib(serde);
    raw.partitions.add(row("t"), new Partition(List.of(fixture), db, "t", 0, 0, storage, Map.of()));
  }

  @Test
  void aUnionIsARowWithATag() throws Exception {
    create("u ROW<n INT>");
    raw.tables.alter(
        row("t"),
        row -> row.getSd().getCols().add(new FieldSchema("v", "uniontype<int,string>", null)));
    write("part", "\uFEFF1\0011\002text\n2\0010\0027\n");
    assertThat(sql("SELECT * FROM t"))
        .containsExactlyInAnyOrder("+I[1]|+I[1, null, text]", "+I[2]|+I[0, 7, null]");
  }

  @Test
  void aValueThatWouldBreakItsRowFailsTheJob() throws Exception {
    create("s STRING, n INT", "hive.serde.info.prop.field.delim=,");
    assertThat(failure("INSERT INTO t VALUES ('a,b', 1)"))
        .contains("column s has a delimiter", "escape.delim");
    assertThat(sql("SELECT * FROM t")).isEmpty();
  }

  @Test
  void noChangeOfColumnsShiftsTheValues() throws Exception {
    create("a STRING, b STRING");
    sql(
        "INSERT INTO t VALUES ('A', 'B')",
        "ALTER TABLE t ADD c STRING FIRST",
        "ALTER TABLE t MODIFY b STRING AFTER c",
        "ALTER TABLE t RENAME a TO z",
        "INSERT INTO t VALUES ('c', 'b', 'z')");

    assertThat(sql("SELECT * FROM t")).containsExactlyInAnyOrder("null|B|A", "c|b|z");
    assertThat(error("ALTER TABLE t DROP b")).contains("would take its values");
    assertThat(sql("ALTER TABLE t DROP c", "SELECT * FROM t"))
        .containsExactlyInAnyOrder("B|A", "b|z");
  }
}

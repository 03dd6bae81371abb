package dev.skep.benchmark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * What a metastore is filled with. Everything is in one database, whose name is new in each run
 * unless it is kept.
 */
final class Workload {
  static final String DATABASE =
      "skep_benchmark_"
          + Databases.keptName().orElseGet(() -> UUID.randomUUID().toString().substring(0, 8));
  static final List<FieldSchema> COLUMNS =
      IntStream.range(0, 30)
          .mapToObj(i -> new FieldSchema("column_" + i, i < 15 ? "bigint" : "string", null))
          .toList();

  /** The partitions that each filter selects. */
  static final int SELECTED = 100;

  private static final int FILLERS = 4;
  private static final List<FieldSchema> KEYS =
      List.of(
          new FieldSchema("tenant", "string", null),
          new FieldSchema("dt", "date", null),
          new FieldSchema("shard", "int", null));

  /**
   * A table of {@code count} partitions: 100 for each tenant, for each shard and for any ten days.
   */
  record Partitioned(String name, int count) {
    int groups() {
      return count / SELECTED;
    }

    int tenant(int number) {
      return number / SELECTED;
    }

    int day(int number) {
      return number % (count / 10);
    }

    int shard(int number) {
      return (tenant(number) + number % SELECTED) % groups();
    }

    List<String> values(int number) {
      return List.of(tenantName(tenant(number)), date(day(number)), String.valueOf(shard(number)));
    }

    /** The values of a partition that the table does not have. */
    List<String> extraOf(int tenant) {
      return List.of(tenantName(tenant), date(-1), "0");
    }

    String partitionName(int number) {
      return Workload.name(values(number));
    }

    IntStream ofTenant(int tenant) {
      return IntStream.range(tenant * SELECTED, (tenant + 1) * SELECTED);
    }

    Table definition() {
      Table table = table(name);
      table.setPartitionKeys(KEYS);
      return table;
    }

    Partition partition(List<String> values) {
      return new Partition(values, DATABASE, name, 0, 0, storage(), new HashMap<>());
    }

    List<Partition> partitions(int from, int to) {
      return IntStream.range(from, to).mapToObj(number -> partition(values(number))).toList();
    }

    void create(Client client) throws TException, IOException {
      client.create_table(definition());
      // Without Hadoop's native library, Apache's server starts a process for each new directory.
      Optional<Path> directory = writable(client.table(name).getSd().getLocation());
      if (directory.isPresent()) {
        for (int number = 0; number < count; number++) {
          Files.createDirectories(directory.get().resolve(partitionName(number)));
        }
      }
      for (int from = 0; from < count; from += 1000) {
        client.add_partitions(partitions(from, Math.min(count, from + 1000)));
      }
    }
  }

  private Workload() {}

  static void createDatabase(Client client) throws TException {
    client.create_database(
        new Database(DATABASE, "Made by Skep's benchmark. Safe to drop.", null, new HashMap<>()));
  }

  static void createTables(URI address, int from, int to) throws Exception {
    try (Side side = Side.of(address.getAuthority(), address)) {
      createTables(side, from, to);
    }
  }

  static void createTables(Side side, int from, int to) throws Exception {
    createDirectories(
        side.client(), () -> IntStream.range(from, to).mapToObj(Workload::tableName).iterator());
    Crowd.each(
        FILLERS,
        filler -> {
          try (Client client = side.connect()) {
            for (int number = from + filler; number < to; number += FILLERS) {
              client.create_table(table(tableName(number)));
            }
          }
        });
  }

  /** For these tables, since Apache's server would start a process to make each. */
  static void createDirectories(Client client, Iterable<String> tables)
      throws TException, IOException {
    Optional<Path> home = writable(client.get_database(DATABASE).getLocationUri());
    if (home.isPresent()) {
      for (String table : tables) {
        Files.createDirectories(home.get().resolve(table));
      }
    }
  }

  /** A location's directory, if it is on this machine and the benchmark may write there. */
  static Optional<Path> writable(String location) {
    return Optional.of(location)
        .filter(text -> text.startsWith("file:"))
        .map(text -> Path.of(text.substring("file:".length())))
        .filter(Files::isWritable);
  }

  static String tableName(int number) {
    return "table_" + number;
  }

  static String tenantName(int tenant) {
    return "t" + (100_000 + tenant);
  }

  static String tenantFilter(int tenant) {
    return "tenant = \"" + tenantName(tenant) + "\"";
  }

  static String date(int day) {
    return LocalDate.of(2020, 1, 1).plusDays(day).toString();
  }

  static String name(List<String> values) {
    return "tenant=" + values.get(0) + "/dt=" + values.get(1) + "/shard=" + values.get(2);
  }

  static int any(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  /** External, so its directories stay when it is dropped, and are there for its next creation. */
  static Table table(String name) {
    return new Table(
        name,
        DATABASE,
        "benchmark",
        0,
        0,
        0,
        storage(),
        List.of(),
        new HashMap<>(Map.of("EXTERNAL", "TRUE")),
        null,
        null,
        "EXTERNAL_TABLE");
  }

  private static StorageDescriptor storage() {
    String parquet = "org.apache.hadoop.hive.ql.io.parquet.";
    return new StorageDescriptor(
        COLUMNS,
        null,
        parquet + "MapredParquetInputFormat",
        parquet + "MapredParquetOutputFormat",
        false,
        -1,
        new SerDeInfo(
            null, parquet + "serde.ParquetHiveSerDe", Map.of("serialization.format", "1")),
        List.of(),
        List.of(),
        Map.of());
  }
}

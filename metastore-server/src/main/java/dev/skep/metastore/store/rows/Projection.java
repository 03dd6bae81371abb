package dev.skep.metastore.store.rows;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.jdbc.Dialect;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * Writes what the views with Hive's names show. The server reads back only owners, types, formats
 * and Iceberg's UUIDs.
 */
final class Projection {
  private static final String ONE_COLUMN = " WHERE owner_id = ? AND is_key = ? AND place = ?";
  private static final String ONE_PARAMETER = " WHERE table_id = ? AND name_digest = ?";

  private final Sql sql;

  Projection(Sql sql) {
    this.sql = sql;
  }

  Sql.Row of(Database database) {
    Map<String, String> parameters = requireNonNullElse(database.getParameters(), Map.of());
    return new Sql.Row()
        .with("parameter_keys", pack(parameters.keySet()))
        .with("parameter_values", pack(parameters.values()))
        .with("description", text(database.getDescription()))
        .with("location", database.getLocationUri())
        .with("managed_location", database.getManagedLocationUri())
        .with("owner_name", text(database.getOwnerName()))
        .with("owner_type", text(database.getOwnerType()))
        .with("create_time", database.getCreateTime());
  }

  Sql.Row of(Table table) {
    return of(table.getSd())
        .with("location", table.getSd().getLocation())
        .with("table_type", text(table.getTableType()))
        .with("owner_name", text(table.getOwner()))
        .with("owner_type", text(table.getOwnerType()))
        .with("create_time", table.getCreateTime())
        .with("last_access_time", table.getLastAccessTime())
        .with("retention", table.getRetention())
        .with("view_original_text", text(table.getViewOriginalText()))
        .with("view_expanded_text", text(table.getViewExpandedText()));
  }

  Sql.Row of(StorageDescriptor storage) {
    return new Sql.Row()
        .with("input_format", text(storage.getInputFormat()))
        .with("output_format", text(storage.getOutputFormat()))
        .with("is_compressed", storage.isCompressed())
        .with("is_subdirectories", storage.isStoredAsSubDirectories())
        .with("bucket_count", storage.getNumBuckets());
  }

  /** Adds the cells of the SerDe, which only a view's partition may lack. */
  Sql.Row withSerde(Sql.Row row, StorageDescriptor storage) {
    SerDeInfo serde = requireNonNullElseGet(storage.getSerdeInfo(), SerDeInfo::new);
    Map<String, String> parameters = requireNonNullElse(serde.getParameters(), Map.of());
    return row.with("serde_name", text(serde.getName()))
        .with("serde_library", text(serde.getSerializationLib()))
        .with("serde_description", text(serde.getDescription()))
        .with("serializer_class", text(serde.getSerializerClass()))
        .with("deserializer_class", text(serde.getDeserializerClass()))
        .with("serde_type", serde.isSetSerdeType() ? serde.getSerdeType().getValue() : 0)
        .with("serde_keys", storage.isSetSerdeInfo() ? pack(parameters.keySet()) : null)
        .with("serde_values", pack(parameters.values()));
  }

  /** The cells {@code key_values}, {@code parameter_keys} and {@code parameter_values}. */
  List<Object> ofPartition(List<String> values, @Nullable Map<String, String> given) {
    Map<String, String> parameters = requireNonNullElse(given, Map.of());
    return List.of(pack(values), pack(parameters.keySet()), pack(parameters.values()));
  }

  /**
   * Writes those cells in rows that exist. Each is given as the digest of its name, and its body.
   */
  void updatePartitions(long tableId, List<Map.Entry<byte[], byte[]>> rows) {
    sql.batch(
        "UPDATE skep_partitions SET key_values = ?, parameter_keys = ?, parameter_values = ? WHERE"
            + " table_id = ? AND name_digest = ?",
        rows,
        row -> {
          Partition partition = Codec.decode(row.getValue(), new Partition());
          return Stream.concat(
                  ofPartition(partition.getValues(), partition.getParameters()).stream(),
                  Stream.of(tableId, row.getKey()))
              .toList();
        });
  }

  /**
   * MySQL reads all of a union to join it. So there {@code SDS} and {@code CDS} have none, and find
   * a table by a stand-in among the partitions and the descriptors, under the negative of its id.
   */
  void addStandIns(long tableId) {
    if (sql.dialect == Dialect.MYSQL) {
      sql.update(
          "INSERT IGNORE INTO skep_descriptors (table_id, id, digest, uses, custom_uses, body,"
              + " is_compressed, is_subdirectories, bucket_count) VALUES (?, ?, '', 0, 0, '', 0, 0,"
              + " 0)",
          -tableId,
          tableId);
      sql.update(
          "INSERT IGNORE INTO skep_partitions (table_id, id, descriptor_id, name_digest, stamp,"
              + " name, body, create_time, last_access_time) VALUES (?, ?, ?, '', 0, '', '', 0, 0)",
          -tableId,
          tableId,
          tableId);
    }
  }

  void deleteStandIns(long tableId) {
    if (sql.dialect == Dialect.MYSQL) {
      sql.update("DELETE FROM skep_partitions WHERE table_id = ?", -tableId);
      sql.update("DELETE FROM skep_descriptors WHERE table_id = ?", -tableId);
    }
  }

  /** Writes what changed in a table's columns, keys and parameters. */
  void changeLists(long id, Table before, Table after) {
    boolean isNew = !before.isSetSd();
    changeColumns(id, false, isNew ? List.of() : before.getSd().getCols(), after.getSd().getCols());
    changeColumns(
        id, true, isNew ? List.of() : before.getPartitionKeys(), after.getPartitionKeys());
    changeParameters(id, isNew ? Map.of() : before.getParameters(), after.getParameters());
  }

  void changeColumns(long owner, boolean isKey, List<FieldSchema> before, List<FieldSchema> after) {
    int common = Math.min(before.size(), after.size());
    Function<Integer, List<?>> values =
        i ->
            Arrays.asList(
                text(after.get(i).getName()),
                text(after.get(i).getType()),
                text(after.get(i).getComment()),
                owner,
                isKey,
                i);
    sql.batch(
        "UPDATE skep_columns SET name = ?, type_name = ?, remark = ?" + ONE_COLUMN,
        IntStream.range(0, common)
            .filter(i -> !before.get(i).equals(after.get(i)))
            .boxed()
            .toList(),
        values);
    sql.insertAll(
        "skep_columns (name, type_name, remark, owner_id, is_key, place)",
        "",
        IntStream.range(common, after.size()).boxed().toList(),
        values);
    sql.batch(
        "DELETE FROM skep_columns" + ONE_COLUMN,
        IntStream.range(common, before.size()).boxed().toList(),
        i -> List.of(owner, isKey, i));
  }

  void deleteColumns(Collection<Long> owners) {
    sql.batch("DELETE FROM skep_columns WHERE owner_id = ?", owners, List::of);
  }

  private void changeParameters(long id, Map<String, String> before, Map<String, String> after) {
    List<String> changed =
        after.keySet().stream()
            .filter(key -> !Objects.equals(before.get(key), after.get(key)))
            .toList();
    // One statement for all: a commit to an Iceberg table changes nine.
    String orReplace =
        switch (sql.dialect) {
          case DERBY -> {
            deleteParameters(id, changed.stream().filter(before::containsKey).toList());
            yield "";
          }
          case MYSQL -> " ON DUPLICATE KEY UPDATE content = VALUES(content)";
          case POSTGRESQL ->
              " ON CONFLICT (table_id, name_digest) DO UPDATE SET content = EXCLUDED.content";
        };
    sql.insertAll(
        "skep_table_parameters (name, content, table_id, name_digest)",
        changed.stream().anyMatch(before::containsKey) ? orReplace : "",
        changed,
        key -> Arrays.asList(text(key), text(after.get(key)), id, Codec.digest(key)));
    deleteParameters(id, before.keySet().stream().filter(key -> !after.containsKey(key)).toList());
  }

  private void deleteParameters(long id, List<String> keys) {
    sql.batch(
        "DELETE FROM skep_table_parameters" + ONE_PARAMETER,
        keys,
        key -> List.of(id, Codec.digest(key)));
  }

  private Object pack(Collection<String> items) {
    return PackedLists.pack(sql.dialect, items);
  }

  private @Nullable String text(@Nullable Object value) {
    return value == null ? null : sql.dialect.projected(value.toString());
  }
}

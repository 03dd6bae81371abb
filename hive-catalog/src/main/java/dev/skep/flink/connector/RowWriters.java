package dev.skep.flink.connector;

import static java.util.Objects.requireNonNull;

import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.Layout;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.Values;
import dev.skep.thrift.PartitionEscapes;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query's rows, with all their columns, to files that lack the partition keys.
 *
 * @param columns where each of the files' columns is in a row
 * @param keys the partition keys, in order
 */
record RowWriters(Layout layout, FileColumns fileColumns, List<Integer> columns, List<Key> keys)
    implements BulkWriter.Factory<RowData> {
  /**
   * A partition key.
   *
   * @param fixed its value in the statement's PARTITION clause
   */
  record Key(String name, LogicalType type, RowData.FieldGetter getter, @Nullable String fixed)
      implements Serializable {
    String value(RowData row) {
      if (fixed != null) {
        return fixed;
      }
      Object value = getter.getFieldOrNull(row);
      String text = value == null ? "" : Values.format(value, type);
      if (text.isEmpty() && !type.isNullable()) {
        throw new IllegalArgumentException(
            "The partition key %s is NOT NULL, and Hive stores an empty value as null. Filter such rows out."
                .formatted(name));
      }
      return text;
    }
  }

  static RowWriters of(HiveTable table, Map<String, String> fixed) {
    FileColumns fileColumns = table.fileColumns(table.type());
    List<Key> keys = new ArrayList<>();
    for (String key : table.keys()) {
      int position = table.position(key);
      LogicalType type = table.type().getTypeAt(position);
      String given = fixed.get(table.type().getFieldNames().get(position));
      String spelt =
          given == null
              ? null
              : respell(given, type, fileColumns.zone())
                  .orElseThrow(() -> notOfType(key, given, type));
      keys.add(new Key(key, type, NestedValues.getter(type, position), spelt));
    }
    return new RowWriters(
        Directory.of(table.row()).layout().toWrite(table.options().toMap()),
        fileColumns,
        fileColumns.all().stream().map(table::position).toList(),
        keys);
  }

  private static ValidationException notOfType(String key, String value, LogicalType type) {
    return new ValidationException(
        "The PARTITION clause gives %s the value '%s', which is no %s. Write it as Flink shows such values."
            .formatted(key, value, type));
  }

  /** The name of a row's partition; empty if the table has none. */
  String partition(RowData row) {
    return keys.isEmpty() ? "" : name(key -> key.value(row));
  }

  /** The name that these writers give to a stored partition's values. */
  String partition(List<String> values) {
    return name(key -> respell(key, values));
  }

  private String respell(Key key, List<String> values) {
    String value = values.get(keys.indexOf(key));
    return value.equals(PartitionEscapes.NULL_VALUE)
        ? ""
        : respell(value, key.type(), fileColumns.zone()).orElse(value);
  }

  private static Optional<String> respell(String text, LogicalType type, ZoneId zone) {
    return Optional.ofNullable(Values.parse(text, type, zone))
        .map(value -> Values.format(value, type));
  }

  /** The one partition that the statement writes even if it has no rows. */
  Optional<String> fixedPartition() {
    return keys.stream().allMatch(key -> key.fixed() != null)
        ? Optional.of(name(key -> requireNonNull(key.fixed())))
        : Optional.empty();
  }

  private String name(Function<Key, String> value) {
    return PartitionEscapes.name(
        keys.stream().map(Key::name).toList(), keys.stream().map(value).toList());
  }

  /** Reads these writers' own files back, for a compaction. The partition keys are null. */
  RowFormat reader(HiveTable table) {
    return new RowFormat(table.type(), fileColumns, table.keys(), layout);
  }

  OutputFileConfig names(String prefix) {
    return new OutputFileConfig(prefix + "part-" + UUID.randomUUID(), layout.suffix());
  }

  @Override
  public BulkWriter<RowData> create(FSDataOutputStream out) throws IOException {
    BulkWriter<RowData> file = layout.write(out, fileColumns);
    if (keys.isEmpty() && columns.equals(columns.stream().sorted().toList())) {
      return file;
    }
    ProjectedRowData projected =
        ProjectedRowData.from(columns.stream().mapToInt(Integer::intValue).toArray());
    return new BulkWriter<>() {
      @Override
      public void addElement(RowData row) throws IOException {
        file.addElement(projected.replaceRow(row));
      }

      @Override
      public void flush() throws IOException {
        file.flush();
      }

      @Override
      public void finish() throws IOException {
        file.finish();
      }
    };
  }
}

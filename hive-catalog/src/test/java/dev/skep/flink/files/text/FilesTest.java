package dev.skep.flink.files.text;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.Layout;
import dev.skep.flink.files.Needs;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.Values;
import dev.skep.flink.rig.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.Utils;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.api.io.TempDir;

/** Calls the readers and writers without a job. */
abstract class FilesTest {
  static final Path FIXTURES = Jvm.CHECKOUT.resolve("hive-catalog/src/test/resources/files");
  static final ZoneId ZONE = ZoneId.of("America/New_York");

  @TempDir Path directory;

  /** Each property is {@code key=value}. */
  static Layout layout(Layout.Kind kind, String... properties) {
    return Layout.of(
            kind,
            Arrays.stream(properties)
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1])))
        .check();
  }

  static Layout text(String... properties) {
    return layout(Layout.Kind.TEXT, properties);
  }

  static LogicalType type(String type) {
    return LogicalTypeParser.parse(type, FilesTest.class.getClassLoader());
  }

  static FileColumns columns(String columns) {
    RowType type = (RowType) type("ROW<" + columns + ">");
    return new FileColumns(type, type.getFieldNames(), Set.of(), ZONE);
  }

  Path file(String name, byte[] bytes) throws IOException {
    return Files.write(directory.resolve(name), bytes);
  }

  Path file(String text) throws IOException {
    return Files.writeString(directory.resolve("lines"), text);
  }

  static List<RowData> rows(Layout layout, FileColumns columns, Path file, long splitSize)
      throws IOException {
    List<RowData> rows = new ArrayList<>();
    long size = Files.size(file);
    org.apache.flink.core.fs.Path path = new org.apache.flink.core.fs.Path(file.toUri());
    for (long offset = 0; offset < size; offset += splitSize) {
      FileSourceSplit split =
          new FileSourceSplit("", path, offset, Math.min(splitSize, size - offset), 0, size);
      try (BulkFormat.Reader<RowData> reader = layout.read(split, columns, Needs.ALL)) {
        Utils.forEachRemaining(reader, rows::add);
      }
    }
    return rows;
  }

  static List<String> read(Layout layout, FileColumns columns, Path file, long splitSize)
      throws IOException {
    return rows(layout, columns, file, splitSize).stream()
        .map(row -> fields(row, columns.wanted(), "|"))
        .toList();
  }

  static List<String> read(Layout layout, String columns, Path file) throws IOException {
    return read(layout, columns(columns), file, Integer.MAX_VALUE);
  }

  Path write(Layout layout, String columns, List<RowData> rows) throws IOException {
    Path file = directory.resolve("written" + layout.suffix());
    try (FSDataOutputStream out = new LocalDataOutputStream(file.toFile())) {
      BulkWriter<RowData> writer = layout.write(out, columns(columns));
      for (RowData row : rows) {
        writer.addElement(row);
      }
      writer.finish();
    }
    return file;
  }

  private static String fields(RowData row, LogicalType type, String separator) {
    List<LogicalType> types = type.getChildren();
    return IntStream.range(0, types.size())
        .mapToObj(i -> show(NestedValues.getter(types.get(i), i).getFieldOrNull(row), types.get(i)))
        .collect(joining(separator));
  }

  private static List<String> elements(ArrayData array, LogicalType type) {
    return IntStream.range(0, array.size())
        .mapToObj(i -> show(NestedValues.element(array, i, type), type))
        .toList();
  }

  static String show(Object value, LogicalType type) {
    List<LogicalType> parts = type.getChildren();
    if (value instanceof RowData row) {
      return "(" + fields(row, type, ", ") + ")";
    }
    if (value instanceof ArrayData array) {
      return elements(array, parts.get(0)).toString();
    }
    if (value instanceof MapData map) {
      List<String> keys = elements(map.keyArray(), parts.get(0));
      List<String> values = elements(map.valueArray(), parts.get(1));
      return IntStream.range(0, map.size())
          .mapToObj(i -> keys.get(i) + "=" + values.get(i))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().withUpperCase().formatHex(bytes);
    }
    return value == null ? "null" : Values.format(value, type);
  }
}

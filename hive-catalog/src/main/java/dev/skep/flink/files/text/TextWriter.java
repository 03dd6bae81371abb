package dev.skep.flink.files.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a line of delimited text. Where Hive would write a value that breaks its row or reads back
 * as another, this fails.
 */
final class TextWriter implements LineFormat.Encoder {
  private final TextSyntax syntax;
  private final RowType type;
  private final ZoneId zone;
  private final RowData.FieldGetter[] getters;
  private final byte[] nullBytes;

  /** For each byte, the level after which a value must escape it. */
  private final int[] levels = new int[256];

  private final ByteSink line = new ByteSink();
  private String column = "";

  TextWriter(TextSyntax syntax, FileColumns columns) {
    this.syntax = syntax;
    type = columns.wanted();
    zone = columns.zone();
    nullBytes = syntax.nullBytes();
    getters = new RowData.FieldGetter[type.getFieldCount()];
    Arrays.setAll(getters, i -> NestedValues.getter(type.getTypeAt(i), i));
    Arrays.fill(levels, Integer.MAX_VALUE);
    for (int level = syntax.separators().length() - 1; level >= 0; level--) {
      levels[syntax.separators().charAt(level)] = level;
    }
    levels['\n'] = 0;
    levels['\r'] = 0;
    if (syntax.escape() >= 0) {
      levels[syntax.escape()] = 0;
    }
  }

  @Override
  public void encode(RowData row, OutputStream out) throws IOException {
    line.size = 0;
    for (int i = 0; i < getters.length; i++) {
      separate(i, 0);
      column = type.getFields().get(i).getName();
      append(getters[i].getFieldOrNull(row), type.getTypeAt(i), 1);
    }
    out.write(line.bytes, 0, line.size);
  }

  private void append(@Nullable Object value, LogicalType of, int level) throws IOException {
    if (value == null) {
      line.write(nullBytes);
    } else if (of instanceof ArrayType arrayType) {
      ArrayData array = (ArrayData) value;
      LogicalType element = arrayType.getElementType();
      for (int i = 0; i < array.size(); i++) {
        separate(i, level);
        append(NestedValues.element(array, i, element), element, level + 1);
      }
    } else if (of instanceof MapType mapType) {
      ArrayData keys = ((MapData) value).keyArray();
      ArrayData values = ((MapData) value).valueArray();
      for (int i = 0; i < keys.size(); i++) {
        separate(i, level);
        append(NestedValues.key(keys, i, mapType.getKeyType()), mapType.getKeyType(), level + 2);
        line.write(syntax.separator(level + 1));
        append(
            NestedValues.element(values, i, mapType.getValueType()),
            mapType.getValueType(),
            level + 2);
      }
    } else if (of instanceof RowType) {
      List<LogicalType> parts = of.getChildren();
      for (int i = 0; i < parts.size(); i++) {
        separate(i, level);
        append(
            NestedValues.getter(parts.get(i), i).getFieldOrNull((RowData) value),
            parts.get(i),
            level + 1);
      }
    } else {
      appendScalar(text(value, of), level);
    }
  }

  private byte[] text(Object value, LogicalType of) throws IOException {
    if (value instanceof StringData text) {
      return text.toBytes();
    }
    if (value instanceof byte[] binary) {
      return syntax.hasBase64() ? Base64.getEncoder().encode(binary) : binary;
    }
    String text = Values.format(value, of);
    TimestampFormats formats = syntax.timestampFormats();
    if (value instanceof TimestampData
        && !formats.isEmpty()
        && !text.equals(
            formats.parse(text, of, zone) instanceof TimestampData read
                ? Values.format(read, of)
                : "")) {
      throw new IOException(
          "The table's timestamp.formats would read '%s' in the column %s as another time. Insert into a table without that property."
              .formatted(text, column));
    }
    return text.getBytes(UTF_8);
  }

  private void appendScalar(byte[] bytes, int level) throws IOException {
    int start = line.size;
    int written = 0;
    for (int at = 0; at < bytes.length; at++) {
      if (levels[bytes[at] & 0xFF] < level) {
        line.write(bytes, written, at - written);
        appendEscaped(bytes[at]);
        written = at + 1;
      }
    }
    line.write(bytes, written, bytes.length - written);
    // Who makes the empty string the null has chosen not to tell them apart.
    if (bytes.length > 0
        && Arrays.equals(line.bytes, start, line.size, nullBytes, 0, nullBytes.length)) {
      throw new IOException(
          "A value of the column %s is the text that stands for null. Use Parquet or ORC, or change 'hive.serde.info.prop.serialization.null.format'."
              .formatted(column));
    }
  }

  private void appendEscaped(byte special) throws IOException {
    boolean isLineEnd = special == '\n' || special == '\r';
    if (syntax.escape() < 0 || (isLineEnd && !syntax.escapesLineEnds())) {
      throw new IOException(
          "A value of the column %s has a delimiter or a line end, which would break the text file's row. Use Parquet or ORC, or set 'hive.serde.info.prop.escape.delim' = '\\' and 'hive.serde.info.prop.serialization.escape.crlf' = 'true'."
              .formatted(column));
    }
    line.write(syntax.escape());
    line.write(special == '\n' ? 'n' : special == '\r' ? 'r' : special);
  }

  private void separate(int index, int level) {
    if (index > 0) {
      line.write(syntax.separator(level));
    }
  }
}

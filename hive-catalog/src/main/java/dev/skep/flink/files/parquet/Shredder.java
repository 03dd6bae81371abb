package dev.skep.flink.files.parquet;

import dev.skep.flink.files.NestedValues;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** Takes rows apart into the leaves of a schema that {@link ParquetSchemas} made. */
final class Shredder {
  /** Writes a value that is not null. */
  private interface Writer {
    void write(Object value, int repetition);
  }

  /**
   * @param level the definition level of a null
   */
  private record Node(Writer writer, List<ColumnWriter> leaves, int level) {
    void write(@Nullable Object value, int repetition) {
      if (value == null) {
        writeNothing(repetition, level);
      } else {
        writer.write(value, repetition);
      }
    }

    void writeNothing(int repetition, int definition) {
      for (ColumnWriter leaf : leaves) {
        leaf.writeNull(repetition, definition);
      }
    }
  }

  private final List<ColumnDescriptor> descriptors;
  private final List<ColumnWriter> leaves;
  private final ZoneId zone;
  private final Writer rows;
  private int nextLeaf;

  /**
   * @param zone the one in which a TIMESTAMP becomes an INT96 instant
   */
  Shredder(RowType type, List<ColumnDescriptor> descriptors, ColumnWriteStore store, ZoneId zone) {
    this.descriptors = descriptors;
    this.zone = zone.normalized();
    leaves = descriptors.stream().map(store::getColumnWriter).toList();
    rows = rows(type, 0, 0);
  }

  void write(RowData row) {
    rows.write(row, 0);
  }

  /**
   * @param level the definition level of a value
   * @param depth how many arrays and maps it is in
   */
  private Node node(LogicalType type, int level, int depth) {
    int first = nextLeaf;
    Writer writer =
        switch (type.getTypeRoot()) {
          case ROW -> rows((RowType) type, level, depth);
          case ARRAY -> arrays(type.getChildren().get(0), level, depth);
          case MAP -> maps(type.getChildren().get(0), type.getChildren().get(1), level, depth);
          default -> leaf(type, level);
        };
    return new Node(writer, List.copyOf(leaves.subList(first, nextLeaf)), level - 1);
  }

  private Writer rows(RowType type, int level, int depth) {
    Node[] fields =
        type.getChildren().stream().map(f -> node(f, level + 1, depth)).toArray(Node[]::new);
    RowData.FieldGetter[] getters =
        IntStream.range(0, fields.length)
            .mapToObj(i -> NestedValues.getter(type.getTypeAt(i), i))
            .toArray(RowData.FieldGetter[]::new);
    return (row, repetition) -> {
      for (int i = 0; i < fields.length; i++) {
        fields[i].write(getters[i].getFieldOrNull((RowData) row), repetition);
      }
    };
  }

  private Writer arrays(LogicalType type, int level, int depth) {
    Node elements = node(type, level + 2, depth + 1);
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    return (value, repetition) -> {
      ArrayData array = (ArrayData) value;
      if (array.size() == 0) {
        elements.writeNothing(repetition, level);
      }
      for (int i = 0; i < array.size(); i++) {
        elements.write(getter.getElementOrNull(array, i), i == 0 ? repetition : depth + 1);
      }
    };
  }

  private Writer maps(LogicalType keyType, LogicalType valueType, int level, int depth) {
    Node keys = node(keyType, level + 1, depth + 1);
    Writer values = arrays(valueType, level, depth);
    return (value, repetition) -> {
      ArrayData array = ((MapData) value).keyArray();
      if (array.size() == 0) {
        keys.writeNothing(repetition, level);
      }
      for (int i = 0; i < array.size(); i++) {
        keys.write(NestedValues.key(array, i, keyType), i == 0 ? repetition : depth + 1);
      }
      values.write(((MapData) value).valueArray(), repetition);
    };
  }

  private Writer leaf(LogicalType type, int level) {
    ColumnDescriptor column = descriptors.get(nextLeaf);
    ColumnWriter out = leaves.get(nextLeaf++);
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> (value, r) -> out.write((Boolean) value, r, level);
      case TINYINT, SMALLINT, INTEGER, DATE ->
          (value, r) -> out.write(((Number) value).intValue(), r, level);
      case BIGINT -> (value, r) -> out.write(((Long) value).longValue(), r, level);
      case FLOAT -> (value, r) -> out.write(((Float) value).floatValue(), r, level);
      case DOUBLE -> (value, r) -> out.write(((Double) value).doubleValue(), r, level);
      case CHAR, VARCHAR ->
          (value, r) ->
              out.write(Binary.fromReusedByteArray(((StringData) value).toBytes()), r, level);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        if (column.getPrimitiveType().getLogicalTypeAnnotation()
            instanceof TimestampLogicalTypeAnnotation int64) {
          yield (value, r) -> out.write(count((TimestampData) value, int64, column), r, level);
        }
        ZoneId of = type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) ? zone : ZoneOffset.UTC;
        yield (value, r) -> out.write(int96((TimestampData) value, of), r, level);
      }
      case DECIMAL -> {
        int width = column.getPrimitiveType().getTypeLength();
        yield (value, r) -> out.write(decimal((DecimalData) value, width), r, level);
      }
      default -> (value, r) -> out.write(Binary.fromReusedByteArray((byte[]) value), r, level);
    };
  }

  private static long count(
      TimestampData time, TimestampLogicalTypeAnnotation type, ColumnDescriptor column) {
    int step =
        switch (type.getUnit()) {
          case MILLIS -> 1_000_000;
          case MICROS -> 1_000;
          case NANOS -> 1;
        };
    long perMilli = 1_000_000 / step;
    if (time.getNanoOfMillisecond() % step != 0
        || Math.abs(time.getMillisecond()) >= Long.MAX_VALUE / perMilli) {
      throw new IllegalArgumentException(
          "The column %s has %s, which is no INT64 count of %s. Choose another 'parquet.timestamp.time.unit', or cast the value to fewer digits."
              .formatted(column.getPath()[0], time, type.getUnit()));
    }
    return time.getMillisecond() * perMilli + time.getNanoOfMillisecond() / step;
  }

  private static Binary int96(TimestampData time, ZoneId zone) {
    Instant instant =
        zone.equals(ZoneOffset.UTC)
            ? time.toInstant()
            : time.toLocalDateTime().atZone(zone).toInstant();
    long seconds = instant.getEpochSecond();
    long day = Math.floorDiv(seconds, Conversion.SECONDS_PER_DAY);
    return Binary.fromConstantByteArray(
        ByteBuffer.allocate(12)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(
                (seconds - day * Conversion.SECONDS_PER_DAY) * 1_000_000_000 + instant.getNano())
            .putInt((int) day + Conversion.JULIAN_EPOCH)
            .array());
  }

  private static Binary decimal(DecimalData value, int width) {
    byte[] bytes = new byte[width];
    if (value.isCompact()) {
      long unscaled = value.toUnscaledLong();
      for (int i = width - 1; i >= 0; i--, unscaled >>= 8) {
        bytes[i] = (byte) unscaled;
      }
    } else {
      byte[] digits = value.toUnscaledBytes();
      Arrays.fill(bytes, (byte) (digits[0] >> 7));
      System.arraycopy(digits, 0, bytes, width - digits.length, digits.length);
    }
    return Binary.fromConstantByteArray(bytes);
  }
}

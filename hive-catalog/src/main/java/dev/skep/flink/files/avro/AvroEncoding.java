package dev.skep.flink.files.avro;

import static dev.skep.flink.files.avro.AvroSchemas.logicalType;
import static dev.skep.flink.files.avro.AvroSchemas.members;

import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.format.Rows;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Plans how Flink's values become the bytes of a schema, which the columns were made from. */
record AvroEncoding(FileColumns columns) {
  /** Writes one value. */
  interface Writing {
    void write(Object value, Encoder out) throws IOException;
  }

  private interface NullableWriting {
    void write(@Nullable Object value, Encoder out) throws IOException;
  }

  Writing row(Schema schema) {
    return record(schema, columns.wanted(), true);
  }

  private Writing record(Schema schema, RowType type, boolean isRow) {
    List<String> names = type.getFieldNames().stream().map(Rows::lower).toList();
    List<Schema.Field> fields = schema.getFields();
    List<RowData.FieldGetter> getters = new ArrayList<>();
    List<NullableWriting> writings = new ArrayList<>();
    for (Schema.Field field : fields) {
      int position = names.indexOf(Rows.lower(field.name()));
      if (position < 0) {
        throw new ValidationException(
            "The table's Avro schema has the field %s, which is no column of its files. If it is a partition key, take it out of the schema."
                .formatted(field.name()));
      }
      getters.add(NestedValues.getter(type.getTypeAt(position), position));
      writings.add(value(field.schema(), type.getTypeAt(position)));
    }
    return (row, out) -> {
      for (int i = 0; i < fields.size(); i++) {
        try {
          writings.get(i).write(getters.get(i).getFieldOrNull((RowData) row), out);
        } catch (RuntimeException e) {
          throw !isRow
              ? e
              : new IllegalArgumentException(
                  "Cannot write the column %s as Avro: %s"
                      .formatted(fields.get(i).name(), e.getMessage()));
        }
      }
    };
  }

  /** Flink writes no column with a union, so there is at most one member besides null. */
  private NullableWriting value(Schema schema, LogicalType type) {
    List<Schema> branches = schema.isUnion() ? schema.getTypes() : List.of(schema);
    int nullIndex = branches.indexOf(Schema.create(Schema.Type.NULL));
    Schema member = members(schema).stream().findFirst().orElse(schema);
    int index = branches.indexOf(member);
    Writing writing = members(schema).isEmpty() ? (value, out) -> {} : member(member, type);
    return (value, out) -> {
      if (value == null && nullIndex < 0) {
        throw new IllegalArgumentException(
            "a value is null, which the table's Avro schema does not allow there.");
      }
      if (schema.isUnion()) {
        out.writeIndex(value == null ? nullIndex : index);
      }
      if (value != null) {
        writing.write(value, out);
      }
    };
  }

  private Writing member(Schema schema, LogicalType type) {
    return switch (schema.getType()) {
      case BOOLEAN -> (value, out) -> out.writeBoolean((Boolean) value);
      case INT -> (value, out) -> out.writeInt(((Number) value).intValue());
      case LONG ->
          type.is(LogicalTypeFamily.TIMESTAMP)
              ? timestamp(logicalType(schema), type)
              : (value, out) -> out.writeLong((Long) value);
      case FLOAT -> (value, out) -> out.writeFloat((Float) value);
      case DOUBLE -> (value, out) -> out.writeDouble((Double) value);
      // The two have one encoding.
      case STRING, BYTES -> (value, out) -> out.writeBytes(bytes(value));
      case FIXED -> (value, out) -> out.writeFixed(fixed(value, schema.getFixedSize()));
      case ENUM -> (value, out) -> out.writeEnum(ordinal(schema, value.toString()));
      case ARRAY -> array(schema, type.getChildren().get(0));
      case MAP -> map(schema, type.getChildren().get(0), type.getChildren().get(1));
      default -> record(schema, (RowType) type, false);
    };
  }

  private static byte[] bytes(Object value) {
    if (value instanceof DecimalData decimal) {
      return decimal.toUnscaledBytes();
    }
    return value instanceof StringData text ? text.toBytes() : (byte[]) value;
  }

  private static byte[] fixed(Object value, int size) {
    byte[] bytes = bytes(value);
    if (value instanceof DecimalData ? bytes.length > size : bytes.length != size) {
      throw new IllegalArgumentException(
          "a value has %s bytes, and the table's Avro schema asks for %s."
              .formatted(bytes.length, size));
    }
    byte[] padded = new byte[size];
    Arrays.fill(padded, (byte) (bytes.length > 0 && bytes[0] < 0 ? -1 : 0));
    System.arraycopy(bytes, 0, padded, size - bytes.length, bytes.length);
    return padded;
  }

  private static int ordinal(Schema schema, String symbol) {
    if (!schema.hasEnumSymbol(symbol)) {
      throw new IllegalArgumentException(
          "'%s' is not one of %s.".formatted(symbol, schema.getEnumSymbols()));
    }
    return schema.getEnumOrdinal(symbol);
  }

  private Writing timestamp(String logical, LogicalType type) {
    long nanos = AvroTimes.unit(logical).getDuration().toNanos();
    ZoneId zone =
        logical.startsWith("local-") || type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
            ? ZoneOffset.UTC
            : columns.zone();
    return (value, out) -> {
      Instant instant = ((TimestampData) value).toLocalDateTime().atZone(zone).toInstant();
      out.writeLong(
          Math.addExact(
              Math.multiplyExact(instant.getEpochSecond(), 1_000_000_000 / nanos),
              instant.getNano() / nanos));
    };
  }

  private Writing array(Schema schema, LogicalType type) {
    NullableWriting element = value(schema.getElementType(), type);
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    return (value, out) -> {
      ArrayData array = (ArrayData) value;
      out.writeArrayStart();
      out.setItemCount(array.size());
      for (int i = 0; i < array.size(); i++) {
        out.startItem();
        element.write(getter.getElementOrNull(array, i), out);
      }
      out.writeArrayEnd();
    };
  }

  private Writing map(Schema schema, LogicalType keyType, LogicalType valueType) {
    NullableWriting writing = value(schema.getValueType(), valueType);
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(valueType.copy(true));
    return (value, out) -> {
      ArrayData keys = ((MapData) value).keyArray();
      ArrayData values = ((MapData) value).valueArray();
      out.writeMapStart();
      out.setItemCount(keys.size());
      for (int i = 0; i < keys.size(); i++) {
        out.startItem();
        out.writeBytes(bytes(NestedValues.key(keys, i, keyType)));
        writing.write(getter.getElementOrNull(values, i), out);
      }
      out.writeMapEnd();
    };
  }
}

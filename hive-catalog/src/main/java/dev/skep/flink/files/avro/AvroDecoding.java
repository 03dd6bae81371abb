package dev.skep.flink.files.avro;

import static dev.skep.flink.files.avro.AvroSchemas.members;
import static java.util.Objects.requireNonNull;

import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.NestedValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Plans how a file's bytes become Flink's values. The columns lead: what they do not want is
 * skipped, and no class that a schema names is loaded. Throughout, {@code written} is the file's
 * schema and {@code declared} is the table's own, which adds aliases and defaults.
 */
final class AvroDecoding {
  /** Reads one value. */
  interface Reading {
    @Nullable Object read(Decoder in) throws IOException;
  }

  private final FileColumns columns;
  private final AvroScalars scalars;

  AvroDecoding(FileColumns columns, AvroTimes times) {
    this.columns = columns;
    scalars = new AvroScalars(times, columns.zone());
  }

  Reading row(Schema written, @Nullable Schema declared) throws IOException {
    List<Schema> members = members(written);
    if (members.size() != 1 || members.get(0).getType() != Schema.Type.RECORD) {
      throw new IOException("its schema is not a record");
    }
    Reading record = record(members.get(0), declared, columns.wanted(), null);
    int tag = written.isUnion() ? written.getTypes().indexOf(members.get(0)) : -1;
    return tag < 0
        ? record
        : in ->
            in.readIndex() == tag
                ? record.read(in)
                : new GenericRowData(columns.wanted().getFieldCount());
  }

  private Reading value(Schema written, @Nullable Schema declared, LogicalType type, String column)
      throws IOException {
    List<Schema> candidates = declared == null ? List.of() : members(declared);
    boolean isUnion = columns.unions().contains(column) && NestedValues.isUnion(type);
    List<Reading> branches = new ArrayList<>();
    for (Schema branch : written.isUnion() ? written.getTypes() : List.of(written)) {
      if (branch.getType() == Schema.Type.NULL) {
        branches.add(in -> null);
        continue;
      }
      int position = members(written).indexOf(branch);
      int tag = declared == null ? position : tag(branch, position, candidates);
      Schema match = declared == null || tag < 0 ? null : candidates.get(tag);
      List<LogicalType> parts = type.getChildren();
      if (!isUnion) {
        branches.add(member(branch, match, type, column));
      } else if (tag < 0 || tag + 1 >= parts.size()) {
        branches.add(misfit(branch, type));
      } else {
        Reading member = member(branch, match, parts.get(tag + 1), column);
        branches.add(in -> NestedValues.union(tag, member.read(in), parts.size()));
      }
    }
    Reading[] each = branches.toArray(Reading[]::new);
    return written.isUnion() ? in -> each[in.readIndex()].read(in) : each[0];
  }

  /** The member of the table's union that takes one of the file's; -1 if none does. */
  private static int tag(Schema branch, int position, List<Schema> members) {
    return Stream.<IntPredicate>of(
            i -> members.get(i).getFullName().equals(branch.getFullName()),
            i -> i == position && members.get(i).getType() == branch.getType(),
            i ->
                SchemaCompatibility.checkReaderWriterCompatibility(members.get(i), branch).getType()
                    == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE)
        .flatMapToInt(fits -> IntStream.range(0, members.size()).filter(fits))
        .findFirst()
        .orElse(-1);
  }

  private Reading member(Schema written, @Nullable Schema match, LogicalType type, String column)
      throws IOException {
    Schema declared = match != null && match.getType() == written.getType() ? match : null;
    return switch (written.getType()) {
      case RECORD ->
          type instanceof RowType row
              ? record(written, declared, row, column)
              : misfit(written, type);
      case ARRAY ->
          type instanceof ArrayType array
              ? array(
                  array.getElementType(),
                  value(
                      written.getElementType(),
                      declared == null ? null : declared.getElementType(),
                      array.getElementType(),
                      column))
              : misfit(written, type);
      case MAP ->
          type instanceof MapType map
              ? map(
                  scalars.of(Schema.create(Schema.Type.STRING), null, map.getKeyType()),
                  value(
                      written.getValueType(),
                      declared == null ? null : declared.getValueType(),
                      map.getValueType(),
                      column))
              : misfit(written, type);
      default -> scalars.of(written, declared, type);
    };
  }

  /** It fails only at a value, since a null fits any type. */
  private static Reading misfit(Schema written, LogicalType type) {
    return in -> {
      throw new IllegalArgumentException(
          "the file has an Avro %s, which the table's type %s cannot hold. Give the column a type that can, or rewrite the file."
              .formatted(written.getType().getName(), type.asSummaryString()));
    };
  }

  private static Reading array(LogicalType type, Reading element) {
    Function<List<@Nullable Object>, ArrayData> arrays = NestedValues.arrays(type);
    return in -> {
      List<@Nullable Object> elements = new ArrayList<>();
      for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
        for (long i = 0; i < block; i++) {
          elements.add(element.read(in));
        }
      }
      return arrays.apply(elements);
    };
  }

  private static Reading map(Reading key, Reading value) {
    return in -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
        for (long i = 0; i < block; i++) {
          entries.put(key.read(in), value.read(in));
        }
      }
      return new GenericMapData(entries);
    };
  }

  /** The column is null for a whole row, whose fields are the columns. */
  private Reading record(
      Schema written, @Nullable Schema declared, RowType type, @Nullable String column)
      throws IOException {
    List<Schema.Field> fields = written.getFields();
    Reading[] readings = new Reading[fields.size()];
    int[] targets = new int[fields.size()];
    Arrays.fill(targets, -1);
    @Nullable Object[] absent = new Object[type.getFieldCount()];
    for (int i = 0; i < absent.length; i++) {
      String name = type.getFields().get(i).getName();
      String within = column == null ? name : column;
      Schema.Field own = declared == null ? null : AvroSchemas.field(declared, name);
      Schema.Field source = source(written, own, name);
      if (source == null) {
        absent[i] =
            own != null
                ? defaultOf(own, type.getTypeAt(i), within)
                : column == null ? columns.absent(i) : null;
      } else if (targets[source.pos()] >= 0) {
        throw new IOException(
            "in the column %s, two fields of the table's schema stand for the file's %s. Remove the alias."
                .formatted(within, source.name()));
      } else {
        targets[source.pos()] = i;
        readings[source.pos()] =
            value(source.schema(), own == null ? null : own.schema(), type.getTypeAt(i), within);
      }
    }
    return in -> {
      GenericRowData row = GenericRowData.of(absent);
      for (int i = 0; i < targets.length; i++) {
        try {
          if (targets[i] < 0) {
            GenericDatumReader.skip(fields.get(i).schema(), in);
          } else {
            row.setField(targets[i], readings[i].read(in));
          }
        } catch (RuntimeException e) {
          throw column != null ? e : failure(fields.get(i).name(), e);
        }
      }
      return row;
    };
  }

  /** It has no cause, since SQL clients show only the innermost message. */
  private static RuntimeException failure(String column, RuntimeException cause) {
    return new IllegalArgumentException(
        "in the column %s, %s".formatted(column, cause.getMessage()));
  }

  private static Schema.@Nullable Field source(
      Schema written, Schema.@Nullable Field own, String name) {
    return (own == null
            ? Stream.of(name)
            : Stream.concat(Stream.of(own.name()), own.aliases().stream()))
        .map(each -> AvroSchemas.field(written, each))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Object defaultOf(Schema.Field field, LogicalType type, String column)
      throws IOException {
    Schema schema = field.schema();
    if (field.hasDefaultValue()
        ? JsonProperties.NULL_VALUE.equals(field.defaultVal())
        : schema.isNullable()) {
      return null;
    }
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<>(schema)
          .write(
              requireNonNull(GenericData.get().getDefaultValue(field)),
              EncoderFactory.get().directBinaryEncoder(bytes, null));
      return new AvroDecoding(columns, AvroTimes.standard(columns.zone()))
          .value(schema, schema, type, column)
          .read(DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));
    } catch (RuntimeException e) {
      throw new IOException(
          "in the column %s, the file lacks the field %s, which has no usable default. Give it one in the table's Avro schema."
              .formatted(column, field.name()));
    }
  }
}

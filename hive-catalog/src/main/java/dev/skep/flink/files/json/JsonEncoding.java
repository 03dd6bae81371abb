package dev.skep.flink.files.json;

import static dev.skep.flink.format.Rows.lower;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.Values;
import dev.skep.flink.files.text.LineFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Writes a row as one JSON object. */
public final class JsonEncoding implements LineFormat.Encoder {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private interface Writing {
    void write(Object value, JsonGenerator out) throws IOException;
  }

  private final JsonDialect dialect;
  private final ZoneId zone;
  private final Writing row;

  /** Fails for a column that JSON cannot hold. */
  public JsonEncoding(JsonDialect dialect, FileColumns columns) {
    this.dialect = dialect;
    zone = columns.zone();
    row = fields(columns.wanted(), "");
  }

  @Override
  public void encode(RowData value, OutputStream line) throws IOException {
    try (JsonGenerator out = JSON.createGenerator(line)) {
      row.write(value, out);
    }
  }

  private static void write(@Nullable Object value, Writing writing, JsonGenerator out)
      throws IOException {
    if (value == null) {
      out.writeNull();
    } else {
      writing.write(value, out);
    }
  }

  private Writing value(LogicalType type, String path) {
    List<LogicalType> parts = type.getChildren();
    return switch (type.getTypeRoot()) {
      case ROW -> fields((RowType) type, path + ".");
      case ARRAY -> array(parts.get(0), path);
      case MAP -> map(parts.get(0), parts.get(1), path);
      case BOOLEAN -> (value, out) -> out.writeBoolean((Boolean) value);
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          (value, out) -> out.writeNumber(((Number) value).longValue());
      case FLOAT -> (value, out) -> out.writeNumber((float) value);
      case DOUBLE -> (value, out) -> out.writeNumber((double) value);
      case DECIMAL ->
          (value, out) -> out.writeNumber(((DecimalData) value).toBigDecimal().toPlainString());
      default -> (value, out) -> out.writeString(dialect.text(value, type, path, zone));
    };
  }

  private Writing fields(RowType type, String prefix) {
    List<String> keys = new ArrayList<>();
    List<RowData.FieldGetter> getters = new ArrayList<>();
    List<Writing> writings = new ArrayList<>();
    for (RowType.RowField field : type.getFields()) {
      String name = lower(field.getName());
      getters.add(NestedValues.getter(field.getType(), keys.size()));
      keys.add(dialect.key(prefix + name, name));
      writings.add(value(field.getType(), prefix + name));
    }
    return (value, out) -> {
      out.writeStartObject();
      for (int i = 0; i < keys.size(); i++) {
        out.writeFieldName(keys.get(i));
        write(getters.get(i).getFieldOrNull((RowData) value), writings.get(i), out);
      }
      out.writeEndObject();
    };
  }

  private Writing array(LogicalType type, String path) {
    Writing element = value(type, path);
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    return (value, out) -> {
      ArrayData array = (ArrayData) value;
      out.writeStartArray();
      for (int i = 0; i < array.size(); i++) {
        write(getter.getElementOrNull(array, i), element, out);
      }
      out.writeEndArray();
    };
  }

  private Writing map(LogicalType keyType, LogicalType valueType, String path) {
    if (keyType.isAnyOf(LogicalTypeFamily.CONSTRUCTED, LogicalTypeFamily.BINARY_STRING)) {
      throw new ValidationException(
          "JSON cannot hold the column %s, since %s cannot be a key of an object. Use Parquet or ORC."
              .formatted(path, keyType.asSummaryString()));
    }
    Writing writing = value(valueType, path);
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(valueType.copy(true));
    return (value, out) -> {
      ArrayData keys = ((MapData) value).keyArray();
      ArrayData values = ((MapData) value).valueArray();
      out.writeStartObject();
      for (int i = 0; i < keys.size(); i++) {
        out.writeFieldName(Values.format(NestedValues.key(keys, i, keyType), keyType));
        write(getter.getElementOrNull(values, i), writing, out);
      }
      out.writeEndObject();
    };
  }
}

package dev.skep.flink.files.json;

import static dev.skep.flink.format.Rows.lower;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Makes rows of the wanted columns from JSON, and skips the other keys. */
public final class JsonDecoding {
  /** Reads the value that starts at the parser's token, and stops at its last token. */
  private interface Reading {
    @Nullable Object read(JsonParser in) throws IOException;
  }

  private final JsonDialect dialect;
  private final FileColumns columns;
  private final Fields row;

  public JsonDecoding(JsonDialect dialect, FileColumns columns) {
    requireNoUnion(columns);
    this.dialect = dialect;
    this.columns = columns;
    row = new Fields(columns.wanted(), columns.all(), "");
  }

  private static void requireNoUnion(FileColumns columns) {
    for (String column : columns.wanted().getFieldNames()) {
      if (columns.unions().contains(column)) {
        throw new ValidationException(
            "JSON cannot hold the column %s, which has a union. Use a struct.".formatted(column));
      }
    }
  }

  /**
   * Reads the row that starts at the parser's token.
   *
   * @throws IllegalArgumentException if a value does not fit its column
   */
  public RowData row(JsonParser in) throws IOException {
    return row.read(in);
  }

  private Reading value(LogicalType type, String path) {
    List<LogicalType> parts = type.getChildren();
    Reading reading =
        switch (type.getTypeRoot()) {
          case ROW -> new Fields((RowType) type, ((RowType) type).getFieldNames(), path + ".");
          case ARRAY -> array(type, value(parts.get(0), path));
          case MAP -> map(type, value(parts.get(1), path));
          default -> in -> dialect.read(in, type, path, columns.zone());
        };
    boolean mayBeBlank = dialect.hasLooseShapes() && !parts.isEmpty();
    return in ->
        in.hasToken(JsonToken.VALUE_NULL) || (mayBeBlank && in.getText().isBlank())
            ? null
            : reading.read(in);
  }

  private Reading array(LogicalType type, Reading element) {
    Function<List<@Nullable Object>, ArrayData> arrays =
        NestedValues.arrays(type.getChildren().get(0));
    return in -> {
      List<@Nullable Object> elements = new ArrayList<>();
      if (in.isExpectedStartArrayToken()) {
        while (in.nextToken() != JsonToken.END_ARRAY) {
          elements.add(element.read(in));
        }
      } else if (dialect.hasLooseShapes()) {
        elements.add(element.read(in));
      } else {
        throw JsonValues.misfit(in, type);
      }
      return arrays.apply(elements);
    };
  }

  private Reading map(LogicalType type, Reading value) {
    LogicalType keyType = type.getChildren().get(0);
    return in -> {
      if (!in.isExpectedStartObjectToken()) {
        throw JsonValues.misfit(in, type);
      }
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (String name; (name = in.nextFieldName()) != null; ) {
        Object key =
            keyType.is(LogicalTypeFamily.BINARY_STRING)
                ? null
                : Values.parse(name, keyType, columns.zone());
        Object checked = JsonValues.required(key, in, keyType);
        in.nextToken();
        entries.put(checked, value.read(in));
      }
      return new GenericMapData(entries);
    };
  }

  /** Reads an object into a row. */
  private final class Fields implements Reading {
    private final RowType type;
    private final boolean areColumns;
    private final Map<String, Integer> positions = new HashMap<>();

    /** For each of the table's fields, its place in the row; -1 if it is not wanted. */
    private final int[] targets;

    private final List<Reading> readings = new ArrayList<>();
    private final Map<Integer, @Nullable Object> absent = new HashMap<>();

    Fields(RowType type, List<String> names, String prefix) {
      this.type = type;
      areColumns = prefix.isEmpty();
      targets = names.stream().mapToInt(type::getFieldIndex).toArray();
      for (int i = 0; i < names.size(); i++) {
        String name = lower(names.get(i));
        Integer other = positions.put(dialect.comparable(dialect.key(prefix + name, name)), i);
        if (other != null) {
          throw new ValidationException(
              "The fields %s and %s have the same JSON key. Keep one of them."
                  .formatted(prefix + names.get(other), prefix + name));
        }
      }
      type.getFields()
          .forEach(field -> readings.add(value(field.getType(), prefix + lower(field.getName()))));
    }

    @Override
    public GenericRowData read(JsonParser in) throws IOException {
      GenericRowData read = new GenericRowData(readings.size());
      boolean[] isFound = new boolean[readings.size()];
      if (in.isExpectedStartObjectToken()) {
        for (String key; (key = in.nextFieldName()) != null; ) {
          Integer position = positions.get(dialect.comparable(key));
          in.nextToken();
          field(in, position != null ? position : dialect.unknown(key), read, isFound);
        }
      } else if (in.isExpectedStartArrayToken() && dialect.hasLooseShapes()) {
        for (int position = 0; in.nextToken() != JsonToken.END_ARRAY; position++) {
          field(in, position, read, isFound);
        }
      } else {
        throw JsonValues.misfit(in, type);
      }
      for (int i = 0; areColumns && !columns.defaults().isEmpty() && i < isFound.length; i++) {
        if (!isFound[i]) {
          read.setField(i, absent.computeIfAbsent(i, columns::absent));
        }
      }
      return read;
    }

    private void field(JsonParser in, int position, GenericRowData read, boolean[] isFound)
        throws IOException {
      int target = position >= 0 && position < targets.length ? targets[position] : -1;
      if (target < 0) {
        in.skipChildren();
        return;
      }
      isFound[target] = true;
      JsonStreamContext around =
          in.currentToken().isStructStart()
              ? in.getParsingContext().getParent()
              : in.getParsingContext();
      try {
        read.setField(target, readings.get(target).read(in));
      } catch (IllegalArgumentException e) {
        if (!dialect.forgivesFields()) {
          throw !areColumns
              ? e
              : new IllegalArgumentException(
                  "in the column %s, %s"
                      .formatted(type.getFieldNames().get(target), e.getMessage()));
        }
        while (!in.getParsingContext().equals(around)) {
          requireNonNull(in.nextToken());
        }
      }
    }
  }
}

package dev.skep.flink.files.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.ValueParser;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Makes parsers for the values of delimited text, nested ones too. One thread uses them. */
final class TextCells {
  private final TextSyntax syntax;
  private final ZoneId zone;
  private final byte[] nullBytes;
  private final int escape;

  TextCells(TextSyntax syntax, ZoneId zone) {
    this.syntax = syntax;
    this.zone = zone;
    nullBytes = syntax.nullBytes();
    escape = syntax.escape();
  }

  ValueParser column(LogicalType type, boolean hasUnion) {
    return nullable(type, 1, hasUnion);
  }

  private ValueParser nullable(LogicalType type, int level, boolean hasUnion) {
    ValueParser parser =
        type.getChildren().isEmpty() ? scalar(type) : nested(type, level, hasUnion);
    return (bytes, start, end) ->
        end - start == nullBytes.length
                && Arrays.equals(bytes, start, end, nullBytes, 0, nullBytes.length)
            ? null
            : parser.parse(bytes, start, end);
  }

  private ValueParser nested(LogicalType type, int level, boolean hasUnion) {
    boolean isMap = type.is(LogicalTypeRoot.MAP);
    ValueParser[] parts =
        type.getChildren().stream()
            .map(part -> nullable(part, level + (isMap ? 2 : 1), hasUnion))
            .toArray(ValueParser[]::new);
    byte separator = syntax.separator(level);
    if (isMap) {
      return map(separator, syntax.separator(level + 1), parts[0], parts[1]);
    }
    if (type.is(LogicalTypeRoot.ARRAY)) {
      return array(separator, type.getChildren().get(0), parts[0]);
    }
    return hasUnion && NestedValues.isUnion(type) ? union(separator, parts) : row(separator, parts);
  }

  private ValueParser array(byte separator, LogicalType type, ValueParser element) {
    Function<List<@Nullable Object>, ArrayData> arrays = NestedValues.arrays(type);
    List<@Nullable Object> elements = new ArrayList<>();
    return (bytes, start, end) -> {
      elements.clear();
      for (int at = start, stop; start < end && at <= end; at = stop + 1) {
        stop = find(separator, bytes, at, end);
        elements.add(element.parse(bytes, at, stop));
      }
      return arrays.apply(elements);
    };
  }

  private ValueParser map(byte separator, byte afterKey, ValueParser key, ValueParser value) {
    return (bytes, start, end) -> {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int at = start, stop; start < end && at <= end; at = stop + 1) {
        stop = find(separator, bytes, at, end);
        int keyEnd = find(afterKey, bytes, at, stop);
        put(
            map,
            key.parse(bytes, at, keyEnd),
            keyEnd == stop ? null : value.parse(bytes, keyEnd + 1, stop));
      }
      return new GenericMapData(map);
    };
  }

  /** As in Hive, a null key is dropped, and the first of equal keys wins. */
  static void put(Map<Object, @Nullable Object> map, @Nullable Object key, @Nullable Object value) {
    boolean isTaken =
        key instanceof byte[] binary
            ? map.keySet().stream().anyMatch(other -> Arrays.equals(binary, (byte[]) other))
            : map.containsKey(key);
    if (key != null && !isTaken) {
      map.put(key, value);
    }
  }

  private ValueParser row(byte separator, ValueParser[] fields) {
    int rest = syntax.lastTakesRest() ? fields.length - 1 : -1;
    return (bytes, start, end) -> {
      GenericRowData row = new GenericRowData(fields.length);
      for (int i = 0, at = start, stop; i < fields.length && at <= end; i++, at = stop + 1) {
        stop = i == rest ? end : find(separator, bytes, at, end);
        row.setField(i, fields[i].parse(bytes, at, stop));
      }
      return row;
    };
  }

  private ValueParser union(byte separator, ValueParser[] tagAndMembers) {
    return (bytes, start, end) -> {
      int stop = find(separator, bytes, start, end);
      return tagAndMembers[0].parse(bytes, start, stop) instanceof Byte tag
              && tag >= 0
              && tag + 1 < tagAndMembers.length
          ? NestedValues.union(
              tag,
              stop == end ? null : tagAndMembers[tag + 1].parse(bytes, stop + 1, end),
              tagAndMembers.length)
          : null;
    };
  }

  /** The first separator that is not escaped, or else the end. */
  int find(byte separator, byte[] bytes, int start, int end) {
    if (escape < 0) {
      return Bytes.indexOf(separator, bytes, start, end);
    }
    for (int at = start; ; at += 2) {
      at = Bytes.indexOfEither(separator, (byte) escape, bytes, at, end);
      if (at == end || bytes[at] == separator) {
        return at;
      }
    }
  }

  private ValueParser scalar(LogicalType type) {
    ValueParser parser = unescapedScalar(type);
    if (escape < 0) {
      return parser;
    }
    ByteSink plain = new ByteSink();
    return (bytes, start, end) -> {
      if (Bytes.indexOf((byte) escape, bytes, start, end) == end) {
        return parser.parse(bytes, start, end);
      }
      plain.size = 0;
      for (int at = start; at < end; at++) {
        boolean isEscaped = bytes[at] == (byte) escape && at + 1 < end;
        byte next = bytes[isEscaped ? ++at : at];
        plain.write(isEscaped && next == 'n' ? '\n' : isEscaped && next == 'r' ? '\r' : next);
      }
      return parser.parse(plain.bytes, 0, plain.size);
    };
  }

  private ValueParser unescapedScalar(LogicalType type) {
    ValueParser usual = ValueParser.of(type, zone);
    if (type.is(LogicalTypeFamily.BINARY_STRING) && syntax.hasBase64()) {
      return TextCells::base64;
    }
    if (type.is(LogicalTypeRoot.BOOLEAN) && syntax.hasShortBooleans()) {
      return (bytes, start, end) ->
          switch (end - start == 1 ? bytes[start] : 0) {
            case 't', 'T', '1' -> true;
            case 'f', 'F', '0' -> false;
            default -> usual.parse(bytes, start, end);
          };
    }
    TimestampFormats formats = syntax.timestampFormats();
    return type.is(LogicalTypeFamily.TIMESTAMP) && !formats.isEmpty()
        ? (bytes, start, end) ->
            formats.parse(new String(bytes, start, end - start, UTF_8), type, zone)
        : usual;
  }

  private static byte[] base64(byte[] bytes, int start, int end) {
    byte[] text = Arrays.copyOfRange(bytes, start, end);
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException notBase64) {
      return text;
    }
  }
}

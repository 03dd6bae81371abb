package dev.skep.flink.files.text;

import static dev.skep.flink.files.text.SyncedFile.varInt;
import static dev.skep.flink.files.text.SyncedFile.varLong;

import dev.skep.flink.files.Calendars;
import dev.skep.flink.files.NestedValues;
import dev.skep.flink.files.ValueParser;
import dev.skep.flink.files.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of {@code LazyBinaryColumnarSerDe}. They do not say their types.
 *
 * @param writersZone the one in which the writer turned a TIMESTAMP into an instant
 * @param isHybrid whether the writer counted days in the calendar of {@code java.sql.Date}
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps an array, and none is a slice.
record BinaryCells(ZoneId writersZone, boolean isHybrid, ZoneId zone) {
  /** An empty cell is null, so the empty string is this byte, which no UTF-8 starts with. */
  private static final byte EMPTY_STRING = (byte) 0xBF;

  /** Above the 38 of Hive's types, and low enough to be rounded quickly. */
  private static final int MOST_PLACES = 1000;

  private interface Decoder {
    @Nullable Object read(ByteBuffer from);
  }

  ValueParser column(LogicalType type, boolean hasUnion) {
    Decoder decoder = whole(type, hasUnion);
    boolean isString = type.is(LogicalTypeFamily.CHARACTER_STRING);
    // A row may have more fields than the table has now.
    boolean isScalar = type.getChildren().isEmpty();
    return (bytes, start, end) -> {
      if (start == end) {
        return null;
      }
      boolean isEmpty = isString && end - start == 1 && bytes[start] == EMPTY_STRING;
      ByteBuffer cell = ByteBuffer.wrap(bytes, start, isEmpty ? 0 : end - start);
      try {
        Object value = decoder.read(cell);
        if (isScalar && cell.hasRemaining()) {
          throw notOf(type);
        }
        return value;
      } catch (BufferUnderflowException
          | IndexOutOfBoundsException
          | ArithmeticException
          | NumberFormatException
          | DateTimeException e) {
        throw notOf(type);
      }
    };
  }

  private static IllegalArgumentException notOf(LogicalType type) {
    return new IllegalArgumentException(
        "a cell is no %s. Give the column the type, and the table the SerDe, that the file was written with."
            .formatted(type.copy(true).asSummaryString()));
  }

  /** For a value that ends where the buffer ends. */
  private Decoder whole(LogicalType type, boolean hasUnion) {
    List<Decoder> parts = type.getChildren().stream().map(part -> nested(part, hasUnion)).toList();
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> from -> from.get() != 0;
      case TINYINT -> ByteBuffer::get;
      case SMALLINT -> ByteBuffer::getShort;
      case INTEGER, BIGINT -> from -> Values.of(varLong(from), type, zone);
      case FLOAT -> ByteBuffer::getFloat;
      case DOUBLE -> ByteBuffer::getDouble;
      case DECIMAL -> from -> Values.of(decimal(from), type, zone);
      case DATE -> from -> isHybrid ? Calendars.fromHybridDay(varInt(from)) : varInt(from);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> from -> Values.of(instant(from), type, zone);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> {
        TimeZone oldZone = TimeZone.getTimeZone(writersZone);
        yield from ->
            Values.of(
                isHybrid
                    ? Calendars.fromHybridInstant(instant(from), oldZone)
                    : LocalDateTime.ofInstant(instant(from), writersZone),
                type,
                zone);
      }
      case ARRAY -> {
        Function<List<@Nullable Object>, ArrayData> arrays =
            NestedValues.arrays(type.getChildren().get(0));
        yield from -> arrays.apply(Arrays.asList(elements(from, parts)));
      }
      case MAP -> from -> map(elements(from, parts));
      case ROW ->
          hasUnion && NestedValues.isUnion(type)
              ? from -> union(from, parts)
              : from -> row(from, parts);
      default -> {
        ValueParser parser = ValueParser.of(type, zone);
        yield from -> {
          int start = from.position();
          return parser.parse(from.array(), start, from.position(from.limit()).position());
        };
      }
    };
  }

  /** Within another value, a string or a nested value starts with its length. */
  private Decoder nested(LogicalType type, boolean hasUnion) {
    Decoder whole = whole(type, hasUnion);
    if (type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)) {
      return from -> whole.read(take(from, varInt(from)));
    }
    return type.getChildren().isEmpty() ? whole : from -> whole.read(take(from, from.getInt()));
  }

  private static ByteBuffer take(ByteBuffer from, int length) {
    if (length < 0 || length > from.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer part = ByteBuffer.wrap(from.array(), from.position(), length);
    from.position(part.limit());
    return part;
  }

  /** A count, a bit for each value that says it is not null, and those values. */
  private static @Nullable Object[] elements(ByteBuffer from, List<Decoder> inTurn) {
    int count = Math.multiplyExact(varInt(from), inTurn.size());
    ByteBuffer present = take(from, count < 0 ? count : Math.addExact(count, 7) / 8);
    @Nullable Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      if ((present.get(present.position() + i / 8) >> (i % 8) & 1) != 0) {
        values[i] = inTurn.get(i % inTurn.size()).read(from);
      }
    }
    return values;
  }

  private static GenericMapData map(@Nullable Object[] keysAndValues) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      TextCells.put(map, keysAndValues[i], keysAndValues[i + 1]);
    }
    return new GenericMapData(map);
  }

  /** A byte before every eight fields says which are not null. */
  private static GenericRowData row(ByteBuffer from, List<Decoder> fields) {
    GenericRowData row = new GenericRowData(fields.size());
    for (int i = 0, present = 0; i < fields.size() && from.hasRemaining(); i++) {
      present = i % 8 == 0 ? from.get() : present >> 1;
      if ((present & 1) != 0) {
        row.setField(i, fields.get(i).read(from));
      }
    }
    return row;
  }

  private static Object union(ByteBuffer from, List<Decoder> tagAndMembers) {
    int tag = from.get() & 0xFF;
    Decoder member = tagAndMembers.get(tag + 1);
    return NestedValues.union(
        tag, from.hasRemaining() ? member.read(from) : null, tagAndMembers.size());
  }

  private static BigDecimal decimal(ByteBuffer from) {
    int scale = varInt(from);
    if (scale < -MOST_PLACES || scale > MOST_PLACES) {
      throw new ArithmeticException();
    }
    ByteBuffer digits = take(from, varInt(from));
    return new BigDecimal(
        new BigInteger(Arrays.copyOfRange(digits.array(), digits.position(), digits.limit())),
        scale);
  }

  /**
   * The low 31 bits of the seconds. If their sign bit is set, the nanoseconds follow with their
   * nine digits reversed. If those are negative, the high bits of the seconds follow.
   */
  private static Instant instant(ByteBuffer from) {
    int low = from.getInt();
    long seconds = low & Integer.MAX_VALUE;
    long reversed = low < 0 ? varLong(from) : 0;
    if (reversed < 0) {
      reversed = ~reversed;
      seconds |= varLong(from) << 31;
    }
    long nanos = 0;
    for (int digit = 0; digit < 9; digit++, reversed /= 10) {
      nanos = nanos * 10 + reversed % 10;
    }
    return Instant.ofEpochSecond(seconds, nanos);
  }
}

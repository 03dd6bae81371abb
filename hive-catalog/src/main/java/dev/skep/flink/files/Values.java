package dev.skep.flink.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Locale;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a file holds into Flink's value for the column's type, which may have changed since
 * the file was written.
 */
public final class Values {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);

  private static final int SHOWN = 60;

  private Values() {}

  /**
   * Converts one value of a typed file. As in Hive, a number is rounded to a FLOAT, DOUBLE or
   * DECIMAL, and anything becomes a string. Otherwise nothing may be lost.
   *
   * @param held a Boolean, Long, Float, Double, BigDecimal, byte[], LocalDate, LocalDateTime or
   *     Instant
   * @throws IllegalArgumentException if the type cannot hold it. The caller adds file and column
   */
  public static Object of(Object held, LogicalType type, ZoneId zone) {
    Object value =
        switch (type.getTypeRoot()) {
          case BOOLEAN ->
              held instanceof byte[] text
                  ? parse(text, type, zone)
                  : held instanceof Boolean ? held : null;
          case TINYINT ->
              whole(held) instanceof Long n && n == n.byteValue() ? (Object) n.byteValue() : null;
          case SMALLINT ->
              whole(held) instanceof Long n && n == n.shortValue() ? (Object) n.shortValue() : null;
          case INTEGER ->
              whole(held) instanceof Long n && n == n.intValue() ? (Object) n.intValue() : null;
          case BIGINT -> whole(held);
          case FLOAT, DOUBLE -> floating(held, type, zone);
          case DECIMAL -> decimal(held, type);
          case CHAR -> StringData.fromString(unpadded(text(held, zone)));
          case VARCHAR ->
              held instanceof byte[] bytes
                  ? StringData.fromBytes(bytes)
                  : StringData.fromString(text(held, zone));
          case BINARY, VARBINARY -> held instanceof byte[] ? held : null;
          case DATE -> date(held, type, zone);
          case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
              held instanceof byte[] text
                  ? parse(text, type, zone)
                  : timestamp(
                      held instanceof LocalDate day ? day.atStartOfDay() : held, type, zone);
          default -> null;
        };
    if (value == null) {
      String text = text(held, zone);
      throw new IllegalArgumentException(
          "the file has the %s '%s', which the table's type %s cannot hold. Give the column a type that can, or rewrite the file."
              .formatted(
                  kind(held),
                  text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text,
                  type.copy(true).asSummaryString()));
    }
    return value;
  }

  private static String kind(Object held) {
    if (held instanceof Number) {
      return held instanceof Long
          ? "integer"
          : held instanceof BigDecimal ? "decimal" : "floating-point number";
    }
    if (held instanceof Temporal) {
      return held instanceof LocalDate ? "date" : "timestamp";
    }
    return held instanceof Boolean ? "boolean" : "string or binary";
  }

  private static String text(Object held, ZoneId zone) {
    if (held instanceof byte[] bytes) {
      return new String(bytes, UTF_8);
    }
    if (held instanceof BigDecimal number) {
      return number.toPlainString();
    }
    Object local = held instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : held;
    return local instanceof LocalDateTime time ? TIMESTAMP.format(time) : local.toString();
  }

  /** Null unless it is a finite number, or the text of one. */
  private static @Nullable BigDecimal number(Object held) {
    if (held instanceof BigDecimal number) {
      return number;
    }
    if (held instanceof byte[] text) {
      return TextNumbers.number(new String(text, UTF_8));
    }
    return held instanceof Number ? TextNumbers.number(held.toString()) : null;
  }

  private static @Nullable Object whole(Object held) {
    if (held instanceof Long) {
      return held;
    }
    BigDecimal number = number(held);
    try {
      return number == null ? null : number.longValueExact();
    } catch (ArithmeticException fractionOrOverflow) {
      return null;
    }
  }

  private static @Nullable Object floating(Object held, LogicalType type, ZoneId zone) {
    if (!(held instanceof Number number)) {
      return held instanceof byte[] text ? parse(text, type, zone) : null;
    }
    if (type.is(LogicalTypeRoot.DOUBLE)) {
      return number.doubleValue();
    }
    Float narrow = number.floatValue();
    return narrow.isInfinite() && Double.isFinite(number.doubleValue()) ? null : narrow;
  }

  private static @Nullable DecimalData decimal(Object held, LogicalType type) {
    BigDecimal number = number(held);
    return number == null
        ? null
        : DecimalData.fromBigDecimal(
            number, LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
  }

  private static @Nullable Object date(Object held, LogicalType type, ZoneId zone) {
    if (held instanceof byte[] text) {
      return parse(text, type, zone);
    }
    Object local = held instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : held;
    if (local instanceof LocalDateTime time && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      local = time.toLocalDate();
    }
    return local instanceof LocalDate day ? (Object) Math.toIntExact(day.toEpochDay()) : null;
  }

  /** Reads a partition's value. Hive casts those, which differs from text in two ways. */
  public static @Nullable Object ofPartition(String text, LogicalType type, ZoneId zone) {
    if (type.is(LogicalTypeRoot.BOOLEAN)) {
      return !text.matches("(?i)false|no|off|0|");
    }
    return type.is(LogicalTypeFamily.INTEGER_NUMERIC) && text.contains(".")
        ? null
        : parse(text, type, zone);
  }

  /** Reads a value of a text file. As in Hive, a malformed one is null. */
  public static @Nullable Object parse(String text, LogicalType type, ZoneId zone) {
    return parse(text.getBytes(UTF_8), type, zone);
  }

  private static @Nullable Object parse(byte[] text, LogicalType type, ZoneId zone) {
    return ValueParser.of(type, zone).parse(text, 0, text.length);
  }

  /** What {@link #parse} reads. */
  public static String format(Object value, LogicalType type) {
    return switch (type.getTypeRoot()) {
      case CHAR -> unpadded(value.toString());
      case BINARY, VARBINARY -> {
        String text = new String((byte[]) value, UTF_8);
        if (!Arrays.equals(text.getBytes(UTF_8), (byte[]) value)) {
          throw new IllegalArgumentException(
              "A binary partition value is not UTF-8, so it has no name. Use a STRING key, with the"
                  + " value in hex or Base64.");
        }
        yield text;
      }
      case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          TIMESTAMP.format(((TimestampData) value).toLocalDateTime());
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          TIMESTAMP.format(((TimestampData) value).toLocalDateTime()) + " UTC";
      default -> value.toString();
    };
  }

  /** Some writers pad a CHAR and some do not, and Flink would take the spaces for a difference. */
  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  static @Nullable TimestampData timestamp(Object held, LogicalType type, ZoneId zone) {
    boolean isInstant = type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
    LocalDateTime time;
    if (held instanceof Instant instant) {
      time = LocalDateTime.ofInstant(instant, isInstant ? ZoneOffset.UTC : zone);
    } else if (held instanceof LocalDateTime local) {
      time =
          isInstant
              ? LocalDateTime.ofInstant(local.atZone(zone).toInstant(), ZoneOffset.UTC)
              : local;
    } else {
      return null;
    }
    int step = (int) Math.pow(10, 9 - LogicalTypeChecks.getPrecision(type));
    return TimestampData.fromLocalDateTime(
        time.minusNanos(time.get(ChronoField.NANO_OF_SECOND) % step));
  }
}

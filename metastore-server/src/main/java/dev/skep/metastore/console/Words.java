package dev.skep.metastore.console;

import static java.util.stream.Collectors.joining;

import dev.skep.metastore.catalog.browse.Amount;
import dev.skep.metastore.config.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers, sizes and times as pages show them. */
public final class Words {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private static final String DASH = "–";

  private Words() {}

  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Such as "1 table" and "1,200 tables". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** A dash for what is not known. */
  public static String numberOrDash(@Nullable Long value) {
    return value == null ? DASH : number(value);
  }

  public static String bytesOrDash(@Nullable Long value) {
    return value == null ? DASH : bytes(value);
  }

  /** What goes before a size that is not the whole, present one. */
  public static String before(Amount.State state) {
    return switch (state) {
      case PARTIAL -> "at least ";
      case EARLIER -> "earlier ";
      case WHOLE, PENDING -> "";
    };
  }

  /** The text with a capital at its start. */
  public static String capital(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  /** Without its secrets, and empty for none. */
  public static String comment(@Nullable String text) {
    return text == null ? "" : Secrets.hideIn(text);
  }

  /** A value such as a delimiter, which would otherwise show as nothing, in escapes. */
  public static String visible(String value) {
    return value.chars().allMatch(sign -> sign <= ' ')
        ? value.chars().mapToObj("\\u%04x"::formatted).collect(joining())
        : value;
  }

  /** The start of a long text. */
  public static String start(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + "…";
  }

  public static String bytes(long value) {
    int power = value < 1024 ? 0 : (63 - Long.numberOfLeadingZeros(value)) / 10;
    return power == 0
        ? value + " B"
        : String.format(
            Locale.ROOT, "%.1f %siB", value / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
  }

  public static String time(Instant when) {
    return TIME.format(when);
  }

  /** Such as "3 hours ago" and "in 6 days". */
  public static String fromNow(Instant when) {
    Duration age = Duration.between(when, Instant.now());
    Duration span = age.abs();
    if (span.toMinutes() == 0) {
      return age.toSeconds() < -2 ? "in under a minute" : "just now";
    }
    String amount =
        span.toHours() == 0
            ? count(span.toMinutes(), "minute")
            : span.toDays() < 2 ? count(span.toHours(), "hour") : count(span.toDays(), "day");
    return age.isNegative() ? "in " + amount : amount + " ago";
  }

  /** A share of a whole, for an SVG's attribute. */
  public static String percent(double part, double whole) {
    return String.format(Locale.ROOT, "%.2f%%", whole <= 0 ? 0 : 100 * part / whole);
  }
}

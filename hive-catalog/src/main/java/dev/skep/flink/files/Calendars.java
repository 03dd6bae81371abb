package dev.skep.flink.files;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/**
 * Converts between Flink's calendar, which is Gregorian for all time, and the hybrid one of {@code
 * java.sql.Date}, which is Julian before 1582-10-15. A converted value keeps its year, month, day
 * and time, which are what its writer meant. Days count from 1970-01-01.
 */
public final class Calendars {
  /** 1582-10-15, from which the calendars agree. */
  public static final int FIRST_GREGORIAN_DAY = -141_427;

  private static final long MILLIS_PER_DAY = 86_400_000;

  private Calendars() {}

  /** The 29th of February that only the Julian calendar has is the 1st of March, as in Spark. */
  public static int fromHybridDay(int day) {
    if (day >= FIRST_GREGORIAN_DAY) {
      return day;
    }
    GregorianCalendar hybrid = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
    hybrid.setTimeInMillis(day * MILLIS_PER_DAY);
    int year = hybrid.get(GregorianCalendar.YEAR);
    return (int)
        LocalDate.of(
                hybrid.get(GregorianCalendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                hybrid.get(GregorianCalendar.MONTH) + 1,
                1)
            .plusDays(hybrid.get(GregorianCalendar.DAY_OF_MONTH) - 1L)
            .toEpochDay();
  }

  /** Converts the day of a time that was counted in the hybrid calendar, without a zone. */
  public static LocalDateTime fromHybridTime(LocalDateTime time) {
    long day = time.toLocalDate().toEpochDay();
    return day >= FIRST_GREGORIAN_DAY
        ? time
        : LocalDate.ofEpochDay(fromHybridDay(Math.toIntExact(day))).atTime(time.toLocalTime());
  }

  /**
   * The time that a {@code java.sql.Timestamp} of this instant shows in the zone. Before 1900 a
   * {@code TimeZone} has its standard offset of today, where a {@code ZoneId} has local mean time.
   */
  public static LocalDateTime fromHybridInstant(Instant instant, TimeZone zone) {
    return fromHybridTime(
        LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
            .plus(zone.getOffset(instant.toEpochMilli()), ChronoUnit.MILLIS));
  }

  /** The instant of the {@code java.sql.Timestamp} that shows this time in the zone. */
  public static Instant toHybridInstant(LocalDateTime time, TimeZone zone) {
    GregorianCalendar hybrid = new GregorianCalendar(zone);
    hybrid.clear();
    // A lenient calendar takes the year 0 for 1 BC, as java.time does.
    hybrid.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return Instant.ofEpochMilli(hybrid.getTimeInMillis())
        .plusNanos(time.getLong(ChronoField.NANO_OF_SECOND));
  }
}

package dev.skep.metastore.store.rows;

import dev.skep.metastore.store.jdbc.Sql;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** What servers' chores leave for each other among the counters. One that is absent counts as 0. */
public final class Marks {
  /** The names are stored. Times are in epoch milliseconds. */
  public enum Mark {
    DISCOVERY_STARTED,
    DISCOVERY_HELD_UNTIL,
    INDEXING_STARTED,
    FILLING_STARTED,
    HISTORY_EXPIRY_STARTED,
    COUNT_STARTED,
    COUNT_ENDED,
    COUNTED_DATABASES,
    COUNTED_TABLES,
    COUNTED_PARTITIONS,
    COUNTED_KEPT_DROPS
  }

  private final Sql sql;

  Marks(Sql sql) {
    this.sql = sql;
  }

  /** How long it is until a pause since this time is over; zero if it is. */
  public Duration untilDue(Mark last, Duration pause) {
    long time = get(last);
    long since = sql.now() - time;
    // A time in the future is that of a clock which has been set back.
    return since < 0 ? Duration.ZERO : Duration.ofMillis(Math.max(0, pause.toMillis() - since));
  }

  /** Sets it to now if the pause is over. Of servers that try together, one succeeds. */
  public boolean takeIfDue(Mark last, Duration pause) {
    lock();
    boolean isDue = untilDue(last, pause).isZero();
    if (isDue) {
      set(last, sql.now());
    }
    return isDue;
  }

  /** To call before a change. It takes a row that is always there, and that no client locks. */
  void lock() {
    sql.count("UPDATE skep_instance SET uuid = uuid");
  }

  long get(Mark mark) {
    return sql.one(
            "SELECT amount FROM skep_counters WHERE name = ?", row -> row.getLong(1), mark.name())
        .orElse(0L);
  }

  /** Those that are there, from one moment. */
  Map<Mark, Long> all() {
    Map<Mark, Long> found = new EnumMap<>(Mark.class);
    for (Map.Entry<String, Long> counter :
        sql.list(
            "SELECT name, amount FROM skep_counters",
            row -> Map.entry(row.getString(1), row.getLong(2)))) {
      for (Mark mark : Mark.values()) {
        if (mark.name().equals(counter.getKey())) {
          found.put(mark, counter.getValue());
        }
      }
    }
    return found;
  }

  long set(Mark mark, long amount) {
    if (sql.count("UPDATE skep_counters SET amount = ? WHERE name = ?", amount, mark.name()) == 0) {
      sql.update("INSERT INTO skep_counters (name, amount) VALUES (?, ?)", mark.name(), amount);
    }
    return amount;
  }
}

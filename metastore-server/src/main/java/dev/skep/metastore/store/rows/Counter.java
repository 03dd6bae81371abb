package dev.skep.metastore.store.rows;

import dev.skep.metastore.store.jdbc.Dialect;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.List;
import java.util.function.Supplier;

/** A number that all servers share. Whoever changes it has it locked until the commit. */
enum Counter {
  /** The last id of a lock request. */
  LOCKS,
  /** The last id of a client's transaction. */
  TRANSACTIONS,
  /** Only ever locked, by writers of roles and by grants to them. */
  ROLES,
  /** The last id of an event. */
  EVENTS,
  /** The last id of an event that has been deleted. */
  EXPIRED_EVENTS;

  static final long IDS_PER_MILLISECOND = 1000;

  /**
   * Takes so many ids in a row, and gives the first. Ids keep up with the clock: a counter that a
   * restore has set back gives none of them out again.
   */
  Ticket take(Sql sql, int count) {
    return takeWithNext(sql, count).get();
  }

  /** The same, before any later statement and in the same round trip. */
  Supplier<Ticket> takeWithNext(Sql sql, int count) {
    int more = count - 1;
    if (sql.dialect == Dialect.DERBY) {
      long now = sql.now();
      long last = get(sql);
      long id = Math.max(last + 1, now * IDS_PER_MILLISECOND);
      add(sql, id + more - last);
      return () -> new Ticket(id, now);
    }
    sql.update(
        "UPDATE skep_counters SET amount = GREATEST(amount + 1, %s * %s) + ? WHERE name = ?"
            .formatted(sql.dialect.now(), IDS_PER_MILLISECOND),
        more,
        name());
    Supplier<List<Ticket>> taken =
        sql.listWithNext(
            "SELECT amount, " + sql.dialect.now() + " FROM skep_counters WHERE name = ?",
            row -> new Ticket(row.getLong(1) - more, row.getLong(2)),
            name());
    return () -> taken.get().get(0);
  }

  long get(Sql sql) {
    return sql.one("SELECT amount FROM skep_counters WHERE name = ?", row -> row.getLong(1), name())
        .orElseThrow();
  }

  void add(Sql sql, long amount) {
    sql.update("UPDATE skep_counters SET amount = amount + ? WHERE name = ?", amount, name());
  }

  void lock(Sql sql) {
    add(sql, 0);
  }
}

package dev.skep.metastore.store.rows;

import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.Marks.Mark;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Counts what the metastore holds, without reading a partition's row. */
public final class CensusRows {
  /**
   * Each descriptor knows how many partitions use it. Those of a dropped table stay while it is
   * kept, and the join leaves them out.
   */
  private static final String PARTITIONS =
      "SELECT SUM(d.uses) FROM skep_descriptors d JOIN skep_tables t ON t.id = d.table_id";

  /** Tables with neighbouring ids, up to {@code lastId}, and their partitions. */
  public record Page(long tables, long partitions, long lastId) {}

  /** The result of a count, and the time since it ended. */
  public record Totals(long databases, long tables, long partitions, long kept, Duration age) {}

  private final Sql sql;

  public CensusRows(Sql sql) {
    this.sql = sql;
  }

  /** Lets the database choose its own order. Pages by id would have it fetch rows at random. */
  public Totals countAll() {
    return new Totals(
        databases(),
        number("SELECT COUNT(*) FROM skep_tables"),
        number(PARTITIONS + " WHERE d.table_id > 0"),
        kept(),
        Duration.ZERO);
  }

  /** Leaves a count that has just ended for the other servers. */
  public Totals store(Totals totals) {
    Marks marks = new Marks(sql);
    marks.lock();
    marks.set(Mark.COUNTED_DATABASES, totals.databases());
    marks.set(Mark.COUNTED_TABLES, totals.tables());
    marks.set(Mark.COUNTED_PARTITIONS, totals.partitions());
    marks.set(Mark.COUNTED_KEPT_DROPS, totals.kept());
    marks.set(Mark.COUNT_ENDED, sql.now());
    return totals;
  }

  /** Nothing if there is none, or if the clock has been set back to before it. */
  public Optional<Totals> stored() {
    Map<Mark, Long> marks = new Marks(sql).all();
    return Optional.ofNullable(marks.get(Mark.COUNT_ENDED))
        .map(ended -> Duration.ofMillis(sql.now() - ended))
        .filter(age -> !age.isNegative())
        .map(
            age ->
                new Totals(
                    marks.getOrDefault(Mark.COUNTED_DATABASES, 0L),
                    marks.getOrDefault(Mark.COUNTED_TABLES, 0L),
                    marks.getOrDefault(Mark.COUNTED_PARTITIONS, 0L),
                    marks.getOrDefault(Mark.COUNTED_KEPT_DROPS, 0L),
                    age));
  }

  /** Reads no more than so many tables, and one. */
  public boolean hasMoreTablesThan(int count) {
    String some = "SELECT id FROM skep_tables" + sql.dialect.limit(count + 1);
    return number("SELECT COUNT(*) FROM (" + some + ") page") > count;
  }

  public long databases() {
    return number("SELECT COUNT(*) FROM skep_databases");
  }

  /** The drops and truncations that can still be undone. */
  public long kept() {
    return number("SELECT COUNT(*) FROM skep_kept WHERE expires_at > ?", sql.now());
  }

  /** At most so many tables, of those with a greater id. */
  public Page tablesAfter(long id, int limit) {
    long[] found =
        sql.one(
                "SELECT COUNT(*), MAX(id) FROM (SELECT id FROM skep_tables WHERE id > ? ORDER BY id"
                    + sql.dialect.limit(limit)
                    + ") page",
                row -> new long[] {row.getLong(1), row.getLong(2)},
                id)
            .orElseThrow();
    if (found[0] == 0) {
      return new Page(0, 0, id);
    }
    long last = found[1];
    long partitions =
        number(
            PARTITIONS + " WHERE d.table_id > ? AND d.table_id <= ? AND t.id > ? AND t.id <= ?",
            id,
            last,
            id,
            last);
    return new Page(found[0], partitions, last);
  }

  private long number(String query, Object... values) {
    return sql.one(query, row -> row.getLong(1), values).orElseThrow();
  }
}

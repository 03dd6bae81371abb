package dev.skep.metastore.store.readers;

import dev.skep.metastore.store.cache.SharedQueries;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.rows.StampRows;
import java.time.Duration;
import java.util.List;

/** Fetches stamps for the other readers. Calls that arrive together share one query. */
public final class StampReader {
  /** Fewer would share more, but make a handful of clients wait for one another's round trips. */
  private static final int QUERIES_AT_ONCE = 2;

  private static final Duration PATIENCE = Duration.ofMillis(250);

  private final Pool pool;
  private final SharedQueries<StampRows.Question, StampRows.Answer> shared =
      new SharedQueries<>(QUERIES_AT_ONCE, PATIENCE, this::query);

  public StampReader(Pool pool) {
    this.pool = pool;
  }

  /**
   * A question about many tables goes alone, so that quick calls do not wait for it. So does any to
   * an embedded database, where there is no round trip to save.
   */
  StampRows.Answer ask(StampRows.Question question) {
    return pool.isEmbedded() || question.tables().size() > 1
        ? query(List.of(question))
        : shared.ask(question);
  }

  private StampRows.Answer query(List<StampRows.Question> questions) {
    return pool.read(sql -> StampRows.answer(sql, questions));
  }
}

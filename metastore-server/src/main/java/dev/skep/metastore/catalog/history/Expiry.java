package dev.skep.metastore.catalog.history;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.catalog.history.Timeline.Step;
import dev.skep.metastore.store.Rota;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.HistoryRows.Extent;
import dev.skep.metastore.store.rows.HistoryRows.Head;
import dev.skep.metastore.store.rows.Marks.Mark;
import dev.skep.metastore.store.rows.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Deletes the changes that are out of bounds. Readers pass over those already. Two servers that
 * meet only repeat each other's work.
 */
public final class Expiry implements AutoCloseable {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);
  private static final int AT_ONCE = 500;

  private final Store store;
  private final Bounds bounds;
  private final Chores background = new Chores("history", 1);

  public Expiry(Store store, Bounds bounds) {
    this.store = store;
    this.bounds = bounds;
  }

  public void start() {
    Duration pause = Collections.min(List.of(bounds.age(), LONGEST_PAUSE));
    Rota.join(store, background, Mark.HISTORY_EXPIRY_STARTED, pause, this::run);
  }

  private void run() {
    long oldest = store.read(Transaction::now) - bounds.age().toMillis();
    List<Extent> page = extents(0);
    while (!page.isEmpty()) {
      for (Extent table : page) {
        if (background.isClosing()) {
          return;
        }
        // One row stands for those that have expired.
        if (table.oldest() <= oldest || table.rows() > bounds.count() + 1) {
          expire(table.tableId());
        }
      }
      page = extents(page.get(page.size() - 1).tableId());
    }
  }

  private List<Extent> extents(long afterTableId) {
    return store.read(rows -> rows.history().extents(afterTableId, AT_ONCE));
  }

  private void expire(long tableId) {
    Timeline timeline = store.read(rows -> new Timeline(rows, bounds, tableId, null));
    List<Head> left = timeline.heads;
    List<Step> steps = timeline.expired;
    for (int start = 0; start < steps.size() && !background.isClosing(); start += AT_ONCE) {
      int end = Math.min(steps.size(), start + AT_ONCE);
      Step last = steps.get(end - 1);
      Head change = requireNonNull(last.change());
      int covered = left.indexOf(change) + 1 + last.continuations().size();
      List<Head> gone = new ArrayList<>(left.subList(0, covered));
      gone.remove(change);
      boolean isAll = end == steps.size() && timeline.kept.isEmpty();
      store.write(
          rows -> {
            rows.history().delete(gone);
            if (isAll && rows.tables().nameOf(tableId).isEmpty()) {
              rows.history().delete(List.of(change));
            } else {
              rows.history().markExpired(change, last.number());
            }
            return true;
          });
      left = Stream.concat(Stream.of(change), left.stream().skip(covered)).toList();
    }
  }

  @Override
  public void close() {
    background.close();
  }
}

package dev.skep.metastore.catalog.write;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Rota;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.Filling;
import dev.skep.metastore.store.rows.Marks.Mark;
import dev.skep.metastore.store.rows.Transaction;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills in what earlier releases leave out, since their servers may have run or still run here. */
public final class Repairs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);
  private static final Duration PAUSE = Duration.ofMinutes(1);
  private static final int TABLES_AT_ONCE = 100;

  private final Store store;
  private final NamedDirectories named;
  private final Chores background = new Chores("repairs", 1);
  private boolean hasRun;

  public Repairs(Store store, NamedDirectories named) {
    this.store = store;
    this.named = named;
  }

  public void start() {
    Rota.join(store, background, Mark.INDEXING_STARTED, PAUSE, this::indexDirectories);
    Rota.join(store, background, Mark.FILLING_STARTED, PAUSE, this::fillViews);
  }

  private void fillViews() {
    for (Filling.Unfilled object : store.snapshot(rows -> rows.filling().unfilled())) {
      try {
        boolean hasMore = true;
        while (hasMore && !background.isClosing()) {
          hasMore = store.write(rows -> rows.filling().step(object));
        }
      } catch (Refusal e) {
        // One object that is held, or too large, must not keep the others waiting.
        LOG.info(
            "Will try again to fill the SQL views for the id {}: {}", object.id(), e.getMessage());
      }
    }
  }

  private void indexDirectories() {
    if (hasRun && store.isEmbedded()) {
      return;
    }
    if (!hasRun && !store.isEmbedded()) {
      // That release counts on from the last lock id, so after a restore it would repeat some.
      store.write(rows -> rows.locks().nextTicket());
    }
    store
        .snapshot(rows -> rows.namedDirectories().toIndex())
        .forEach(
            (database, ids) -> {
              for (int start = 0;
                  start < ids.size() && !background.isClosing();
                  start += TABLES_AT_ONCE) {
                List<Long> some = ids.subList(start, Math.min(ids.size(), start + TABLES_AT_ONCE));
                store.write(rows -> index(rows, some));
              }
              if (!background.isClosing()) {
                store.write(
                    rows -> {
                      rows.namedDirectories().endDoubt(database);
                      return true;
                    });
              }
            });
    hasRun = true;
  }

  private boolean index(Transaction rows, List<Long> tableIds) {
    for (long id : tableIds) {
      rows.namedDirectories()
          .tryLock(id)
          .filter(table -> !table.isIndexed())
          .ifPresent(table -> rows.namedDirectories().replace(table, named.of(table.definition())));
    }
    return true;
  }

  @Override
  public void close() {
    background.close();
  }
}

package dev.skep.metastore.store;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.store.rows.Marks.Mark;
import java.time.Duration;

/**
 * A chore that passes over the whole metastore. Each server does it at its start. After that it is
 * done once in each pause, by whichever server first finds it due. Two may still meet in it.
 */
public final class Rota {
  private static final int TICKS_IN_PAUSE = 60;

  private final Store store;
  private final Mark started;
  private final Duration pause;
  private final Runnable chore;
  private long nextLookNanos = System.nanoTime();
  private boolean hasRun;

  private Rota(Store store, Mark started, Duration pause, Runnable chore) {
    this.store = store;
    this.started = started;
    this.pause = pause;
    this.chore = chore;
  }

  public static void join(Store store, Chores on, Mark started, Duration pause, Runnable chore) {
    if (store.isEmbedded()) {
      on.repeat(chore, Duration.ZERO, pause);
      return;
    }
    Duration tick = pause.dividedBy(TICKS_IN_PAUSE).plusMillis(1);
    on.repeat(new Rota(store, started, pause, chore)::tick, Duration.ZERO, tick);
  }

  private void tick() {
    if (System.nanoTime() - nextLookNanos < 0) {
      return;
    }
    lookAgainIn(pause);
    if (!hasRun || takeTurn()) {
      chore.run();
      hasRun = true;
    }
  }

  private boolean takeTurn() {
    Duration wait = store.read(rows -> rows.marks().untilDue(started, pause));
    if (wait.isZero()) {
      return store.write(rows -> rows.marks().takeIfDue(started, pause));
    }
    lookAgainIn(wait);
    return false;
  }

  private void lookAgainIn(Duration wait) {
    nextLookNanos = System.nanoTime() + wait.toNanos();
  }
}

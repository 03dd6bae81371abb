package dev.skep.metastore.catalog.write;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.UnknownCommit;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileUser;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets writes that would queue for one database's row share a transaction, and so a flush of the
 * log. The first is the leader. Once its own work is done, it does that of the calls that have
 * arrived meanwhile, in order, and commits. It never waits for more to come.
 *
 * <p>Each call keeps its own outcome. One that is refused before it has written anything leaves the
 * others alone. After any other failure the transaction is rolled back, and each runs by itself.
 */
final class SharedCommits {
  /** Bounds what the leader's own caller waits for. */
  private static final int MOST_FOLLOWERS = 31;

  /** After this a call stops waiting for a leader that is held up, and runs by itself. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private enum Turn {
    LEAD,
    ALONE,
    SERVED
  }

  /** A call's work, and what became of it on the leader's thread. */
  private static final class Follower<T> {
    final CompletableFuture<Turn> turn = new CompletableFuture<>();
    private final Function<Transaction, T> work;
    private final @Nullable String fileUser = FileUser.current().orElse(null);
    private @Nullable T result;
    private @Nullable RuntimeException failure;

    Follower(Function<Transaction, T> work) {
      this.work = work;
    }

    void runIn(Transaction rows) {
      long before = rows.commandCount();
      try {
        result = FileUser.as(fileUser, () -> work.apply(rows));
      } catch (Refusal | Change.Interruption e) {
        if (rows.commandCount() != before) {
          throw e;
        }
        failure = e;
      }
    }

    /** A refusal may rest on the work of the others, so it stands only if that is committed. */
    void endInDoubt(UnknownCommit doubt) {
      Turn next = failure == null ? Turn.SERVED : Turn.ALONE;
      failure = doubt;
      turn.complete(next);
    }

    T outcome() {
      if (failure != null) {
        throw failure;
      }
      return requireNonNull(result);
    }
  }

  private final Store store;

  /** Has a database for as long as that has a leader. Guarded by this. */
  private final Map<DatabaseName, Queue<Follower<?>>> queues = new HashMap<>();

  SharedCommits(Store store) {
    this.store = store;
  }

  /**
   * Like {@link Store#write}, but the work may run on another thread. It must lock this database
   * first, and no table that exists.
   */
  <T> T write(DatabaseName database, Function<Transaction, T> work) {
    Follower<T> own = new Follower<>(work);
    return switch (enqueue(database, own) ? await(database, own) : Turn.LEAD) {
      case LEAD -> lead(database, work);
      case ALONE -> store.write(work);
      case SERVED -> own.outcome();
    };
  }

  private Turn await(DatabaseName database, Follower<?> own) {
    try {
      return own.turn.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException | ExecutionException e) {
      // It may still be in the queue.
    }
    // One that a leader has taken waits for that transaction, whose own waits all end.
    return withdraw(database, own) ? Turn.ALONE : own.turn.join();
  }

  private <T> T lead(DatabaseName database, Function<Transaction, T> work) {
    List<Follower<?>> taken = new ArrayList<>();
    try {
      T result =
          store.write(
              rows -> {
                // Only a transaction that is run again has any.
                end(taken, Turn.ALONE);
                T own = work.apply(rows);
                serve(database, rows, taken);
                return own;
              });
      end(taken, Turn.SERVED);
      return result;
    } catch (UnknownCommit e) {
      taken.forEach(follower -> follower.endInDoubt(e));
      throw e;
    } catch (RuntimeException e) {
      if (taken.isEmpty()) {
        throw e;
      }
      // It may be a follower's failure, which is not this caller's to get.
    } finally {
      end(taken, Turn.ALONE);
      handOver(database);
    }
    return store.write(work);
  }

  private void serve(DatabaseName database, Transaction rows, List<Follower<?>> taken) {
    while (taken.size() < MOST_FOLLOWERS) {
      Follower<?> next = poll(database);
      if (next == null) {
        return;
      }
      taken.add(next);
      next.runIn(rows);
    }
  }

  private static void end(List<Follower<?>> taken, Turn turn) {
    taken.forEach(follower -> follower.turn.complete(turn));
    taken.clear();
  }

  /** Returns false if there is no leader, which makes the caller one. */
  private synchronized boolean enqueue(DatabaseName database, Follower<?> own) {
    Queue<Follower<?>> queue = queues.putIfAbsent(database, new ArrayDeque<>());
    return queue != null && queue.add(own);
  }

  private synchronized boolean withdraw(DatabaseName database, Follower<?> own) {
    Queue<Follower<?>> queue = queues.get(database);
    return queue != null && queue.remove(own);
  }

  private synchronized @Nullable Follower<?> poll(DatabaseName database) {
    return requireNonNull(queues.get(database)).poll();
  }

  private synchronized void handOver(DatabaseName database) {
    Follower<?> next = poll(database);
    if (next == null) {
      queues.remove(database);
    } else {
      next.turn.complete(Turn.LEAD);
    }
  }
}

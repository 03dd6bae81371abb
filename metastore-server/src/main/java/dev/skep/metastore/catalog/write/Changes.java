package dev.skep.metastore.catalog.write;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.Forecast;
import dev.skep.metastore.catalog.files.Leases;
import dev.skep.metastore.catalog.files.Moves;
import dev.skep.metastore.catalog.files.NewDirectories;
import dev.skep.metastore.catalog.files.StrayMoves;
import dev.skep.metastore.catalog.files.UnfinishedIntents;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.StoredAnyway;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.rows.IntentRows;
import dev.skep.metastore.warehouse.FileTimeout;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs writes so that files outlive doubt: directories are made before the commit and deleted after
 * it, and whatever a dead server left half done is settled.
 */
public final class Changes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Changes.class);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  private final Store store;
  private final Warehouse warehouse;
  private final Duration retention;
  private final Leases leases;
  private final UnfinishedIntents unfinished;
  private final StrayMoves strays;

  private final NewDirectories directories;
  private final Moves moves;
  private final SharedCommits shared;
  // Apart, since a long delete or a silent file system must not hold up the renewal of a lease.
  private final Chores renewals = new Chores("leases", 1);
  private final Chores background = new Chores("intents", 2);

  public Changes(Store store, Warehouse warehouse, Duration lease, Duration retention) {
    this.retention = retention;
    this.store = store;
    this.warehouse = warehouse;
    shared = new SharedCommits(store);
    leases = new Leases(store, lease);
    unfinished = new UnfinishedIntents(store, warehouse, leases);
    directories = new NewDirectories(store, warehouse, background);
    strays = new StrayMoves(store, warehouse, leases, unfinished);
    moves = new Moves(warehouse, leases, unfinished, strays, background);
    if (warehouse.managesFiles()) {
      renewals.repeat(leases::renewAll, Duration.ZERO, lease.dividedBy(4));
      background.repeat(
          () -> {
            pending().forEach(this::settleIfExpired);
            strays.retry();
          },
          Duration.ZERO,
          lease.dividedBy(2));
    }
  }

  public void run(RequestContext context, Consumer<Change> body) {
    run(context, Forecast.NONE, body);
  }

  public void run(RequestContext context, Forecast forecast, Consumer<Change> body) {
    call(
        context,
        forecast,
        change -> {
          body.accept(change);
          return true;
        });
  }

  public <T> T call(RequestContext context, Function<Change, T> body) {
    return call(context, Forecast.NONE, body);
  }

  /**
   * Runs a write as one transaction, which several operations may share. The body may run several
   * times, so it must not change what it was given.
   */
  public <T> T call(RequestContext context, Forecast forecast, Function<Change, T> body) {
    return FileUser.as(context.caller().user(), () -> write(store::write, context, forecast, body));
  }

  /**
   * The same for a write that adds a table to this database, and locks no table that exists. Those
   * that arrive together share a transaction, so the body may run on another thread.
   */
  public <T> T callTogether(
      RequestContext context, DatabaseName database, Forecast forecast, Function<Change, T> body) {
    return FileUser.as(
        context.caller().user(),
        () -> write(work -> shared.write(database, work), context, forecast, body));
  }

  /** The same for work on files that belong to another user than the caller. */
  public <T> T callAs(RequestContext context, @Nullable String fileUser, Function<Change, T> body) {
    return FileUser.as(fileUser, () -> write(store::write, context, Forecast.NONE, body));
  }

  private <T> T write(
      Write.Transactions<T> transactions,
      RequestContext context,
      Forecast forecast,
      Function<Change, T> body) {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    for (Forecast next = forecast; ; next = Forecast.NONE) {
      Write<T> write =
          new Write<>(
              transactions, warehouse, leases, directories, moves, retention, context, body);
      Optional<T> result = write.commit(next);
      if (result.isPresent()) {
        afterCommit(write.change());
        return result.get();
      }
      awaitFree(write.change().occupied, deadline, "Nothing was changed; call again later");
      // Again: what it made in the way of a move was in use until that move had ended.
      write.removeUnused();
    }
  }

  private void afterCommit(Change change) {
    try {
      delete(change.deletes);
    } finally {
      change.deletes.forEach(leases::abandon);
    }
    // A delete that began before the commit could not see what it stores.
    try {
      long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
      String advice = "Write no files there yet";
      awaitFree(change.occupied, deadline, advice);
      List<Location> missing = directories.missing(change.needed);
      // They may be missing because a later call is moving them.
      awaitFree(missing, deadline, advice);
      directories.restore(missing);
    } catch (Refusal e) {
      throw new StoredAnyway(
          "The change is stored, but its directory could not be checked. " + e.getMessage());
    }
  }

  /**
   * A drop has succeeded once it is committed. A truncate is nothing but its delete. A failure must
   * not leave the later intents to expire: they would then be carried out with the server's own
   * rights.
   */
  private void delete(List<Intent> intents) {
    List<Refusal> failures = new ArrayList<>();
    try {
      for (Intent intent : intents) {
        failures.addAll(unfinished.finish(intent, false));
      }
    } catch (Refusal e) {
      LOG.warn("A delete will be finished later: {}", quote(String.valueOf(e.getMessage())));
      failures.add(
          0,
          UNAVAILABLE.because(
              "The server will delete the rest once its %s answers."
                  .formatted(e instanceof FileTimeout ? "file system" : "database")));
    }
    if (!failures.isEmpty() && intents.stream().anyMatch(intent -> intent.operation().empties())) {
      Refusal first = failures.get(0);
      throw first.reason().because("Not all files were deleted. " + first.getMessage());
    }
  }

  /** Waits until no intent touches these directories. */
  private void awaitFree(List<Location> directories, long deadline, String advice) {
    for (int round = 0; !directories.isEmpty(); round++) {
      List<IntentRows.Pending> inTheWay =
          pending().stream().filter(other -> other.touches(directories)).toList();
      if (inTheWay.isEmpty()) {
        return;
      }
      for (IntentRows.Pending other : inTheWay) {
        if (leases.isUnanswered(other.intent())) {
          throw UNAVAILABLE.because(
              "The file system has not answered an earlier call's move or delete of %s. %s."
                  .formatted(quote(other.intent().paths().get(0)), advice));
        }
      }
      if (System.nanoTime() - deadline > 0) {
        throw CONFLICT.because(
            "After %s minutes, an earlier call is still moving or deleting %s. %s."
                .formatted(
                    LONGEST_WAIT.toMinutes(),
                    quote(inTheWay.get(0).intent().paths().get(0)),
                    advice));
      }
      // They are not this caller's to finish.
      FileUser.runAs(null, () -> inTheWay.forEach(this::settleIfExpired));
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(2_000_000L << Math.min(round, 7)));
    }
  }

  private List<IntentRows.Pending> pending() {
    return store.read(rows -> rows.intents().all());
  }

  private void settleIfExpired(IntentRows.Pending pending) {
    Intent intent = pending.intent();
    if (!pending.expired() || !leases.takeOver(intent)) {
      return;
    }
    try {
      LOG.info("Settling an unfinished {} of {}", intent.operation(), quote(intent.paths().get(0)));
      if (intent.operation() == Intent.Operation.MOVE) {
        unfinished.undoMove(intent);
        leases.end(intent);
      } else {
        unfinished.finish(intent, true);
      }
    } catch (Refusal e) {
      LOG.warn(
          "Could not settle it, and will try again: {}", quote(String.valueOf(e.getMessage())));
    } finally {
      leases.abandon(intent);
    }
  }

  @Override
  public void close() {
    background.close();
    renewals.close();
  }
}

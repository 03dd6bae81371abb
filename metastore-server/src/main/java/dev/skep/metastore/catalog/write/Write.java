package dev.skep.metastore.catalog.write;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.FileFacts;
import dev.skep.metastore.catalog.files.Forecast;
import dev.skep.metastore.catalog.files.Leases;
import dev.skep.metastore.catalog.files.Moves;
import dev.skep.metastore.catalog.files.NewDirectories;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.model.UnknownCommit;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileTimeout;
import dev.skep.metastore.warehouse.Warehouse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call's way through its attempts to its commit. Each attempt is a transaction, and all work on
 * files happens between two of them.
 */
final class Write<T> {
  /** A rename needs three. More are needed only when other calls keep changing the same objects. */
  private static final int ATTEMPTS = 20;

  /** Runs an attempt as {@link Store#write} does. */
  @FunctionalInterface
  interface Transactions<T> {
    Optional<T> write(Function<Transaction, Optional<T>> attempt);
  }

  private final Transactions<T> transactions;
  private final Warehouse warehouse;
  private final Leases leases;
  private final NewDirectories directories;
  private final Moves moves;
  private final Duration retention;
  private final RequestContext context;
  private final Function<Change, T> body;
  private final FileFacts facts;
  private @Nullable Change attempt;

  /** The move that the latest attempt is recording. */
  private @Nullable Intent recording;

  /** The move that is recorded and made, and that waits for its rows. */
  private @Nullable Intent move;

  Write(
      Transactions<T> transactions,
      Warehouse warehouse,
      Leases leases,
      NewDirectories directories,
      Moves moves,
      Duration retention,
      RequestContext context,
      Function<Change, T> body) {
    this.transactions = transactions;
    this.warehouse = warehouse;
    this.leases = leases;
    this.directories = directories;
    this.moves = moves;
    this.retention = retention;
    this.context = context;
    this.body = body;
    facts = new FileFacts(warehouse);
  }

  /** The latest attempt. */
  Change change() {
    return requireNonNull(attempt);
  }

  /** Commits the change, or undoes all and gives nothing if another call's intent is in the way. */
  Optional<T> commit(Forecast forecast) {
    try {
      facts.gatherAhead(forecast);
      for (int i = 0; i < ATTEMPTS; i++) {
        Optional<T> result = attemptAndPrepare();
        if (result.isPresent()) {
          abandonMove();
          removeUnneeded();
          return result;
        }
      }
      throw CONFLICT.because(
          "Other calls kept changing the directories of this one. Nothing was changed; call"
              + " again.");
    } catch (UnknownCommit e) {
      // The stored intents, whichever they are, say what is left to do.
      abandonAttempt();
      abandonMove();
      throw e;
    } catch (RuntimeException | Error e) {
      abandonAttempt();
      if (move != null) {
        moves.cancel(move);
      }
      if (e instanceof FileTimeout timeout) {
        directories.after(timeout, this::removeUnused);
      } else {
        removeUnused();
      }
      if (e instanceof Change.Postponed) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Gives the result, or else does the work on files that the next attempt needs. */
  private Optional<T> attemptAndPrepare() {
    Optional<T> result;
    try {
      result = transactions.write(this::attempt);
    } catch (Change.NeedsFiles e) {
      facts.gather();
      return Optional.empty();
    }
    Intent recorded = recording;
    if (recorded != null) {
      recording = null;
      moves.make(recorded, change().moveRefusal);
      move = recorded;
    }
    return result;
  }

  /** Gives nothing if it only recorded a move. */
  private Optional<T> attempt(Transaction rows) {
    abandonAttempt();
    facts.dropQuestions();
    Change change = new Change(context, rows, warehouse, facts, move, retention);
    attempt = change;
    T result;
    try {
      result = body.apply(change);
    } catch (Change.NeedsMove e) {
      recording = e.intent;
      leases.begin(rows, e.intent);
      return Optional.empty();
    }
    change.awaitFiles();
    if (move != null) {
      if (!change.wantsRecordedMove) {
        throw new Change.Postponed();
      }
      leases.endWith(rows, move);
    }
    change.deletes.forEach(intent -> leases.begin(rows, intent));
    return Optional.of(result);
  }

  /** Removes the directories that it made, unless something has come to use them. */
  void removeUnused() {
    directories.removeUnused(facts.made(), facts.table());
  }

  /** A forecast or an earlier attempt may have wanted directories that the last one does not. */
  private void removeUnneeded() {
    if (!change().needed.containsAll(facts.directories())) {
      LocationSet<Location> needed = LocationSet.of(List.copyOf(change().needed));
      directories.removeUnused(
          facts.made().stream().filter(directory -> needed.within(directory).isEmpty()).toList(),
          null);
    }
  }

  private void abandonMove() {
    if (move != null) {
      leases.abandon(move);
    }
  }

  /** Lets go of the intents that the latest attempt began. */
  private void abandonAttempt() {
    if (attempt != null) {
      attempt.deletes.forEach(leases::abandon);
    }
    if (recording != null) {
      leases.abandon(recording);
      recording = null;
    }
  }
}

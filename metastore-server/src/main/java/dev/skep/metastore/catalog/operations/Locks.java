package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_LOCK;
import static dev.skep.metastore.model.Refusal.Kind.TRANSACTION_OPEN;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.locks.KnownLocks;
import dev.skep.metastore.catalog.locks.LockChecks;
import dev.skep.metastore.catalog.locks.LockListing;
import dev.skep.metastore.catalog.locks.LockModes;
import dev.skep.metastore.catalog.locks.LockRequests;
import dev.skep.metastore.catalog.locks.LockedTransaction;
import dev.skep.metastore.catalog.locks.WaitingLocks;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.ClientTransactionRows;
import dev.skep.metastore.store.rows.LockRows;
import dev.skep.metastore.store.rows.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;

/**
 * The locks that clients take to keep out of each other's way. No other Thrift call looks at them.
 * A request waits for every earlier one that it conflicts with, so it is never overtaken.
 */
public final class Locks {
  private final Store store;
  private final Duration timeout;
  private final KnownLocks known = new KnownLocks();
  private final WaitingLocks waiting;

  public Locks(Store store, Duration timeout) {
    this.store = store;
    this.timeout = timeout;
    waiting = new WaitingLocks(store.clientWaits);
  }

  public LockResponse lock(RequestContext context, LockRequest given) {
    LockRequest request = LockRequests.normalize(given);
    Predicate<LockComponent> isImpatient =
        part -> given.isZeroWaitReadEnabled() && part.getType() == LockType.SHARED_READ;
    LockResponse response = store.write(rows -> lock(context, rows, request, isImpatient));
    if (response.getState() == LockState.WAITING) {
      waiting.queued(response.getLockid());
    }
    return response;
  }

  /** Lets one transaction at a time rebuild a materialized view. It never waits. */
  public LockResponse lockForRebuild(RequestContext context, TableName view, long transaction) {
    LockComponent part =
        new LockComponent(LockType.EXCL_WRITE, LockLevel.TABLE, view.database().database());
    part.setTablename(view.table());
    return store.write(
        rows -> {
          OpenTxnRequest opener = LockedTransaction.get(context, rows, transaction).opener();
          LockRequest request =
              new LockRequest(List.of(part), opener.getUser(), opener.getHostname());
          request.setTxnid(transaction);
          return lock(context, rows, LockRequests.normalize(request), any -> true);
        });
  }

  /** If a component that is impatient would have to wait, nothing is stored. */
  private LockResponse lock(
      RequestContext context,
      Transaction rows,
      LockRequest request,
      Predicate<LockComponent> isImpatient) {
    for (LockComponent part : request.getComponent()) {
      context.note(
          "object", part.getDbname() + (part.isSetTablename() ? "." + part.getTablename() : ""));
    }
    LockChecks.ofRequest(context, rows, request);
    LockModes modes = new LockModes(request.getComponent());
    long scope = LockRows.scope(request);
    long transaction = request.getTxnid();
    long endOfTransaction = 0;
    if (transaction != 0) {
      context.note("transaction", transaction);
      LockedTransaction owner = LockedTransaction.get(context, rows, transaction);
      endOfTransaction = owner.renew(timeout);
      // Who waits for its earlier locks, on whatever table, counts too.
      scope = owner.checkRoomForLock() == 0 ? scope : 0;
    }
    LockRows.Place place = rows.locks().nextPlace(scope);
    long id = place.ticket().id();
    long now = place.ticket().now();
    context.note("lock", id);
    List<KnownLocks.Lock> ahead =
        modes.blockers(transaction, live(rows.locks(), place.before(), now));
    List<KnownLocks.Lock> inTheWay =
        new LockModes(request.getComponent().stream().filter(isImpatient).toList())
            .blockers(transaction, ahead);
    if (!inTheWay.isEmpty()) {
      LockResponse refusal = new LockResponse(id, LockState.NOT_ACQUIRED);
      refusal.setErrorMessage(
          "This request asked not to wait, and the lock %s is in its way. Try again later."
              .formatted(inTheWay.get(0).head().id()));
      return refusal;
    }
    long expiresAt = transaction == 0 ? now + timeout.toMillis() : endOfTransaction;
    rows.locks().insert(new LockRows.Head(id, ahead.isEmpty() ? now : 0, now, expiresAt), request);
    if (transaction != 0) {
      rows.clientTransactions().addLock(transaction, id);
    }
    return new LockResponse(id, state(ahead.isEmpty()));
  }

  /** Grants a waiting lock whose turn has come. It counts as a heartbeat. */
  public LockResponse check(RequestContext context, long id) {
    Turn turn = store.write(rows -> turn(rows.locks(), id, renew(context, rows, id)));
    boolean isGranted = turn == Turn.HELD || (turn == Turn.DUE && grant(id));
    waiting.polled(id, isGranted);
    return new LockResponse(id, state(isGranted));
  }

  private enum Turn {
    HELD,
    DUE,
    WAITING
  }

  /** Under the counter, since a transaction may be let past this request at the same moment. */
  private boolean grant(long id) {
    return store.write(
        rows -> {
          long now = rows.locks().nextTicket().now();
          Turn turn = turn(rows.locks(), id, now);
          if (turn == Turn.DUE) {
            rows.locks().acquire(id, now);
          }
          return turn != Turn.WAITING;
        });
  }

  private Turn turn(LockRows rows, long id, long now) {
    LockRows.Head head = rows.find(id).orElseThrow(() -> noSuchLock(id));
    if (head.acquiredAt() > 0) {
      return Turn.HELD;
    }
    KnownLocks.Lock lock =
        known.of(rows, List.of(head)).stream().findFirst().orElseThrow(() -> noSuchLock(id));
    long scope = lock.transaction() == 0 ? lock.scope() : 0;
    List<LockRows.Head> ahead =
        rows.before(Long.MAX_VALUE, scope, now).stream()
            .filter(other -> other.id() < id || (other.id() > id && other.acquiredAt() > 0))
            .toList();
    return lock.modes().blockers(lock.transaction(), live(rows, ahead, now)).isEmpty()
        ? Turn.DUE
        : Turn.WAITING;
  }

  /**
   * Takes a lock for the rest of a transaction, which releases it by ending. Returns false if it
   * would have to wait. Call it last: unless the lock is held, all other requests wait for the
   * commit.
   *
   * @param held the id under which this request was granted, or 0
   */
  public boolean holdUntilCommit(Change change, LockRequest request, long held) {
    LockRows rows = change.rows().locks();
    if (held != 0) {
      long now = change.rows().now();
      if (rows.renew(held, now, now + timeout.toMillis())) {
        rows.delete(held);
        return true;
      }
    }
    LockRows.Place place = rows.nextPlace(LockRows.scope(request));
    LockModes modes = new LockModes(request.getComponent());
    return modes.blockers(0, live(rows, place.before(), place.ticket().now())).isEmpty();
  }

  /** For either id, 0 means none. A transaction's heartbeat is one for all its locks. */
  public void heartbeat(RequestContext context, long id, long transaction) {
    if (transaction != 0) {
      store.write(rows -> LockedTransaction.get(context, rows, transaction).renew(timeout));
    }
    if (id != 0) {
      store.write(rows -> renew(context, rows, id));
    }
  }

  /** Also withdraws a request that waits. An unknown id is no error, so a client may call twice. */
  public void unlock(RequestContext context, long id) {
    context.note("lock", id);
    store.write(
        rows -> {
          long transaction = transactionOf(context, rows, id);
          if (transaction != 0) {
            leave(context, rows, transaction, id);
          }
          rows.locks().delete(id);
          return true;
        });
  }

  private static void leave(RequestContext context, Transaction rows, long transaction, long id) {
    if (LockedTransaction.find(context, rows, transaction)
        .filter(owner -> owner.state() == ClientTransactionRows.State.OPEN)
        .isEmpty()) {
      return;
    }
    if (rows.locks().find(id).filter(head -> head.acquiredAt() > 0).isPresent()) {
      throw CONFLICT
          .because(
              "The lock %s is held until the transaction %s ends. Commit or abort that."
                  .formatted(id, transaction))
          .as(TRANSACTION_OPEN);
    }
    rows.clientTransactions().removeLock(id);
  }

  /** One element for each component that has the names asked for, oldest first. */
  public List<ShowLocksResponseElement> show(RequestContext context, ShowLocksRequest wanted) {
    Predicate<KnownLocks.Lock> isVisible = LockChecks.visibility(context, store);
    return store.read(rows -> LockListing.of(rows, known, isVisible, wanted));
  }

  /** An expired one counts until its row is gone: only then can no late heartbeat succeed. */
  private List<KnownLocks.Lock> live(LockRows rows, List<LockRows.Head> heads, long now) {
    List<LockRows.Head> live = new ArrayList<>();
    for (LockRows.Head other : heads) {
      if (other.expiresAt() > now || !rows.deleteIfExpired(other.id(), now)) {
        live.add(other);
      }
    }
    return known.of(rows, live);
  }

  /** That of a lock of the caller's. It is 0 if the lock has none, or is gone. */
  private long transactionOf(RequestContext context, Transaction rows, long id) {
    LockChecks.requireHolder(context, rows, known, id);
    return rows.clientTransactions().ofLock(id);
  }

  /** Returns the time. */
  private long renew(RequestContext context, Transaction rows, long id) {
    long transaction = transactionOf(context, rows, id);
    long now = rows.now();
    if (transaction != 0) {
      LockedTransaction.get(context, rows, transaction).renew(timeout);
    } else if (!rows.locks().renew(id, now, now + timeout.toMillis())) {
      throw noSuchLock(id);
    }
    return now;
  }

  private static Refusal noSuchLock(long id) {
    return NOT_FOUND
        .because(
            "No such lock %s. It was released, or had no heartbeat for longer than %s. Take a new one."
                .formatted(id, Setting.LOCK_TIMEOUT.key()))
        .as(NO_SUCH_LOCK);
  }

  private static LockState state(boolean isAcquired) {
    return isAcquired ? LockState.ACQUIRED : LockState.WAITING;
  }
}

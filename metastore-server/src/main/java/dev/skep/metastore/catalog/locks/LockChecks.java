package dev.skep.metastore.catalog.locks;

import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.catalog.access.Denial;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.access.Rights;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.jspecify.annotations.Nullable;

/** Who may take, keep, release and see locks. A lock can hold up other users' commits. */
public final class LockChecks {
  private record Wanted(
      DatabaseName database, @Nullable String table, boolean isRead, boolean mayBeDrop) {}

  private LockChecks() {}

  /** Also makes the caller the lock's user. */
  public static void ofRequest(RequestContext context, Transaction rows, LockRequest request) {
    if (!context.isRestricted()) {
      return;
    }
    if (!context.isHeldToRightsOf(request.getUser())) {
      context.limits(rows).ifPresent(rights -> request.setUser(rights.user().name()));
    }
    request.getComponent().stream()
        .map(
            part ->
                new Wanted(
                    // A lock names no catalog.
                    new DatabaseName(Names.DEFAULT_CATALOG, part.getDbname()),
                    part.getTablename(),
                    part.getType() == LockType.SHARED_READ,
                    part.getType() == LockType.EXCLUSIVE && request.getTxnid() != 0))
        .distinct()
        .forEach(wanted -> check(context, rows, wanted));
  }

  private static void check(RequestContext context, Transaction rows, Wanted wanted) {
    Optional<StoredTable> table =
        Optional.ofNullable(wanted.table())
            .map(wanted.database()::table)
            .flatMap(rows.tables()::find);
    RequiredRight need = wanted.isRead() ? RequiredRight.READ : RequiredRight.WRITE;
    if (table.isEmpty()) {
      context.limits(rows).ifPresent(rights -> checkInDatabase(rights, wanted));
    } else if (wanted.mayBeDrop()) {
      context
          .limits(rows)
          .ifPresent(rights -> require(rights, rights.on(table.get()), wanted, need));
    } else {
      context.require(rows, table.get(), need);
    }
  }

  /** For a lock on a database, or on a table that is not there. */
  private static void checkInDatabase(Rights rights, Wanted wanted) {
    Rights.Scope home = rights.on(wanted.database());
    // If the default catalog lacks the database, there is nothing to check.
    if (home.equals(Rights.EVERYTHING)) {
      return;
    }
    if (wanted.table() != null) {
      // Iceberg locks a table before it creates it.
      rights.require(home, RequiredRight.CREATE);
    } else if (!wanted.isRead()) {
      // Reading a database holds up only those who lock the whole of it.
      require(rights, home, wanted, RequiredRight.ALTER);
    }
  }

  /** Hive takes an exclusive lock in a transaction before it drops. */
  private static void require(
      Rights rights, Rights.Scope scope, Wanted wanted, RequiredRight need) {
    if (!(wanted.mayBeDrop() && rights.has(scope, RequiredRight.DROP))) {
      rights.require(scope, need);
    }
  }

  /** A lock that is gone passes. */
  public static void requireHolder(
      RequestContext context, Transaction rows, KnownLocks known, long id) {
    boolean isAnothers =
        context.isRestricted()
            && known
                .find(rows.locks(), id)
                .filter(lock -> !context.isHeldToRightsOf(lock.user()))
                .isPresent();
    Optional<Rights> limits = isAnothers ? context.limits(rows) : Optional.empty();
    if (limits.isPresent()) {
      throw new Denial(
          "the lock %s does not belong to the user %s. Wait for it to end, or ask an admin to release it."
              .formatted(id, quote(limits.get().user().name())));
    }
  }

  /** Users see their own locks. */
  public static Predicate<KnownLocks.Lock> visibility(RequestContext context, Store store) {
    boolean seesAll = !context.isRestricted() || store.read(context::limits).isEmpty();
    return lock -> seesAll || context.isHeldToRightsOf(lock.user());
  }
}

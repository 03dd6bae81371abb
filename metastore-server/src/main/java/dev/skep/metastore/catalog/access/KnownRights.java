package dev.skep.metastore.catalog.access;

import static dev.skep.metastore.catalog.access.RequiredRight.READ;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Principal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.Checked;
import dev.skep.metastore.store.readers.GroundsReader;
import dev.skep.metastore.store.readers.TableReader;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.TableRows;
import dev.skep.metastore.store.rows.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's rights on tables. Working one out takes several queries, so the rows that gave it
 * are remembered, and the next call only asks whether they are still there. A read does that along
 * with its stamps. A denial is never remembered. Only {@link #require(Transaction, Supplier,
 * StoredTable, RequiredRight)} may be used in a transaction.
 */
final class KnownRights {
  /** All that a right on one table depends on, beside its grounds. */
  private record OneTable(long id, Owner owner, RequiredRight need) {
    OneTable(StoredTable table, RequiredRight need) {
      this(table.id(), Owner.of(table), need);
    }
  }

  private record AllTables(DatabaseName database, RequiredRight need) {}

  private final RequestContext.Subject subject;
  private final List<Principal> who;
  private final GroundsReader known;

  KnownRights(RequestContext.Subject subject) {
    this.subject = subject;
    who = subject.principals();
    known = subject.store().grounds();
  }

  boolean isOwn(StoredTable table) {
    return Owner.of(table).is(subject.user());
  }

  /** Whether the caller had the right when that was last checked. It asks no database. */
  boolean had(StoredTable table, RequiredRight need) {
    return isOwn(table) || remembered(table, need) != null;
  }

  /** A table's current version. It is confirmed if the caller is known to have the right. */
  Checked<Optional<TableRows.Version>> find(TableName name) {
    TableReader tables = subject.store().tables();
    StoredTable last = tables.remembered(name).map(TableRows.Version::table).orElse(null);
    Grounds grounds = last == null || isOwn(last) ? null : remembered(last, READ);
    if (last == null || grounds == null) {
      return new Checked<>(tables.current(name), false);
    }
    Checked<Optional<TableRows.Version>> read = tables.current(name, grounds);
    boolean isSame =
        read.found()
            .filter(now -> new OneTable(now.table(), READ).equals(new OneTable(last, READ)))
            .isPresent();
    return isSame ? read : new Checked<>(read.found(), false);
  }

  private @Nullable Grounds remembered(StoredTable table, RequiredRight need) {
    Grounds forAll = known.remembered(who, new AllTables(table.name().database(), need));
    return forAll != null ? forAll : known.remembered(who, new OneTable(table, need));
  }

  /** Runs a read in a database. It is confirmed if the caller is known to read all of that. */
  <T> Checked<T> within(DatabaseName database, Function<Grounds, Checked<T>> read) {
    Grounds grounds = known.remembered(who, new AllTables(database, READ));
    return grounds == null
        ? new Checked<>(read.apply(Grounds.NONE).found(), false)
        : read.apply(grounds);
  }

  boolean readsAllOf(DatabaseName database) {
    return known.confirm(who, new AllTables(database, READ))
        || withRights(rights -> hasOnAllOf(rights, database, READ));
  }

  private boolean hasOnAllOf(Rights rights, DatabaseName database, RequiredRight need) {
    return remember(new AllTables(database, need), rights.groundsForAllOf(database, need));
  }

  void requireRead(StoredTable table) {
    if (!known.confirm(who, new AllTables(table.name().database(), READ))
        && !known.confirm(who, new OneTable(table, READ))) {
      withRights(rights -> workOut(rights, table, READ));
    }
  }

  /** Within a transaction, for which {@code rights} gives the caller's rights. */
  void require(Transaction rows, Supplier<Rights> rights, StoredTable table, RequiredRight need) {
    if (!isOwn(table)
        && !known.confirm(rows, who, new AllTables(table.name().database(), need))
        && !known.confirm(rows, who, new OneTable(table, need))) {
      workOut(rights.get(), table, need);
    }
  }

  /** Gives true, or throws the denial. */
  private boolean workOut(Rights rights, StoredTable table, RequiredRight need) {
    if (!hasOnAllOf(rights, table.name().database(), need)
        && !remember(new OneTable(table, need), rights.groundsFor(table, need))) {
      throw rights.lacks(rights.on(table), need);
    }
    return true;
  }

  List<StoredTable> readable(List<StoredTable> tables) {
    List<DatabaseName> databases =
        tables.stream()
            .filter(table -> !isOwn(table))
            .map(table -> table.name().database())
            .distinct()
            .toList();
    if (databases.stream().allMatch(one -> known.confirm(who, new AllTables(one, READ)))) {
      return tables;
    }
    return withRights(
        rights ->
            databases.stream().allMatch(database -> hasOnAllOf(rights, database, READ))
                ? tables
                : rights.readable(tables));
  }

  /** Returns whether there are grounds. */
  private boolean remember(Record what, Optional<Grounds> grounds) {
    grounds.ifPresent(found -> known.remember(who, what, found));
    return grounds.isPresent();
  }

  private <T> T withRights(Function<Rights, T> work) {
    return subject.store().read(rows -> work.apply(new Rights(rows, subject)));
  }
}

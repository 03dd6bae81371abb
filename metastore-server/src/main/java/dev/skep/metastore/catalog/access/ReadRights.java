package dev.skep.metastore.catalog.access;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Principal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.Checked;
import dev.skep.metastore.store.readers.GroundsReader;
import dev.skep.metastore.store.readers.TableReader;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.TableRows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whether one caller may read. Working that out takes several queries, so the rows that allowed a
 * read are remembered, and the next read only asks whether they are still there, along with its
 * stamps. A denial is never remembered. Use it outside transactions.
 */
final class ReadRights {
  /** All that a right on one table depends on, beside its grounds. */
  private record OneTable(long id, Owner owner) {
    OneTable(StoredTable table) {
      this(table.id(), Owner.of(table));
    }
  }

  private final RequestContext.Subject subject;
  private final List<Principal> who;
  private final GroundsReader known;

  ReadRights(RequestContext.Subject subject) {
    this.subject = subject;
    who = subject.principals();
    known = subject.store().grounds();
  }

  boolean isOwn(StoredTable table) {
    return Owner.of(table).is(subject.user());
  }

  /** A table's current version. It is confirmed if the caller is known to have the right. */
  Checked<Optional<TableRows.Version>> find(TableName name) {
    TableReader tables = subject.store().tables();
    StoredTable last = tables.remembered(name).map(TableRows.Version::table).orElse(null);
    Grounds grounds = last == null || isOwn(last) ? null : remembered(last);
    if (last == null || grounds == null) {
      return new Checked<>(tables.current(name), false);
    }
    Checked<Optional<TableRows.Version>> read = tables.current(name, grounds);
    boolean isSame =
        read.found()
            .filter(now -> new OneTable(now.table()).equals(new OneTable(last)))
            .isPresent();
    return isSame ? read : new Checked<>(read.found(), false);
  }

  private @Nullable Grounds remembered(StoredTable table) {
    Grounds forAll = known.remembered(who, table.name().database());
    return forAll != null ? forAll : known.remembered(who, new OneTable(table));
  }

  /** Runs a read in a database. It is confirmed if the caller is known to read all of that. */
  <T> Checked<T> within(DatabaseName database, Function<Grounds, Checked<T>> read) {
    Grounds grounds = known.remembered(who, database);
    return grounds == null
        ? new Checked<>(read.apply(Grounds.NONE).found(), false)
        : read.apply(grounds);
  }

  boolean readsAllOf(DatabaseName database) {
    return known.confirm(who, database) || withRights(rights -> readsAllOf(rights, database));
  }

  private boolean readsAllOf(Rights rights, DatabaseName database) {
    return remember(database, rights.groundsToReadAllOf(database));
  }

  void require(StoredTable table) {
    DatabaseName database = table.name().database();
    if (known.confirm(who, database) || known.confirm(who, new OneTable(table))) {
      return;
    }
    withRights(
        rights -> {
          if (!readsAllOf(rights, database)
              && !remember(new OneTable(table), rights.groundsToRead(table))) {
            throw rights.lacks(rights.on(table), RequiredRight.READ);
          }
          return true;
        });
  }

  List<StoredTable> readable(List<StoredTable> tables) {
    List<DatabaseName> databases =
        tables.stream()
            .filter(table -> !isOwn(table))
            .map(table -> table.name().database())
            .distinct()
            .toList();
    if (databases.stream().allMatch(database -> known.confirm(who, database))) {
      return tables;
    }
    return withRights(
        rights ->
            databases.stream().allMatch(database -> readsAllOf(rights, database))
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

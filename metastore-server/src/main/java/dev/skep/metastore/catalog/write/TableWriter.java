package dev.skep.metastore.catalog.write;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Refusal.Kind.META;

import dev.skep.metastore.catalog.events.Events;
import dev.skep.metastore.catalog.history.Recorder;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Ties;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.store.rows.ViewSourceRows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * The one place that writes a table's row. With the row go its event, its history and its note for
 * the audit log. The caller has checked the change, and has locked the table or, for a new name,
 * its database.
 */
public final class TableWriter {
  private final Change change;
  private final Transaction rows;

  TableWriter(Change change) {
    this.change = change;
    rows = change.rows();
  }

  /**
   * Adds a table.
   *
   * @param named the directories that its parameters name
   */
  public StoredTable create(StoredDatabase database, Table table, List<Location> named) {
    StoredTable created = noted(rows.newTables().insert(database, table));
    rows.namedDirectories().add(created, named);
    Events.of(rows).createTable(created);
    history().created(created);
    return created;
  }

  public StoredTable alter(StoredTable before, Table after) {
    return redefine(before, after, null);
  }

  /** {@code after} has the new name, which is in {@code target}. */
  public StoredTable rename(StoredTable before, Table after, StoredDatabase target) {
    return redefine(before, after, target);
  }

  /** Records that a table without partitions has been emptied. */
  public StoredTable truncate(StoredTable table, Consumer<Map<String, String>> editParameters) {
    return announce(table, editStatistics(table, editParameters), true);
  }

  /**
   * Changes the parameters that describe its statistics, whose events are their own. It always
   * makes a new version of the table, which ends the caching of its statistics.
   */
  public StoredTable editStatistics(
      StoredTable table, Consumer<Map<String, String>> editParameters) {
    Table after = table.definition();
    after.unsetId();
    after.unsetWriteId();
    editParameters.accept(after.getParameters());
    return update(table, after, null);
  }

  /**
   * Drops a table, and returns its entry if it is kept.
   *
   * @param detail see {@link Kept#realLocation}
   */
  public Optional<Kept> drop(StoredTable table, Kept.Files files, String detail) {
    return drop(table, Ties.UNKNOWN, files, detail);
  }

  /** The same with fewer statements, for a table from {@link Locked#toDrop}. */
  public Optional<Kept> drop(StoredTable table, Ties ties, Kept.Files files, String detail) {
    rows.databases().touchTables(table.name().database());
    Optional<Kept> entry = remove(table, ties, files, detail);
    if (ties.views()) {
      checkUnused(List.of(table.name()), table.owner());
    }
    return entry;
  }

  /**
   * Refuses the drop of tables that a materialized view uses. To call after the drop, so that its
   * statements travel with this one, and a view that went with the tables does not count.
   *
   * @param owner whose views count if the caller's rights are checked: anyone may name a table in a
   *     view, and must not hold it by that
   */
  public void checkUnused(List<TableName> dropped, @Nullable String owner) {
    for (ViewSourceRows.User user : rows.viewSources().users(dropped)) {
      if (!change.context().isRestricted() || Objects.equals(owner, user.owner())) {
        throw CONFLICT
            .because(
                "Cannot drop %s, which the materialized view %s uses. Drop that view first."
                    .formatted(
                        dropped.size() == 1 ? dropped.get(0) : dropped.get(0).database(),
                        user.view()))
            .as(META);
      }
    }
  }

  /**
   * The same in a database that is locked, and so has its new stamp. PostgreSQL passes over every
   * earlier version of a row that one transaction changes again and again.
   */
  public Optional<Kept> dropWithDatabase(StoredTable table, Kept.Files files, String detail) {
    return remove(table, Ties.UNKNOWN, files, detail);
  }

  private Optional<Kept> remove(StoredTable table, Ties ties, Kept.Files files, String detail) {
    Keeper keeper = change.keeper();
    Optional<Kept> entry =
        keeper.isOn() ? Optional.of(keeper.entry(table, files, detail)) : Optional.empty();
    history().dropped(noted(table));
    entry.ifPresentOrElse(
        kept -> rows.tables().keep(table, ties, kept, keeper.retention()),
        () -> rows.tables().delete(table));
    Events.of(rows).dropTable(table);
    return entry;
  }

  /**
   * Like {@link #create}, for a table that was kept. It has its old id, and all that goes by it.
   */
  public StoredTable bringBack(
      Kept entry, StoredTable dropped, StoredDatabase database, Table table, List<Location> named) {
    StoredTable back = noted(rows.keptObjects().bringBack(entry, database, table));
    rows.namedDirectories().add(back, named);
    history().undropped(dropped, back);
    Events.of(rows).createTable(back);
    return back;
  }

  /** For what belongs in a table's history and is not in its row, such as its constraints. */
  public Recorder history() {
    return new Recorder(change.context(), rows);
  }

  private StoredTable redefine(StoredTable before, Table after, @Nullable StoredDatabase target) {
    StoredTable updated = update(before, after, target);
    history().altered(before, updated, after);
    return announce(before, updated, false);
  }

  private StoredTable update(StoredTable before, Table after, @Nullable StoredDatabase target) {
    return rows.tables().update(noted(before), after, target);
  }

  private StoredTable announce(StoredTable before, StoredTable after, boolean isTruncate) {
    Events.of(rows).alterTable(before, after, isTruncate);
    return after;
  }

  private StoredTable noted(StoredTable table) {
    change.context().note("table", table.name());
    return table;
  }
}

package dev.skep.metastore.catalog.write;

import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.TableRows;
import dev.skep.metastore.store.rows.Transaction;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Locks the rows that a write is about to change, and gives what they hold. */
public final class Locked {
  private Locked() {}

  /** Locks a table that the caller may change in this way. */
  public static StoredTable table(
      Change change, TableName name, Refusal.Kind ifAbsent, RequiredRight need) {
    change.context().note("table", name);
    StoredTable table =
        change.rows().tables().lock(name).orElseThrow(() -> NotFound.table(ifAbsent, name));
    change.context().require(change.rows(), table, need);
    return table;
  }

  /** Locks a table that the caller may drop. */
  public static TableRows.Tied toDrop(Change change, TableName name) {
    change.context().note("table", name);
    TableRows.Tied found =
        change
            .rows()
            .tables()
            .lockToDrop(name)
            .orElseThrow(() -> NotFound.table(Refusal.Kind.NO_SUCH_OBJECT, name));
    change.context().require(change.rows(), found.table(), RequiredRight.DROP);
    return found;
  }

  /** These partitions of a table that is locked, by name. All must exist. */
  public static Map<String, StoredPartition> partitions(
      Change change, StoredTable table, Collection<String> names, Refusal.Kind ifAbsent) {
    Map<String, StoredPartition> found = change.rows().partitions(table).find(names);
    for (String name : names) {
      if (!found.containsKey(name)) {
        throw NotFound.partition(ifAbsent, table.name(), name);
      }
    }
    return found;
  }

  /** Locks databases in the order that every writer uses. */
  public static Map<DatabaseName, StoredDatabase> databases(
      Transaction rows, Refusal.Kind ifAbsent, DatabaseName... names) {
    Map<DatabaseName, StoredDatabase> locked = new HashMap<>();
    for (DatabaseName name :
        Arrays.stream(names)
            .distinct()
            .sorted(Comparator.comparing(DatabaseName::toString))
            .toList()) {
      locked.put(
          name, rows.databases().lock(name).orElseThrow(() -> NotFound.database(ifAbsent, name)));
    }
    return locked;
  }

  /**
   * Locks those of these tables that exist, in the order that every writer uses. It checks no
   * right.
   */
  public static Map<TableName, StoredTable> tables(Transaction rows, Collection<TableName> names) {
    Map<TableName, StoredTable> locked = new HashMap<>();
    for (TableName name :
        names.stream().distinct().sorted(Comparator.comparing(TableName::toString)).toList()) {
      rows.tables().lock(name).ifPresent(table -> locked.put(name, table));
    }
    return locked;
  }
}

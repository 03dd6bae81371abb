package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Adds tables. However many a transaction adds to a database, it locks and stamps that only once.
 * It must not alter or drop the database in between.
 */
public final class NewTableRows {
  private final Sql sql;
  private final Map<DatabaseName, Supplier<Optional<StoredDatabase>>> locked = new HashMap<>();
  private final Set<DatabaseName> stamped = new HashSet<>();

  NewTableRows(Sql sql) {
    this.sql = sql;
  }

  /** Locks a database before any later statement, and in the same round trip. It writes nothing. */
  public Supplier<Optional<StoredDatabase>> lock(DatabaseName name) {
    return locked.computeIfAbsent(name, new DatabaseRows(sql)::lockWithNext);
  }

  /** For a database that is locked. The caller claims the directories that the table names. */
  public StoredTable insert(StoredDatabase database, Table table) {
    if (stamped.add(database.name())) {
      new DatabaseRows(sql).touchTables(database.name());
    }
    return new TableRows(sql).insert(database, table);
  }
}

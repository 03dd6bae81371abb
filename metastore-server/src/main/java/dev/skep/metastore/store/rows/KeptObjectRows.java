package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Descriptor;
import dev.skep.metastore.store.format.Ids;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredConstraint;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Takes tables and databases out of sight, and brings them back.
 *
 * <p>Partitions and statistics are found only through their table's id, so they stay where they
 * are, however many there are. Grants, constraints and claims are also found in other ways, by
 * servers of earlier releases too, and so move to tables of their own.
 */
public final class KeptObjectRows {
  private static final String GRANT = "object_id, partition_id, id, principal_digest, body";
  private static final String CLAIM = "owner_id, kind, table_id, path_key, location";
  private static final String CONSTRAINT = "table_id, id, parent_table_id, parent_id, body";

  /** A constraint of a table that is not there, or a foreign key that refers to one. */
  public record KeptConstraint(long keptId, StoredConstraint constraint) {}

  private final Sql sql;
  private final KeptRows entries;

  KeptObjectRows(Sql sql) {
    this.sql = sql;
    entries = new KeptRows(sql);
  }

  /** For a table that is locked. The caller sees to its database's list of tables. */
  void hide(StoredTable table, Ties ties, Kept entry, Duration retention) {
    long id = table.id();
    entries.insertFromTable(entry, retention);
    if (ties.constraints()) {
      for (String column : List.of("table_id", "parent_table_id")) {
        sql.update(
            "INSERT INTO skep_kept_constraints (kept_id, %1$s) SELECT %2$s, %1$s FROM skep_constraints WHERE %3$s = ?"
                .formatted(CONSTRAINT, entries.mark("BIGINT"), column),
            entry.id(),
            id);
        sql.update("DELETE FROM skep_constraints WHERE " + column + " = ?", id);
      }
    }
    if (ties.grants()) {
      move("skep_grants", "skep_kept_grants", GRANT, "object_id = ?", id);
    }
    if (!table.keys().isEmpty()) {
      move("skep_locations", "skep_kept_locations", CLAIM, "kind <> 'TABLE' AND table_id = ?", id);
    }
    new TableRows(sql).deleteOwnRows(table);
  }

  /**
   * Adds a kept table to a database that is locked. The caller claims the directories that it
   * names, and sees to its constraints.
   */
  public StoredTable bringBack(Kept entry, StoredDatabase database, Table table) {
    long id = entry.objectId();
    TableRows.Stamps stamps =
        sql.one(
                "SELECT partition_stamp, partition_version FROM skep_kept WHERE id = ?",
                row -> new TableRows.Stamps(-Ids.next(), row.getLong(1), row.getLong(2)),
                entry.id())
            .orElseThrow();
    StoredTable stored = new TableRows(sql).insert(database, table, id, stamps);
    move("skep_kept_grants", "skep_grants", GRANT, "object_id = ?", id);
    move("skep_kept_locations", "skep_locations", CLAIM, "table_id = ?", id);
    for (Descriptor descriptor : new DescriptorRows(sql, id).all()) {
      new Projection(sql)
          .changeColumns(descriptor.id, false, List.of(), Descriptor.columns(descriptor.storage()));
    }
    return stored;
  }

  /** For a database that is locked and has no tables left. The caller keeps its functions. */
  public void hide(StoredDatabase database, Kept entry, Duration retention) {
    entries.insert(entry, retention, Codec.encode(database.definition()));
    move("skep_grants", "skep_kept_grants", GRANT, "object_id = ?", database.id);
    new DatabaseRows(sql).delete(database);
  }

  /** Adds a kept database to a catalog that is locked. */
  public void bringBack(Kept entry, Database database) {
    new DatabaseRows(sql).insert(database, entry.objectId());
    move("skep_kept_grants", "skep_grants", GRANT, "object_id = ?", entry.objectId());
  }

  /** Deletes all that is left of a kept table or database, but for its entry. */
  public void erase(Kept entry) {
    long id = entry.objectId();
    sql.update("DELETE FROM skep_kept_grants WHERE object_id = ?", id);
    if (entry.kind().isTableOrView()) {
      sql.update("DELETE FROM skep_kept_constraints WHERE table_id = ?", id);
      sql.update("DELETE FROM skep_kept_constraints WHERE parent_table_id = ?", id);
      sql.update("DELETE FROM skep_kept_locations WHERE table_id = ?", id);
      new TableRows(sql).deleteContents(id, true);
    }
  }

  /** The directories that a kept table's partitions had claimed. */
  public List<Location> partitionPlaces(long tableId) {
    return sql.list(
        "SELECT location FROM skep_kept_locations WHERE table_id = ? AND owner_id > 0",
        row -> Location.of(row.getString(1)),
        tableId);
  }

  /** Those on these kept tables and databases, and on their columns. */
  public List<GrantRows.Row> grants(List<Long> ids) {
    return sql.listIn(
        "SELECT object_id, partition_id, id, body FROM skep_kept_grants WHERE partition_id = 0 AND"
            + " object_id",
        ids,
        GrantRows::read);
  }

  /** A table's own, in the order in which they were added, and then those that refer to it. */
  public List<KeptConstraint> constraints(long tableId) {
    String select = "SELECT " + CONSTRAINT + ", kept_id FROM skep_kept_constraints WHERE ";
    Sql.Mapper<KeptConstraint> read =
        row -> new KeptConstraint(row.getLong(6), ConstraintRows.read(row));
    List<KeptConstraint> all =
        new ArrayList<>(sql.list(select + "table_id = ? ORDER BY id", read, tableId));
    all.addAll(sql.list(select + "parent_table_id = ? AND table_id <> ?", read, tableId, tableId));
    return all;
  }

  public void delete(KeptConstraint kept) {
    sql.update(
        "DELETE FROM skep_kept_constraints WHERE table_id = ? AND id = ? AND kept_id = ?",
        kept.constraint().id().table(),
        kept.constraint().id().number(),
        kept.keptId());
  }

  private void move(String from, String to, String columns, String condition, long id) {
    sql.update(
        "INSERT INTO %s (%s) SELECT %s FROM %s WHERE %s"
            .formatted(to, columns, columns, from, condition),
        id);
    sql.update("DELETE FROM " + from + " WHERE " + condition, id);
  }
}

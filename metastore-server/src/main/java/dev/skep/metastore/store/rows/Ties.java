package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.jdbc.Sql;

/**
 * What may refer to a table. Most tables have none of it, and one question saves their drop seven
 * statements.
 *
 * @param constraints its own, or foreign keys to it
 * @param views materialized views that use it
 */
public record Ties(boolean constraints, boolean grants, boolean views) {
  public static final Ties UNKNOWN = new Ties(true, true, true);

  /**
   * For a table that is locked, so that it gains no constraint or grant. As a part of the statement
   * that locks it, this would miss what was committed during the wait.
   */
  static Ties of(Sql sql, TableName name) {
    String first = sql.dialect.limit(1);
    return sql.one(
            "SELECT (SELECT 1 FROM skep_constraints WHERE table_id = t.id"
                + first
                + "), (SELECT 1 FROM skep_constraints WHERE parent_table_id = t.id"
                + first
                + "), (SELECT 1 FROM skep_grants WHERE object_id = t.id"
                + first
                + "), (SELECT 1 FROM skep_view_sources WHERE name_digest = ?"
                + first
                + ") FROM skep_tables t WHERE catalog_name = ? AND database_name = ? AND name = ?",
            row ->
                new Ties(row.getInt(1) + row.getInt(2) > 0, row.getInt(3) > 0, row.getInt(4) > 0),
            ViewSourceRows.digest(name),
            name.database().catalog(),
            name.database().database(),
            name.table())
        .orElse(UNKNOWN);
  }
}

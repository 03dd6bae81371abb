package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * The tables that each materialized view uses. They go by name, so either may be created first, and
 * follow a rename until the view's creation metadata changes.
 */
public final class ViewSourceRows {
  /** A materialized view. */
  public record User(TableName view, @Nullable String owner) {}

  private final Sql sql;

  ViewSourceRows(Sql sql) {
    this.sql = sql;
  }

  /** The views that use any of these tables. */
  public List<User> users(List<TableName> tables) {
    return sql.listIn(
        "SELECT v.catalog_name, v.database_name, v.name, v.owner_name FROM skep_view_sources s JOIN"
            + " skep_tables v ON v.id = s.view_id WHERE s.name_digest",
        Lazy.map(tables, ViewSourceRows::digest),
        row ->
            new User(
                new DatabaseName(row.getString(1), row.getString(2)).table(row.getString(3)),
                row.getString(4)));
  }

  /** Runs no statement for a table that uses none, before or after. */
  void change(long id, Table before, Table after) {
    if (!used(before).equals(used(after))
        || !Objects.equals(before.getCreationMetadata(), after.getCreationMetadata())) {
      replace(id, after);
    }
  }

  void follow(TableName from, TableName to) {
    for (long view :
        sql.list(
            "SELECT view_id FROM skep_view_sources WHERE name_digest = ? ORDER BY view_id",
            row -> row.getLong(1),
            digest(from))) {
      sql.update(
          "DELETE FROM skep_view_sources WHERE view_id = ? AND name_digest = ?", view, digest(to));
      sql.update(
          "UPDATE skep_view_sources SET name_digest = ? WHERE view_id = ? AND name_digest = ?",
          digest(to),
          view,
          digest(from));
    }
  }

  static byte[] digest(TableName name) {
    return Codec.digest(
        key(name.database().catalog(), name.database().database() + "." + name.table()));
  }

  void replace(long id, Table view) {
    sql.update("DELETE FROM skep_view_sources WHERE view_id = ?", id);
    sql.insertAll(
        "skep_view_sources (view_id, name_digest)",
        "",
        used(view),
        key -> List.of(id, Codec.digest(key)));
  }

  private static Set<String> used(Table view) {
    return view.isSetCreationMetadata()
        ? view.getCreationMetadata().getTablesUsed().stream()
            .map(name -> key(view.getCatName(), name))
            .collect(Collectors.toSet())
        : Set.of();
  }

  private static String key(String catalog, String databaseAndTable) {
    return catalog + "\n" + databaseAndTable.toLowerCase(Locale.ROOT);
  }
}

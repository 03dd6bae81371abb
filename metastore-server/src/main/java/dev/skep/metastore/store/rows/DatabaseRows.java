package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.DirectoryClaim;
import dev.skep.metastore.store.format.Ids;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Database;

/** Databases. */
public final class DatabaseRows {
  private static final String BY_NAME = " WHERE catalog_name = ? AND name = ?";

  private static final String WHOLE =
      "SELECT id, definition_stamp, body FROM skep_databases" + BY_NAME;

  /** The versions of a database's definition and of its list of tables. */
  public record Stamps(long definition, long tables) {}

  private final Sql sql;

  public DatabaseRows(Sql sql) {
    this.sql = sql;
  }

  public List<String> names(String catalog) {
    return Names.isPossible(catalog)
        ? sql
            .list(
                "SELECT name FROM skep_databases WHERE catalog_name = ?",
                row -> row.getString(1),
                catalog)
            .stream()
            .sorted()
            .toList()
        : List.of();
  }

  public Optional<StoredDatabase> find(DatabaseName name) {
    return select(WHOLE, name, DatabaseRows::read);
  }

  /** The database of a table, unless that table exists. */
  public Optional<StoredDatabase> findLacking(TableName table) {
    DatabaseName name = table.database();
    return table.isPossible()
        ? sql.one(
            WHOLE
                + " AND (SELECT 1 FROM skep_tables t WHERE t.catalog_name = ? AND t.database_name ="
                + " ? AND t.name = ?) IS NULL",
            DatabaseRows::read,
            name.catalog(),
            name.database(),
            name.catalog(),
            name.database(),
            table.table())
        : Optional.empty();
  }

  private static StoredDatabase read(ResultSet row) throws SQLException {
    return new StoredDatabase(
        row.getLong(1), row.getLong(2), Codec.decode(row.getBytes(3), new Database()));
  }

  /** The name of the database with this id. */
  public Optional<DatabaseName> nameOf(long id) {
    return sql.one(
        "SELECT catalog_name, name FROM skep_databases WHERE id = ?",
        row -> new DatabaseName(row.getString(1), row.getString(2)),
        id);
  }

  public Optional<Stamps> stamps(DatabaseName name) {
    return select(
        "SELECT definition_stamp, tables_stamp FROM skep_databases" + BY_NAME,
        name,
        row -> new Stamps(row.getLong(1), row.getLong(2)));
  }

  private <T> Optional<T> select(String query, DatabaseName name, Sql.Mapper<T> mapper) {
    return name.isPossible()
        ? sql.one(query, mapper, name.catalog(), name.database())
        : Optional.empty();
  }

  /** Locks a database, which is also what lets its list of tables change. */
  public Optional<StoredDatabase> lock(DatabaseName name) {
    Optional<StoredDatabase> found = lockWithNext(name).get();
    found.ifPresent(database -> touchTables(name));
    return found;
  }

  /** Leaves the stamp of its list as it is. */
  Supplier<Optional<StoredDatabase>> lockWithNext(DatabaseName name) {
    if (!name.isPossible()) {
      return Optional::empty;
    }
    Supplier<List<StoredDatabase>> found =
        sql.listWithNext(
            WHOLE + sql.dialect.forUpdate(), DatabaseRows::read, name.catalog(), name.database());
    return () -> found.get().stream().findFirst();
  }

  /** The stamp keeps its sign, which {@link NamedDirectoryRows} reads. */
  public void touchTables(DatabaseName name) {
    sql.update(
        "UPDATE skep_databases SET tables_stamp = tables_stamp / ABS(tables_stamp) * ?" + BY_NAME,
        Ids.next(),
        name.catalog(),
        name.database());
  }

  public void insert(Database database) {
    insert(database, Ids.next());
  }

  void insert(Database database, long id) {
    Packets packets = new Packets(sql);
    packets.insert(
        "skep_databases",
        cells(database, packets.encodeNew(database, "database", database.getName()))
            .with("id", id)
            .with("catalog_name", database.getCatalogName())
            .with("name", database.getName())
            .with("tables_stamp", -Ids.next()),
        new Sql.Row().with("id", id));
    claim(id, new Database(), database);
  }

  public void update(StoredDatabase before, Database after) {
    Packets packets = new Packets(sql);
    packets.update(
        "skep_databases",
        cells(after, packets.encode(after, "database", after.getName())),
        new Sql.Row().with("id", before.id));
    claim(before.id, before.definition(), after);
  }

  /** Deletes a database that has no tables left, with its functions and grants. */
  public void delete(StoredDatabase database) {
    new FunctionRows(sql).deleteAll(database.name());
    new GrantRows(sql).deleteWithin(database.id);
    new ClaimRows(sql).release(List.of(database.id));
    sql.update("DELETE FROM skep_databases WHERE id = ?", database.id);
  }

  private Sql.Row cells(Database database, byte[] body) {
    long stamp = Ids.next();
    return new Projection(sql)
        .of(database)
        .with("definition_stamp", stamp)
        .with("filled_definition", stamp)
        .with("body", body);
  }

  private void claim(long id, Database before, Database after) {
    ClaimRows claims = new ClaimRows(sql);
    claims.change(
        id, DirectoryClaim.Kind.DATABASE, 0, before.getLocationUri(), after.getLocationUri());
    claims.change(
        id,
        DirectoryClaim.Kind.MANAGED_DATABASE,
        0,
        before.getManagedLocationUri(),
        after.getManagedLocationUri());
  }
}

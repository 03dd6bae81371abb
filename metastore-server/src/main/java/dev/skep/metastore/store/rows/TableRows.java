package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.DirectoryClaim;
import dev.skep.metastore.store.format.Ids;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.jspecify.annotations.Nullable;

/** Tables and views. */
public final class TableRows {
  private static final String IN_DATABASE = " WHERE catalog_name = ? AND database_name = ?";
  static final String STAMPS = "definition_stamp, partition_stamp, partition_version";

  static final String WHOLE = STAMPS + ", id, body";

  /** The versions of a table's definition and of its partitions. */
  public record Stamps(long definition, long partitions, long partitionVersion) {}

  public record Version(StoredTable table, Stamps stamps) {}

  /** A table that is locked, and what refers to it. */
  public record Tied(StoredTable table, Ties ties) {}

  private final Sql sql;

  public TableRows(Sql sql) {
    this.sql = sql;
  }

  public Optional<StoredTable> find(TableName name) {
    return load(name.database(), List.of(name.table())).stream().map(Version::table).findAny();
  }

  public List<Version> load(DatabaseName database, List<String> names) {
    TableBodies bodies = new TableBodies(names.size());
    return complete(database, select(bodies.columns, database, names, bodies::head));
  }

  private List<Version> complete(DatabaseName database, List<TableBodies.Head> heads) {
    return TableBodies.complete(
        database, heads, large -> select(WHOLE, database, large, TableRows::read));
  }

  static Version read(ResultSet row) throws SQLException {
    Stamps stamps = readStamps(row);
    return new Version(
        new StoredTable(
            row.getLong(4), stamps.definition(), Codec.decode(row.getBytes(5), new Table())),
        stamps);
  }

  private static Stamps readStamps(ResultSet row) throws SQLException {
    return new Stamps(row.getLong(1), row.getLong(2), row.getLong(3));
  }

  private <T> List<T> select(
      String columns, DatabaseName database, List<String> names, Sql.Mapper<T> mapper) {
    return sql.listIn(
        "SELECT " + columns + " FROM skep_tables" + IN_DATABASE + " AND name",
        database.isPossible() ? names.stream().filter(Names::isPossible).toList() : List.of(),
        mapper,
        database.catalog(),
        database.database());
  }

  /** What listings show of each table in a database, by name. */
  public List<TableMeta> summaries(DatabaseName database) {
    List<TableMeta> summaries = new ArrayList<>();
    forEachSummary(database, summaries::add);
    summaries.sort(Comparator.comparing(TableMeta::getTableName));
    return summaries;
  }

  public void forEachSummary(DatabaseName database, Consumer<TableMeta> action) {
    sql.stream(
        "SELECT summary FROM skep_tables" + IN_DATABASE,
        row -> action.accept(Codec.decode(row.getBytes(1), new TableMeta())),
        database.catalog(),
        database.database());
  }

  /** Locks a table with its partitions. */
  public Optional<StoredTable> lock(TableName name) {
    return name.isPossible() ? lockWithNext(name).get() : Optional.empty();
  }

  /** The same, and in the same round trip finds what a drop must see to. */
  public Optional<Tied> lockToDrop(TableName name) {
    if (!name.isPossible()) {
      return Optional.empty();
    }
    Supplier<Optional<StoredTable>> locked = lockWithNext(name);
    Ties ties = Ties.of(sql, name);
    return locked.get().map(table -> new Tied(table, ties));
  }

  private Supplier<Optional<StoredTable>> lockWithNext(TableName name) {
    Supplier<List<TableBodies.Head>> heads =
        sql.listWithNext(
            "SELECT "
                + TableBodies.OF_ONE.columns
                + " FROM skep_tables"
                + IN_DATABASE
                + " AND name = ?"
                + sql.dialect.forUpdate(),
            TableBodies.OF_ONE::head,
            name.database().catalog(),
            name.database().database(),
            name.table());
    return () -> complete(name.database(), heads.get()).stream().map(Version::table).findAny();
  }

  StoredTable insert(StoredDatabase database, Table table) {
    return insert(database, table, Ids.next(), new Stamps(-Ids.next(), Ids.next(), 0));
  }

  StoredTable insert(StoredDatabase database, Table table, long id, Stamps stamps) {
    long stamp = stamps.definition();
    Projection projection = new Projection(sql);
    Packets packets = new Packets(sql);
    packets.insert(
        "skep_tables",
        withKey(projection.withSerde(projection.of(table), table.getSd()), database)
            .with("name", table.getTableName())
            .with("id", id)
            .with("definition_stamp", stamp)
            .with("partition_stamp", stamps.partitions())
            .with("partition_version", stamps.partitionVersion())
            .with("filled_definition", stamp)
            // The partitions of a table that comes back may never have been filled.
            .with("filled_partitions", stamps.partitionVersion() == 0 ? stamps.partitions() : 0L)
            .with("recent_swaps", new byte[0])
            .with("summary", Codec.encode(summary(table)))
            .with("body", packets.encodeNew(table, "table", StoredTable.nameOf(table))),
        new Sql.Row().with("id", id));
    projection.changeLists(id, new Table(), table);
    projection.addStandIns(id);
    new ViewSourceRows(sql).change(id, new Table(), table);
    new ClaimRows(sql).change(id, DirectoryClaim.Kind.TABLE, id, null, table.getSd().getLocation());
    return new StoredTable(id, stamp, table);
  }

  /**
   * Replaces the definition of a table that is locked.
   *
   * @param renamedInto for a rename, the database that it ends up in; both databases are locked
   */
  public StoredTable update(StoredTable stored, Table after, @Nullable StoredDatabase renamedInto) {
    Table before = stored.definition();
    long stamp = stored.isIndexed() ? -Ids.next() : Ids.next();
    Projection projection = new Projection(sql);
    Packets packets = new Packets(sql);
    Sql.Row changes =
        projection
            .of(after)
            .changedFrom(projection.of(before))
            .with("definition_stamp", stamp)
            .with("filled_definition", new Sql.Swap(stored.stamp, stamp))
            .with("body", packets.encode(after, "table", stored.name()));
    if (!before.getSd().getSerdeInfo().equals(after.getSd().getSerdeInfo())) {
      projection.withSerde(changes, after.getSd());
    }
    if (renamedInto != null) {
      withKey(changes, renamedInto).with("name", after.getTableName());
    }
    // Most alters change only parameters. Those must not queue on the database's row.
    if (!summary(before).equals(summary(after))) {
      changes.with("summary", Codec.encode(summary(after)));
      new DatabaseRows(sql).touchTables(stored.name().database());
    }
    packets.update("skep_tables", changes, new Sql.Row().with("id", stored.id()));
    projection.changeLists(stored.id(), before, after);
    new ViewSourceRows(sql).change(stored.id(), before, after);
    if (renamedInto != null) {
      new ViewSourceRows(sql).follow(stored.name(), renamedInto.name().table(after.getTableName()));
    }
    new ClaimRows(sql)
        .change(
            stored.id(),
            DirectoryClaim.Kind.TABLE,
            stored.id(),
            before.getSd().getLocation(),
            after.getSd().getLocation());
    return new StoredTable(stored.id(), stamp, after);
  }

  /**
   * Deletes a table that is locked, with all that belongs to it. The caller sees to its database's
   * list of tables, as for the next.
   */
  public void delete(StoredTable table) {
    new ConstraintRows(sql).deleteAll(table.id());
    new GrantRows(sql).deleteWithin(table.id());
    deleteOwnRows(table);
    deleteContents(table.id(), !table.keys().isEmpty());
  }

  /** Takes a table that is locked out of sight, and keeps all that belongs to it. */
  public void keep(StoredTable table, Ties ties, Kept entry, Duration retention) {
    new KeptObjectRows(sql).hide(table, ties, entry, retention);
  }

  /** Its row, its claims, and what the views show of its definition. */
  void deleteOwnRows(StoredTable table) {
    List<Long> owners = new ArrayList<>(List.of(table.id()));
    if (!table.keys().isEmpty()) {
      owners.addAll(
          sql.list(
              "SELECT id FROM skep_descriptors WHERE table_id = ?",
              row -> row.getLong(1),
              table.id()));
    }
    new Projection(sql).deleteColumns(owners);
    new ViewSourceRows(sql).change(table.id(), table.definition(), new Table());
    deleteFrom(table.id(), "skep_table_parameters", "skep_locations");
    sql.update("DELETE FROM skep_tables WHERE id = ?", table.id());
  }

  /** What is found only through a table's id. */
  void deleteContents(long id, boolean mayHavePartitions) {
    if (mayHavePartitions) {
      deleteFrom(id, "skep_partitions", "skep_descriptors");
    }
    deleteFrom(id, "skep_partition_changes", "skep_column_statistics");
    new Projection(sql).deleteStandIns(id);
  }

  private void deleteFrom(long id, String... children) {
    for (String child : children) {
      sql.update("DELETE FROM " + child + " WHERE table_id = ?", id);
    }
  }

  /** The tables whose parameter has this value. It looks at every parameter of every table. */
  public List<Long> withParameter(String key, String value) {
    return sql
        .list(
            "SELECT table_id, content FROM skep_table_parameters WHERE name_digest = ?",
            row -> Map.entry(row.getLong(1), value.equals(row.getString(2))),
            (Object) Codec.digest(key))
        .stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .toList();
  }

  public RecentSwaps recentSwaps(StoredTable table) {
    return new RecentSwaps(sql, table.id());
  }

  public Optional<Long> idOf(TableName name) {
    return select("id", name.database(), List.of(name.table()), row -> row.getLong(1)).stream()
        .findAny();
  }

  /** The name of the table with this id. */
  public Optional<TableName> nameOf(long id) {
    return sql.one(
        "SELECT catalog_name, database_name, name FROM skep_tables WHERE id = ?",
        row ->
            new TableName(new DatabaseName(row.getString(1), row.getString(2)), row.getString(3)),
        id);
  }

  private static Sql.Row withKey(Sql.Row row, StoredDatabase database) {
    return row.with("database_id", database.id)
        .with("catalog_name", database.name().catalog())
        .with("database_name", database.name().database());
  }

  private static TableMeta summary(Table table) {
    TableMeta summary =
        new TableMeta(table.getDbName(), table.getTableName(), table.getTableType());
    summary.setCatName(table.getCatName());
    summary.setComments(table.getParameters().get("comment"));
    summary.setOwnerName(table.getOwner());
    summary.setOwnerType(table.getOwnerType());
    return summary;
  }
}

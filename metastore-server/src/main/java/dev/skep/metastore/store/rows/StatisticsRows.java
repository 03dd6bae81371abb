package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Engine;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.StoredStatistic;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Dialect;
import dev.skep.metastore.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;

/**
 * The column statistics of one table and its partitions. A writer locks the table. One that changes
 * the table's own statistics also updates its definition, by whose stamp they are cached.
 */
public final class StatisticsRows {
  /** The owner of the statistics that are not a partition's. */
  public static final long OF_TABLE = 0;

  private static final int COLUMNS_PER_QUERY = 64;
  private static final int MANY_OWNERS = 64;
  private static final String FROM = " FROM skep_column_statistics WHERE table_id = ?";
  private static final String SELECT =
      "SELECT partition_id, analyzed_at, body" + FROM + " AND engine = ?";
  private static final String DELETE_OWNED = "DELETE" + FROM + " AND partition_id = ?";
  private static final String DELETE_ONE = DELETE_OWNED + " AND engine = ? AND column_digest = ?";

  private final Sql sql;
  private final long tableId;

  public StatisticsRows(Sql sql, long tableId) {
    this.sql = sql;
    this.tableId = tableId;
  }

  public List<StoredStatistic> findAll(List<Long> owners, Engine engine) {
    return sql.listIn(
        SELECT + " AND partition_id", owners, row -> read(row, engine), tableId, engine.name());
  }

  public List<StoredStatistic> ofAllEngines(long owner) {
    return sql.list(
        "SELECT partition_id, analyzed_at, body, engine" + FROM + " AND partition_id = ?",
        row -> read(row, new Engine(row.getString(4))),
        tableId,
        owner);
  }

  public List<StoredStatistic> find(List<Long> owners, Engine engine, Set<String> columns) {
    // Most tables have none, and on Derby each owner would cost a statement.
    return owners.size() > MANY_OWNERS && !hasAny()
        ? List.of()
        : find(owners, engine, columns, "", List.of());
  }

  public boolean hasOwned(long owner) {
    return !sql.list(
            "SELECT partition_id" + FROM + " AND partition_id = ?", row -> true, tableId, owner)
        .isEmpty();
  }

  private boolean hasAny() {
    String first =
        sql.dialect == Dialect.DERBY ? " FETCH FIRST ROW ONLY" : " ORDER BY partition_id LIMIT 1";
    return sql.one("SELECT partition_id" + FROM + first, row -> true, tableId).isPresent();
  }

  /** In one statement, which finds nothing unless the table still has this version. */
  public List<StoredStatistic> findIfStill(
      TableRows.Stamps stamps, List<Long> owners, Engine engine, Set<String> columns) {
    return owners.size() > sql.dialect.keysPerQuery() || columns.size() > COLUMNS_PER_QUERY
        ? List.of()
        : find(
            owners,
            engine,
            columns,
            " AND EXISTS (SELECT 1 FROM skep_tables WHERE id = ? AND definition_stamp = ? AND"
                + " partition_stamp = ?)",
            List.of(tableId, stamps.definition(), stamps.partitions()));
  }

  private List<StoredStatistic> find(
      List<Long> owners,
      Engine engine,
      Set<String> columns,
      String condition,
      List<Long> itsValues) {
    List<byte[]> digests = columns.stream().map(Codec::digest).toList();
    List<StoredStatistic> found = new ArrayList<>();
    for (List<byte[]> batch : Lazy.batches(digests, COLUMNS_PER_QUERY)) {
      List<Object> values = new ArrayList<>(List.of(tableId, engine.name()));
      values.addAll(itsValues);
      String named = Sql.in(batch, values);
      found.addAll(
          sql.listIn(
              SELECT + condition + " AND column_digest" + named + " AND partition_id",
              owners,
              row -> read(row, engine),
              values.toArray()));
    }
    return found;
  }

  /** Adds these, or replaces what is there. */
  public void put(List<StoredStatistic> statistics) {
    Packets packets = new Packets(sql);
    String orReplace =
        switch (sql.dialect) {
          case DERBY -> {
            sql.batch(DELETE_ONE, statistics, one -> key(one.owner(), one.engine(), one.column()));
            yield "";
          }
          case MYSQL ->
              " ON DUPLICATE KEY UPDATE analyzed_at = VALUES(analyzed_at), body = VALUES(body)";
          case POSTGRESQL ->
              " ON CONFLICT (table_id, partition_id, engine, column_digest) DO UPDATE SET"
                  + " analyzed_at = EXCLUDED.analyzed_at, body = EXCLUDED.body";
        };
    sql.insertAll(
        "skep_column_statistics (table_id, partition_id, engine, column_digest, analyzed_at, body)",
        orReplace,
        statistics,
        one ->
            List.of(
                tableId,
                one.owner(),
                one.engine().name(),
                Codec.digest(one.column()),
                one.analyzedAt(),
                packets.encode(one.value(), "statistic of the column", one.column())));
  }

  /** Deletes one engine's statistics of these columns, or of all columns if none is given. */
  public void delete(List<Long> owners, Engine engine, Set<String> columns) {
    if (columns.isEmpty()) {
      sql.batch(
          DELETE_OWNED + " AND engine = ?",
          owners,
          owner -> List.of(tableId, owner, engine.name()));
    }
    columns.forEach(column -> sql.batch(DELETE_ONE, owners, owner -> key(owner, engine, column)));
  }

  /** Deletes all statistics of these owners, for every engine. */
  public void deleteOwned(List<Long> owners) {
    sql.batch(DELETE_OWNED, owners, owner -> List.of(tableId, owner));
  }

  /** Deletes one owner's statistics of these columns, for every engine. */
  public void deleteColumns(long owner, Set<String> columns) {
    sql.batch(
        DELETE_OWNED + " AND column_digest = ?",
        columns,
        column -> List.of(tableId, owner, Codec.digest(column)));
  }

  /** For every owner and engine. Returns whether there were any. */
  public boolean deleteColumns(Set<String> columns) {
    long deleted = 0;
    for (String column : columns) {
      deleted +=
          sql.count("DELETE" + FROM + " AND column_digest = ?", tableId, Codec.digest(column));
    }
    return deleted > 0;
  }

  /** Gives those of some partitions to partitions of another table, by old and new id. */
  public void handOver(StoredTable target, Map<Long, Long> owners) {
    sql.batch(
        "UPDATE skep_column_statistics SET table_id = ?, partition_id = ? WHERE table_id = ? AND"
            + " partition_id = ?",
        owners.entrySet(),
        owner -> List.of(target.id(), owner.getValue(), tableId, owner.getKey()));
  }

  private List<?> key(long owner, Engine engine, String column) {
    return List.of(tableId, owner, engine.name(), Codec.digest(column));
  }

  private static StoredStatistic read(ResultSet row, Engine engine) throws SQLException {
    return new StoredStatistic(
        row.getLong(1),
        engine,
        row.getLong(2),
        Codec.decode(row.getBytes(3), new ColumnStatisticsObj()));
  }
}

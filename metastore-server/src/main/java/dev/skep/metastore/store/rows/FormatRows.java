package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.TableHead;
import dev.skep.metastore.store.jdbc.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.PrincipalType;

/** Finds the tables of a database that name a table format, without reading their definitions. */
public final class FormatRows {
  private static final String OF_DATABASE =
      " FROM skep_tables WHERE catalog_name = ? AND database_name = ?";

  /** No format has a longer name. */
  private static final int LONGEST_NAME = 32;

  /**
   * One version of such a table.
   *
   * @param type Hive's, such as {@code EXTERNAL_TABLE}
   * @param format its parameter {@code table_type}
   */
  public record Marked(TableHead head, long stamp, String type, String format) {}

  /** Takes one version of a table. */
  @FunctionalInterface
  public interface StampVisitor {
    void visit(long id, long stamp);
  }

  private final Sql sql;

  public FormatRows(Sql sql) {
    this.sql = sql;
  }

  /**
   * The lowest 64 bits of the sum of the tables' stamps, if the database exists. Not for Derby,
   * whose sums overflow.
   */
  public Optional<Long> checksum(DatabaseName database) {
    return sql.one(
        "SELECT (SELECT SUM(definition_stamp)"
            + OF_DATABASE
            + ") FROM skep_databases WHERE catalog_name = ? AND name = ?",
        row -> Optional.ofNullable(row.getBigDecimal(1)).map(BigDecimal::longValue).orElse(0L),
        database.catalog(),
        database.database(),
        database.catalog(),
        database.database());
  }

  public void forEachStamp(DatabaseName database, StampVisitor visitor) {
    sql.stream(
        "SELECT id, definition_stamp" + OF_DATABASE,
        row -> visitor.visit(row.getLong(1), row.getLong(2)),
        database.catalog(),
        database.database());
  }

  /** Those of these tables that name a format. */
  public List<Marked> among(List<Long> ids) {
    Map<String, String> texts = new HashMap<>();
    return sql.listIn(
        "SELECT t.id, t.database_id, t.name, t.owner_name, t.owner_type, t.definition_stamp,"
            + " t.table_type, p.content FROM skep_tables t JOIN skep_table_parameters p ON"
            + " p.table_id = t.id WHERE p.name_digest = ? AND LENGTH(p.content) <= ? AND t.id",
        ids,
        row -> read(row, text -> texts.computeIfAbsent(text, first -> first)),
        Codec.digest("table_type"),
        LONGEST_NAME);
  }

  private static Marked read(ResultSet row, UnaryOperator<String> shared) throws SQLException {
    String owner = row.getString(4);
    String ownerType = row.getString(5);
    return new Marked(
        new TableHead(
            row.getLong(1),
            row.getLong(2),
            row.getString(3),
            owner == null ? null : shared.apply(owner),
            ownerType == null ? null : PrincipalType.valueOf(ownerType)),
        row.getLong(6),
        shared.apply(row.getString(7)),
        shared.apply(row.getString(8)));
  }
}

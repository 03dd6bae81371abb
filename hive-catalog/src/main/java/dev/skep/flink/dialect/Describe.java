package dev.skep.flink.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.skep.flink.format.FlinkTables;
import dev.skep.flink.format.HiddenSchemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** DESCRIBE, with Hive's three columns. */
record Describe(
    Name name, boolean isDetailed, @Nullable PartitionSpec spec, @Nullable String column)
    implements Statement {

  static Statement parse(Tokens in) {
    if (in.take("DATABASE", "SCHEMA")) {
      return database(in);
    }
    in.leaveToFlink("FUNCTION");
    boolean isDetailed = in.take("FORMATTED", "EXTENDED");
    Name name = in.qualifiedName("the table's name");
    PartitionSpec spec = in.sees("PARTITION") ? PartitionSpec.parse(in) : null;
    if (isDetailed && !in.isAtEnd()) {
      throw in.unsupported("Describing one column's statistics", "Run the statement in Hive.");
    }
    return new Describe(name, isDetailed, spec, in.isAtEnd() ? null : in.name("a column's name"));
  }

  private static Statement database(Tokens in) {
    boolean isExtended = in.take("EXTENDED");
    String name = in.name("the database's name");
    return session -> {
      Database row = session.database(name);
      return Statement.rows(
          List.of(
              List.of(
                  row.getName(),
                  text(row.getDescription()),
                  text(row.getLocationUri()),
                  text(row.getOwnerName()),
                  text(row.getOwnerType()),
                  isExtended ? sorted(row.getParameters()).toString() : "")),
          "db_name",
          "comment",
          "location",
          "owner_name",
          "owner_type",
          "parameters");
    };
  }

  /** With the partition keys. Where only Flink has a definition, the types are Flink's. */
  static List<FieldSchema> columns(Session session, Name name) {
    if (!session.isTemporary(name)) {
      Table row = session.row(name);
      if (!FlinkTables.holds(row)) {
        return HiddenSchemas.columns(row);
      }
    }
    return session
        .catalogs
        .getTableOrError(session.identifier(name))
        .getResolvedSchema()
        .getColumns()
        .stream()
        .map(
            each ->
                new FieldSchema(
                    each.getName(), each.getDataType().toString(), each.getComment().orElse(null)))
        .toList();
  }

  @Override
  public TableResultInternal run(Session session) {
    List<List<String>> rows = new ArrayList<>();
    if (session.isTemporary(name) && spec == null) {
      addColumns(columns(session, name), rows);
    } else {
      describe(session, session.row(name), rows);
    }
    return Statement.rows(rows, "col_name", "data_type", "comment");
  }

  private void describe(Session session, Table table, List<List<String>> rows) {
    Partition partition = spec == null ? null : spec.one(session, table);
    if (partition == null) {
      addColumns(columns(session, name), rows);
    } else {
      List<FieldSchema> columns = new ArrayList<>(partition.getSd().getCols());
      columns.addAll(table.getPartitionKeys());
      addColumns(columns, rows);
    }
    if (column == null && table.getPartitionKeysSize() > 0) {
      add("# Partition Information", "", rows);
      addColumns(table.getPartitionKeys(), rows);
    }
    if (isDetailed) {
      add(
          "# Detailed %s Information".formatted(partition == null ? "Table" : "Partition"),
          "",
          rows);
      add("Database:", table.getDbName(), rows);
      add("Owner:", table.getOwner(), rows);
      add("Table Type:", table.getTableType(), rows);
      addMap(
          "Parameters:",
          partition == null ? table.getParameters() : partition.getParameters(),
          rows);
      addStorage(partition == null ? table.getSd() : partition.getSd(), rows);
    }
  }

  private void addColumns(List<FieldSchema> columns, List<List<String>> rows) {
    columns.stream()
        .filter(each -> column == null || each.getName().equalsIgnoreCase(column))
        .forEach(
            each -> rows.add(List.of(each.getName(), each.getType(), text(each.getComment()))));
    if (column != null && rows.isEmpty()) {
      throw new ValidationException("%s has no column %s.".formatted(name.object(), column));
    }
  }

  private static void addStorage(StorageDescriptor storage, List<List<String>> rows) {
    add("# Storage Information", "", rows);
    add("Location:", storage.getLocation(), rows);
    add("SerDe Library:", storage.getSerdeInfo().getSerializationLib(), rows);
    add("InputFormat:", storage.getInputFormat(), rows);
    add("OutputFormat:", storage.getOutputFormat(), rows);
    add("Num Buckets:", storage.getNumBuckets(), rows);
    add("Bucket Columns:", storage.getBucketCols(), rows);
    add("Sort Columns:", storage.getSortCols(), rows);
    addMap("Storage Desc Params:", storage.getSerdeInfo().getParameters(), rows);
  }

  private static void addMap(
      String title, @Nullable Map<String, String> map, List<List<String>> rows) {
    add(title, "", rows);
    sorted(map).forEach((key, value) -> rows.add(List.of("", key, value)));
  }

  private static void add(String label, @Nullable Object value, List<List<String>> rows) {
    rows.add(List.of(label, text(value), ""));
  }

  private static Map<String, String> sorted(@Nullable Map<String, String> map) {
    return new TreeMap<>(requireNonNullElse(map, Map.of()));
  }

  private static String text(@Nullable Object value) {
    return value == null ? "" : value.toString();
  }
}

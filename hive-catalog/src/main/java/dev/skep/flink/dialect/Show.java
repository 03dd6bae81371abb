package dev.skep.flink.dialect;

import static java.util.stream.Collectors.joining;

import dev.skep.flink.format.MaterializedTables;
import dev.skep.flink.format.Rows;
import dev.skep.thrift.client.PartitionClient;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;

/** The SHOW statements. Where Flink has the same one, the result has Flink's header. */
final class Show {
  private static final String TABLE = "the table's name";

  private Show() {}

  static Statement parse(Tokens in) {
    if (in.take("DATABASES", "SCHEMAS")) {
      return names(in, "database name", session -> session.catalog.listDatabases());
    }
    if (in.sees("TABLES", "VIEWS")) {
      return tables(in);
    }
    if (in.take("FUNCTIONS")) {
      return names(
          in,
          "function name",
          session -> List.of(session.flink.getFunctionCatalog().getFunctions()));
    }
    if (in.take("COLUMNS")) {
      return columns(in);
    }
    if (in.take("PARTITIONS")) {
      return partitions(in);
    }
    if (in.take("TBLPROPERTIES")) {
      return properties(in);
    }
    if (in.take("CREATE TABLE")) {
      return createTable(in);
    }
    in.leaveToHive(
        ("TABLE EXTENDED,CREATE DATABASE,MATERIALIZED VIEWS,LOCKS,COMPACTIONS,TRANSACTIONS,GRANT,"
                + "ROLES,CONF,INDEXES")
            .split(",", -1));
    throw in.expected(
        "DATABASES, TABLES, VIEWS, COLUMNS, PARTITIONS, FUNCTIONS, TBLPROPERTIES or CREATE TABLE");
  }

  private static Statement tables(Tokens in) {
    boolean isViews = in.next().is("VIEWS");
    String given = in.take("IN", "FROM") ? in.name("the database's name") : null;
    return names(
        in,
        isViews ? "view name" : "table name",
        session -> {
          String catalog = session.catalogs.getCurrentCatalog();
          session.database(given);
          String database = session.databaseName(given);
          return isViews
              ? session.catalogs.listViews(catalog, database)
              : session.catalogs.listTables(catalog, database);
        });
  }

  private static Statement names(
      Tokens in, String header, Function<Session, Collection<String>> all) {
    Pattern pattern = pattern(in);
    return session ->
        Statement.column(
            header, all.apply(session).stream().filter(pattern.asMatchPredicate()).sorted());
  }

  /** Takes the wildcards of Hive 3, which are * and |, and those of Hive 4, which are SQL's. */
  private static Pattern pattern(Tokens in) {
    in.leaveToHive("WHERE");
    String given =
        in.take("LIKE") || in.peek().kind() == Token.Kind.STRING ? in.string("the pattern") : "*";
    return Pattern.compile(
        Stream.of(given.split("\\|", -1)).map(Show::regex).collect(joining("|")),
        Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  private static String regex(String alternative) {
    String[] parts = alternative.strip().split("[*%]", -1);
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < parts.length; i++) {
      String part =
          Stream.of(parts[i].split("(?<!\\\\)_", -1))
              .map(plain -> Pattern.quote(plain.replace("\\_", "_")))
              .collect(joining("."));
      // An atomic group never backtracks, so many wildcards cost no more than few.
      regex.append(i == 0 ? part : i == parts.length - 1 ? ".*" + part : "(?>.*?" + part + ")");
    }
    return regex.toString();
  }

  private static Statement columns(Tokens in) {
    if (!in.take("FROM", "IN")) {
      throw in.expected("FROM or IN");
    }
    Name given = in.qualifiedName(TABLE);
    Name name =
        in.take("FROM", "IN") ? new Name(in.name("the database's name"), given.object()) : given;
    Pattern pattern = pattern(in);
    return session ->
        Statement.column(
            "col_name",
            Describe.columns(session, name).stream()
                .map(FieldSchema::getName)
                .filter(pattern.asMatchPredicate()));
  }

  private static Statement partitions(Tokens in) {
    Name name = in.qualifiedName(TABLE);
    PartitionSpec spec = in.sees("PARTITION") ? PartitionSpec.parse(in) : PartitionSpec.ALL;
    in.refuse("Pick partitions with PARTITION (key = value).", "WHERE", "ORDER BY", "LIMIT");
    return session -> {
      Table table = session.hiveTable(name, "list the partitions of");
      return Statement.column(
          "partition name",
          spec.matching(session, table).stream()
              .map(values -> PartitionClient.name(table, values))
              .sorted());
    };
  }

  private static Statement properties(Tokens in) {
    Name name = in.qualifiedName(TABLE);
    List<String> keys = in.sees("(") ? in.propertyNames() : List.of();
    return session -> {
      Table row = session.row(name);
      Map<String, String> properties = new TreeMap<>(row.getParameters());
      for (String key : keys) {
        if (!properties.containsKey(key)) {
          throw new ValidationException("%s has no property '%s'.".formatted(Rows.name(row), key));
        }
      }
      return Statement.rows(
          properties.entrySet().stream()
              .filter(entry -> keys.isEmpty() || keys.contains(entry.getKey()))
              .map(entry -> List.of(entry.getKey(), entry.getValue()))
              .toList(),
          "prpt_name",
          "prpt_value");
    };
  }

  private static Statement createTable(Tokens in) {
    Name name = in.qualifiedName(TABLE);
    return session -> {
      Table row = session.row(name);
      if (MaterializedTables.holds(row)) {
        throw Session.notForThisDialect(row, "show");
      }
      return Session.isHiveTable(row)
          ? Statement.column(
              "result", Stream.of(TableText.of(row, session.client.constraints.of(row))))
          : session.inFlinksSql(
              "SHOW CREATE %s %s"
                  .formatted(
                      Rows.isView(row) ? "VIEW" : "TABLE",
                      session.identifier(name).asSerializableString()));
    };
  }
}

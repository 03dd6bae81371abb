package dev.skep.metastore.catalog.describe;

import static java.util.stream.Collectors.joining;

import dev.skep.metastore.catalog.history.ShownColumns;
import dev.skep.metastore.catalog.rules.Formats;
import dev.skep.metastore.catalog.rules.TableKinds;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * A query that reads a table's first rows in one engine. Engines name their own catalogs, so it has
 * the names that the manual uses.
 *
 * @param sql empty if that engine cannot read the table
 */
public record SampleQuery(String engine, String sql) {
  public static List<SampleQuery> of(Table table, Description description) {
    String format =
        TableKinds.isIcebergView(table) ? "iceberg" : Formats.of(table).toLowerCase(Locale.ROOT);
    String own = format.matches("iceberg|paimon|delta|hudi") ? format : "";
    // Spark reads Delta and Hudi through its session's catalog.
    String sparks = format.matches("delta|hudi") ? "" : own;
    // Trino keeps its materialized views in Iceberg catalogs.
    String trinos = JsonForms.isTrinosMaterializedView(table) ? "iceberg" : "hive";
    return List.of(
        of("Flink", "`", own, table, description),
        of("Spark", "`", sparks, table, description),
        of("Trino", "\"", own.isEmpty() ? trinos : own, table, description));
  }

  private static SampleQuery of(
      String engine, String quote, String catalog, Table table, Description description) {
    String name =
        Stream.of(table.getDbName(), table.getTableName())
            .map(part -> quote + part.replace(quote, quote + quote) + quote)
            .collect(joining(".", catalog.isEmpty() ? "" : catalog + ".", ""));
    return new SampleQuery(
        engine, reads(engine, table, description) ? "SELECT * FROM " + name + "\nLIMIT 10;" : "");
  }

  private static boolean reads(String engine, Table table, Description description) {
    Map<String, String> parameters = table.getParameters();
    if (Formats.isOnlyFlinks(parameters)) {
      return engine.equals("Flink");
    } else if (JsonForms.trinoView(table).isObject()) {
      return engine.equals("Trino");
    } else if (TableKinds.isIcebergView(table)) {
      return description.texts.keySet().stream()
          .anyMatch(label -> label.equalsIgnoreCase("SQL for " + engine));
    }
    // Flink's Hive catalog refuses these. Iceberg and Paimon have catalogs of their own.
    String format = Formats.of(table);
    if (engine.equals("Flink")
        && !format.matches("Iceberg|Paimon")
        && (format.matches("Delta|Hudi")
            || parameters.containsKey("storage_handler")
            || TableKinds.has(table, "transactional"))) {
      return false;
    }
    String provider = parameters.getOrDefault("spark.sql.sources.provider", "hive");
    boolean isOnlySparks =
        !provider.matches("(?i)hive|delta|hudi")
            && ShownColumns.hasNoColumns(table)
            && !TableKinds.keepsOwnSchema(table);
    return !isOnlySparks || engine.equals("Spark");
  }
}

package dev.skep.flink.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.skep.flink.catalog.Internals;
import dev.skep.flink.format.FlinkTables;
import dev.skep.flink.format.ForeignMetadata;
import dev.skep.flink.format.MaterializedTables;
import dev.skep.flink.format.Rows;
import dev.skep.thrift.client.MetastoreClient;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.operations.ExecutableOperation;
import org.apache.flink.table.utils.EncodingUtils;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** What one statement runs on: Flink's session, and the metastore of its current catalog. */
final class Session {
  final ExecutableOperation.Context flink;
  final CatalogManager catalogs;
  final Catalog catalog;
  final MetastoreClient client;
  private final Parser flinksParser;

  Session(ExecutableOperation.Context flink, Parser flinksParser) {
    this.flink = flink;
    this.flinksParser = flinksParser;
    catalogs = flink.getCatalogManager();
    String name = catalogs.getCurrentCatalog();
    catalog = catalogs.getCatalog(name).filter(Internals::isSkeps).orElseThrow(() -> foreign(name));
    client = Internals.client(catalog);
  }

  private static ValidationException foreign(String catalog) {
    return new ValidationException(
        "Hive's dialect needs Skep's HiveCatalog as the current catalog, and %s is not one. Run USE CATALOG with a catalog of 'type' = 'hive', or %s."
            .formatted(catalog, Tokens.SWITCH_BACK));
  }

  /** One of Hive's settings, if the session has it. */
  Optional<String> setting(String key) {
    return flink.getTableConfig().getOptional(ConfigOptions.key(key).stringType().noDefaultValue());
  }

  /** Whether a DROP does not mind that there is nothing to drop. */
  boolean ignoresMissing(boolean ifExists) {
    return ifExists
        || setting("hive.exec.drop.ignorenonexistent").map(Boolean::parseBoolean).orElse(false);
  }

  /** Runs a statement of Flink's, whose operations have other constructors in each version. */
  TableResultInternal inFlinksSql(String sql) {
    return ((ExecutableOperation) flinksParser.parse(sql).get(0)).execute(flink);
  }

  /** A database's name in Flink's SQL. */
  String quoted(String database) {
    return EncodingUtils.escapeIdentifier(catalogs.getCurrentCatalog())
        + "."
        + EncodingUtils.escapeIdentifier(database);
  }

  ObjectIdentifier identifier(Name name) {
    return ObjectIdentifier.of(
        catalogs.getCurrentCatalog(), databaseName(name.database()), name.object());
  }

  String databaseName(@Nullable String given) {
    return requireNonNullElse(given, catalogs.getCurrentDatabase());
  }

  Database database(@Nullable String given) {
    String name = Rows.lower(databaseName(given));
    return client
        .databases
        .get(name)
        .orElseThrow(() -> new ValidationException("The database " + name + " does not exist."));
  }

  boolean isTemporary(Name name) {
    return catalogs.isTemporaryTable(identifier(name));
  }

  Optional<Table> find(Name name) {
    if (isTemporary(name)) {
      throw new ValidationException(
          "%s is a temporary table or view of Flink's, which hides any in the metastore. Use Flink's SQL for it, after %s."
              .formatted(name.object(), Tokens.SWITCH_BACK));
    }
    return Rows.isModel(name.object())
        ? Optional.empty()
        : client.tables.get(Rows.lower(databaseName(name.database())), name.object());
  }

  /** A table or view of any kind. */
  Table row(Name name) {
    return find(name)
        .orElseThrow(
            () ->
                new ValidationException(
                    "The table or view %s does not exist."
                        .formatted(identifier(name).toObjectPath())));
  }

  /** A table whose columns, format and partitions are the metastore's own. */
  Table hiveTable(Name name, String verb) {
    Table row = row(name);
    if (!isHiveTable(row)) {
      throw notForThisDialect(row, verb);
    }
    ForeignMetadata.requireNone(row, verb);
    return row;
  }

  static boolean isHiveTable(Table row) {
    return !FlinkTables.holds(row) && !Rows.isView(row) && !MaterializedTables.holds(row);
  }

  static ValidationException notForThisDialect(Table row, String verb) {
    String kind =
        MaterializedTables.holds(row)
            ? "a materialized table"
            : Rows.isView(row) ? "a view" : "a table of one of Flink's connectors";
    return new ValidationException(
        "Cannot %s %s in Hive's dialect, because it is %s. Use Flink's SQL for it, after %s."
            .formatted(verb, Rows.name(row), kind, Tokens.SWITCH_BACK));
  }
}

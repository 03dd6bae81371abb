package dev.skep.metastore.catalog.comments;

import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.catalog.history.ShownColumns;
import dev.skep.metastore.catalog.history.TableFormats;
import dev.skep.metastore.catalog.rules.Formats;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.store.format.StoredTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Where in a table's row each engine keeps its comments. */
final class StoredComments {
  private static final String COMMENT = "comment";
  private static final String FLINKS_COMMENT = "flink.comment";
  private static final Pattern FLINKS_COLUMN =
      Pattern.compile("(flink\\.(?:generic\\.table\\.)?schema\\.\\d+\\.)name");

  private StoredComments() {}

  /** What the table is, and what to do instead, if its engine would not see a comment from Skep. */
  static Optional<String> objection(Table table, boolean ofColumn) {
    Map<String, String> parameters = table.getParameters();
    if (TableKinds.has(table, "presto_view")) {
      return Optional.of(
          "Trino's, which keeps comments in the view's encoded text. Use COMMENT ON in Trino.");
    }
    if (IcebergComments.areOf(table)) {
      return ofColumn && !TableKinds.isIceberg(table)
          ? Optional.of(
              "an Iceberg view, whose columns belong to its query. Use CREATE OR REPLACE VIEW.")
          : Optional.empty();
    }
    if (ofColumn
        && Stream.of(parameters, table.getSd().getSerdeInfo().getParameters())
            .anyMatch(
                map ->
                    map.containsKey("avro.schema.literal") || map.containsKey("avro.schema.url"))) {
      return Optional.of(
          "a table whose columns come from an Avro schema. Change the field's doc there.");
    }
    return TableFormats.withOwnFiles(table)
        .map(
            "a %s table, which keeps its comments in its own files. Use ALTER TABLE in an engine."
                ::formatted);
  }

  static String read(StoredTable stored, @Nullable String column) {
    Table table = stored.definition();
    if (column == null) {
      return table.getParameters().getOrDefault(keyOfComment(table), "");
    }
    return ShownColumns.current(table).stream()
        .filter(one -> one.getName().equals(column))
        .findFirst()
        .map(one -> requireNonNullElse(one.getComment(), ""))
        .orElseThrow(() -> NotFound.column(NO_SUCH_OBJECT, stored.name(), column));
  }

  /** A column's comment goes into every copy of the schema that has the column. */
  static void write(Table table, @Nullable String column, String text) {
    Map<String, String> parameters = table.getParameters();
    String value = text.isEmpty() ? null : text;
    if (column == null) {
      String key = keyOfComment(table);
      // Flink stores an empty one for none.
      parameters.compute(key, (same, old) -> key.equals(FLINKS_COMMENT) ? text : value);
      return;
    }
    Stream.concat(table.getSd().getCols().stream(), table.getPartitionKeys().stream())
        .filter(one -> one.getName().equalsIgnoreCase(column))
        .forEach(one -> one.setComment(value));
    for (String key : List.copyOf(parameters.keySet())) {
      Matcher name = FLINKS_COLUMN.matcher(key);
      if (name.matches() && column.equals(parameters.get(key))) {
        parameters.compute(name.group(1) + COMMENT, (same, old) -> value);
      }
    }
    SparkComments.write(parameters, column, value);
  }

  private static String keyOfComment(Table table) {
    return Formats.isOnlyFlinks(table.getParameters()) ? FLINKS_COMMENT : COMMENT;
  }
}

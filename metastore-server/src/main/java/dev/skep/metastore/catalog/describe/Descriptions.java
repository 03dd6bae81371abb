package dev.skep.metastore.catalog.describe;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.history.ShownColumns;
import dev.skep.metastore.catalog.iceberg.IcebergCatalog;
import dev.skep.metastore.catalog.rules.Columns;
import dev.skep.metastore.catalog.rules.Formats;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredTable;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Describes a table from its row, and an Iceberg table from its metadata file too. */
public final class Descriptions {
  private final IcebergCatalog iceberg;

  public Descriptions(IcebergCatalog iceberg) {
    this.iceberg = iceberg;
  }

  /** The caller must have been allowed to read this definition. */
  public Description of(RequestContext context, Table table, List<Constraint> constraints) {
    Description description = ofRow(table);
    TableName name = StoredTable.nameOf(table);
    try {
      if (TableKinds.isIceberg(table)) {
        IcebergForm.describe(iceberg.tables.load(context, name).file().metadata(), description);
      } else if (TableKinds.isIcebergView(table)) {
        IcebergForm.describe(iceberg.views.load(context, name).file().metadata(), description);
      }
    } catch (Refusal e) {
      description.notes.add(
          "Its metadata file cannot be read, so this is the metastore's rough copy of it. "
              + Secrets.hideIn(String.valueOf(e.getMessage())));
    }
    constraints.forEach(constraint -> constraint.markIn(description));
    return description;
  }

  static Description ofRow(Table table) {
    Description description = new Description();
    description.setColumns(Lazy.map(Columns.withKeys(table), Descriptions::column));
    JsonNode trinos = JsonForms.trinoView(table);
    if (trinos.isObject()) {
      JsonForms.describeTrinos(trinos, description);
    } else {
      describeText(table, description);
      List<Column> stored = List.copyOf(description.columns);
      description.columns.addAll(0, JsonForms.avrosColumns(table));
      JsonForms.describeSparks(table, description);
      new FlinkForm(table.getParameters()).describe(description);
      if (ShownColumns.hasNoColumns(table) && description.columns.equals(stored)) {
        describeMissingColumns(table, description);
      }
    }
    describeLayout(table, description);
    if (!Formats.isOnlyFlinks(table.getParameters()) && table.getSd().isSetLocation()) {
      description.addFact("Location", Secrets.hideInLocation(location(table)));
    }
    return description;
  }

  /** Where Spark's table is not readable for Hive, the location that Hive sees is a placeholder. */
  private static String location(Table table) {
    String location = table.getSd().getLocation();
    return location.endsWith("-__PLACEHOLDER__") && table.getSd().getSerdeInfo().isSetParameters()
        ? table.getSd().getSerdeInfo().getParameters().getOrDefault("path", location)
        : location;
  }

  private static Column column(FieldSchema column) {
    return TypeText.column(column.getName(), column.getType(), column.getComment());
  }

  private static void describeText(Table table, Description to) {
    String text = requireNonNullElse(table.getViewOriginalText(), "");
    text = text.isEmpty() ? requireNonNullElse(table.getViewExpandedText(), "") : text;
    if (!text.isEmpty()) {
      to.texts.put("SQL", Secrets.hideInSql(text));
    }
  }

  private static void describeMissingColumns(Table table, Description to) {
    boolean isMadeUp = table.getParameters().containsKey("spark.sql.sources.provider");
    if (to.notes.isEmpty() && (isMadeUp || table.getSd().getCols().isEmpty())) {
      to.setColumns(Lazy.map(table.getPartitionKeys(), Descriptions::column));
      to.notes.add(
          "The metastore does not have this table's columns. They are in its own files, or in a"
              + " schema that its parameters name. Run DESCRIBE in an engine to see them.");
    }
  }

  private static void describeLayout(Table table, Description to) {
    List<String> keys = Lazy.map(table.getPartitionKeys(), FieldSchema::getName);
    to.mark(keys, Column.PARTITION_KEY);
    to.addFact("Partitioned by", String.join(", ", keys));
    StorageDescriptor storage = table.getSd();
    if (storage.getNumBuckets() > 0 && storage.getBucketColsSize() > 0) {
      to.addFact(
          "Buckets", storage.getNumBuckets() + " by " + String.join(", ", storage.getBucketCols()));
    }
    if (storage.isSetSortCols()) {
      to.addFact(
          "Sorted by",
          storage.getSortCols().stream()
              .map(order -> order.getCol() + (order.getOrder() == 0 ? " desc" : ""))
              .collect(joining(", ")));
    }
    String paimonsKey = table.getParameters().get("primary-key");
    if (paimonsKey != null && TableKinds.keepsOwnSchema(table)) {
      to.mark(List.of(paimonsKey.split(" *, *", -1)), Column.PRIMARY_KEY);
      to.addFact("Primary key", paimonsKey);
    }
  }
}

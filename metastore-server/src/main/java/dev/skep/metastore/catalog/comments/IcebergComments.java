package dev.skep.metastore.catalog.comments;

import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.iceberg.IcebergCatalog;
import dev.skep.metastore.catalog.iceberg.Loaded;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.write.Terms;
import dev.skep.metastore.store.format.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Iceberg keeps comments in its metadata, so changing one is a commit. */
record IcebergComments(IcebergCatalog catalog) {
  private static final String COMMENT = "comment";

  static boolean areOf(Table table) {
    return TableKinds.isIceberg(table) || TableKinds.isIcebergView(table);
  }

  String read(RequestContext context, StoredTable row, @Nullable String column) {
    return plan(context, row, column, "").before();
  }

  /** Returns the comment that it had. */
  String set(
      RequestContext context, StoredTable row, @Nullable String column, String text, Terms terms) {
    Plan plan = plan(context, row, column, text);
    terms.check(plan.base());
    if (!terms.isDryRun()) {
      (TableKinds.isIceberg(row.definition()) ? catalog.tables : catalog.views)
          .commit(context, row.name(), plan.request(), terms::check);
    }
    return plan.before();
  }

  private record Plan(StoredTable base, String before, UpdateTableRequest request) {}

  private Plan plan(RequestContext context, StoredTable row, @Nullable String column, String text) {
    if (!TableKinds.isIceberg(row.definition())) {
      Loaded<ViewMetadata> view = catalog.views.load(context, row.name());
      ViewMetadata metadata = view.file().metadata();
      return ofWhole(
          view.row(),
          metadata.properties(),
          List.of(new UpdateRequirement.AssertViewUUID(metadata.uuid())),
          text);
    }
    Loaded<TableMetadata> table = catalog.tables.load(context, row.name());
    TableMetadata metadata = table.file().metadata();
    List<UpdateRequirement> requirements = new ArrayList<>();
    requirements.add(new UpdateRequirement.AssertCurrentSchemaID(metadata.currentSchemaId()));
    if (metadata.uuid() != null) {
      requirements.add(new UpdateRequirement.AssertTableUUID(metadata.uuid()));
    }
    return column == null
        ? ofWhole(table.row(), metadata.properties(), requirements, text)
        : ofColumn(table.row(), metadata, requirements, column, text);
  }

  private static Plan ofWhole(
      StoredTable row,
      Map<String, String> properties,
      List<UpdateRequirement> requirements,
      String text) {
    MetadataUpdate update =
        text.isEmpty()
            ? new MetadataUpdate.RemoveProperties(Set.of(COMMENT))
            : new MetadataUpdate.SetProperties(Map.of(COMMENT, text));
    return new Plan(
        row,
        properties.getOrDefault(COMMENT, ""),
        new UpdateTableRequest(requirements, List.of(update)));
  }

  private static Plan ofColumn(
      StoredTable row,
      TableMetadata metadata,
      List<UpdateRequirement> requirements,
      String column,
      String text) {
    Schema schema = metadata.schema();
    // The row, from which the name was taken, has it in lower case.
    NestedField field =
        Optional.ofNullable(schema.asStruct().field(column))
            .or(() -> Optional.ofNullable(schema.asStruct().caseInsensitiveField(column)))
            .orElseThrow(() -> NotFound.column(NO_SUCH_OBJECT, row.name(), column));
    NestedField edited = NestedField.from(field).withDoc(text.isEmpty() ? null : text).build();
    Schema next =
        new Schema(
            schema.columns().stream()
                .map(one -> one.fieldId() == field.fieldId() ? edited : one)
                .toList(),
            schema.identifierFieldIds());
    // Iceberg does not add a schema that the table has had before.
    List<MetadataUpdate> updates =
        metadata.schemas().stream()
            .filter(next::sameSchema)
            .findFirst()
            .map(
                known ->
                    List.<MetadataUpdate>of(new MetadataUpdate.SetCurrentSchema(known.schemaId())))
            .orElseGet(
                () ->
                    List.of(
                        new MetadataUpdate.AddSchema(next),
                        new MetadataUpdate.SetCurrentSchema(-1)));
    return new Plan(
        row, requireNonNullElse(field.doc(), ""), new UpdateTableRequest(requirements, updates));
  }
}

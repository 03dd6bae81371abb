package dev.skep.metastore.catalog.describe;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.skep.metastore.catalog.history.ShownColumns;
import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TrinoViews;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Table;

/** Reads the definitions that Spark, Trino and Avro keep as JSON beside Hive's columns. */
public final class JsonForms {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String AVRO_SCHEMA = "avro.schema.literal";

  private JsonForms() {}

  /** A missing node if it is no view of Trino's. */
  public static JsonNode trinoView(Table table) {
    return TrinoViews.decode(requireNonNullElse(table.getViewOriginalText(), ""));
  }

  static boolean isTrinosMaterializedView(Table table) {
    return requireNonNullElse(table.getViewOriginalText(), "").startsWith("/* Presto Materialized");
  }

  public static List<Column> trinosColumns(JsonNode view) {
    return view.path("columns")
        .valueStream()
        .map(
            column ->
                TypeText.column(
                    column.path("name").asText(),
                    column.path("type").asText(),
                    column.path("comment").textValue()))
        .toList();
  }

  static void describeTrinos(JsonNode view, Description to) {
    to.setColumns(trinosColumns(view));
    to.texts.put("Trino SQL", Secrets.hideInSql(view.path("originalSql").asText()));
    if (view.has("runAsInvoker")) {
      to.addFact("Runs as", view.path("runAsInvoker").asBoolean() ? "its reader" : "its owner");
    }
  }

  static void describeSparks(Table table, Description to) {
    String text = ShownColumns.sparkSchema(table.getParameters());
    if (text.isEmpty()) {
      return;
    }
    JsonNode schema = parse(text);
    List<Column> columns = sparkFields(schema);
    if (!schema.path("fields").isArray()) {
      to.notes.add(
          "The schema that Spark stored is damaged, so these are Hive's columns. Repair the table"
              + " in Spark.");
    } else if (!columns.isEmpty()
        && ShownColumns.areSparksCurrent(table, Lazy.map(columns, Column::name))) {
      to.setColumns(columns);
    }
  }

  private static List<Column> sparkFields(JsonNode type) {
    return switch (type.path("type").asText()) {
      case "array" -> sparkFields(type.path("elementType"));
      case "map" -> sparkFields(type.path("valueType"));
      case "struct" -> type.path("fields").valueStream().map(JsonForms::sparkColumn).toList();
      default -> List.of();
    };
  }

  private static Column sparkColumn(JsonNode field) {
    JsonNode metadata = field.path("metadata");
    Column column =
        Column.of(
                field.path("name").asText(),
                metadata
                    .path("__CHAR_VARCHAR_TYPE_STRING")
                    .asText(sparkOutline(field.path("type"))),
                metadata.path("comment").textValue(),
                sparkFields(field.path("type")))
            .marked(!field.path("nullable").asBoolean(true), Column.NOT_NULL);
    return metadata.has("CURRENT_DEFAULT")
        ? column.withFormula("DEFAULT " + metadata.path("CURRENT_DEFAULT").asText())
        : column;
  }

  private static String sparkOutline(JsonNode type) {
    return switch (type.path("type").asText()) {
      case "array" -> "array<%s>".formatted(sparkOutline(type.path("elementType")));
      case "map" ->
          "map<%s,%s>"
              .formatted(
                  ShownColumns.sparkType(type.path("keyType")),
                  sparkOutline(type.path("valueType")));
      case "struct" -> "struct";
      case "udt" -> type.path("class").asText("udt");
      default -> ShownColumns.sparkType(type);
    };
  }

  /** Hive's own server would have derived the columns from this schema. */
  public static List<Column> avrosColumns(Table table) {
    Map<String, String> serde =
        requireNonNullElse(table.getSd().getSerdeInfo().getParameters(), Map.of());
    String schema =
        table.getParameters().getOrDefault(AVRO_SCHEMA, serde.getOrDefault(AVRO_SCHEMA, ""));
    return table.getSd().getCols().isEmpty() && !schema.isEmpty()
        ? avroFields(parse(schema))
        : List.of();
  }

  private static List<Column> avroFields(JsonNode written) {
    JsonNode type = withoutNull(written);
    return switch (type.path("type").asText()) {
      case "array" -> avroFields(type.path("items"));
      case "map" -> avroFields(type.path("values"));
      default ->
          type.path("fields")
              .valueStream()
              .map(
                  field ->
                      Column.of(
                          field.path("name").asText(),
                          avroOutline(field.path("type")),
                          field.path("doc").textValue(),
                          avroFields(field.path("type"))))
              .toList();
    };
  }

  private static String avroOutline(JsonNode written) {
    JsonNode type = withoutNull(written);
    if (type.isArray()) {
      return type.valueStream().map(JsonForms::avroOutline).collect(joining(",", "union<", ">"));
    }
    String name = type.path("logicalType").asText(type.path("type").asText(type.asText()));
    return switch (name) {
      case "array" -> "array<%s>".formatted(avroOutline(type.path("items")));
      case "map" -> "map<string,%s>".formatted(avroOutline(type.path("values")));
      case "decimal" ->
          "decimal(%s,%s)".formatted(type.path("precision").asInt(), type.path("scale").asInt());
      default -> name;
    };
  }

  private static JsonNode withoutNull(JsonNode type) {
    List<JsonNode> others = type.valueStream().filter(one -> !one.asText().equals("null")).toList();
    return type.isArray() && others.size() == 1 ? others.get(0) : type;
  }

  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }
}

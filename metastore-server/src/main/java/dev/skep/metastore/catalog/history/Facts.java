package dev.skep.metastore.catalog.history;

import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TrinoViews;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** All that a definition says beside its columns, under the names that a history uses. */
public final class Facts {
  static final String PARAMETER = "parameter ";
  static final String VIEW_TEXT = "view text";
  static final String EXPANDED_TEXT = "expanded view text";

  /**
   * One fact.
   *
   * @param stored what is compared
   * @param shown gives it without its secrets
   */
  record Value(String stored, Supplier<String> shown) {}

  private final Map<String, Value> values = new LinkedHashMap<>();

  private Facts() {}

  /** What is unset, empty or false is left out. */
  static Map<String, Value> of(Table table) {
    Facts facts = new Facts();
    facts.addTable(table);
    facts.addStorage(table.getSd());
    facts.addParameters(PARAMETER, table.getParameters());
    return facts.values;
  }

  /** How files are stored, by label and with no secret. */
  public static Map<String, String> ofStorage(StorageDescriptor storage) {
    Facts facts = new Facts();
    facts.addStorage(storage);
    Map<String, String> shown = new LinkedHashMap<>();
    facts.values.forEach((label, value) -> shown.put(label, value.shown().get()));
    return shown;
  }

  private void addTable(Table table) {
    add("name", table.getDbName() + "." + table.getTableName(), name -> name);
    add("type", table.getTableType());
    if (table.isSetOwner()) {
      PrincipalType type = table.getOwnerType();
      add(
          "owner",
          (type == null || type == PrincipalType.USER
                  ? ""
                  : type.name().toLowerCase(Locale.ROOT) + " ")
              + table.getOwner());
    }
    addList("partition keys", Lazy.map(table.getPartitionKeys(), FieldSchema::getName));
    add(
        VIEW_TEXT,
        table.getViewOriginalText(),
        text -> Secrets.hideInSql(TrinoViews.readable(text)));
    add(EXPANDED_TEXT, table.getViewExpandedText(), Secrets::hideInSql);
    add("retention", table.getRetention() == 0 ? null : table.getRetention());
    add("rewriting enabled", table.isRewriteEnabled() ? true : null);
  }

  private void addStorage(StorageDescriptor storage) {
    add("location", storage.getLocation(), Secrets::hideInLocation);
    add("input format", storage.getInputFormat());
    add("output format", storage.getOutputFormat());
    add("compressed", storage.isCompressed() ? true : null);
    add("buckets", storage.getNumBuckets() > 0 ? storage.getNumBuckets() : null);
    addList("bucket columns", storage.getBucketCols());
    if (storage.isSetSortCols()) {
      addList(
          "sort columns",
          Lazy.map(
              storage.getSortCols(),
              order -> order.getCol() + (order.getOrder() == 0 ? " desc" : "")));
    }
    SkewedInfo skew = storage.getSkewedInfo();
    if (skew != null) {
      addList("skewed columns", skew.getSkewedColNames());
      addList("skewed values", skew.getSkewedColValues());
      skew.getSkewedColValueLocationMaps()
          .forEach(
              (value, location) ->
                  add("location of skewed value " + value, location, Secrets::hideInLocation));
    }
    add("stored as subdirectories", storage.isStoredAsSubDirectories() ? true : null);
    SerDeInfo serde = storage.getSerdeInfo();
    if (serde != null) {
      add("SerDe", serde.getSerializationLib());
      add("SerDe name", serde.getName());
      add("SerDe description", serde.getDescription());
      add("SerDe type", serde.getSerdeType());
      add("serializer", serde.getSerializerClass());
      add("deserializer", serde.getDeserializerClass());
      addParameters("SerDe parameter ", serde.getParameters());
    }
    addParameters("storage parameter ", storage.getParameters());
  }

  private void addParameters(String prefix, @Nullable Map<String, String> parameters) {
    if (parameters != null) {
      new TreeMap<>(parameters)
          .forEach(
              (key, value) ->
                  values.put(prefix + key, new Value(value, () -> Secrets.hide(key, value))));
    }
  }

  private void addList(String label, @Nullable List<?> items) {
    add(label, items == null ? null : String.join(", ", Lazy.map(items, String::valueOf)));
  }

  private void add(String label, @Nullable Object value) {
    add(label, value == null ? null : value.toString(), Secrets::hideIn);
  }

  private void add(String label, @Nullable String value, UnaryOperator<String> show) {
    if (value != null && !value.isEmpty()) {
      values.put(label, new Value(value, () -> show.apply(value)));
    }
  }
}

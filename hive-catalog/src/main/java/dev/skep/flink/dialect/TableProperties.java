package dev.skep.flink.dialect;

import dev.skep.flink.format.DdlRows;
import dev.skep.flink.format.Rows;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.Table;

/** TBLPROPERTIES, which are the parameters of a table and also its options in Flink. */
final class TableProperties {
  private static final String EXTERNAL = "EXTERNAL";

  private TableProperties() {}

  static Map<String, String> parse(Tokens in) {
    Token start = in.peek();
    Map<String, String> properties = in.properties();
    properties.forEach(
        (key, value) -> {
          if (DdlRows.isOnlyAnOption(key, value)) {
            throw in.error(
                start,
                "'%s' is an option of Flink's CREATE TABLE, and would have no effect as a property. Use EXTERNAL, ROW FORMAT, STORED AS or LOCATION"
                    .formatted(key));
          }
        });
    return properties;
  }

  static void put(Table row, Map<String, String> properties) {
    row.getParameters().putAll(properties);
    if (properties.containsKey(EXTERNAL)) {
      setType(row);
    }
  }

  static void remove(Table row, List<String> keys, boolean ifExists) {
    for (String key : keys) {
      if (row.getParameters().remove(key) == null && !ifExists) {
        throw new ValidationException(
            "%s has no property '%s'. Check the name, or write UNSET TBLPROPERTIES IF EXISTS."
                .formatted(Rows.name(row), key));
      }
    }
    if (keys.contains(EXTERNAL)) {
      setType(row);
    }
  }

  private static void setType(Table row) {
    String value = row.getParameters().getOrDefault(EXTERNAL, "FALSE");
    if (!value.matches("(?i)true|false")) {
      throw new ValidationException(
          "'%s' is '%s'. Set it to 'TRUE' or 'FALSE'.".formatted(EXTERNAL, value));
    }
    if (!Rows.isView(row)) {
      row.setTableType(Boolean.parseBoolean(value) ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
    }
  }
}

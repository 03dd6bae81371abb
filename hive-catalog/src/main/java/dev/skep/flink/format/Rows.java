package dev.skep.flink.format;

import dev.skep.thrift.PartitionEscapes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/** What all of the metastore's table objects have in common, whatever they stand for. */
public final class Rows {
  public static final String VIEW = "VIRTUAL_VIEW";
  public static final String MODEL_PREFIX = "__flink_model_";
  static final String EXTERNAL = "EXTERNAL";

  private Rows() {}

  public static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean isModel(String name) {
    return lower(name).startsWith(MODEL_PREFIX);
  }

  public static boolean isView(Table row) {
    return VIEW.equals(row.getTableType());
  }

  /** A managed text table with no columns. */
  public static Table blank(String database, String name) {
    Table row = new Table();
    row.setDbName(lower(database));
    row.setTableName(lower(name));
    row.setSd(Storage.blank());
    row.setPartitionKeys(List.of());
    row.setParameters(new HashMap<>());
    setExternal(row, false);
    return row;
  }

  /** A new partition with the table's columns and format, and no location. */
  public static Partition partition(Table table, List<String> values) {
    Partition row = new Partition();
    row.setDbName(table.getDbName());
    row.setTableName(table.getTableName());
    row.setValues(values);
    row.setSd(table.getSd().deepCopy());
    row.getSd().unsetLocation();
    row.setParameters(new HashMap<>());
    return row;
  }

  public static Table renamed(Table stored, String name) {
    Table row = stored.deepCopy();
    row.setTableName(lower(name));
    String location = stored.getSd().getLocation();
    if (FlinkTables.holds(stored) && location != null) {
      FlinkTables.disownDirectory(row);
      // While a filesystem table has the directory as its location, the metastore guards its
      // files. But it would move them along with a table that is not external, unless it is given
      // another place.
      String path = FlinkTables.options(stored).getOrDefault("path", "");
      if (row.getParameters().equals(stored.getParameters())
          && (path + "/").contains(location.replaceFirst("^\\w+:(//[^/]*)?", "") + "/")) {
        return row;
      }
      row.getSd()
          .setLocation(
              location.substring(0, location.lastIndexOf('/') + 1)
                  + PartitionEscapes.escape(row.getTableName()));
    }
    return row;
  }

  static void setExternal(Table row, boolean isExternal) {
    row.setTableType(isExternal ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
    if (isExternal) {
      row.putToParameters(EXTERNAL, "TRUE");
    } else {
      row.getParameters().remove(EXTERNAL);
    }
  }

  /** With its database, such as {@code sales.orders}. */
  public static String name(Table row) {
    return row.getDbName() + "." + row.getTableName();
  }

  /** The parameters that start with a prefix, without it. */
  static Map<String, String> under(Table row, String prefix) {
    return under(row.getParameters(), prefix);
  }

  static Map<String, String> under(Map<String, String> all, String prefix) {
    Map<String, String> found = new HashMap<>();
    all.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }

  static void putAll(Table row, String prefix, Map<String, String> values) {
    values.forEach((key, value) -> row.putToParameters(prefix + key, value));
  }

  /** A list of names, stored as {@code prefix0.name}, {@code prefix1.name} and so on. */
  static List<String> names(Table row, String prefix) {
    return IntStream.iterate(0, i -> i + 1)
        .mapToObj(i -> row.getParameters().get(prefix + i + ".name"))
        .takeWhile(Objects::nonNull)
        .toList();
  }

  static void putNames(Table row, String prefix, List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      row.putToParameters(prefix + i + ".name", names.get(i));
    }
  }

  /** Removes what has the metastore delete or move the files of an external table. */
  static void keepFiles(Table row) {
    row.getParameters()
        .keySet()
        .removeAll(Set.of("TRANSLATED_TO_EXTERNAL", "external.table.purge"));
  }
}

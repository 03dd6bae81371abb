package dev.skep.metastore.catalog.rules;

import static dev.skep.metastore.model.Reason.UNSUPPORTED;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.model.TableTypes;
import dev.skep.metastore.store.format.StoredTable;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;

/** What kind of table a definition is, and so what may happen to its files. */
public final class TableKinds {
  private TableKinds() {}

  public static boolean isView(Table table) {
    return table.getTableType().equals(TableTypes.VIEW);
  }

  public static boolean isExternal(Table table) {
    return table.getTableType().equals(TableTypes.EXTERNAL) || has(table, "EXTERNAL");
  }

  public static boolean isIceberg(Table table) {
    return "iceberg".equalsIgnoreCase(table.getParameters().get("table_type"));
  }

  public static boolean isIcebergView(Table table) {
    return "iceberg-view".equalsIgnoreCase(table.getParameters().get("table_type"));
  }

  /**
   * Whether its format keeps the true schema in files of its own. The columns here are then a copy
   * for listings, and Hive's rules for types must not stop a commit.
   */
  public static boolean keepsOwnSchema(Table table) {
    String format = table.getParameters().getOrDefault("table_type", "");
    return Stream.of("iceberg", "iceberg-view", "paimon").anyMatch(format::equalsIgnoreCase);
  }

  /** Whether its files go when it, or a partition of it, is dropped with its data. */
  public static boolean ownsData(Table table) {
    return !isView(table)
        && !TableTypes.isUnknown(table)
        && (!isExternal(table) || has(table, "external.table.purge"));
  }

  /** Whether its files follow a rename. Hive 4 marks the managed tables that it made external. */
  public static boolean movesWithName(Table table) {
    return ownsData(table)
        && !isIceberg(table)
        && (!isExternal(table) || has(table, "TRANSLATED_TO_EXTERNAL"));
  }

  /** Refuses a deed, such as "truncate", that would delete or move the files of an unknown type. */
  public static void checkTypeIsKnown(Table table, String deed) {
    if (TableTypes.isUnknown(table)) {
      throw UNSUPPORTED.because(
          "Cannot %s %s: Skep does not know its type %s, and so never deletes or moves its files. Change its type first."
              .formatted(deed, StoredTable.nameOf(table), quote(table.getTableType())));
    }
  }

  public static boolean skipsTrash(Table table, Hints hints) {
    return hints.isSet("ifPurge") || has(table, "auto.purge") || has(table, "skip.trash");
  }

  public static boolean has(Table table, String flag) {
    return Boolean.parseBoolean(table.getParameters().get(flag));
  }

  /** Whether each partition has privileges of its own, which start as copies of the table's. */
  public static boolean hasGrantsPerPartition(Table table) {
    return TableKinds.has(table, "PARTITION_LEVEL_PRIVILEGE");
  }
}

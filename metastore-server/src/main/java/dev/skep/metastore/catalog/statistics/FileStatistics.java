package dev.skep.metastore.catalog.statistics;

import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Hive's "fast statistics": the number and size of files, kept in parameters. */
public final class FileStatistics {
  private static final String SKIP = "DO_NOT_UPDATE_STATS";
  private static final String SKIP_LISTING = "DO_NOT_POPULATE_QUICK_STATS";
  private static final String SOURCE = "STATS_GENERATED";
  private static final String FILES = "numFiles";
  private static final String BYTES = "totalSize";
  private static final String ERASURE_CODED = "numFilesErasureCoded";
  private static final List<String> FAST = List.of(FILES, BYTES, ERASURE_CODED);
  private static final List<String> ALL =
      List.of(FILES, BYTES, ERASURE_CODED, "numRows", "rawDataSize");

  private final Warehouse warehouse;
  private final boolean gathers;

  public FileStatistics(Warehouse warehouse, boolean gathers) {
    this.warehouse = warehouse;
    this.gathers = gathers && warehouse.managesFiles();
  }

  public void onCreate(Change change, Table table, boolean directoryExisted, Hints hints) {
    boolean declined =
        Boolean.parseBoolean(
            table.getPartitionKeys().isEmpty() ? table.getParameters().remove(SKIP) : null);
    if (!declined
        && directoryExisted
        && table.getPartitionKeys().isEmpty()
        && applies(table, hints)
        && isIncomplete(table.getParameters())) {
      refresh(change, table.getParameters(), table.getSd(), hints);
    }
  }

  public void onAlter(Change change, Table table, Hints hints) {
    if (table.getPartitionKeys().isEmpty()
        && !Boolean.parseBoolean(table.getParameters().remove(SKIP))
        && applies(table, hints)) {
      refresh(change, table.getParameters(), table.getSd(), hints);
    }
  }

  /** Whether the table and the call let files be counted. */
  public boolean measures(Table table, Hints hints) {
    return !TableKinds.has(table, SKIP) && applies(table, hints) && !hints.isSet(SKIP_LISTING);
  }

  /** For a new partition whose directory was there. */
  public void onAddOverFiles(Change change, Table table, Partition partition, Hints hints) {
    if (applies(table, hints)
        && !TableKinds.has(table, SKIP)
        && isIncomplete(partition.getParameters())) {
      refresh(change, partition.getParameters(), partition.getSd(), hints);
    }
  }

  public void onAlter(Change change, Table table, Partition before, Partition after, Hints hints) {
    Map<String, String> parameters = after.getParameters();
    if (!applies(table, hints)) {
      return;
    }
    if (isIncomplete(parameters)
        || FAST.stream()
            .anyMatch(
                key -> !Objects.equals(parameters.get(key), before.getParameters().get(key)))) {
      refresh(change, parameters, after.getSd(), hints);
    } else if (hints.context().containsKey(SOURCE)) {
      markAccuracy(parameters, hints);
    }
  }

  /** After a truncate. */
  public static void zero(Map<String, String> parameters) {
    ALL.forEach(key -> parameters.replace(key, "0"));
    parameters.remove(Accuracy.PARAMETER);
    Accuracy.markBasic(parameters);
    parameters.put(Definitions.DDL_TIME, String.valueOf(Definitions.now()));
  }

  /** Takes the counts and the marks of accuracy from other parameters, which may have none. */
  public static void replace(Map<String, String> parameters, Map<String, String> others) {
    Stream.concat(ALL.stream(), Stream.of(Accuracy.PARAMETER))
        .forEach(key -> parameters.compute(key, (same, old) -> others.get(key)));
  }

  /** An Iceberg table's directory also holds old snapshots, so its size says nothing. */
  private boolean applies(Table table, Hints hints) {
    return gathers
        && !hints.isSet(SKIP)
        && !TableKinds.isView(table)
        && !TableKinds.isIceberg(table);
  }

  /** Whether any of the counts of files is missing. */
  public static boolean isIncomplete(Map<String, String> parameters) {
    return !parameters.keySet().containsAll(FAST);
  }

  private void refresh(
      Change change, Map<String, String> parameters, StorageDescriptor storage, Hints hints) {
    if (!hints.isSet(SKIP_LISTING) && !warehouse.isOutOfReach(Location.of(storage.getLocation()))) {
      Warehouse.Usage usage = change.usage(Location.of(storage.getLocation()));
      parameters.put(FILES, String.valueOf(usage.files()));
      parameters.put(BYTES, String.valueOf(usage.bytes()));
      parameters.put(ERASURE_CODED, String.valueOf(usage.erasureCodedFiles()));
    }
    markAccuracy(parameters, hints);
  }

  private static void markAccuracy(Map<String, String> parameters, Hints hints) {
    if ("TASK".equals(hints.context().get(SOURCE))) {
      Accuracy.markBasic(parameters);
    } else {
      parameters.remove(Accuracy.PARAMETER);
    }
  }
}

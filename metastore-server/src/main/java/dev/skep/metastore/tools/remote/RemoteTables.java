package dev.skep.metastore.tools.remote;

import static dev.skep.metastore.model.Refusal.Kind.META;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.thrift.client.PartitionClient;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * The calls on tables and partitions. None renames, which may move files, and none drops data. What
 * is read lacks the fields that mean something only in its own metastore.
 */
public record RemoteTables(Remote remote) {
  private static final short ALL = -1;
  private static final int LARGEST_BATCH = 300;
  private static final int BATCH_CHARACTERS = 1_000_000;

  public static List<FieldSchema> columns(Table table) {
    return table.isSetSd() && table.getSd().isSetCols() ? table.getSd().getCols() : List.of();
  }

  public static String nameOf(Table table, Partition partition) {
    return PartitionClient.name(table, partition.getValues());
  }

  public static boolean isTransactional(Table table) {
    return Boolean.parseBoolean(table.getParameters().get("transactional"));
  }

  public static boolean isMaterializedView(Table table) {
    return "MATERIALIZED_VIEW".equals(table.getTableType());
  }

  /** Otherwise a server lists the directory, and replaces the statistics in the parameters. */
  private static EnvironmentContext asGiven() {
    return new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));
  }

  public List<ObjectName> names(ObjectName database) {
    return remote.sorted(hms -> hms.get_all_tables(remote.scoped(database))).stream()
        .map(name -> database.child(Kind.TABLE, name))
        .toList();
  }

  public Optional<Table> get(ObjectName name) {
    remote.checkCatalog(name);
    Optional<Table> found = remote.table(name.catalog(), name.database(), name.last());
    found.ifPresent(
        table -> {
          table.setCatName(name.catalog());
          table.setParameters(requireNonNullElse(table.getParameters(), new HashMap<>()));
          table.setPartitionKeys(requireNonNullElse(table.getPartitionKeys(), List.of()));
          table.unsetId();
          table.unsetWriteId();
          table.unsetTxnId();
          table.unsetAccessType();
          table.unsetIsStatsCompliant();
          table.unsetPrivileges();
        });
    return found;
  }

  /** Empty only if it has been dropped since it was listed. */
  public Optional<Table> listed(ObjectName name) {
    return Remote.listed(name, () -> get(name), () -> names(name.ofDatabase()));
  }

  public void create(Table table) {
    remote.create(hms -> hms.create_table_with_environment_context(table, asGiven()));
  }

  public void alter(Table table) {
    remote.checkCatalog(ObjectName.of(table));
    // The source has accepted these columns, perhaps in several steps or in a new table.
    remote.alterWithAnyTypes(table, asGiven());
  }

  public void drop(ObjectName name) {
    remote.drop(hms -> hms.drop_table(remote.scoped(name), name.last(), false));
  }

  public List<String> partitionNames(Table table) {
    return table.getPartitionKeys().isEmpty() ? List.of() : partitionNames(ObjectName.of(table));
  }

  /** Skep counts them itself, which spares it sending their names. */
  public int partitionCount(Table table) {
    String database = remote.scoped(ObjectName.of(table));
    return remote.version.isSkep()
        ? remote.call(hms -> hms.get_num_partitions_by_filter(database, table.getTableName(), ""))
        : partitionNames(table).size();
  }

  /** All of them: the call's maximum is a short, and it has no offset. */
  public List<String> partitionNames(ObjectName table) {
    return remote.call(hms -> hms.get_partition_names(remote.scoped(table), table.last(), ALL));
  }

  /** Each partition repeats its table's columns, so a wide table gets smaller batches. */
  public static List<List<String>> batches(Table table, List<String> names) {
    int fitting = BATCH_CHARACTERS / String.valueOf(table.getSd()).length();
    return PartitionClient.batches(names, Math.max(1, Math.min(LARGEST_BATCH, fitting)));
  }

  /** Those that exist and can be read, by name. */
  public Map<String, Partition> partitions(
      Table table, List<String> names, BiConsumer<String, String> unreadable) {
    String database = remote.scoped(ObjectName.of(table));
    Map<String, Partition> found = new TreeMap<>();
    Remote.inHalves(
        names,
        some ->
            remote
                .call(hms -> hms.get_partitions_by_names(database, table.getTableName(), some))
                .forEach(one -> found.put(nameOf(table, portable(table, one)), one)),
        unreadable);
    return found;
  }

  /** The same for names from a listing. One that is not found, and still listed, is unreadable. */
  public Map<String, Partition> listedPartitions(
      Table table, List<String> names, BiConsumer<String, String> unreadable) {
    Set<String> absent = new LinkedHashSet<>(names);
    Map<String, Partition> found =
        partitions(table, names, unreadable.andThen((name, reason) -> absent.remove(name)));
    absent.removeAll(found.keySet());
    if (!absent.isEmpty()) {
      partitionNames(table).stream()
          .filter(absent::contains)
          .forEach(name -> unreadable.accept(name, Remote.NOT_FOUND));
    }
    return found;
  }

  private static Partition portable(Table table, Partition partition) {
    if (partition.getValuesSize() != table.getPartitionKeysSize()) {
      throw META.because("It does not have one value for each of its table's partition keys.");
    }
    partition.setCatName(table.getCatName());
    partition.unsetWriteId();
    partition.unsetIsStatsCompliant();
    partition.unsetPrivileges();
    // A view's partition has no storage, and servers refuse an empty one.
    if (partition.isSetSd() && !partition.getSd().isSetSerdeInfo()) {
      partition.unsetSd();
    }
    return partition;
  }

  public void addPartitions(Table table, List<Partition> partitions) {
    AddPartitionsRequest request =
        new AddPartitionsRequest(table.getDbName(), table.getTableName(), partitions, true);
    request.setCatName(table.getCatName());
    request.setNeedResult(false);
    request.setEnvironmentContext(asGiven());
    remote.create(hms -> hms.add_partitions_req(request));
  }

  public void alterPartitions(Table table, List<Partition> partitions) {
    remote.write(
        hms ->
            hms.alter_partitions_with_environment_context(
                remote.scoped(ObjectName.of(table)), table.getTableName(), partitions, asGiven()));
  }

  public void dropPartitions(Table table, List<String> names) {
    DropPartitionsRequest request =
        new DropPartitionsRequest(
            table.getDbName(), table.getTableName(), RequestPartsSpec.names(names));
    request.setCatName(table.getCatName());
    request.setDeleteData(false);
    request.setIfExists(true);
    request.setNeedResult(false);
    remote.write(hms -> hms.drop_partitions_req(request));
  }
}

package dev.skep.metastore.tools.copy;

import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.copy.SyncPass.Change;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.metastore.tools.remote.RemoteTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** The part of a {@link TableSync} that sees to one table's partitions. */
final class PartitionSync {
  private final SyncPass pass;
  private final Findings findings;
  private final ObjectName tableName;
  private final RemoteTables tables;
  private final StatisticsSync statistics;

  /** What the target has, and the source has not shown yet. */
  private final Set<String> unseen = Collections.synchronizedSet(new LinkedHashSet<>());

  /** The target's version of the table, unless it has none that could take the partitions. */
  private volatile @Nullable Table stored;

  private boolean isReadInPart;

  PartitionSync(SyncPass pass, ObjectName tableName, StatisticsSync statistics) {
    this.pass = pass;
    this.tableName = tableName;
    this.statistics = statistics;
    findings = pass.findings();
    tables = new RemoteTables(pass.target());
  }

  void open(Table table) {
    unseen.addAll(tables.partitionNames(table));
    stored = table;
  }

  /** Several threads may each call it with a batch. */
  void sync(List<Partition> batch, List<ColumnStatistics> values) {
    Table table = stored;
    if (table == null) {
      findings.count(Kind.PARTITION, State.MISSING, batch.size());
      findings.count(Kind.STATISTICS, State.MISSING, RemoteStatistics.countOwners(values));
      return;
    }
    Map<String, Partition> wanted = new LinkedHashMap<>();
    batch.forEach(partition -> wanted.put(RemoteTables.nameOf(table, partition), partition));
    List<String> listed = wanted.keySet().stream().filter(unseen::remove).toList();
    Map<String, Partition> had =
        tables.partitions(
            table,
            listed,
            (name, reason) -> {
              wanted.remove(name);
              findings.cannotCompare(ObjectName.ofPartition(table, name), reason);
            });
    List<String> names = List.copyOf(wanted.keySet());
    List<Partition> missing = new ArrayList<>();
    Map<String, String> changed = new LinkedHashMap<>();
    wanted.forEach(
        (name, partition) -> {
          Partition old = had.get(name);
          if (findings.compare(ObjectName.ofPartition(table, name), partition, old)
              && old != null) {
            changed.put(name, Findings.differences(partition, old));
          } else if (old == null) {
            missing.add(partition);
          }
        });
    attempt(table, missing, tables::addPartitions);
    pass.change(
        Change.OVERWRITE,
        List.copyOf(changed.keySet()),
        name -> ObjectName.ofPartition(table, name),
        name -> changed.getOrDefault(name, ""),
        some -> tables.alterPartitions(table, some.stream().map(wanted::get).toList()));
    boolean hasNewStatistics = statistics.sync(table, names, List.copyOf(had.keySet()), values);
    if (pass.writes() && (hasNewStatistics || !missing.isEmpty())) {
      // The next pass reports what cannot be read back.
      Map<String, Partition> now = tables.partitions(table, names, (name, reason) -> {});
      List<Partition> edited =
          wanted.entrySet().stream()
              .filter(
                  one ->
                      !TableSync.isSame(
                          one.getValue(), now.getOrDefault(one.getKey(), one.getValue())))
              .map(Map.Entry::getValue)
              .toList();
      attempt(table, edited, tables::alterPartitions);
    }
  }

  private void attempt(
      Table table, List<Partition> partitions, BiConsumer<Table, List<Partition>> change) {
    pass.attempt(
        partitions,
        partition -> ObjectName.ofPartition(table, RemoteTables.nameOf(table, partition)),
        some -> change.accept(table, some));
  }

  /** Takes what the source could not read off the list of extra partitions. */
  void spare(ObjectName omitted) {
    if (omitted.path().equals(tableName.path())) {
      if (omitted.kind() == Kind.TABLE) {
        isReadInPart = true;
      } else if (omitted.kind() == Kind.PARTITION) {
        unseen.remove(omitted.rest());
      }
    }
  }

  /** Sees to the partitions that the source has not shown, once all its batches are done. */
  void finish(Pruner pruner) {
    pass.source().skips().takePartitions(tableName).forEach(unseen::remove);
    Table table = stored;
    if (table != null && !isReadInPart) {
      pruner.partitions(table, List.copyOf(unseen));
    }
  }
}

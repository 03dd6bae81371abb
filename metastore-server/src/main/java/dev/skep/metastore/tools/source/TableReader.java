package dev.skep.metastore.tools.source;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteConstraints;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.metastore.tools.remote.RemoteTables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Reads one table, and then its partitions, of which several threads may each read a batch. */
final class TableReader {
  private final ObjectName name;
  private final Remote remote;
  private final RemoteTables tables;
  private final Collection<String> engines;
  private final Recording head = new Recording();
  private final AtomicBoolean hasFailed = new AtomicBoolean();
  private @Nullable Table table;
  private List<List<String>> batches = List.of();

  TableReader(ObjectName name, Remote remote, Collection<String> engines) {
    this.name = name;
    this.remote = remote;
    this.engines = engines;
    tables = new RemoteTables(remote);
  }

  /** Reads all but the partitions themselves. */
  TableReader open(Skips skips) {
    MetastoreReader.orOmit(
        head, name, () -> tables.listed(name).ifPresent(found -> open(found, skips)));
    return this;
  }

  private void open(Table found, Skips skips) {
    if (RemoteTables.isTransactional(found)) {
      head.omission(
          name,
          "It is transactional, and would give wrong rows without its transactions. Rewrite it as"
              + " an external or Iceberg table."
              + MetastoreReader.EXCLUDE);
      return;
    }
    table = found;
    head.table(
        found,
        new RemoteConstraints(remote).read(name),
        statistics(head, found, List.of(RemoteStatistics.OF_TABLE), List.of()));
    batches =
        RemoteTables.batches(found, skips.partitionsToSend(found, tables.partitionNames(found)));
  }

  boolean isMaterializedView() {
    return table != null && RemoteTables.isMaterializedView(table);
  }

  /** Sends the table and its partitions, after what the lanes already have under way. */
  void send(Lanes lanes, Sink sink) {
    lanes.then(() -> head.playTo(sink));
    Table found = table;
    if (found != null) {
      batches.forEach(batch -> lanes.start(() -> read(found, batch), read -> read.playTo(sink)));
    }
  }

  private Recording read(Table found, List<String> batch) {
    Recording out = new Recording();
    try {
      if (!hasFailed.get()) {
        read(out, found, batch);
      }
    } catch (Refusal e) {
      if (!hasFailed.getAndSet(true)) {
        MetastoreReader.unreadable(out, name, Remote.reason(e));
      }
    }
    return out;
  }

  private void read(Sink out, Table found, List<String> batch) {
    Map<String, Partition> partitions =
        tables.listedPartitions(
            found,
            batch,
            (one, reason) ->
                MetastoreReader.unreadable(out, name.part(Kind.PARTITION, one), reason));
    if (!partitions.isEmpty()) {
      List<String> marked =
          partitions.values().stream()
              .flatMap(one -> RemoteStatistics.marked(one.getParameters()).stream())
              .distinct()
              .toList();
      out.partitions(
          List.copyOf(partitions.values()),
          statistics(out, found, List.copyOf(partitions.keySet()), marked));
    }
  }

  /** Bad statistics must not cost a table or a partition its place in the copy. */
  private List<ColumnStatistics> statistics(
      Sink out, Table found, List<String> owners, List<String> marked) {
    List<ColumnStatistics> all = new ArrayList<>();
    Remote.inHalves(
        owners,
        some -> all.addAll(new RemoteStatistics(remote).read(found, some, engines, marked)),
        (owner, reason) ->
            MetastoreReader.unreadable(out, name.part(Kind.STATISTICS, owner), reason));
    return all;
  }
}

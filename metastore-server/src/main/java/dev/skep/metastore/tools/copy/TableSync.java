package dev.skep.metastore.tools.copy;

import static dev.skep.metastore.tools.remote.RemoteStatistics.OF_TABLE;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.copy.SyncPass.Change;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.RemoteConstraints;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.remote.StructFields;
import dev.skep.metastore.tools.source.Lanes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Sync} that sees to tables and partitions, several at a time.
 *
 * <p>A server edits what it is given: it sets times, lists files and marks statistics, and Apache's
 * server 4 makes a managed table external. An alter is taken as it is sent. So whatever was written
 * is read back, and altered if it has changed.
 */
final class TableSync implements AutoCloseable {
  private static final Pattern ICEBERG_VERSION =
      Pattern.compile("/(\\d{5,18})-[^/]*\\.metadata\\.json[^/]*$");

  private final SyncPass pass;
  private final Findings findings;
  private final Pruner pruner;
  private final RemoteTables tables;
  private final StatisticsSync statistics;
  private final ConstraintSync constraints;
  private final DiscoveryNotes discovery;
  private final Lanes lanes;
  private @Nullable Current current;

  /** The last table. Its partitions wait until the table itself has been seen to. */
  private record Current(Future<?> begun, PartitionSync partitions) {}

  TableSync(SyncPass pass, SourceLimits limits, Pruner pruner) {
    this.pass = pass;
    this.pruner = pruner;
    findings = pass.findings();
    tables = new RemoteTables(pass.target());
    statistics = new StatisticsSync(pass);
    constraints = new ConstraintSync(pass, limits);
    discovery = new DiscoveryNotes(pass);
    // Skep retries a deadlock between writes by itself. Apache's server may refuse one of them.
    lanes = new Lanes(pass.target().version.isSkep() || !pass.writes());
  }

  void begin(
      Table wanted, boolean exists, SQLAllTableConstraints keys, List<ColumnStatistics> values) {
    endTable();
    lanes.then(() -> discovery.note(wanted));
    if (RemoteTables.isMaterializedView(wanted)) {
      // It names its tables.
      lanes.finish();
    }
    ObjectName name = ObjectName.of(wanted);
    if (changesWithoutEvents(wanted, keys, values)) {
      findings.suspects.add(name);
    }
    PartitionSync partitions = new PartitionSync(pass, name, statistics);
    Runnable comparison = () -> sync(wanted, exists, keys, values, partitions);
    FutureTask<Boolean> begun = new FutureTask<>(() -> pass.guard(name, comparison));
    current = new Current(begun, partitions);
    lanes.start(begun, isCompared -> {});
  }

  /**
   * A foreign key follows its parent, and a materialized view its tables and its rebuilds. A
   * truncate has events for partitions, and none for what it does to their table's statistics.
   */
  private static boolean changesWithoutEvents(
      Table table, SQLAllTableConstraints keys, List<ColumnStatistics> values) {
    return keys.getForeignKeysSize() > 0
        || table.isSetCreationMetadata()
        || RemoteTables.isMaterializedView(table)
        || (table.getPartitionKeysSize() > 0
            && !(values.isEmpty() && RemoteStatistics.marked(table.getParameters()).isEmpty()));
  }

  private void sync(
      Table wanted,
      boolean exists,
      SQLAllTableConstraints keys,
      List<ColumnStatistics> values,
      PartitionSync partitions) {
    ObjectName name = ObjectName.of(wanted);
    Table had = exists ? tables.listed(name).orElse(null) : null;
    boolean differs = findings.compare(name, wanted, had);
    Table stored = differs ? write(wanted, had) : had;
    if (stored == null) {
      findings.suspects.addWhole(name);
      findings.count(Kind.STATISTICS, State.MISSING, RemoteStatistics.countOwners(values));
      findings.count(Kind.CONSTRAINT, State.MISSING, RemoteConstraints.byName(keys).size());
      return;
    }
    partitions.open(stored);
    boolean hasNewStatistics =
        statistics.sync(stored, List.of(OF_TABLE), List.of(OF_TABLE), values);
    if (differs || hasNewStatistics) {
      pass.attempt(name, () -> settle(wanted));
    }
    constraints.sync(name, keys);
  }

  /** Returns the table that the parts are to be compared with, if the target now has one. */
  private @Nullable Table write(Table wanted, @Nullable Table had) {
    ObjectName name = ObjectName.of(wanted);
    Table comparable = had != null && hasSameKeys(wanted, had) ? had : null;
    if (pass.mode() == SyncPass.Mode.COMPARE) {
      return comparable;
    }
    Optional<String> obstacle = had == null ? Optional.empty() : obstacle(wanted, had);
    if (obstacle.isPresent()) {
      pass.refuse(name, obstacle.get());
      return null;
    }
    boolean isWritten;
    if (comparable != null) {
      isWritten =
          pass.change(
              Change.OVERWRITE,
              name,
              Findings.differences(wanted, comparable),
              () -> tables.alter(wanted));
    } else {
      String why = "The source's has other partition keys, and replaces it";
      isWritten =
          (had == null || pass.change(Change.DROP, name, why, () -> tables.drop(name)))
              && pass.attempt(name, () -> tables.create(wanted));
    }
    return !pass.writes() ? comparable : isWritten ? wanted : null;
  }

  private Optional<String> obstacle(Table wanted, Table had) {
    long version = icebergVersion(wanted);
    if (RemoteTables.isTransactional(had)) {
      return Optional.of("The target's table is transactional. Drop or rename it.");
    } else if (!hasSameKeys(wanted, had)) {
      return unlessPruning("The target's table has other partition keys.")
          .or(() -> constraints.obstacleToDropping(ObjectName.of(had), null));
    }
    return version >= 0 && icebergVersion(had) > version
        ? unlessPruning("The target's Iceberg table has later commits.")
        : Optional.empty();
  }

  private Optional<String> unlessPruning(String obstacle) {
    return pass.prunes()
        ? Optional.empty()
        : Optional.of(obstacle + " With --prune, the source's replaces it.");
  }

  private void settle(Table wanted) {
    if (tables.get(ObjectName.of(wanted)).filter(now -> !isSame(wanted, now)).isPresent()) {
      tables.alter(wanted);
    }
  }

  static boolean isSame(TBase<?, ?> wanted, TBase<?, ?> had) {
    return StructFields.differences(wanted, had).isEmpty();
  }

  private static boolean hasSameKeys(Table one, Table other) {
    return Lazy.map(one.getPartitionKeys(), FieldSchema::getName)
        .equals(Lazy.map(other.getPartitionKeys(), FieldSchema::getName));
  }

  private static long icebergVersion(Table table) {
    Matcher version =
        ICEBERG_VERSION.matcher(table.getParameters().getOrDefault("metadata_location", ""));
    return version.find() ? Long.parseLong(version.group(1)) : -1;
  }

  void partitions(List<Partition> batch, List<ColumnStatistics> values) {
    Current table = requireNonNull(current, "Partitions come after their table");
    lanes.start(
        () -> {
          Lanes.await(table.begun());
          table.partitions().sync(batch, values);
        });
  }

  /** Takes what the source could not read off the lists of extras. */
  void spare(ObjectName omitted) {
    if (current != null) {
      current.partitions().spare(omitted);
    }
    statistics.spare(omitted);
  }

  /** Has the partitions of the last table that the source has not shown seen to, in their turn. */
  private void endTable() {
    Current table = current;
    if (table != null) {
      lanes.then(() -> table.partitions().finish(pruner));
    }
    current = null;
  }

  /** Waits for the work under way. Whatever else writes or reports must call it first. */
  void awaitTurn() {
    lanes.finish();
  }

  /** Waits until all tables so far are done, but for their foreign keys. */
  void awaitTables() {
    endTable();
    lanes.finish();
  }

  void finish() {
    awaitTables();
    constraints.finish();
  }

  @Override
  public void close() {
    lanes.close();
  }
}

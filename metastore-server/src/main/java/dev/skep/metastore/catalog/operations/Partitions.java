package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.ALREADY_EXISTS;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OBJECT;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OPERATION;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static dev.skep.metastore.model.Refusal.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.skep.metastore.catalog.access.LocationChecks;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.events.Events;
import dev.skep.metastore.catalog.files.TableDirectories;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.rules.ValuePattern;
import dev.skep.metastore.catalog.statistics.ColumnChanges;
import dev.skep.metastore.catalog.statistics.FileStatistics;
import dev.skep.metastore.catalog.statistics.SentStatistics;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.Keeper;
import dev.skep.metastore.catalog.write.Locked;
import dev.skep.metastore.model.DiscoveryPolicy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredStatistic;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.PartitionEdit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/** Adds, alters and drops partitions. A batch is stored whole or not at all. */
public final class Partitions {
  private final Changes changes;
  private final Definitions definitions;
  private final FileStatistics statistics;
  private final Forecasts forecasts;

  public Partitions(
      Changes changes, Definitions definitions, FileStatistics statistics, Forecasts forecasts) {
    this.changes = changes;
    this.definitions = definitions;
    this.statistics = statistics;
    this.forecasts = forecasts;
  }

  /** The table that a partition says it belongs to. */
  public static TableName tableOf(Partition partition) {
    return TableName.fromWire(
        partition.getCatName(), partition.getDbName(), partition.getTableName());
  }

  /** Returns those that were added. */
  public List<StoredPartition> add(
      RequestContext context,
      TableName name,
      List<Partition> given,
      boolean ifNotExists,
      Hints hints) {
    return changes.call(
        context,
        forecasts.ofAdd(context, name, given, ifNotExists, hints),
        change -> {
          StoredTable table = Locked.table(change, name, INVALID_OBJECT, RequiredRight.INSERT);
          checkBelong(name, given);
          return add(change, table, given, ifNotExists, hints);
        });
  }

  /** Adds a partition that is stored like its table. */
  public StoredPartition append(
      RequestContext context, TableName name, PartitionRef which, Hints hints) {
    try {
      return changes.call(
          context,
          change -> {
            StoredTable table = Locked.table(change, name, INVALID_OBJECT, RequiredRight.INSERT);
            if (TableKinds.isView(table.definition())) {
              throw INVALID.because("Cannot append a partition to a view. Add it instead.");
            }
            PartitionRef.checkPartitioned(table);
            Partition partition = new Partition();
            partition.setValues(which.valuesIn(table));
            partition.setSd(table.definition().getSd());
            partition.getSd().unsetLocation();
            return add(change, table, List.of(partition), false, hints).get(0);
          });
    } catch (Refusal e) {
      throw e.recast(NO_SUCH_OBJECT, INVALID_OBJECT);
    }
  }

  /** Adds to a table that is locked. Returns those that were added. */
  public List<StoredPartition> add(
      Change change, StoredTable table, List<Partition> given, boolean ifNotExists, Hints hints) {
    Table definition = table.definition();
    ValuePattern whitelist = definitions.valuePattern(hints);
    Map<String, Partition> wanted = new LinkedHashMap<>();
    for (Partition partition : given) {
      String name = PartitionRef.ofValues(partition.getValues()).nameIn(table);
      whitelist.check(partition.getValues());
      if (wanted.put(name, partition) != null) {
        throw INVALID.because(
            "Duplicate partitions in the list: " + quote(name) + ". Send each once.");
      }
    }
    note(change.context(), wanted.keySet());
    change.prepareToOccupy();
    for (String existing : change.rows().partitions(table).find(wanted.keySet()).keySet()) {
      if (!ifNotExists) {
        throw ALREADY_EXISTS.because(
            "Partition already exists: " + quote(existing) + " of " + table.name());
      }
      wanted.remove(existing);
    }
    Map<String, Partition> placed = place(change, table, definition, wanted, hints);
    PartitionEdit edit = change.rows().editPartitions(table);
    List<StoredPartition> added = new ArrayList<>();
    Predicate<String> columns = SentStatistics.columnsOf(definition);
    List<StoredStatistic> columnStatistics = new ArrayList<>();
    placed.forEach(
        (name, partition) -> {
          SentStatistics analysis =
              SentStatistics.of(
                  table.name(), columns, requireNonNull(wanted.get(name)).getColStats());
          analysis.markAccurate(partition.getParameters());
          StoredPartition stored = edit.add(name, partition);
          added.add(stored);
          columnStatistics.addAll(analysis.ownedBy(stored.id()));
        });
    edit.write();
    change.rows().statistics(table).put(columnStatistics);
    if (TableKinds.hasGrantsPerPartition(definition)) {
      Grants.copyToPartitions(change.rows().grants(), table, added);
    }
    Events.of(change.rows()).addPartitions(table, added);
    return added;
  }

  /** New partitions as they are stored, by name, with their directories made and measured. */
  private Map<String, Partition> place(
      Change change,
      StoredTable table,
      Table definition,
      Map<String, Partition> wanted,
      Hints hints) {
    Map<String, Partition> placed = new LinkedHashMap<>();
    List<Location> directories = new ArrayList<>();
    wanted.forEach(
        (name, one) -> {
          Partition partition = definitions.partition(definition, one);
          partition.setCreateTime(hints.createTime(one.getCreateTime()));
          if (!TableKinds.isView(definition)) {
            Location location =
                requireNonNullElseGet(
                    Location.ofNullable(partition.getSd().getLocation()),
                    () -> requireNonNull(table.location()).child(name));
            partition.getSd().setLocation(location.toString());
            directories.add(location);
          }
          placed.put(name, partition);
        });
    LocationChecks.checkPartitions(change.context(), change.rows(), table, directories);
    List<Partition> inOrder = List.copyOf(placed.values());
    change.createDirectories(
        table,
        directories,
        index -> statistics.onAddOverFiles(change, definition, inOrder.get(index), hints));
    change.awaitFiles();
    return placed;
  }

  public void alter(RequestContext context, TableName name, List<Partition> given, Hints hints) {
    changes.run(
        context,
        change -> {
          StoredTable table = Locked.table(change, name, INVALID_OPERATION, RequiredRight.WRITE);
          checkBelong(name, given);
          Table definition = table.definition();
          Map<String, Partition> wanted = new LinkedHashMap<>();
          given.forEach(
              partition ->
                  wanted.put(
                      PartitionRef.ofValues(partition.getValues()).nameIn(table), partition));
          note(context, wanted.keySet());
          Map<String, StoredPartition> existing =
              Locked.partitions(change, table, wanted.keySet(), INVALID_OPERATION);
          PartitionEdit edit = change.rows().editPartitions(table);
          wanted.forEach(
              (partitionName, one) -> {
                StoredPartition before = requireNonNull(existing.get(partitionName));
                Partition after =
                    succeeding(change, table, before, definitions.partition(definition, one));
                if (after.getSd().isSetLocation()) {
                  statistics.onAlter(change, definition, before.bare(), after, hints);
                }
                ColumnChanges.applyToPartition(change.rows(), table, before, after);
                Events.of(change.rows())
                    .alterPartition(
                        table, before, edit.replace(before, partitionName, after), false);
              });
          change.awaitFiles();
          edit.write();
        });
  }

  /** A partition keeps the location and creation time that its new version leaves out. */
  static Partition succeeding(
      Change change, StoredTable table, StoredPartition before, Partition after) {
    String location = after.getSd().getLocation();
    if (location == null) {
      after.getSd().setLocation(before.locationText());
    } else if (!location.equals(before.locationText())) {
      LocationChecks.checkPartitions(
          change.context(), change.rows(), table, List.of(Location.of(location)));
      change.occupy(Location.of(location));
    }
    if (after.getCreateTime() == 0) {
      after.setCreateTime(before.bare().getCreateTime());
    }
    if (isBackdated(before.bare().getCreateTime(), after.getCreateTime())
        && DiscoveryPolicy.of(table.definition().getParameters()).retention().isPresent()) {
      // It would expire sooner.
      change.context().require(change.rows(), table, RequiredRight.DELETE);
    }
    return after;
  }

  /** A time that is not above 0 is unknown, and never expires. */
  private static boolean isBackdated(int before, int after) {
    return after > 0 && (before <= 0 || after < before);
  }

  /** Returns those that were dropped. */
  public List<StoredPartition> drop(
      RequestContext context,
      TableName name,
      List<PartitionRef> which,
      boolean ifExists,
      boolean deleteData,
      Hints hints) {
    return changes.call(
        context,
        change -> {
          StoredTable table = Locked.table(change, name, NO_SUCH_OBJECT, RequiredRight.DELETE);
          List<String> names = which.stream().map(partition -> partition.nameIn(table)).toList();
          note(context, names);
          Map<String, StoredPartition> dropped =
              ifExists
                  ? change.rows().partitions(table).find(names)
                  : Locked.partitions(change, table, names, NO_SUCH_OBJECT);
          drop(change, table, dropped, deleteData, hints);
          return List.copyOf(dropped.values());
        });
  }

  /** Drops these partitions, by name, of a table that is locked. */
  public void drop(
      Change change,
      StoredTable table,
      Map<String, StoredPartition> dropped,
      boolean deleteData,
      Hints hints) {
    note(change.context(), dropped.keySet());
    if (!dropped.isEmpty()) {
      keepOrDelete(change, table, dropped, deleteData, hints);
    }
    PartitionEdit edit = change.rows().editPartitions(table);
    dropped.values().forEach(edit::remove);
    edit.write();
    Events.of(change.rows()).dropPartitions(table, dropped.values());
  }

  /** Sees to the files, statistics and grants of partitions that are about to be removed. */
  private static void keepOrDelete(
      Change change,
      StoredTable table,
      Map<String, StoredPartition> dropped,
      boolean deleteData,
      Hints hints) {
    Table definition = table.definition();
    Keeper keeper = change.keeper();
    boolean skipsTrash = TableKinds.skipsTrash(definition, hints);
    Kept.Files files = keeper.fate(deleteData && TableKinds.ownsData(definition), skipsTrash);
    List<Location> directories = new ArrayList<>();
    List<Location> shared = new ArrayList<>();
    if (files != Kept.Files.LEFT) {
      LocationSet<Location> others = TableDirectories.siblings(change.rows(), table, dropped);
      TableDirectories.locations(dropped.values())
          .forEach(one -> (others.overlaps(one) ? shared : directories).add(one));
    }
    if (keeper.isOn()) {
      Kept entry = keeper.keepDropped(table, dropped.values(), files);
      if (files == Kept.Files.KEPT) {
        keeper.keepFiles(Intent.Operation.KEEP, Map.of(entry, directories), table.id());
        keeper.noteSpared(entry, shared);
      }
    } else {
      change.rows().statistics(table).deleteOwned(StoredPartition.ids(dropped.values()));
      change.rows().grants().deleteOn(table, dropped.values());
    }
    if (files == Kept.Files.DELETED) {
      change.delete(Intent.Operation.DELETE, directories, table.id(), skipsTrash);
    }
  }

  /** Tells the audit log. */
  static void note(RequestContext context, Collection<String> names) {
    names.forEach(name -> context.note("partition", name));
  }

  /** A partition that names no catalog is in its table's. */
  static void checkBelong(TableName table, List<Partition> partitions) {
    for (Partition partition : partitions) {
      TableName own =
          TableName.fromWire(
              partition.isSetCatName() ? partition.getCatName() : table.database().catalog(),
              partition.getDbName(),
              partition.getTableName());
      if (!own.equals(table)) {
        throw INVALID.because(
            "A partition of %s is in a call for %s. Send one call for each table."
                .formatted(own, table));
      }
    }
  }
}

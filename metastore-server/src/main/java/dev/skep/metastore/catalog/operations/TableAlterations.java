package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OBJECT;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OPERATION;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.catalog.access.LocationChecks;
import dev.skep.metastore.catalog.access.Owner;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.access.TableChecks;
import dev.skep.metastore.catalog.files.Forecast;
import dev.skep.metastore.catalog.rules.Columns;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.statistics.ColumnChanges;
import dev.skep.metastore.catalog.statistics.FileStatistics;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.Locked;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.model.TableTypes;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.CreationMetadata;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;

/** Alters and renames tables. */
public final class TableAlterations {
  private final Changes changes;
  private final DefaultLocations places;
  private final Definitions definitions;
  private final FileStatistics statistics;
  private final Forecasts forecasts;

  public TableAlterations(
      Changes changes,
      DefaultLocations places,
      Definitions definitions,
      FileStatistics statistics,
      Forecasts forecasts) {
    this.changes = changes;
    this.places = places;
    this.definitions = definitions;
    this.statistics = statistics;
    this.forecasts = forecasts;
  }

  /** Returns the table as it is now stored. */
  public StoredTable alter(RequestContext context, TableName name, Table given, Hints hints) {
    try {
      boolean isRename = !newName(name, given).equals(name);
      return changes.call(
          context,
          isRename ? Forecast.NONE : forecasts.ofAlter(context, name, given, hints),
          change -> alter(change, name, given, hints));
    } catch (Refusal e) {
      throw e.recast(INVALID_OBJECT, INVALID_OPERATION);
    }
  }

  /**
   * The same, in a transaction that it shares with other operations. Lock several tables first,
   * with {@link Locked#tables}.
   */
  public StoredTable alter(Change change, TableName name, Table given, Hints hints) {
    TableName newName = newName(name, given);
    StoredTable stored = Locked.table(change, name, INVALID_OPERATION, RequiredRight.WRITE);
    change.context().note("to", newName.equals(name) ? null : newName);
    return alter(change, stored, newName, given, hints);
  }

  /** The same for a table that this transaction has locked, and that keeps its name. */
  public StoredTable alterLocked(Change change, StoredTable stored, Table given, Hints hints) {
    change.context().require(change.rows(), stored, RequiredRight.WRITE);
    return alter(change, stored, stored.name(), given, hints);
  }

  private StoredTable alter(
      Change change, StoredTable stored, TableName newName, Table given, Hints hints) {
    Table after = definitions.table(newName, given);
    // Only an alter that says so makes such a table managed, and its files deletable.
    if (requireNonNullElse(given.getTableType(), "").isEmpty()
        && TableTypes.isUnknown(stored.definition())) {
      after.setTableType(stored.definition().getTableType());
    }
    TableChecks.ofAltered(change.context(), change.rows(), places, stored, newName, after);
    Optional<CompareAndSwap> swap =
        CompareAndSwap.askedBy(hints, change.rows().tables(), stored, after);
    if (swap.filter(CompareAndSwap::isReplay).isPresent()) {
      return stored;
    }
    StoredTable updated = replace(change, stored, newName, after, hints);
    swap.ifPresent(CompareAndSwap::record);
    return updated;
  }

  private TableName newName(TableName name, Table given) {
    String catalog = name.database().catalog();
    TableName wanted =
        TableName.fromWire(
            given.isSetCatName() ? given.getCatName() : catalog,
            given.getDbName(),
            given.getTableName());
    if (!wanted.database().catalog().equals(catalog)) {
      throw INVALID
          .because("Tables cannot be moved between catalogs. Keep " + name + " in " + catalog + ".")
          .as(INVALID_OPERATION);
    }
    return wanted.equals(name)
        ? name
        : wanted.database().table(definitions.newName(given.getTableName(), "table"));
  }

  private StoredTable replace(
      Change change, StoredTable stored, TableName newName, Table after, Hints hints) {
    Transaction rows = change.rows();
    Table before = stored.definition();
    Owner.of(after).noteIfNot(change.context(), Owner.of(before));
    checkKeys(rows, stored, after, hints);
    if (TableKinds.isView(before)
        && !TableKinds.isView(after)
        && rows.descriptors(stored.id()).anyInUse()) {
      throw CONFLICT
          .because(
              "The view %s cannot become a table while it has partitions, which have no location. Drop them first."
                  .formatted(stored.name()))
          .as(INVALID_OPERATION);
    }
    if (definitions.checksColumnTypes(hints)) {
      Columns.checkTypeChanges(before, after);
    }
    Columns.checkBuckets(before, after);
    after.setCreateTime(before.getCreateTime());
    Definitions.stampIfAbsent(after.getParameters());
    settleLocation(change, before, after);
    ColumnChanges columnChanges = ColumnChanges.ofTable(before, after);

    StoredTable updated;
    if (newName.equals(stored.name())) {
      statistics.onAlter(change, after, hints);
      change.awaitFiles();
      updated = change.tables().alter(stored, after);
    } else {
      TableRenames.checkKeepsCommits(stored, after, hints);
      updated = new TableRenames(places).rename(change, stored, newName, after);
    }
    claimNamed(change, before, updated, after);
    if ("true".equals(hints.context().get(Hints.CASCADE))
        && !before.getSd().getCols().equals(after.getSd().getCols())) {
      rows.descriptors(updated.id()).setColumns(after.getSd().getCols());
    }
    change.tables().history().continued(updated, columnChanges.apply(rows, updated));
    return updated;
  }

  private static void checkKeys(Transaction rows, StoredTable stored, Table after, Hints hints) {
    if (!stored.keyNames().equals(Lazy.map(after.getPartitionKeys(), FieldSchema::getName))
        && !(hints.isSet("allow_partition_key_change")
            && !rows.descriptors(stored.id()).anyInUse())) {
      throw INVALID
          .because(
              "partition keys can not be changed. Keep the names and order %s, or create a new table."
                  .formatted(stored.keyNames()))
          .as(INVALID_OPERATION);
    }
  }

  private static void settleLocation(Change change, Table before, Table after) {
    String location = after.getSd().getLocation();
    if (location == null && !TableKinds.isView(after)) {
      if (!before.getSd().isSetLocation()) {
        throw INVALID
            .because("A view cannot become a table without a location. Give it one.")
            .as(INVALID_OPERATION);
      }
      after.getSd().setLocation(before.getSd().getLocation());
    } else if (location != null && !location.equals(before.getSd().getLocation())) {
      change.occupy(Location.of(location));
    }
  }

  /** Claims the directories that the new parameters name. */
  private void claimNamed(Change change, Table before, StoredTable updated, Table after) {
    Set<Location> old = Set.copyOf(places.named.of(before));
    List<Location> named = places.named.of(after);
    List<Location> added = named.stream().filter(directory -> !old.contains(directory)).toList();
    LocationChecks.checkNamed(
        change.context(), change.rows(), updated.id(), updated.location(), added);
    added.forEach(change::occupy);
    if (!updated.isIndexed() || !old.equals(Set.copyOf(named))) {
      change.rows().namedDirectories().replace(updated, named);
    }
  }

  public void updateCreationMetadata(
      RequestContext context, TableName name, CreationMetadata metadata) {
    changes.run(
        context,
        change -> {
          StoredTable stored = Locked.table(change, name, INVALID_OPERATION, RequiredRight.WRITE);
          Table after = stored.definition();
          after.unsetId();
          after.unsetWriteId();
          after.setCreationMetadata(metadata);
          change.tables().alter(stored, after);
        });
  }
}

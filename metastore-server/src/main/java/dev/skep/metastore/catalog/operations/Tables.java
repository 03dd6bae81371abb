package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.ALREADY_EXISTS;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OBJECT;

import dev.skep.metastore.catalog.access.GrantChecks;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.access.TableChecks;
import dev.skep.metastore.catalog.files.Forecast;
import dev.skep.metastore.catalog.files.TableDirectories;
import dev.skep.metastore.catalog.history.Lines;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.statistics.FileStatistics;
import dev.skep.metastore.catalog.statistics.SentStatistics;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.Locked;
import dev.skep.metastore.model.ConstraintPart;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.GrantRows;
import dev.skep.metastore.store.rows.StatisticsRows;
import dev.skep.metastore.store.rows.TableRows;
import dev.skep.metastore.store.rows.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;

/** Creates and drops tables and views. */
public final class Tables {
  private final Changes changes;
  private final DefaultLocations places;
  private final Definitions definitions;
  private final FileStatistics statistics;
  private final Forecasts forecasts;

  public Tables(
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

  public StoredTable create(
      RequestContext context, Table given, SQLAllTableConstraints constraints, Hints hints) {
    TableName name = newName(given);
    context.note("table", name);
    List<ConstraintPart> parts = ConstraintPart.unpack(constraints);
    Forecast forecast =
        forecasts.ofCreate(context, name, hints, database -> placed(name, given, database));
    Function<Change, StoredTable> body = change -> create(change, name, given, parts, hints);
    // A foreign key locks its parent, which must come before the database.
    return parts.isEmpty()
        ? changes.callTogether(context, name.database(), forecast, body)
        : changes.call(context, forecast, body);
  }

  /** The same without constraints, in a transaction that it shares with other operations. */
  public StoredTable create(Change change, Table given, Hints hints) {
    return create(change, newName(given), given, List.of(), hints);
  }

  private StoredTable create(
      Change change, TableName name, Table given, List<ConstraintPart> parts, Hints hints) {
    RequestContext context = change.context();
    Transaction rows = change.rows();
    Map<TableName, StoredTable> parents =
        parts.isEmpty() ? Map.of() : NewConstraints.lock(rows, name, parts);
    Supplier<Optional<StoredDatabase>> locked = rows.newTables().lock(name.database());
    change.prepareToOccupy();
    boolean isTaken = rows.tables().idOf(name).isPresent();
    StoredDatabase database =
        locked.get().orElseThrow(() -> NotFound.database(INVALID_OBJECT, name.database()));
    context.require(rows, database, RequiredRight.CREATE);
    Table table = placed(name, given, database);
    if (isTaken) {
      throw ALREADY_EXISTS.because("Table " + name + " already exists");
    }
    TableChecks.ofNew(context, rows, places, database, table);
    List<Location> named = places.named.of(table);
    named.forEach(change::occupy);
    boolean existed =
        !TableKinds.isView(table)
            && change.createDirectory(Location.of(table.getSd().getLocation()));
    statistics.onCreate(change, table, existed, hints);
    change.awaitFiles();
    table.setCreateTime(hints.createTime(given.getCreateTime()));
    Definitions.stampIfAbsent(table.getParameters());
    SentStatistics sent =
        SentStatistics.of(name, SentStatistics.columnsOf(table), given.getColStats());
    sent.markAccurate(table.getParameters());
    StoredTable stored = change.tables().create(database, table, named);
    rows.statistics(stored).put(sent.ownedBy(StatisticsRows.OF_TABLE));
    List<GrantRows.Row> grants =
        GrantChecks.ofInitial(context, rows, Grants.initial(stored, given.getPrivileges()));
    rows.grants().insert(grants);
    List<String> extras = new ArrayList<>(Lines.ofGrants(grants));
    if (!parts.isEmpty()) {
      extras.addAll(Lines.ofConstraints(NewConstraints.add(context, rows, stored, parents, parts)));
    }
    change.tables().history().continued(stored, Lines.between(List.of(), extras));
    return stored;
  }

  /**
   * The table as {@link #create} would store it. Hive asks before it writes the result of a query.
   */
  public Table dryRun(RequestContext context, Table given, StoredDatabase database) {
    return placed(newName(given), given, database);
  }

  private TableName newName(Table given) {
    return DatabaseName.fromWire(given.getCatName(), given.getDbName())
        .table(definitions.newName(given.getTableName(), "table"));
  }

  private Table placed(TableName name, Table given, StoredDatabase database) {
    Table table = definitions.table(name, given);
    if (!TableKinds.isView(table) && !table.getSd().isSetLocation()) {
      table
          .getSd()
          .setLocation(
              places
                  .ofTable(database.definition(), name.table(), TableKinds.isExternal(table))
                  .toString());
    }
    // A table cannot own a whole file system. Hive's tests match all of this message.
    if (TableKinds.ownsData(table) && Location.of(table.getSd().getLocation()).parent() == null) {
      throw INVALID.because(name.table() + " location must not be root path").as(INVALID_OBJECT);
    }
    return table;
  }

  public void drop(RequestContext context, TableName name, boolean deleteData, Hints hints) {
    changes.run(context, change -> drop(change, name, deleteData, hints));
  }

  /** The same, in a transaction that it shares with other operations. */
  public void drop(Change change, TableName name, boolean deleteData, Hints hints) {
    TableRows.Tied locked = Locked.toDrop(change, name);
    StoredTable table = locked.table();
    Table definition = table.definition();
    boolean skipsTrash = TableKinds.skipsTrash(definition, hints);
    Kept.Files files =
        change.keeper().fate(deleteData && TableKinds.ownsData(definition), skipsTrash);
    List<Location> directories =
        files == Kept.Files.LEFT ? List.of() : TableDirectories.directories(change.rows(), table);
    Optional<Kept> entry = change.tables().drop(table, locked.ties(), files, "");
    if (files == Kept.Files.KEPT) {
      change.keeper().keepFiles(Intent.Operation.KEEP, Map.of(entry.orElseThrow(), directories), 0);
    } else {
      change.delete(Intent.Operation.DELETE, directories, 0, skipsTrash);
    }
  }
}

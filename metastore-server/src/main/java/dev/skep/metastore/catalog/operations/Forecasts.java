package dev.skep.metastore.catalog.operations;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.files.Forecast;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.rules.ValuePattern;
import dev.skep.metastore.catalog.statistics.FileStatistics;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.TableRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Guesses, before any row is locked, what the commonest writes will need of files. Nothing may be
 * made for a call that is denied, and no directory of its choice listed. So a caller whose rights
 * must be checked gets only one guess: for the directory of a table that it could write before.
 */
public final class Forecasts {
  private final Store store;
  private final DefaultLocations places;
  private final Definitions definitions;
  private final FileStatistics statistics;

  public Forecasts(
      Store store, DefaultLocations places, Definitions definitions, FileStatistics statistics) {
    this.store = store;
    this.places = places;
    this.definitions = definitions;
    this.statistics = statistics;
  }

  /**
   * @param placed the table as it would be stored in a database
   */
  Forecast ofCreate(
      RequestContext context, TableName name, Hints hints, Function<StoredDatabase, Table> placed) {
    return ifAllowed(
        !context.isRestricted(),
        // To be told that a large table exists must not cost a listing of its files.
        () -> store.read(rows -> rows.databases().findLacking(name)),
        database -> {
          Table table = placed.apply(database);
          if (TableKinds.isView(table)) {
            return Forecast.NONE;
          }
          List<Location> home = List.of(Location.of(table.getSd().getLocation()));
          boolean measures =
              table.getPartitionKeys().isEmpty()
                  && statistics.measures(table, hints)
                  && FileStatistics.isIncomplete(table.getParameters());
          return new Forecast(home, measures ? home : List.of());
        });
  }

  Forecast ofAlter(RequestContext context, TableName name, Table given, Hints hints) {
    return ifAllowed(
        !context.isRestricted() || couldWriteAt(context, name, given),
        () -> Optional.of(given).filter(table -> table.getPartitionKeysSize() == 0),
        flat -> {
          Table table = definitions.table(name, flat);
          return statistics.measures(table, hints) && table.getSd().isSetLocation()
              ? new Forecast(List.of(), List.of(Location.of(table.getSd().getLocation())))
              : Forecast.NONE;
        });
  }

  /** Goes by what this server remembers. */
  private boolean couldWriteAt(RequestContext context, TableName name, Table given) {
    String location = given.isSetSd() ? given.getSd().getLocation() : null;
    return store
        .tables()
        .remembered(name)
        .map(TableRows.Version::table)
        .filter(table -> table.keyNames().isEmpty() && context.had(table, RequiredRight.WRITE))
        .map(StoredTable::location)
        .filter(home -> home.toString().equals(location))
        .isPresent();
  }

  /**
   * @param ifNotExists whether any of them may exist already. Then no files are counted ahead
   */
  Forecast ofAdd(
      RequestContext context,
      TableName name,
      List<Partition> given,
      boolean ifNotExists,
      Hints hints) {
    return ifAllowed(
        !context.isRestricted(),
        () -> store.tables().find(name).filter(table -> !TableKinds.isView(table.definition())),
        table -> {
          ValuePattern whitelist = definitions.valuePattern(hints);
          boolean measures = !ifNotExists && statistics.measures(table.definition(), hints);
          List<Location> made = new ArrayList<>();
          List<Location> measured = new ArrayList<>();
          for (Partition one : given) {
            Location directory = directory(table, one, whitelist);
            made.add(directory);
            if (measures
                && (!one.isSetParameters() || FileStatistics.isIncomplete(one.getParameters()))) {
              measured.add(directory);
            }
          }
          return new Forecast(made, measured, table);
        });
  }

  private Location directory(StoredTable table, Partition partition, ValuePattern whitelist) {
    String name = PartitionRef.ofValues(partition.getValues()).nameIn(table);
    whitelist.check(partition.getValues());
    return places
        .given(Refusal.required(partition.getSd(), "a storage descriptor").getLocation())
        .orElseGet(() -> requireNonNull(table.location()).child(name));
  }

  private <T> Forecast ifAllowed(
      boolean isAllowed, Supplier<Optional<T>> subject, Function<T, Forecast> guess) {
    Optional<T> found = places.managesFiles() && isAllowed ? subject.get() : Optional.empty();
    try {
      return found.map(guess).orElse(Forecast.NONE);
    } catch (Refusal badRequest) {
      // The write itself says so, in its own order.
      return Forecast.NONE;
    }
  }
}

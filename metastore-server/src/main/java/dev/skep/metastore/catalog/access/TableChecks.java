package dev.skep.metastore.catalog.access;

import dev.skep.metastore.catalog.files.TableDirectories;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.model.DiscoveryPolicy;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Holds a new or altered table to the caller's rights, and settles its owner. */
public final class TableChecks {
  private TableChecks() {}

  /** For a caller who may create in the database. */
  public static void ofNew(
      RequestContext context,
      Transaction rows,
      DefaultLocations places,
      StoredDatabase database,
      Table table) {
    context
        .limits(rows)
        .ifPresent(
            rights -> {
              Owner.of(table).ofNew(rights).setIn(table);
              LocationChecks.check(
                  context,
                  rows,
                  new LocationChecks.Holder(
                      0,
                      places.ofTable(
                          database.definition(),
                          table.getTableName(),
                          TableKinds.isExternal(table)),
                      TableKinds.ownsData(table)),
                  Stream.ofNullable(table.getSd().getLocation()).map(Location::of).toList());
              LocationChecks.checkNamed(
                  context,
                  rows,
                  0,
                  Location.ofNullable(table.getSd().getLocation()),
                  places.named.of(table));
            });
  }

  /** For a caller who may write to the table. */
  public static void ofAltered(
      RequestContext context,
      Transaction rows,
      DefaultLocations places,
      StoredTable stored,
      TableName newName,
      Table after) {
    if (!context.isRestricted()) {
      return;
    }
    Table before = stored.definition();
    String location = after.getSd().getLocation();
    boolean isRelocated = location != null && !location.equals(before.getSd().getLocation());
    boolean isRenamed = !newName.equals(stored.name());
    boolean isRedefined = isRelocated || isRenamed || !shape(before).equals(shape(after));
    // An engine that records a write needs no further right, and so no query for one.
    if (!isRedefined
        && Owner.of(after).equals(Owner.of(before))
        && !expiresMore(before, after)
        && !gainsData(before, after)) {
      return;
    }
    context
        .limits(rows)
        .ifPresent(
            rights -> {
              Rights.Scope scope = rights.on(stored);
              Owner.of(after).succeeding(Owner.of(before), rights, scope).setIn(after);
              if (isRedefined) {
                rights.require(scope, RequiredRight.ALTER);
              }
              if (expiresMore(before, after)) {
                rights.require(scope, RequiredRight.DELETE);
              }
              if (!newName.database().equals(stored.name().database())) {
                // The owner of the new database would come to own the table.
                rights.requireOwner(scope, "move");
              }
              if (isRenamed) {
                rights.require(rights.on(newName.database()), RequiredRight.CREATE);
              }
              checkDirectories(context, rows, places, stored, after, isRelocated);
            });
  }

  /** Whether discovery, which has the server's rights, would drop sooner or destroy more. */
  private static boolean expiresMore(Table before, Table after) {
    Duration was = DiscoveryPolicy.of(before.getParameters()).retention().orElse(null);
    Duration is = DiscoveryPolicy.of(after.getParameters()).retention().orElse(null);
    Predicate<Predicate<Table>> gains = trait -> trait.test(after) && !trait.test(before);
    return is != null
        && (was == null
            || is.compareTo(was) < 0
            || gains.test(TableKinds::ownsData)
            || gains.test(table -> TableKinds.has(table, "auto.purge"))
            || gains.test(table -> TableKinds.has(table, "skip.trash")));
  }

  private static boolean gainsData(Table before, Table after) {
    return TableKinds.ownsData(after) && !TableKinds.ownsData(before);
  }

  private static void checkDirectories(
      RequestContext context,
      Transaction rows,
      DefaultLocations places,
      StoredTable stored,
      Table after,
      boolean isRelocated) {
    Table before = stored.definition();
    List<Location> directories =
        new ArrayList<>(
            gainsData(before, after) ? TableDirectories.directories(rows, stored) : List.of());
    if (isRelocated) {
      directories.add(Location.of(after.getSd().getLocation()));
    }
    if (!directories.isEmpty()) {
      Location home =
          places.ofTable(
              rows.databases().find(stored.name().database()).orElseThrow().definition(),
              stored.name().table(),
              TableKinds.isExternal(before));
      LocationChecks.check(
          context,
          rows,
          new LocationChecks.Holder(stored.id(), home, TableKinds.ownsData(after)),
          directories);
    }
  }

  /**
   * What an engine leaves as it is when it records a write. It rebuilds the whole struct to do so,
   * so comparing every field would refuse it for details that it does not keep.
   */
  private static List<?> shape(Table table) {
    StorageDescriptor storage = table.getSd();
    return Arrays.asList(
        table.getTableType(),
        columns(storage.getCols()),
        columns(table.getPartitionKeys()),
        storage.getInputFormat(),
        storage.getOutputFormat(),
        storage.getSerdeInfo().getSerializationLib(),
        table.getViewOriginalText(),
        table.getViewExpandedText(),
        // The flags, not their effect: one that does nothing now may count after the next alter.
        TableKinds.isExternal(table),
        TableKinds.has(table, "external.table.purge"),
        TableKinds.has(table, "TRANSLATED_TO_EXTERNAL"),
        TableKinds.isIceberg(table),
        TableKinds.has(table, "auto.purge"),
        TableKinds.has(table, "skip.trash"),
        TableKinds.hasGrantsPerPartition(table),
        DiscoveryPolicy.of(table.getParameters()),
        // They decide where others' rows go, and which directories the server lends access to.
        TableKinds.isIceberg(table)
            ? Lazy.map(
                NamedDirectories.ICEBERG_KEYS, key -> table.getParameters().getOrDefault(key, ""))
            : List.of());
  }

  private static List<String> columns(List<FieldSchema> columns) {
    return Lazy.map(columns, column -> column.getName() + " " + column.getType());
  }
}

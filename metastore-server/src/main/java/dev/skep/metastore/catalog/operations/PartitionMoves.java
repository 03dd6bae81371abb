package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.ALREADY_EXISTS;
import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OPERATION;
import static dev.skep.metastore.model.Refusal.Kind.META;
import static dev.skep.metastore.model.Refusal.quote;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.catalog.access.LocationChecks;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.events.Events;
import dev.skep.metastore.catalog.files.DirectoryUsers;
import dev.skep.metastore.catalog.files.Move;
import dev.skep.metastore.catalog.files.TableDirectories;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.statistics.ColumnChanges;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.Locked;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.GrantRows;
import dev.skep.metastore.store.rows.PartitionEdit;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.metastore.store.rows.PartitionRows;
import dev.skep.thrift.PartitionEscapes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Renames partitions, and exchanges them between tables, with their files. */
public final class PartitionMoves {
  private final Store store;
  private final Changes changes;
  private final DefaultLocations places;
  private final Definitions definitions;

  public PartitionMoves(
      Store store, Changes changes, DefaultLocations places, Definitions definitions) {
    this.store = store;
    this.changes = changes;
    this.places = places;
    this.definitions = definitions;
  }

  public void rename(
      RequestContext context, TableName name, PartitionRef which, Partition given, Hints hints) {
    changes.run(
        context,
        change -> {
          StoredTable table = Locked.table(change, name, INVALID_OPERATION, RequiredRight.INSERT);
          context.require(change.rows(), table, RequiredRight.DELETE);
          Partitions.checkBelong(name, List.of(given));
          Table definition = table.definition();
          String oldName = which.nameIn(table);
          String newName = PartitionRef.ofValues(given.getValues()).nameIn(table);
          context.note("partition", oldName);
          context.note("to", newName);
          definitions.valuePattern(hints).check(given.getValues());
          Map<String, StoredPartition> found =
              Locked.partitions(change, table, List.of(oldName), INVALID_OPERATION);
          StoredPartition before = requireNonNull(found.get(oldName));
          checkAbsent(change, table, List.of(newName), INVALID_OPERATION);
          Partition after =
              Partitions.succeeding(
                  change, table, before, definitions.partition(definition, given));
          Location from = before.location();
          if (from != null && places.managesFiles() && TableKinds.movesWithName(definition)) {
            Location to = requireNonNull(table.location()).child(newName);
            LocationChecks.checkPartitions(context, change.rows(), table, List.of(to));
            after.getSd().setLocation(to.toString());
            move(change, table, found, table, List.of(new Move(from, to)), INVALID_OPERATION);
          }
          ColumnChanges.applyToPartition(change.rows(), table, before, after);
          PartitionEdit edit = change.rows().editPartitions(table);
          Events.of(change.rows())
              .alterPartition(table, before, edit.replace(before, newName, after), false);
          edit.write();
          for (GrantRows.Row row : change.rows().grants().on(GrantRows.Owner.of(table, before))) {
            row.grant().getHiveObject().setPartValues(after.getValues());
            change.rows().grants().update(row);
          }
        });
  }

  /**
   * Moves the partitions that have these values of the leading keys. Returns them as they now are.
   */
  public List<StoredPartition> exchange(
      RequestContext context,
      TableName sourceName,
      TableName targetName,
      Map<String, String> spec) {
    long keysGiven = spec.values().stream().filter(value -> !value.isEmpty()).count();
    PartitionIndex known =
        store
            .tables()
            .current(sourceName)
            .filter(now -> keysGiven < now.table().keys().size())
            .flatMap(now -> store.partitions().query(now, all -> all.index().whole()))
            .orElse(null);
    return changes.call(
        context,
        change -> {
          context.note("table", sourceName);
          context.note("to", targetName);
          Map<TableName, StoredTable> locked = new HashMap<>();
          Stream.of(sourceName, targetName)
              .sorted(Comparator.comparing(TableName::toString))
              .forEach(
                  name ->
                      locked.put(
                          name,
                          change
                              .rows()
                              .tables()
                              .lock(name)
                              .orElseThrow(() -> NotFound.table(META, name))));
          StoredTable source = requireNonNull(locked.get(sourceName));
          StoredTable target = requireNonNull(locked.get(targetName));
          context.require(change.rows(), source, RequiredRight.SELECT);
          context.require(change.rows(), source, RequiredRight.DELETE);
          context.require(change.rows(), target, RequiredRight.INSERT);
          checkAlike(source, target);
          TableKinds.checkTypeIsKnown(source.definition(), "take partitions from");
          Map<String, StoredPartition> leaving = matching(change, source, spec, known);
          Partitions.note(context, leaving.keySet());
          checkAbsent(change, target, leaving.keySet(), META);
          Location home = requireNonNull(target.location());
          if (places.managesFiles()) {
            leaving.values().forEach(one -> checkAtHome(change, source, one));
            List<Move> moves =
                leaving.values().stream()
                    .map(one -> new Move(requireNonNull(one.location()), home.child(one.name())))
                    .toList();
            LocationChecks.checkMoved(context, change.rows(), source, Lazy.map(moves, Move::from));
            LocationChecks.checkMoved(context, change.rows(), target, Lazy.map(moves, Move::to));
            move(change, source, leaving, target, moves, META);
          } else if (TableKinds.ownsData(target.definition())
              && !TableKinds.ownsData(source.definition())) {
            // They stay where they are, and a server that manages files would delete them there.
            LocationChecks.checkMoved(
                context, change.rows(), source, TableDirectories.locations(leaving.values()));
          }
          PartitionEdit out = change.rows().editPartitions(source);
          leaving.values().forEach(out::remove);
          out.write();
          PartitionEdit in = change.rows().editPartitions(target);
          List<StoredPartition> arrived = new ArrayList<>();
          Map<Long, Long> newIds = new HashMap<>();
          for (StoredPartition one : leaving.values()) {
            Partition partition = one.definition();
            partition
                .getSd()
                .setLocation(
                    places.managesFiles() ? home.child(one.name()).toString() : one.locationText());
            StoredPartition moved = in.add(one.name(), partition);
            arrived.add(moved);
            newIds.put(one.id(), moved.id());
          }
          in.write();
          change.rows().statistics(source).handOver(target, newIds);
          change.rows().grants().deleteOn(source, leaving.values());
          if (TableKinds.hasGrantsPerPartition(target.definition())) {
            Grants.copyToPartitions(change.rows().grants(), target, arrived);
          }
          Events.of(change.rows()).addPartitions(target, arrived);
          Events.of(change.rows()).dropPartitions(source, leaving.values());
          return arrived;
        });
  }

  /** As in Hive, an exchange moves the directory that the partition's name gives, and no other. */
  private static void checkAtHome(Change change, StoredTable table, StoredPartition partition) {
    Location home = requireNonNull(table.location()).child(partition.name());
    if (!home.equals(partition.location()) || !change.exists(home)) {
      throw CONFLICT.because(
          "Cannot exchange %s of %s, whose files are not in %s. Move them there first, or add the partition to the other table at its location."
              .formatted(quote(partition.name()), table.name(), quote(home)));
    }
  }

  private static void checkAlike(StoredTable source, StoredTable target) {
    Table from = source.definition();
    Table to = target.definition();
    if (TableKinds.isView(from)
        || TableKinds.isView(to)
        || !from.getSd().getCols().equals(to.getSd().getCols())
        || !source.keys().equals(target.keys())) {
      throw INVALID.because(
          "The tables have different schemas. Their partitions cannot be exchanged. Give %s and %s the same columns and keys; neither may be a view."
              .formatted(source.name(), target.name()));
    }
  }

  private static Map<String, StoredPartition> matching(
      Change change, StoredTable table, Map<String, String> spec, @Nullable PartitionIndex known) {
    Map<String, String> byKey = new HashMap<>();
    spec.forEach((key, value) -> byKey.put(key.toLowerCase(Locale.ROOT), value));
    // An empty value of a known key leaves that key open.
    table.keyNames().forEach(key -> byKey.remove(key, ""));
    List<String> values =
        table.keyNames().stream()
            .takeWhile(byKey::containsKey)
            .map(key -> byKey.getOrDefault(key, ""))
            .toList();
    if (values.isEmpty() || values.size() != byKey.size()) {
      throw INVALID.because(
          "Cannot exchange %s. Give values for one or more of the keys %s, from the first on."
              .formatted(quote(spec), table.keyNames()));
    }
    String name = PartitionEscapes.name(table.keyNames(), values);
    PartitionRows rows = change.rows().partitions(table);
    Map<String, StoredPartition> found =
        values.size() < table.keys().size()
            ? rows.startingWith(name + "/", known)
            : rows.find(List.of(name));
    if (found.isEmpty()) {
      throw NotFound.partition(META, table.name(), name);
    }
    return found;
  }

  private static void checkAbsent(
      Change change, StoredTable table, Collection<String> names, Refusal.Kind ifPresent) {
    Set<String> present = change.rows().partitions(table).find(names).keySet();
    if (!present.isEmpty()) {
      throw ALREADY_EXISTS
          .because(
              "Partition already exists: "
                  + quote(present.iterator().next())
                  + " of "
                  + table.name())
          .as(ifPresent);
    }
  }

  private static void move(
      Change change,
      StoredTable source,
      Map<String, StoredPartition> leaving,
      StoredTable target,
      List<Move> wanted,
      Refusal.Kind refusal) {
    List<Move> moves = wanted.stream().filter(move -> !move.from().equals(move.to())).toList();
    List<Location> sources = Lazy.map(moves, Move::from);
    LocationSet<Location> siblings = TableDirectories.siblings(change.rows(), source, leaving);
    LocationSet<Location> residents =
        change
            .rows()
            .partitionPlaces(target)
            .othersAround(Lazy.map(moves, Move::to), leaving.values());
    LocationSet<Location> moving = LocationSet.of(sources);
    DirectoryUsers neighbours =
        change.neighbours(
            moves.stream().flatMap(move -> Stream.of(move.from(), move.to())).toList());
    for (Move move : moves) {
      Optional<String> neighbour =
          siblings.overlaps(move.from())
                  || residents.overlaps(move.to())
                  || moving.within(move.from()).size() > 1
              ? Optional.of("another partition")
              : neighbours
                  .ofPartition(move.from(), source.id())
                  .or(() -> neighbours.of(move.to(), target.id(), false));
      if (neighbour.isPresent()) {
        throw CONFLICT
            .because(
                "Cannot move %s to %s, which %s needs. Relocate one of them first."
                    .formatted(quote(move.from()), quote(move.to()), neighbour.get()))
            .as(refusal);
      }
    }
    change.move(moves, refusal);
    change.delete(Intent.Operation.REMOVE_IF_EMPTY, sources, source.id(), false);
  }
}

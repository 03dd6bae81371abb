package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Reason.UNSUPPORTED;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.undrop.Clearing.IcebergPurge;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.KeptDirectory.Fate;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Deletes one entry for good: first its files, and then its rows. */
final class Eraser {
  private final Store store;
  private final Changes changes;
  private final Warehouse warehouse;
  private final KeptFiles files;

  /** Null in an embedded server, which lacks Iceberg's jars and leaves such tables to others. */
  private volatile @Nullable IcebergPurge icebergPurge;

  Eraser(Store store, Changes changes, Warehouse warehouse) {
    this.store = store;
    this.changes = changes;
    this.warehouse = warehouse;
    files = new KeptFiles(store, changes, warehouse);
  }

  void purgeIcebergWith(IcebergPurge purge) {
    icebergPurge = purge;
  }

  /**
   * Deletes an entry that has expired, with its files, and returns why any are left. After a
   * failure that may pass, the entry stays for another attempt.
   */
  List<String> erase(Kept entry, boolean emptiesTrash) {
    List<String> problems = new ArrayList<>();
    RequestContext context = RequestContext.ofChore("expiry");
    try {
      if (entry.facts().files() == Kept.Files.PURGED_LATER) {
        purgeIceberg(entry, problems);
      }
      List<Found> found = files.find(context, entry);
      checkNotInDroppedTable(entry, found);
      List<Found> directories = emptiesTrash ? gatherFromTrash(entry, found) : found;
      List<Location> doomed = new ArrayList<>(entryDirectories(directories));
      List<Location> stuck = FileUser.as(entry.user(), () -> stuck(entry, directories, problems));
      if (emptiesTrash) {
        directories.forEach(one -> outOfReach(entry, one).ifPresent(problems::add));
      }
      // The entry outlasts its files, so that a delete which fails is tried again.
      if (!doomed.isEmpty()) {
        whileThere(
            context,
            entry,
            change -> {
              change.rows().kept().releaseClaims(entry);
              change.delete(Intent.Operation.DELETE, doomed, entry.objectId(), true);
            });
        Optional<Location> left = existing(entry, doomed).findFirst();
        if (left.isPresent()) {
          throw UNAVAILABLE.because("The server's log says why " + quote(left.get()) + " stays.");
        }
      }
      if (whileThere(
          context,
          entry,
          change -> {
            deleteRows(change.rows(), entry);
            deleteStuck(change, entry, stuck);
            files.tidy(change, entry, doomed);
          })) {
        existing(entry, stuck)
            .forEach(left -> problems.add(left(entry, left, "The server's log says why.")));
      }
    } catch (Refusal e) {
      problems.add(
          "The files of the dropped %s are still there, and will be tried again. %s"
              .formatted(entry, e.getMessage()));
    }
    return problems;
  }

  /** Files that were kept in their table's own directory have left with it, and may come back. */
  private void checkNotInDroppedTable(Kept entry, List<Found> found) {
    if (entry.kind().isPartOfTable()
        && found.stream()
            .anyMatch(one -> one.directory().fate() == Fate.MOVED && one.place() == null)
        && store.read(rows -> rows.kept().ofTable(entry.objectId())).isPresent()) {
      throw UNAVAILABLE.because(
          "They are kept with their table, which is dropped too. Purge that.");
    }
  }

  /** Runs a change with the entry locked. False if the entry is gone. */
  private boolean whileThere(RequestContext context, Kept entry, Consumer<Change> body) {
    return changes.callAs(
        context,
        entry.user(),
        change -> {
          boolean isThere = change.rows().kept().lock(entry.id()).isPresent();
          if (isThere) {
            body.accept(change);
          }
          return isThere;
        });
  }

  private Stream<Location> existing(Kept entry, List<Location> directories) {
    return directories.stream()
        .filter(one -> FileUser.as(entry.user(), () -> warehouse.exists(one)));
  }

  /** What someone who needs the data gone must be told. */
  private Optional<String> outOfReach(Kept entry, Found found) {
    return switch (found.directory().fate()) {
      case SPARED ->
          Optional.of(
              left(
                  entry,
                  found.source(),
                  warehouse.isOutOfReach(found.source())
                      ? "On S3 the server touches only the warehouse's buckets."
                      : "Another table or partition needs it, or it went with one."));
      case TRASHED ->
          Optional.of(
              "The files of %s were not all found in the trash. Unless it has been emptied, delete them there."
                  .formatted(quote(found.source())));
      default -> Optional.empty();
    };
  }

  private List<Found> gatherFromTrash(Kept entry, List<Found> found) {
    return found.stream()
        .map(
            one ->
                one.directory().fate() == Fate.TRASHED
                    ? files.gather(entry, List.of(one)).get(0)
                    : one)
        .toList();
  }

  /** Also those of moves that could not be recorded. */
  private static List<Location> entryDirectories(List<Found> found) {
    return Stream.concat(
            KeptFiles.entryDirectories(found).stream(),
            found.stream()
                .flatMap(one -> Stream.ofNullable(one.place()))
                .filter(Location::isKept)
                .flatMap(place -> Stream.ofNullable(place.parent())))
        .distinct()
        .toList();
  }

  /** Those that could not be moved, unless something has written to them since. */
  private List<Location> stuck(Kept entry, List<Found> found, List<String> problems) {
    List<Location> stuck = new ArrayList<>();
    for (Found one : found) {
      // What a truncate could not take is still the table's.
      if (one.isInPlace()
          && one.directory().fate() != Fate.SPARED
          && entry.kind() != Kept.Kind.TRUNCATE) {
        if (warehouse.hasFileNewerThan(one.source(), entry.droppedAt())) {
          problems.add(left(entry, one.source(), "It has files that are newer than the drop."));
        } else {
          stuck.add(one.source());
        }
      }
    }
    return stuck;
  }

  /** A partition's directory goes only if its table is there to say that no other has it. */
  private static void deleteStuck(Change change, Kept entry, List<Location> stuck) {
    if (!entry.kind().isPartOfTable() || stuck.isEmpty()) {
      change.delete(Intent.Operation.DELETE, stuck, 0, true);
      return;
    }
    Transaction rows = change.rows();
    rows.tables()
        .nameOf(entry.objectId())
        .flatMap(rows.tables()::lock)
        .ifPresent(
            table -> {
              LocationSet<Location> used = rows.partitionPlaces(table).around(stuck);
              change.delete(
                  Intent.Operation.DELETE,
                  stuck.stream().filter(one -> !used.overlaps(one)).toList(),
                  entry.objectId(),
                  true);
            });
  }

  private static String left(Kept entry, Location directory, String why) {
    return "The directory %s of the dropped %s stays. %s".formatted(quote(directory), entry, why);
  }

  private void purgeIceberg(Kept entry, List<String> problems) {
    IcebergPurge purge = icebergPurge;
    if (purge == null || !warehouse.managesFiles()) {
      throw UNSUPPORTED.because(
          "This server does not purge Iceberg tables, and leaves it to another.");
    }
    Optional<byte[]> body = store.read(rows -> rows.kept().find(entry.id()).map(rows.kept()::body));
    try {
      long spared =
          body.map(bytes -> new StoredTable(entry.objectId(), 0, Codec.decode(bytes, new Table())))
              .map(table -> purge.run(entry, table))
              .orElse(0L);
      if (spared > 0) {
        problems.add(
            "Files of the dropped %s stay, since they are outside its location or another table needs them: %s in all."
                .formatted(entry, spared));
      }
    } catch (Refusal e) {
      if (e.reason() == UNAVAILABLE) {
        throw e;
      }
      problems.add("Files of the dropped %s stay. %s".formatted(entry, e.getMessage()));
    }
  }

  private static void deleteRows(Transaction rows, Kept entry) {
    if (entry.kind() == Kept.Kind.DATABASE) {
      rows.kept().of(entry.id()).forEach(rows.kept()::delete);
    }
    if (entry.kind() == Kept.Kind.DATABASE || entry.kind().isTableOrView()) {
      rows.keptObjects().erase(entry);
    }
    if (entry.kind().isTableOrView()) {
      // Its parts have nothing left to come back to.
      rows.kept().of(entry.objectId()).stream()
          .filter(part -> part.kind().isPartOfTable() && part.expiresAt() > rows.now())
          .forEach(part -> rows.kept().expire(part, rows.now(), rows.now()));
    }
    if (entry.kind().isPartOfTable()) {
      rows.keptPartitions().erase(entry);
    }
    rows.kept().delete(entry);
  }
}

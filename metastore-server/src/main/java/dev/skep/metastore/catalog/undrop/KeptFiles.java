package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.DENIED;
import static dev.skep.metastore.model.Reason.UNSUPPORTED;
import static dev.skep.metastore.model.Refusal.quote;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.DirectoryUsers;
import dev.skep.metastore.catalog.files.KeptPlaces;
import dev.skep.metastore.catalog.files.Move;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.KeptDirectory;
import dev.skep.metastore.store.format.KeptDirectory.Fate;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileTimeout;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;

/** Looks for the files of an entry. It acts as the user who dropped them, whose they are. */
final class KeptFiles {
  private final Store store;
  private final Changes changes;
  private final Warehouse warehouse;

  KeptFiles(Store store, Changes changes, Warehouse warehouse) {
    this.store = store;
    this.changes = changes;
    this.warehouse = warehouse;
  }

  /** Waits for a move that is under way, and changes nothing. */
  List<Found> find(RequestContext context, Kept entry) {
    return find(context, entry, source -> true);
  }

  /** The same for the directories that pass a test. */
  List<Found> find(RequestContext context, Kept entry, Predicate<Location> test) {
    if (entry.facts().files() != Kept.Files.KEPT) {
      return List.of();
    }
    if (!warehouse.managesFiles()) {
      throw UNSUPPORTED.because(
          "The files of %s are kept, and this server touches no file (%s). Use one that does."
              .formatted(entry, Setting.METADATA_ONLY.key()));
    }
    List<KeptDirectory> directories = directories(entry);
    if (directories.stream().anyMatch(directory -> directory.fate() == Fate.PENDING)) {
      await(context, Lazy.map(directories, KeptDirectory::source));
      directories = directories(entry);
    }
    // On an object store, an undrop that was cut off has left some of them here, and taken others.
    awaitUndrop(context, directories);
    List<Found> found = find(entry, directories, test);
    if (found.stream().allMatch(one -> one.place() != null)) {
      return found;
    }
    // One may have begun since.
    awaitUndrop(context, directories(entry));
    return find(entry, directories(entry), test);
  }

  /** If an undrop fails, or its server has died, the files come back here. */
  private void awaitUndrop(RequestContext context, List<KeptDirectory> directories) {
    List<Location> places =
        directories.stream()
            .flatMap(one -> KeptPlaces.entryDirectory(one).stream())
            .distinct()
            .toList();
    if (store.read(rows -> rows.intents().all()).stream().anyMatch(one -> one.touches(places))) {
      await(context, places);
    }
  }

  private List<KeptDirectory> directories(Kept entry) {
    return store.read(rows -> rows.keptFiles().of(entry.id()));
  }

  private void await(RequestContext context, List<Location> places) {
    changes.run(context, change -> places.forEach(change::occupy));
  }

  private List<Found> find(Kept entry, List<KeptDirectory> directories, Predicate<Location> test) {
    List<KeptDirectory> settled =
        directories.stream().filter(one -> test.test(one.source())).toList();
    Optional<Move> move =
        entry.kind().isPartOfTable()
            ? store.snapshot(rows -> moveOfTable(rows, entry))
            : Optional.empty();
    return FileUser.as(
        entry.user(),
        () -> settled.stream().map(one -> find(entry, asItIsNow(entry, one, move))).toList());
  }

  /** From the directory that the table of a part had then, to the one that it has now. */
  private static Optional<Move> moveOfTable(Transaction rows, Kept entry) {
    Optional<Location> now =
        rows.tables()
            .nameOf(entry.objectId())
            .flatMap(rows.tables()::find)
            .map(StoredTable::location);
    return now.flatMap(
        to ->
            rows.kept()
                .find(entry.id())
                .map(
                    still ->
                        Codec.decode(rows.kept().body(still), new Table()).getSd().getLocation())
                .map(from -> new Move(Location.of(from), to)));
  }

  /**
   * Files that are kept within their table's directory have moved with it. What a failed truncate
   * did take comes back as from any other.
   */
  private KeptDirectory asItIsNow(Kept entry, KeptDirectory directory, Optional<Move> move) {
    boolean hasMoved =
        directory.fate() == Fate.MOVED
            || (directory.fate() == Fate.STUCK && entry.kind() == Kept.Kind.TRUNCATE);
    if (!hasMoved || directory.pieces().isEmpty()) {
      return directory;
    }
    Location place = directory.pieces().get(0).target();
    return directory.with(
        Fate.MOVED,
        move.filter(one -> one.from().contains(place) && !warehouse.exists(place))
            .map(one -> place.rebase(one.from(), one.to()))
            .orElse(place));
  }

  private Found find(Kept entry, KeptDirectory directory) {
    Location source = directory.source();
    Optional<Location> place =
        switch (directory.fate()) {
          case MOVED -> existing(directory.pieces().get(0).target());
          case TRASHED -> setAside(entry, directory).or(() -> inTrash(directory));
          case PENDING -> setAside(entry, directory).or(() -> existing(source));
          case SPARED -> warehouse.isOutOfReach(source) ? Optional.of(source) : existing(source);
          case STUCK -> existing(source);
          case DELETED, ABSENT -> Optional.empty();
        };
    boolean hasLeft = !place.equals(Optional.of(source));
    return new Found(directory, place.orElse(null), hasLeft && warehouse.hasFile(source));
  }

  private Optional<Location> existing(Location location) {
    return Optional.of(location).filter(warehouse::exists);
  }

  /** Where a move has put it that could not be recorded. */
  private Optional<Location> setAside(Kept entry, KeptDirectory directory) {
    return KeptPlaces.existing(warehouse, targets(entry, directory));
  }

  /** The first of its pieces, if all are still there. */
  private Optional<Location> inTrash(KeptDirectory directory) {
    List<Optional<Location>> places =
        directory.pieces().stream()
            .map(
                piece ->
                    warehouse
                        .keeping()
                        .findInTrash(piece.source(), piece.target(), directory.mark()))
            .toList();
    return places.isEmpty() || places.contains(Optional.empty()) ? Optional.empty() : places.get(0);
  }

  private List<Location> targets(Kept entry, KeptDirectory directory) {
    return store.read(
        rows ->
            KeptPlaces.targets(
                warehouse,
                new DirectoryUsers(rows, warehouse, List.of(directory.source())),
                directory,
                entry.objectId()));
  }

  /**
   * Brings the files of each directory together where one move can put them back: out of the trash,
   * or back in place after a move that failed half way. It can be repeated after any failure.
   */
  List<Found> gather(Kept entry, List<Found> found) {
    return FileUser.as(entry.user(), () -> found.stream().map(one -> gather(entry, one)).toList());
  }

  private Found gather(Kept entry, Found found) {
    KeptDirectory directory = found.directory();
    Location place = found.place();
    if (directory.fate() == Fate.STUCK && !directory.pieces().isEmpty()) {
      Location part = directory.pieces().get(0).target();
      if (warehouse.exists(part)
          && (isUsed(entry, found.source())
              || !warehouse.undoMove(found.source(), part, () -> {}))) {
        throw CONFLICT.because(
            "A part of %s is at %s, and other files have taken its place. Move it back yourself."
                .formatted(quote(found.source()), quote(part)));
      }
      return found;
    }
    if (place == null || found.isInPlace() || directory.fate() == Fate.MOVED) {
      return found;
    }
    Location target = directory.fate() == Fate.TRASHED ? takeFromTrash(entry, directory) : place;
    KeptDirectory moved = directory.with(Fate.MOVED, target);
    store.write(
        rows -> {
          rows.kept().lock(entry.id()).ifPresent(still -> rows.keptFiles().replace(moved));
          return true;
        });
    return new Found(moved, target, found.isSourceTaken());
  }

  private boolean isUsed(Kept entry, Location directory) {
    return store.read(
        rows ->
            new DirectoryUsers(rows, warehouse, List.of(directory))
                .of(directory, entry.objectId(), true)
                .isPresent());
  }

  /** To the nearest place that takes it, which is surely on the disk that it came from. */
  private Location takeFromTrash(Kept entry, KeptDirectory directory) {
    List<Location> targets = new ArrayList<>(targets(entry, directory));
    targets.removeIf(target -> !warehouse.isAllowed(target));
    Collections.reverse(targets);
    // The directory of a dropped database must not come back as a side effect.
    List<Location> present = targets.stream().filter(this::hasRoot).toList();
    Refusal failure =
        DENIED.because(
            "%s is outside %s. Have the operator add its place."
                .formatted(quote(directory.source()), Setting.ALLOWED_LOCATIONS.key()));
    for (Location target :
        KeptPlaces.existing(warehouse, targets)
            .map(List::of)
            .orElse(present.isEmpty() ? targets : present)) {
      try {
        directory.pieces().forEach(piece -> takeFromTrash(directory, piece, target));
        return target;
      } catch (Refusal e) {
        if (e instanceof FileTimeout || KeptPlaces.existing(warehouse, targets).isPresent()) {
          throw e;
        }
        failure = e;
      }
    }
    throw failure;
  }

  private boolean hasRoot(Location target) {
    return KeptPlaces.existing(warehouse, List.of(KeptDirectory.rootOf(target))).isPresent();
  }

  private void takeFromTrash(KeptDirectory directory, KeptDirectory.Piece piece, Location target) {
    Location to = piece.source().rebase(directory.source(), target);
    if (!warehouse
        .keeping()
        .takeFromTrash(piece.source(), piece.target(), directory.mark(), target, to)) {
      throw CONFLICT.because(
          "%s is not in the trash any more. Look again.".formatted(quote(piece.source())));
    }
  }

  /**
   * Removes trees without files from where files are to go, unless something has come to use them.
   */
  void makeRoom(RequestContext context, Kept entry, List<Move> moves) {
    List<Location> empty =
        FileUser.as(
            entry.user(),
            () ->
                moves.stream()
                    .flatMap(move -> warehouse.directoriesIfNoFiles(move.to()).stream())
                    .toList());
    if (!empty.isEmpty()) {
      changes.callAs(
          context,
          entry.user(),
          change ->
              change.delete(Intent.Operation.REMOVE_IF_EMPTY, empty, entry.objectId(), false));
    }
  }

  /** The directories that hold nothing but an entry's files. */
  static List<Location> entryDirectories(List<Found> found) {
    return found.stream()
        .flatMap(one -> KeptPlaces.entryDirectory(one.directory()).stream())
        .distinct()
        .toList();
  }

  /** Has the directories above an entry's removed if they are empty, except the warehouse's own. */
  void tidy(Change change, Kept entry, List<Location> entryDirectories) {
    change.delete(
        Intent.Operation.REMOVE_IF_EMPTY,
        entryDirectories.stream()
            .flatMap(directory -> Stream.of(directory, requireNonNull(directory.parent())))
            .filter(directory -> !warehouse.roots().contains(directory.parent()))
            .toList(),
        entry.objectId(),
        false);
  }
}

package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Refusal.quote;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.catalog.access.LocationChecks;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.DirectoryUsers;
import dev.skep.metastore.catalog.files.Move;
import dev.skep.metastore.catalog.files.TableDirectories;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.KeptDirectory.Fate;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Where one kept table and its files go. Planning it changes nothing. */
final class TableReturn {
  final KeptTable kept;
  final TableName name;
  final List<Move> moves = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  private final DefaultLocations places;
  private final Table table;
  private final @Nullable Location oldHome;
  private final @Nullable Location home;

  /** Refuses a return that would overwrite or share another's files. */
  TableReturn(
      RequestContext context,
      Transaction rows,
      Warehouse warehouse,
      KeptTable kept,
      Database database,
      TableName name) {
    this.kept = kept;
    this.name = name;
    places = new DefaultLocations(warehouse);
    table = kept.definition().deepCopy();
    table.setDbName(name.database().database());
    table.setTableName(name.table());
    oldHome = Location.ofNullable(table.getSd().getLocation());
    if (oldHome == null || !warehouse.managesFiles()) {
      home = oldHome;
      return;
    }
    Function<Location, Optional<String>> user =
        place -> new DirectoryUsers(rows, warehouse, List.of(place)).ofTarget(place, 0);
    home = hasLeft(oldHome) ? chooseHome(database, oldHome, isTaken(user, oldHome)) : oldHome;
    if (hasLeft(oldHome)) {
      checkFree(user, home);
      relocate(oldHome, home);
    } else if (!TableKinds.isView(table)) {
      user.apply(oldHome)
          .ifPresent(other -> notes.add("%s shares its directory with %s.".formatted(name, other)));
    }
    for (Found found : kept.directories()) {
      Location place = found.place();
      if (place != null && !found.isInPlace()) {
        boolean isHome = found.source().equals(oldHome);
        if (!isHome) {
          checkFree(user, found.source());
        }
        moves.add(new Move(place, isHome ? home : found.source()));
      }
    }
    if (context.isRestricted()) {
      LocationChecks.checkReturn(
          context, rows, kept.entry().objectId(), directories(rows, oldHome, home));
    }
  }

  /** All that the table is to have. Those in its old directory follow that. */
  private List<Location> directories(Transaction rows, Location from, Location to) {
    return Stream.of(
            Stream.of(to),
            places.named.of(table).stream().filter(place -> !to.contains(place)),
            rows.keptObjects().partitionPlaces(kept.entry().objectId()).stream()
                .filter(place -> !from.contains(place)))
        .flatMap(some -> some)
        .toList();
  }

  /** Whether the drop has moved or deleted the directory, so that the table has none now. */
  private boolean hasLeft(Location directory) {
    return kept.entry().facts().files() == Kept.Files.DELETED
        || found(directory)
            .filter(one -> !one.isInPlace() && one.directory().fate() != Fate.SPARED)
            .isPresent();
  }

  private Optional<Found> found(Location directory) {
    return kept.directories().stream().filter(one -> one.source().equals(directory)).findAny();
  }

  private boolean isTaken(Function<Location, Optional<String>> user, Location directory) {
    return user.apply(directory).isPresent()
        || found(directory).filter(Found::isSourceTaken).isPresent();
  }

  /** Under a new name, a directory that was named after the table follows, as in a rename. */
  private Location chooseHome(Database database, Location old, boolean isTaken) {
    Kept entry = kept.entry();
    boolean isExternal = TableKinds.isExternal(table);
    Location parent = old.parent();
    if (parent == null || name.equals(entry.database().table(entry.name())) || !canMove()) {
      return old;
    }
    Location usual = places.ofTable(database, name.table(), isExternal);
    boolean wasUsual = old.name().equals(places.ofTable(database, entry.name(), isExternal).name());
    if (!wasUsual && !isTaken) {
      return old;
    }
    if (!name.database().equals(entry.database())
        && usual.sharesFileSystemWith(old)
        && !usual.equals(old)) {
      return usual;
    }
    Location beside = parent.child(usual.name());
    return beside.equals(old) && isTaken
        ? parent.child(usual.name() + "-" + Kept.label(entry.id()))
        : beside;
  }

  /** Iceberg's metadata has the full path of every file. */
  private boolean canMove() {
    return !TableKinds.isIceberg(table);
  }

  private void checkFree(Function<Location, Optional<String>> user, Location directory) {
    if (isTaken(user, directory)) {
      throw inTheWay(directory, user.apply(directory).orElse("other files"));
    }
  }

  Refusal inTheWay(Location directory, String what) {
    return CONFLICT.because(
        "Cannot bring back %s at %s, because of %s. Nothing was changed. %s."
            .formatted(
                kept.entry(),
                quote(directory),
                what,
                canMove() && directory.equals(home)
                    ? "Give it another name with --as, or free that directory"
                    : "Its files must return to that place, so free it first"));
  }

  private void relocate(Location from, Location to) {
    if (from.equals(to)) {
      return;
    }
    places
        .named
        .serdePath(table)
        .filter(from::contains)
        .ifPresent(path -> NamedDirectories.setSerdePath(table, path.rebase(from, to)));
    places.named.followMove(table, from, to);
    table.getSd().setLocation(to.toString());
  }

  @Nullable Location home() {
    return home;
  }

  /** Where files were that are gone. */
  List<Location> missing() {
    return Stream.concat(
            kept.missing().stream(),
            kept.directories().stream().filter(one -> one.place() == null).map(Found::source))
        .filter(place -> !NamedDirectories.isPlaceholder(place))
        .toList();
  }

  /** Declares the table's directories. Call it before the change's move. */
  void occupy(Change change) {
    places.named.of(table).forEach(change::occupy);
    if (home == null || TableKinds.isView(table)) {
      return;
    }
    if (hasLeft(requireNonNull(oldHome))
        && moves.stream().noneMatch(move -> move.to().equals(home))) {
      change.createDirectory(home);
    } else {
      change.occupy(home);
    }
  }

  /** Writes its rows, once its files are back. */
  StoredTable write(Change change, StoredDatabase database) {
    StoredTable stored =
        change
            .tables()
            .bringBack(
                kept.entry(),
                new StoredTable(kept.entry().objectId(), 0, kept.definition().deepCopy()),
                database,
                table,
                places.named.of(table));
    if (oldHome != null && home != null && !oldHome.equals(home) && !stored.keys().isEmpty()) {
      TableDirectories.followMove(change.rows(), stored, oldHome, home);
    }
    return stored;
  }
}

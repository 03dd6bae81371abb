package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Reason.UNAVAILABLE;

import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * A kept table, and what has been found of its files.
 *
 * @param missing what its readers need and is gone, if the drop left its files where they were
 */
record KeptTable(
    Kept entry, Table definition, List<Found> directories, Optional<Location> missing) {

  static KeptTable inspect(
      Warehouse warehouse, Kept entry, Table definition, List<Found> directories) {
    Optional<Location> needed =
        directories.isEmpty() && warehouse.managesFiles()
            ? neededByReaders(new NamedDirectories(warehouse), definition)
            : Optional.empty();
    boolean isDeleted = entry.facts().files() == Kept.Files.DELETED;
    return new KeptTable(
        entry,
        definition,
        directories,
        needed.filter(
            place -> isDeleted || !FileUser.as(entry.user(), () -> mayExist(warehouse, place))));
  }

  /** An engine may have deleted it, after a drop that left the files to it. */
  private static Optional<Location> neededByReaders(NamedDirectories named, Table table) {
    return named
        .metadataFile(table)
        .or(() -> named.serdePath(table))
        .or(() -> Optional.ofNullable(Location.ofNullable(table.getSd().getLocation())))
        .filter(
            place ->
                !NamedDirectories.isPlaceholder(place) && !NamedDirectories.hasWildcard(place));
  }

  static boolean mayExist(Warehouse warehouse, Location place) {
    try {
      return warehouse.exists(place);
    } catch (Refusal e) {
      if (e.reason() == UNAVAILABLE) {
        throw e;
      }
      // An external table may be where only its engines can look.
      return true;
    }
  }

  KeptTable with(List<Found> others) {
    return new KeptTable(entry, definition, others, missing);
  }
}

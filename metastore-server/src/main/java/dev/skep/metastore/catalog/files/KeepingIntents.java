package dev.skep.metastore.catalog.files;

import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.KeptDirectory;
import dev.skep.metastore.store.format.KeptDirectory.Fate;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileTimeout;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Keeping;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what an intent to keep files asks, and records what became of each directory. */
final class KeepingIntents {
  private static final Logger LOG = LoggerFactory.getLogger(KeepingIntents.class);

  /**
   * A directory to keep.
   *
   * @param neighbour something else that needs it
   * @param tableDirectory that of its table, if the table is still there and the directory is in it
   * @param user as whom it is moved: only the one who dropped it may enter where it goes
   */
  private record Task(
      KeptDirectory directory,
      Optional<String> neighbour,
      Optional<Location> tableDirectory,
      List<Location> targets,
      @Nullable String user) {}

  private final Store store;
  private final Warehouse warehouse;
  private final Leases leases;

  KeepingIntents(Store store, Warehouse warehouse, Leases leases) {
    this.store = store;
    this.warehouse = warehouse;
    this.leases = leases;
  }

  /** Like {@link UnfinishedIntents#finish}. */
  List<Refusal> finish(Intent intent, boolean isLate) {
    List<Refusal> failures = new ArrayList<>();
    List<KeptDirectory> outcomes = new ArrayList<>();
    Set<Map.Entry<Long, Location>> claims = new HashSet<>();
    Set<String> gone = new HashSet<>();
    for (Task task : store.snapshot(rows -> tasks(rows, intent, isLate))) {
      leases.confirm(intent);
      Location source = task.directory().source();
      // It has gone with another directory of this call, and comes back with that.
      KeptDirectory outcome =
          source.keysFromRoot().stream().anyMatch(gone::contains)
              ? task.directory().with(Fate.SPARED, List.of())
              : FileUser.as(task.user(), () -> keepOrLeave(intent, task, isLate, failures));
      if (outcome.fate() == Fate.MOVED || outcome.fate() == Fate.TRASHED) {
        gone.add(source.key());
      }
      outcomes.add(outcome);
      // A claim in a table's own directory would stand in the way of that table.
      KeptPlaces.entryDirectory(outcome)
          .filter(place -> task.tableDirectory().filter(home -> home.contains(place)).isEmpty())
          .ifPresent(place -> claims.add(Map.entry(outcome.keptId(), place)));
    }
    leases.end(
        intent,
        rows -> {
          rows.keptFiles().replace(intent.id(), outcomes);
          rows.keptFiles().claim(claims);
        });
    return failures;
  }

  /** Outer directories first. */
  private List<Task> tasks(Transaction rows, Intent intent, boolean isLate) {
    DirectoryUsers neighbours = new DirectoryUsers(rows, warehouse, intent.paths());
    return rows.keptFiles().ofIntent(intent.id()).stream()
        .sorted(Comparator.comparing(directory -> directory.source().key()))
        .map(
            directory ->
                new Task(
                    directory,
                    neighbours.of(
                        directory.source(), intent.tableId(), intent.operation().empties()),
                    neighbours.tableDirectoryOf(directory.source(), intent.tableId()),
                    KeptPlaces.targets(warehouse, neighbours, directory, intent.tableId()),
                    (isLate
                            ? rows.kept().find(directory.keptId()).map(Kept::user)
                            : FileUser.current())
                        .orElse(null)))
        .toList();
  }

  private KeptDirectory keepOrLeave(
      Intent intent, Task task, boolean isLate, List<Refusal> failures) {
    try {
      return keep(intent, task, isLate);
    } catch (FileTimeout e) {
      throw e;
    } catch (Refusal e) {
      // A lost lease is no failure of the move, and leaves it to another server.
      leases.confirm(intent);
      LOG.warn("Files are left over: {}", quote(String.valueOf(e.getMessage())));
      failures.add(e);
      // Spared, so that neither a purge nor the expiry tries to delete it.
      if (warehouse.isOutOfReach(task.directory().source())) {
        return task.directory().with(Fate.SPARED, List.of());
      }
      return partlyEmptied(intent, task).orElseGet(() -> cutShort(intent, task, Fate.STUCK));
    }
  }

  /**
   * What has become of the files that a truncate took before it was cut off, unless it moved them
   * aside.
   */
  private Optional<KeptDirectory> partlyEmptied(Intent intent, Task task) {
    KeptDirectory directory = task.directory();
    if (!intent.operation().empties()) {
      return Optional.empty();
    }
    if (!warehouse.keeping().canKeep(directory.source())) {
      return Optional.of(directory.with(Fate.DELETED, List.of()));
    }
    return Optional.of(warehouse.keeping().sentToTrash(directory.source(), true, directory.mark()))
        .filter(places -> !places.isEmpty())
        .map(places -> with(directory, Fate.TRASHED, places));
  }

  private KeptDirectory keep(Intent intent, Task task, boolean isLate) {
    KeptDirectory directory = task.directory();
    Location source = directory.source();
    if (task.neighbour().isPresent()) {
      LOG.info("Kept {}: {} needs it", quote(source), task.neighbour().get());
      return directory.with(Fate.SPARED, List.of());
    }
    boolean empties = intent.operation().empties();
    List<Location> targets = task.targets();
    Map<Location, Location> places = new HashMap<>();
    if (isLate) {
      places.putAll(warehouse.keeping().sentToTrash(source, empties, directory.mark()));
      boolean isUsed = warehouse.hasFileNewerThan(source, intent.createdAt());
      if (isUsed) {
        LOG.warn(
            "Kept {}: it has files that are newer than the call that deleted it", quote(source));
      }
      if (isUsed || !warehouse.exists(source)) {
        if (!places.isEmpty()) {
          return with(directory, Fate.TRASHED, places);
        }
        return empties && !warehouse.keeping().canKeep(source)
            ? directory.with(Fate.DELETED, List.of())
            : cutShort(intent, task, isUsed ? Fate.SPARED : Fate.ABSENT);
      }
      targets = KeptPlaces.existing(warehouse, targets).map(List::of).orElse(targets);
    }
    Keeping.Outcome outcome =
        warehouse
            .keeping()
            .keep(source, empties, targets, directory.mark(), () -> leases.confirm(intent));
    places.putAll(outcome.places());
    if (!empties) {
      task.tableDirectory().ifPresent(top -> UnfinishedIntents.prune(warehouse, source, top));
    }
    KeptDirectory done = with(directory, Fate.valueOf(outcome.way().name()), places);
    // It may be empty because the server that began it got that far. If that one has only stalled,
    // it may have sent more to the trash since the look above, so this needs a look of its own.
    return isLate && done.fate() == Fate.ABSENT ? partlyEmptied(intent, task).orElse(done) : done;
  }

  private static KeptDirectory with(
      KeptDirectory directory, Fate fate, Map<Location, Location> places) {
    return directory.with(
        fate,
        places.entrySet().stream()
            .map(place -> new KeptDirectory.Piece(place.getKey(), place.getValue()))
            .toList());
  }

  /** What has become of a directory whose move goes no further. */
  private KeptDirectory cutShort(Intent intent, Task task, Fate ifNothingMoved) {
    KeptDirectory directory = task.directory();
    Optional<Location> target = KeptPlaces.existing(warehouse, task.targets());
    if (target.isEmpty()) {
      return directory.with(ifNothingMoved, List.of());
    }
    boolean isPart = warehouse.hasFileAsOldAs(directory.source(), intent.createdAt());
    return directory.with(isPart ? Fate.STUCK : Fate.MOVED, target.get());
  }
}

package dev.skep.metastore.catalog.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.skep.metastore.catalog.files.DirectoryUsers;
import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.catalog.undrop.KeptRights;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.model.Reason;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.DirectoryClaim;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.rows.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Picks out the directories that nothing uses. */
final class Strays {
  /**
   * A directory that nothing uses.
   *
   * @param leftBy the dropped table that would need it
   * @param obstacle why it is not known whether it is still there
   */
  record Stray(Location directory, @Nullable Kept leftBy, @Nullable Obstacle obstacle) {}

  private final Step step;

  Strays(Step step) {
    this.step = step;
  }

  /** Whether engines or file systems make a directory of this name for their own ends. */
  static boolean isHidden(String name) {
    return name.startsWith(".")
        || name.startsWith("_")
        || name.endsWith(NamedDirectories.PLACEHOLDER)
        || name.equals("lost+found");
  }

  /**
   * Those of these that are still there and that no table needs, in the same order. It leaves out
   * what a dropped table has left, if the caller could not see that table.
   *
   * @param tableId the table that they lie in, or 0
   */
  List<Stray> among(List<Location> directories, long tableId) {
    List<Location> unused = step.store.snapshot(rows -> unused(rows, directories, tableId));
    if (unused.isEmpty()) {
      return List.of();
    }
    LocationSet<Map.Entry<Location, Kept>> dropped = dropped();
    // In this order: what a delete has finished with before the first look is gone at the second.
    Predicate<Location> isUnderWay = step.underWay();
    Map<Location, Answer<Boolean>> answers = step.probe.exist(unused);
    List<Stray> strays = new ArrayList<>();
    for (Location directory : unused) {
      Answer<Boolean> answer = requireNonNull(answers.get(directory));
      if (answer.is(false) || isUnderWay.test(directory)) {
        continue;
      }
      List<Kept> leavers = dropped.within(directory).stream().map(Map.Entry::getValue).toList();
      if (leavers.isEmpty()) {
        strays.add(new Stray(directory, null, answer.obstacle()));
      } else {
        latestVisible(leavers).ifPresent(entry -> strays.add(new Stray(directory, entry, null)));
      }
    }
    return strays;
  }

  private Optional<Kept> latestVisible(List<Kept> entries) {
    return step.store.read(
        rows ->
            entries.stream()
                .filter(new KeptRights(step.context, rows)::sees)
                .max(Comparator.comparingLong(Kept::droppedAt)));
  }

  private List<Location> unused(Transaction rows, List<Location> directories, long tableId) {
    // Most are claimed themselves, and what lies under such a one need not be read.
    Set<Location> claimed =
        rows.claims().at(directories).stream().map(DirectoryClaim::location).collect(toSet());
    List<Location> rest = directories.stream().filter(one -> !claimed.contains(one)).toList();
    if (rest.isEmpty()) {
      return rest;
    }
    DirectoryUsers users = new DirectoryUsers(rows, step.warehouse, rest);
    return rest.stream().filter(one -> users.of(one, tableId, false).isEmpty()).toList();
  }

  /** The directories that kept tables have left where they were. */
  private LocationSet<Map.Entry<Location, Kept>> dropped() {
    List<Kept> entries =
        step.store.read(
            rows ->
                rows.kept().tables(0, entry -> true).stream()
                    .filter(
                        entry ->
                            entry.facts().files() == Kept.Files.LEFT
                                || entry.facts().files() == Kept.Files.PURGED_LATER)
                    .toList());
    List<Map.Entry<Location, Kept>> all = new ArrayList<>();
    for (Kept entry : entries) {
      step.memory
          .droppedDirectories
          .computeIfAbsent(entry.id(), id -> directoriesOf(entry))
          .forEach(directory -> all.add(Map.entry(directory, entry)));
    }
    return new LocationSet<>(all, Map.Entry::getKey);
  }

  private List<Location> directoriesOf(Kept entry) {
    try {
      Table table = Codec.decode(step.store.read(rows -> rows.kept().body(entry)), new Table());
      return Stream.concat(
              Stream.ofNullable(Location.ofNullable(table.getSd().getLocation())),
              step.named.of(table).stream())
          .toList();
    } catch (Refusal e) {
      if (e.reason() != Reason.NOT_FOUND) {
        throw e;
      }
      return List.of();
    }
  }
}

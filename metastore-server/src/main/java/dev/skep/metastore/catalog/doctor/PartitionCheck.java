package dev.skep.metastore.catalog.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.skep.metastore.catalog.rules.DirectoryValues;
import dev.skep.metastore.catalog.rules.PartitionSelection;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.PartitionReader;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.thrift.PartitionEscapes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a table's partitions have their directories, and its directories their partitions.
 */
final class PartitionCheck {
  private static final int BATCH = 500;
  private static final int LISTINGS_AT_ONCE = 100;

  private final Step step;
  private final StoredTable table;
  private final Layout layout;
  private final Mismatches mismatches;

  /** If it is not, the table has a finding that stands for all partitions in it. */
  private final boolean isHomeThere;

  private final List<Candidate> candidates = new ArrayList<>();

  /** A directory with no partitions below it that could be found by their names. */
  private record Candidate(Location directory, @Nullable String path) {}

  PartitionCheck(
      Step step, StoredTable table, Layout layout, boolean isHomeThere, Mismatches mismatches) {
    this.mismatches = mismatches;
    this.step = step;
    this.table = table;
    this.layout = layout;
    this.isHomeThere = isHomeThere;
  }

  void check() {
    step.walk.stages(this::findMissing, this::findStrays);
  }

  private boolean isInHome(Location place) {
    return layout.directory() != null && layout.directory().contains(place);
  }

  private Collection<StoredPartition> read(List<String> names) {
    return step.store.snapshot(rows -> rows.partitions(table).find(names)).values();
  }

  /** None if another table has taken the name. */
  private List<PartitionIndex.Entry> entries(PartitionReader.Indexed indexed) {
    return indexed.table().id() == table.id() ? PartitionSelection.ALL.from(indexed) : List.of();
  }

  void findMissing() {
    List<PartitionIndex.Entry> all =
        step.store
            .tables()
            .current(table.name())
            .flatMap(now -> step.store.partitions().query(now, this::entries))
            .orElse(List.of());
    step.walk.leaves(
        Lazy.map(all, PartitionIndex.Entry::name), name -> name, BATCH, this::findMissing);
  }

  private void findMissing(List<String> names) {
    step.partitions += names.size();
    Map<String, Location> places = new TreeMap<>();
    Map<String, StoredPartition> partitions =
        read(names).stream().collect(toMap(StoredPartition::name, one -> one));
    mismatches.checking(partitions.values());
    for (StoredPartition partition : partitions.values()) {
      Location place = partition.location();
      if (place != null && (isHomeThere || !isInHome(place))) {
        places.put(partition.name(), place);
      }
    }
    step.probe.room.lend(() -> places.values().removeIf(listed(places.values())));
    Map<Location, Answer<Boolean>> answers = new HashMap<>();
    for (Location place : places.values()) {
      step.barring(table, place).ifPresent(obstacle -> answers.put(place, Answer.none(obstacle)));
    }
    answers.putAll(
        step.probe.exist(
            places.values().stream().filter(place -> !answers.containsKey(place)).toList()));
    List<String> missing = new ArrayList<>();
    places.forEach(
        (name, place) -> {
          Answer<Boolean> answer = requireNonNull(answers.get(place));
          if (answer.obstacle() != null) {
            mismatches.notChecked(name, place, answer.obstacle());
          } else if (answer.is(false)) {
            missing.add(name);
          }
        });
    if (!missing.isEmpty()) {
      reportMissing(missing, partitions);
    }
  }

  /**
   * Whether the listing of its parent has a place in the table's directory. On an object store, one
   * request lists a thousand.
   */
  private Predicate<Location> listed(Collection<Location> places) {
    Map<Location, Answer<List<String>>> listings =
        step.probe.list(
            places.stream()
                .flatMap(place -> Stream.ofNullable(place.parent()))
                .filter(this::isInHome)
                .distinct()
                .filter(this::isOpen)
                .toList());
    return place -> {
      Answer<List<String>> listing = listings.get(place.parent());
      List<String> names = listing == null ? null : listing.value();
      return names != null && Collections.binarySearch(names, Probe.name(place)) >= 0;
    };
  }

  private boolean isOpen(Location directory) {
    return directory.equals(layout.directory()) || step.barring(table, directory).isEmpty();
  }

  private void reportMissing(List<String> names, Map<String, StoredPartition> checked) {
    // In this order: a move that has ended before the first look shows in the second.
    Predicate<Location> isUnderWay = step.underWay();
    if (step.isGone(table)) {
      return;
    }
    for (StoredPartition partition : read(names)) {
      StoredPartition before = requireNonNull(checked.get(partition.name()));
      Location place = requireNonNull(before.location());
      if (!place.equals(partition.location())) {
        continue;
      }
      if (isUnderWay.test(place)) {
        mismatches.notChecked(partition.name(), place, Obstacle.UNDER_WAY);
      } else {
        mismatches.missing(before, place);
      }
    }
  }

  void findStrays() {
    Location home = layout.directory();
    if (home != null && isHomeThere && layout.listsAllPartitions()) {
      step.probe.room.lend(
          () -> descend(home, List.of(), requireNonNull(step.probe.list(List.of(home)).get(home))));
      reportStrays();
    }
  }

  /** Goes through a directory that has the start of a partition's name for its path. */
  private void descend(Location directory, List<String> start, Answer<List<String>> listing) {
    List<String> names = listing.value();
    if (names == null) {
      if (!step.walk.isResuming()) {
        mismatches.notChecked(null, directory, requireNonNull(listing.obstacle()));
      }
      return;
    }
    String key = PartitionEscapes.escape(table.keyNames().get(start.size())) + "=";
    Predicate<String> hasKey =
        name -> name.length() > key.length() && name.regionMatches(true, 0, key, 0, key.length());
    boolean isLast = start.size() == table.keyNames().size() - 1;
    Consumer<List<String>> visit =
        batch -> {
          Map<Location, Answer<List<String>>> listings =
              step.probe.list(
                  batch.stream()
                      .filter(name -> !isLast && hasKey.test(name))
                      .map(directory::child)
                      .filter(this::isOpen)
                      .toList());
          step.walk.each(
              batch,
              name -> name,
              name -> {
                Location child = directory.child(name);
                List<String> path = Stream.concat(start.stream(), Stream.of(name)).toList();
                Answer<List<String>> below = listings.get(child);
                if (below != null) {
                  descend(child, path, below);
                } else if (isLast && hasKey.test(name)) {
                  consider(new Candidate(child, String.join("/", path)));
                } else if (!Strays.isHidden(name)) {
                  consider(new Candidate(child, null));
                }
              },
              name -> isOpen(directory.child(name)));
        };
    step.walk.inBatches(
        names,
        name -> name,
        LISTINGS_AT_ONCE,
        batch -> step.probe.room.lend(() -> visit.accept(batch)));
  }

  private void consider(Candidate candidate) {
    candidates.add(candidate);
    if (candidates.size() == BATCH) {
      reportStrays();
    }
  }

  private void reportStrays() {
    Map<Candidate, List<String>> names = new LinkedHashMap<>();
    candidates.forEach(one -> names.put(one, possibleNames(one.path())));
    candidates.clear();
    Map<String, Optional<Location>> registered =
        read(names.values().stream().flatMap(List::stream).distinct().toList()).stream()
            .collect(toMap(StoredPartition::name, one -> Optional.ofNullable(one.location())));
    Map<Location, Mismatches.Unused> doubtful = new LinkedHashMap<>();
    names.forEach(
        (one, possible) -> {
          if (possible.stream()
              .map(registered::get)
              .noneMatch(Optional.of(one.directory())::equals)) {
            String namesake =
                possible.stream().filter(registered::containsKey).findFirst().orElse(null);
            doubtful.put(
                one.directory(), new Mismatches.Unused(one.directory(), one.path(), namesake));
          }
        });
    if (doubtful.isEmpty()) {
      return;
    }
    LocationSet<Location> partitions =
        step.store.snapshot(rows -> rows.partitionPlaces(table).around(doubtful.keySet()));
    doubtful.keySet().removeIf(partitions::overlaps);
    mismatches.unused(List.copyOf(doubtful.values()));
  }

  /** Some engines register {@code hour=07} as it is written, and some as {@code hour=7}. */
  private List<String> possibleNames(@Nullable String path) {
    return path == null
        ? List.of()
        : Stream.concat(Stream.of(path), DirectoryValues.name(table, path).stream()).toList();
  }
}

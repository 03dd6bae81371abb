package dev.skep.metastore.catalog.doctor;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.DirectoryClaim;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.format.TableHead;
import dev.skep.metastore.store.rows.SurveyRows;
import dev.skep.metastore.store.rows.TableRows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that tables have their files, and each a directory of its own. */
final class TableCheck {
  private static final int BATCH = 100;

  private record Subject(StoredTable table, Layout layout) {}

  /** A table that the caller may see, with the directory that it is read from. */
  private record Resident(TableName name, @Nullable Location directory, boolean isHudi) {}

  private final Step step;
  private final Scope scope;

  /** By table id. Empty for one that is gone, or that the caller may not see. */
  private final Map<Long, Optional<Resident>> residents = new HashMap<>();

  TableCheck(Step step, Scope scope) {
    this.step = step;
    this.scope = scope;
  }

  void check(StoredDatabase database) {
    // This does not depend on the tables, or it would tell whether there are hidden ones.
    step.isPartial |= scope.table() == null && !step.sight.seesAllOf(database);
    List<String> names =
        step.store.read(rows -> rows.survey().heads(database)).stream()
            .filter(step.sight::sees)
            .map(TableHead::name)
            .filter(name -> scope.has(new TableName(database.name(), name)))
            .toList();
    step.walk.inBatches(names, name -> name, BATCH, batch -> check(database, batch));
  }

  private void check(StoredDatabase database, List<String> names) {
    List<Subject> subjects =
        step.store.read(rows -> rows.tables().load(database.name(), names)).stream()
            .map(TableRows.Version::table)
            .filter(
                table ->
                    step.sight.sees(
                        new TableHead(
                            table.id(),
                            database.id,
                            table.name().table(),
                            table.owner(),
                            table.ownerType())))
            .sorted(Comparator.comparing(table -> table.name().table()))
            .map(table -> new Subject(table, Layout.of(table.definition(), step.named)))
            .toList();
    Map<Subject, Answer<Boolean>> answers =
        step.warehouse.managesFiles() ? lookForFiles(subjects) : Map.of();
    Map<Location, List<Resident>> housemates = housemates(subjects);
    step.walk.each(
        subjects,
        subject -> subject.table().name().table(),
        subject -> {
          Answer<Boolean> answer = answers.getOrDefault(subject, Answer.of(true));
          if (!step.walk.isResuming()) {
            step.tables++;
            reportFiles(subject, answer);
            reportHousemates(subject, housemates);
          }
          if (step.warehouse.managesFiles() && subject.layout().hasPartitionDirectories()) {
            new PartitionCheck(
                    step,
                    subject.table(),
                    subject.layout(),
                    answer.is(true),
                    new PartitionFindings(step, subject.table()))
                .check();
          }
        });
  }

  /** Leaves out the tables that need no files. */
  private Map<Subject, Answer<Boolean>> lookForFiles(List<Subject> subjects) {
    Map<Subject, Answer<Boolean>> answers = new HashMap<>();
    Map<Subject, Location> open = new HashMap<>();
    for (Subject subject : subjects) {
      Location place = subject.layout().needed();
      if (place != null) {
        step.barring(subject.table(), place)
            .ifPresentOrElse(
                obstacle -> answers.put(subject, Answer.none(obstacle)),
                () -> open.put(subject, place));
      }
    }
    Map<Location, Answer<Boolean>> byPlace = step.probe.exist(open.values());
    open.forEach((subject, place) -> answers.put(subject, requireNonNull(byPlace.get(place))));
    return answers;
  }

  private void reportFiles(Subject subject, Answer<Boolean> answer) {
    Location place = subject.layout().needed();
    if (place == null || answer.is(true)) {
      return;
    }
    StoredTable table = subject.table();
    if (answer.obstacle() != null) {
      step.findings.notChecked(table, null, place, answer.obstacle());
      return;
    }
    // In this order: a move that has ended before the first look shows in the second.
    boolean isUnderWay = step.underWay().test(place);
    if (!stillNeeds(table, place)) {
      return;
    }
    if (isUnderWay) {
      step.findings.notChecked(table, null, place, Obstacle.UNDER_WAY);
    } else if (subject.layout().metadataFile() != null) {
      step.findings.missingMetadata(table, place);
    } else {
      step.findings.missingDirectory(table, place);
    }
  }

  private boolean stillNeeds(StoredTable table, Location place) {
    return step.store
        .read(rows -> rows.tables().find(table.name()))
        .filter(now -> now.id() == table.id())
        .filter(now -> place.equals(Layout.of(now.definition(), step.named).needed()))
        .isPresent();
  }

  /** For each directory that several tables claim, those that are read from it, by name. */
  private Map<Location, List<Resident>> housemates(List<Subject> subjects) {
    List<Location> directories =
        subjects.stream().flatMap(one -> Stream.ofNullable(one.layout().directory())).toList();
    Map<Location, Set<Long>> claimants = new HashMap<>();
    for (DirectoryClaim claim : step.store.read(rows -> rows.claims().at(directories))) {
      if (claim.kind() == DirectoryClaim.Kind.TABLE) {
        claimants.computeIfAbsent(claim.location(), first -> new HashSet<>()).add(claim.tableId());
      }
    }
    claimants.values().removeIf(ids -> ids.size() < 2);
    Map<Location, List<Resident>> housemates = new HashMap<>();
    claimants.forEach(
        (directory, ids) ->
            housemates.put(
                directory,
                residents(ids)
                    .filter(resident -> directory.equals(resident.directory()))
                    .sorted(Comparator.comparing(resident -> resident.name().toString()))
                    .toList()));
    return housemates;
  }

  private Stream<Resident> residents(Set<Long> ids) {
    List<Long> unknown = ids.stream().filter(id -> !residents.containsKey(id)).toList();
    for (List<Long> batch : Lazy.batches(unknown, SurveyRows.BATCH)) {
      step.store
          .read(
              rows ->
                  rows.survey()
                      .definitions(batch, row -> Map.entry(row.head().id(), resident(row))))
          .forEach(entry -> residents.put(entry.getKey(), entry.getValue()));
    }
    return ids.stream().flatMap(id -> residents.getOrDefault(id, Optional.empty()).stream());
  }

  private Optional<Resident> resident(SurveyRows.Definition row) {
    Layout layout = Layout.of(row.table(), step.named);
    return Optional.of(
            new Resident(StoredTable.nameOf(row.table()), layout.directory(), layout.isHudi()))
        .filter(resident -> step.sight.sees(row.head()));
  }

  /** The first table of a directory that the run covers reports for all. */
  private void reportHousemates(Subject subject, Map<Location, List<Resident>> housemates) {
    Location directory = subject.layout().directory();
    if (directory == null) {
      return;
    }
    TableName name = subject.table().name();
    List<Resident> all = housemates.getOrDefault(directory, List.of());
    Optional<TableName> first = all.stream().map(Resident::name).filter(scope::has).findFirst();
    if (all.size() > 1
        && first.equals(Optional.of(name))
        && !all.stream().allMatch(Resident::isHudi)) {
      step.findings.shared(
          name,
          directory,
          all.stream().map(Resident::name).filter(other -> !other.equals(name)).toList());
    }
  }
}

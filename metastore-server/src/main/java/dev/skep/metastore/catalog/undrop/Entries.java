package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Refusal.quote;
import static java.util.stream.Collectors.toSet;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.messages.Dropped;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.KeptDirectory.Fate;
import dev.skep.metastore.store.format.PartitionSummary;
import dev.skep.metastore.store.rows.Transaction;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and describes the entries that a caller may see and that have not expired. */
final class Entries {
  /** An engine that empties a database table by table pauses for less than this. */
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  final KeptRights rights;
  private final Transaction rows;
  private final long now;

  Entries(RequestContext context, Transaction rows) {
    this.rows = rows;
    rights = new KeptRights(context, rows);
    now = rows.now();
  }

  /** Tells the audit log what a request names, and returns the database of that. */
  static DatabaseName noteRequest(
      RequestContext context,
      @Nullable String catalog,
      @Nullable String database,
      @Nullable String table) {
    DatabaseName name =
        new DatabaseName(Names.catalog(catalog), Names.normalize(database, "database"));
    context.note(table == null ? "database" : "table", table == null ? name : name.table(table));
    return name;
  }

  static String noun(Kept entry) {
    return entry.kind().name().toLowerCase(Locale.ROOT);
  }

  boolean isLive(Kept entry) {
    return entry.kind() != Kept.Kind.FUNCTION && entry.expiresAt() > now;
  }

  Stream<Kept> visible(List<Kept> entries) {
    return entries.stream().filter(this::isLive).filter(rights::sees);
  }

  /** The latest first. Without a table, all that is kept of the databases of that name. */
  List<Kept> all(DatabaseName database, @Nullable String table) {
    return table == null
        ? rows.kept().within(database)
        : rows.kept().named(database, Names.normalize(table, "table"));
  }

  /** The one with this id, or else the latest, of a table or of the database itself. */
  Kept choose(DatabaseName database, @Nullable String table, @Nullable String id) {
    String name = table == null ? "" : Names.normalize(table, "table");
    return visible(rows.kept().named(database, name))
        .filter(entry -> !entry.kind().isPartOfTable() && hasId(entry, id))
        .findFirst()
        .orElseThrow(() -> nothingKept(database, table, id));
  }

  static boolean hasId(Kept entry, @Nullable String id) {
    return id == null || Kept.label(entry.id()).equalsIgnoreCase(id.strip());
  }

  static Refusal nothingKept(DatabaseName database, @Nullable String table, @Nullable String id) {
    return NOT_FOUND.because(
        "No drop of %s%s is kept, or none that this user may see. It may have expired. The command 'dropped' lists what can come back."
            .formatted(
                quote(table == null ? database : database + "." + table),
                id == null ? "" : " with the id " + quote(id)));
  }

  /** The tables that were kept of a database, and are not back yet. The latest first. */
  List<Kept> tablesOf(Kept database) {
    return rows.kept().within(database.database()).stream()
        .filter(entry -> entry.kind().isTableOrView() && entry.databaseId() == database.objectId())
        .filter(this::isLive)
        .toList();
  }

  /**
   * Those of its tables that went with a database. If it was empty by then, they are the ones that
   * the same user dropped just before it, with no long pause.
   */
  static List<Kept> droppedWith(Kept database, List<Kept> tables) {
    List<Kept> together =
        tables.stream().filter(table -> table.facts().group() == database.facts().group()).toList();
    if (!together.isEmpty()) {
      return together;
    }
    Map<String, Kept> byName = new LinkedHashMap<>();
    long next = database.droppedAt();
    for (Kept table : tables) {
      if (Objects.equals(table.user(), database.user())
          && next - table.droppedAt() <= LONGEST_PAUSE.toMillis()) {
        byName.putIfAbsent(table.name(), table);
        next = table.droppedAt();
      }
    }
    return List.copyOf(byName.values());
  }

  /** Says so if a table has dropped partitions or truncated files beside these entries of it. */
  List<String> noteOnOtherParts(List<Kept> chosen) {
    Set<Long> ids = Set.copyOf(Lazy.map(chosen, Kept::id));
    long others =
        rows.kept().of(chosen.get(0).objectId()).stream()
            .filter(entry -> isLive(entry) && !ids.contains(entry.id()))
            .count();
    return others == 0
        ? List.of()
        : List.of(
            "Other drops of its partitions, or truncates, are still kept: %s. The command 'dropped' lists them."
                .formatted(others));
  }

  List<Dropped> describe(List<Kept> entries) {
    Map<Long, Set<Fate>> fates = rows.keptFiles().fates(Lazy.map(entries, Kept::id));
    return entries.stream()
        .map(
            entry ->
                new Dropped(
                    Kept.label(entry.id()),
                    noun(entry),
                    entry.database().catalog(),
                    entry.database().database(),
                    entry.name().isEmpty() ? null : entry.name(),
                    entry.user(),
                    entry.facts().address(),
                    entry.facts().call(),
                    entry.droppedAt(),
                    entry.expiresAt(),
                    files(entry, fates.getOrDefault(entry.id(), Set.of())),
                    PartitionSummary.of(entry).count(),
                    PartitionSummary.of(entry).first()))
        .toList();
  }

  private static Dropped.Files files(Kept entry, Set<Fate> fates) {
    if (entry.kind() == Kept.Kind.VIEW || entry.kind() == Kept.Kind.DATABASE) {
      return Dropped.Files.NONE;
    }
    return switch (entry.facts().files()) {
      case LEFT -> Dropped.Files.UNTOUCHED;
      case DELETED -> Dropped.Files.GONE;
      case PURGED_LATER -> Dropped.Files.KEPT;
      case KEPT ->
          files(
              entry.kind() == Kept.Kind.TRUNCATE
                  // A directory that was not there has lost nothing.
                  ? fates.stream().filter(fate -> fate != Fate.ABSENT).collect(toSet())
                  : fates);
    };
  }

  private static Dropped.Files files(Set<Fate> fates) {
    if (Set.of(Fate.SPARED).containsAll(fates)) {
      return Dropped.Files.UNTOUCHED;
    }
    if (Set.of(Fate.DELETED, Fate.ABSENT).containsAll(fates)) {
      return Dropped.Files.GONE;
    }
    if (fates.contains(Fate.DELETED) || fates.contains(Fate.ABSENT)) {
      return Dropped.Files.PARTLY_KEPT;
    }
    return fates.contains(Fate.TRASHED) ? Dropped.Files.IN_TRASH : Dropped.Files.KEPT;
  }
}

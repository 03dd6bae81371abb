package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.Move;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.messages.Dropped;
import dev.skep.metastore.messages.UndropRequest;
import dev.skep.metastore.messages.Undropped;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;

/** Brings back dropped tables, views and databases, whole or not at all, and parts of tables. */
public final class Undrops {
  private static final int NAMES_IN_A_MESSAGE = 5;

  /**
   * What a request stands for.
   *
   * @param tables the chosen one, or those that went with the chosen database
   * @param described all of those entries, the chosen one first
   */
  private record Choice(
      Kept chosen, List<Kept> tables, List<Dropped> described, List<String> notes) {
    Stream<Kept> entries() {
      return Stream.concat(Stream.of(chosen), tables.stream());
    }
  }

  private final Store store;
  private final Changes changes;
  private final Warehouse warehouse;
  private final Definitions definitions;
  private final KeptFiles files;
  private final PartUndrops parts;

  public Undrops(Store store, Changes changes, Warehouse warehouse, Definitions definitions) {
    this.store = store;
    this.changes = changes;
    this.warehouse = warehouse;
    this.definitions = definitions;
    files = new KeptFiles(store, changes, warehouse);
    parts = new PartUndrops(store, changes, warehouse, files);
  }

  public Undropped undrop(RequestContext context, UndropRequest request) {
    DatabaseName database =
        Entries.noteRequest(context, request.catalog(), request.database(), request.table());
    context.note("dry_run", request.dryRun() ? true : null);
    List<PartChoice> chosenParts =
        store.snapshot(rows -> PartChoice.of(rows, new Entries(context, rows), database, request));
    if (!chosenParts.isEmpty()) {
      return parts.undrop(context, chosenParts, request);
    }
    Choice choice = store.snapshot(rows -> choose(new Entries(context, rows), database, request));
    Kept chosen = choice.chosen();
    DatabaseName newDatabase = newDatabase(database, request);
    String newTable =
        request.asTable() == null ? chosen.name() : definitions.newName(request.asTable(), "table");
    if (!newDatabase.equals(database) || !newTable.equals(chosen.name())) {
      context.note("to", newTable.isEmpty() ? newDatabase : newDatabase.table(newTable));
    }
    BiFunction<Transaction, List<KeptTable>, Return> planner =
        (rows, tables) ->
            new Return(context, rows, warehouse, chosen, tables, newDatabase, newTable);

    List<KeptTable> found = choice.tables().stream().map(entry -> inspect(context, entry)).toList();
    Return plan = store.snapshot(rows -> planner.apply(rows, found));
    FileUser.runAs(chosen.user(), () -> checkTargets(plan));
    if (request.dryRun()) {
      return plan.report(false, choice.described(), choice.notes());
    }
    if (!request.withoutFiles() && !plan.missing().isEmpty()) {
      throw filesAreGone(store, choice.entries().toList(), plan.missing());
    }
    List<KeptTable> gathered =
        found.stream()
            .map(table -> table.with(files.gather(table.entry(), table.directories())))
            .toList();
    files.makeRoom(context, chosen, plan.moves());
    return changes.callAs(
        context,
        chosen.user(),
        change -> {
          lock(change.rows(), choice, newDatabase);
          Return locked = planner.apply(change.rows(), gathered);
          locked.carryOut(change, files);
          return locked.report(true, choice.described(), choice.notes());
        });
  }

  /** Unless they have only left with an entry, which has come back or expired since it was read. */
  static Refusal filesAreGone(Store store, List<Kept> entries, List<Location> missing) {
    store.write(
        rows -> {
          lockEntries(rows, entries.stream());
          return true;
        });
    return CONFLICT.because(
        "Files of %s are gone, at %s. Nothing was changed. To bring back the rest anyway, add --without-files."
            .formatted(entries.get(0), some(missing)));
  }

  private static Choice choose(Entries entries, DatabaseName database, UndropRequest request) {
    Kept chosen = entries.choose(database, request.table(), request.id());
    entries.rights.requireDrop(chosen);
    if (chosen.kind() != Kept.Kind.DATABASE) {
      return new Choice(
          chosen,
          List.of(chosen),
          entries.describe(List.of(chosen)),
          entries.noteOnOtherParts(List.of(chosen)));
    }
    List<Kept> all = entries.tablesOf(chosen);
    List<Kept> tables =
        Entries.droppedWith(chosen, all).stream().sorted(Comparator.comparing(Kept::name)).toList();
    Set<Kept> coming = Set.copyOf(tables);
    List<String> others =
        all.stream().filter(one -> !coming.contains(one)).map(Kept::name).distinct().toList();
    return new Choice(
        chosen,
        tables,
        entries.describe(Stream.concat(Stream.of(chosen), tables.stream()).toList()),
        others.isEmpty()
            ? List.of()
            : List.of(
                "Earlier drops in it stay dropped: "
                    + some(others)
                    + ". Undrop each by its name."));
  }

  private DatabaseName newDatabase(DatabaseName old, UndropRequest request) {
    if (request.table() == null && request.asTable() != null) {
      throw INVALID.because("A database cannot come back as a table. Give it a database's name.");
    }
    if (request.asDatabase() == null) {
      return old;
    }
    return new DatabaseName(
        old.catalog(),
        request.table() == null
            ? definitions.newDatabaseName(request.asDatabase())
            : Names.normalize(request.asDatabase(), "database"));
  }

  private KeptTable inspect(RequestContext context, Kept entry) {
    Table definition = Codec.decode(store.read(rows -> rows.kept().body(entry)), new Table());
    return KeptTable.inspect(warehouse, entry, definition, files.find(context, entry));
  }

  /** The plan knows the tables that are in the way, but not the files at a new place. */
  private void checkTargets(Return plan) {
    for (TableReturn table : plan.tables) {
      for (Move move : table.moves) {
        if (warehouse.hasFile(move.to())) {
          throw table.inTheWay(move.to(), "other files");
        }
      }
    }
  }

  private static void lockEntries(Transaction rows, Stream<Kept> entries) {
    entries
        .distinct()
        .sorted(Comparator.comparingLong(Kept::id))
        .forEach(
            entry -> {
              if (!rows.kept().lockIfKept(entry)) {
                throw NOT_FOUND.because(entry + " has just come back or expired. Look again.");
              }
            });
  }

  private static void lock(Transaction rows, Choice choice, DatabaseName database) {
    lockEntries(rows, choice.entries());
    if (choice.chosen().kind() == Kept.Kind.DATABASE) {
      rows.catalogs().lock(database.catalog());
    } else {
      rows.databases().lock(database);
    }
  }

  static String some(List<?> all) {
    String first =
        all.stream().limit(NAMES_IN_A_MESSAGE).map(Refusal::quote).collect(joining(", "));
    return all.size() > NAMES_IN_A_MESSAGE
        ? first + " and " + (all.size() - NAMES_IN_A_MESSAGE) + " more"
        : first;
  }
}

package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.catalog.rules.NamedDirectories.METADATA_LOCATION;
import static dev.skep.metastore.model.Reason.ALREADY_EXISTS;
import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.catalog.access.LocationChecks;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.access.TableChecks;
import dev.skep.metastore.catalog.files.Forecast;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Locked;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows point to new metadata files. It takes the tables' locks and also compares their
 * pointers: the lock alone would lose to a Thrift writer that takes none, and the comparison alone
 * to one that has the lock and does not compare.
 */
final class Commits<M> {
  /** Each lost attempt means that a writer without a lock has committed in between. */
  private static final int ATTEMPTS = 20;

  private static final Hints HINTS = new Hints(Map.of("DO_NOT_UPDATE_STATS", "true"), Map.of());

  /** Another writer came first, or has the lock. The transaction is rolled back. */
  private static final class Outrun extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Outrun() {
      super(null, null, false, false);
    }
  }

  private final Foundation parts;
  private final Turns turns = new Turns();
  private final MetadataFormat<M> format;
  private final MetadataFiles<M> files;

  Commits(Foundation parts, MetadataFormat<M> format, MetadataFiles<M> files) {
    this.parts = parts;
    this.format = format;
    this.files = files;
  }

  /**
   * Makes all swaps or none. A refusal for any reason but UNAVAILABLE means none.
   *
   * @param plan reads the objects and prepares their swaps. It is called again after a lost race
   */
  List<Loaded<M>> commit(
      RequestContext context,
      Receipt receipt,
      Collection<TableName> names,
      Supplier<List<Swap<M>>> plan) {
    return underLock(
        context,
        names,
        lock -> {
          List<Swap<M>> swaps = plan.get();
          swaps.forEach(swap -> checkBeforeWriting(context, swap));
          return attempt(context, receipt, lock, swaps);
        });
  }

  private List<Loaded<M>> attempt(
      RequestContext context, Receipt receipt, CommitLock lock, List<Swap<M>> swaps) {
    // A create finds out by itself whether its name has been taken.
    List<TableName> existing =
        swaps.stream().filter(swap -> swap.before() != null).map(Swap::name).toList();
    List<MetadataFile<M>> written = new ArrayList<>();
    try {
      for (Swap<M> swap : swaps) {
        if (swap.origin() == Swap.Origin.WRITTEN) {
          if (!written.isEmpty()) {
            lock.keepAlive();
          }
          files.write(context, swap.next());
          written.add(swap.next());
        }
      }
      return parts
          .changes()
          .call(
              context,
              forecast(swaps),
              change -> {
                Map<TableName, StoredTable> locked = Locked.tables(change.rows(), existing);
                List<Loaded<M>> stored =
                    swaps.stream()
                        .map(swap -> swap(change, locked.get(swap.name()), swap))
                        .toList();
                receipt.store(change, swaps.get(0).next().pointer());
                hold(change, lock);
                return stored;
              })
          .stream()
          .map(files::remember)
          .toList();
    } catch (Outrun | Refusal e) {
      // That reason can also come after the commit.
      if (!(e instanceof Refusal refusal && refusal.reason() == UNAVAILABLE)) {
        written.forEach(file -> files.discard(context, file));
      }
      throw e;
    }
  }

  /**
   * Saves a create its first attempt. There is none while a delete is under way at its place: that
   * could take the new file after it has been seen, and end before the transaction looks.
   */
  private Forecast forecast(List<Swap<M>> swaps) {
    List<MetadataFile<M>> created =
        swaps.stream()
            .filter(swap -> swap.before() == null && swap.origin() == Swap.Origin.WRITTEN)
            .map(Swap::next)
            .toList();
    List<Location> places = Lazy.map(created, MetadataFile::place);
    if (created.isEmpty()
        || parts.store().read(rows -> rows.intents().all()).stream()
            .anyMatch(intent -> intent.touches(places))) {
      return Forecast.NONE;
    }
    List<Location> homes =
        format instanceof ViewFormat
            ? List.of()
            : Lazy.map(created, file -> parts.pointers().qualify(format.location(file.metadata())));
    return new Forecast(homes, List.of(), null, places);
  }

  private Loaded<M> swap(Change change, @Nullable StoredTable locked, Swap<M> swap) {
    if (!Objects.equals(version(locked), version(swap.before()))) {
      throw new Outrun();
    }
    if (locked != null && swap.origin() == Swap.Origin.UNCHANGED) {
      change.context().require(change.rows(), locked, RequiredRight.WRITE);
      return new Loaded<>(locked, swap.next());
    }
    // The drop of an earlier table in that directory may have taken the new file along.
    if (swap.base() == null && !change.exists(swap.next().place())) {
      throw new Outrun();
    }
    Table row = row(change.context(), locked, swap);
    try {
      return new Loaded<>(
          locked == null
              ? parts.tables().create(change, row, HINTS)
              : parts.alterations().alterLocked(change, locked, row, HINTS),
          swap.next());
    } catch (Refusal e) {
      // The next plan says it in the words that clients expect.
      throw e.reason() == ALREADY_EXISTS || e.reason() == NOT_FOUND ? new Outrun() : e;
    }
  }

  /** What must not have changed. Other parameters may, and are kept. */
  private static @Nullable List<?> version(@Nullable StoredTable row) {
    if (row == null) {
      return null;
    }
    Map<String, String> parameters = row.definition().getParameters();
    return Arrays.asList(
        row.id(), parameters.get(METADATA_LOCATION), parameters.get(StoredForm.TABLE_TYPE));
  }

  private Table row(RequestContext context, @Nullable StoredTable stored, Swap<M> swap) {
    Table row =
        stored == null
            ? StoredForm.blank(
                swap.name(), context.caller().user(), format.properties(swap.next().metadata()))
            : stored.definition();
    format.describe(row, swap.base(), swap.next());
    return row;
  }

  /** What the transaction would refuse must not cause a file to be written first. */
  void checkBeforeWriting(RequestContext context, Swap<M> swap) {
    if (swap.origin() != Swap.Origin.WRITTEN) {
      return;
    }
    StoredTable before = swap.before();
    DefaultLocations places = parts.places();
    Table after = parts.definitions().table(swap.name(), row(context, before, swap));
    context.check(
        (rights, rows) -> {
          if (before == null) {
            StoredDatabase database =
                rows.databases().find(swap.name().database()).orElseThrow(Outrun::new);
            TableChecks.ofNew(context, rows, places, database, after);
            return;
          }
          TableChecks.ofAltered(context, rows, places, before, swap.name(), after);
          List<Location> added = new ArrayList<>(places.named.of(after));
          added.removeAll(places.named.of(before.definition()));
          LocationChecks.checkNamed(
              context, rows, before.id(), Location.of(after.getSd().getLocation()), added);
        });
  }

  /** Under both names' locks: a Thrift writer that has read one would write to whatever has it. */
  void rename(
      RequestContext context, Receipt receipt, TableName from, TableName to, Runnable check) {
    underLock(
        context,
        List.of(from, to),
        lock -> {
          check.run();
          return parts
              .changes()
              .call(
                  context,
                  change -> {
                    rename(change, from, to);
                    receipt.store(change, "");
                    hold(change, lock);
                    return true;
                  });
        });
  }

  private void rename(Change change, TableName from, TableName to) {
    Table row =
        change
            .rows()
            .tables()
            .lock(from)
            .map(StoredTable::definition)
            .filter(format::isOf)
            .orElseThrow(Outrun::new);
    row.setDbName(to.database().database());
    row.setTableName(to.table());
    try {
      parts.alterations().alter(change, from, row, HINTS);
    } catch (Refusal e) {
      throw e.reason() == ALREADY_EXISTS || e.reason() == NOT_FOUND ? new Outrun() : e;
    }
  }

  private static void hold(Change change, CommitLock lock) {
    // An attempt that is going to be run again should not hold up the queue.
    change.awaitFiles();
    if (!lock.holdUntilCommit(change)) {
      throw new Outrun();
    }
  }

  private <T> T underLock(
      RequestContext context, Collection<TableName> names, Function<CommitLock, T> attempt) {
    names.forEach(name -> context.note("table", name));
    try (CommitLock lock =
        new CommitLock(parts.locks(), turns, context.caller(), names, parts.lockTimeout())) {
      for (int i = 0; i < ATTEMPTS; i++) {
        try {
          T result = attempt.apply(lock);
          lock.committed();
          return result;
        } catch (Outrun e) {
          lock.await();
        }
      }
    }
    throw CONFLICT.because(
        "Other writers changed %s during each of %s attempts. Nothing was changed; try again."
            .formatted(quote(names), ATTEMPTS));
  }
}

package dev.skep.metastore.catalog.undrop;

import static dev.skep.metastore.model.Refusal.quote;
import static java.util.stream.Collectors.toSet;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.messages.Dropped;
import dev.skep.metastore.messages.PurgeRequest;
import dev.skep.metastore.messages.Purged;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Clears away what is kept: in the background when its time is over, or at once when asked. */
public final class Clearing implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Clearing.class);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int BATCH = 100;

  /** Deletes the files that the metadata of a dropped Iceberg table names. */
  @FunctionalInterface
  public interface IcebergPurge {
    /** Returns how many of them it has spared. */
    long run(Kept entry, StoredTable table);
  }

  private final Store store;
  private final Eraser eraser;
  private final Duration pause;
  private final Chores background = new Chores("expiry", 1);

  public Clearing(Store store, Changes changes, Warehouse warehouse, Duration retention) {
    this.store = store;
    eraser = new Eraser(store, changes, warehouse);
    pause =
        retention.isZero()
            ? LONGEST_PAUSE
            : Collections.min(List.of(LONGEST_PAUSE, retention.dividedBy(2)));
  }

  public void start() {
    background.repeat(this::expireDue, pause, pause);
  }

  public void purgeIcebergWith(IcebergPurge purge) {
    eraser.purgeIcebergWith(purge);
  }

  /** How long an entry belongs to the server that has taken it. */
  private long takenUntil(long now) {
    return now + pause.multipliedBy(10).toMillis();
  }

  private void expireDue() {
    for (boolean hasMore = true; hasMore; ) {
      List<Kept> due = store.read(rows -> rows.kept().due(rows.now(), BATCH));
      for (Kept entry : due) {
        if (background.isClosing()) {
          return;
        }
        if (store.write(rows -> rows.kept().takeUntil(entry, rows.now(), takenUntil(rows.now())))) {
          eraser.erase(entry, false).forEach(problem -> LOG.warn("{}", quote(problem)));
        }
      }
      hasMore = due.size() == BATCH;
    }
  }

  /** Ends the retention of the drops that a request names, and deletes their files. */
  public Purged purge(RequestContext context, PurgeRequest request) {
    DatabaseName database =
        Entries.noteRequest(context, request.catalog(), request.database(), request.table());
    context.note("dry_run", request.dryRun() ? true : null);
    record Chosen(List<Kept> entries, List<Dropped> described) {}
    Chosen chosen =
        store.write(
            rows -> {
              Entries entries = new Entries(context, rows);
              List<Kept> all = choose(entries, database, request);
              long now = rows.now();
              if (!request.dryRun()) {
                all.forEach(entry -> rows.kept().expire(entry, now, takenUntil(now)));
              }
              return new Chosen(all, entries.describe(all));
            });
    List<String> problems = new ArrayList<>();
    if (!request.dryRun()) {
      chosen.entries().forEach(entry -> context.note("id", Kept.label(entry.id())));
      chosen.entries().stream()
          .sorted(Comparator.comparing(entry -> entry.kind().isPartOfTable()))
          .forEach(entry -> problems.addAll(eraser.erase(entry, true)));
    }
    return new Purged(!request.dryRun(), chosen.described(), problems);
  }

  /** The entries that a request names, by id. Refuses if the caller may not purge them all. */
  private static List<Kept> choose(Entries entries, DatabaseName database, PurgeRequest request) {
    // Also those that have expired: their files may still be there.
    List<Kept> named = entries.all(database, request.table());
    // The parts of a dropped table are listed under its name, and go with it.
    Set<Long> tables =
        named.stream()
            .filter(entry -> entry.kind().isTableOrView() && Entries.hasId(entry, request.id()))
            .map(Kept::objectId)
            .collect(toSet());
    List<Kept> all =
        named.stream()
            .filter(entry -> entry.kind() != Kept.Kind.FUNCTION)
            .filter(
                entry -> Entries.hasId(entry, request.id()) || tables.contains(entry.objectId()))
            .filter(entries.rights::sees)
            .sorted(Comparator.comparingLong(Kept::id))
            .toList();
    if (all.isEmpty()) {
      throw Entries.nothingKept(database, request.table(), request.id());
    }
    all.stream()
        .filter(entry -> !entry.kind().isPartOfTable() || !tables.contains(entry.objectId()))
        .forEach(entries.rights::requireDrop);
    return all;
  }

  @Override
  public void close() {
    background.close();
  }
}

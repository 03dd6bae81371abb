package dev.skep.metastore.catalog.write;

import static dev.skep.metastore.model.Reason.UNSUPPORTED;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.DirectoryUsers;
import dev.skep.metastore.catalog.files.FileFacts;
import dev.skep.metastore.catalog.files.Move;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.IntentRows;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a write: its rows, and what it does to files. {@link Changes} runs it.
 *
 * <p>No method here calls a file system, since rows are locked. One that lacks an answer gives a
 * stand-in. The attempt then ends at {@link #awaitFiles}, and the next one gets the true answer.
 */
public final class Change {
  /** Ends an attempt that cannot go on yet. The body is run again from the start. */
  abstract static class Interruption extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Interruption() {
      super(null, null, false, false);
    }
  }

  /** Another call's intent is in the way, or the move that was made is no longer the one wanted. */
  static final class Postponed extends Interruption {
    private static final long serialVersionUID = 1L;
  }

  /** A file system must be asked first. */
  static final class NeedsFiles extends Interruption {
    private static final long serialVersionUID = 1L;
  }

  /** A move must be recorded and made first. */
  static final class NeedsMove extends Interruption {
    private static final long serialVersionUID = 1L;
    final transient Intent intent;

    NeedsMove(Intent intent) {
      this.intent = intent;
    }
  }

  private static final Warehouse.Usage UNKNOWN_USAGE = new Warehouse.Usage(0, 0, 0);

  final List<Location> occupied = new ArrayList<>();
  final Set<Location> needed = new HashSet<>();
  final List<Intent> deletes = new ArrayList<>();
  boolean wantsRecordedMove;
  Refusal.Kind moveRefusal = Refusal.Kind.META;
  private boolean hasMoved;
  private final RequestContext context;
  private final Transaction rows;
  private final Warehouse warehouse;
  private final FileFacts facts;
  private final Keeper keeper;
  private final @Nullable Intent recordedMove;
  private @Nullable Supplier<List<IntentRows.Pending>> askedAhead;
  private @Nullable List<IntentRows.Pending> busy;

  Change(
      RequestContext context,
      Transaction rows,
      Warehouse warehouse,
      FileFacts facts,
      @Nullable Intent recordedMove,
      Duration retention) {
    keeper = new Keeper(this, retention);
    this.context = context;
    this.rows = rows;
    this.warehouse = warehouse;
    this.facts = facts;
    this.recordedMove = recordedMove;
  }

  /** The request on whose behalf it is made. */
  public RequestContext context() {
    return context;
  }

  public TableWriter tables() {
    return new TableWriter(this);
  }

  public Keeper keeper() {
    return keeper;
  }

  boolean managesFiles() {
    return warehouse.managesFiles();
  }

  public Transaction rows() {
    return rows;
  }

  public DirectoryUsers neighbours(Collection<Location> directories) {
    return new DirectoryUsers(rows, warehouse, directories);
  }

  /**
   * Whether its file system lets the keeper keep its files. An attempt that cannot know yet gets
   * true, and is repeated.
   */
  public boolean canKeep(Location directory) {
    return !Boolean.FALSE.equals(facts.canKeep(directory));
  }

  /** Saves {@link #occupy} its round trip, if a query comes in between. Lock first. */
  public void prepareToOccupy() {
    if (warehouse.managesFiles() && busy == null) {
      askedAhead = rows.intents().allWithNext();
    }
  }

  /** Declares that something will live here, so no move or delete may be under way. Lock first. */
  public void occupy(Location directory) {
    if (!warehouse.managesFiles()) {
      return;
    }
    if (busy == null) {
      busy =
          (askedAhead == null ? rows.intents().all() : askedAhead.get())
              .stream()
                  .filter(other -> recordedMove == null || other.intent().id() != recordedMove.id())
                  .toList();
    }
    occupied.add(directory);
    if (busy.stream().anyMatch(other -> other.paths().overlaps(directory))) {
      throw new Postponed();
    }
  }

  /** Occupies a directory, and returns whether it is there. */
  public boolean exists(Location directory) {
    occupy(directory);
    return !Boolean.FALSE.equals(facts.exists(directory));
  }

  /** Occupies a directory, and makes it. Returns whether it was there, and so may hold files. */
  public boolean createDirectory(Location directory) {
    AtomicBoolean existed = new AtomicBoolean();
    createDirectories(List.of(directory), index -> existed.set(true));
    return existed.get();
  }

  /**
   * The same for partitions. {@code ifThere} gets the index of each that was there, on any thread.
   */
  public void createDirectories(
      StoredTable table, List<Location> directories, IntConsumer ifThere) {
    facts.makeFor(table);
    createDirectories(directories, ifThere);
  }

  private void createDirectories(List<Location> directories, IntConsumer ifThere) {
    if (!warehouse.managesFiles()) {
      return;
    }
    directories.forEach(this::occupy);
    needed.addAll(directories);
    IntStream.range(0, directories.size())
        .forEach(index -> facts.create(directories.get(index), () -> ifThere.accept(index)));
  }

  /** The data files in and below a directory. */
  public Warehouse.Usage usage(Location directory) {
    Warehouse.Usage usage = facts.usage(directory);
    if (usage == null) {
      // While it is being moved, it would look empty.
      occupy(directory);
      return UNKNOWN_USAGE;
    }
    return usage;
  }

  /**
   * Ends the attempt if it has been given a stand-in. That happens after the body anyway; calling
   * this before the rows are written saves writing them twice.
   */
  public void awaitFiles() {
    if (facts.hasQuestions()) {
      throw new NeedsFiles();
    }
  }

  /** Has directories deleted after the commit, except those that something else needs by then. */
  public List<Intent> delete(
      Intent.Operation how, List<Location> directories, long tableId, boolean skipTrash) {
    if (!warehouse.managesFiles()) {
      return List.of();
    }
    // A drop goes ahead and keeps such files. A truncate is nothing but its delete.
    if (how.empties()) {
      directories.forEach(directory -> warehouse.checkAllowed("empty", directory));
    }
    int before = occupied.size();
    directories.forEach(this::occupy);
    List<Intent> intents = Intent.split(how, directories, tableId, skipTrash);
    deletes.addAll(intents);
    occupied.subList(before, occupied.size()).clear();
    return intents;
  }

  /**
   * Has directories moved if, and only if, the transaction commits. Call it once, after taking the
   * locks and before changing any row: an attempt ends here to commit the intent.
   */
  public void move(List<Move> wanted, Refusal.Kind refusal) {
    if (hasMoved) {
      throw UNSUPPORTED.because(
          "Only one operation of a transaction can move files. Make the others in calls of their"
              + " own.");
    }
    hasMoved = true;
    List<Location> paths = new ArrayList<>();
    for (Move move : wanted) {
      warehouse.checkAllowed("move", move.from());
      warehouse.checkAllowed("move a directory to", move.to());
      occupy(move.from());
      occupy(move.to());
      if (!move.from().sharesFileSystemWith(move.to()) || move.from().overlaps(move.to())) {
        throw UNSUPPORTED
            .because(
                "Cannot move %s to %s, which is on another file system, or in or above it. Move the files yourself, and set the location."
                    .formatted(quote(move.from()), quote(move.to())))
            .as(refusal);
      }
      if (Boolean.TRUE.equals(facts.exists(move.to()))) {
        throw move.targetExists(refusal);
      }
      paths.addAll(List.of(move.from(), move.to()));
      needed.add(move.to());
    }
    awaitFiles();
    moveRefusal = refusal;
    if (recordedMove == null && !paths.isEmpty()) {
      throw new NeedsMove(Intent.of(Intent.Operation.MOVE, paths, 0, false));
    }
    wantsRecordedMove = recordedMove != null && recordedMove.paths().equals(paths);
  }
}

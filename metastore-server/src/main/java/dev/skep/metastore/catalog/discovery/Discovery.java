package dev.skep.metastore.catalog.discovery;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.config.DiscoverySettings;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.model.UnknownCommit;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.DiscoveryRows.Asking;
import dev.skep.metastore.store.rows.Marks.Mark;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/**
 * Goes over the tables that ask for it, in rounds. Any server may start a round that is due, and
 * has the lease until its last table is done.
 */
public final class Discovery implements AutoCloseable {
  private static final Duration LONGEST_TICK = Duration.ofSeconds(10);

  private final Store store;
  private final PartitionRepair repair;
  private final DiscoverySettings settings;
  private final Auditor auditor;
  private final Journal journal;
  private final Duration lease;
  private final Turns turns;
  private final Chores clock = new Chores("discovery", 1);

  /** The end of this server's lease as it is stored, or 0. */
  private long held;

  private long nextLookNanos = System.nanoTime();
  private volatile long heldUntilNanos = System.nanoTime();

  /** Starts the rounds, unless the settings turn them off. */
  public Discovery(
      Settings all, Store store, PartitionRepair repair, Auditor auditor, Journal journal) {
    this.store = store;
    this.repair = repair;
    this.auditor = auditor;
    this.journal = journal;
    settings = new DiscoverySettings(all);
    lease = Duration.ofSeconds(all.number(Setting.LEASE_SECONDS));
    Duration tick =
        Collections.min(List.of(LONGEST_TICK, lease.dividedBy(4), settings.frequency.dividedBy(4)));
    turns = new Turns(settings.threads, tick, this::pass);
    if (settings.whyOff().isEmpty()) {
      clock.repeat(this::tick, tick, tick);
    }
  }

  private void tick() {
    try {
      if (held != 0) {
        renewOrRelease();
      }
      if (System.nanoTime() - nextLookNanos >= 0) {
        startIfDue();
      }
      turns.advance();
    } catch (RuntimeException e) {
      journal.failed("all tables", e);
    }
  }

  private void renewOrRelease() {
    long mine = held;
    boolean isDone = turns.isIdle();
    long asked = System.nanoTime();
    OptionalLong until =
        store.write(rows -> rows.discovery().renew(mine, isDone ? Duration.ZERO : lease));
    if (isDone || until.isEmpty()) {
      held = 0;
      heldUntilNanos = asked;
      turns.clear();
    } else {
      hold(until.getAsLong(), asked);
    }
  }

  private void hold(long until, long askedNanos) {
    held = until;
    heldUntilNanos = askedNanos + lease.toNanos();
  }

  private void startIfDue() {
    Duration wait = store.read(rows -> rows.discovery().untilDue(settings.frequency));
    if (!wait.isZero()) {
      nextLookNanos = System.nanoTime() + wait.toNanos();
      return;
    }
    nextLookNanos = System.nanoTime() + settings.frequency.toNanos();
    Coverage coverage = new Coverage(settings);
    List<Asking> asking = store.read(rows -> rows.discovery().tables());
    if (asking.isEmpty() && !store.isEmbedded()) {
      // The round is done, whatever the other servers cover. They need not search too.
      store.write(rows -> rows.marks().takeIfDue(Mark.DISCOVERY_STARTED, settings.frequency));
    }
    List<Asking> tables =
        asking.stream()
            .filter(table -> table.policy().isOn() && coverage.excluding(table).isEmpty())
            .toList();
    if (tables.isEmpty()) {
      return;
    }
    long mine = held;
    long asked = System.nanoTime();
    OptionalLong until =
        store.write(rows -> rows.discovery().start(settings.frequency, mine, lease));
    if (until.isPresent()) {
      hold(until.getAsLong(), asked);
      tables.forEach(this::enqueue);
    }
  }

  private void enqueue(Asking table) {
    if (!repair.allowsDrops() && table.policy().retention().isPresent()) {
      journal.warn(table.name(), Coverage.waiting(table.policy()) + ".");
    }
    turns.add(table.name(), table.location() == null ? "" : table.location().fileSystem());
  }

  private boolean mustStop() {
    return clock.isClosing() || System.nanoTime() - heldUntilNanos >= 0;
  }

  private void pass(TableName table) {
    // A pass that has begun to stop does not go on, even if the lease is renewed after all.
    AtomicBoolean hasStopped = new AtomicBoolean();
    BooleanSupplier stops =
        () -> {
          hasStopped.compareAndSet(false, mustStop());
          return hasStopped.get();
        };
    try {
      if (!mustStop()) {
        repair.discover(table, auditor, stops).ifPresent(report -> journal.passed(table, report));
      }
    } catch (RuntimeException e) {
      journal.failed(table, e);
    }
  }

  @Override
  public void close() {
    clock.close();
    turns.close();
    try {
      if (held != 0) {
        renewOrRelease();
      }
    } catch (Refusal | UnknownCommit e) {
      LoggerFactory.getLogger(Discovery.class).debug("The lease will run out: {}", e.getMessage());
    }
  }
}

package dev.skep.metastore.catalog.discovery;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.doctor.Mismatches;
import dev.skep.metastore.catalog.doctor.Obstacle;
import dev.skep.metastore.catalog.doctor.PartitionSurvey;
import dev.skep.metastore.catalog.operations.Partitions;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.Locked;
import dev.skep.metastore.messages.RepairReport;
import dev.skep.metastore.model.DiscoveryPolicy;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** One pass over one table: what its additions and its drops share. */
final class Pass {
  static final int BATCH = 500;
  static final Hints NO_HINTS = new Hints(Map.of(), Map.of());

  /** What becomes of partitions that are gone or old. */
  enum Drops {
    NOT_SOUGHT,
    ONLY_NAMED,
    MADE
  }

  /**
   * How a pass is to run.
   *
   * @param looker says where the server may look
   */
  record Orders(
      RequestContext looker,
      Auditor auditor,
      Drops drops,
      boolean isDryRun,
      BooleanSupplier mustStop) {}

  /** The parts of the server that a pass uses. */
  record Means(
      Store store,
      Warehouse warehouse,
      Changes changes,
      Partitions partitions,
      Definitions definitions,
      boolean allowsDrops) {}

  final Means means;
  final Orders orders;
  final StoredTable table;
  final Table definition;
  final PartitionSurvey survey;
  final Outcome outcome = new Outcome();

  /** A partition that was created before this has expired. */
  final Optional<Instant> cutoff;

  Pass(Means means, Orders orders, StoredTable table) {
    this.means = means;
    this.orders = orders;
    this.table = table;
    definition = table.definition();
    survey =
        new PartitionSurvey(
            orders.looker(), means.store(), means.warehouse(), table, orders.mustStop());
    cutoff = policy().retention().map(Instant.now()::minus);
  }

  DiscoveryPolicy policy() {
    return DiscoveryPolicy.of(definition.getParameters());
  }

  RepairReport run() {
    Additions additions = new Additions(this);
    Removals removals = new Removals(this);
    Mismatches mismatches =
        new Mismatches() {
          @Override
          public void checking(Collection<StoredPartition> partitions) {
            partitions.forEach(removals::checking);
          }

          @Override
          public void missing(StoredPartition partition, Location directory) {
            removals.missing(partition, directory);
          }

          @Override
          public void unused(List<Unused> directories) {
            additions.consider(directories);
          }

          @Override
          public void notChecked(@Nullable String partition, Location place, Obstacle why) {
            outcome.add(RepairReport.Kind.NOT_CHECKED, partition, place, why.wordsFor("repair"));
            removals.notChecked(partition, place);
          }
        };
    if (policy().isOn()) {
      policy().objection().ifPresent(outcome::problem);
    }
    try (survey) {
      survey.findUnused(mismatches);
      additions.finish();
      if (orders.drops() != Drops.NOT_SOUGHT) {
        survey.findMissing(mismatches);
        removals.finish();
      }
      if (orders.mustStop().getAsBoolean()) {
        outcome.problem(
            "It stopped before the end, as this server is stopping or has lost its lease.");
      }
    } catch (Refusal e) {
      outcome.problem("It stopped before the end. " + e.getMessage());
    }
    return outcome.report(orders.isDryRun());
  }

  /** Runs a write on the table, if that is still as this pass has found it. */
  <T> List<T> write(
      String call, RequiredRight need, BiFunction<Change, StoredTable, List<T>> body) {
    List<T> written = new ArrayList<>();
    if (!orders.mustStop().getAsBoolean()) {
      orders
          .auditor()
          .run(
              call,
              context ->
                  written.addAll(
                      means
                          .changes()
                          .call(context, change -> body.apply(change, lock(change, need)))));
    }
    return written;
  }

  private StoredTable lock(Change change, RequiredRight need) {
    StoredTable locked = Locked.table(change, table.name(), NO_SUCH_OBJECT, need);
    if (locked.id() != table.id()
        || !essentials(locked.definition()).equals(essentials(definition))) {
      throw CONFLICT.because("The table was changed meanwhile. Run it again.");
    }
    return locked;
  }

  private static List<Object> essentials(Table table) {
    return List.of(
        table.getSd(),
        table.getPartitionKeys(),
        TableKinds.ownsData(table),
        DiscoveryPolicy.of(table.getParameters()));
  }

  /**
   * Whether a drop leaves an expired partition's directory, which the next pass would find. The age
   * of the files then counts too, both for dropping and for adding.
   */
  boolean goesByFiles() {
    return cutoff.isPresent() && !TableKinds.ownsData(definition);
  }

  /** Those of these directories that hold no file from within the retention period. */
  Set<Location> old(List<Location> directories) {
    long time = cutoff.orElseThrow().toEpochMilli();
    Set<Location> old = ConcurrentHashMap.newKeySet();
    means
        .warehouse()
        .forEach(
            directories.size(),
            index -> {
              if (!means.warehouse().hasFileNewerThan(directories.get(index), time)) {
                old.add(directories.get(index));
              }
            });
    return old;
  }

  static <T> void inBatches(List<T> all, Consumer<List<T>> action) {
    inBatches(all, BATCH, action);
  }

  static <T> void inBatches(List<T> all, int size, Consumer<List<T>> action) {
    Lazy.batches(all, size).forEach(action);
  }
}

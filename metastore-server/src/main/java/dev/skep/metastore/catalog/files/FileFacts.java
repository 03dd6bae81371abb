package dev.skep.metastore.catalog.files;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.warehouse.FileTimeout;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one call has learnt from file systems. Inside a transaction a question is only noted, since
 * a file system may never answer. {@link #gather} asks it once the transaction has been rolled
 * back.
 */
public final class FileFacts {
  private static final Logger LOG = LoggerFactory.getLogger(FileFacts.class);

  private final Warehouse warehouse;
  private final Map<Location, Boolean> wasThere = new ConcurrentHashMap<>();
  private final Map<Location, Boolean> presence = new ConcurrentHashMap<>();
  private final Map<Location, Warehouse.Usage> usage = new ConcurrentHashMap<>();
  private final Map<Location, Boolean> keepable = new ConcurrentHashMap<>();
  private final Queue<Location> made = new ConcurrentLinkedQueue<>();
  private final List<Runnable> questions = new ArrayList<>();
  private volatile boolean isGathering;
  private volatile @Nullable StoredTable table;

  public FileFacts(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Null until gathered. */
  public @Nullable Boolean exists(Location directory) {
    return ask(presence, directory, warehouse::exists);
  }

  /** Null until gathered. */
  public Warehouse.@Nullable Usage usage(Location directory) {
    return ask(usage, directory, warehouse::usage);
  }

  /** Null until gathered. */
  public @Nullable Boolean canKeep(Location directory) {
    return ask(keepable, directory, warehouse.keeping()::canKeep);
  }

  /**
   * Has a directory made.
   *
   * @param ifThere runs if it was there already: while gathering, so that its own questions need no
   *     further round, and again in each later attempt
   */
  public void create(Location directory, Runnable ifThere) {
    Boolean known = wasThere.get(directory);
    if (known == null) {
      questions.add(
          () -> {
            List<Location> missing = warehouse.create(directory);
            made.addAll(missing);
            // Partitions may share a directory. If one of them made it, it was not there.
            wasThere.merge(directory, missing.isEmpty(), Boolean::logicalAnd);
            if (missing.isEmpty()) {
              ifThere.run();
            }
          });
    } else if (known) {
      ifThere.run();
    }
  }

  private <T> @Nullable T ask(
      Map<Location, T> known, Location directory, Function<Location, T> how) {
    if (!known.containsKey(directory)) {
      Runnable question = () -> known.put(directory, how.apply(directory));
      if (isGathering) {
        question.run();
      } else {
        questions.add(question);
      }
    }
    return known.get(directory);
  }

  public boolean hasQuestions() {
    return !questions.isEmpty();
  }

  public void dropQuestions() {
    questions.clear();
  }

  /** Asks the file systems, several questions at once. Never call it inside a transaction. */
  public void gather() {
    List<Runnable> open = List.copyOf(questions);
    questions.clear();
    isGathering = true;
    try {
      warehouse.forEach(open.size(), index -> open.get(index).run());
    } finally {
      isGathering = false;
    }
  }

  /** Notes the table, as it is now, for whose partitions directories are made. */
  public void makeFor(@Nullable StoredTable owner) {
    table = table == null ? owner : table;
  }

  public @Nullable StoredTable table() {
    return table;
  }

  public void gatherAhead(Forecast forecast) {
    forecast.sought().forEach(this::exists);
    makeFor(forecast.table());
    Set<Location> measured = new HashSet<>(forecast.measured());
    measured.removeIf(warehouse::isOutOfReach);
    for (Location directory : forecast.made()) {
      create(directory, measured.remove(directory) ? () -> usage(directory) : () -> {});
    }
    measured.forEach(this::usage);
    try {
      gather();
    } catch (FileTimeout e) {
      throw e;
    } catch (Refusal e) {
      LOG.debug("An attempt will ask again, if it needs to: {}", e.getMessage());
    }
  }

  /** Those that it was asked to make, whether or not they were there. */
  public Set<Location> directories() {
    return wasThere.keySet();
  }

  /** The directories that this call has made, with their parents that were missing. */
  public List<Location> made() {
    return made.stream().distinct().toList();
  }
}

package dev.skep.metastore.catalog;

import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.CensusRows;
import dev.skep.metastore.store.rows.Marks.Mark;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * How much all catalogs hold. What was dropped counts only among the kept drops.
 *
 * @param tables with views
 * @param age the time since it was counted
 */
public record Census(long databases, long tables, long partitions, long keptDrops, Duration age) {
  /** Few enough that a write on Derby, which waits for every read, is not held up. */
  private static final int PAGE = 2000;

  /** For so long, the other servers leave a count to the one that has begun it. */
  private static final Duration LONGEST_TURN = Duration.ofMinutes(1);

  /** The last count of any server. This one counts if that is too old, and no other has begun. */
  static Optional<Census> shared(Store store, Duration interval) {
    Optional<Census> last = store.read(rows -> rows.census().stored()).map(Census::of);
    Duration turn = Collections.min(List.of(interval, LONGEST_TURN));
    if (last.filter(census -> census.age.compareTo(interval) < 0).isPresent()
        || !store.write(rows -> rows.marks().takeIfDue(Mark.COUNT_STARTED, turn))) {
      return last;
    }
    CensusRows.Totals counted = store.read(rows -> rows.census().countAll());
    return Optional.of(of(store.write(rows -> rows.census().store(counted))));
  }

  private static Census of(CensusRows.Totals totals) {
    return new Census(
        totals.databases(), totals.tables(), totals.partitions(), totals.kept(), totals.age());
  }

  /** For Derby. Empty if it was cancelled. */
  static Optional<Census> inPages(Store store, BooleanSupplier isCancelled) {
    long tables = 0;
    long partitions = 0;
    long lastId = Long.MIN_VALUE;
    while (!isCancelled.getAsBoolean()) {
      long after = lastId;
      CensusRows.Page page = store.read(rows -> rows.census().tablesAfter(after, PAGE));
      tables += page.tables();
      partitions += page.partitions();
      lastId = page.lastId();
      if (page.tables() < PAGE) {
        return Optional.of(
            new Census(
                store.read(rows -> rows.census().databases()),
                tables,
                partitions,
                store.read(rows -> rows.census().kept()),
                Duration.ZERO));
      }
    }
    return Optional.empty();
  }
}

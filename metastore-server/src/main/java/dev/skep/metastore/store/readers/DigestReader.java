package dev.skep.metastore.store.readers;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.format.PartitionSum;
import dev.skep.metastore.store.format.TableDigest;
import dev.skep.metastore.store.jdbc.LargeRows;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.rows.CensusRows;
import dev.skep.metastore.store.rows.SurveyRows;
import dev.skep.metastore.store.rows.SurveyRows.Definition;
import dev.skep.metastore.store.rows.SurveyRows.Stamp;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the digests of all tables through the cache, and never stale. A digest is made from the
 * table's row and kept under its stamp, so no writer of any release has to maintain an index.
 *
 * <p>The function that makes one must give the same for a definition in every call.
 */
public final class DigestReader {
  /** About the least that a digest takes in the cache. */
  private static final int LEAST_BYTES = 500;

  private record DigestKey(long tableId) implements Cache.Key<TableDigest> {
    @Override
    public Class<TableDigest> type() {
      return TableDigest.class;
    }
  }

  private record SumKey(long tableId) implements Cache.Key<PartitionSum> {
    @Override
    public Class<PartitionSum> type() {
      return PartitionSum.class;
    }
  }

  private record StampsKey(@Nullable String catalog) implements Cache.Key<TableStamps> {
    @Override
    public Class<TableStamps> type() {
      return TableStamps.class;
    }
  }

  private final Pool pool;
  private final Cache cache;

  /** Someone who types starts many searches, and each would otherwise read the same tables. */
  private final SharedLoads<List<Stamp>, List<TableDigest>> loads = new SharedLoads<>();

  public DigestReader(Pool pool, Cache cache) {
    this.pool = pool;
    this.cache = cache;
  }

  /**
   * Visits the digest of each table with the stamp of its partitions, in no order, and with no
   * connection in use.
   *
   * @param catalog null for all
   */
  public void forEach(
      @Nullable String catalog,
      Function<Definition, TableDigest> maker,
      ObjLongConsumer<TableDigest> visitor) {
    Pass pass = new Pass(maker, visitor, true);
    stamps(catalog).forEach(pass::take);
    pass.loadMissing();
  }

  /**
   * Caches as many digests as there is room for. It leaves out the very large tables: one that does
   * not fit the heap must not end a server at each start. With more tables than can possibly fit it
   * does nothing, since each search then reads most of them anyway.
   */
  public void warm(Function<Definition, TableDigest> maker, BooleanSupplier isStopping) {
    Pass pass = new Pass(maker, (digest, partitions) -> {}, false);
    int most = (int) Math.min(Integer.MAX_VALUE - 1, pass.room / LEAST_BYTES);
    if (pool.read(sql -> new CensusRows(sql).hasMoreTablesThan(most))) {
      return;
    }
    for (Stamp stamp : stamps(null)) {
      if (pass.room < 0 || isStopping.getAsBoolean()) {
        return;
      }
      pass.take(stamp);
    }
    pass.loadMissing();
  }

  /** The last that was kept, whatever its stamp. */
  public @Nullable PartitionSum sumOf(long tableId) {
    return cache.get(new SumKey(tableId));
  }

  public void keep(long tableId, PartitionSum sum) {
    cache.put(new SumKey(tableId), sum);
  }

  private Iterable<Stamp> stamps(@Nullable String catalog) {
    StampsKey key = new StampsKey(catalog);
    TableStamps known = cache.get(key);
    if (known != null && pool.isUnchangedSince(known.generation())) {
      return known.all();
    }
    TableStamps read =
        pool.read(
            sql -> {
              long generation = pool.generation();
              SurveyRows rows = new SurveyRows(sql);
              return known != null && rows.hasChecksums()
                  ? known.refreshed(rows, catalog, generation)
                  : TableStamps.of(rows.stamps(catalog), generation);
            });
    return cache.put(key, read).all();
  }

  /** One pass over the tables. */
  private final class Pass {
    private final Function<Definition, TableDigest> maker;
    private final ObjLongConsumer<TableDigest> visitor;
    private final boolean takesLarge;
    private final List<Stamp> missing = new ArrayList<>();

    /** Digests beyond this share are made anew each time, and leave the engines' tables cached. */
    private long room = cache.capacity / 2;

    Pass(
        Function<Definition, TableDigest> maker,
        ObjLongConsumer<TableDigest> visitor,
        boolean takesLarge) {
      this.maker = maker;
      this.visitor = visitor;
      this.takesLarge = takesLarge;
    }

    void take(Stamp stamp) {
      TableDigest known = cache.get(new DigestKey(stamp.id()));
      if (known != null && known.stamp == stamp.stamp()) {
        visit(known, stamp.partitions());
        return;
      }
      missing.add(stamp);
      if (missing.size() == SurveyRows.BATCH) {
        loadMissing();
      }
    }

    void loadMissing() {
      if (missing.isEmpty()) {
        return;
      }
      List<Stamp> batch = List.copyOf(missing);
      missing.clear();
      Map<Long, Long> partitions = batch.stream().collect(toMap(Stamp::id, Stamp::partitions));
      Consumer<TableDigest> visit =
          digest -> visit(digest, requireNonNull(partitions.get(digest.table.id())));
      Set<Long> left = new HashSet<>(partitions.keySet());
      // Whoever began a load of the same stamps had seen them too, so its rows are no older.
      for (TableDigest digest : loads.get(batch, any -> true, () -> load(left, LargeRows.SLIGHT))) {
        left.remove(digest.table.id());
        visit.accept(digest);
      }
      if (takesLarge && !left.isEmpty()) {
        load(left, Long.MAX_VALUE).forEach(visit);
      }
    }

    private void visit(TableDigest digest, long partitions) {
      room -= digest.bytes();
      visitor.accept(digest, partitions);
    }

    private List<TableDigest> load(Set<Long> ids, long largest) {
      List<TableDigest> digests =
          pool.read(sql -> new SurveyRows(sql).definitions(List.copyOf(ids), largest, maker));
      long left = room;
      for (TableDigest digest : digests) {
        left -= digest.bytes();
        if (left >= 0) {
          cache.put(new DigestKey(digest.table.id()), digest);
        }
      }
      return digests;
    }
  }
}

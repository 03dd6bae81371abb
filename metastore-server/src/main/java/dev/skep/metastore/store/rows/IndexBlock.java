package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.ValueRange;
import dev.skep.metastore.store.cache.Cache;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring partitions of an index, without their names: enough to pass over them, and to read
 * them again. Their {@link BlockEntries} are cached apart, and may come and go.
 */
public final class IndexBlock {
  static final int MAX_SIZE = 256;
  private static final int BYTES_PER_RANGE = 240;

  /** A partition, as the database gives it for an index. */
  record Listed(String name, long stamp, long id) {}

  /** Stamps are random, and each write to a partition replaces its own. So equal sums agree. */
  private record EntriesKey(long sumOfStamps) implements Cache.Key<BlockEntries> {
    static EntriesKey of(List<Listed> partitions) {
      return new EntriesKey(partitions.stream().mapToLong(Listed::stamp).sum());
    }

    @Override
    public Class<BlockEntries> type() {
      return BlockEntries.class;
    }
  }

  final String firstName;
  final long bytes;

  /** In the order of the names. The database has an index by id, and none by a range of names. */
  private final long[] ids;

  private final EntriesKey key;
  private final ValueRange[] ranges;

  /** Entries that do not fit the cache are still found while some call uses them. */
  private volatile WeakReference<BlockEntries> inUse;

  IndexBlock(List<Listed> sorted, BlockEntries entries) {
    firstName = sorted.get(0).name();
    ids = sorted.stream().mapToLong(Listed::id).toArray();
    key = EntriesKey.of(sorted);
    ranges = new ValueRange[entries.keyCount];
    Arrays.setAll(ranges, i -> ValueRange.of(Lazy.of(ids.length, at -> entries.value(at, i))));
    inUse = new WeakReference<>(entries);
    bytes =
        200L + 3L * firstName.length() + 8L * ids.length + BYTES_PER_RANGE * (long) ranges.length;
  }

  int size() {
    return ids.length;
  }

  List<Long> ids() {
    return Lazy.of(ids.length, at -> ids[at]);
  }

  /** Whether these are its partitions, all of them, and unchanged. */
  boolean consistsOf(List<Listed> partitions) {
    return partitions.size() == ids.length && EntriesKey.of(partitions).equals(key);
  }

  /** The bounds of one key's values, by which a filter can pass over the whole block. */
  public ValueRange range(int key) {
    return ranges[key];
  }

  /** Null if they must be read from the database. */
  @Nullable BlockEntries entries(Cache cache) {
    BlockEntries cached = cache.get(key);
    return cached != null ? cached : inUse.get();
  }

  void keep(Cache cache, BlockEntries entries) {
    inUse = new WeakReference<>(cache.put(key, entries));
  }

  void forget(Cache cache) {
    cache.remove(key);
  }
}

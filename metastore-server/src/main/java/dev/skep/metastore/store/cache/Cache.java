package dev.skep.metastore.store.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.stats.CacheStats;
import com.github.benmanes.caffeine.cache.stats.ConcurrentStatsCounter;
import com.github.benmanes.caffeine.cache.stats.StatsCounter;
import java.lang.ref.SoftReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a server remembers, under one limit in bytes. Whoever takes a value checks its stamp. A
 * large value that does not fit is still found while some call uses it, so that it is there once.
 */
public final class Cache {
  private static final int BYTES_PER_ENTRY = 160;
  private static final int LARGE = 64 << 10;

  /** A key that names the type of its value. */
  public interface Key<V extends Sized> {
    Class<V> type();
  }

  public interface Sized {
    /** About how much of the heap this keeps. */
    long bytes();
  }

  private final StatsCounter counts = new ConcurrentStatsCounter();
  private final Map<Key<?>, Sized> largeInUse = whileInUse();
  public final long capacity;
  private volatile long setAside;

  /** Soft, so that the JVM empties the cache before it runs out of memory. */
  private volatile SoftReference<com.github.benmanes.caffeine.cache.Cache<Key<?>, Sized>> entries =
      new SoftReference<>(null);

  public Cache(long capacity) {
    this.capacity = capacity;
    entries();
  }

  /** A map that keeps a value only for as long as something else does. */
  public static <K, V> Map<K, V> whileInUse() {
    return Caffeine.newBuilder().executor(Runnable::run).weakValues().<K, V>build().asMap();
  }

  private com.github.benmanes.caffeine.cache.Cache<Key<?>, Sized> entries() {
    var present = entries.get();
    if (present == null) {
      present =
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .recordStats(() -> counts)
              .maximumWeight(capacity - setAside)
              .<Key<?>, Sized>weigher(
                  (key, value) ->
                      (int) Math.min(Integer.MAX_VALUE, value.bytes() + BYTES_PER_ENTRY))
              .build();
      entries = new SoftReference<>(present);
    }
    return present;
  }

  public <V extends Sized> @Nullable V get(Key<V> key) {
    Sized value = entries().getIfPresent(key);
    return key.type().cast(value != null ? value : largeInUse.get(key));
  }

  public <V extends Sized> V put(Key<V> key, V value) {
    if (value.bytes() >= LARGE) {
      largeInUse.put(key, value);
    }
    entries().put(key, value);
    return value;
  }

  public void remove(Key<?> key) {
    largeInUse.remove(key);
    entries().invalidate(key);
  }

  public CacheStats counts() {
    return counts.snapshot();
  }

  public long bytes() {
    return entries().policy().eviction().orElseThrow().weightedSize().orElseThrow() + setAside;
  }

  /**
   * Counts so many bytes that are kept elsewhere, in steps: each makes the cache tune itself anew.
   */
  void setAside(long bytes) {
    long step = capacity / 128 + 1;
    long rounded = Math.min(capacity, (bytes + step - 1) / step * step);
    if (rounded != setAside) {
      synchronized (this) {
        setAside = rounded;
        entries().policy().eviction().orElseThrow().setMaximum(capacity - rounded);
      }
    }
  }

  /** Whether this many values can come in at once without pushing out most others. */
  public boolean hasRoomFor(int count) {
    return count * 4L * BYTES_PER_ENTRY < capacity / 2;
  }
}

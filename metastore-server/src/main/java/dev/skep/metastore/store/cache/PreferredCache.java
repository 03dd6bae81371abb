package dev.skep.metastore.store.cache;

import org.jspecify.annotations.Nullable;

/**
 * For values that cost far more to load than others of their size. The large ones take what they
 * need of a cache, up to half of it, and there only each other can push them out.
 */
public final class PreferredCache {
  private static final int LARGE = 8 << 10;

  private final Cache whole;
  private final Cache large;

  public PreferredCache(Cache whole) {
    this.whole = whole;
    large = new Cache(whole.capacity / 2);
  }

  public <V extends Cache.Sized> @Nullable V get(Cache.Key<V> key) {
    V value = large.get(key);
    return value != null ? value : whole.get(key);
  }

  public <V extends Cache.Sized> void put(Cache.Key<V> key, V value) {
    boolean isLarge = value.bytes() >= LARGE;
    (isLarge ? large : whole).put(key, value);
    (isLarge ? whole : large).remove(key);
    whole.setAside(large.bytes());
  }
}

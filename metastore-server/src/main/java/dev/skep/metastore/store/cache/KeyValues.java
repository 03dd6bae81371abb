package dev.skep.metastore.store.cache;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.skep.metastore.model.TypedValue;
import java.util.HashMap;
import java.util.Map;

/**
 * The values of partition keys that recur in many blocks of indexes, such as days. Any block may
 * leave the cache, so none can pay for what others use. These values have a bound of their own
 * instead, and each block pays for all its other values.
 */
public final class KeyValues {
  private static final int BYTES_PER_VALUE = 160;
  private static final int BYTES_PER_SHARED = 320;
  private static final int LONGEST_SHARED = 64;

  private final com.github.benmanes.caffeine.cache.Cache<String, TypedValue> shared =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  private final long most;

  /** Shares values that take at most so many bytes. */
  public KeyValues(long bytes) {
    most = bytes / BYTES_PER_SHARED;
  }

  /** For one thread, which makes one block after another. */
  public Parser parser() {
    shared.cleanUp();
    return new Parser();
  }

  private static final class Use {
    TypedValue value;
    boolean isShared;
    int lastBlock = -1;

    Use(TypedValue value, boolean isShared) {
      this.value = value;
      this.isShared = isShared;
    }
  }

  /** Parses each text once, and shares the values that it meets in a second block. */
  public final class Parser {
    private final Map<String, Use> uses = new HashMap<>();
    private int block;
    private long ownBytes;

    private Parser() {}

    public TypedValue parse(String text) {
      Use use = uses.computeIfAbsent(text, this::firstUse);
      if (!use.isShared && use.lastBlock != block) {
        if (use.lastBlock >= 0
            && text.length() <= LONGEST_SHARED
            && shared.estimatedSize() < most) {
          use.value =
              requireNonNullElse(
                  shared.asMap().putIfAbsent(use.value.text(), use.value), use.value);
          use.isShared = true;
        } else {
          ownBytes += BYTES_PER_VALUE + text.length();
        }
        use.lastBlock = block;
      }
      return use.value;
    }

    private Use firstUse(String text) {
      TypedValue known = shared.getIfPresent(text);
      return known == null ? new Use(TypedValue.of(text), false) : new Use(known, true);
    }

    /** Returns the bytes of that block's values which are not shared. */
    public long endBlock() {
      long bytes = ownBytes;
      ownBytes = 0;
      block++;
      return bytes;
    }
  }
}

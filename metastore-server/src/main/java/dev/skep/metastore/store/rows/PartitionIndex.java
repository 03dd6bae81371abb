package dev.skep.metastore.store.rows;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TypedValue;
import dev.skep.metastore.store.cache.Cache;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The names and typed values of one version of a table's partitions, in order, for one call. It
 * fetches the blocks that a selection needs and holds them, so what it returns needs no database.
 */
public final class PartitionIndex {
  /** One partition. */
  public static final class Entry {
    private final BlockEntries block;
    private final int at;

    private Entry(BlockEntries block, int at) {
      this.block = block;
      this.at = at;
    }

    public String name() {
      return block.name(at);
    }

    public TypedValue value(int key) {
      return block.value(at, key);
    }

    public long stamp() {
      return block.stamp(at);
    }
  }

  /**
   * What to select.
   *
   * @param blocks false only for a block in which no entry passes
   */
  public record Test(Predicate<IndexBlock> blocks, Predicate<Entry> entries) {
    public static final Test ALL = new Test(block -> true, entry -> true);
  }

  /** Reads the blocks that are not in memory. */
  @FunctionalInterface
  public interface Source {
    /** Gives the entries of each of the blocks with these numbers, or throws. */
    Map<Integer, BlockEntries> read(List<Integer> numbers);
  }

  public final IndexOutline outline;
  private final Cache cache;
  private final Source source;
  private final @Nullable BlockEntries[] held;

  /**
   * Reads nothing yet.
   *
   * @param atHand the entries of some blocks, by their numbers
   */
  public PartitionIndex(
      IndexOutline outline, Map<Integer, BlockEntries> atHand, Cache cache, Source source) {
    this.outline = outline;
    this.cache = cache;
    this.source = source;
    held = new BlockEntries[outline.blocks.size()];
    atHand.forEach((number, entries) -> held[number] = entries);
  }

  public int size() {
    return outline.size();
  }

  /** Fetches every block, after which no selection asks the source. */
  public PartitionIndex whole() {
    hold(IntStream.range(0, held.length));
    return this;
  }

  /** The first {@code max} entries that pass. */
  public List<Entry> select(Test test, long max) {
    if (test.equals(Test.ALL)) {
      int count = (int) Math.min(size(), max);
      hold(IntStream.range(0, held.length).takeWhile(number -> outline.startOf(number) < count));
      return Lazy.of(count, this::entry);
    }
    int[] possible =
        IntStream.range(0, held.length)
            .filter(number -> test.blocks().test(outline.blocks.get(number)))
            .toArray();
    IntStream.Builder found = IntStream.builder();
    long left = max;
    int heldUpTo = 0;
    for (int i = 0; i < possible.length && left > 0; i++) {
      if (i == heldUpTo) {
        // As many as the rest needs if all pass, and twice as many each time that was too few.
        heldUpTo = (int) Math.min(possible.length, 2L * i + 1 + left / IndexBlock.MAX_SIZE);
        hold(IntStream.range(i, heldUpTo).map(at -> possible[at]));
      }
      int number = possible[i];
      BlockEntries entries = requireNonNull(held[number]);
      int size = outline.blocks.get(number).size();
      for (int at = 0; at < size && left > 0; at++) {
        if (test.entries().test(new Entry(entries, at))) {
          found.add(outline.startOf(number) + at);
          left--;
        }
      }
    }
    return entries(found.build().toArray());
  }

  /**
   * The entries that have these names, in order. Nothing if that needs a block which is not in
   * memory: the database finds a name faster than it reads a block.
   */
  public Optional<List<Entry>> named(Collection<String> names) {
    if (held.length == 0) {
      return Optional.of(List.of());
    }
    IntStream.Builder found = IntStream.builder();
    for (String name : names) {
      int number = outline.blockOf(name);
      BlockEntries entries = inMemory(number);
      if (entries == null) {
        return Optional.empty();
      }
      int at = entries.find(name);
      if (at >= 0) {
        found.add(outline.startOf(number) + at);
      }
    }
    return Optional.of(entries(found.build().sorted().distinct().toArray()));
  }

  private @Nullable BlockEntries inMemory(int number) {
    if (held[number] == null) {
      held[number] = outline.blocks.get(number).entries(cache);
    }
    return held[number];
  }

  private void hold(IntStream numbers) {
    List<Integer> missing = numbers.filter(number -> inMemory(number) == null).boxed().toList();
    if (!missing.isEmpty()) {
      source.read(missing).forEach((number, entries) -> held[number] = entries);
    }
  }

  private List<Entry> entries(int[] positions) {
    return Lazy.of(positions.length, i -> entry(positions[i]));
  }

  private Entry entry(int position) {
    int number = outline.blockAt(position);
    return new Entry(requireNonNull(held[number]), position - outline.startOf(number));
  }
}

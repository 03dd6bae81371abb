package dev.skep.metastore.store.rows;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.KeyValues;
import dev.skep.metastore.store.rows.IndexBlock.Listed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Makes an index of a table's partitions, or some of its blocks, from the database. */
public final class IndexBuilder {
  private static final Comparator<Listed> BY_NAME = Comparator.comparing(Listed::name);

  /** An outline, and the entries that have just been made for some of its blocks, by number. */
  public record Built(IndexOutline outline, Map<Integer, BlockEntries> entries) {
    public void keepEntries(Cache cache) {
      entries.forEach((number, made) -> outline.blocks.get(number).keep(cache, made));
    }
  }

  private final Cache cache;
  private final KeyValues values;

  public IndexBuilder(Cache cache) {
    this.cache = cache;
    values = new KeyValues(cache.capacity / 8);
  }

  /** Reads every name, from a snapshot that has these stamps. */
  public Built whole(PartitionRows rows, TableRows.Stamps stamps) {
    return of(rows.allListed(), stamps);
  }

  Built of(List<Listed> partitions, TableRows.Stamps stamps) {
    Draft draft = new Draft();
    draft.addBlocksOf(partitions);
    return draft.finish(stamps);
  }

  /** The index after changes that touched these names, from a snapshot that has these stamps. */
  public Built next(
      PartitionRows rows, TableRows.Stamps stamps, IndexOutline old, Set<String> touched) {
    if (old.blocks.isEmpty()) {
      return of(rows.listed(touched), stamps);
    }
    Map<Integer, List<Listed>> changed = new HashMap<>();
    List<Integer> absent = new ArrayList<>();
    for (int number : touched.stream().map(old::blockOf).distinct().toList()) {
      IndexBlock block = old.blocks.get(number);
      BlockEntries entries = block.entries(cache);
      if (entries == null) {
        absent.add(number);
      } else {
        List<Long> ids = block.ids();
        changed.put(
            number,
            new ArrayList<>(
                Lazy.of(
                    ids.size(),
                    at -> new Listed(entries.name(at), entries.stamp(at), ids.get(at)))));
      }
    }
    changed.putAll(read(rows, old, absent));
    changed.values().forEach(some -> some.removeIf(one -> touched.contains(one.name())));
    for (Listed present : rows.listed(touched)) {
      requireNonNull(changed.get(old.blockOf(present.name()))).add(present);
    }
    Draft draft = new Draft();
    for (int number = 0; number < old.blocks.size(); number++) {
      List<Listed> partitions = changed.get(number);
      if (partitions == null) {
        draft.blocks.add(old.blocks.get(number));
      } else {
        old.blocks.get(number).forget(cache);
        draft.addBlocksOf(partitions);
      }
    }
    return draft.finish(stamps);
  }

  /** Frees the cache of an index that will not be brought up to date. */
  public void forget(IndexOutline outline) {
    outline.blocks.forEach(block -> block.forget(cache));
  }

  /** Reads some blocks again, at any moment. Nothing if one of them has changed. */
  public Optional<Built> again(PartitionRows rows, IndexOutline outline, List<Integer> numbers) {
    KeyValues.Parser parser = values.parser();
    Map<Integer, List<Listed>> found = read(rows, outline, numbers);
    Map<Integer, BlockEntries> entries = new HashMap<>();
    for (int number : numbers) {
      List<Listed> partitions = requireNonNull(found.remove(number));
      if (!outline.blocks.get(number).consistsOf(partitions)) {
        return Optional.empty();
      }
      partitions.sort(BY_NAME);
      entries.put(number, new BlockEntries(partitions, parser));
    }
    return Optional.of(new Built(outline, entries));
  }

  /** Whether these blocks are so many that a scan beats lookups. It needs a transaction. */
  public static boolean scansFor(IndexOutline outline, Collection<Integer> numbers) {
    return numbers.size() > 1 && numbers.size() > outline.blocks.size() / 2;
  }

  /** At least those partitions of these blocks that have not changed, and none of other blocks. */
  private static Map<Integer, List<Listed>> read(
      PartitionRows rows, IndexOutline outline, List<Integer> numbers) {
    Map<Integer, List<Listed>> found = new HashMap<>();
    numbers.forEach(number -> found.put(number, new ArrayList<>()));
    Consumer<Listed> place =
        partition -> {
          List<Listed> block = found.get(outline.blockOf(partition.name()));
          if (block != null) {
            block.add(partition);
          }
        };
    if (scansFor(outline, numbers)) {
      rows.forEachListed(place);
    } else {
      rows.listedById(Lazy.concat(Lazy.map(numbers, number -> outline.blocks.get(number).ids())))
          .forEach(place);
    }
    return found;
  }

  /** The blocks of a new outline, in order. */
  private final class Draft {
    final List<IndexBlock> blocks = new ArrayList<>();
    private final Map<Integer, BlockEntries> made = new HashMap<>();
    private final KeyValues.Parser parser = values.parser();

    /** Of about equal size. */
    void addBlocksOf(List<Listed> partitions) {
      partitions.sort(BY_NAME);
      long total = partitions.size();
      long count = (total + IndexBlock.MAX_SIZE - 1) / IndexBlock.MAX_SIZE;
      for (long i = 0; i < count; i++) {
        List<Listed> some =
            partitions.subList((int) (total * i / count), (int) (total * (i + 1) / count));
        BlockEntries entries = new BlockEntries(some, parser);
        made.put(blocks.size(), entries);
        blocks.add(new IndexBlock(some, entries));
      }
    }

    Built finish(TableRows.Stamps stamps) {
      return new Built(new IndexOutline(stamps, blocks), made);
    }
  }
}

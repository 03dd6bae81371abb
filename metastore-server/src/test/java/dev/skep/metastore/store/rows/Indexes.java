package dev.skep.metastore.store.rows;

import dev.skep.metastore.store.cache.Cache;
import java.util.ArrayList;
import java.util.List;

/** Indexes of partitions, for tests in other packages. */
public final class Indexes {
  private Indexes() {}

  public static PartitionIndex of(List<String> names) {
    Cache cache = new Cache(0);
    List<IndexBlock.Listed> partitions =
        new ArrayList<>(names.stream().map(name -> new IndexBlock.Listed(name, 0, 0)).toList());
    IndexBuilder.Built built =
        new IndexBuilder(cache).of(partitions, new TableRows.Stamps(0, 0, 0));
    return new PartitionIndex(
        built.outline(),
        built.entries(),
        cache,
        numbers -> {
          throw new AssertionError("The index has all its blocks");
        });
  }
}

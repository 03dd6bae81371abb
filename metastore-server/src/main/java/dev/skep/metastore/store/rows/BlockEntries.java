package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.PartitionNames;
import dev.skep.metastore.model.TypedValue;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.KeyValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The partitions of an {@link IndexBlock}, packed so that each takes no object. Immutable. */
public final class BlockEntries implements Cache.Sized {
  private final String names;
  private final int[] nameStarts;
  private final long[] stamps;
  private final TypedValue[] values;
  private final long bytes;
  final int keyCount;

  BlockEntries(List<IndexBlock.Listed> sorted, KeyValues.Parser parser) {
    StringBuilder joined = new StringBuilder();
    List<TypedValue> all = new ArrayList<>();
    nameStarts = new int[sorted.size() + 1];
    stamps = new long[sorted.size()];
    for (int at = 0; at < stamps.length; at++) {
      IndexBlock.Listed partition = sorted.get(at);
      nameStarts[at + 1] = joined.append(partition.name()).length();
      stamps[at] = partition.stamp();
      PartitionNames.values(partition.name()).forEach(text -> all.add(parser.parse(text)));
    }
    names = joined.toString();
    values = all.toArray(TypedValue[]::new);
    keyCount = values.length / stamps.length;
    bytes = 150 + names.length() + 12L * stamps.length + 4L * values.length + parser.endBlock();
  }

  String name(int at) {
    return names.substring(nameStarts[at], nameStarts[at + 1]);
  }

  long stamp(int at) {
    return stamps[at];
  }

  TypedValue value(int at, int key) {
    return values[at * keyCount + key];
  }

  /** Negative for a name that is absent. */
  int find(String name) {
    return Collections.binarySearch(Lazy.of(stamps.length, this::name), name);
  }

  @Override
  public long bytes() {
    return bytes;
  }
}

package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.store.cache.Cache;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The blocks of one version of a table's partitions, in order of name. Immutable: the next version
 * shares the blocks that have not changed.
 */
public final class IndexOutline implements Cache.Sized {
  public final long stamp;
  final long version;
  final List<IndexBlock> blocks;

  /** The position of each block's first entry, and then the size. */
  private final int[] starts;

  private final long bytes;

  IndexOutline(TableRows.Stamps stamps, List<IndexBlock> blocks) {
    stamp = stamps.partitions();
    version = stamps.partitionVersion();
    this.blocks = blocks;
    starts = new int[blocks.size() + 1];
    long sum = 0;
    for (int i = 0; i < blocks.size(); i++) {
      starts[i + 1] = starts[i] + blocks.get(i).size();
      sum += blocks.get(i).bytes;
    }
    bytes = sum;
  }

  int size() {
    return starts[blocks.size()];
  }

  int startOf(int block) {
    return starts[block];
  }

  int blockAt(int position) {
    return atOrBefore(Arrays.binarySearch(starts, position));
  }

  /** The block that has this name, or would have it. There must be one. */
  int blockOf(String name) {
    return Math.max(
        0, atOrBefore(Collections.binarySearch(Lazy.map(blocks, block -> block.firstName), name)));
  }

  private static int atOrBefore(int searchResult) {
    return searchResult < 0 ? -searchResult - 2 : searchResult;
  }

  @Override
  public long bytes() {
    return bytes;
  }
}

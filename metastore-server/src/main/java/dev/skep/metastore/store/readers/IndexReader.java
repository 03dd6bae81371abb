package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.PreferredCache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.readers.PartitionReader.Indexed;
import dev.skep.metastore.store.rows.BlockEntries;
import dev.skep.metastore.store.rows.IndexBuilder;
import dev.skep.metastore.store.rows.IndexBuilder.Built;
import dev.skep.metastore.store.rows.IndexOutline;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.metastore.store.rows.PartitionLog;
import dev.skep.metastore.store.rows.PartitionRows;
import dev.skep.metastore.store.rows.TableRows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads indexes of partitions through the cache. An index's outline and the entries of each of its
 * blocks are cached apart, so a call reads only the blocks that it needs and that the cache lacks.
 */
final class IndexReader {
  /** A block had to be read, and is no longer that of the index. Choose again, in a snapshot. */
  static final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Outdated(TableName table) {
      super("A block of the index of " + table + " differs from its rows");
    }
  }

  private record OutlineKey(long tableId) implements Cache.Key<IndexOutline> {
    @Override
    public Class<IndexOutline> type() {
      return IndexOutline.class;
    }
  }

  private record Loaded(StoredTable table, Built index) {}

  private record BlocksWanted(IndexOutline outline, List<Integer> numbers) {}

  private final Pool pool;
  private final Cache cache;
  private final TableReader tables;
  private final PreferredCache outlines;
  private final IndexBuilder builder;
  private final SharedLoads<TableName, Optional<Loaded>> outlineLoads = new SharedLoads<>();
  private final SharedLoads<BlocksWanted, Optional<Built>> blockLoads = new SharedLoads<>();

  IndexReader(Pool pool, Cache cache, TableReader tables) {
    this.pool = pool;
    this.cache = cache;
    this.tables = tables;
    outlines = new PreferredCache(cache);
    builder = new IndexBuilder(cache);
  }

  /** Whether the cache has an index of this table, of any version. */
  boolean knows(StoredTable table) {
    return outlineOf(table) != null;
  }

  /** Nothing unless the cache has the index of this version. Its selections may be outdated. */
  Optional<Indexed> cached(TableRows.Version version) {
    return Optional.ofNullable(outlineOf(version.table()))
        .filter(outline -> outline.stamp == version.stamps().partitions())
        .map(outline -> unbound(new Loaded(version.table(), new Built(outline, Map.of()))));
  }

  /** The index of this version or a later one. Its selections may throw {@link Outdated}. */
  Optional<Indexed> atLeast(TableRows.Version version) {
    return cached(version).or(() -> load(version).map(this::unbound));
  }

  private Optional<Loaded> load(TableRows.Version version) {
    StoredTable table = version.table();
    return outlineLoads.get(
        table.name(),
        earlier ->
            earlier
                .filter(loaded -> loaded.table().stamp == table.stamp)
                .filter(loaded -> loaded.index().outline().stamp == version.stamps().partitions())
                .isPresent(),
        () -> pool.snapshot(sql -> catchUp(sql, table.name(), outlineOf(table))));
  }

  /** The index in this snapshot, from which it also reads its blocks. */
  Optional<Indexed> within(Sql sql, Indexed earlier) {
    return catchUp(sql, earlier.table().name(), earlier.index().outline)
        .map(now -> view(now, numbers -> readBlocks(sql, now, numbers)));
  }

  private Optional<Loaded> catchUp(Sql sql, TableName name, @Nullable IndexOutline base) {
    return tables.current(sql, name).map(now -> new Loaded(now.table(), catchUp(sql, now, base)));
  }

  /** The index of this version: the base with the changes since, or else one that is read whole. */
  private Built catchUp(Sql sql, TableRows.Version version, @Nullable IndexOutline base) {
    StoredTable table = version.table();
    TableRows.Stamps stamps = version.stamps();
    PartitionRows rows = new PartitionRows(sql, table);
    if (base != null) {
      if (base.stamp == stamps.partitions()) {
        return new Built(base, Map.of());
      }
      Optional<Set<String>> touched =
          new PartitionLog(sql, table.id()).since(base, stamps.partitionVersion());
      if (touched.isPresent()) {
        return keep(table, builder.next(rows, stamps, base, touched.get()));
      }
      builder.forget(base);
    }
    return keep(table, builder.whole(rows, stamps));
  }

  private Built keep(StoredTable table, Built built) {
    outlines.put(new OutlineKey(table.id()), built.outline());
    built.keepEntries(cache);
    return built;
  }

  private @Nullable IndexOutline outlineOf(StoredTable table) {
    return outlines.get(new OutlineKey(table.id()));
  }

  /** One that holds no connection. A block's stamps show whether it is the index's. */
  private Indexed unbound(Loaded loaded) {
    IndexOutline outline = loaded.index().outline();
    return view(
        loaded,
        numbers -> {
          Function<Sql, Optional<Built>> read = sql -> readBlocks(sql, loaded, numbers);
          return blockLoads.get(
              new BlocksWanted(outline, numbers),
              any -> true,
              () ->
                  IndexBuilder.scansFor(outline, numbers) ? pool.snapshot(read) : pool.read(read));
        });
  }

  private Optional<Built> readBlocks(Sql sql, Loaded loaded, List<Integer> numbers) {
    Optional<Built> blocks =
        builder.again(new PartitionRows(sql, loaded.table()), loaded.index().outline(), numbers);
    blocks.ifPresent(read -> read.keepEntries(cache));
    return blocks;
  }

  private Indexed view(Loaded loaded, Function<List<Integer>, Optional<Built>> read) {
    StoredTable table = loaded.table();
    Map<Integer, BlockEntries> atHand = loaded.index().entries();
    PartitionIndex.Source source =
        numbers -> read.apply(numbers).orElseThrow(() -> new Outdated(table.name())).entries();
    return new Indexed(table, new PartitionIndex(loaded.index().outline(), atHand, cache, source));
  }
}

package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.jdbc.LargeRows;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.DatabaseRows;
import dev.skep.metastore.store.rows.FormatRows;
import dev.skep.metastore.store.rows.FormatRows.Marked;
import dev.skep.metastore.store.rows.SurveyRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the tables that name a table format, through the cache and never stale. An alter can change
 * a format and leave the stamp of the database's list, so this checks the sum of the tables' own
 * stamps. Those are random, so the same sum means the same tables.
 */
public final class FormatReader {
  private static final int BYTES_PER_MARKED = 200;

  /** One version of a database's tables. */
  private static final class Listing implements Cache.Sized {
    /** Of all its tables, sorted. */
    final long[] stamps;

    final List<Marked> marked;
    final long checksum;

    /** One of the pool in which this was current. */
    final long generation;

    Listing(long[] stamps, List<Marked> marked, long generation) {
      this.stamps = stamps;
      this.marked = marked;
      this.generation = generation;
      checksum = Arrays.stream(stamps).sum();
    }

    @Override
    public long bytes() {
      return (long) Long.BYTES * stamps.length + (long) BYTES_PER_MARKED * marked.size();
    }
  }

  private record ListingKey(DatabaseName name) implements Cache.Key<Listing> {
    @Override
    public Class<Listing> type() {
      return Listing.class;
    }
  }

  private final Pool pool;
  private final Cache cache;
  private final SharedLoads<DatabaseName, Optional<Listing>> loads = new SharedLoads<>();

  public FormatReader(Pool pool, Cache cache) {
    this.pool = pool;
    this.cache = cache;
  }

  /** In order of name, if the database exists. */
  public Optional<List<Marked>> tables(DatabaseName database) {
    if (!database.isPossible()) {
      return Optional.empty();
    }
    ListingKey key = new ListingKey(database);
    Listing known = cache.get(key);
    if (known != null && (pool.isUnchangedSince(known.generation) || isCurrent(database, known))) {
      return Optional.of(known.marked);
    }
    return loads
        .get(database, earlier -> false, () -> pool.snapshot(sql -> load(sql, key)))
        .map(listing -> listing.marked);
  }

  private boolean isCurrent(DatabaseName database, Listing known) {
    return pool.read(
        sql ->
            new SurveyRows(sql).hasChecksums()
                && new FormatRows(sql).checksum(database).equals(Optional.of(known.checksum)));
  }

  /** Of the tables whose stamps are known, it reads only those stamps. */
  private Optional<Listing> load(Sql sql, ListingKey key) {
    long generation = pool.generation();
    if (new DatabaseRows(sql).stamps(key.name()).isEmpty()) {
      return Optional.empty();
    }
    Listing known = cache.get(key);
    FormatRows rows = new FormatRows(sql);
    LongStream.Builder found = LongStream.builder();
    List<Long> changed = new ArrayList<>();
    rows.forEachStamp(
        key.name(),
        (id, stamp) -> {
          found.add(stamp);
          if (!has(known, stamp)) {
            changed.add(id);
          }
        });
    LargeRows.checkTotal((long) BYTES_PER_MARKED * changed.size(), "tables", key.name());
    long[] stamps = found.build().sorted().toArray();
    List<Marked> marked = new ArrayList<>(known == null ? List.of() : known.marked);
    marked.removeIf(table -> Arrays.binarySearch(stamps, table.stamp()) < 0);
    marked.addAll(rows.among(changed));
    marked.sort(Comparator.comparing(table -> table.head().name()));
    return Optional.of(cache.put(key, new Listing(stamps, List.copyOf(marked), generation)));
  }

  private static boolean has(@Nullable Listing known, long stamp) {
    return known != null && Arrays.binarySearch(known.stamps, stamp) >= 0;
  }
}

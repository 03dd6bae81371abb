package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.DatabaseRows;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.StampRows;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.jspecify.annotations.Nullable;

/** Reads databases and their lists of tables through the cache, and never stale. */
public final class DatabaseReader {
  private record Definition(StoredDatabase database, long generation) implements Cache.Sized {
    @Override
    public long bytes() {
      return database.wire().length + 200L;
    }
  }

  private record DefinitionKey(DatabaseName name) implements Cache.Key<Definition> {
    @Override
    public Class<Definition> type() {
      return Definition.class;
    }
  }

  private record ListingKey(DatabaseName name) implements Cache.Key<TableListing> {
    @Override
    public Class<TableListing> type() {
      return TableListing.class;
    }
  }

  private final Pool pool;
  private final Cache cache;
  private final StampReader stamps;
  private final SharedLoads<DatabaseName, Optional<StoredDatabase>> definitions =
      new SharedLoads<>();
  private final SharedLoads<DatabaseName, Optional<TableListing>> listings = new SharedLoads<>();

  public DatabaseReader(Pool pool, Cache cache, StampReader stamps) {
    this.stamps = stamps;
    this.pool = pool;
    this.cache = cache;
  }

  public Optional<StoredDatabase> find(DatabaseName name) {
    DefinitionKey key = new DefinitionKey(name);
    Definition known = cache.get(key);
    if (known != null && pool.isUnchangedSince(known.generation())) {
      return Optional.of(known.database());
    }
    long generation = pool.generation();
    if (known != null && stampsIfUnchanged(known.database(), Grounds.NONE).found().isPresent()) {
      if (known.generation() != generation) {
        cache.put(key, new Definition(known.database(), generation));
      }
      return Optional.of(known.database());
    }
    return definitions.get(name, earlier -> false, () -> pool.read(sql -> load(sql, key)));
  }

  private Optional<StoredDatabase> load(Sql sql, DefinitionKey key) {
    long generation = pool.generation();
    return new DatabaseRows(sql)
        .find(key.name())
        .map(database -> cache.put(key, new Definition(database, generation)).database());
  }

  /** By id. A database's name is part of its definition, so the stamp vouches for that too. */
  private Checked<Optional<DatabaseRows.Stamps>> stampsIfUnchanged(
      StoredDatabase known, Grounds grounds) {
    StampRows.Answer answer =
        stamps.ask(new StampRows.Question(List.of(), List.of(known.id), grounds));
    return new Checked<>(
        Optional.ofNullable(answer.databases().get(known.id))
            .filter(now -> now.definition() == known.stamp),
        answer.confirms(grounds));
  }

  private Checked<Optional<DatabaseRows.Stamps>> stamps(DatabaseName name, Grounds grounds) {
    DefinitionKey key = new DefinitionKey(name);
    Definition known = cache.get(key);
    if (known != null) {
      Checked<Optional<DatabaseRows.Stamps>> read = stampsIfUnchanged(known.database(), grounds);
      if (read.found().isPresent()) {
        return read;
      }
      cache.remove(key);
    }
    return new Checked<>(
        pool.read(sql -> load(sql, key).flatMap(found -> new DatabaseRows(sql).stamps(name))),
        false);
  }

  /** The tables of a database by name, if it exists. The structs are shared: do not change them. */
  public Optional<List<TableMeta>> tables(DatabaseName name) {
    return tables(name, Grounds.NONE).found();
  }

  /** The same, and whether these grounds stand. */
  public Checked<Optional<List<TableMeta>>> tables(DatabaseName name, Grounds grounds) {
    TableListing known = cache.get(new ListingKey(name));
    if (known != null && pool.isUnchangedSince(known.generation)) {
      return new Checked<>(Optional.of(known.tables()), false);
    }
    long generation = pool.generation();
    Checked<Optional<DatabaseRows.Stamps>> read = stamps(name, grounds);
    return new Checked<>(
        tables(name, known, read.found().map(DatabaseRows.Stamps::tables), generation),
        read.isConfirmed());
  }

  private Optional<List<TableMeta>> tables(
      DatabaseName name, @Nullable TableListing known, Optional<Long> stamp, long generation) {
    ListingKey key = new ListingKey(name);
    if (stamp.isEmpty()) {
      return Optional.empty();
    }
    if (known != null && known.stamp == stamp.get()) {
      known.generation = generation;
      return Optional.of(known.tables());
    }
    return listings
        .get(
            name,
            earlier -> earlier.map(listing -> listing.stamp).equals(stamp),
            () -> pool.snapshot(sql -> list(sql, key)))
        .map(TableListing::tables);
  }

  private Optional<TableListing> list(Sql sql, ListingKey key) {
    long generation = pool.generation();
    return new DatabaseRows(sql)
        .stamps(key.name())
        .map(
            stamps -> {
              TableListing known = cache.get(key);
              return known != null && known.stamp == stamps.tables()
                  ? known
                  : cache.put(key, new TableListing(sql, key.name(), stamps.tables(), generation));
            });
  }
}

package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.cache.SharedLoads;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.LargeRows;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.StampRows;
import dev.skep.metastore.store.rows.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads tables through the cache, and never stale: one query fetches the stamps to check. */
public final class TableReader {
  private static final int BATCH = 512;
  private static final int BYTES_PER_TABLE = 800;

  /** Stamps that no table has. */
  private static final TableRows.Stamps UNKNOWN = new TableRows.Stamps(0, 0, 0);

  private record Batch(DatabaseName database, List<String> names) {}

  private record Seen(TableRows.Version version, long generation) implements Cache.Sized {
    @Override
    public long bytes() {
      return version.table().wire().length + (long) BYTES_PER_TABLE;
    }
  }

  private record NameKey(TableName name) implements Cache.Key<Seen> {
    @Override
    public Class<Seen> type() {
      return Seen.class;
    }
  }

  private final Pool pool;
  private final Cache cache;
  private final StampReader stamps;
  private final SharedLoads<Batch, Map<String, TableRows.Version>> loads = new SharedLoads<>();

  /** A table that the cache has no room for is still there once, however many calls send it. */
  private final Map<TableName, StoredTable> inUse = Cache.whileInUse();

  public TableReader(Pool pool, Cache cache, StampReader stamps) {
    this.stamps = stamps;
    this.pool = pool;
    this.cache = cache;
  }

  public Optional<StoredTable> find(TableName name) {
    return current(name).map(TableRows.Version::table);
  }

  /** Those of these tables that exist, once each, in the order given. */
  public List<StoredTable> find(DatabaseName database, List<String> names) {
    return find(database, names, Grounds.NONE).found();
  }

  /** The same, and whether these grounds stand. */
  public Checked<List<StoredTable>> find(
      DatabaseName database, List<String> names, Grounds grounds) {
    List<String> distinct = names.stream().distinct().toList();
    List<StoredTable> tables = new ArrayList<>();
    long bytes = 0;
    boolean isConfirmed = false;
    for (List<String> batch : Lazy.batches(distinct, BATCH)) {
      Checked<Map<String, TableRows.Version>> read = current(new Batch(database, batch), grounds);
      isConfirmed = read.isConfirmed();
      for (String name : batch) {
        TableRows.Version version = read.found().get(name);
        if (version != null) {
          tables.add(version.table());
          bytes += version.table().wire().length + BYTES_PER_TABLE / 2;
        }
      }
      LargeRows.checkTotal(bytes, "tables", database);
    }
    return new Checked<>(tables, isConfirmed);
  }

  /** The version that was last seen, which may be stale. */
  public Optional<TableRows.Version> remembered(TableName name) {
    return Optional.ofNullable(cache.get(new NameKey(name))).map(Seen::version);
  }

  /** The table with the stamp of its partitions. */
  public Optional<TableRows.Version> current(TableName name) {
    return current(name, Grounds.NONE).found();
  }

  /** The same, and whether these grounds stand. */
  public Checked<Optional<TableRows.Version>> current(TableName name, Grounds grounds) {
    Seen seen = pool.isEmbedded() ? cache.get(new NameKey(name)) : null;
    if (seen != null && grounds.equals(Grounds.NONE) && pool.isUnchangedSince(seen.generation())) {
      return new Checked<>(Optional.of(seen.version()), true);
    }
    Checked<Map<String, TableRows.Version>> read = current(batchOf(name), grounds);
    return new Checked<>(Optional.ofNullable(read.found().get(name.table())), read.isConfirmed());
  }

  /** The same on a connection, with which it must not wait for another call's load. */
  Optional<TableRows.Version> current(Sql sql, TableName name) {
    return Optional.ofNullable(load(sql, batchOf(name)).get(name.table()));
  }

  private static Batch batchOf(TableName name) {
    return new Batch(name.database(), List.of(name.table()));
  }

  /** With no table to check, the grounds are not asked about, and so not confirmed. */
  private Checked<Map<String, TableRows.Version>> current(Batch batch, Grounds grounds) {
    List<Seen> known = known(batch);
    Map<String, TableRows.Version> found = new HashMap<>();
    boolean isConfirmed = false;
    if (!known.isEmpty()) {
      long generation = pool.generation();
      StampRows.Answer answer = stamps.ask(question(known, grounds));
      found = unchanged(known, answer, generation);
      isConfirmed = answer.confirms(grounds);
    }
    if (found.size() < batch.names().size()) {
      Batch rest = without(batch, found);
      // A load that is under way may be too old. The next one then has only stamps to check.
      found.putAll(loads.get(rest, earlier -> false, () -> pool.read(sql -> load(sql, rest))));
      // The grounds were confirmed before that load, and may have been revoked since.
      isConfirmed = false;
    }
    return new Checked<>(found, isConfirmed);
  }

  private Map<String, TableRows.Version> load(Sql sql, Batch batch) {
    long generation = pool.generation();
    List<Seen> known = known(batch);
    Map<String, TableRows.Version> found =
        unchanged(known, StampRows.answer(sql, List.of(question(known, Grounds.NONE))), generation);
    for (TableRows.Version version :
        new TableRows(sql).load(batch.database(), without(batch, found).names())) {
      TableName name = version.table().name();
      inUse.put(name, version.table());
      cache.put(new NameKey(name), new Seen(version, generation));
      found.put(name.table(), version);
    }
    return found;
  }

  /** What is remembered of these tables, which may be stale. */
  private List<Seen> known(Batch batch) {
    List<Seen> known = new ArrayList<>(batch.names().size());
    for (String table : batch.names()) {
      TableName name = new TableName(batch.database(), table);
      Seen seen = cache.get(new NameKey(name));
      StoredTable sent = seen == null ? inUse.get(name) : null;
      if (seen != null) {
        known.add(seen);
      } else if (sent != null) {
        known.add(new Seen(new TableRows.Version(sent, UNKNOWN), 0));
      }
    }
    return known;
  }

  /** By id. A table's name is part of its definition, so the stamp vouches for that too. */
  private static StampRows.Question question(List<Seen> known, Grounds grounds) {
    return new StampRows.Question(
        Lazy.map(known, seen -> seen.version().table().id()), List.of(), grounds);
  }

  /** Those of the known tables that are current. The others are forgotten. */
  private Map<String, TableRows.Version> unchanged(
      List<Seen> known, StampRows.Answer answer, long generation) {
    Map<String, TableRows.Version> found = new HashMap<>();
    for (Seen seen : known) {
      StoredTable table = seen.version().table();
      TableRows.Stamps now = answer.tables().get(table.id());
      if (now == null || now.definition() != table.stamp) {
        cache.remove(new NameKey(table.name()));
        inUse.remove(table.name(), table);
        continue;
      }
      Seen current = new Seen(new TableRows.Version(table, now), generation);
      // A put takes the cache's lock, which a plain read should not.
      if (!current.equals(seen)) {
        cache.put(new NameKey(table.name()), current);
      }
      found.put(table.name().table(), current.version());
    }
    return found;
  }

  private static Batch without(Batch batch, Map<String, TableRows.Version> found) {
    return new Batch(
        batch.database(), batch.names().stream().filter(name -> !found.containsKey(name)).toList());
  }
}

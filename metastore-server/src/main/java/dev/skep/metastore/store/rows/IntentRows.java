package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Ids;
import dev.skep.metastore.store.format.Intent;
import dev.skep.metastore.store.jdbc.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Intents and their leases. A holder is one run of one server. */
public final class IntentRows {
  private static final int FEW_PATHS = 64;

  /** An intent, and whether its lease has run out. With embedded Derby it always has. */
  public record Pending(Intent intent, boolean expired, LocationSet<Location> paths) {
    /** Whether it moves or deletes anything in, under or above one of these. */
    public boolean touches(Collection<Location> directories) {
      return directories.stream().anyMatch(paths::overlaps);
    }
  }

  private record Head(Intent withoutPaths, boolean expired) {}

  /** An intent's paths. They never change, so the many of a large one are read only once. */
  private record Paths(List<Location> inOrder, LocationSet<Location> set) implements Cache.Sized {
    @Override
    public long bytes() {
      return inOrder.stream().mapToLong(path -> 200 + 2L * path.key().length()).sum();
    }
  }

  private record PathsKey(long intentId) implements Cache.Key<Paths> {
    @Override
    public Class<Paths> type() {
      return Paths.class;
    }
  }

  private final Sql sql;
  private final Cache cache;
  private final String now;

  public IntentRows(Sql sql, Cache cache) {
    this.sql = sql;
    this.cache = cache;
    now = sql.dialect.now();
  }

  public static long newHolder() {
    return Ids.next();
  }

  public List<Pending> all() {
    return allWithNext().get();
  }

  /** The same, asked for in the round trip of the next statement. */
  public Supplier<List<Pending>> allWithNext() {
    Supplier<List<Head>> heads =
        sql.listWithNext(
            "SELECT id, operation, table_id, skip_trash, created_at, expires_at - "
                + now
                + " FROM skep_intents",
            row ->
                new Head(
                    fromStored(
                        new Intent(
                            row.getLong(1),
                            Intent.Operation.valueOf(row.getString(2)),
                            List.of(),
                            row.getLong(3),
                            row.getBoolean(4),
                            row.getLong(5))),
                    row.getLong(6) <= 0));
    return () -> withPaths(heads.get());
  }

  private List<Pending> withPaths(List<Head> heads) {
    Map<Long, Paths> byId = paths(Lazy.map(heads, head -> head.withoutPaths().id()));
    List<Pending> pending = new ArrayList<>();
    for (Head head : heads) {
      Paths paths = byId.get(head.withoutPaths().id());
      if (paths != null) {
        pending.add(
            new Pending(head.withoutPaths().with(paths.inOrder()), head.expired(), paths.set()));
      }
    }
    return pending;
  }

  /** By id, for those that have not ended meanwhile. */
  private Map<Long, Paths> paths(List<Long> ids) {
    Map<Long, Paths> byId = new HashMap<>();
    ids.forEach(id -> byId.computeIfAbsent(id, absent -> cache.get(new PathsKey(id))));
    for (Map.Entry<Long, byte[]> row :
        sql.listIn(
            "SELECT id, paths FROM skep_intents WHERE id",
            ids.stream().filter(id -> !byId.containsKey(id)).toList(),
            row -> Map.entry(row.getLong(1), row.getBytes(2)))) {
      List<Location> inOrder =
          Codec.decodeStrings(row.getValue()).stream().map(Location::of).toList();
      Paths paths = new Paths(inOrder, LocationSet.of(inOrder));
      byId.put(row.getKey(), paths);
      if (inOrder.size() > FEW_PATHS) {
        cache.put(new PathsKey(row.getKey()), paths);
      }
    }
    return byId;
  }

  /**
   * Earlier releases fail on an operation that they do not know, and must not delete what is to be
   * kept. So keeping is stored as the one that is harmless, with a flag that this never had.
   */
  private static Intent toStored(Intent intent) {
    return intent.operation().keeps()
        ? new Intent(
            intent.id(),
            Intent.Operation.REMOVE_IF_EMPTY,
            intent.paths(),
            intent.operation().empties() ? -intent.tableId() : intent.tableId(),
            true,
            intent.createdAt())
        : intent;
  }

  private static Intent fromStored(Intent intent) {
    return intent.operation() == Intent.Operation.REMOVE_IF_EMPTY && intent.skipTrash()
        ? new Intent(
            intent.id(),
            intent.tableId() < 0 ? Intent.Operation.KEEP_CONTENTS : Intent.Operation.KEEP,
            intent.paths(),
            Math.abs(intent.tableId()),
            false,
            intent.createdAt())
        : intent;
  }

  public void insert(Intent given, long holder, Duration lease) {
    Intent intent = toStored(given);
    sql.update(
        "INSERT INTO skep_intents (id, operation, paths, table_id, skip_trash, created_at, holder,"
            + " expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, "
            + now
            + " + ?)",
        intent.id(),
        intent.operation().name(),
        new Packets(sql)
            .fitting(
                Codec.encodeStrings(Lazy.map(intent.paths(), Location::toString)),
                "list of directories that starts with",
                intent.paths().get(0)),
        intent.tableId(),
        intent.skipTrash(),
        intent.createdAt(),
        holder,
        millis(lease));
  }

  /** False if the intent is gone, or is another's by now. */
  public boolean renew(long id, long holder, Duration lease) {
    return sql.count(
            "UPDATE skep_intents SET expires_at = " + now + " + ? WHERE id = ? AND holder = ?",
            millis(lease),
            id,
            holder)
        > 0;
  }

  /** False if the intent is gone, or its lease has not run out. */
  public boolean takeOver(long id, long holder, Duration lease) {
    return sql.count(
            "UPDATE skep_intents SET holder = ?, expires_at = "
                + now
                + " + ? WHERE id = ? AND expires_at <= "
                + now,
            holder,
            millis(lease),
            id)
        > 0;
  }

  /** False if the intent is gone, or is another's by now. */
  public boolean delete(long id, long holder) {
    return sql.count("DELETE FROM skep_intents WHERE id = ? AND holder = ?", id, holder) > 0;
  }

  private long millis(Duration lease) {
    return sql.dialect.isEmbedded() ? 0 : lease.toMillis();
  }
}

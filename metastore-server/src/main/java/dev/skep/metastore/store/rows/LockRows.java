package dev.skep.metastore.store.rows;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.jdbc.Sql;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.LockRequest;

/** The locks that clients hold or wait for. Times are by {@link Transaction#now}. */
public final class LockRows {
  private static final String HEADS =
      "SELECT id, acquired_at, heartbeat_at, expires_at FROM skep_locks";

  /**
   * A request without its components, which may be many. It is granted whole; while it waits,
   * {@code acquiredAt} is 0.
   */
  public record Head(long id, long acquiredAt, long heartbeatAt, long expiresAt) {
    /**
     * Equal only for one and the same request. An id from the clock is enough for that. One that
     * was counted up may come again after a restore from a backup.
     */
    public List<Long> identity() {
      return id % Counter.IDS_PER_MILLISECOND == 0 ? List.of(id) : List.of(id, heartbeatAt);
    }
  }

  /** A new request's id, and what {@link #before} gives for it. */
  public record Place(Ticket ticket, List<Head> before) {}

  private final Sql sql;

  LockRows(Sql sql) {
    this.sql = sql;
  }

  /** No later id is given out until this transaction ends, so a request sees all earlier ones. */
  public Ticket nextTicket() {
    return Counter.LOCKS.take(sql, 1);
  }

  /** Takes the next ticket, and in the same round trip finds who is before it. */
  public Place nextPlace(long scope) {
    Supplier<Ticket> ticket = Counter.LOCKS.takeWithNext(sql, 1);
    // With the counter locked, every request is an earlier one.
    List<Head> before =
        before(
            Long.MAX_VALUE,
            scope,
            "? + " + sql.dialect.now(),
            sql.dialect.isEmbedded() ? sql.now() : 0);
    return new Place(ticket.get(), before);
  }

  public Optional<Head> find(long id) {
    return sql.one(HEADS + " WHERE id = ?", LockRows::read, id);
  }

  /** The requests of those ids that are still there. */
  public Map<Long, LockRequest> requests(List<Long> ids) {
    return sql
        .listIn(
            "SELECT id, body FROM skep_locks WHERE id",
            ids,
            row -> Map.entry(row.getLong(1), Codec.decode(row.getBytes(2), new LockRequest())))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Those that have not expired, oldest first. */
  public List<Head> live(long now) {
    return sql.list(HEADS + " WHERE expires_at > ? ORDER BY id", LockRows::read, now);
  }

  /** The earlier requests that may concern this scope or have expired, newest first. */
  public List<Head> before(long id, long scope, long now) {
    return before(id, scope, "?", now);
  }

  private List<Head> before(long id, long scope, String time, long now) {
    return scope == 0
        ? sql.list(HEADS + " WHERE id < ? ORDER BY id DESC", LockRows::read, id)
        : sql.list(
            HEADS
                + " WHERE id < ? AND (scope = 0 OR scope = ? OR expires_at <= "
                + time
                + ") ORDER BY id DESC",
            LockRows::read,
            id,
            scope,
            now);
  }

  public void insert(Head lock, LockRequest request) {
    sql.insert(
        "skep_locks",
        new Sql.Row()
            .with("id", lock.id())
            .with("scope", scope(request))
            .with("acquired_at", lock.acquiredAt())
            .with("heartbeat_at", lock.heartbeatAt())
            .with("expires_at", lock.expiresAt())
            .with("body", new Packets(sql).encode(request, "lock request of", request.getUser())));
  }

  /** False if it is gone or has expired. */
  public boolean renew(long id, long now, long expiresAt) {
    return sql.count(
            "UPDATE skep_locks SET heartbeat_at = ?, expires_at = ? WHERE id = ? AND expires_at >"
                + " ?",
            now,
            expiresAt,
            id,
            now)
        > 0;
  }

  public void acquire(long id, long now) {
    sql.update("UPDATE skep_locks SET acquired_at = ? WHERE id = ?", now, id);
  }

  /** Returns whether it is gone. A heartbeat that was under way may have saved it. */
  public boolean deleteIfExpired(long id, long now) {
    return sql.count("DELETE FROM skep_locks WHERE id = ? AND expires_at <= ?", id, now) > 0
        || find(id).isEmpty();
  }

  public void delete(long id) {
    sql.update("DELETE FROM skep_locks WHERE id = ?", id);
  }

  /** Requests for one table each can conflict only if their scopes are equal. All others have 0. */
  public static long scope(LockRequest request) {
    Set<Long> scopes =
        request.getComponent().stream()
            .map(
                part ->
                    part.isSetTablename()
                        ? ByteBuffer.wrap(
                                Codec.digest(part.getDbname() + "." + part.getTablename()))
                            .getLong()
                        : 0L)
            .collect(toSet());
    return scopes.size() == 1 ? scopes.iterator().next() : 0;
  }

  private static Head read(ResultSet row) throws SQLException {
    return new Head(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4));
  }
}

package dev.skep.metastore.store;

import com.github.benmanes.caffeine.cache.stats.CacheStats;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.skep.metastore.background.Chores;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.counters.Waits;
import dev.skep.metastore.model.Lockout;
import dev.skep.metastore.model.UnknownCommit;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.jdbc.Endpoint;
import dev.skep.metastore.store.jdbc.Pool;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.readers.DatabaseReader;
import dev.skep.metastore.store.readers.DigestReader;
import dev.skep.metastore.store.readers.FormatReader;
import dev.skep.metastore.store.readers.GroundsReader;
import dev.skep.metastore.store.readers.PartitionReader;
import dev.skep.metastore.store.readers.StampReader;
import dev.skep.metastore.store.readers.StatisticsReader;
import dev.skep.metastore.store.readers.TableReader;
import dev.skep.metastore.store.rows.IntentRows;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.store.schema.Migrations;
import dev.skep.metastore.store.schema.Schema;
import dev.skep.thrift.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.flywaydb.core.api.FlywayException;
import org.slf4j.LoggerFactory;

/** The database of one server: transactions for writers, and cached readers. */
public final class Store implements AutoCloseable {
  /** For the locks that clients take. */
  public final Waits clientWaits = new Waits();

  private final Endpoint endpoint;
  private final boolean logsEvents;
  private final Pool pool;
  private final Cache cache;
  private final DatabaseReader databases;
  private final TableReader tables;
  private final PartitionReader partitions;
  private final StatisticsReader statistics;
  private final DigestReader digests;
  private final FormatReader formats;
  private final GroundsReader grounds;

  /** Connects, and migrates the schema. */
  public Store(Settings settings) {
    endpoint = new Endpoint(settings);
    logsEvents = settings.logsEvents();
    try (Connection gate = connect(endpoint)) {
      endpoint.refuseReadOnly(gate);
      Migrations.bringUpToDate(endpoint, gate);
    } catch (SQLException | Sql.Failure | FlywayException e) {
      endpoint.shutDown();
      throw endpoint.explain(e);
    } catch (SetupException e) {
      endpoint.shutDown();
      throw e;
    }
    pool = new Pool(endpoint, settings.number(Setting.POOL_SIZE));
    cache = new Cache(settings.cacheBytes());
    StampReader stamps = new StampReader(pool);
    grounds = new GroundsReader(cache, stamps);
    databases = new DatabaseReader(pool, cache, stamps);
    tables = new TableReader(pool, cache, stamps);
    partitions = new PartitionReader(pool, cache, tables);
    statistics = new StatisticsReader(pool, cache, tables, partitions);
    digests = new DigestReader(pool, cache);
    formats = new FormatReader(pool, cache);
  }

  /** After a crash, Derby replays its log first. A database server's login has a limit. */
  private static Connection connect(Endpoint endpoint) throws SQLException {
    if (!endpoint.dialect.isEmbedded()) {
      return endpoint.connect();
    }
    try (Chores notice = new Chores("start", 1)) {
      notice.repeat(
          () -> LoggerFactory.getLogger(Store.class).info("Waiting for Derby to open {}", endpoint),
          endpoint.timeout,
          endpoint.timeout);
      return endpoint.connect();
    }
  }

  /** Reads from a database that has its tables, of any format, without migrating it. */
  public static <T> T glance(Settings settings, Function<Transaction, T> work) {
    return new Schema(settings).read(sql -> work.apply(new Transaction(sql, new Cache(0), false)));
  }

  public DatabaseReader databases() {
    return databases;
  }

  public TableReader tables() {
    return tables;
  }

  public PartitionReader partitions() {
    return partitions;
  }

  public DigestReader digests() {
    return digests;
  }

  public FormatReader formats() {
    return formats;
  }

  public GroundsReader grounds() {
    return grounds;
  }

  public StatisticsReader statistics() {
    return statistics;
  }

  /** Reads without the cache, one statement at a time. */
  public <T> T read(Function<Transaction, T> work) {
    return pool.read(sql -> work.apply(new Transaction(sql, cache, logsEvents)));
  }

  /** Reads without the cache, all from one moment. */
  public <T> T snapshot(Function<Transaction, T> work) {
    return pool.snapshot(sql -> work.apply(new Transaction(sql, cache, logsEvents)));
  }

  /**
   * Runs one transaction. The work may run more than once.
   *
   * @throws UnknownCommit if the commit may have happened; after any other exception it has not
   */
  public <T> T write(Function<Transaction, T> work) {
    return pool.write(sql -> work.apply(new Transaction(sql, cache, logsEvents)));
  }

  /** Has a connection of its own: calls may take all the others. */
  public boolean renewLease(long intentId, long holder, Duration lease) {
    return pool.upkeep(sql -> new IntentRows(sql, cache).renew(intentId, holder, lease));
  }

  /** Whether no other server can be using this database. */
  public boolean isEmbedded() {
    return endpoint.dialect.isEmbedded();
  }

  /** The state of the pool and the cache. The last three only ever rise. */
  public record Health(
      int busyConnections,
      int idleConnections,
      int waitingCalls,
      long cacheBytes,
      long cacheCapacity,
      long cacheHits,
      long cacheMisses,
      long cacheEvictions) {}

  /** For rows that another session of the database has locked. */
  public Waits rowWaits() {
    return pool.rowWaits;
  }

  public Health health() {
    HikariPoolMXBean connections = pool.state();
    CacheStats counts = cache.counts();
    return new Health(
        connections.getActiveConnections(),
        connections.getIdleConnections(),
        pool.waitingCalls(),
        cache.bytes(),
        cache.capacity,
        counts.hitCount(),
        counts.missCount(),
        counts.evictionCount());
  }

  /** Empty while the server can log in, or still has a connection from before. */
  public Optional<Lockout> lockout() {
    return endpoint.lockout().filter(refused -> pool.state().getTotalConnections() == 0);
  }

  public String uuid() {
    return pool.read(sql -> sql.one("SELECT uuid FROM skep_instance", row -> row.getString(1)))
        .orElseThrow();
  }

  /** The database's URL, safe to show. */
  public String address() {
    return endpoint.toString();
  }

  @Override
  public void close() {
    pool.close();
    endpoint.shutDown();
  }
}

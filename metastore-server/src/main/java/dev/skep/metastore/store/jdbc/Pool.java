package dev.skep.metastore.store.jdbc;

import static dev.skep.metastore.model.Reason.UNAVAILABLE;

import com.zaxxer.hikari.HikariPoolMXBean;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.counters.Waits;
import dev.skep.metastore.memory.OutOfMemory;
import dev.skep.metastore.model.UnknownCommit;
import dev.skep.thrift.SetupException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs work on pooled connections: isolation, retries, and the three outcomes of a commit. */
public final class Pool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);

  private enum Mode {
    AUTOCOMMIT,
    SNAPSHOT,
    WRITE
  }

  public final Waits rowWaits = new Waits();
  private final Endpoint endpoint;
  private final Dialect dialect;
  private final Watchdog watchdog;
  private final Connections connections;
  private final AtomicLong queueMovedAt = new AtomicLong(System.nanoTime());

  // With embedded Derby this process is the only writer. These two then stand in for
  // snapshots, which Derby lacks, and for the query that checks a stamp.
  private final ReadWriteLock embedded = new ReentrantReadWriteLock();
  private final AtomicLong commits = new AtomicLong();

  public Pool(Endpoint endpoint, int size) {
    this.endpoint = endpoint;
    dialect = endpoint.dialect;
    watchdog = new Watchdog(endpoint);
    connections = new Connections(endpoint, watchdog, size);
    if (!dialect.isEmbedded()) {
      watchdog.start(
          work ->
              upkeep(
                  sql -> {
                    work.accept(sql);
                    return true;
                  }));
    }
  }

  public HikariPoolMXBean state() {
    return connections.state();
  }

  public int waitingCalls() {
    return connections.waitingCalls();
  }

  public boolean isEmbedded() {
    return dialect.isEmbedded();
  }

  /** To note before reading, for {@link #isUnchangedSince}. Constant on a database server. */
  public long generation() {
    return dialect.isEmbedded() ? commits.get() : 0;
  }

  /** Whether it is known, without asking the database, that nothing has been committed. */
  public boolean isUnchangedSince(long generation) {
    return dialect.isEmbedded() && commits.get() == generation;
  }

  /** Each statement sees what was committed when it began. */
  public <T> T read(Function<Sql, T> work) {
    return run(Mode.AUTOCOMMIT, work);
  }

  /** All statements see one moment. */
  public <T> T snapshot(Function<Sql, T> work) {
    return run(Mode.SNAPSHOT, work);
  }

  /**
   * One transaction. The work runs again after a deadlock, or a connection lost before the commit.
   */
  public <T> T write(Function<Sql, T> work) {
    return run(Mode.WRITE, work);
  }

  /** One quick statement, on a connection that calls cannot take. Not for Derby. */
  public <T> T upkeep(Function<Sql, T> work) {
    return retry(Mode.AUTOCOMMIT, ConnectionShare.UPKEEP, work);
  }

  private <T> T run(Mode mode, Function<Sql, T> work) {
    return (mode == Mode.WRITE ? LargeRows.OF_WRITES : LargeRows.OF_READS)
        .run(() -> runInLane(mode, work));
  }

  private <T> T runInLane(Mode mode, Function<Sql, T> work) {
    ConnectionShare lane = mode == Mode.WRITE ? ConnectionShare.WRITE : ConnectionShare.READ;
    if (!dialect.isEmbedded()) {
      return retry(mode, lane, work);
    }
    Lock lock = mode == Mode.WRITE ? embedded.writeLock() : embedded.readLock();
    acquire(lock);
    try {
      return retry(mode, lane, work);
    } finally {
      lock.unlock();
    }
  }

  private void acquire(Lock lock) {
    try {
      if (lock.tryLock(endpoint.derbyWaitSeconds, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw UNAVAILABLE.because(
        "Waited %s s for another call, as embedded Derby serves nothing else during a write. That call is very large, or Derby's disk does not answer. Call again, raise %s, or use PostgreSQL or MySQL."
            .formatted(endpoint.derbyWaitSeconds, Setting.DERBY_WAIT_SECONDS.key()));
  }

  private <T> T retry(Mode mode, ConnectionShare lane, Function<Sql, T> work) {
    Retries retries = new Retries(connections, endpoint.timeout, queueMovedAt, lane);
    long start = System.nanoTime();
    try {
      return retry(mode, retries, work);
    } finally {
      if (retries.hasMetHeldRow()) {
        rowWaits.count.increment();
        rowWaits.nanos.add(System.nanoTime() - start);
      }
    }
  }

  private <T> T retry(Mode mode, Retries retries, Function<Sql, T> work) {
    while (true) {
      BorrowedConnection loan = retries.borrow();
      SQLException failure;
      try {
        T result = attempt(loan, mode, work);
        retries.succeeded();
        return result;
      } catch (SQLException e) {
        failure = e;
      } catch (Sql.Failure e) {
        failure = e.reason;
      } finally {
        connections.giveBack(loan, mode == Mode.WRITE);
      }
      OutOfMemory.exitIfCauseOf(failure);
      retries.failed(loan, failure);
    }
  }

  private <T> T attempt(BorrowedConnection loan, Mode mode, Function<Sql, T> work)
      throws SQLException {
    boolean inTransaction = mode != Mode.AUTOCOMMIT;
    Sql sql =
        new Sql(
            loan.connection, dialect, inTransaction && endpoint.combinesCommands(), loan.activity);
    if (inTransaction) {
      loan.beginTransaction();
      if (!dialect.isEmbedded()) {
        endpoint.session(loan.physical).begin(sql, mode == Mode.SNAPSHOT, endpoint.timeout);
      }
    }
    if (mode != Mode.WRITE) {
      return work.apply(sql);
    }
    CommitInquiry inquiry = new CommitInquiry(endpoint, sql);
    T result = work.apply(sql);
    sql.flush();
    commits.incrementAndGet();
    commit(loan, inquiry);
    return result;
  }

  private void commit(BorrowedConnection loan, CommitInquiry inquiry) throws SQLException {
    try {
      loan.commit();
    } catch (SQLException e) {
      if (SqlErrors.isRollback(e)) {
        throw e;
      }
      connections.distrustAll();
      CommitInquiry.Outcome outcome = inquiry.after(e);
      if (outcome == CommitInquiry.Outcome.COMMITTED) {
        return;
      }
      if (outcome == CommitInquiry.Outcome.ROLLED_BACK) {
        throw e;
      }
      SQLException reason = loan.isAbandoned() ? Retries.silence(endpoint.timeout) : e;
      LOG.warn("The outcome of a commit is unknown: {}", SetupException.reason(reason));
      throw new UnknownCommit(reason);
    }
  }

  @Override
  public void close() {
    connections.close();
    watchdog.close();
  }
}

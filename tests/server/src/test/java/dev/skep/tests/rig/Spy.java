package dev.skep.tests.rig;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/**
 * Sits between the servers in this JVM and the real JDBC drivers. It counts what clients' calls do
 * there, and can cut a connection at a commit.
 */
public final class Spy {
  /** Statements sent, where those that travel together count once, and rows read or written. */
  public record Cost(long statements, long rows) {}

  private record Cut(AtomicInteger commitsToGo, boolean commits) {}

  private static final Set<String> SENDING =
      Set.of("execute", "executeQuery", "executeUpdate", "addBatch");
  private static final AtomicLong STATEMENTS = new AtomicLong();
  private static final AtomicLong ROWS = new AtomicLong();
  private static final AtomicLong BYTES = new AtomicLong();
  private static final AtomicLong COMMITS = new AtomicLong();
  private static volatile Cut cut;
  private static volatile long delayMillis;
  private static volatile Duration commitDelay = Duration.ZERO;
  private static boolean installed;

  private Spy() {}

  static synchronized void install() throws SQLException {
    if (!installed) {
      installed = true;
      for (Driver driver : DriverManager.drivers().toList()) {
        DriverManager.deregisterDriver(driver);
        DriverManager.registerDriver(wrap(Driver.class, driver));
      }
    }
  }

  public static Cost costOf(Executable calls) throws Throwable {
    STATEMENTS.set(0);
    ROWS.set(0);
    calls.execute();
    return new Cost(STATEMENTS.get(), ROWS.get());
  }

  /** How many bytes of stored objects the calls read. */
  public static long bytesReadBy(Executable calls) throws Throwable {
    BYTES.set(0);
    calls.execute();
    return BYTES.get();
  }

  /** Holds back the answer to each statement of a client's call, until the result is closed. */
  public static AutoCloseable delayStatements(long millis) {
    delayMillis = millis;
    return () -> delayMillis = 0;
  }

  /** Counts the commits of the calls, and makes each as slow as on a bad disk. */
  public static long slowCommitsOf(Executable calls) throws Throwable {
    COMMITS.set(0);
    commitDelay = Duration.ofMillis(100);
    try {
      calls.execute();
    } finally {
      commitDelay = Duration.ZERO;
    }
    return COMMITS.get();
  }

  /**
   * Loses the connection at the nth commit from now: after the database has committed, or before.
   */
  public static void cutCommit(int nth, boolean commits) {
    cut = new Cut(new AtomicInteger(nth), commits);
  }

  /** Cancels the cut if its commit has not come. Returns whether it came. */
  public static boolean endCut() {
    Cut planned = cut;
    cut = null;
    return planned.commitsToGo().get() <= 0;
  }

  private static <T> T wrap(Class<T> type, Object real) {
    return type.cast(
        Proxy.newProxyInstance(
            Spy.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> invoke(real, method, arguments)));
  }

  private static Object invoke(Object real, Method method, Object[] arguments) throws Throwable {
    String thread = Thread.currentThread().getName();
    boolean forClient = thread.equals("skep-connection") || thread.startsWith("skep-web");
    if (forClient && method.getName().equals("commit")) {
      COMMITS.incrementAndGet();
      LockSupport.parkNanos(commitDelay.toNanos());
    }
    Cut planned = cut;
    if (forClient
        && planned != null
        && method.getName().equals("commit")
        && planned.commitsToGo().decrementAndGet() == 0) {
      if (planned.commits()) {
        ((Connection) real).commit();
      } else {
        ((Connection) real).rollback();
      }
      throw new SQLException("Connection reset", "08006");
    }
    Object result;
    try {
      result = method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (forClient) {
      count(real, method.getName(), result);
    }
    // Plain statements are the checks of a connection, which come by the clock.
    Class<?> type = method.getReturnType();
    return result != null
            && (type == Connection.class
                || type == ResultSet.class
                || type == PreparedStatement.class)
        ? wrap(type, result)
        : result;
  }

  private static void count(Object real, String method, Object result) throws SQLException {
    if (SENDING.contains(method)) {
      STATEMENTS.incrementAndGet();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(delayMillis));
    }
    if (result instanceof byte[] bytes) {
      BYTES.addAndGet(bytes.length);
    }
    ROWS.addAndGet(
        switch (method) {
          case "next" -> (Boolean) result ? 1 : 0;
          case "execute", "getMoreResults" -> Math.max(0, ((Statement) real).getUpdateCount());
          // A driver that rewrites a batch does not say how many rows each part touched.
          case "executeBatch" -> IntStream.of((int[]) result).map(rows -> Math.max(rows, 1)).sum();
          default -> 0;
        });
  }
}

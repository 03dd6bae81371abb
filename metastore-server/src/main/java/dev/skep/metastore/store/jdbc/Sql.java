package dev.skep.metastore.store.jdbc;

import dev.skep.metastore.model.Lazy;
import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Statements on one borrowed connection. A round trip costs more than a small statement, so within
 * a transaction the commands that give no result wait, and travel with the next that does.
 */
public final class Sql {

  private static final int MAX_WAITING = 16;

  /** A larger batch goes by itself: each combination of commands is prepared anew. */
  private static final int MAX_WAITING_BATCH = 3;

  /** MySQL's driver sends combined commands as text, in which bytes take twice the room. */
  private static final int MAX_WAITING_BYTES = 32 * 1024;

  /** MySQL's driver makes one statement of a batch, whatever {@code max_allowed_packet} says. */
  static final int MAX_BATCH_BYTES = 512 * 1024;

  /** An SQLException on its way to {@link Pool}, which decides what it means. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public final SQLException reason;

    Failure(SQLException reason) {
      super(reason);
      this.reason = reason;
    }
  }

  @FunctionalInterface
  public interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  @FunctionalInterface
  public interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  @FunctionalInterface
  private interface Outcome {
    int read(Statement statement) throws SQLException;
  }

  /** In an update, a cell that changes only if it has the expected value. */
  public record Swap(long expected, long next) {}

  public final Dialect dialect;
  private final Connection connection;
  private final boolean combines;
  private final Activity activity;
  private final List<String> waiting = new ArrayList<>();
  private final List<@Nullable Object> waitingValues = new ArrayList<>();

  /** Who wants the rows of a waiting query, by that query's place among the waiting. */
  private final Map<Integer, Visitor> waitingVisitors = new HashMap<>();

  private long commandCount;
  private long sendings;

  /** On a connection outside the pool. */
  public Sql(Connection connection, Dialect dialect, boolean combines) {
    this(connection, dialect, combines, new Activity());
  }

  /** Whoever lets it combine commands must {@link #flush} before the commit. */
  Sql(Connection connection, Dialect dialect, boolean combines, Activity activity) {
    this.connection = connection;
    this.dialect = dialect;
    this.combines = combines;
    this.activity = activity;
  }

  /** The clock that all servers share, in epoch milliseconds. */
  public long now() {
    return dialect == Dialect.DERBY
        ? System.currentTimeMillis()
        : one("SELECT " + dialect.now(), row -> row.getLong(1)).orElseThrow();
  }

  public <T> Optional<T> one(String query, Mapper<T> mapper, Object... values) {
    return list(query, mapper, values).stream().findFirst();
  }

  public <T> List<T> list(String query, Mapper<T> mapper, Object... values) {
    List<T> found = new ArrayList<>();
    select(query, 0, Arrays.asList(values), row -> found.add(mapper.map(row)));
    return found;
  }

  /** Visits rows without holding them all. The visitor cannot run statements. */
  public void stream(String query, Visitor visitor, Object... values) {
    flush();
    select(query, dialect.streamingFetchSize(), Arrays.asList(values), visitor);
  }

  /** Runs a query that ends in a column name, for the rows that have one of the keys there. */
  public <T> List<T> listIn(String query, List<?> keys, Mapper<T> mapper, Object... values) {
    List<T> found = new ArrayList<>();
    for (List<?> chunk : Lazy.batches(keys, dialect.keysPerQuery())) {
      List<Object> all = new ArrayList<>(Arrays.asList(values));
      String whole =
          dialect == Dialect.POSTGRESQL && chunk.size() > 1
              ? forEachKey(query, chunk, all)
              : query + in(chunk, all);
      select(whole, 0, all, row -> found.add(mapper.map(row)));
    }
    return found;
  }

  /**
   * One index lookup for each key. Given an IN list, PostgreSQL reads all of a table's partitions
   * until its statistics have learnt that they are many. OFFSET stops it from making this a join.
   * The subquery hides the number of keys, or for a few it would plan the statement anew each time.
   */
  private static String forEachKey(String query, List<?> keys, List<Object> values) {
    values.add(
        0,
        keys.stream()
            .distinct()
            .toArray(size -> (Object[]) Array.newInstance(keys.get(0).getClass(), size)));
    return "SELECT found.* FROM unnest((SELECT ?)) AS wanted, LATERAL ("
        + query
        + " = wanted OFFSET 0) AS found";
  }

  /** The condition that a column is one of the keys, which it adds to the values. */
  public static String in(List<?> keys, List<Object> values) {
    // Padded to a power of two, so that few distinct statements are ever prepared.
    int size = Integer.highestOneBit(2 * keys.size() - 1);
    values.addAll(keys);
    values.addAll(Collections.nCopies(size - keys.size(), keys.get(0)));
    return size == 1 ? " = ?" : " IN (" + marks(size) + ")";
  }

  private void select(String query, int fetchSize, List<?> values, Visitor visitor) {
    execute(
        query,
        fetchSize,
        values,
        statement -> {
          showRows(statement, visitor);
          return 0;
        });
  }

  /** Runs a command now, and returns how many rows matched. */
  public int count(String command, @Nullable Object... values) {
    commandCount++;
    return execute(command, 0, Arrays.asList(values), Statement::getUpdateCount);
  }

  /** Runs a command before any later statement. It may fail only then. */
  public void update(String command, @Nullable Object... values) {
    if (combines && waiting.size() < MAX_WAITING && isSmall(Arrays.asList(values))) {
      commandCount++;
      waiting.add(command);
      Collections.addAll(waitingValues, values);
    } else {
      count(command, values);
    }
  }

  /** Rises with each command, whether it has been sent or still waits. Queries do not count. */
  public long commandCount() {
    return commandCount;
  }

  /**
   * Runs a query with small values before any later statement, and in the same round trip. To ask
   * for its rows before that sends it at once.
   */
  public <T> Supplier<List<T>> listWithNext(String query, Mapper<T> mapper, Object... values) {
    List<T> found = new ArrayList<>();
    long before = sendings;
    selectWithNext(query, row -> found.add(mapper.map(row)), values);
    return () -> {
      if (sendings == before) {
        flush();
      }
      return found;
    };
  }

  /** Runs a query along with the next statement, or at the {@link #flush}. */
  void selectWithNext(String query, Visitor visitor, Object... values) {
    if (combines) {
      waitingVisitors.put(waiting.size(), visitor);
      waiting.add(query);
      Collections.addAll(waitingValues, values);
    } else {
      select(query, 0, Arrays.asList(values), visitor);
    }
  }

  /** Sends the commands that have been held back to share a round trip. */
  public void flush() {
    if (!waiting.isEmpty()) {
      execute(waiting.remove(waiting.size() - 1), 0, List.of(), statement -> 0);
    }
  }

  private int execute(String last, int fetchSize, List<?> values, Outcome outcome) {
    if (!waiting.isEmpty() && !isSmall(values)) {
      flush();
    }
    sendings++;
    int earlier = waiting.size();
    waiting.add(last);
    waitingValues.addAll(values);
    return talk(
        () -> {
          try (PreparedStatement statement =
              connection.prepareStatement(earlier == 0 ? last : String.join("; ", waiting))) {
            statement.setFetchSize(fetchSize);
            bind(statement, waitingValues);
            waiting.clear();
            waitingValues.clear();
            statement.execute();
            for (int i = 0; i < earlier; i++) {
              showRows(statement, waitingVisitors.remove(i));
              statement.getMoreResults();
            }
            showRows(statement, waitingVisitors.remove(earlier));
            return outcome.read(statement);
          }
        });
  }

  private void showRows(Statement statement, @Nullable Visitor visitor) throws SQLException {
    if (visitor != null) {
      try (ResultSet rows = statement.getResultSet()) {
        while (rows.next()) {
          activity.progressed();
          visitor.visit(rows);
        }
      }
    }
  }

  private int talk(Activity.Exchange<Integer> exchange) {
    try {
      return activity.talk(exchange);
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  static boolean isSmall(List<?> values) {
    return size(values) < MAX_WAITING_BYTES;
  }

  /** The bytes of the arrays plus the characters of the strings. Other values count for nothing. */
  static long size(Collection<?> values) {
    long size = 0;
    for (Object value : values) {
      size +=
          value instanceof byte[] bytes
              ? bytes.length
              : value instanceof String text
                  ? text.length()
                  : value instanceof Object[] array ? size(Arrays.asList(array)) : 0;
    }
    return size;
  }

  /**
   * Inserts a row for each item.
   *
   * @param into the table and its columns
   * @param ending what follows the values
   */
  public <T> void insertAll(
      String into, String ending, Collection<T> items, Function<T, List<?>> valuesOf) {
    new ManyRows(this, combines).insert(into, ending, items, valuesOf);
  }

  /** Runs a command once for each item, in as few round trips as the driver can. */
  public <T> void batch(String command, Collection<T> items, Function<T, List<?>> valuesOf) {
    if (items.size() <= MAX_WAITING_BATCH) {
      items.forEach(item -> update(command, valuesOf.apply(item).toArray()));
      return;
    }
    flush();
    commandCount++;
    talk(
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(command)) {
            int count = 0;
            long bytes = 0;
            for (T item : items) {
              List<?> values = valuesOf.apply(item);
              if (count == dialect.rowsPerBatch()
                  || (count > 0 && bytes + size(values) > MAX_BATCH_BYTES)) {
                statement.executeBatch();
                activity.progressed();
                count = 0;
                bytes = 0;
              }
              bind(statement, values);
              statement.addBatch();
              count++;
              bytes += size(values);
            }
            statement.executeBatch();
            return count;
          }
        });
  }

  public void insert(String table, Row row) {
    update(
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(table, String.join(", ", row.cells.keySet()), marks(row.cells.size())),
        row.cells.values().toArray());
  }

  /** Sets the cells of {@code changes} in the row that has the cells of {@code key}. */
  public void update(String table, Row changes, Row key) {
    StringJoiner assignments = new StringJoiner(", ");
    List<@Nullable Object> values = new ArrayList<>();
    changes.cells.forEach(
        (column, value) -> {
          if (value instanceof Swap swap) {
            assignments.add("%1$s = CASE WHEN %1$s = ? THEN ? ELSE %1$s END".formatted(column));
            Collections.addAll(values, swap.expected(), swap.next());
          } else {
            assignments.add(column + " = ?");
            values.add(value);
          }
        });
    values.addAll(key.cells.values());
    update(
        "UPDATE %s SET %s WHERE %s = ?"
            .formatted(table, assignments, String.join(" = ? AND ", key.cells.keySet())),
        values.toArray());
  }

  static String marks(int count) {
    return "?" + ", ?".repeat(count - 1);
  }

  private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  /** Column names and their values. */
  public static final class Row {
    private final Map<String, @Nullable Object> cells = new LinkedHashMap<>();

    public Row with(String column, @Nullable Object value) {
      cells.put(column, value);
      return this;
    }

    public long size() {
      return Sql.size(cells.values());
    }

    /** Empties each large cell, and returns a row with only that cell for each. */
    public List<Row> takeLarge() {
      List<Row> large = new ArrayList<>();
      for (Map.Entry<String, @Nullable Object> cell : cells.entrySet()) {
        Object value = cell.getValue();
        if (!isSmall(Collections.singletonList(value))) {
          large.add(new Row().with(cell.getKey(), value));
          cell.setValue(value instanceof byte[] ? new byte[0] : "");
        }
      }
      return large;
    }

    /** Without the cells that the other row has too. */
    public Row changedFrom(Row other) {
      cells.entrySet().removeAll(other.cells.entrySet());
      return this;
    }
  }
}

package dev.skep.metastore.store.jdbc;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Inserts rows in the cheapest way for their number: as one statement, as arrays, or as a batch.
 */
final class ManyRows {
  private static final int MAX_ROWS_AT_ONCE = 64;

  private final Sql sql;
  private final boolean combines;

  ManyRows(Sql sql, boolean combines) {
    this.sql = sql;
    this.combines = combines;
  }

  <T> void insert(String into, String ending, Collection<T> items, Function<T, List<?>> valuesOf) {
    if (items.isEmpty()) {
      return;
    }
    if (sql.dialect == Dialect.POSTGRESQL && items.size() > MAX_ROWS_AT_ONCE) {
      insertArrays(into, ending, items, valuesOf);
      return;
    }
    // No spaces, or a full batch could be too long for MySQL's driver to keep it prepared.
    String row = "(?" + ",?".repeat(valuesOf.apply(items.iterator().next()).size() - 1) + ")";
    String command = "INSERT INTO " + into + " VALUES " + row;
    if (combines && items.size() <= MAX_ROWS_AT_ONCE) {
      Object[] values = items.stream().flatMap(item -> valuesOf.apply(item).stream()).toArray();
      if (Sql.isSmall(Arrays.asList(values))) {
        sql.update(command + (", " + row).repeat(items.size() - 1) + ending, values);
        return;
      }
    }
    sql.batch(command + ending, items, valuesOf);
  }

  /** Sends each column as an array, which for many rows costs both ends less than a batch. */
  private <T> void insertArrays(
      String into, String ending, Collection<T> items, Function<T, List<?>> valuesOf) {
    List<List<?>> rows = new ArrayList<>();
    long bytes = 0;
    for (Iterator<T> left = items.iterator(); left.hasNext(); ) {
      List<?> row = valuesOf.apply(left.next());
      if (Sql.isSmall(row)) {
        rows.add(row);
        bytes += Sql.size(row);
      } else {
        // The driver would copy it several times to make an array.
        sql.update(
            "INSERT INTO " + into + " VALUES (" + Sql.marks(row.size()) + ")" + ending,
            row.toArray());
      }
      if (!rows.isEmpty()
          && (!left.hasNext()
              || rows.size() == sql.dialect.rowsPerBatch()
              || bytes > Sql.MAX_BATCH_BYTES)) {
        sql.update(
            "INSERT INTO "
                + into
                + " SELECT unnest(?)"
                + ", unnest(?)".repeat(row.size() - 1)
                + ending,
            IntStream.range(0, row.size()).mapToObj(place -> column(rows, place)).toArray());
        rows.clear();
        bytes = 0;
      }
    }
  }

  /** An array of the type of its values. Only text may be null in every row. */
  private static Object column(List<List<?>> rows, int place) {
    List<?> cells = rows.stream().map(row -> row.get(place)).toList();
    Class<?> type =
        cells.stream()
            .filter(Objects::nonNull)
            .findFirst()
            .<Class<?>>map(Object::getClass)
            .orElse(String.class);
    return cells.toArray((Object[]) Array.newInstance(type, cells.size()));
  }
}

package dev.skep.flink.dialect;

import dev.skep.flink.format.DdlRows;
import dev.skep.flink.format.Rows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** ADD COLUMNS, REPLACE COLUMNS and CHANGE COLUMN. */
final class AlterColumns {
  private AlterColumns() {}

  static Statement parse(Tokens in, Name name, @Nullable PartitionSpec spec) {
    Consumer<List<FieldSchema>> edit = in.take("CHANGE") ? change(in) : addOrReplace(in);
    if (spec != null) {
      in.refuse("It is for a whole table. Leave out either it or PARTITION.", "CASCADE");
    }
    boolean cascade = in.take("CASCADE");
    if (!cascade) {
      in.take("RESTRICT");
    }
    return Statement.of(
        session -> {
          Table table = session.hiveTable(name, "alter");
          AlterTable.edit(
              session, table, spec, (storage, unused) -> apply(table, storage, edit), cascade);
        });
  }

  private static Consumer<List<FieldSchema>> addOrReplace(Tokens in) {
    boolean replaces = in.next().is("REPLACE");
    if (!in.take("COLUMNS")) {
      throw in.expected(replaces ? "COLUMNS" : "COLUMNS or PARTITION");
    }
    List<FieldSchema> given = in.inParentheses(new ColumnSyntax(in)::plainColumn);
    return columns -> {
      if (replaces) {
        columns.clear();
      }
      columns.addAll(given);
    };
  }

  private static Consumer<List<FieldSchema>> change(Tokens in) {
    in.take("COLUMN");
    String old = in.name("the column's name");
    FieldSchema given = new ColumnSyntax(in).plainColumn();
    boolean isFirst = in.take("FIRST");
    String after = !isFirst && in.take("AFTER") ? in.name("a column's name") : null;
    return columns -> {
      int index = indexOf(old, columns);
      FieldSchema column = given.deepCopy();
      FieldSchema had = columns.remove(index);
      if (!column.isSetComment()) {
        column.setComment(had.getComment());
      }
      columns.add(isFirst ? 0 : after == null ? index : indexOf(after, columns) + 1, column);
    };
  }

  private static int indexOf(String name, List<FieldSchema> columns) {
    int index = names(columns).indexOf(name);
    if (index < 0) {
      throw new ValidationException(
          "There is no column %s among %s. A partition key cannot be changed, nor a column put after one."
              .formatted(name, names(columns)));
    }
    return index;
  }

  private static void apply(
      Table table, StorageDescriptor storage, Consumer<List<FieldSchema>> edit) {
    List<String> had = names(storage.getCols());
    List<FieldSchema> columns = new ArrayList<>(storage.getCols());
    edit.accept(columns);
    List<String> has = names(columns);

    Set<String> taken = new HashSet<>(names(table.getPartitionKeys()));
    for (String name : has) {
      if (!taken.add(name)) {
        throw refused(table, "it already has a column or partition key " + name);
      }
    }
    if (DdlRows.hasSchemaOfItsOwn(table)) {
      throw refused(
          table,
          "they come from Spark's or Avro's schema in its properties. Change them there instead");
    }
    boolean keepsOrder = has.size() >= had.size() && has.subList(0, had.size()).equals(had);
    if (DdlRows.hasFlinksSchema(table)
        && (!keepsOrder || changesAnExpression(table, storage.getCols(), columns))) {
      throw refused(
          table,
          "it was defined in Flink's SQL, with details that this statement would lose. Use Flink's"
              + " ALTER TABLE, after "
              + Tokens.SWITCH_BACK);
    }
    if (storage.getNumBuckets() > 0) {
      Stream.concat(
              storage.getBucketCols().stream(), storage.getSortCols().stream().map(Order::getCol))
          .filter(name -> had.contains(name) && !has.contains(name))
          .findFirst()
          .ifPresent(
              name -> {
                throw refused(table, "it is clustered or sorted by " + name + ", which must stay");
              });
    }
    storage.setCols(columns);
  }

  /**
   * Whether a new column hides a computed one, or one that an expression uses gets another type.
   */
  private static boolean changesAnExpression(
      Table table, List<FieldSchema> had, List<FieldSchema> has) {
    return IntStream.range(0, has.size())
        .filter(i -> i >= had.size() || !had.get(i).getType().equals(has.get(i).getType()))
        .anyMatch(i -> DdlRows.isInAnExpression(table, has.get(i).getName()));
  }

  private static ValidationException refused(Table table, String reason) {
    return new ValidationException(
        "Cannot change the columns of %s: %s.".formatted(Rows.name(table), reason));
  }

  private static List<String> names(List<FieldSchema> columns) {
    return columns.stream().map(FieldSchema::getName).toList();
  }
}

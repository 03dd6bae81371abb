package dev.skep.flink.connector;

import static dev.skep.flink.format.Rows.lower;

import dev.skep.flink.files.NestedValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.connector.file.src.util.RecordMapperWrapperRecordIterator.RecordMapper;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * A projection that takes fields out of rows.
 *
 * @param columns the whole columns that hold them
 * @param paths for each value, its column's position among those, and then each field's
 */
record NestedFields(RowType columns, List<List<Integer>> paths) implements Serializable {
  /** From the planner's paths into all of a table's columns. */
  static NestedFields of(RowType table, int[][] projection) {
    List<RowType.RowField> columns = new ArrayList<>();
    List<List<Integer>> paths = new ArrayList<>();
    for (int[] given : projection) {
      RowType.RowField column = table.getFields().get(given[0]);
      if (!columns.contains(column)) {
        columns.add(column);
      }
      List<Integer> path = new ArrayList<>(List.of(columns.indexOf(column)));
      for (int i = 1; i < given.length; i++) {
        path.add(given[i]);
      }
      paths.add(path);
    }
    return new NestedFields(new RowType(false, columns), paths);
  }

  /** The planner takes a NOT NULL field for one that has a value even where its row is null. */
  static boolean canBePicked(LogicalType type) {
    return !(type instanceof RowType row)
        || row.getChildren().stream().allMatch(field -> field.isNullable() && canBePicked(field));
  }

  /**
   * The paths by name, for {@code Needs}.
   *
   * @param whole the columns to read whole in any case
   */
  Set<List<String>> fields(Set<String> whole) {
    List<List<String>> named = paths.stream().map(this::names).toList();
    Set<List<String>> fields = new HashSet<>(named);
    fields.removeIf(path -> whole.contains(path.get(0)) || named.contains(path.subList(0, 1)));
    return fields;
  }

  List<String> names(List<Integer> path) {
    List<String> names = new ArrayList<>();
    LogicalType type = columns;
    for (int position : path) {
      names.add(lower(((RowType) type).getFieldNames().get(position)));
      type = type.getChildren().get(position);
    }
    return names;
  }

  /** It gives the same row each time, with other values. */
  RecordMapper<RowData, RowData> picker() {
    RowData.FieldGetter[] getters =
        paths.stream().map(path -> getter(columns, path)).toArray(RowData.FieldGetter[]::new);
    GenericRowData picked = new GenericRowData(getters.length);
    return row -> {
      for (int i = 0; i < getters.length; i++) {
        picked.setField(i, getters[i].getFieldOrNull(row));
      }
      return picked;
    };
  }

  private static RowData.FieldGetter getter(LogicalType row, List<Integer> path) {
    int position = path.get(0);
    LogicalType type = row.getChildren().get(position);
    if (path.size() == 1) {
      return NestedValues.getter(type, position);
    }
    RowData.FieldGetter inner = getter(type, path.subList(1, path.size()));
    int size = type.getChildren().size();
    return outer ->
        outer.isNullAt(position) ? null : inner.getFieldOrNull(outer.getRow(position, size));
  }
}

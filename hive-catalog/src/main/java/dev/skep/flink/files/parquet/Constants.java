package dev.skep.flink.files.parquet;

import dev.skep.flink.files.NestedValues;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Fills the cells of a column or a field that is not read, and which therefore never change. */
final class Constants {
  private Constants() {}

  /** Appends the value until there are this many cells. */
  static void fill(Cells cells, int count, @Nullable Object value) {
    cells.reserve(count);
    while (cells.size < count) {
      add(cells, value);
    }
  }

  private static void add(Cells cells, @Nullable Object value) {
    int at = cells.size++;
    cells.reserve(cells.size);
    cells.hasNulls |= value == null;
    cells.nulls[at] = value == null;
    if (value instanceof ArrayData array) {
      cells.words[at] = addAll(cells.children[0], array);
    } else if (value instanceof MapData map) {
      addAll(cells.children[0], map.keyArray());
      cells.words[at] = addAll(cells.children[1], map.valueArray());
    } else if (value instanceof RowData row) {
      for (int i = 0; i < cells.children.length; i++) {
        Cells field = cells.children[i];
        // A null row has left its fields without a cell.
        fill(field, at, null);
        add(field, NestedValues.getter(field.type, i).getFieldOrNull(row));
      }
    } else if (value != null) {
      cells.set(at, value);
    }
  }

  /** Gives the slice of the new cells. */
  private static long addAll(Cells cells, ArrayData array) {
    for (int i = 0; i < array.size(); i++) {
      add(cells, NestedValues.element(array, i, cells.type));
    }
    return Cells.slice(cells.size - array.size(), array.size());
  }
}

package dev.skep.flink.files;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;

/** Makes Flink's arrays and unions, and takes values out of its rows, arrays and maps. */
public final class NestedValues {
  private NestedValues() {}

  /** Flink hands an array's elements to a function as they are, so they need their own class. */
  public static Function<List<@Nullable Object>, ArrayData> arrays(LogicalType element) {
    Object[] none =
        (Object[]) Array.newInstance(LogicalTypeUtils.toInternalConversionClass(element), 0);
    return elements -> new GenericArrayData(elements.toArray(none));
  }

  /** Whether a type, in a column that has a union, is how Flink sees that union. */
  public static boolean isUnion(LogicalType type) {
    return type instanceof RowType row
        && row.getFieldNames().indexOf("tag") == 0
        && row.getFieldNames().indexOf("field0") == 1;
  }

  /** As Flink sees a union: which member is set, then one field for each. */
  public static RowData union(int tag, @Nullable Object member, int fields) {
    GenericRowData row = new GenericRowData(fields);
    row.setField(0, (byte) tag);
    row.setField(tag + 1, member);
    return row;
  }

  /** A getter that sees a null whatever the type promises. */
  public static RowData.FieldGetter getter(LogicalType type, int position) {
    return RowData.createFieldGetter(type.copy(true), position);
  }

  public static @Nullable Object element(ArrayData array, int position, LogicalType type) {
    return ArrayData.createElementGetter(type.copy(true)).getElementOrNull(array, position);
  }

  public static Object key(ArrayData keys, int position, LogicalType type) {
    return requireNonNull(
        element(keys, position, type),
        "A map has a null key, which a Hive table cannot hold. Filter such keys out.");
  }
}

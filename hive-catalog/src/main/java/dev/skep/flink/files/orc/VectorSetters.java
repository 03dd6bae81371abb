package dev.skep.flink.files.orc;

import dev.skep.flink.files.NestedValues;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.jspecify.annotations.Nullable;

/** Copies Flink's values into ORC's vectors. */
final class VectorSetters {
  /** Puts a value at an index of one vector. */
  interface Setter {
    void set(int at, Object value);
  }

  private VectorSetters() {}

  /** Puts the fields of a row into a vector each. */
  static Setter fields(ColumnVector[] vectors, List<LogicalType> types) {
    RowData.FieldGetter[] getters = new RowData.FieldGetter[vectors.length];
    Setter[] setters = new Setter[vectors.length];
    Arrays.setAll(getters, i -> NestedValues.getter(types.get(i), i));
    Arrays.setAll(setters, i -> setter(vectors[i], types.get(i)));
    return (at, row) -> {
      for (int i = 0; i < vectors.length; i++) {
        set(vectors[i], setters[i], at, getters[i].getFieldOrNull((RowData) row));
      }
    };
  }

  private static void set(ColumnVector vector, Setter setter, int at, @Nullable Object value) {
    if (value == null) {
      vector.noNulls = false;
      vector.isNull[at] = true;
    } else {
      setter.set(at, value);
    }
  }

  private static Setter setter(ColumnVector vector, LogicalType type) {
    List<LogicalType> parts = type.getChildren();
    if (vector instanceof DateColumnVector dates) {
      dates.setUsingProlepticCalendar(true);
    }
    if (vector instanceof LongColumnVector longs) {
      return (at, value) ->
          longs.vector[at] =
              value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue();
    }
    if (vector instanceof DoubleColumnVector doubles) {
      return (at, value) -> doubles.vector[at] = ((Number) value).doubleValue();
    }
    if (vector instanceof BytesColumnVector bytes) {
      return (at, value) ->
          bytes.setVal(at, value instanceof StringData text ? text.toBytes() : (byte[]) value);
    }
    if (vector instanceof DecimalColumnVector decimals) {
      return (at, value) ->
          decimals.set(at, HiveDecimal.create(((DecimalData) value).toBigDecimal()));
    }
    if (vector instanceof TimestampColumnVector times) {
      times.setUsingProlepticCalendar(true);
      times.setIsUTC(true);
      return (at, value) -> {
        TimestampData time = (TimestampData) value;
        times.time[at] = time.getMillisecond();
        times.nanos[at] =
            Math.floorMod(time.getMillisecond(), 1000) * 1_000_000 + time.getNanoOfMillisecond();
      };
    }
    if (vector instanceof ListColumnVector list) {
      Setter elements = elements(list.child, parts.get(0));
      return (at, value) -> elements.set(reserve(list, at, ((ArrayData) value).size()), value);
    }
    if (vector instanceof MapColumnVector entries) {
      Setter keys = elements(entries.keys, parts.get(0));
      Setter values = elements(entries.values, parts.get(1));
      return (at, value) -> {
        MapData map = (MapData) value;
        ArrayData keyArray = map.keyArray();
        for (int i = 0; i < map.size(); i++) {
          if (keyArray.isNullAt(i)) {
            NestedValues.key(keyArray, i, parts.get(0)); // It refuses.
          }
        }
        int start = reserve(entries, at, map.size());
        keys.set(start, keyArray);
        values.set(start, map.valueArray());
      };
    }
    return fields(((StructColumnVector) vector).fields, parts);
  }

  /** Puts all the elements of an array, from an index on. */
  private static Setter elements(ColumnVector vector, LogicalType type) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    Setter setter = setter(vector, type);
    return (start, value) -> {
      ArrayData array = (ArrayData) value;
      if (vector.isNull.length < start + array.size()) {
        vector.ensureSize(2 * (start + array.size()), true);
      }
      for (int i = 0; i < array.size(); i++) {
        set(vector, setter, start + i, getter.getElementOrNull(array, i));
      }
    };
  }

  /** Returns where a row's elements start. */
  private static int reserve(MultiValuedColumnVector vector, int at, int count) {
    int start = vector.childCount;
    vector.offsets[at] = start;
    vector.lengths[at] = count;
    vector.childCount += count;
    return start;
  }
}

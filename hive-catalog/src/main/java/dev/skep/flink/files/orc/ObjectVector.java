package dev.skep.flink.files.orc;

import static java.util.Objects.requireNonNull;

import dev.skep.flink.files.NestedValues;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.columnar.ColumnarRowData;
import org.apache.flink.table.data.columnar.vector.VectorizedColumnBatch;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Values that the file does not hold as Flink needs them: converted ones, or a constant. */
final class ObjectVector implements FlinkVector {
  private final @Nullable FlinkVector source;
  private final IntFunction<@Nullable Object> conversion;
  private final int mask;
  private @Nullable Object[] values = new Object[1];

  /** The conversion gives Flink's value for an index at which the source is not null. */
  ObjectVector(FlinkVector source, IntFunction<@Nullable Object> conversion) {
    this.source = source;
    this.conversion = conversion;
    mask = -1;
  }

  /** The same value in every row. */
  ObjectVector(@Nullable Object value, LogicalType type) {
    source = null;
    conversion = unused -> value;
    mask = 0;
    values[0] = value instanceof RowData row ? columnar(row, type.getChildren()) : value;
  }

  private static ColumnarRowData columnar(RowData row, List<LogicalType> types) {
    FlinkVector[] fields = new FlinkVector[types.size()];
    Arrays.setAll(
        fields,
        i ->
            new ObjectVector(
                NestedValues.getter(types.get(i), i).getFieldOrNull(row), types.get(i)));
    return new ColumnarRowData(new VectorizedColumnBatch(fields));
  }

  @Override
  public void load(int count) {
    if (source != null) {
      source.load(count);
      if (values.length < count) {
        values = new Object[count];
      }
      for (int i = 0; i < count; i++) {
        values[i] = source.isNullAt(i) ? null : conversion.apply(i);
      }
    }
  }

  private Object get(int i) {
    return requireNonNull(values[i & mask]);
  }

  @Override
  public boolean isNullAt(int i) {
    return values[i & mask] == null;
  }

  @Override
  public boolean getBoolean(int i) {
    return (Boolean) get(i);
  }

  @Override
  public byte getByte(int i) {
    return (Byte) get(i);
  }

  @Override
  public short getShort(int i) {
    return (Short) get(i);
  }

  @Override
  public int getInt(int i) {
    return (Integer) get(i);
  }

  @Override
  public long getLong(int i) {
    return (Long) get(i);
  }

  @Override
  public float getFloat(int i) {
    return (Float) get(i);
  }

  @Override
  public double getDouble(int i) {
    return (Double) get(i);
  }

  @Override
  public ArrayData getArray(int i) {
    return (ArrayData) get(i);
  }

  @Override
  public MapData getMap(int i) {
    return (MapData) get(i);
  }

  @Override
  public ColumnarRowData getRow(int i) {
    return (ColumnarRowData) get(i);
  }

  @Override
  public DecimalData getDecimal(int i, int precision, int scale) {
    return (DecimalData) get(i);
  }

  @Override
  public TimestampData getTimestamp(int i, int precision) {
    return (TimestampData) get(i);
  }

  @Override
  public Bytes getBytes(int i) {
    byte[] bytes = get(i) instanceof StringData text ? text.toBytes() : (byte[]) get(i);
    return new Bytes(bytes, 0, bytes.length);
  }
}

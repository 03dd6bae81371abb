package dev.skep.flink.files;

import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/** For the formats whose row is a list of strings. */
public final class FlatColumns {
  private FlatColumns() {}

  /**
   * Where each wanted column is in the list. Fails for a type that has no form as a string.
   *
   * @param format its name, to start a sentence
   */
  public static int[] positions(FileColumns columns, String format) {
    for (RowType.RowField column : columns.wanted().getFields()) {
      if (column
          .getType()
          .isAnyOf(LogicalTypeFamily.CONSTRUCTED, LogicalTypeFamily.BINARY_STRING)) {
        throw new ValidationException(
            "%s cannot hold the column %s, which is %s. Make it a STRING."
                .formatted(format, column.getName(), column.getType().asSummaryString()));
      }
    }
    return columns.wanted().getFieldNames().stream().mapToInt(columns.all()::indexOf).toArray();
  }

  public static RowData.FieldGetter[] getters(FileColumns columns) {
    RowType type = columns.wanted();
    return IntStream.range(0, type.getFieldCount())
        .mapToObj(i -> NestedValues.getter(type.getTypeAt(i), i))
        .toArray(RowData.FieldGetter[]::new);
  }

  public static void requireOneLine(String text, String column) throws IOException {
    if (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0) {
      throw new IOException(
          "A value of the column %s has a line end, which would break its row in two. Use JSON, Parquet or ORC."
              .formatted(column));
    }
  }
}

package dev.skep.flink.connector;

import dev.skep.flink.files.Batches;
import dev.skep.flink.files.FileColumns;
import dev.skep.flink.files.Layout;
import dev.skep.flink.files.Needs;
import dev.skep.flink.files.Values;
import dev.skep.flink.format.Rows;
import dev.skep.thrift.PartitionEscapes;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.RecordMapperWrapperRecordIterator;
import org.apache.flink.connector.file.table.EnrichedRowData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a split in its own directory's format, and adds its partition's values.
 *
 * @param keys the table's partition keys
 * @param only the layout of every split, if their ids do not say; the partition's values are then
 *     null
 * @param nested the fields to take out of the columns; null if the columns are what is produced
 */
record RowFormat(
    RowType produced,
    FileColumns fileColumns,
    List<String> keys,
    @Nullable Layout only,
    Needs needs,
    @Nullable NestedFields nested)
    implements BulkFormat<RowData, FileSourceSplit> {
  /** For every row, with whole columns. */
  RowFormat(RowType produced, FileColumns fileColumns, List<String> keys, @Nullable Layout only) {
    this(produced, fileColumns, keys, only, Needs.ALL, null);
  }

  @Override
  public Reader<RowData> createReader(Configuration unused, FileSourceSplit split)
      throws IOException {
    return nested == null
        ? checked(split, produced)
        : RecordMapperWrapperRecordIterator.wrapReader(
            checked(split, nested.columns()), nested.picker());
  }

  private Reader<RowData> checked(FileSourceSplit split, RowType columns) throws IOException {
    int[] required =
        IntStream.range(0, columns.getFieldCount())
            .filter(i -> !columns.getTypeAt(i).isNullable())
            .toArray();
    // A compaction copies files that its own job wrote, and gets no partition values.
    if (required.length == 0 || only != null) {
      return open(split, columns);
    }
    // Flink's code does not look for a null there, and would make a value up.
    return RecordMapperWrapperRecordIterator.wrapReader(
        open(split, columns),
        row -> {
          for (int i : required) {
            if (row.isNullAt(i)) {
              throw new IllegalStateException(
                  "The column %s is NOT NULL, but a row of %s has no value for it. Make the column nullable with ALTER TABLE ... MODIFY."
                      .formatted(columns.getFieldNames().get(i), split.path()));
            }
          }
          return row;
        });
  }

  private Reader<RowData> open(FileSourceSplit split, RowType columns) throws IOException {
    Directory directory = only == null ? Directory.of(split) : new Directory("", only, List.of());
    Reader<RowData> file;
    try {
      file = directory.layout().read(split, fileColumns, needs);
    } catch (IOException | RuntimeException e) {
      throw Batches.failure(
          "Cannot open %s as %s: %s"
              .formatted(split.path(), directory.layout().kind(), e.getMessage()),
          e);
    }
    List<String> names = columns.getFieldNames().stream().map(Rows::lower).toList();
    if (names.equals(fileColumns.wanted().getFieldNames())) {
      return file;
    }
    GenericRowData values = new GenericRowData(keys.size());
    for (int i = 0; i < directory.values().size(); i++) {
      String value = directory.values().get(i);
      int position = names.indexOf(keys.get(i));
      if (position >= 0 && !value.equals(PartitionEscapes.NULL_VALUE)) {
        values.setField(
            i, Values.ofPartition(value, columns.getTypeAt(position), fileColumns.zone()));
      }
    }
    EnrichedRowData row =
        EnrichedRowData.from(values, names, fileColumns.wanted().getFieldNames(), keys);
    return RecordMapperWrapperRecordIterator.wrapReader(file, row::replaceMutableRow);
  }

  @Override
  public Reader<RowData> restoreReader(Configuration config, FileSourceSplit split)
      throws IOException {
    return createReader(config, split);
  }

  @Override
  public boolean isSplittable() {
    return true;
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(produced);
  }
}

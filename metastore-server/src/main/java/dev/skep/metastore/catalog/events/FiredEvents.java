package dev.skep.metastore.catalog.events;

import static dev.skep.metastore.catalog.events.Message.json;

import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.InsertEventRequestData;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Builds the events that clients fire, which go with no change of a row. */
public final class FiredEvents {
  private FiredEvents() {}

  /** That a client has written files. Each is its URI, checksum, backup root and subdirectory. */
  public static NotificationEvent insert(
      StoredTable table, @Nullable StoredPartition partition, InsertEventRequestData data) {
    List<String> files =
        IntStream.range(0, data.getFilesAddedSize())
            .mapToObj(
                i ->
                    String.join(
                        "#",
                        data.getFilesAdded().get(i),
                        i < data.getFilesAddedChecksumSize()
                            ? data.getFilesAddedChecksum().get(i)
                            : "",
                        "",
                        i < data.getSubDirectoryListSize()
                            ? data.getSubDirectoryList().get(i)
                            : ""))
            .toList();
    // Hive takes a client that does not say for one that replaced the files.
    return Message.about("INSERT", table)
        .with("ptnObjJson", partition == null ? null : json(partition.definition()))
        .with("replace", String.valueOf(!data.isSetReplace() || data.isReplace()))
        .with("files", files)
        .toEvent();
  }

  /**
   * That a client wants others to read a table or a partition again.
   *
   * @param marks parameters for the event's table alone, by which Impala knows its own events
   */
  public static NotificationEvent reload(
      StoredTable table,
      @Nullable StoredPartition partition,
      boolean isRefresh,
      Map<String, String> marks) {
    Table marked = table.definition();
    marked.getParameters().putAll(marks);
    return new Message("RELOAD", table.name())
        .with("db", table.name().database().database())
        .with("table", table.name().table())
        .with("tableObjJson", json(marked))
        .with("ptnObjJson", partition == null ? null : json(partition.definition()))
        .with("refreshEvent", String.valueOf(isRefresh))
        .toEvent();
  }
}

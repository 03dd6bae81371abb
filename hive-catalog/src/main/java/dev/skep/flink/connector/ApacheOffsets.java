package dev.skep.flink.connector;

import dev.skep.thrift.client.MetastoreClient;
import dev.skep.thrift.client.PartitionClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Reads how far a job of Apache's connector had come. It stores the highest name or time that it
 * has met, and the partitions of its last look, and takes no partition below that offset.
 */
record ApacheOffsets(PartitionSelection selection) {
  /** The names of the partitions that the job would not have taken any more. */
  Set<String> partitionsRead(DataInputViewStreamWrapper in) throws IOException {
    Object offset = offset(in);
    List<List<String>> lastValues = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      lastValues.add(new ListSerializer<>(StringSerializer.INSTANCE).deserialize(in));
    }
    return selection
        .link()
        .call(
            (client, row) -> {
              Set<String> last = new HashSet<>();
              lastValues.forEach(values -> last.add(PartitionClient.name(row, values)));
              Set<String> read = new HashSet<>(last);
              read.addAll(below(offset, last, client, row));
              return read;
            });
  }

  /** A string or a number in Java's serialization. The filter lets no other class be made. */
  private static Object offset(InputStream bytes) throws IOException {
    ObjectInputStream in = new ObjectInputStream(bytes);
    in.setObjectInputFilter(
        ObjectInputFilter.Config.createFilter(
            "java.lang.Long;java.lang.Number;java.lang.String;!*"));
    try {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("The savepoint is not of a streaming read of a Hive table.", e);
    }
  }

  /**
   * The names of the partitions below the offset.
   *
   * @param last the partitions of the job's last look, by which a wrong time zone shows
   */
  private List<String> below(Object offset, Set<String> last, MetastoreClient client, Table row)
      throws IOException {
    List<String> names = PartitionSelection.allNames(client, row);
    if (!(offset instanceof Long millis)) {
      return names.stream().filter(name -> name.compareTo(offset.toString()) < 0).toList();
    }
    // It counts from the clock on the wall, as if that showed UTC.
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
    return switch (selection.options().get(HiveOptions.ORDER)) {
      case PARTITION_TIME -> {
        PartitionOrder order = new PartitionOrder(row, selection.options(), selection.zone());
        yield names.stream()
            .filter(name -> order.time(name).filter(time::isAfter).isPresent())
            .toList();
      }
      case CREATE_TIME -> {
        List<String> earlier =
            changedBefore(time, row, List.copyOf(client.partitions.byNames(row, names).values()));
        // The offset is the time of one of the last, and a directory's time does not go back.
        if (!last.isEmpty() && earlier.containsAll(last)) {
          throw new IOException(
              "Apache's connector took this savepoint of %s in a time zone east of this JVM's, %s, so new partitions would be skipped. Start Flink with that job's zone in -Duser.timezone."
                  .formatted(selection.link(), ZoneId.systemDefault()));
        }
        yield earlier;
      }
      case PARTITION_NAME ->
          throw new IOException(
              "Apache's connector took this savepoint while it read %s in an order by time. Set '%s' as that job had it."
                  .formatted(selection.link(), HiveOptions.ORDER.key()));
    };
  }

  /** To Apache's connector, a partition was created when its directory last changed. */
  private static List<String> changedBefore(
      LocalDateTime time, Table row, List<Partition> partitions) throws IOException {
    List<Boolean> areEarlier =
        FileWork.map(
            partitions,
            partition -> {
              Path path = new Path(partition.getSd().getLocation());
              FileSystem system = path.getFileSystem();
              return system.exists(path)
                  && LocalDateTime.ofInstant(
                          Instant.ofEpochMilli(system.getFileStatus(path).getModificationTime()),
                          ZoneId.systemDefault())
                      .isBefore(time);
            });
    return IntStream.range(0, partitions.size())
        .filter(areEarlier::get)
        .mapToObj(i -> PartitionClient.name(row, partitions.get(i).getValues()))
        .toList();
  }
}

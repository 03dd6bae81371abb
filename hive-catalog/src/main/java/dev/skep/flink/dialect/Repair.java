package dev.skep.flink.dialect;

import dev.skep.flink.format.Rows;
import dev.skep.thrift.PartitionEscapes;
import dev.skep.thrift.client.PartitionClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * MSCK: compares a table's partitions with its directories, and has a row for each difference. It
 * lists the files itself, since Apache's metastore has no call for that.
 */
record Repair(Name name, boolean adds, boolean drops) implements Statement {
  private static final int PARTITIONS_PER_CALL = 500;

  static Statement parse(Tokens in) {
    boolean repairs = in.take("REPAIR");
    in.expect("TABLE");
    Name name = in.qualifiedName("the table's name");
    boolean adds = !in.sees("DROP");
    boolean drops = in.sees("DROP", "SYNC");
    if (in.take("ADD", "DROP", "SYNC")) {
      in.expect("PARTITIONS");
    }
    in.refuse("Repair the whole table, or use ALTER TABLE.", "PARTITION", "(");
    return new Repair(name, repairs && adds, repairs && drops);
  }

  @Override
  public TableResultInternal run(Session session) {
    Table table = session.hiveTable(name, "repair");
    List<List<String>> report = new ArrayList<>();
    if (!table.getPartitionKeys().isEmpty()) {
      try {
        compare(session, table, report);
      } catch (IOException e) {
        throw new ValidationException(
            "Cannot list the directories of %s: %s. No partition was changed."
                .formatted(Rows.name(table), e.getMessage()));
      }
    }
    return Statement.rows(report, "partition", "result");
  }

  private void compare(Session session, Table table, List<List<String>> report) throws IOException {
    Map<String, Partition> stored = new TreeMap<>(session.client.partitions.all(table));
    Map<Path, List<String>> directories = new LinkedHashMap<>();
    Path root = new Path(table.getSd().getLocation());
    if (root.getFileSystem().exists(root)) {
      walk(table, root, List.of(), directories, report);
    }
    Map<String, Partition> gone = new LinkedHashMap<>();
    for (Map.Entry<String, Partition> each : stored.entrySet()) {
      Path location = new Path(each.getValue().getSd().getLocation());
      if (directories.remove(location) == null && !location.getFileSystem().exists(location)) {
        gone.put(each.getKey(), each.getValue());
      }
    }

    Set<String> taken = new HashSet<>(stored.keySet());
    gone.forEach(
        (partition, row) -> {
          if (drops) {
            session.client.partitions.drop(table, row);
            taken.remove(partition);
          }
          report.add(List.of(partition, drops ? "dropped" : "has no directory"));
        });
    Map<String, Partition> found = new LinkedHashMap<>();
    directories.forEach(
        (directory, values) -> {
          String partition = PartitionClient.name(table, values);
          if (taken.add(partition)) {
            Partition row = Rows.partition(table, values);
            row.getSd().setLocation(directory.toString());
            found.put(partition, row);
            report.add(List.of(partition, adds ? "added" : "not in the metastore"));
          } else {
            report.add(skipped(directory, partition + " has another location"));
          }
        });
    if (adds) {
      add(session, table, found);
    }
  }

  private static void add(Session session, Table table, Map<String, Partition> found) {
    for (List<Map.Entry<String, Partition>> batch :
        PartitionClient.batches(List.copyOf(found.entrySet()), PARTITIONS_PER_CALL)) {
      Map<String, Partition> rows = new LinkedHashMap<>();
      batch.forEach(row -> rows.put(row.getKey(), row.getValue()));
      PartitionStatements.addAbsent(session, table, rows, true);
    }
  }

  private static void walk(
      Table table,
      Path directory,
      List<String> values,
      Map<Path, List<String>> found,
      List<List<String>> report)
      throws IOException {
    if (values.size() == table.getPartitionKeysSize()) {
      found.put(directory, values);
      return;
    }
    FieldSchema key = table.getPartitionKeys().get(values.size());
    FileStatus[] entries = directory.getFileSystem().listStatus(directory);
    if (entries == null) {
      throw new IOException(directory + " is gone, or may not be read");
    }
    Arrays.sort(entries, Comparator.comparing(entry -> entry.getPath().getName()));
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      Path path = new Path(directory + "/" + name);
      Optional<String> value = entry.isDir() ? value(key, name) : Optional.empty();
      if (value.isPresent()) {
        List<String> longer = new ArrayList<>(values);
        longer.add(value.get());
        walk(table, path, longer, found, report);
      } else if (!name.startsWith("_") && !name.startsWith(".")) {
        report.add(
            skipped(
                path,
                "it is not a directory named %s=VALUE, with a value of type %s"
                    .formatted(key.getName(), key.getType())));
      }
    }
  }

  private static Optional<String> value(FieldSchema key, String directory) {
    String[] pair = directory.split("=", 2);
    return pair.length == 2
            && !pair[1].isEmpty()
            && PartitionEscapes.unescape(pair[0]).equalsIgnoreCase(key.getName())
        ? PartitionValues.normal(key, PartitionEscapes.unescape(pair[1]))
        : Optional.empty();
  }

  private static List<String> skipped(Path path, String reason) {
    return List.of(path.toString(), "skipped: " + reason);
  }
}

package dev.skep.metastore.store.rows;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Descriptor;
import dev.skep.metastore.store.format.DirectoryClaim;
import dev.skep.metastore.store.format.Ids;
import dev.skep.metastore.store.format.PartitionRow;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.jspecify.annotations.Nullable;

/** Collects changes to the partitions of a table that is locked, and writes them as one version. */
public final class PartitionEdit {
  /** Beyond this, a body and its projection might not fit one of MySQL's packets together. */
  private static final int LARGE_BYTES = 128 << 10;

  private record Addition(
      PartitionRow row,
      int createTime,
      int lastAccessTime,
      List<String> values,
      Map<String, String> parameters) {
    boolean isLarge() {
      return row.body.length > LARGE_BYTES;
    }
  }

  private static final class Uses {
    long all;
    long custom;
  }

  private final Sql sql;
  private final Packets packets;
  private final StoredTable table;
  private final DescriptorRows descriptorRows;
  private final Map<StorageDescriptor, Descriptor> descriptors = new HashMap<>();
  private final Set<Long> seen = new HashSet<>();
  private final List<PartitionRow> removed = new ArrayList<>();
  private final List<Addition> added = new ArrayList<>();

  /** Counted on from a random start, so that a batch touches few pages of each index by id. */
  private long lastId = Ids.next() / 2;

  PartitionEdit(Sql sql, StoredTable table) {
    this.sql = sql;
    packets = new Packets(sql);
    this.table = table;
    descriptorRows = new DescriptorRows(sql, table.id());
  }

  public StoredPartition add(String name, Partition partition) {
    return add(++lastId, name, partition, true);
  }

  /** The partition keeps its id, even under another name. */
  public StoredPartition replace(StoredPartition before, String name, Partition after) {
    remove(before);
    if (seen.add(before.descriptor().id)
        && String.valueOf(before.descriptor().prefix).equals(String.valueOf(table.location()))) {
      // It most likely stays, and then need not be looked up.
      descriptors.putIfAbsent(before.descriptor().storage(), before.descriptor());
    }
    return add(before.row.id, name, after, false);
  }

  public void remove(StoredPartition partition) {
    removed.add(partition.row);
  }

  private StoredPartition add(long id, String name, Partition partition, boolean isNew) {
    StorageDescriptor storage = partition.getSd();
    String location = storage.getLocation();
    // Looked up in place, not on a copy: a batch has thousands, and nearly all are equal.
    storage.unsetLocation();
    Descriptor descriptor = descriptors.get(storage);
    if (descriptor == null) {
      descriptor = descriptorRows.obtain(table.location(), storage);
      descriptors.put(storage.deepCopy(), descriptor);
    }
    storage.setLocation(location);

    Partition bare = new Partition();
    bare.setValues(partition.getValues());
    bare.setCreateTime(partition.getCreateTime());
    bare.setLastAccessTime(partition.getLastAccessTime());
    bare.setParameters(partition.getParameters());
    PartitionRow row =
        new PartitionRow(
            id,
            Ids.next(),
            name,
            descriptor.id,
            PartitionRow.place(descriptor.prefix, name, location),
            isNew
                ? packets.encodeNew(bare, "partition", name)
                : packets.encode(bare, "partition", name));
    added.add(
        new Addition(
            row,
            partition.getCreateTime(),
            partition.getLastAccessTime(),
            partition.getValues(),
            partition.getParameters()));
    return new StoredPartition(table.name(), row, descriptor);
  }

  public void write() {
    List<PartitionRow> addedRows = Lazy.map(added, Addition::row);
    CustomPlaces customPlaces = new CustomPlaces(sql, table);
    customPlaces.change(removed, addedRows);
    sql.batch(
        "DELETE FROM skep_partitions WHERE table_id = ? AND name_digest = ?",
        removed,
        row -> List.of(table.id(), Codec.digest(row.name)));
    insertRows();
    ClaimRows claims = new ClaimRows(sql);
    claims.release(removed.stream().filter(PartitionRow::isAbsolute).map(row -> row.id).toList());
    claims.add(
        addedRows.stream()
            .filter(PartitionRow::isAbsolute)
            .map(
                row ->
                    new DirectoryClaim(
                        row.id,
                        DirectoryClaim.Kind.PARTITION,
                        table.id(),
                        Location.of(requireNonNull(row.place))))
            .toList());

    Map<Long, Uses> uses = new HashMap<>();
    count(uses, removed, -1);
    count(uses, addedRows, 1);
    uses.forEach((id, change) -> descriptorRows.count(id, change.all, change.custom));

    List<String> names =
        Stream.concat(removed.stream(), addedRows.stream())
            .map(row -> row.name)
            .distinct()
            .toList();
    if (!names.isEmpty()) {
      long stamp = Ids.next();
      customPlaces.followStamp(new PartitionLog(sql, table.id()).append(names, stamp), stamp);
    }
  }

  private void insertRows() {
    Projection projection = new Projection(sql);
    sql.insertAll(
        "skep_partitions (table_id, name_digest, id, stamp, name, descriptor_id, location, body,"
            + " create_time, last_access_time, key_values, parameter_keys, parameter_values)",
        "",
        added,
        addition -> {
          PartitionRow row = addition.row();
          List<@Nullable Object> values = new ArrayList<>(13);
          Collections.addAll(
              values,
              table.id(),
              Codec.digest(row.name),
              row.id,
              row.stamp,
              row.name,
              row.descriptorId,
              row.place,
              row.body,
              addition.createTime(),
              addition.lastAccessTime());
          values.addAll(
              addition.isLarge()
                  ? Collections.nCopies(3, null)
                  : projection.ofPartition(addition.values(), addition.parameters()));
          return values;
        });
    projection.updatePartitions(
        table.id(),
        added.stream()
            .filter(Addition::isLarge)
            .map(Addition::row)
            .map(row -> Map.entry(Codec.digest(row.name), row.body))
            .toList());
  }

  private static void count(Map<Long, Uses> uses, List<PartitionRow> rows, int step) {
    for (PartitionRow row : rows) {
      Uses counts = uses.computeIfAbsent(row.descriptorId, id -> new Uses());
      counts.all += step;
      counts.custom += row.isCustom() ? step : 0;
    }
  }
}

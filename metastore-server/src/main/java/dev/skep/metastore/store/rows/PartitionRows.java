package dev.skep.metastore.store.rows;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.Descriptor;
import dev.skep.metastore.store.format.PartitionRow;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.LargeRows;
import dev.skep.metastore.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the partitions of one table from the database. */
public final class PartitionRows {
  private static final int BYTES_PER_LISTED = 80;
  private static final String OF_TABLE = " FROM skep_partitions WHERE table_id = ?";
  private static final String LIST = "SELECT name, stamp, id" + OF_TABLE;
  private static final String SELECT =
      "SELECT id, stamp, name, descriptor_id, location, body" + OF_TABLE;

  private final Sql sql;
  private final StoredTable table;

  public PartitionRows(Sql sql, StoredTable table) {
    this.sql = sql;
    this.table = table;
  }

  /** Those of these names that exist, by name. */
  public Map<String, StoredPartition> find(Collection<String> names) {
    List<PartitionRow> rows = rows(names);
    Map<Long, Descriptor> descriptors =
        byId(
            new DescriptorRows(sql, table.id())
                .withIds(rows.stream().map(row -> row.descriptorId).collect(Collectors.toSet())));
    Map<String, StoredPartition> found = new TreeMap<>();
    rows.forEach(row -> found.put(row.name, join(table, row, descriptors)));
    return found;
  }

  /**
   * Those whose names have this start, by name. No index of the database finds them, so it scans
   * unless the log leads from a cached index to the present. That index must hold all its blocks.
   */
  public Map<String, StoredPartition> startingWith(String start, @Nullable PartitionIndex known) {
    Optional<Set<String>> changed =
        known == null ? Optional.empty() : new PartitionLog(sql, table.id()).since(known.outline);
    Stream<String> names =
        known != null && changed.isPresent()
            ? Stream.concat(
                known.select(PartitionIndex.Test.ALL, Long.MAX_VALUE).stream()
                    .map(PartitionIndex.Entry::name),
                changed.get().stream())
            : allListed().stream().map(IndexBlock.Listed::name);
    return find(names.filter(name -> name.startsWith(start)).toList());
  }

  /** Reads every partition, and keeps those that pass the test, in order of name. */
  public List<StoredPartition> scan(Predicate<StoredPartition> test) {
    Map<Long, Descriptor> descriptors = byId(new DescriptorRows(sql, table.id()).all());
    List<StoredPartition> found = new ArrayList<>();
    forEachRow(
        row -> {
          StoredPartition partition = join(table, row, descriptors);
          if (test.test(partition)) {
            found.add(partition);
          }
        });
    found.sort(Comparator.comparing(StoredPartition::name));
    return found;
  }

  public List<PartitionRow> rows(Collection<String> names) {
    return sql.listIn(SELECT + " AND name_digest", digests(names), PartitionRows::read, table.id());
  }

  public void forEachRow(Consumer<PartitionRow> action) {
    sql.stream(SELECT, row -> action.accept(read(row)), table.id());
  }

  List<IndexBlock.Listed> listed(Collection<String> names) {
    return sql.listIn(
        LIST + " AND name_digest", digests(names), PartitionRows::readListed, table.id());
  }

  /** The query names no table, or the database might read all of that table's partitions. */
  List<IndexBlock.Listed> listedById(List<Long> ids) {
    List<IndexBlock.Listed> found = new ArrayList<>();
    sql.listIn(
        "SELECT name, stamp, id, table_id FROM skep_partitions WHERE id",
        ids.stream().distinct().toList(),
        row -> row.getLong(4) == table.id() && found.add(readListed(row)));
    return found;
  }

  void forEachListed(Consumer<IndexBlock.Listed> action) {
    sql.stream(LIST, row -> action.accept(readListed(row)), table.id());
  }

  public List<IndexBlock.Listed> allListed() {
    List<IndexBlock.Listed> all = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    forEachListed(
        partition -> {
          long total = bytes.addAndGet(BYTES_PER_LISTED + partition.name().length());
          LargeRows.checkTotal(total, "names of the partitions", table.name());
          all.add(partition);
        });
    return all;
  }

  public static StoredPartition join(
      StoredTable table, PartitionRow row, Map<Long, Descriptor> descriptors) {
    return new StoredPartition(
        table.name(), row, requireNonNull(descriptors.get(row.descriptorId)));
  }

  private static Map<Long, Descriptor> byId(List<Descriptor> descriptors) {
    return descriptors.stream()
        .collect(Collectors.toMap(descriptor -> descriptor.id, descriptor -> descriptor));
  }

  private static List<byte[]> digests(Collection<String> names) {
    return Lazy.map(names.stream().distinct().toList(), Codec::digest);
  }

  private static IndexBlock.Listed readListed(ResultSet row) throws SQLException {
    return new IndexBlock.Listed(row.getString(1), row.getLong(2), row.getLong(3));
  }

  static PartitionRow read(ResultSet row) throws SQLException {
    return new PartitionRow(
        row.getLong(1),
        row.getLong(2),
        row.getString(3),
        row.getLong(4),
        row.getString(5),
        row.getBytes(6));
  }
}

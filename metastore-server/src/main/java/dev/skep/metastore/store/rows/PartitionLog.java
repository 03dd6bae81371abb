package dev.skep.metastore.store.rows;

import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of a table's partitions each recent write touched, so that an index can catch up. */
public final class PartitionLog {
  private static final int KEPT_VERSIONS = 256;
  private static final int TRIM_EVERY = 64;

  /** A larger write leaves a gap in the log, and readers load the index afresh. */
  private static final int MAX_NAMES = 1000;

  /** So does a write whose names are longer than this together. */
  private static final int MAX_CHARACTERS = 300_000;

  private record Change(long previousStamp, List<String> names) {}

  private final Sql sql;
  private final long tableId;

  public PartitionLog(Sql sql, long tableId) {
    this.sql = sql;
    this.tableId = tableId;
  }

  /** Gives the table's partitions this stamp and a new version. Returns the stamp that they had. */
  long append(List<String> names, long stamp) {
    TableRows.Stamps before = stamps();
    long version = before.partitionVersion() + 1;
    sql.update(
        "skep_tables",
        new Sql.Row()
            .with("partition_stamp", stamp)
            .with("partition_version", version)
            .with("filled_partitions", new Sql.Swap(before.partitions(), stamp)),
        new Sql.Row().with("id", tableId));
    if (names.size() <= MAX_NAMES
        && names.stream().mapToInt(String::length).sum() <= MAX_CHARACTERS) {
      sql.update(
          "INSERT INTO skep_partition_changes (table_id, version, previous_stamp, names) VALUES (?,"
              + " ?, ?, ?)",
          tableId,
          version,
          before.partitions(),
          Codec.encodeStrings(names));
    }
    if (version % TRIM_EVERY == 0) {
      sql.update(
          "DELETE FROM skep_partition_changes WHERE table_id = ? AND version <= ?",
          tableId,
          version - KEPT_VERSIONS);
    }
    return before.partitions();
  }

  private TableRows.Stamps stamps() {
    return sql.one(
            "SELECT definition_stamp, partition_stamp, partition_version FROM skep_tables WHERE id"
                + " = ?",
            row -> new TableRows.Stamps(row.getLong(1), row.getLong(2), row.getLong(3)),
            tableId)
        .orElseThrow();
  }

  /** The same as below, for a table that is locked. */
  Optional<Set<String>> since(IndexOutline index) {
    TableRows.Stamps present = stamps();
    return present.partitions() == index.stamp
        ? Optional.of(Set.of())
        : since(index, present.partitionVersion());
  }

  /** The names touched since this index was made, if the log leads from it to the present. */
  public Optional<Set<String>> since(IndexOutline index, long presentVersion) {
    List<Change> changes =
        sql.list(
            "SELECT previous_stamp, names FROM skep_partition_changes WHERE table_id = ? AND"
                + " version > ? ORDER BY version",
            row -> new Change(row.getLong(1), Codec.decodeStrings(row.getBytes(2))),
            tableId,
            index.version);
    // Versions repeat after a restore from a backup. The stamp shows that this is the same history.
    boolean connects =
        !changes.isEmpty()
            && changes.size() == presentVersion - index.version
            && changes.get(0).previousStamp() == index.stamp;
    return connects
        ? Optional.of(
            changes.stream().flatMap(change -> change.names().stream()).collect(Collectors.toSet()))
        : Optional.empty();
  }
}

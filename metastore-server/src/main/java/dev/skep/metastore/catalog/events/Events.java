package dev.skep.metastore.catalog.events;

import static dev.skep.metastore.catalog.events.Message.json;
import static dev.skep.metastore.store.format.StoredTable.NO_WRITE_ID;
import static java.util.stream.Collectors.groupingBy;

import dev.skep.metastore.model.ConstraintPart;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Engine;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.EventRows;
import dev.skep.metastore.store.rows.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.jspecify.annotations.Nullable;

/** Writes the events of a transaction. While events are off, it does no work at all. */
public final class Events {
  /** A batch of partitions is split over events, so that no row outgrows what MySQL takes. */
  private static final int PARTITION_CHARACTERS = 1_000_000;

  /** What happened to an object. */
  public enum Action {
    CREATE,
    DROP
  }

  private final EventRows rows;

  private Events(EventRows rows) {
    this.rows = rows;
  }

  public static Events of(Transaction rows) {
    return new Events(rows.events());
  }

  public void catalog(Action action, String name) {
    add(() -> new Message(action + "_CATALOG", name).with("catalog", name));
  }

  public void alterCatalog(Catalog before, Catalog after) {
    add(
        () ->
            new Message("ALTER_CATALOG", before.getName())
                .with("catObjBeforeJson", json(before))
                .with("catObjAfterJson", json(after)));
  }

  public void database(Action action, Database database) {
    add(() -> ofDatabase(action + "_DATABASE", database).with("dbJson", json(database)));
  }

  public void alterDatabase(Database before, Database after) {
    add(
        () ->
            ofDatabase("ALTER_DATABASE", before)
                .with("dbObjBeforeJson", json(before))
                .with("dbObjAfterJson", json(after)));
  }

  private static Message ofDatabase(String type, Database database) {
    return new Message(type, new DatabaseName(database.getCatalogName(), database.getName()))
        .with("db", database.getName());
  }

  public void function(Action action, Function function) {
    add(
        () -> {
          Message message =
              new Message(
                      action + "_FUNCTION",
                      new DatabaseName(function.getCatName(), function.getDbName()))
                  .with("db", function.getDbName());
          return action == Action.CREATE
              ? message.with("functionObjJson", json(function))
              : message.with("functionName", function.getFunctionName());
        });
  }

  public void createTable(StoredTable table) {
    add(() -> Message.about("CREATE_TABLE", table).with("files", List.of()));
  }

  public void dropTable(StoredTable table) {
    add(() -> Message.about("DROP_TABLE", table));
  }

  /** After a rename, the event has the new name and its message the old one. */
  public void alterTable(StoredTable before, StoredTable after, boolean isTruncate) {
    add(
        () ->
            new Message("ALTER_TABLE", after.name())
                .naming(before.definition())
                .with("tableObjBeforeJson", json(before.definition()))
                .with("tableObjAfterJson", json(after.definition()))
                .with("isTruncateOp", String.valueOf(isTruncate))
                .with("writeId", NO_WRITE_ID));
  }

  public void addPartitions(StoredTable table, Collection<StoredPartition> partitions) {
    inBatches(
        partitions,
        partition -> json(partition.definition()),
        (batch, texts) ->
            Message.about("ADD_PARTITION", table)
                .with("partitions", Lazy.map(batch, one -> keyValues(table, one)))
                .with("partitionListJson", texts)
                .with("partitionFiles", List.of()));
  }

  public void dropPartitions(StoredTable table, Collection<StoredPartition> partitions) {
    inBatches(
        partitions,
        StoredPartition::name,
        (batch, texts) ->
            Message.about("DROP_PARTITION", table)
                .with("partitions", Lazy.map(batch, one -> keyValues(table, one))));
  }

  public void alterPartition(
      StoredTable table, StoredPartition before, StoredPartition after, boolean isTruncate) {
    add(
        () ->
            Message.about("ALTER_PARTITION", table)
                .with("keyValues", keyValues(table, before))
                .with("partitionObjBeforeJson", json(before.definition()))
                .with("partitionObjAfterJson", json(after.definition()))
                .with("isTruncateOp", String.valueOf(isTruncate))
                .with("writeId", NO_WRITE_ID));
  }

  /** One event for each kind. The parts have the names of their tables. */
  public void addConstraints(TableName table, Supplier<List<ConstraintPart>> parts) {
    if (!rows.isOn()) {
      return;
    }
    parts.get().stream()
        .collect(groupingBy(ConstraintPart::kind, TreeMap::new, Collectors.toList()))
        .forEach(
            (kind, ofKind) -> {
              String field =
                  switch (kind) {
                    case PRIMARY_KEY -> "primaryKey";
                    case FOREIGN_KEY -> "foreignKey";
                    case UNIQUE -> "uniqueConstraint";
                    case NOT_NULL -> "notNullConstraint";
                    case DEFAULT -> "defaultConstraint";
                    case CHECK -> "checkConstraint";
                  };
              add(
                  () ->
                      new Message("ADD_" + field.toUpperCase(Locale.ROOT), table)
                          .with(field + "ListJson", Lazy.map(ofKind, part -> json(part.toWire()))));
            });
  }

  public void dropConstraint(TableName table, String name) {
    add(
        () ->
            new Message("DROP_CONSTRAINT", table)
                .with("dbName", table.database().database())
                .with("tableName", table.table())
                .with("constraintName", name));
  }

  /** With no partition, the table's own. */
  public void updateStatistics(
      StoredTable table,
      @Nullable StoredPartition partition,
      Engine engine,
      List<ColumnStatisticsObj> values,
      Map<String, String> parameters) {
    if (values.isEmpty()) {
      return;
    }
    add(
        () -> {
          ColumnStatisticsDesc about =
              new ColumnStatisticsDesc(
                  partition == null, table.name().database().database(), table.name().table());
          about.setCatName(table.name().database().catalog());
          about.setPartName(partition == null ? null : partition.name());
          ColumnStatistics statistics = new ColumnStatistics(about, values);
          statistics.setEngine(engine.name());
          Message message =
              ofStatistics("UPDATE", table, partition)
                  .with("colStatsJson", json(statistics))
                  .with("parameters", parameters)
                  .with("tableObjJson", json(table.definition()))
                  .with("writeId", NO_WRITE_ID);
          return partition == null
              ? message
              : message.with("partVals", partition.bare().getValues());
        });
  }

  /** No columns means all, for which the one event names none. */
  public void deleteStatistics(
      StoredTable table, @Nullable StoredPartition partition, Set<String> columns) {
    for (String column :
        columns.isEmpty()
            ? Collections.<@Nullable String>singleton(null)
            : new TreeSet<>(columns)) {
      add(
          () -> {
            Message message = ofStatistics("DELETE", table, partition).with("colName", column);
            return partition == null
                ? message
                : message
                    .with("partName", partition.name())
                    .with("partValues", partition.bare().getValues());
          });
    }
  }

  private static Message ofStatistics(
      String verb, StoredTable table, @Nullable StoredPartition partition) {
    return new Message(
            verb + (partition == null ? "_TBL" : "_PART") + "_COL_STAT_EVENT", table.name())
        .with("database", table.name().database().database());
  }

  private static Map<String, String> keyValues(StoredTable table, StoredPartition partition) {
    List<String> values = partition.bare().getValues();
    Map<String, String> byKey = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      byKey.put(table.keyNames().get(i), values.get(i));
    }
    return byKey;
  }

  private void inBatches(
      Collection<StoredPartition> partitions,
      java.util.function.Function<StoredPartition, String> text,
      BiFunction<List<StoredPartition>, List<String>, Message> message) {
    for (Iterator<StoredPartition> rest = partitions.iterator(); rows.isOn() && rest.hasNext(); ) {
      List<StoredPartition> batch = new ArrayList<>();
      List<String> texts = new ArrayList<>();
      for (long size = 0; size < PARTITION_CHARACTERS && rest.hasNext(); ) {
        StoredPartition partition = rest.next();
        String one = text.apply(partition);
        batch.add(partition);
        texts.add(one);
        size += one.length();
      }
      add(() -> message.apply(batch, texts));
    }
  }

  private void add(Supplier<Message> message) {
    if (rows.isOn()) {
      rows.append(message.get().toEvent());
    }
  }
}

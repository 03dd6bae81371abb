package dev.skep.flink.dialect;

import dev.skep.flink.format.AvroColumns;
import dev.skep.flink.format.DdlRows;
import dev.skep.flink.format.ForeignMetadata;
import dev.skep.flink.format.HiddenSchemas;
import dev.skep.flink.format.Rows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE. Its clauses may come in any order, each once. */
final class CreateTable {
  private final Tokens in;
  private final boolean isExternal;
  private final boolean ifNotExists;
  private final Name name;
  private final ColumnSyntax syntax;
  private final Set<String> seen = new HashSet<>();

  private @Nullable Name like;
  private List<FieldSchema> columns = List.of();
  private List<FieldSchema> keys = List.of();
  private @Nullable String comment;
  private @Nullable String location;
  private Map<String, String> properties = Map.of();
  private Consumer<StorageDescriptor> buckets = storage -> {};
  private Consumer<StorageDescriptor> fileFormat = storage -> {};
  private Consumer<StorageDescriptor> rowFormat = storage -> {};

  private CreateTable(Tokens in) {
    this.in = in;
    isExternal = in.take("EXTERNAL");
    if (!isExternal) {
      in.take("MANAGED");
    }
    in.expect("TABLE");
    ifNotExists = in.take("IF NOT EXISTS");
    name = in.qualifiedName("the table's name");
    syntax = new ColumnSyntax(in);
  }

  static Statement parse(Tokens in) {
    CreateTable create = new CreateTable(in);
    create.body();
    return Statement.of(create::run);
  }

  private void body() {
    if (in.sees("LIKE FILE") && in.peek(3).kind() == Token.Kind.STRING) {
      in.leaveToHive("LIKE FILE");
    }
    if (in.take("LIKE")) {
      like = in.qualifiedName("the other table's name");
    } else if (in.sees("(")) {
      columns = syntax.columnsAndConstraints();
    }
    while (!in.isAtEnd()) {
      clause();
    }
    syntax.checkKey();
  }

  private void clause() {
    if (in.sees("AS")) {
      throw in.query("CREATE TABLE AS");
    }
    in.refuse("Use that format's own catalog, or Hive.", "STORED BY");
    in.leaveToHive("SKEWED BY", "PARTITIONED BY SPEC");
    if (like == null && starts("COMMENT")) {
      comment = in.string("the comment");
    } else if (like == null && starts("PARTITIONED BY")) {
      if (in.sees("(") && (in.peek(2).is(")") || in.peek(2).is(",")) && columns.isEmpty()) {
        throw in.query("CREATE TABLE AS");
      }
      keys = syntax.partitionKeys();
    } else if (like == null && starts("CLUSTERED BY")) {
      buckets = StorageSyntax.buckets(in);
    } else if (starts("ROW FORMAT")) {
      rowFormat = StorageSyntax.rowFormat(in);
    } else if (starts("STORED AS")) {
      fileFormat = StorageSyntax.fileFormat(in);
    } else if (starts("LOCATION")) {
      location = StorageSyntax.absoluteLocation(in);
    } else if (starts("TBLPROPERTIES")) {
      properties = TableProperties.parse(in);
    } else {
      throw in.expected(
          (like == null ? "COMMENT, PARTITIONED BY, CLUSTERED BY, " : "")
              + "ROW FORMAT, STORED AS, LOCATION, TBLPROPERTIES or the end of the statement");
    }
  }

  private boolean starts(String clause) {
    if (!in.sees(clause.split(" ", -1)[0])) {
      return false;
    }
    if (!seen.add(clause)) {
      throw in.error(in.peek(), "the statement already has " + clause);
    }
    in.expect(clause);
    return true;
  }

  private void run(Session session) {
    Table row = Rows.blank(session.database(name.database()).getName(), name.object());
    AlterTable.requireNotReserved(name);
    if (like != null) {
      copy(session.hiveTable(like, "copy"), row);
    } else {
      row.getSd().setCols(columns);
      row.setPartitionKeys(keys);
      session
          .setting("hive.default.fileformat")
          .filter(format -> !seen.contains("STORED AS"))
          .ifPresent(format -> DdlRows.setFormat(row.getSd(), format));
    }
    // A SerDe that is named wins over the file format's own.
    buckets.andThen(fileFormat).andThen(rowFormat).accept(row.getSd());
    row.getSd().setLocation(location);
    row.putToParameters("bucketing_version", "2");
    checkBuckets(row);
    TableProperties.put(row, properties);
    if (comment != null) {
      row.putToParameters("comment", comment);
    }
    if (isExternal) {
      TableProperties.put(row, Map.of("EXTERNAL", "TRUE"));
    }
    ForeignMetadata.requireNone(row, "create");
    if (row.getSd().getCols().isEmpty()) {
      row.getSd().setCols(AvroColumns.of(row).orElseThrow(() -> withoutColumns(row)));
    }
    if (!session.client.tables.create(row, syntax.keyRows(row), syntax.notNullRows(row))
        && !ifNotExists) {
      throw new ValidationException(
          "The table or view %s already exists. Choose another name, or add IF NOT EXISTS."
              .formatted(Rows.name(row)));
    }
  }

  private static ValidationException withoutColumns(Table row) {
    return new ValidationException(
        "The table %s needs a column that is not a partition key, or an Avro schema."
            .formatted(Rows.name(row)));
  }

  private static void copy(Table from, Table to) {
    to.setSd(from.getSd().deepCopy());
    to.setPartitionKeys(from.getPartitionKeys());
    List<String> keys = from.getPartitionKeys().stream().map(FieldSchema::getName).toList();
    to.getSd()
        .setCols(
            HiddenSchemas.columns(from).stream()
                .filter(column -> !keys.contains(column.getName()))
                .toList());
    if (to.getSd().getSerdeInfo().isSetParameters()) {
      // Spark's copy of the location.
      to.getSd().getSerdeInfo().getParameters().remove("path");
    }
  }

  private void checkBuckets(Table row) {
    StorageDescriptor storage = row.getSd();
    if (!seen.contains("CLUSTERED BY")) {
      return;
    }
    List<String> sorted = storage.getSortCols().stream().map(Order::getCol).toList();
    List<String> unknown = new ArrayList<>(storage.getBucketCols());
    unknown.addAll(sorted);
    unknown.removeAll(columns.stream().map(FieldSchema::getName).toList());
    if (!unknown.isEmpty()) {
      throw new ValidationException(
          "Cannot cluster or sort %s by %s. Name a column that is not a partition key."
              .formatted(Rows.name(row), unknown.get(0)));
    }
    int count = storage.getBucketColsSize();
    if (sorted.size() >= count && sorted.subList(0, count).containsAll(storage.getBucketCols())) {
      row.putToParameters("SORTBUCKETCOLSPREFIX", "TRUE");
    }
  }
}

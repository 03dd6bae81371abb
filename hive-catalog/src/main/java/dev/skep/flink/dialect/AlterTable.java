package dev.skep.flink.dialect;

import dev.skep.flink.format.BasicStatistics;
import dev.skep.flink.format.DdlRows;
import dev.skep.flink.format.ForeignMetadata;
import dev.skep.flink.format.MaterializedTables;
import dev.skep.flink.format.Rows;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE and ALTER VIEW. */
final class AlterTable {
  private static final String[] HIVES_OWN =
      ("CLUSTERED BY,NOT CLUSTERED,NOT SORTED,SKEWED BY,NOT SKEWED,NOT STORED AS DIRECTORIES,"
              + "SET SKEWED LOCATION,SET OWNER,SET PARTITION SPEC,EXCHANGE PARTITION,"
              + "PARTITION COLUMN,TOUCH,ARCHIVE,UNARCHIVE,COMPACT,CONCATENATE,UPDATE COLUMNS,"
              + "UPDATE STATISTICS,ADD CONSTRAINT,DROP CONSTRAINT,INTO,CONVERT TO,EXECUTE")
          .split(",", -1);

  private AlterTable() {}

  static Statement parse(Tokens in) {
    Name name = in.qualifiedName("the table's name");
    in.leaveToHive(HIVES_OWN);
    if (in.take("RENAME")) {
      return rename(in, name, false);
    }
    if (in.sees("SET TBLPROPERTIES", "UNSET TBLPROPERTIES")) {
      Consumer<Table> edit = properties(in);
      return Statement.of(
          session -> session.client.tables.alter(session.hiveTable(name, "alter"), edit));
    }
    if (in.sees("ADD PARTITION", "ADD IF")) {
      return PartitionStatements.add(in, name);
    }
    if (in.take("DROP")) {
      in.refuse("Name the columns that stay in REPLACE COLUMNS.", "COLUMN");
      return PartitionStatements.drop(in, name);
    }
    if (in.take("RECOVER PARTITIONS")) {
      return new Repair(name, true, false);
    }
    PartitionSpec spec = in.sees("PARTITION") ? PartitionSpec.parse(in) : null;
    in.leaveToHive(HIVES_OWN);
    if (spec != null && in.take("RENAME")) {
      return PartitionStatements.rename(in, name, spec);
    }
    if (in.sees("ADD", "REPLACE", "CHANGE")) {
      return AlterColumns.parse(in, name, spec);
    }
    BiConsumer<StorageDescriptor, Map<String, String>> edit = storage(in);
    return Statement.of(
        session -> edit(session, session.hiveTable(name, "alter"), spec, edit, false));
  }

  static Statement parseView(Tokens in) {
    Name name = in.qualifiedName("the view's name");
    if (in.sees("AS")) {
      throw in.query("ALTER VIEW AS");
    }
    if (in.take("RENAME")) {
      return rename(in, name, true);
    }
    if (!in.sees("SET TBLPROPERTIES", "UNSET TBLPROPERTIES")) {
      throw in.expected("RENAME TO, SET TBLPROPERTIES or UNSET TBLPROPERTIES");
    }
    Consumer<Table> edit = properties(in);
    return Statement.of(
        session ->
            session.client.tables.alter(requireKind(session.row(name), true, "ALTER"), edit));
  }

  /** Changes the storage and the parameters of a table, or of one of its partitions. */
  static void edit(
      Session session,
      Table table,
      @Nullable PartitionSpec spec,
      BiConsumer<StorageDescriptor, Map<String, String>> edit,
      boolean cascade) {
    if (spec == null) {
      session.client.tables.alter(
          table, row -> edit.accept(row.getSd(), row.getParameters()), cascade);
    } else {
      Partition partition = spec.one(session, table);
      edit.accept(partition.getSd(), partition.getParameters());
      session.client.partitions.alter(table, partition);
    }
  }

  private static Consumer<Table> properties(Tokens in) {
    if (in.take("SET TBLPROPERTIES")) {
      Map<String, String> properties = TableProperties.parse(in);
      return row -> {
        TableProperties.put(row, properties);
        ForeignMetadata.requireNone(row, "alter");
      };
    }
    in.expect("UNSET TBLPROPERTIES");
    boolean ifExists = in.take("IF EXISTS");
    List<String> keys = in.propertyNames();
    return row -> TableProperties.remove(row, keys, ifExists);
  }

  private static BiConsumer<StorageDescriptor, Map<String, String>> storage(Tokens in) {
    if (in.take("SET LOCATION")) {
      String location = StorageSyntax.absoluteLocation(in);
      return (storage, parameters) -> {
        DdlRows.setLocation(storage, StorageSyntax.resolve(location, storage.getLocation()));
        // They counted other files.
        parameters.keySet().removeAll(BasicStatistics.KEYS);
      };
    }
    Consumer<StorageDescriptor> edit = format(in);
    return (storage, parameters) -> edit.accept(storage);
  }

  private static Consumer<StorageDescriptor> format(Tokens in) {
    if (in.take("SET FILEFORMAT")) {
      return StorageSyntax.fileFormat(in);
    }
    if (in.take("SET SERDE")) {
      return StorageSyntax.serde(in);
    }
    if (in.take("SET SERDEPROPERTIES")) {
      return StorageSyntax.serdeProperties(in.properties());
    }
    if (in.take("UNSET SERDEPROPERTIES")) {
      List<String> keys = in.propertyNames();
      return storage -> {
        if (storage.getSerdeInfo().isSetParameters()) {
          keys.forEach(storage.getSerdeInfo().getParameters()::remove);
        }
      };
    }
    throw in.expected(
        in.take("SET")
            ? "TBLPROPERTIES, LOCATION, FILEFORMAT, SERDE or SERDEPROPERTIES"
            : "ADD, DROP, RENAME, CHANGE, REPLACE, SET or UNSET");
  }

  private static Statement rename(Tokens in, Name name, boolean isView) {
    in.expect("TO");
    Name target = in.qualifiedName("the new name");
    return Statement.of(
        session -> {
          Table row = requireKind(session.row(name), isView, "ALTER");
          ForeignMetadata.requireNone(row, "rename");
          requireNotReserved(target);
          Table renamed = Rows.renamed(row, target.object());
          // As in Hive, a name without a database is in the current one.
          renamed.setDbName(session.database(target.database()).getName());
          if (session.find(target).isPresent()) {
            throw new ValidationException(
                "Cannot rename %s to %s, which already exists."
                    .formatted(Rows.name(row), Rows.name(renamed)));
          }
          if (!session.client.tables.rename(row, renamed)) {
            throw new ValidationException(
                "Someone else has just changed %s. Nothing was renamed: run the statement again."
                    .formatted(Rows.name(row)));
          }
        });
  }

  static Table requireKind(Table row, boolean isView, String verb) {
    if (MaterializedTables.holds(row)) {
      throw Session.notForThisDialect(row, Rows.lower(verb));
    }
    if (Rows.isView(row) != isView) {
      String kind = isView ? "TABLE" : "VIEW";
      throw new ValidationException(
          "%s is a %s. Write %s %s.".formatted(Rows.name(row), Rows.lower(kind), verb, kind));
    }
    return row;
  }

  static void requireNotReserved(Name name) {
    if (Rows.isModel(name.object())) {
      throw new ValidationException(
          "Names that start with %s are kept for models. Choose another than %s."
              .formatted(Rows.MODEL_PREFIX, name.object()));
    }
  }
}

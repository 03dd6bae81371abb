package dev.skep.tests.rig;

import static dev.skep.tests.rig.Fixtures.columns;
import static dev.skep.tests.rig.Statistics.range;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.metastore.api.AddForeignKeyRequest;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

/** Seeded changes of every kind, to so few names that they often meet. */
public final class RandomChanges {
  private static final List<String> DATABASES = List.of("one", "two");
  private static final List<String> TABLES = List.of("a", "b", "c");
  private static final List<String> DAYS = List.of("mon", "MON", "tue", "a/b");

  public enum Kind {
    CREATE_TABLE,
    DROP_TABLE,
    RECREATE_DATABASE,
    RENAME_TABLE,
    SET_PARAMETER,
    CASCADE,
    RETYPE_COLUMN,
    RENAME_COLUMN,
    ADD_PARTITION,
    REPLACE_PARTITION,
    DROP_PARTITION,
    ALTER_PARTITION,
    RENAME_PARTITION,
    EXCHANGE,
    TRUNCATE,
    ANALYZE_TABLE,
    ANALYZE_PARTITION,
    FORGET_STATISTICS,
    ADD_PRIMARY_KEY,
    ADD_FOREIGN_KEY,
    DROP_PRIMARY_KEY,
    CREATE_FUNCTION,
    CREATE_ROLE,
    UNDROP
  }

  /** The kinds that a server has accepted at least once. */
  public final Set<Kind> made = new TreeSet<>();

  private final Random random;
  private final List<Kind> kinds;
  private int serial;

  public RandomChanges(long seed, Set<Kind> kinds) {
    random = new Random(seed);
    this.kinds = kinds.stream().sorted().toList();
  }

  public void fill(Client hms) throws TException {
    for (String database : DATABASES) {
      hms.create_database(Fixtures.database(database));
      create(hms, database, "a");
      create(hms, database, "b");
    }
  }

  /** Goes on until the server has accepted this many. */
  public void make(Client hms, int count) throws TException {
    for (int done = 0; done < count; ) {
      // The rare kinds need what others have left behind, so those not yet made come first.
      List<Kind> unmade = kinds.stream().filter(kind -> !made.contains(kind)).toList();
      Kind kind = any(unmade.isEmpty() || random.nextBoolean() ? kinds : unmade);
      done += make(hms, kind) ? 1 : 0;
    }
  }

  /** Tries a few names, and returns whether the server has accepted one. */
  public boolean make(Client hms, Kind kind) throws TException {
    for (int attempt = 0; attempt < 20; attempt++) {
      if (isAccepted(hms, kind)) {
        made.add(kind);
        return true;
      }
    }
    return false;
  }

  private boolean isAccepted(Client hms, Kind kind) throws TTransportException {
    try {
      make(hms, kind, any(DATABASES), any(TABLES));
      return true;
    } catch (TTransportException e) {
      throw e;
    } catch (TException refusal) {
      return false;
    }
  }

  private void make(Client hms, Kind kind, String database, String name) throws TException {
    switch (kind) {
      case CREATE_TABLE -> create(hms, database, name);
      case UNDROP -> hms.undrop(database, name);
      case CREATE_FUNCTION -> hms.create_function(Fixtures.function(database, name));
      case CREATE_ROLE -> hms.create_role(new Role(name, 0, null));
      case RECREATE_DATABASE -> {
        hms.drop_database(database, true, true);
        hms.create_database(Fixtures.database(database));
        create(hms, database, "a");
        create(hms, database, "b");
      }
      default -> change(hms, kind, hms.getTable(database, name));
    }
  }

  private void create(Client hms, String database, String name) throws TException {
    Table table = Fixtures.table(database, name, "day string");
    table.getSd().setCols(columns("id int", "n int", "name string"));
    Table stored = hms.create(table);
    hms.add_partitions(
        List.of(partition(stored, "mon"), partition(stored, any(DAYS.subList(1, 4)))));
  }

  private Partition partition(Table table, String day) {
    Partition partition = Fixtures.partition(table, day);
    partition.putToParameters("serial", "" + serial++);
    return partition;
  }

  private void change(Client hms, Kind kind, Table table) throws TException {
    String database = table.getDbName();
    String name = table.getTableName();
    List<String> day = List.of(any(DAYS));
    String partitionName = "day=" + day.get(0).replace("/", "%2F");
    FieldSchema second = table.getSd().getCols().get(1);
    switch (kind) {
      case DROP_TABLE -> hms.drop_table(database, name, true);
      case RENAME_TABLE -> {
        table.setDbName(any(DATABASES));
        table.setTableName(any(TABLES));
        hms.alter_table(database, name, table);
      }
      case SET_PARAMETER -> hms.alter(Fixtures.with(table, "serial", "" + serial++));
      case CASCADE -> {
        table.getSd().addToCols(new FieldSchema("c" + serial++, "string", null));
        hms.alter_table_with_cascade(database, name, table, true);
      }
      case RETYPE_COLUMN -> {
        second.setType("bigint");
        hms.alter(table);
      }
      case RENAME_COLUMN -> {
        second.setName("n" + serial++);
        hms.alter(table);
      }
      case ADD_PARTITION -> hms.add_partition(partition(table, day.get(0)));
      case REPLACE_PARTITION -> {
        hms.drop_partition(database, name, day, true);
        hms.add_partition(partition(table, day.get(0)));
      }
      case DROP_PARTITION -> hms.drop_partition(database, name, day, true);
      case ALTER_PARTITION -> {
        Partition partition = hms.get_partition(database, name, day);
        partition.putToParameters("serial", "" + serial++);
        hms.alter_partitions(database, name, List.of(partition));
      }
      case RENAME_PARTITION -> {
        Partition partition = hms.get_partition(database, name, day);
        partition.setValues(List.of(any(DAYS)));
        hms.rename_partition(database, name, day, partition);
      }
      case EXCHANGE -> exchange(hms, table, day.get(0));
      case TRUNCATE -> hms.truncate_table(database, name, null);
      case ANALYZE_TABLE -> Statistics.write(hms, table, null, range("id", 0, serial++));
      case ANALYZE_PARTITION ->
          Statistics.write(
              hms, table, partitionName, range("id", 0, serial++), range(second.getName(), 0, 1));
      case FORGET_STATISTICS ->
          hms.delete_partition_column_statistics(database, name, partitionName, "id", "hive");
      case ADD_PRIMARY_KEY ->
          hms.add_primary_key(
              new AddPrimaryKeyRequest(
                  List.of(new SQLPrimaryKey(database, name, "id", 1, "pk", true, false, true))));
      case ADD_FOREIGN_KEY ->
          hms.add_foreign_key(
              new AddForeignKeyRequest(
                  List.of(
                      new SQLForeignKey(
                          any(DATABASES),
                          any(TABLES),
                          "id",
                          database,
                          name,
                          "id",
                          1,
                          0,
                          0,
                          "fk" + serial++,
                          "pk",
                          true,
                          false,
                          true))));
      case DROP_PRIMARY_KEY -> hms.drop_constraint(new DropConstraintRequest(database, name, "pk"));
      default -> throw new IllegalArgumentException(kind.name());
    }
  }

  /** Apache's 3.1.3 leaves a transaction open when it refuses one, so this refuses first. */
  private void exchange(Client hms, Table table, String day) throws TException {
    Table other = hms.getTable(any(DATABASES), any(TABLES));
    if (!table.getSd().getCols().equals(other.getSd().getCols())
        || !Fixtures.values(hms.partitions(table)).contains(day)
        || Fixtures.values(hms.partitions(other)).contains(day)) {
      throw new TException("These two cannot exchange that partition");
    }
    hms.exchange_partitions(
        Map.of("day", day),
        table.getDbName(),
        table.getTableName(),
        other.getDbName(),
        other.getTableName());
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

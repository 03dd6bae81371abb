package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;
import static dev.skep.benchmark.Workload.any;
import static dev.skep.benchmark.Workload.tableName;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;

/** The everyday operations on databases and tables. */
final class TableOperations {
  static final String CREATE = "create a table";

  private static final String SCRATCH = "scratch";
  private static final String POINTER = "metadata_location";
  private static final int ICEBERG = 0;

  private final int tables;
  private final Set<String> allNames;
  private final Map<Side, Boolean> swaps = new HashMap<>();

  TableOperations(int tables, String partitioned) {
    this.tables = tables;
    allNames =
        Stream.concat(
                IntStream.range(0, tables).mapToObj(Workload::tableName), Stream.of(partitioned))
            .collect(Collectors.toSet());
  }

  List<Operation> all() {
    return List.of(
        new Operation(
            "get a database",
            (side, samples) ->
                Check.equal(
                    samples.time(() -> side.client().get_database(DATABASE)).getName(), DATABASE)),
        new Operation("get a table", getTable(side -> tables)),
        new Operation(
            "list " + Size.text(tables) + " table names",
            (side, samples) ->
                checkNames(samples.time(() -> side.client().get_all_tables(DATABASE)))),
        new Operation(
            "get_table_meta of them",
            (side, samples) ->
                checkNames(
                    samples
                        .time(() -> side.client().get_table_meta(DATABASE, "*", List.of()))
                        .stream()
                        .map(TableMeta::getTableName)
                        .toList())),
        new Operation("get 100 tables at once", this::getHundred),
        new Operation(CREATE, TableOperations::create),
        altering(),
        dropping(),
        new Operation("Iceberg commit with a lock", TableOperations::commitWithLock),
        new Operation("Iceberg commit by compare-and-swap", this::commitBySwap));
  }

  Operation altering() {
    return new Operation("alter a table's parameters", this::alter);
  }

  static Operation dropping() {
    return new Operation("drop a table", TableOperations::drop);
  }

  static Operation.Body getTable(ToIntFunction<Side> tables) {
    return (side, samples) -> {
      String name = tableName(any(tables.applyAsInt(side)));
      Check.table(samples.time(() -> side.client().table(name)), name);
    };
  }

  private void checkNames(List<String> names) {
    Check.equal(names.size(), allNames.size());
    Check.equal(new HashSet<>(names), allNames);
  }

  private void getHundred(Side side, Samples samples) throws Exception {
    int first = any(tables - 99);
    GetTablesRequest request = new GetTablesRequest(DATABASE);
    request.setTblNames(
        IntStream.range(first, first + 100).mapToObj(Workload::tableName).sorted().toList());
    List<Table> got =
        samples.time(() -> side.client().get_table_objects_by_name_req(request)).getTables();
    Check.equal(got.stream().map(Table::getTableName).sorted().toList(), request.getTblNames());
    got.forEach(table -> Check.equal(table.getSd().getCols(), Workload.COLUMNS));
  }

  private static void create(Side side, Samples samples) throws Exception {
    Table table = Workload.table(SCRATCH);
    samples.timeCommand(() -> side.client().create_table(table));
    Check.table(side.client().table(SCRATCH), SCRATCH);
    side.client().drop_table(DATABASE, SCRATCH, false);
  }

  private static void drop(Side side, Samples samples) throws Exception {
    side.client().create_table(Workload.table(SCRATCH));
    samples.timeCommand(() -> side.client().drop_table(DATABASE, SCRATCH, false));
    Check.that(!side.client().hasTable(SCRATCH), "no table after its drop");
  }

  private void alter(Side side, Samples samples) throws Exception {
    String name = tableName(any(tables));
    String value = UUID.randomUUID().toString();
    Table table = side.client().table(name);
    table.putToParameters("last_job", value);
    samples.timeCommand(() -> side.client().alter_table(DATABASE, name, table));
    Check.equal(side.client().table(name).getParameters().get("last_job"), value);
  }

  private static void commitWithLock(Side side, Samples samples) throws Exception {
    Client client = side.client();
    String next = UUID.randomUUID().toString();
    LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, DATABASE);
    component.setTablename(tableName(ICEBERG));
    component.setOperationType(DataOperationType.NO_TXN);
    LockRequest request = new LockRequest(List.of(component), "benchmark", "localhost");
    LockResponse granted =
        samples.time(
            () -> {
              LockResponse lock = client.lock(request);
              commit(client, next, previous -> Optional.empty());
              client.unlock(new UnlockRequest(lock.getLockid()));
              return lock;
            });
    Check.equal(granted.getState(), LockState.ACQUIRED);
    checkCommit(client, next);
  }

  private void commitBySwap(Side side, Samples samples) throws Exception {
    if (!swaps.containsKey(side)) {
      swaps.put(side, canSwap(side));
    }
    if (swaps.getOrDefault(side, false)) {
      String next = UUID.randomUUID().toString();
      samples.timeCommand(() -> commit(side.client(), next, Optional::of));
      checkCommit(side.client(), next);
    }
  }

  /** Apache's 3 ignores the condition, and its 4.0.1 on Derby fails even when it holds. */
  private static boolean canSwap(Side side) throws TException {
    commit(side.client(), "first", previous -> Optional.empty());
    boolean can = succeeds(side, Optional::of) && !succeeds(side, previous -> Optional.of("never"));
    if (!can) {
      Progress.say("%s cannot compare and swap", side.name());
    }
    return can;
  }

  private static boolean succeeds(Side side, Function<String, Optional<String>> expected)
      throws TException {
    try {
      commit(side.client(), UUID.randomUUID().toString(), expected);
      return true;
    } catch (MetaException | InvalidOperationException refused) {
      return false;
    }
  }

  /** From the table's pointer, {@code expected} gives the value that the server is to compare. */
  private static void commit(
      Client client, String next, Function<String, Optional<String>> expected) throws TException {
    Table table = client.table(tableName(ICEBERG));
    String previous = table.getParameters().getOrDefault(POINTER, "none");
    table.putToParameters("previous_" + POINTER, previous);
    table.putToParameters(POINTER, next);
    EnvironmentContext context = new EnvironmentContext();
    context.putToProperties("DO_NOT_UPDATE_STATS", "true");
    expected
        .apply(previous)
        .ifPresent(
            value -> {
              context.putToProperties("expected_parameter_key", POINTER);
              context.putToProperties("expected_parameter_value", value);
            });
    client.alter_table_with_environment_context(DATABASE, table.getTableName(), table, context);
  }

  private static void checkCommit(Client client, String pointer) throws TException {
    Check.equal(client.table(tableName(ICEBERG)).getParameters().get(POINTER), pointer);
  }
}

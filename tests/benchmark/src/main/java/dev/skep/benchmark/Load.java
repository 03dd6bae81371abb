package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;
import static dev.skep.benchmark.Workload.any;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.metastore.api.Table;

/** 64 clients over many tables: 90% of their calls get a table, and 10% alter one. */
final class Load {
  private static final int CLIENTS = 64;

  private Load() {}

  static String name(Size size) {
    return "%s clients on %s tables, time per call"
        .formatted(CLIENTS, Size.text(size.loadTables()));
  }

  static Result measure(Size size, List<Side> sides) throws Exception {
    if (size.includes(name(size))) {
      Progress.say("Filling up to %s tables", Size.text(size.loadTables()));
      Crowd.each(
          sides.size(), i -> Workload.createTables(sides.get(i), size.tables(), size.loadTables()));
    }
    Operation load = new Operation(name(size), (side, samples) -> turn(size, side, samples));
    return new Rounds(size, sides).measure(List.of(load)).get(0);
  }

  private static void turn(Size size, Side side, Samples samples) throws Exception {
    Map<String, String> written = new ConcurrentHashMap<>();
    String home =
        side.client()
            .table(Workload.tableName(0))
            .getSd()
            .getLocation()
            .replaceFirst("/[^/]*$", "");
    Crowd.of(
            CLIENTS,
            size.turn().multipliedBy(5),
            (client, member) -> {
              if (any(10) > 0) {
                String name = Workload.tableName(any(size.loadTables()));
                Table got = client.table(name);
                return () -> Check.table(got, name);
              }
              // Each client alters tables of its own, so that their last values are known.
              Table table =
                  Workload.table(
                      Workload.tableName(any(size.loadTables() / CLIENTS) * CLIENTS + member));
              String value = String.valueOf(any(Integer.MAX_VALUE));
              table.putToParameters("last_job", value);
              table.getSd().setLocation(home + "/" + table.getTableName());
              client.alter_table(DATABASE, table.getTableName(), table);
              written.put(table.getTableName(), value);
              return () -> {};
            })
        .run(side, samples);
    for (Map.Entry<String, String> write : written.entrySet()) {
      Check.equal(
          side.client().table(write.getKey()).getParameters().get("last_job"), write.getValue());
    }
  }
}

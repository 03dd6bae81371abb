package dev.skep.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How long Spark 4.1 takes to plan a query. It cannot use Apache's 4.0.1, so this has 3.1.3. */
final class SparkPlanning {
  private SparkPlanning() {}

  static void measure(Size size, Servers servers) throws Exception {
    Workload.Partitioned table = new Workload.Partitioned("events", size.partitions());
    Path jars = servers.fetch("spark-4.1").resolve("lib/*");
    Map<Side, Process> sparks = new HashMap<>();
    try (Server apache = servers.apache("3.1.3");
        Server skep = servers.skep()) {
      List<Side> sides = Side.start(apache, skep);
      for (Side side : sides) {
        Progress.say("Starting Spark, and filling %s", side.name());
        sparks.put(side, startSpark(servers, jars, side));
        Workload.createDatabase(side.client());
        table.create(side.client());
      }
      String select =
          "SELECT sum(column_0) FROM " + Workload.DATABASE + "." + table.name() + " WHERE ";
      List<Operation> operations =
          List.of(
              new Operation(
                  "a filter that the metastore applies",
                  plan(sparks, select + Workload.tenantFilter(1), Workload.SELECTED)),
              new Operation(
                  "a filter that Spark applies to all",
                  plan(
                      sparks,
                      select + "lower(tenant) = '" + Workload.tenantName(1) + "'",
                      table.count())),
              new Operation(
                  "a filter that selects all", plan(sparks, select + "shard >= 0", table.count())));
      Report.table(
          "Spark 4.1 plans a query over " + Size.text(table.count()) + " partitions",
          sides,
          new Rounds(size, sides).measure(operations));
    } finally {
      sparks.values().forEach(Process::destroyForcibly);
    }
  }

  private static Process startSpark(Servers servers, Path jars, Side side) throws IOException {
    return servers.program(
        "spark",
        Servers.JAVA,
        "-Xmx2g",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "--add-opens=java.base/java.net=ALL-UNNAMED",
        "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
        "-cp",
        jars.toString(),
        Servers.CHECKOUT.resolve("tests/benchmark/src/main/spark/Planner.java").toString(),
        side.address().toString());
  }

  /** Spark times itself. It must have got this many partitions from the metastore. */
  private static Operation.Body plan(Map<Side, Process> sparks, String query, int partitions) {
    return (side, samples) -> {
      Process spark = requireNonNull(sparks.get(side));
      spark.outputWriter(UTF_8).append(query).append('\n').flush();
      String answer = spark.inputReader(UTF_8).readLine();
      if (answer == null) {
        throw new SetupException("Spark has ended. Its log is in the run's directory.");
      }
      String[] nanosAndPartitions = answer.split(" ", 2);
      Check.equal(Integer.valueOf(nanosAndPartitions[1]), partitions);
      samples.add(Long.parseLong(nanosAndPartitions[0]) / 1e6);
    };
  }
}

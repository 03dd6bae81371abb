package dev.skep.benchmark;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compares Skep's REST catalog with Iceberg's reference server, over two catalogs. */
final class RestComparison {
  private static final String OVER_HIVE = "over HiveCatalog";
  private static final String OVER_JDBC = "over JdbcCatalog";

  private final Size size;
  private final Servers servers;
  private final Databases databases;

  RestComparison(Size size, Servers servers, Databases databases) {
    this.size = size;
    this.servers = servers;
    this.databases = databases;
  }

  void measure() throws Exception {
    servers.fetch("iceberg-rest-1.11.0");
    boolean hasJdbc = databases.kind() == Databases.Kind.POSTGRESQL;
    int port = Server.freePort();
    try (Server skep =
            servers.skep(
                "Skep", Map.of("hive.metastore.catalog.servlet.port", String.valueOf(port)));
        Server apache = servers.apache("4.0.1");
        Server overHive = reference(OVER_HIVE, "hive.HiveCatalog");
        Server overJdbc = reference(OVER_JDBC, "jdbc.JdbcCatalog")) {
      skep.start();
      overHive.setVariable("CATALOG_URI", apache.start().toString());
      List<Side> sides = new ArrayList<>(List.of(started(overHive)));
      if (hasJdbc) {
        giveDatabase(overJdbc);
        sides.add(started(overJdbc));
      } else {
        Report.line("The reference server is measured " + OVER_JDBC + " only on PostgreSQL.");
      }
      sides.add(new Side(skep.name(), URI.create("http://127.0.0.1:" + port + "/iceberg"), null));

      RestOperations operations = new RestOperations(size.restTables());
      for (Side side : sides) {
        operations.fill(side);
      }
      List<Result> results = new Rounds(size, sides).measure(operations.all());

      report(sides, results, 0, 5);
      if (hasJdbc) {
        for (Result result : report(sides, results, 1, 2)) {
          Goals.atLeast("REST, " + OVER_JDBC + ": " + result.operation(), 1, result.ratio());
        }
      }
    }
  }

  private Server reference(String name, String catalog) throws Exception {
    Path directory = servers.newDirectory("iceberg-rest");
    Server server =
        new Server(
            "Reference " + name,
            directory,
            List.of(Servers.CHECKOUT.resolve("peers/iceberg-rest").toString(), "-Xmx2g"));
    server.setVariable("CATALOG_CATALOG__IMPL", "org.apache.iceberg." + catalog);
    server.setVariable("CATALOG_IO__IMPL", DurableFileIO.class.getName());
    server.setVariable("CATALOG_WAREHOUSE", "file:" + directory.resolve("warehouse"));
    return server;
  }

  private void giveDatabase(Server server) throws Exception {
    Map<String, String> database = databases.create(servers.newDirectory("database"));
    Map.of("URI", "URL", "JDBC_USER", "UserName", "JDBC_PASSWORD", "Password")
        .forEach(
            (variable, option) ->
                server.setVariable(
                    "CATALOG_" + variable,
                    requireNonNull(database.get("javax.jdo.option.Connection" + option))));
    server.setVariable("JDBC_DRIVER", databases.driverJar());
  }

  private static Side started(Server server) throws Exception {
    return new Side(server.name(), URI.create("http://" + server.start().getAuthority()), null);
  }

  /** Returns the results of one peer beside those of Skep, which is the last side. */
  private static List<Result> report(List<Side> sides, List<Result> all, int peer, double goal) {
    int skep = sides.size() - 1;
    List<Result> results =
        all.stream()
            .map(
                one ->
                    new Result(
                        one.operation(), List.of(one.sides().get(peer), one.sides().get(skep))))
            .toList();
    Report.table("REST", List.of(sides.get(peer), sides.get(skep)), results);
    if (results.stream().allMatch(Result::isMeasured)) {
      Goals.atLeast(
          "REST, " + (peer == 0 ? OVER_HIVE : OVER_JDBC) + ": geometric mean",
          goal,
          Result.geometricMean(results.stream().mapToDouble(Result::ratio)));
    }
    return results;
  }
}

package dev.skep.benchmark;

import dev.skep.thrift.SetupException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** What one, two and three servers ask of their database: while idle, and for each call. */
final class DatabaseLoad {
  private static final int MOST_SERVERS = 3;

  /** PostgreSQL publishes what an idle session has read after ten seconds. */
  private static final Duration SETTLING = Duration.ofSeconds(12);

  private final Databases databases;
  private final Servers servers;
  private final Grown contents;
  private final Duration idleTime;
  private final Duration settling;
  private final int callsEach;
  private final List<List<String>> idleRows = new ArrayList<>();
  private final Map<String, List<Relay.Counts>> byCall = new LinkedHashMap<>();

  DatabaseLoad(Databases databases, Servers servers, boolean isTiny) {
    this.databases = databases;
    this.servers = servers;
    contents = isTiny ? new Grown(1, 10, 1, 1000) : new Grown(10, 1000, 1, 10_000);
    idleTime = isTiny ? Duration.ofMillis(100) : Duration.ofMinutes(2);
    settling = isTiny ? Duration.ZERO : SETTLING;
    callsEach = isTiny ? 10 : 600;
  }

  static void check(Databases databases) {
    if (databases.kind() != Databases.Kind.POSTGRESQL) {
      throw new SetupException(
          "The part servers reads PostgreSQL's protocol. Give --database jdbc:postgresql://….");
    }
  }

  void measure(Path run) throws Exception {
    Map<String, String> settings = new HashMap<>(databases.create(run));
    String direct = settings.getOrDefault(Databases.URL, "");
    List<Server> running = new ArrayList<>();
    List<Side> sides = new ArrayList<>();
    try (Relay relay = new Relay(direct)) {
      settings.put(Databases.URL, relay.url());
      settings.put("skep.warehouse.metadata.only", "true");
      // A server counts the objects for its metrics only if it has a health port.
      settings.put("skep.http.port", "0");
      Server first = servers.skep("Skep", settings);
      CountedCalls calls = new CountedCalls(contents, callsEach);
      try {
        while (running.size() < MOST_SERVERS) {
          Server server = running.isEmpty() ? first : first.twin();
          running.add(server);
          URI address = server.start();
          if (sides.isEmpty()) {
            contents.fill(address);
          }
          sides.add(Side.of(server.name(), address));
          countIdle(relay, direct, sides.size());
          Progress.say("Counting calls");
          calls.count(sides, relay, (name, counts) -> {});
          calls.count(
              sides,
              relay,
              (name, counts) -> byCall.computeIfAbsent(name, key -> new ArrayList<>()).add(counts));
        }
      } finally {
        sides.forEach(Side::close);
        running.forEach(Server::close);
      }
    }
    report();
  }

  private void countIdle(Relay relay, String url, int serverCount) throws Exception {
    Progress.say("Leaving %s of %s servers idle", serverCount, MOST_SERVERS);
    Thread.sleep(settling.toMillis());
    long readBefore = rowsRead(url);
    Relay.Counts before = relay.counts();
    Thread.sleep(idleTime.toMillis());
    Relay.Counts counts = relay.counts().minus(before);
    double minutes = idleTime.toMillis() / 60_000.0;
    idleRows.add(
        List.of(
            String.valueOf(serverCount),
            Report.number(counts.statements() / minutes),
            Report.number((rowsRead(url) - readBefore) / minutes),
            Report.number(counts.cpuMillis() / minutes)));
  }

  /** Rows that were scanned, and entries of indexes. */
  private long rowsRead(String url) throws SQLException {
    try (Connection connection = databases.connect(url);
        Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT (SELECT SUM(seq_tup_read) FROM pg_stat_user_tables)"
                    + " + (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes)")) {
      row.next();
      return row.getLong(1);
    }
  }

  private void report() {
    Report.table(
        List.of(
            "Idle servers on %s tables".formatted(Size.text(contents.tables())),
            "statements a minute",
            "rows read a minute",
            "the database's CPU, ms a minute"),
        idleRows);
    List<List<String>> rows = new ArrayList<>();
    byCall.forEach(
        (name, counts) ->
            rows.add(
                List.of(
                    name,
                    perCall(counts, Relay.Counts::statements),
                    perCall(counts, Relay.Counts::roundTrips),
                    perCall(counts, Relay.Counts::rows),
                    perCall(counts, Relay.Counts::cpuMillis),
                    Report.number(1000 * callsEach / counts.get(MOST_SERVERS - 1).cpuMillis()))));
    Report.table(
        List.of(
            "For each call, with 1 / 2 / 3 servers",
            "statements",
            "round trips",
            "rows sent",
            "the database's CPU, ms",
            "calls a second for each of its cores, with 3"),
        rows);
  }

  private String perCall(List<Relay.Counts> counts, ToDoubleFunction<Relay.Counts> measure) {
    return counts.stream()
        .map(one -> Report.number(measure.applyAsDouble(one) / callsEach))
        .collect(Collectors.joining(" / "));
  }
}

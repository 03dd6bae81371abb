package dev.skep.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** The parts that share one filling of the metastores. */
final class Comparison {
  private final Size size;
  private final Set<Part> parts;
  private final Path chart;
  private final Workload.Partitioned events;

  /** The goals are for Skep beside Apache's 4.0.1, on a database server. */
  private boolean hasGoals;

  Comparison(Size size, Set<Part> parts, Path chart) {
    this.size = size;
    this.parts = parts;
    this.chart = chart;
    events = new Workload.Partitioned("events", size.partitions());
  }

  /** Fills each metastore with the benchmark's database, and leaves it there. */
  void ofRunningServers(List<Side> sides) throws Exception {
    Crowd.each(sides.size(), i -> fill(sides.get(i)));
    if (parts.contains(Part.EVERYDAY)) {
      Everyday.measure(size, sides, events).report(chart, "their own databases");
    }
    changesAndLoad(sides);
  }

  /** Of Apache's server and Skep, which this starts. The part secure needs only Skep. */
  void ofOwnServers(Servers setup, Databases databases) throws Exception {
    boolean isDerby = databases.kind() == Databases.Kind.DERBY;
    hasGoals = !isDerby;
    List<Server> servers =
        Collections.disjoint(parts, Part.BESIDE_APACHE)
            ? List.of(setup.skep())
            : List.of(setup.apache("4.0.1"), setup.skep());
    try {
      List<Side> sides = startAndMeasureEveryday(setup, servers, databases.describe());
      changesAndLoad(sides);
      if (parts.contains(Part.LOAD) && size.includes(Load.name(size))) {
        memory(servers.get(0), servers.get(1));
      }
      if (parts.contains(Part.RESTART)) {
        List<Result> results = new ArrayList<>();
        if (!isDerby) {
          results.add(judged(Restarts.afterAnotherServer(size, sides, servers, events), 2));
        }
        Restarts restarts = Restarts.measure(size, servers);
        results.add(judged(restarts.firstAnswer(), 3));
        results.add(judged(restarts.firstRead(), 2));
        Report.table("With nothing cached", sides, results);
      }
      sides.forEach(Side::close);
    } finally {
      servers.forEach(Server::close);
    }
  }

  /** A secured Skep takes its turns beside the others, so that Skep is measured once for both. */
  private List<Side> startAndMeasureEveryday(Servers setup, List<Server> servers, String setting)
      throws Exception {
    try (Secured secured = parts.contains(Part.SECURE) ? new Secured(setup) : null) {
      List<Callable<Side>> starts = new ArrayList<>();
      servers.forEach(server -> starts.add(() -> fill(Side.of(server.name(), server.start()))));
      if (secured != null) {
        starts.add(() -> secured.start(this::fill));
      }
      List<Side> all = Crowd.all(starts);
      List<Side> compared = all.subList(0, servers.size());
      if (parts.contains(Part.EVERYDAY) || secured != null) {
        Side skep = compared.get(compared.size() - 1);
        List<Side> secureAndPlain = List.of(all.get(all.size() - 1), skep);
        Everyday times =
            Everyday.measure(size, parts.contains(Part.EVERYDAY) ? all : secureAndPlain, events);
        if (parts.contains(Part.EVERYDAY)) {
          speed(times.of(compared), setting);
        }
        if (secured != null) {
          slowdown(times.of(secureAndPlain));
          secureAndPlain.get(0).close();
        }
      }
      return compared;
    }
  }

  private void speed(Everyday times, String setting) throws IOException {
    times.report(chart, setting);
    if (hasGoals) {
      times.judgeSpeed();
    }
  }

  private void slowdown(Everyday times) {
    times.reportSlowdown();
    if (hasGoals) {
      times.judgeSlowdown();
    }
  }

  private Side fill(Side side) throws Exception {
    Progress.say(
        "Filling %s with %s tables and %s partitions",
        side.name(), Size.text(size.tables()), Size.text(events.count()));
    Workload.createDatabase(side.client());
    Workload.createTables(side, 0, size.tables());
    events.create(side.client());
    return side;
  }

  private void changesAndLoad(List<Side> sides) throws Exception {
    if (parts.contains(Part.CHANGES)) {
      List<Operation> changes = Changes.all(new TableOperations(size.tables(), events.name()));
      Report.table("Alters and drops", sides, new Rounds(size, sides).measure(changes));
    }
    if (parts.contains(Part.TABLE)) {
      List<Result> results = WholeTable.measure(size, sides);
      results.forEach(result -> judged(result, 20));
      Report.table("Whole tables", sides, results);
    }
    if (parts.contains(Part.LOAD)) {
      Report.table(
          "Many clients",
          sides,
          List.of(
              judged(Creators.measure(size, sides), 10), judged(Load.measure(size, sides), 25)));
    }
  }

  private void memory(Server apache, Server skep) throws IOException {
    double theirs = apache.residentMegabytes();
    double ours = skep.residentMegabytes();
    Report.line(
        "Resident memory after that load: %s %s MB, %s %s MB."
            .formatted(apache.name(), Report.number(theirs), skep.name(), Report.number(ours)));
    if (hasGoals) {
      Goals.atLeast("resident memory after that load", 1, theirs / ours);
    }
  }

  private Result judged(Result result, double leastRatio) {
    if (hasGoals) {
      Goals.atLeast(result.operation(), leastRatio, result.ratio());
    }
    return result;
  }
}

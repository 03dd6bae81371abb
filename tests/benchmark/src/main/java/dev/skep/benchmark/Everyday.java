package dev.skep.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The times of the 20 everyday operations, and what is reported of them. */
final class Everyday {
  private static final double MEAN_GOAL = 12;
  private static final double LEAST_GOAL = 2.5;
  private static final double WRITES_GOAL = 8;
  private static final double SLOWDOWN_GOAL = 1.25;

  /** An operation is excused from {@link #LEAST_GOAL} if more of it than this is the client's. */
  private static final double CLIENTS_SHARE = 0.9;

  private final Size size;
  private final List<Side> sides;
  private final List<Result> results;

  private Everyday(Size size, List<Side> sides, List<Result> results) {
    this.size = size;
    this.sides = sides;
    this.results = results;
  }

  static Everyday measure(Size size, List<Side> sides, Workload.Partitioned events)
      throws Exception {
    List<Operation> operations =
        new ArrayList<>(new TableOperations(size.tables(), events.name()).all());
    operations.addAll(new PartitionOperations(size, events).all());
    return new Everyday(size, sides, new Rounds(size, sides).measure(operations));
  }

  /** The times of some of the sides, in this order. */
  Everyday of(List<Side> some) {
    List<Result> theirs = new ArrayList<>();
    for (Result all : results) {
      theirs.add(
          new Result(
              all.operation(),
              some.stream().map(side -> all.sides().get(sides.indexOf(side))).toList()));
    }
    return new Everyday(size, some, theirs);
  }

  /** Prints the table, and with two sides also draws the chart. */
  void report(Path chart, String setting) throws IOException {
    List<String> header = Report.header("Everyday operations", sides);
    List<List<String>> rows = new ArrayList<>(Report.rows(results));
    if (Double.isFinite(mean())) {
      rows.add(meanRow(header.size(), Report.number(mean())));
      Chart.draw(
          chart,
          "How many times faster %s is than %s".formatted(sides.get(1).name(), sides.get(0).name()),
          "Ratio of median times, on %s. Geometric mean: %s×"
              .formatted(setting, Report.number(mean())),
          results);
      Progress.say("The chart is %s", chart);
    }
    Report.table(header, rows);
  }

  /** For Apache's metastore and then Skep. */
  void judgeSpeed() {
    Set<String> writes =
        Set.of(
            TableOperations.CREATE,
            PartitionOperations.WRITE_STATISTICS,
            PartitionOperations.adding(size));
    if (isComplete()) {
      Goals.atLeast("everyday operations, geometric mean", MEAN_GOAL, mean());
      those(one -> !isMostlyTheClients(one)).stream()
          .min(Comparator.comparingDouble(Result::ratio))
          .ifPresent(
              least ->
                  Goals.atLeast(
                      "the least of those that are not over 90% the client's: " + least.operation(),
                      LEAST_GOAL,
                      least.ratio()));
    }
    those(one -> writes.contains(one.operation()))
        .forEach(one -> Goals.atLeast(one.operation(), WRITES_GOAL, one.ratio()));
  }

  /** For the secured Skep and then the plain one. */
  void reportSlowdown() {
    List<String> header =
        List.of(
            "TLS, a login, authorization and audit: medians in ms",
            "Without",
            "With",
            "client without",
            "client with",
            "Slower by");
    List<List<String>> rows = new ArrayList<>();
    for (Result result : those(Result::isMeasured)) {
      Samples secured = result.sides().get(0);
      Samples plain = result.sides().get(1);
      rows.add(
          List.of(
              result.operation(),
              Report.number(plain.median()),
              Report.number(secured.median()),
              Report.number(plain.floor()),
              Report.number(secured.floor()),
              slowdown(result.ratio())));
    }
    if (Double.isFinite(mean())) {
      rows.add(meanRow(header.size(), slowdown(mean())));
    }
    Report.table(header, rows);
  }

  /** For the same two. */
  void judgeSlowdown() {
    if (isComplete()) {
      Goals.add(
          "everyday operations with TLS, a login, authorization and audit, geometric mean",
          "at most " + slowdown(SLOWDOWN_GOAL) + " slower",
          "%s; %s of %s are over it"
              .formatted(
                  slowdown(mean()),
                  those(one -> one.ratio() > SLOWDOWN_GOAL).size(),
                  results.size()),
          mean() <= SLOWDOWN_GOAL);
    }
  }

  private static String slowdown(double ratio) {
    return Double.isFinite(ratio) ? Math.round((ratio - 1) * 100) + "%" : "-";
  }

  private static boolean isMostlyTheClients(Result result) {
    return result.client() > CLIENTS_SHARE * result.sides().get(1).median();
  }

  private List<String> meanRow(int columns, String mean) {
    List<String> row = new ArrayList<>(Collections.nCopies(columns, ""));
    row.set(
        0,
        "**geometric mean of these %s**"
            .formatted(those(one -> Double.isFinite(one.ratio())).size()));
    row.set(columns - 1, "**" + mean + "**");
    return row;
  }

  private boolean isComplete() {
    return results.stream().allMatch(one -> Double.isFinite(one.ratio()));
  }

  private double mean() {
    return Result.geometricMean(results.stream().mapToDouble(Result::ratio));
  }

  private List<Result> those(Predicate<Result> test) {
    return results.stream().filter(test).toList();
  }
}

package dev.skep.benchmark;

import java.util.ArrayList;
import java.util.List;

/** The goals that a run has measured. Each part adds its own, and the report ends with them all. */
final class Goals {
  private static final List<List<String>> ROWS = new ArrayList<>();

  private Goals() {}

  /** For a ratio that is to be reached. One that was not measured, as NaN, adds no row. */
  static void atLeast(String work, double goal, double ratio) {
    if (Double.isFinite(ratio)) {
      add(work, "at least " + Report.exact(goal), Report.number(ratio), ratio >= goal);
    }
  }

  /** The same for one that is not to be passed. */
  static void atMost(String work, double goal, double ratio) {
    if (Double.isFinite(ratio)) {
      add(work, "at most " + Report.exact(goal), Report.number(ratio), ratio <= goal);
    }
  }

  static void add(String work, String goal, String measured, boolean isMet) {
    ROWS.add(List.of(work, goal, measured, isMet ? "Met" : "**Missed**"));
  }

  static void report() {
    if (!ROWS.isEmpty()) {
      Report.table(List.of("Work", "Goal", "Measured", "Result"), ROWS);
    }
  }
}

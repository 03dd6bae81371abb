package dev.skep.benchmark;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints results as Markdown tables, on standard output. */
final class Report {
  private static final MathContext DIGITS = new MathContext(3);

  private Report() {}

  /** Three digits, or a dash for what was not measured. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    BigDecimal rounded = new BigDecimal(value).round(DIGITS);
    return value >= 1000 ? Size.text(rounded.intValue()) : rounded.toPlainString();
  }

  /** With no zero added, as a goal is written. */
  static String exact(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  static void line(String text) {
    System.out.println("\n" + text);
  }

  /** By which a reader can tell that other work shared the machine. */
  static void load() {
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    line("The machine's load average was %s.".formatted(number(load < 0 ? Double.NaN : load)));
  }

  static void table(String title, List<Side> sides, List<Result> results) {
    table(header(title, sides), rows(results));
  }

  /** Aligns the columns of numbers to the right. Without rows, it prints nothing. */
  static void table(List<String> header, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return;
    }
    List<String> rule = new ArrayList<>();
    StringJoiner format = new StringJoiner(" | ", "| ", " |");
    for (int i = 0; i < header.size(); i++) {
      int column = i;
      List<String> cells = rows.stream().map(row -> row.get(column)).toList();
      int width = Math.max(3, header.get(i).length());
      width = cells.stream().mapToInt(String::length).reduce(width, Math::max);
      boolean hasNumbers = cells.stream().allMatch(cell -> cell.matches("[-+*\\d.,% /]*"));
      rule.add("-".repeat(width - 1) + (hasNumbers ? ":" : "-"));
      format.add("%" + (hasNumbers ? "" : "-") + width + "s");
    }
    line(
        Stream.concat(Stream.of(header, rule), rows.stream())
            .map(row -> format.toString().formatted(row.toArray()))
            .collect(Collectors.joining("\n")));
  }

  static List<String> header(String title, List<Side> sides) {
    List<String> header = new ArrayList<>(List.of(title + ", in ms"));
    sides.forEach(side -> header.addAll(List.of(side.name() + " median", "p99", "samples")));
    header.addAll(sides.size() == 2 ? List.of("client", "ratio") : List.of("client"));
    return header;
  }

  /** Leaves out the operations that have no samples. */
  static List<List<String>> rows(List<Result> results) {
    return results.stream().filter(Result::isMeasured).map(Report::row).toList();
  }

  private static List<String> row(Result result) {
    List<String> row = new ArrayList<>(List.of(result.operation()));
    for (Samples side : result.sides()) {
      row.addAll(List.of(number(side.median()), number(side.p99()), Size.text(side.count())));
    }
    row.add(number(result.client()));
    if (result.sides().size() == 2) {
      row.add(number(result.ratio()));
    }
    return row;
  }
}

package dev.skep.metastore.catalog.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.catalog.history.Facts.Value;
import dev.skep.metastore.catalog.rules.Columns;
import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.model.Lazy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Says in lines how two definitions differ. No line has a secret. */
final class Differences {
  private static final int LONGEST_VALUE = 1000;

  /** Of a long value that has changed, so much is shown before the first difference. */
  private static final int LEAD_IN = 60;

  private final List<String> lines = new ArrayList<>();

  private Differences() {}

  /** With nothing before, the lines are the whole definition. */
  static List<String> between(@Nullable Table before, Table after) {
    Differences differences = new Differences();
    differences.addColumns(
        before == null ? List.of() : ShownColumns.of(before), ShownColumns.of(after));
    if (differences.lines.isEmpty() && before != null) {
      // Another engine may have changed only Hive's columns.
      differences.addColumns(Columns.withKeys(before), Columns.withKeys(after));
    }
    differences.addFacts(before == null ? Map.of() : Facts.of(before), Facts.of(after));
    return Lazy.map(differences.lines, line -> Lines.shorten(line, 3 * LONGEST_VALUE));
  }

  private void addColumns(List<FieldSchema> before, List<FieldSchema> after) {
    Map<String, FieldSchema> old = byName(before);
    Map<String, FieldSchema> next = byName(after);
    // As for grants and constraints, a new name in an old one's place is a rename.
    Map<String, String> newNames = new LinkedHashMap<>();
    for (int i = 0; i < before.size(); i++) {
      String name = before.get(i).getName();
      if (next.containsKey(name)) {
        newNames.put(name, name);
      } else if (before.size() == after.size() && !old.containsKey(after.get(i).getName())) {
        newNames.put(name, after.get(i).getName());
      } else {
        lines.add("- column " + whole(before.get(i)));
      }
    }
    newNames.forEach(
        (from, to) -> addColumn(requireNonNull(old.get(from)), requireNonNull(next.get(to))));
    Set<String> staying = new LinkedHashSet<>(newNames.values());
    after.stream()
        .filter(column -> !staying.contains(column.getName()))
        .forEach(column -> lines.add("+ column " + whole(column)));
    List<String> order = List.copyOf(next.keySet());
    if (!order.stream().filter(staying::contains).toList().equals(List.copyOf(staying))) {
      addChange("order of columns", String.join(", ", old.keySet()), String.join(", ", order));
    }
  }

  private void addColumn(FieldSchema before, FieldSchema after) {
    String name = after.getName();
    if (!before.getName().equals(name)) {
      lines.add("~ column " + before.getName() + " renamed to " + name);
    }
    if (!before.getType().equals(after.getType())) {
      addChange(
          "column " + name,
          Secrets.hideInSql(before.getType()),
          Secrets.hideInSql(after.getType()));
    }
    if (!requireNonNullElse(before.getComment(), "")
        .equals(requireNonNullElse(after.getComment(), ""))) {
      addChange("comment of column " + name, comment(before), comment(after));
    }
  }

  private static Map<String, FieldSchema> byName(List<FieldSchema> columns) {
    Map<String, FieldSchema> byName = new LinkedHashMap<>();
    columns.forEach(column -> byName.put(column.getName(), column));
    return byName;
  }

  private static String whole(FieldSchema column) {
    return column.getName()
        + " "
        + Secrets.hideInSql(column.getType())
        + (requireNonNullElse(column.getComment(), "").isEmpty()
            ? ""
            : " comment " + comment(column));
  }

  private static String comment(FieldSchema column) {
    return "'" + Secrets.hideIn(requireNonNullElse(column.getComment(), "")) + "'";
  }

  private void addFacts(Map<String, Value> before, Map<String, Value> after) {
    boolean hasColumnLines = !lines.isEmpty();
    Set<String> labels = new LinkedHashSet<>(after.keySet());
    labels.addAll(before.keySet());
    if (hasColumnLines) {
      labels.removeIf(
          label ->
              label.startsWith(Facts.PARAMETER)
                  && ShownColumns.areIn(label.substring(Facts.PARAMETER.length())));
    }
    if (differ(before.get(Facts.VIEW_TEXT), after.get(Facts.VIEW_TEXT))) {
      labels.remove(Facts.EXPANDED_TEXT);
    }
    for (String label : labels) {
      Value old = before.get(label);
      Value next = after.get(label);
      if (old == null || next == null) {
        String shown = requireNonNullElse(old, next).shown().get();
        lines.add((old == null ? "+ " : "- ") + label + ": " + excerpt(shown, 0));
      } else if (differ(old, next)) {
        String was = old.shown().get();
        String is = next.shown().get();
        if (label.equals(Facts.VIEW_TEXT) && was.equals(is)) {
          // In a secret, or in what Trino keeps beside the query.
          lines.add("~ " + label + ": changed in a part that is not shown");
        } else {
          addChange(label, was, is);
        }
      }
    }
  }

  private static boolean differ(@Nullable Value before, @Nullable Value after) {
    return !Objects.equals(
        before == null ? null : before.stored(), after == null ? null : after.stored());
  }

  private void addChange(String label, String before, String after) {
    int start =
        Math.max(before.length(), after.length()) <= LONGEST_VALUE
            ? 0
            : Math.max(0, Arrays.mismatch(before.toCharArray(), after.toCharArray()) - LEAD_IN);
    lines.add("~ " + label + ": " + excerpt(before, start) + " -> " + excerpt(after, start));
  }

  private static String excerpt(String value, int start) {
    return value.isEmpty()
        ? "''"
        : (start == 0 ? "" : "...")
            + Lines.shorten(value.substring(Lines.boundary(value, start)), LONGEST_VALUE);
  }
}

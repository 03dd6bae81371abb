package dev.skep.metastore.catalog.history;

import static java.util.stream.Collectors.joining;

import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.model.Constants;
import dev.skep.metastore.model.ConstraintPart;
import dev.skep.metastore.store.format.StoredConstraint;
import dev.skep.metastore.store.rows.GrantRows;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.PrivilegeGrantInfo;

/** The words for grants and constraints in a history, and the bounds of its lines. */
public final class Lines {
  private Lines() {}

  /** Those that went, then those that came, each in the order of the alphabet. */
  public static List<String> between(Collection<String> before, Collection<String> after) {
    return Stream.concat(only("- ", before, after), only("+ ", after, before)).toList();
  }

  private static Stream<String> only(String sign, Collection<String> in, Collection<String> notIn) {
    Set<String> left = new TreeSet<>(in);
    left.removeAll(new HashSet<>(notIn));
    return left.stream().map(line -> sign + line);
  }

  public static List<String> ofGrants(List<GrantRows.Row> rows) {
    return rows.stream().map(row -> of(row.grant())).toList();
  }

  private static String of(HiveObjectPrivilege grant) {
    HiveObjectRef object = grant.getHiveObject();
    PrivilegeGrantInfo info = grant.getGrantInfo();
    return "grant "
        + info.getPrivilege()
        + (object.isSetColumnName() ? " on column " + object.getColumnName() : "")
        + (object.getPartValuesSize() > 0 ? " in partition " + object.getPartValues() : "")
        + " to "
        + grant.getPrincipalType().name().toLowerCase(Locale.ROOT)
        + " "
        + grant.getPrincipalName()
        + (info.isGrantOption() ? " with grant option" : "")
        + (info.isSetGrantor() ? ", from " + info.getGrantor() : "");
  }

  public static List<String> ofConstraints(List<StoredConstraint> constraints) {
    return constraints.stream().map(Lines::of).toList();
  }

  private static String of(StoredConstraint constraint) {
    String expression = constraint.parts().get(0).expression();
    return "constraint %s %s (%s)%s"
        .formatted(
            constraint.name(),
            Constants.words(constraint.kind()),
            constraint.parts().stream()
                .map(ConstraintPart::column)
                .filter(Objects::nonNull)
                .collect(joining(", ")),
            expression == null ? "" : " " + Secrets.hideInSql(expression));
  }

  /** At most so many, and then one that counts the rest. */
  static List<String> first(int most, List<String> lines) {
    return lines.size() <= most
        ? lines
        : Stream.concat(
                lines.stream().limit(most), Stream.of("... and " + (lines.size() - most) + " more"))
            .toList();
  }

  static String shorten(String text, int longest) {
    return text.length() <= longest ? text : text.substring(0, boundary(text, longest)) + "...";
  }

  /** This index, or the one before it if it would split a character. */
  static int boundary(String text, int index) {
    return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index - 1
        : index;
  }
}

package dev.skep.metastore.catalog.describe;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.model.Constants;
import dev.skep.metastore.model.ConstraintKind;
import dev.skep.metastore.model.ConstraintPart;
import dev.skep.metastore.model.TableName;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.jspecify.annotations.Nullable;

/**
 * A constraint with all its columns.
 *
 * @param expression of a default or a check; otherwise empty
 * @param parent the table to which a foreign key refers
 */
public record Constraint(
    String name,
    ConstraintKind kind,
    List<String> columns,
    String expression,
    @Nullable TableName parent,
    List<String> parentColumns) {

  public static List<Constraint> of(TableName table, SQLAllTableConstraints all) {
    return ConstraintPart.unpack(all).stream()
        .collect(groupingBy(part -> part.kind() + " " + part.name(), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(parts -> of(table, parts))
        .toList();
  }

  private static Constraint of(TableName table, List<ConstraintPart> given) {
    List<ConstraintPart> parts =
        given.stream().sorted(Comparator.comparingInt(ConstraintPart::position)).toList();
    ConstraintPart first = parts.get(0);
    return new Constraint(
        requireNonNullElse(first.name(), ""),
        first.kind(),
        parts.stream().map(ConstraintPart::column).filter(Objects::nonNull).toList(),
        Secrets.hideInSql(requireNonNullElse(first.expression(), "")),
        first.kind() == ConstraintKind.FOREIGN_KEY ? first.parentOf(table) : null,
        parts.stream().map(ConstraintPart::parentColumn).filter(Objects::nonNull).toList());
  }

  /** Such as "primary key". */
  public String label() {
    return Constants.words(kind);
  }

  void markIn(Description description) {
    if (kind == ConstraintKind.DEFAULT) {
      description.change(columns, column -> column.withFormula("DEFAULT " + expression));
    } else if (kind != ConstraintKind.CHECK
        && (kind != ConstraintKind.UNIQUE || columns.size() == 1)) {
      description.mark(columns, label());
    }
  }
}

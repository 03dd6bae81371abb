package dev.skep.flink.dialect;

import static java.util.stream.Collectors.joining;

import dev.skep.flink.format.Rows;
import dev.skep.thrift.client.PartitionClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/** A PARTITION clause. It names one partition, or picks some by a part of their keys. */
record PartitionSpec(List<Term> terms) {
  record Term(String key, String operator, String value) {}

  static final PartitionSpec ALL = new PartitionSpec(List.of());

  static PartitionSpec parse(Tokens in) {
    return parse(in, "=");
  }

  static PartitionSpec parseComparisons(Tokens in) {
    return parse(in, "=", "==", "!=", "<>", "<", "<=", ">", ">=");
  }

  private static PartitionSpec parse(Tokens in, String... operators) {
    in.expect("PARTITION");
    return new PartitionSpec(
        in.inParentheses(
            () -> {
              String key = in.name("a partition key");
              if (!in.sees(operators)) {
                throw in.expected("'='");
              }
              return new Term(key, in.next().text().replace("==", "="), value(in));
            }));
  }

  private static String value(Tokens in) {
    if (in.take("DATE", "TIMESTAMP") || in.peek().kind() == Token.Kind.STRING) {
      return in.nonEmptyString("the partition's value");
    }
    if (in.sees("TRUE", "FALSE")) {
      return in.name("a value");
    }
    String sign = in.take("-") ? "-" : "";
    if (in.peek().kind() != Token.Kind.WORD || !in.peek().text().matches("\\d+(\\.\\d+)?")) {
      throw in.expected("a number, or a value in quotes");
    }
    return sign + in.next().text();
  }

  /** One value for each of the table's keys. */
  List<String> values(Table table) {
    List<String> values = blanks(table);
    terms.forEach(term -> values.set(index(table, term), normal(table, term)));
    if (values.contains("") || terms.size() != values.size()) {
      throw new ValidationException(
          "%s does not name one partition of %s. Give one value for each of %s."
              .formatted(this, Rows.name(table), keys(table)));
    }
    return values;
  }

  /** The one partition that it names. */
  Partition one(Session session, Table table) {
    List<String> values = values(table);
    PartitionClient partitions = session.client.partitions;
    return partitions
        .get(table, values)
        // Another engine may have stored 01 for 1.
        .or(
            () ->
                matching(session, table).stream()
                    .findFirst()
                    .flatMap(v -> partitions.get(table, v)))
        .orElseThrow(() -> missing(table));
  }

  /** The stored values of the partitions that it picks. */
  List<List<String>> matching(Session session, Table table) {
    List<String> pattern = blanks(table);
    Predicate<List<String>> matches = values -> true;
    for (Term term : terms) {
      int index = index(table, term);
      FieldSchema key = table.getPartitionKeys().get(index);
      String wanted = normal(table, term);
      if (term.operator().equals("=") && PartitionValues.isText(key)) {
        pattern.set(index, wanted);
      }
      matches =
          matches.and(
              values ->
                  PartitionValues.normal(key, values.get(index))
                      .filter(value -> holds(key, value, term.operator(), wanted))
                      .isPresent());
    }
    return session.client.partitions.values(table, pattern).stream().filter(matches).toList();
  }

  private static boolean holds(FieldSchema key, String value, String operator, String wanted) {
    boolean isNotEqual = operator.equals("!=") || operator.equals("<>");
    if (PartitionValues.isNull(wanted)) {
      return PartitionValues.isNull(value) ? operator.equals("=") : isNotEqual;
    }
    if (PartitionValues.isNull(value)) {
      return false;
    }
    int order = PartitionValues.compare(key, value, wanted);
    return isNotEqual ? order != 0 : operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
  }

  ValidationException missing(Table table) {
    return new ValidationException(
        "The table %s has no %s. SHOW PARTITIONS lists those that it has."
            .formatted(Rows.name(table), this));
  }

  private static List<String> blanks(Table table) {
    if (table.getPartitionKeys().isEmpty()) {
      throw new ValidationException("The table %s is not partitioned.".formatted(Rows.name(table)));
    }
    return new ArrayList<>(Collections.nCopies(table.getPartitionKeysSize(), ""));
  }

  private static int index(Table table, Term term) {
    int index = keys(table).indexOf(term.key());
    if (index < 0) {
      throw new ValidationException(
          "%s is not a partition key of %s. Its keys are %s."
              .formatted(term.key(), Rows.name(table), keys(table)));
    }
    return index;
  }

  private static String normal(Table table, Term term) {
    FieldSchema key = table.getPartitionKeys().get(index(table, term));
    return PartitionValues.normal(key, term.value())
        .orElseThrow(
            () ->
                new ValidationException(
                    "The partition key %s of %s is of type %s, and cannot hold %s."
                        .formatted(
                            key.getName(),
                            Rows.name(table),
                            key.getType(),
                            Lexer.literal(term.value()))));
  }

  private static List<String> keys(Table table) {
    return table.getPartitionKeys().stream().map(FieldSchema::getName).toList();
  }

  @Override
  public String toString() {
    return terms.stream()
        .map(term -> term.key() + " " + term.operator() + " " + Lexer.literal(term.value()))
        .collect(joining(", ", "PARTITION (", ")"));
  }
}

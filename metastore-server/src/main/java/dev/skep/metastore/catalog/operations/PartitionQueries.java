package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.CONFLICT;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Reason.LIMIT;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Refusal.Kind.META;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static dev.skep.metastore.model.Refusal.quote;
import static dev.skep.metastore.model.Refusal.required;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.filter.Expressions;
import dev.skep.metastore.catalog.filter.KeyOrder;
import dev.skep.metastore.catalog.filter.RepairText;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.catalog.rules.PartitionSelection;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.PartitionNames;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.PartitionReader;
import dev.skep.metastore.store.readers.TableReader;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.metastore.store.rows.TableRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.PartitionValuesRequest;

/** Finds partitions. Results are in the order of their names. */
public final class PartitionQueries {
  private final TableReader tables;
  private final PartitionReader reader;
  private final int limit;

  public PartitionQueries(Store store, int limit) {
    tables = store.tables();
    reader = store.partitions();
    this.limit = limit;
  }

  public StoredPartition get(RequestContext context, TableName name, PartitionRef which) {
    return one(context, name, which).partitions().get(0);
  }

  /** The same, with its table. */
  public PartitionReader.Found one(RequestContext context, TableName name, PartitionRef which) {
    PartitionReader.Found found =
        exists(
            name,
            context
                .read(tables, name)
                .flatMap(now -> reader.named(now, table -> List.of(which.nameIn(table)))));
    if (found.partitions().isEmpty()) {
      throw NotFound.partition(NO_SUCH_OBJECT, name, which.nameIn(found.table()));
    }
    return found;
  }

  /** Those of these that exist. */
  public PartitionReader.Found named(RequestContext context, TableName name, List<String> names) {
    Optional<TableRows.Version> current = context.read(tables, name);
    checkLimit(name, names.size());
    return exists(
        name,
        current.flatMap(
            now -> reader.named(now, table -> PartitionRef.possibleNames(table, names))));
  }

  public PartitionReader.Found select(
      RequestContext context, TableName name, PartitionSelection selection) {
    Function<PartitionReader.Indexed, List<PartitionIndex.Entry>> choose =
        indexed -> {
          List<PartitionIndex.Entry> chosen = selection.from(indexed);
          checkLimit(name, chosen.size());
          return chosen;
        };
    return exists(name, context.read(tables, name).flatMap(now -> reader.select(now, choose)));
  }

  public List<String> names(RequestContext context, TableName name, PartitionSelection selection) {
    return Lazy.map(
        exists(name, query(context, name, selection::from)), PartitionIndex.Entry::name);
  }

  /**
   * The first names in the order of some keys' values.
   *
   * @param order as {@link KeyOrder} reads it
   */
  public List<String> sortedNames(
      RequestContext context, TableName name, PartitionSelection selection, String order) {
    Function<PartitionReader.Indexed, List<PartitionIndex.Entry>> sort =
        indexed -> KeyOrder.sort(selection.atMost(-1).from(indexed), order, indexed.table().keys());
    List<PartitionIndex.Entry> sorted = exists(name, query(context, name, sort));
    return sorted.stream()
        .limit(selection.max() < 0 ? Long.MAX_VALUE : selection.max())
        .map(PartitionIndex.Entry::name)
        .toList();
  }

  /**
   * The partitions that any of a drop's expressions selects now.
   *
   * @param ifExists whether an expression may select none
   */
  public List<PartitionRef> toDrop(
      RequestContext context,
      TableName name,
      List<byte[]> expressions,
      boolean ifExists,
      boolean isFromHive2) {
    return exists(
        name, query(context, name, indexed -> toDrop(indexed, expressions, ifExists, isFromHive2)));
  }

  private List<PartitionRef> toDrop(
      PartitionReader.Indexed indexed,
      List<byte[]> expressions,
      boolean ifExists,
      boolean isFromHive2) {
    TableName name = indexed.table().name();
    Set<String> selected = new TreeSet<>();
    List<PartitionRef> found = new ArrayList<>();
    for (byte[] expression : expressions) {
      if (RepairText.isOne(expression)) {
        RepairText.names(expression).forEach(one -> found.add(PartitionRef.ofName(one)));
        continue;
      }
      PartitionIndex.Test test =
          Expressions.forDropping(expression, isFromHive2, indexed.table().keys());
      List<PartitionIndex.Entry> entries = indexed.index().select(test, Long.MAX_VALUE);
      if (entries.isEmpty() && !ifExists) {
        throw NOT_FOUND.because(
            "No partition of %s matches an expression of the drop. Set ifExists to allow that."
                .formatted(name));
      }
      entries.forEach(entry -> selected.add(entry.name()));
    }
    checkLimit(name, selected.size());
    selected.forEach(one -> found.add(onlyOf(indexed.table(), one)));
    return found;
  }

  /** A partition that was selected without a lock must not name one of a table's successor. */
  private static PartitionRef onlyOf(StoredTable seen, String partition) {
    return table -> {
      if (table.id() != seen.id()) {
        throw CONFLICT.because(table.name() + " was replaced during the call. Call again.");
      }
      return PartitionNames.values(partition);
    };
  }

  /** As in Hive, this one call takes a missing table for an empty one. */
  public List<String> namesOrNone(RequestContext context, TableName name, int max) {
    if (name.database().database().isEmpty() || name.table().isEmpty()) {
      throw INVALID.because("The name of the database or the table is empty. Give both.");
    }
    return Lazy.map(
        query(context, name, PartitionSelection.ALL.atMost(max)::from).orElse(List.of()),
        PartitionIndex.Entry::name);
  }

  /** The values of some keys. The null partition gives its name, since Thrift has no null. */
  public List<List<String>> values(
      RequestContext context, TableName name, PartitionValuesRequest request) {
    return query(context, name, indexed -> values(indexed, request))
        .orElseThrow(() -> NotFound.table(META, name));
  }

  private static List<List<String>> values(
      PartitionReader.Indexed indexed, PartitionValuesRequest request) {
    List<Integer> shown = positions(indexed.table(), request.getPartitionKeys());
    if (shown.isEmpty()) {
      throw INVALID.because(
          "The request asks for no keys. Name some of " + indexed.table().keyNames() + ".");
    }
    Comparator<PartitionIndex.Entry> order = Comparator.comparing(PartitionIndex.Entry::name);
    List<Integer> sortKeys =
        positions(indexed.table(), requireNonNullElse(request.getPartitionOrder(), List.of()))
            .stream()
            .distinct()
            .toList();
    for (int i = sortKeys.size() - 1; i >= 0; i--) {
      int key = sortKeys.get(i);
      order =
          Comparator.<PartitionIndex.Entry, String>comparing(entry -> entry.value(key).text())
              .thenComparing(order);
    }
    Stream<List<String>> rows =
        PartitionSelection.ofFilter(request.getFilter()).from(indexed).stream()
            .sorted(request.isAscending() ? order : order.reversed())
            .map(entry -> Lazy.map(shown, key -> entry.value(key).text()));
    return (request.isApplyDistinct() ? rows.distinct() : rows)
        .limit(request.getMaxParts() <= 0 ? Long.MAX_VALUE : request.getMaxParts())
        .toList();
  }

  private static List<Integer> positions(StoredTable table, List<FieldSchema> keys) {
    List<Integer> positions =
        keys.stream()
            .map(
                key ->
                    table
                        .keyNames()
                        .indexOf(required(key.getName(), "a key's name").toLowerCase(Locale.ROOT)))
            .toList();
    if (positions.contains(-1)) {
      throw INVALID.because(
          "%s is not a partitioning key for the table. Use %s."
              .formatted(quote(keys.get(positions.indexOf(-1)).getName()), table.keyNames()));
    }
    return positions;
  }

  void checkLimit(TableName name, int count) {
    if (limit >= 0 && count > limit) {
      throw LIMIT.because(
          "Number of partitions scanned (=%s) on table '%s' exceeds limit (=%s). Ask for fewer, or raise %s on the server."
              .formatted(count, name.table(), limit, Setting.PARTITION_LIMIT.key()));
    }
  }

  private <T> Optional<T> query(
      RequestContext context, TableName name, Function<PartitionReader.Indexed, T> query) {
    return context.read(tables, name).flatMap(now -> reader.query(now, query));
  }

  private static <T> T exists(TableName name, Optional<T> found) {
    return found.orElseThrow(() -> NotFound.tableOfPartitions(name));
  }
}

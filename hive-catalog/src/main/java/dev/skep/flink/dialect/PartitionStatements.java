package dev.skep.flink.dialect;

import dev.skep.flink.format.Rows;
import dev.skep.thrift.client.PartitionClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.api.ValidationException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** The parts of ALTER TABLE that add, drop and rename partitions. */
final class PartitionStatements {
  private record Added(PartitionSpec spec, @Nullable String location) {}

  private PartitionStatements() {}

  static Statement add(Tokens in, Name name) {
    in.expect("ADD");
    boolean ifNotExists = in.take("IF NOT EXISTS");
    List<Added> added = new ArrayList<>();
    do {
      PartitionSpec spec = PartitionSpec.parse(in);
      added.add(new Added(spec, in.take("LOCATION") ? in.nonEmptyString("the location") : null));
    } while (in.take(",") || in.sees("PARTITION"));
    return Statement.of(
        session -> add(session, session.hiveTable(name, "alter"), added, ifNotExists));
  }

  private static void add(Session session, Table table, List<Added> added, boolean ifNotExists) {
    Map<String, Partition> rows = new LinkedHashMap<>();
    for (Added each : added) {
      Partition row = Rows.partition(table, each.spec().values(table));
      if (each.location() != null) {
        row.getSd()
            .setLocation(StorageSyntax.resolve(each.location(), table.getSd().getLocation()));
      }
      String name = PartitionClient.name(table, row.getValues());
      if (rows.putIfAbsent(name, row) != null && !ifNotExists) {
        throw new ValidationException("The statement adds the partition " + name + " twice.");
      }
    }
    addAbsent(session, table, rows, ifNotExists);
  }

  /** Adds partitions, which are given by name, in one call. */
  static void addAbsent(
      Session session, Table table, Map<String, Partition> wanted, boolean ifNotExists) {
    PartitionClient partitions = session.client.partitions;
    Map<String, Partition> rows = new LinkedHashMap<>(wanted);
    for (boolean isFirst = true; ; isFirst = false) {
      Set<String> stored = partitions.byNames(table, List.copyOf(rows.keySet())).keySet();
      if (!stored.isEmpty() && !ifNotExists) {
        throw new ValidationException(
            "The partition %s of %s already exists. Nothing was added: leave it out, or write ADD IF NOT EXISTS."
                .formatted(stored.iterator().next(), Rows.name(table)));
      }
      // After a refusal, there must be fewer to try again with.
      if (!rows.keySet().removeAll(stored) && !isFirst) {
        throw new ValidationException(
            "Someone else is changing the partitions of %s. Run the statement again."
                .formatted(Rows.name(table)));
      }
      if (rows.isEmpty() || partitions.addAll(table, List.copyOf(rows.values()))) {
        return;
      }
    }
  }

  static Statement drop(Tokens in, Name name) {
    boolean ifExists = in.take("IF EXISTS");
    List<PartitionSpec> specs = new ArrayList<>();
    do {
      specs.add(PartitionSpec.parseComparisons(in));
    } while (in.take(","));
    boolean purge = in.take("PURGE");
    return Statement.of(
        session -> {
          Table table = session.hiveTable(name, "alter");
          Set<String> names = new LinkedHashSet<>();
          for (PartitionSpec spec : specs) {
            List<List<String>> found = spec.matching(session, table);
            if (found.isEmpty() && !session.ignoresMissing(ifExists)) {
              throw spec.missing(table);
            }
            found.forEach(values -> names.add(PartitionClient.name(table, values)));
          }
          PartitionClient partitions = session.client.partitions;
          for (Partition row : partitions.byNames(table, List.copyOf(names)).values()) {
            if (purge) {
              partitions.purge(table, row);
            } else {
              partitions.drop(table, row);
            }
          }
        });
  }

  static Statement rename(Tokens in, Name name, PartitionSpec from) {
    in.expect("TO");
    PartitionSpec to = PartitionSpec.parse(in);
    return Statement.of(
        session -> {
          Table table = session.hiveTable(name, "alter");
          Partition row = from.one(session, table);
          List<String> values = to.values(table);
          if (session.client.partitions.get(table, values).isPresent()) {
            throw new ValidationException(
                "Cannot rename %s of %s: %s already exists.".formatted(from, Rows.name(table), to));
          }
          session.client.partitions.rename(table, row, values);
        });
  }
}

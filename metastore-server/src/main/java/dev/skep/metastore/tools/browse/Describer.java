package dev.skep.metastore.tools.browse;

import static dev.skep.metastore.model.Refusal.quote;
import static dev.skep.metastore.tools.browse.Lister.row;

import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.messages.Securable;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TrinoViews;
import dev.skep.metastore.rights.Grant;
import dev.skep.metastore.rights.Securables;
import dev.skep.metastore.tools.access.RemoteGrants;
import dev.skep.metastore.tools.output.Dates;
import dev.skep.metastore.tools.output.Json;
import dev.skep.metastore.tools.output.Terminal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteConstraints;
import dev.skep.metastore.tools.remote.RemoteObjects;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.remote.StructFields;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/** Shows one object of a running metastore. {@code remarks} is told what could not be read. */
public record Describer(Paths paths, boolean isJson, PrintWriter out, Consumer<String> remarks) {
  private static final Set<String> LOCATIONS =
      Set.of("location", "locationUri", "managedLocationUri");

  private static final Set<String> SQL = Set.of("viewOriginalText", "viewExpandedText");

  /** Fields that may look like an assignment, as partition values do, and hold no secret. */
  private static final Set<String> NAMES = Set.of("values", "name", "tableName", "dbName");

  /** In seconds, and 0 if not known. */
  private static final Set<String> TIMES = Set.of("createTime", "lastAccessTime");

  /** Shows one database, table, function or partition. */
  public void describe(List<String> given) {
    Remote remote = paths.remote();
    List<String> path = paths.split(given);
    Database database = paths.database(path.get(0));
    Securable name = new Securable(paths.catalog(), database.getName(), null);
    if (path.size() == 1) {
      show(StructFields.fields(database), grants(name), List.of());
      return;
    }
    Table table = paths.table(path).orElse(null);
    if (table == null) {
      RemoteObjects objects = new RemoteObjects(remote);
      Function function =
          objects.functionNames(ObjectName.of(database)).stream()
              .filter(one -> one.last().equalsIgnoreCase(path.get(1)))
              .findAny()
              .flatMap(objects::listedFunction)
              .orElseThrow(() -> Paths.noTable(path));
      show(StructFields.fields(function), null, List.of());
      return;
    }
    String owner = path.size() > 2 ? path.get(2) : RemoteStatistics.OF_TABLE;
    Map<String, Object> tree;
    if (path.size() > 2) {
      tree =
          StructFields.fields(
              new RemoteTables(remote)
                  .partitions(table, List.of(owner), Paths::unreadable).values().stream()
                      .findAny()
                      .orElseThrow(
                          () -> Paths.absent("partition " + quote(owner), "ls DATABASE TABLE")));
    } else {
      tree = StructFields.fields(table);
      tree.put(
          "constraints", StructFields.of(new RemoteConstraints(remote).read(ObjectName.of(table))));
    }
    Map<String, Map<String, Object>> byEngine = new TreeMap<>();
    for (ColumnStatistics one :
        new RemoteStatistics(remote).read(table, List.of(owner), Remote.ENGINES, List.of())) {
      for (ColumnStatisticsObj value : one.getStatsObj()) {
        Map<String, Object> fields =
            StructFields.fields((TBase<?, ?>) value.getStatsData().getFieldValue());
        fields.keySet().removeAll(Set.of("bitVectors", "histogram"));
        byEngine
            .computeIfAbsent(one.getEngine(), engine -> new TreeMap<>())
            .put(value.getColName(), fields);
      }
    }
    tree.put("statistics", byEngine);
    if (path.size() > 2) {
      show(tree, null, List.of());
      return;
    }
    if (!table.getPartitionKeys().isEmpty()) {
      unlessRefused("count the partitions", () -> new RemoteTables(remote).partitionCount(table))
          .ifPresent(count -> tree.put("partitionCount", count));
    }
    show(
        tree,
        grants(new Securable(name.catalog(), name.database(), table.getTableName())),
        columnRows(table));
  }

  /** Those on the object, and on a table's database. Null if the metastore will not tell. */
  private @Nullable List<Grant> grants(Securable object) {
    RemoteGrants grants = new RemoteGrants(paths.remote());
    return unlessRefused(
            "list the grants",
            () ->
                Securables.withDatabase(object).stream()
                    .flatMap(one -> grants.on(one).stream())
                    .toList())
        .orElse(null);
  }

  /** A metastore that withholds these details still shows the definition. */
  private <T> Optional<T> unlessRefused(String action, Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (Refusal e) {
      remarks.accept("Cannot " + action + ". " + Remote.reason(e));
      return Optional.empty();
    }
  }

  private static List<List<String>> columnRows(Table table) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("column", "type", "partition key", "comment"));
    RemoteTables.columns(table)
        .forEach(one -> rows.add(row(one.getName(), one.getType(), "", comment(one))));
    table
        .getPartitionKeys()
        .forEach(one -> rows.add(row(one.getName(), one.getType(), "yes", comment(one))));
    return rows;
  }

  private static String comment(FieldSchema column) {
    return column.isSetComment() ? Secrets.hideIn(column.getComment()) : "";
  }

  private void show(
      Map<String, Object> tree, @Nullable List<Grant> grants, List<List<String>> columns) {
    Map<String, Object> shown = new LinkedHashMap<>();
    tree.forEach((field, value) -> shown.put(field, withoutSecrets(field, value)));
    if (grants != null) {
      shown.put("grants", isJson ? grants : Lazy.map(grants, Grant::phrase));
    }
    if (isJson) {
      out.println(Json.indented(shown));
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("field", "value"));
    StructFields.flat(shown)
        .forEach(
            (path, value) -> {
              if (columns.isEmpty() || !path.matches("(?s)(sd\\.cols|partitionKeys)\\[.*")) {
                rows.add(row(path, TIMES.contains(path) ? date(value) : value));
              }
            });
    Terminal.table(out, rows);
    if (!columns.isEmpty()) {
      out.println();
      Terminal.table(out, columns);
    }
  }

  private static String date(String seconds) {
    return seconds.equals("0") ? seconds : Dates.of(Long.parseLong(seconds) * 1000);
  }

  /** Flink keeps a connector's options, with its password, in the table's parameters. */
  private static Object withoutSecrets(String field, Object tree) {
    if (tree instanceof Map<?, ?> map) {
      Map<Object, Object> shown = new LinkedHashMap<>();
      map.forEach(
          (name, each) ->
              shown.put(
                  name,
                  field.equals("parameters")
                      ? Secrets.hide(name.toString(), each.toString())
                      : withoutSecrets(name.toString(), each)));
      return shown;
    } else if (tree instanceof List<?> list) {
      return list.stream().map(each -> withoutSecrets(field, each)).toList();
    } else if (tree instanceof String text && !NAMES.contains(field)) {
      if (SQL.contains(field)) {
        return Secrets.hideInSql(TrinoViews.readable(text));
      }
      return LOCATIONS.contains(field) ? Secrets.hideInLocation(text) : Secrets.hideIn(text);
    }
    return tree;
  }
}

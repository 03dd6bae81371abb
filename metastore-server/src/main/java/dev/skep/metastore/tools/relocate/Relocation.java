package dev.skep.metastore.tools.relocate;

import static dev.skep.metastore.model.Refusal.Kind.META;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.output.Terminal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteObjects;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.remote.StructFields;
import dev.skep.thrift.SetupException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ResourceUri;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/** Replaces the start of every location in a running metastore. It moves no file. */
public final class Relocation {
  private static final Pattern PREFIX = Pattern.compile("(?i)[a-z][a-z0-9+.-]*:(//[^/]+|/[^/]).*");

  /** Spark reads a data source table by its SerDe's path, and Flink a file table by its own. */
  private static final Pattern PATH_KEY =
      Pattern.compile("(?i)path|flink\\.path|avro\\.schema\\.url");

  private final String from;
  private final String to;
  private final boolean isDryRun;
  private final PrintWriter out;
  private long changed;
  private long left;

  /** Checks the prefixes. */
  public Relocation(String from, String to, boolean isDryRun, PrintWriter out) {
    this.from = prefix(from);
    this.to = prefix(to);
    this.isDryRun = isDryRun;
    this.out = out;
    if (isUnder(this.from, this.to) || isUnder(this.to, this.from)) {
      throw new SetupException(
          "One prefix contains the other, so a second run could not tell what is done. Relocate to"
              + " an unused prefix first, and from there to the new one.");
    }
  }

  private static String prefix(String given) {
    String prefix = StructFields.plain(given);
    if (!PREFIX.matcher(prefix).matches()) {
      throw new SetupException(
          "%s is not the start of a location. Give a URI such as hdfs://host:8020 or s3a://bucket/data."
              .formatted(Refusal.quote(given)));
    }
    return prefix;
  }

  /** By whole segments: s3://data is not the start of s3://data2. */
  private static boolean isUnder(String location, String prefix) {
    return (StructFields.plain(location) + "/").startsWith(prefix + "/");
  }

  private String moved(String location) {
    return isUnder(location, from)
        ? to + StructFields.plain(location).substring(from.length())
        : location;
  }

  private void move(@Nullable String location, Consumer<String> set) {
    if (location != null) {
      set.accept(moved(location));
    }
  }

  /** Returns whether nothing is left under the old prefix. */
  public boolean run(Remote remote) {
    RemoteObjects objects = new RemoteObjects(remote);
    if (!remote.showsAll()) {
      leave(
          ObjectName.HIDDEN, "The metastore shows only an admin every table. Run it as an admin.");
    }
    for (Catalog catalog : objects.catalogs()) {
      Catalog edited = catalog.deepCopy();
      move(edited.getLocationUri(), edited::setLocationUri);
      change(catalog, edited, objects::alter, objects::unstored);
    }
    for (ObjectName name : objects.databaseNames()) {
      orLeave(name, () -> objects.listed(name).ifPresent(database -> relocate(remote, database)));
    }
    out.println(
        "%s: %s. Left under the old prefix: %s."
            .formatted(
                isDryRun ? "Dry run. Objects to relocate" : "Objects relocated", changed, left));
    return left == 0;
  }

  private void relocate(Remote remote, Database database) {
    RemoteObjects objects = new RemoteObjects(remote);
    RemoteTables tables = new RemoteTables(remote);
    Database edited = database.deepCopy();
    move(edited.getLocationUri(), edited::setLocationUri);
    move(edited.getManagedLocationUri(), edited::setManagedLocationUri);
    change(database, edited, objects::alter, objects::unstored);
    leaveOtherUses(ObjectName.of(database), edited);
    if (database.getType() == DatabaseType.REMOTE) {
      return;
    }
    for (ObjectName name : tables.names(ObjectName.of(database))) {
      orLeave(name, () -> tables.listed(name).ifPresent(table -> relocate(tables, table)));
    }
    for (ObjectName name : objects.functionNames(ObjectName.of(database))) {
      orLeave(name, () -> objects.listedFunction(name).ifPresent(one -> relocate(objects, one)));
    }
  }

  private void relocate(RemoteObjects objects, Function function) {
    Function edited = function.deepCopy();
    requireNonNullElse(edited.getResourceUris(), List.<ResourceUri>of())
        .forEach(resource -> move(resource.getUri(), resource::setUri));
    change(function, edited, objects::alter, objects::unstored);
  }

  private void relocate(RemoteTables tables, Table table) {
    ObjectName name = ObjectName.of(table);
    Table edited = table.deepCopy();
    edit(edited.getSd());
    edit(edited.getParameters());
    String metadata = table.getParameters().get("metadata_location");
    if (metadata != null) {
      if (isUnder(metadata, from) || !edited.equals(table)) {
        leave(
            name,
            "Iceberg's metadata files name every file in full. Rewrite them with Iceberg's"
                + " rewrite_table_path, and register the table again.");
      } else {
        // No engine reads this one.
        edited.getParameters().remove("previous_metadata_location");
        leaveOtherUses(name, edited);
      }
      return;
    }
    change(
        table,
        edited,
        tables::alter,
        written ->
            StructFields.differences(
                written, tables.get(name).orElseThrow(() -> META.because(Remote.GONE))));
    leaveOtherUses(name, edited);
    long before = changed;
    RemoteTables.batches(table, tables.partitionNames(table))
        .forEach(batch -> relocate(tables, table, batch));
    if (changed > before) {
      out.println(Terminal.safe("partitions of " + name + ": " + (changed - before)));
    }
  }

  private void relocate(RemoteTables tables, Table table, List<String> batch) {
    BiConsumer<String, String> leavePartition =
        (partition, reason) -> leave(ObjectName.ofPartition(table, partition), reason);
    Map<String, Partition> old = tables.listedPartitions(table, batch, leavePartition);
    Map<String, Partition> moving = new LinkedHashMap<>();
    old.forEach(
        (name, partition) -> {
          Partition edited = partition.deepCopy();
          edit(edited.getSd());
          edit(edited.getParameters());
          leaveOtherUses(ObjectName.ofPartition(table, name), edited);
          if (!edited.equals(partition)) {
            moving.put(name, edited);
          }
        });
    if (isDryRun) {
      changed += moving.size();
      return;
    }
    List<String> written = new ArrayList<>();
    Remote.inHalves(
        List.copyOf(moving.keySet()),
        some -> {
          tables.alterPartitions(table, some.stream().map(moving::get).toList());
          written.addAll(some);
        },
        leavePartition);
    tables
        .listedPartitions(table, written, leavePartition)
        .forEach(
            (name, stored) -> {
              Partition edited = requireNonNull(moving.get(name));
              List<String> paths = StructFields.differences(requireNonNull(old.get(name)), edited);
              countIfStored(
                  ObjectName.ofPartition(table, name),
                  paths,
                  StructFields.differences(edited, stored));
            });
  }

  private void leaveOtherUses(ObjectName name, TBase<?, ?> edited) {
    // Flattening is costly, and few objects need it.
    if (!edited.toString().replace(to + "/", "").contains(from.substring(from.indexOf('/')))) {
      return;
    }
    StructFields.flat(StructFields.of(edited))
        .forEach(
            (path, value) -> {
              String text = value.replace("file:///", "file:/") + "/";
              if (text.replace(to + "/", "").contains(from + "/")) {
                leave(name, "Its " + path + " has the old prefix. Change that with an engine.");
              }
            });
  }

  private void edit(@Nullable StorageDescriptor storage) {
    if (storage == null) {
      return;
    }
    move(storage.getLocation(), storage::setLocation);
    if (storage.isSetSerdeInfo()) {
      edit(storage.getSerdeInfo().getParameters());
    }
    if (storage.isSetSkewedInfo() && storage.getSkewedInfo().isSetSkewedColValueLocationMaps()) {
      storage.getSkewedInfo().getSkewedColValueLocationMaps().replaceAll((key, at) -> moved(at));
    }
  }

  private void edit(@Nullable Map<String, String> parameters) {
    if (parameters != null) {
      parameters.replaceAll((key, value) -> PATH_KEY.matcher(key).matches() ? moved(value) : value);
    }
  }

  /** Reads a written object back, and gives the paths at which it is not as written. */
  private interface ReadBack<T> {
    List<String> unstored(T written);
  }

  private <T extends TBase<?, ?>> void change(
      T before, T after, Consumer<T> alter, ReadBack<T> readBack) {
    if (before.equals(after)) {
      return;
    }
    ObjectName name = ObjectName.of(before);
    List<String> paths = StructFields.differences(before, after);
    orLeave(
        name,
        () -> {
          if (!isDryRun) {
            alter.accept(after);
          }
          if (countIfStored(name, paths, isDryRun ? List.of() : readBack.unstored(after))) {
            out.println(Terminal.safe(name + ": " + String.join(", ", paths)));
          }
        });
  }

  private boolean countIfStored(ObjectName name, List<String> edited, List<String> unstored) {
    List<String> ignored = edited.stream().filter(unstored::contains).toList();
    if (ignored.isEmpty()) {
      changed++;
    } else {
      leave(
          name,
          "The metastore accepted the change, and did not store its %s as written. Create it anew with an engine, and keep its files."
              .formatted(String.join(", ", ignored)));
    }
    return ignored.isEmpty();
  }

  private void orLeave(ObjectName name, Runnable work) {
    try {
      work.run();
    } catch (Refusal e) {
      leave(name, Remote.reason(e));
    }
  }

  private void leave(ObjectName name, String reason) {
    left++;
    out.println(Terminal.safe("left: " + name + ": " + reason));
  }
}

package dev.skep.metastore.tools.source;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteObjects;
import dev.skep.metastore.tools.remote.RemoteTables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;

/**
 * Reads what a scope reaches in a running metastore. It reads a few tables and a few batches of
 * partitions ahead, on other threads, and calls the sink in order on its caller's.
 */
final class MetastoreReader implements AutoCloseable {
  static final String EXCLUDE = " To go on without it, use --exclude.";

  private final Remote remote;
  private final RemoteObjects objects;
  private final Collection<String> engines;
  private final Scope scope;
  private final Skips skips;
  private final Sink sink;

  // Everything passes through the first, and then the second. A table's batches are known only once
  // it has been opened, and must come before the tables that were opened meanwhile.
  private final Lanes tableLanes = new Lanes(true);
  private final Lanes batchLanes = new Lanes(true);

  /** Apache's server wants the tables of a materialized view first. */
  private final List<TableReader> materialized = new ArrayList<>();

  MetastoreReader(Remote remote, Collection<String> engines, Scope scope, Skips skips, Sink sink) {
    this.remote = remote;
    this.engines = engines;
    this.scope = scope;
    this.skips = skips;
    this.sink = sink;
    objects = new RemoteObjects(remote);
  }

  void run() {
    objects.catalogs().forEach(sink::object);
    objects.databaseNames().stream().filter(scope::reaches).forEach(this::sendDatabase);
    tableLanes.finish();
    materialized.forEach(view -> view.send(batchLanes, sink));
    batchLanes.finish();
    orOmit(sink, ObjectName.PRIVILEGES, () -> objects.privileges().forEach(sink::object));
    orOmit(
        sink,
        new ObjectName(Kind.OTHER, List.of(), "data connectors"),
        () -> omit(sink, objects.connectors()));
  }

  private void sendDatabase(ObjectName name) {
    Recording out = new Recording();
    List<ObjectName> tables = new ArrayList<>();
    orOmit(out, name, () -> objects.listed(name).ifPresent(one -> tables.addAll(open(out, one))));
    tableLanes.then(() -> batchLanes.then(() -> out.playTo(sink)));
    tables.stream()
        .filter(table -> scope.covers(table) && !skips.hasTable(table))
        .forEach(
            table ->
                tableLanes.start(
                    () -> new TableReader(table, remote, engines).open(skips), this::sendInTurn));
  }

  /** Reads all but the tables, and returns their names. */
  private List<ObjectName> open(Sink out, Database database) {
    ObjectName name = ObjectName.of(database);
    if (database.getType() == DatabaseType.REMOTE) {
      out.omission(name, "It is a remote database, which needs its data connector." + EXCLUDE);
      return List.of();
    }
    out.object(database);
    orOmit(out, name.allFunctions(), () -> readFunctions(out, name));
    List<ObjectName> tables = new RemoteTables(remote).names(name);
    orOmit(
        out,
        name.part(Kind.OTHER, "(stored procedures)"),
        () -> omit(out, objects.procedures(name)));
    return tables;
  }

  private void readFunctions(Sink out, ObjectName database) {
    for (ObjectName name : objects.functionNames(database)) {
      if (scope.covers(name)) {
        orOmit(out, name, () -> objects.listedFunction(name).ifPresent(out::object));
      }
    }
  }

  private void sendInTurn(TableReader table) {
    if (table.isMaterializedView()) {
      materialized.add(table);
    } else {
      table.send(batchLanes, sink);
    }
  }

  private static void omit(Sink out, List<ObjectName> names) {
    names.forEach(name -> out.omission(name, "None of its kind is copied." + EXCLUDE));
  }

  static void orOmit(Sink out, ObjectName name, Runnable read) {
    try {
      read.run();
    } catch (Refusal e) {
      unreadable(out, name, Remote.reason(e));
    }
  }

  static void unreadable(Sink out, ObjectName name, String reason) {
    out.omission(name, "The source cannot read it, or a part of it. " + reason);
  }

  @Override
  public void close() {
    tableLanes.close();
    batchLanes.close();
  }
}

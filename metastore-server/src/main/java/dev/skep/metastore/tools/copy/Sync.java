package dev.skep.metastore.tools.copy;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.copy.SyncPass.Change;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteObjects;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.source.Sink;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;

/**
 * Compares what it is given with a running metastore, and may write the differences. The target
 * itself says what is left to do.
 */
final class Sync implements Sink, AutoCloseable {
  private static final Set<Kind> PRIVILEGES = EnumSet.of(Kind.ROLE, Kind.MEMBER, Kind.GRANT);
  private static final ObjectName DEFAULT_CATALOG = ObjectName.of(Kind.CATALOG, ObjectName.HIVE);

  private final SyncPass pass;
  private final RemoteObjects objects;
  private final SourceLimits limits;
  private final Pruner pruner;
  private final TableSync tables;

  // What the target has within the scope, and the source has not shown yet.
  private final Map<ObjectName, TBase<?, ?>> unseen = new LinkedHashMap<>();
  private final Set<ObjectName> unseenTables = new LinkedHashSet<>();

  /** The target's catalogs and databases, within the scope or not. */
  private final Set<ObjectName> containers = new HashSet<>();

  /** The databases and functions that a comparison could not read in the target, and why. */
  private final Map<ObjectName, String> unread = new LinkedHashMap<>();

  private boolean isInUnreadTable;

  private enum Privileges {
    UNREAD,
    READ,
    UNREADABLE
  }

  private Privileges privileges = Privileges.UNREAD;

  /**
   * Lists the target, and throws if that fails. A mere comparison goes on without a database or
   * function that it cannot read.
   *
   * @param listed takes each name that it finds
   */
  Sync(SyncPass pass, Consumer<ObjectName> listed) {
    this.pass = pass;
    objects = new RemoteObjects(pass.target());
    limits = new SourceLimits(pass.source(), pass.target());
    pruner = new Pruner(pass, limits);
    tables = new TableSync(pass, limits, pruner);
    for (TBase<?, ?> catalog : objects.catalogs()) {
      containers.add(ObjectName.of(catalog));
      expect(catalog);
    }
    containers.addAll(objects.databaseNames());
    containers.forEach(listed);
    containers.stream()
        .filter(name -> name.kind() == Kind.DATABASE && pass.reaches(name))
        .sorted(ObjectName.ORDER)
        .forEach(
            name -> read(name, () -> objects.listed(name).ifPresent(one -> open(one, listed))));
  }

  private void read(ObjectName name, Runnable reading) {
    try {
      reading.run();
    } catch (Refusal e) {
      if (pass.mode() != SyncPass.Mode.COMPARE) {
        throw e;
      }
      unread.put(name, Remote.reason(e));
      unseen.keySet().removeIf(this::isUnread);
      unseenTables.removeIf(this::isUnread);
    }
  }

  private boolean isUnread(ObjectName name) {
    return unread.containsKey(name)
        || (name.kind() == Kind.FUNCTION && unread.containsKey(name.ofDatabase().allFunctions()))
        || unread.keySet().stream()
            .anyMatch(other -> other.kind() == Kind.DATABASE && other.contains(name));
  }

  private void open(Database database, Consumer<ObjectName> listed) {
    expect(database);
    if (database.getType() == DatabaseType.REMOTE) {
      return;
    }
    ObjectName parent = ObjectName.of(database);
    List<ObjectName> names = new ArrayList<>(new RemoteTables(pass.target()).names(parent));
    read(parent.allFunctions(), () -> names.addAll(objects.functionNames(parent)));
    for (ObjectName name : names) {
      listed.accept(name);
      if (!pass.covers(name)) {
        pruner.stays(name);
      } else if (name.kind() == Kind.TABLE) {
        if (!pass.source().skips().hasTable(name)) {
          unseenTables.add(name);
        }
      } else {
        read(name, () -> objects.listedFunction(name).ifPresent(this::expect));
      }
    }
  }

  private void expect(TBase<?, ?> struct) {
    if (pass.covers(ObjectName.of(struct))) {
      unseen.put(ObjectName.of(struct), struct);
    }
  }

  @Override
  public void object(TBase<?, ?> struct) {
    tables.awaitTurn();
    ObjectName name = ObjectName.of(struct);
    limits.inSource(struct);
    if ((name.equals(DEFAULT_CATALOG) && !pass.target().version.hasCatalogs())
        // Outside the scope, it comes only in case what is in it has no place to go.
        || (!pass.covers(name) && containers.contains(name))
        || (PRIVILEGES.contains(name.kind()) ? !readPrivileges() : isUnread(name))) {
      return;
    }
    TBase<?, ?> had = unseen.remove(name);
    if (!pass.findings().compare(name, struct, had)) {
      return;
    }
    if (had instanceof Database database && database.getType() == DatabaseType.REMOTE) {
      pass.refuse(
          name, "The target's database is remote. Drop it, or leave it out with --exclude.");
    } else if (had != null) {
      pass.change(
          Change.OVERWRITE, name, Findings.differences(struct, had), () -> overwrite(struct));
    } else if (PRIVILEGES.contains(name.kind())) {
      Change change = name.kind() == Kind.ROLE ? Change.CREATE_ROLE : Change.GRANT;
      pass.change(change, name, "", () -> objects.create(struct));
    } else {
      pass.attempt(name, () -> objects.create(struct));
    }
  }

  private void overwrite(TBase<?, ?> struct) {
    objects.alter(struct);
    // Apache's server does not alter a function's resources.
    if (struct instanceof Function && !objects.unstored(struct).isEmpty()) {
      objects.drop(struct);
      objects.create(struct);
    }
  }

  /** Not before the tables are done, since writing them adds and removes grants. */
  private boolean readPrivileges() {
    if (privileges == Privileges.UNREAD) {
      tables.awaitTables();
      privileges =
          pass.guard(ObjectName.PRIVILEGES, () -> objects.privileges().forEach(this::expect))
              ? Privileges.READ
              : Privileges.UNREADABLE;
    }
    return privileges == Privileges.READ;
  }

  @Override
  public void table(
      Table table, SQLAllTableConstraints constraints, List<ColumnStatistics> statistics) {
    limits.inSource(table);
    ObjectName name = ObjectName.of(table);
    isInUnreadTable = isUnread(name);
    if (!isInUnreadTable) {
      tables.begin(table, unseenTables.remove(name), constraints, statistics);
    }
  }

  @Override
  public void partitions(List<Partition> partitions, List<ColumnStatistics> statistics) {
    partitions.forEach(limits::inSource);
    if (!isInUnreadTable) {
      tables.partitions(partitions, statistics);
    }
  }

  /** The source still has it, so the target's is not an extra, nor is anything in it. */
  @Override
  public void omission(ObjectName name, String reason) {
    tables.awaitTurn();
    pass.findings().add(name, State.OMITTED, reason);
    tables.spare(name);
    unread.remove(name);
    if (name.equals(ObjectName.PRIVILEGES)) {
      privileges = Privileges.UNREADABLE;
      unseen.keySet().removeIf(other -> PRIVILEGES.contains(other.kind()));
    } else if (name.kind() == Kind.TABLE) {
      unseenTables.remove(name);
      pruner.omit(name);
    } else if (name.kind() == Kind.DATABASE) {
      unseenTables.stream().filter(name::contains).forEach(pruner::omit);
      unseenTables.removeIf(name::contains);
      unseen.keySet().removeIf(name::contains);
    } else if (name.kind() == Kind.FUNCTION) {
      unseen.keySet().removeIf(other -> other.kind() == Kind.FUNCTION && name.contains(other));
    }
  }

  /** Ends the pass, once the source has been read whole. */
  void finish() {
    tables.finish();
    readPrivileges();
    unread.forEach(pass.findings()::cannotCompare);
    // Hive 2.3 has this catalog too, though it cannot say so.
    unseen.remove(DEFAULT_CATALOG);
    pruner.finish(unseenTables, unseen);
  }

  @Override
  public void close() {
    tables.close();
  }
}

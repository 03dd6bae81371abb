package dev.skep.metastore.tools.catchup;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteConstraints;
import dev.skep.metastore.tools.remote.RemoteObjects;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.source.Scope;
import dev.skep.metastore.tools.source.Skips;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * What one pass skips: the tables and partitions that both sides list, and that are no suspects.
 */
final class Shortcut implements Skips {
  private final RemoteTables target;
  private final Suspects suspects;
  private final Set<ObjectName> tables = new HashSet<>();
  private final Map<ObjectName, Set<String>> partitions = new ConcurrentHashMap<>();
  private final LongAdder partitionCount = new LongAdder();

  /**
   * Lists both sides, and adds to the suspects what that shows.
   *
   * @param skipsTables false to skip only partitions
   */
  Shortcut(Remote source, Remote target, Scope scope, Suspects suspects, boolean skipsTables)
      throws NoShortcut {
    this.target = new RemoteTables(target);
    this.suspects = suspects;
    try {
      Set<ObjectName> inSource = tables(source, scope);
      Set<ObjectName> inTarget = tables(target, scope);
      inSource.stream().filter(name -> !inTarget.contains(name)).forEach(suspects::addWhole);
      inTarget.stream().filter(name -> !inSource.contains(name)).forEach(suspects::addWhole);
      if (skipsTables) {
        addChildren(source);
        addChildren(target);
        inSource.stream().filter(name -> !suspects.has(name)).forEach(tables::add);
      }
    } catch (Refusal e) {
      throw new NoShortcut("Not all tables could be listed. " + Remote.reason(e));
    }
  }

  /** An undrop gives other tables their foreign keys back, and has no event for them. */
  private void addChildren(Remote remote) {
    for (String catalog : remote.catalogNames()) {
      for (ObjectName parent : suspects.wholeTables(catalog)) {
        if (new RemoteTables(remote).get(parent).isPresent()) {
          new RemoteConstraints(remote).children(parent, null).forEach(suspects::add);
        }
      }
    }
  }

  private static Set<ObjectName> tables(Remote remote, Scope scope) {
    Set<ObjectName> all = new HashSet<>();
    RemoteObjects objects = new RemoteObjects(remote);
    for (ObjectName database : objects.databaseNames()) {
      if (scope.reaches(database)
          && objects
              .database(database)
              .filter(one -> one.getType() != DatabaseType.REMOTE)
              .isPresent()) {
        new RemoteTables(remote).names(database).stream().filter(scope::covers).forEach(all::add);
      }
    }
    return all;
  }

  @Override
  public boolean hasTable(ObjectName table) {
    return tables.contains(table);
  }

  @Override
  public List<String> partitionsToSend(Table table, List<String> names) {
    ObjectName name = ObjectName.of(table);
    if (names.isEmpty() || suspects.hasWhole(name)) {
      return names;
    }
    try {
      // The copy is about to alter a definition that differs, which may change the partitions.
      Set<String> same =
          new HashSet<>(
              target
                  .get(name)
                  .filter(copy -> !EventEffects.reachesPartitions(table, copy))
                  .map(target::partitionNames)
                  .orElse(List.of()));
      same.retainAll(new HashSet<>(names));
      same.removeIf(one -> suspects.hasPartition(name, one));
      partitions.put(name, same);
      partitionCount.add(same.size());
      return names.stream().filter(one -> !same.contains(one)).toList();
    } catch (Refusal reportedByTheComparison) {
      return names;
    }
  }

  @Override
  public Set<String> takePartitions(ObjectName table) {
    Set<String> names = partitions.remove(table);
    return names == null ? Set.of() : names;
  }

  /** How much it has skipped, once its pass is over. */
  String size() {
    return "tables %s, partitions of other tables %s".formatted(tables.size(), partitionCount);
  }
}

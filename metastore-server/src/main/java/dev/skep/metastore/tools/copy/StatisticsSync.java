package dev.skep.metastore.tools.copy;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.copy.SyncPass.Change;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.metastore.tools.remote.StructFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Table;

/** The part of a {@link Sync} that sees to column statistics. */
final class StatisticsSync {
  private final SyncPass pass;
  private final RemoteStatistics calls;
  private final Set<ObjectName> spared = ConcurrentHashMap.newKeySet();

  private record Slot(String engine, String column) {
    static Slot of(ColumnStatistics set, ColumnStatisticsObj value) {
      return new Slot(set.getEngine(), value.getColName().toLowerCase(Locale.ROOT));
    }
  }

  StatisticsSync(SyncPass pass) {
    this.pass = pass;
    calls = new RemoteStatistics(pass.target());
  }

  void spare(ObjectName omitted) {
    if (omitted.kind() == Kind.STATISTICS) {
      spared.add(omitted);
    }
  }

  /**
   * Returns whether any differed. Those that the source lacks are outdated, and are deleted.
   *
   * @param old those of the owners that the target had before, and that may have statistics there
   */
  boolean sync(Table table, List<String> owners, List<String> old, List<ColumnStatistics> given) {
    ObjectName name = ObjectName.of(table);
    Set<String> engines = new TreeSet<>(pass.source().coverage().engines());
    given.forEach(one -> engines.add(one.getEngine()));
    Set<String> columns = new TreeSet<>();
    given.forEach(one -> one.getStatsObj().forEach(value -> columns.add(value.getColName())));
    List<ColumnStatistics> stored = new ArrayList<>();
    Remote.inHalves(
        old,
        some -> stored.addAll(calls.read(table, some, engines, columns)),
        (owner, reason) -> {
          spared.add(name.part(Kind.STATISTICS, owner));
          pass.findings().cannotCompare(name.part(Kind.STATISTICS, owner), reason);
        });
    Map<String, Map<Slot, ColumnStatisticsObj>> wanted = byOwner(given);
    Map<String, Map<Slot, ColumnStatisticsObj>> had = byOwner(stored);
    Set<String> differing = new HashSet<>();
    for (String owner : owners) {
      ObjectName part = name.part(Kind.STATISTICS, owner);
      Map<Slot, ColumnStatisticsObj> its = wanted.getOrDefault(owner, Map.of());
      Map<Slot, ColumnStatisticsObj> theirs = had.getOrDefault(owner, Map.of());
      if (spared.remove(part) || (its.isEmpty() && theirs.isEmpty())) {
        continue;
      }
      State state =
          isSame(its, theirs) ? State.SAME : theirs.isEmpty() ? State.MISSING : State.DIFFERENT;
      pass.findings().add(part, state, "");
      if (state != State.SAME) {
        differing.add(owner);
      }
      for (Slot slot : theirs.keySet()) {
        if (!its.containsKey(slot)) {
          pass.change(
              Change.DROP,
              part,
              "column %s, engine %s".formatted(slot.column(), slot.engine()),
              () -> calls.delete(name, owner, slot.engine(), slot.column()));
        }
      }
    }
    Function<ColumnStatistics, ObjectName> naming =
        one -> name.part(Kind.STATISTICS, RemoteStatistics.owner(one));
    for (String engine : engines) {
      Map<Boolean, List<ColumnStatistics>> byOverwriting =
          given.stream()
              .filter(one -> one.getEngine().equals(engine))
              .filter(one -> differing.contains(RemoteStatistics.owner(one)))
              .collect(Collectors.partitioningBy(one -> overwrites(one, had)));
      pass.attempt(byOverwriting.getOrDefault(false, List.of()), naming, calls::write);
      pass.change(
          Change.OVERWRITE,
          byOverwriting.getOrDefault(true, List.of()),
          naming,
          one -> "engine " + engine,
          calls::write);
    }
    return !differing.isEmpty();
  }

  private boolean overwrites(
      ColumnStatistics given, Map<String, Map<Slot, ColumnStatisticsObj>> had) {
    Map<Slot, ColumnStatisticsObj> theirs =
        had.getOrDefault(RemoteStatistics.owner(given), Map.of());
    return given.getStatsObj().stream()
        .anyMatch(value -> !isSame(value, theirs.getOrDefault(Slot.of(given, value), value)));
  }

  private static Map<String, Map<Slot, ColumnStatisticsObj>> byOwner(List<ColumnStatistics> all) {
    Map<String, Map<Slot, ColumnStatisticsObj>> byOwner = new HashMap<>();
    for (ColumnStatistics one : all) {
      Map<Slot, ColumnStatisticsObj> slots =
          byOwner.computeIfAbsent(RemoteStatistics.owner(one), owner -> new HashMap<>());
      one.getStatsObj().forEach(value -> slots.put(Slot.of(one, value), value));
    }
    return byOwner;
  }

  private boolean isSame(Map<Slot, ColumnStatisticsObj> one, Map<Slot, ColumnStatisticsObj> other) {
    return one.keySet().equals(other.keySet())
        && one.entrySet().stream()
            .allMatch(slot -> isSame(slot.getValue(), requireNonNull(other.get(slot.getKey()))));
  }

  /** Most are equal as they are, and taking one apart costs more than reading it. */
  private boolean isSame(ColumnStatisticsObj one, ColumnStatisticsObj other) {
    return one.equals(other) || comparable(one).equals(comparable(other));
  }

  private Map<String, String> comparable(ColumnStatisticsObj value) {
    Map<String, String> leaves =
        StructFields.flat(StructFields.of(value.getStatsData().getFieldValue()));
    leaves.put("type", value.getColType().toLowerCase(Locale.ROOT));
    // By default, Apache's server stores these and does not give them back.
    if (!pass.target().version.isSkep()) {
      leaves.remove("bitVectors");
      leaves.remove("histogram");
    }
    return leaves;
  }
}

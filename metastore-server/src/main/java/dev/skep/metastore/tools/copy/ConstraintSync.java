package dev.skep.metastore.tools.copy;

import dev.skep.metastore.model.ConstraintKind;
import dev.skep.metastore.model.ConstraintPart;
import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.copy.SyncPass.Change;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.RemoteConstraints;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.remote.StructFields;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Sync} that sees to constraints. Those that the source lacks are dropped,
 * unless it could not have had them.
 */
final class ConstraintSync {
  private final SyncPass pass;
  private final SourceLimits limits;
  private final RemoteConstraints calls;

  /** Foreign keys come last, when every key that they may refer to is there. */
  private final Map<ObjectName, SQLAllTableConstraints> withForeignKeys =
      Collections.synchronizedMap(new LinkedHashMap<>());

  ConstraintSync(SyncPass pass, SourceLimits limits) {
    this.pass = pass;
    this.limits = limits;
    calls = new RemoteConstraints(pass.target());
  }

  void sync(ObjectName table, SQLAllTableConstraints wanted) {
    SQLAllTableConstraints had = calls.read(table);
    sync(table, only(false, wanted), only(false, had));
    if (wanted.getForeignKeysSize() + had.getForeignKeysSize() > 0) {
      withForeignKeys.put(table, wanted);
    }
  }

  void finish() {
    withForeignKeys.forEach(
        (table, wanted) ->
            pass.guard(
                table, () -> sync(table, only(true, wanted), only(true, calls.read(table)))));
  }

  private static Map<String, List<ConstraintPart>> only(
      boolean foreign, SQLAllTableConstraints all) {
    Map<String, List<ConstraintPart>> byName = RemoteConstraints.byName(all);
    byName
        .values()
        .removeIf(parts -> (parts.get(0).kind() == ConstraintKind.FOREIGN_KEY) != foreign);
    return byName;
  }

  private void sync(
      ObjectName table,
      Map<String, List<ConstraintPart>> wanted,
      Map<String, List<ConstraintPart>> had) {
    had.forEach(
        (key, parts) -> {
          if (!isSame(wanted.getOrDefault(key, List.of()), parts)) {
            remove(table, key, parts, wanted.containsKey(key));
          }
        });
    wanted.forEach(
        (key, parts) -> {
          ObjectName name = table.part(Kind.CONSTRAINT, key);
          if (isSame(parts, had.getOrDefault(key, List.of()))) {
            pass.findings().add(name, State.SAME, "");
          } else if (lacksParent(table, parts)) {
            pass.findings().note("left out", name, "The table that it refers to is left out.");
          } else {
            pass.findings().add(name, had.containsKey(key) ? State.DIFFERENT : State.MISSING, "");
            pass.attempt(name, () -> calls.add(parts));
          }
        });
  }

  private void remove(
      ObjectName table, String key, List<ConstraintPart> parts, boolean isReplaced) {
    ObjectName name = table.part(Kind.CONSTRAINT, key);
    if (!isReplaced) {
      Optional<String> reason = whyNotInSource(table, parts);
      if (reason.isPresent()) {
        pass.findings().keep(name, reason.get());
        return;
      }
      pass.findings().add(name, State.DIFFERENT, "The source's table does not have it");
    }
    obstacleToDropping(table, key)
        .ifPresentOrElse(
            obstacle -> pass.refuse(name, obstacle),
            () ->
                pass.change(
                    isReplaced ? Change.OVERWRITE : Change.DROP,
                    name,
                    takenAlong(table, key),
                    () -> calls.drop(table, key)));
  }

  private Optional<String> whyNotInSource(ObjectName table, List<ConstraintPart> parts) {
    ConstraintKind kind = parts.get(0).kind();
    if (kind == ConstraintKind.FOREIGN_KEY) {
      ObjectName parent = RemoteConstraints.parent(table, parts);
      boolean isLeftAlone =
          !pass.covers(parent)
              || new RemoteTables(pass.target()).listed(parent).flatMap(limits::of).isPresent();
      return isLeftAlone
          ? Optional.of("It refers to the " + parent + ", which is left alone.")
          : Optional.empty();
    }
    return kind == ConstraintKind.PRIMARY_KEY || pass.source().coverage().hasCatalogs()
        ? Optional.empty()
        : Optional.of("A metastore before Hive 3 has no such constraints.");
  }

  /** A key takes along the foreign keys that refer to it. Null stands for the whole table. */
  Optional<String> obstacleToDropping(ObjectName table, @Nullable String key) {
    return calls.children(table, key).stream()
        .filter(child -> !pass.covers(child))
        .findFirst()
        .map(
            child ->
                "The %s is left out, and would lose its foreign key. Include it too."
                    .formatted(child));
  }

  /** Names the tables that lose a foreign key when this key goes. */
  private String takenAlong(ObjectName table, String key) {
    return calls.children(table, key).stream()
        .map(child -> "The foreign key of the " + child + " goes with it")
        .collect(Collectors.joining(". "));
  }

  private boolean lacksParent(ObjectName table, List<ConstraintPart> parts) {
    if (parts.get(0).kind() != ConstraintKind.FOREIGN_KEY) {
      return false;
    }
    ObjectName parent = RemoteConstraints.parent(table, parts);
    RemoteTables tables = new RemoteTables(pass.target());
    return !pass.covers(parent) && tables.listed(parent).isEmpty();
  }

  private static boolean isSame(List<ConstraintPart> wanted, List<ConstraintPart> had) {
    return StructFields.differences(ConstraintPart.pack(wanted), ConstraintPart.pack(had))
        .isEmpty();
  }
}

package dev.skep.metastore.tools.copy;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.source.Lanes;
import dev.skep.metastore.tools.source.Scope;
import dev.skep.metastore.tools.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One pass of a {@link Sync} over its source: what its parts share. Every write to the target goes
 * through it.
 *
 * @param scope what the user has chosen
 * @param prunes whether it may discard what only the target has
 */
record SyncPass(
    Source source,
    Remote target,
    Scope scope,
    Mode mode,
    boolean prunes,
    Findings findings,
    Report report) {

  enum Mode {
    WRITE,
    /** Says what it would write. */
    PREVIEW,
    COMPARE
  }

  /** A change that takes something away or gives a right. Each one is named to the user. */
  enum Change {
    DROP("dropped", "would drop"),
    OVERWRITE("overwritten", "would overwrite"),
    GRANT("granted", "would grant"),
    CREATE_ROLE("created", "would create");

    final String done;
    final String planned;

    Change(String done, String planned) {
      this.done = done;
      this.planned = planned;
    }
  }

  boolean writes() {
    return mode == Mode.WRITE;
  }

  /** Whether the user has chosen the object, and a backup has not left it out. */
  boolean covers(ObjectName name) {
    return scope.covers(name) && source.coverage().scope().covers(name);
  }

  boolean reaches(ObjectName container) {
    return scope.reaches(container) && source.coverage().scope().reaches(container);
  }

  /**
   * Makes a write that loses nothing, if this pass writes. A refusal does not stop the pass.
   *
   * @return false if it was refused
   */
  boolean attempt(ObjectName name, Runnable write) {
    return attempt(List.of(name), same -> same, names -> write.run());
  }

  /** The same, for objects that one call can write. */
  <T> boolean attempt(List<T> items, Function<T, ObjectName> naming, Consumer<List<T>> write) {
    List<T> refused = new ArrayList<>();
    if (writes()) {
      Remote.inHalves(
          items,
          some -> {
            target.checkCatalog(naming.apply(some.get(0)));
            write.accept(some);
          },
          (item, reason) -> {
            refused.add(item);
            refuse(naming.apply(item), reason);
          });
    }
    return refused.isEmpty();
  }

  /** Like {@link #attempt}, but names the change once it is made, or in a preview instead. */
  boolean change(Change change, ObjectName name, String detail, Runnable write) {
    return change(change, List.of(name), same -> same, same -> detail, names -> write.run());
  }

  <T> boolean change(
      Change change,
      List<T> items,
      Function<T, ObjectName> naming,
      Function<T, String> detail,
      Consumer<List<T>> write) {
    if (mode != Mode.COMPARE && !items.isEmpty()) {
      // Before the write, so that its line is neither out of order nor held back.
      Lanes.awaitTurn();
    }
    if (mode == Mode.PREVIEW) {
      items.forEach(item -> report.note(change.planned, naming.apply(item), detail.apply(item)));
    }
    return attempt(
        items,
        naming,
        some -> {
          write.accept(some);
          some.forEach(item -> report.note(change.done, naming.apply(item), detail.apply(item)));
        });
  }

  /** Says why an object is not written. */
  void refuse(ObjectName name, String reason) {
    if (mode != Mode.COMPARE) {
      Lanes.awaitTurn();
      findings.refused(name, reason);
      report.note(writes() ? "refused" : "would fail", name, reason);
    }
  }

  /** Runs a comparison, and returns false if the target cannot read its side. */
  boolean guard(ObjectName name, Runnable comparison) {
    try {
      comparison.run();
      return true;
    } catch (Refusal e) {
      findings.cannotCompare(name, Remote.reason(e));
      return false;
    }
  }
}

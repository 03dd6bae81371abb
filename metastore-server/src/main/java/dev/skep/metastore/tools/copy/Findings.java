package dev.skep.metastore.tools.copy;

import dev.skep.metastore.tools.catchup.Suspects;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.StructFields;
import dev.skep.metastore.tools.source.Lanes;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over a source found in the target: counts of all, and notes on what is amiss.
 * Several threads may add to it.
 */
final class Findings {
  /** Later refusals are reported as they happen, and only not repeated in the last list. */
  private static final int REMEMBERED_REFUSALS = 10_000;

  enum State {
    SAME("same"),
    MISSING("missing"),
    DIFFERENT("different"),
    OMITTED("not carried"),
    EXTRA("only in target");

    final String words;

    State(String words) {
      this.words = words;
    }
  }

  final Map<Kind, Map<State, Long>> counts = new EnumMap<>(Kind.class);

  /** What a later pass must compare, even if no event names it. */
  final Suspects suspects = new Suspects();

  /** Of the extra objects, those that must not be dropped. */
  long kept;

  /** Of the different objects, those whose side in the target could not be read. */
  long uncompared;

  long refused;

  /** Null for a pass that is about to mend what it finds. */
  private final @Nullable Report report;

  private final Map<ObjectName, String> refusals = new ConcurrentHashMap<>();

  Findings(@Nullable Report report) {
    this.report = report;
  }

  /** For the pass after this one. Its notes give the reasons that this one was given. */
  Findings next(Report listing) {
    Findings next = new Findings(listing);
    next.refusals.putAll(refusals);
    return next;
  }

  /** Counts without a note, as for the parts of a table that is missing whole. */
  synchronized void count(Kind kind, State state, long number) {
    if (number > 0) {
      counts
          .computeIfAbsent(kind, key -> new EnumMap<>(State.class))
          .merge(state, number, Long::sum);
    }
  }

  void add(ObjectName name, State state, String detail) {
    count(name.kind(), state, 1);
    if (state == State.DIFFERENT) {
      suspects.add(name);
    } else if (state != State.SAME) {
      suspects.addWhole(name);
    }
    if (state != State.SAME) {
      note(
          state.words,
          name,
          Stream.of(detail, refusals.getOrDefault(name, ""))
              .filter(text -> !text.isEmpty())
              .collect(Collectors.joining(". ")));
    }
  }

  /** Adds a note to the report, and leaves the counts as they are. */
  void note(String status, ObjectName name, String detail) {
    if (report != null) {
      Lanes.awaitTurn();
      report.note(status, name, detail);
    }
  }

  void keep(ObjectName extra, String reason) {
    synchronized (this) {
      kept++;
    }
    add(extra, State.EXTRA, "It is kept. " + reason);
  }

  void cannotCompare(ObjectName name, String reason) {
    synchronized (this) {
      uncompared++;
    }
    suspects.addWhole(name);
    add(name, State.DIFFERENT, "Cannot compare it. " + reason);
  }

  /** Compares an object with its copy, and returns whether that must be written. */
  boolean compare(ObjectName name, TBase<?, ?> original, @Nullable TBase<?, ?> copy) {
    if (copy == null) {
      add(name, State.MISSING, "");
      return true;
    }
    String paths = differences(original, copy);
    add(name, paths.isEmpty() ? State.SAME : State.DIFFERENT, paths);
    return !paths.isEmpty();
  }

  /** The first few paths at which they differ. */
  static String differences(TBase<?, ?> original, TBase<?, ?> copy) {
    List<String> paths = StructFields.differences(original, copy);
    return paths.size() > 5
        ? String.join(", ", paths.subList(0, 5)) + ", ..."
        : String.join(", ", paths);
  }

  /** Keeps the first reason for which an object could not be written. */
  synchronized void refused(ObjectName name, String reason) {
    refused++;
    if (refusals.size() < REMEMBERED_REFUSALS) {
      refusals.putIfAbsent(name, reason);
    }
  }

  long total(State... states) {
    return counts.values().stream()
        .mapToLong(row -> Stream.of(states).mapToLong(state -> row.getOrDefault(state, 0L)).sum())
        .sum();
  }
}

package dev.skep.metastore.tools.catchup;

import dev.skep.metastore.tools.catchup.EventTrail.Mark;
import dev.skep.metastore.tools.catchup.StateFile.State;
import dev.skep.metastore.tools.output.Json;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.source.Scope;
import dev.skep.metastore.tools.source.Skips;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the two passes of one copy may skip, and keeps the state for the next copy. An
 * object is skipped only if a comparison has found it the same on both sides, and neither side has
 * had an event for it since before that comparison began.
 */
public final class CatchUp {
  private final StateFile file;
  private final EventTrail source;
  private final EventTrail target;
  private final Scope scope;
  private final String choice;
  private final boolean isDryRun;
  private final Consumer<String> remarks;
  private final Suspects suspects = new Suspects();

  /** Where the logs stood when the current pass began. Null if a side has none to go by. */
  private @Nullable Marks marks;

  // Null for a pass that skips nothing.
  private @Nullable Shortcut first;
  private @Nullable Shortcut last;

  private record Marks(Mark source, Mark target) {}

  /**
   * Reads nothing yet.
   *
   * @param engines whose column statistics are compared
   * @param remarks takes sentences for the report
   */
  public CatchUp(
      Path file,
      Remote source,
      Remote target,
      Scope scope,
      List<String> engines,
      boolean isDryRun,
      Consumer<String> remarks) {
    this.file = new StateFile(file);
    this.source = new EventTrail("source", source);
    this.target = new EventTrail("target", target);
    this.scope = scope;
    this.isDryRun = isDryRun;
    this.remarks = remarks;
    choice =
        Json.line(
            List.of(
                scope.includes().stream().map(glob -> glob.text).sorted().toList(),
                scope.excludes().stream().map(glob -> glob.text).sorted().toList(),
                engines.stream().sorted().toList()));
  }

  /** For the pass that writes. */
  public Skips begin() {
    Optional<State> saved = file.read();
    if (!isDryRun) {
      file.checkWritable();
    }
    try {
      Marks now = mark();
      State state =
          saved.orElseThrow(
              () -> new NoShortcut("%s has no state of an earlier run.".formatted(file.path())));
      if (!choice.equals(state.choice())) {
        throw new NoShortcut("The last run had another --include, --exclude or --engine.");
      }
      suspects.addAll(state.suspects());
      // Apache's server changes some of a table's constraints and statistics without an event.
      first = follow(new Marks(state.source(), state.target()), now, isFromSkep());
      last = first;
      return first;
    } catch (NoShortcut e) {
      return giveUp("Everything was compared. ", e);
    }
  }

  /** For the pass that checks the first, which has found these amiss. */
  public Skips recheck(Suspects amiss) {
    Marks before = marks;
    last = null;
    if (before == null) {
      return Skips.NONE;
    }
    try {
      Marks now = mark();
      if (first == null) {
        return Skips.NONE;
      }
      suspects.addAll(amiss.entries());
      last = follow(before, now, true);
      return last;
    } catch (NoShortcut e) {
      return giveUp("Everything was compared after the copy. ", e);
    }
  }

  private Marks mark() throws NoShortcut {
    marks = null;
    if (!target.remote().version.isSkep()) {
      // What --prune keeps there depends on all that the source has.
      throw new NoShortcut("Only a copy into Skep can catch up from events.");
    }
    if (!source.remote().showsAll() || !target.remote().showsAll()) {
      throw new NoShortcut("Only an admin of both sides can catch up from events.");
    }
    marks = new Marks(source.mark(), target.mark());
    return marks;
  }

  private Shortcut follow(Marks from, Marks to, boolean skipsTables) throws NoShortcut {
    source.follow(from.source(), to.source(), suspects);
    target.follow(from.target(), to.target(), suspects);
    return new Shortcut(source.remote(), target.remote(), scope, suspects, skipsTables);
  }

  /** The state goes too: events that are off now might be on again by the next run. */
  private Skips giveUp(String outcome, NoShortcut cause) {
    remarks.accept(outcome + cause.getMessage());
    if (!isDryRun) {
      file.delete();
    }
    return Skips.NONE;
  }

  /** Takes what the last pass has found amiss, and unless it is a dry run, keeps the state. */
  public void end(Suspects amiss) {
    if (first != null && last != null) {
      remarks.accept(
          "Caught up from events. Not read or counted, as they have had none since they were last found the same: %s."
              .formatted(first.size()));
      remarks.accept(
          "Changes made in SQL, or by a server whose events were off, are found only without"
              + " --state.");
    }
    if (hasSkippedStatistics()) {
      remarks.accept(
          "So are some changes of a partition's column statistics, for which Apache's metastore has"
              + " no event.");
    }
    if (marks != null && !isDryRun) {
      file.write(choice, marks.source(), marks.target(), amiss);
    }
  }

  /** Whether partitions were skipped whose column statistics may have changed with no event. */
  public boolean hasSkippedStatistics() {
    return last != null && !isFromSkep();
  }

  private boolean isFromSkep() {
    return source.remote().version.isSkep();
  }
}

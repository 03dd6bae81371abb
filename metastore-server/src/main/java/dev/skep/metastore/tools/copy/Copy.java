package dev.skep.metastore.tools.copy;

import dev.skep.metastore.tools.backup.Backup;
import dev.skep.metastore.tools.backup.BackupDraft;
import dev.skep.metastore.tools.backup.BackupPlace;
import dev.skep.metastore.tools.catchup.CatchUp;
import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.copy.Report.Stage;
import dev.skep.metastore.tools.copy.SyncPass.Mode;
import dev.skep.metastore.tools.output.Ticker;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteConstraints;
import dev.skep.metastore.tools.remote.RemoteStatistics;
import dev.skep.metastore.tools.source.Glob;
import dev.skep.metastore.tools.source.LiveSource;
import dev.skep.metastore.tools.source.Progress;
import dev.skep.metastore.tools.source.Scope;
import dev.skep.metastore.tools.source.Sink;
import dev.skep.metastore.tools.source.Skips;
import dev.skep.metastore.tools.source.Source;
import dev.skep.metastore.tools.source.Survey;
import dev.skep.thrift.SetupException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * Copies a metastore's contents, and then compares both sides. Its methods return whether all that
 * was asked for has been done, or in a dry run, whether nothing is known that cannot be.
 *
 * @param engines whose column statistics to look for in a running metastore
 * @param prunes whether to drop what only the target has
 * @param progress for how far it has come
 */
public record Copy(
    List<String> engines,
    Scope scope,
    boolean isDryRun,
    boolean prunes,
    Report report,
    PrintWriter progress) {

  /** With a file for its state, it skips what events show to be as the last run left it. */
  public boolean between(Remote source, Remote target, @Nullable Path state) {
    CatchUp catchUp =
        state == null
            ? null
            : new CatchUp(state, source, target, scope, engines, isDryRun, report.remarks::add);
    return into(target, skips -> new LiveSource(source, engines, skips), catchUp);
  }

  public boolean restore(Backup source, Remote target) {
    if (!source.coverage().scope().isEverything()) {
      report.remarks.add(
          "The file was made with %s. What it left out is left alone."
              .formatted(source.coverage().scope()));
    }
    return into(target, skips -> source, null);
  }

  private boolean into(Remote target, Function<Skips, Source> sources, @Nullable CatchUp catchUp) {
    Source source = sources.apply(catchUp == null ? Skips.NONE : catchUp.begin());
    Survey survey = survey(source);
    Mode mode = isDryRun ? Mode.PREVIEW : Mode.WRITE;
    Findings before = new Findings(isDryRun ? report : null);
    SyncPass pass = new SyncPass(source, target, scope, mode, prunes, before, report);
    long doubts;
    try (Sync sync = new Sync(pass, name -> survey.inTarget(name, prunes && pass.covers(name)))) {
      doubts = checkPatterns(survey, prunes && !isDryRun) + checkTarget(target);
      carryOut(pass, sync, survey, isDryRun ? "Comparing" : "Copying");
    }
    report.counts.put(Stage.BEFORE, before.counts);
    if (isDryRun) {
      if (catchUp != null) {
        catchUp.end(before.suspects);
      }
      return end(
          doubts + before.total(State.OMITTED) + before.uncompared + before.refused == 0,
          "Dry run: %s objects would be written, and %s dropped."
              .formatted(before.total(State.MISSING, State.DIFFERENT), toDrop(before)));
    }
    Findings after = before.next(report);
    Source again = catchUp == null ? source : sources.apply(catchUp.recheck(before.suspects));
    compare(new SyncPass(again, target, scope, Mode.COMPARE, prunes, after, report), survey);
    report.counts.put(Stage.AFTER, after.counts);
    if (catchUp != null) {
      catchUp.end(after.suspects);
    }
    if (!prunes && after.total(State.EXTRA) > after.kept) {
      report.remarks.add("With --prune, what only the target has is dropped. Its files stay.");
    }
    long amiss =
        doubts + after.total(State.MISSING, State.DIFFERENT, State.OMITTED) + toDrop(after);
    if (amiss > 0) {
      return end(
          false,
          "The copy is incomplete. Objects amiss: %s. If the source was in use, run it again."
              .formatted(amiss));
    }
    return end(
        true,
        catchUp != null && catchUp.hasSkippedStatistics()
            ? "The copy has caught up, but the column statistics of the skipped partitions were not"
                + " compared."
            : "The copy is complete.");
  }

  private long toDrop(Findings findings) {
    return prunes ? findings.total(State.EXTRA) - findings.kept : 0;
  }

  private Survey survey(Source source) {
    Survey survey = new Survey(scope, ticker());
    source.sizeUp(survey);
    return survey;
  }

  /** Says which patterns match nothing, and returns how many of those leave something undone. */
  private long checkPatterns(Survey survey, boolean isAboutToDrop) {
    for (Glob glob : survey.idleExcludes) {
      if (isAboutToDrop && !glob.hasWildcard()) {
        throw new SetupException(
            "--exclude %s matches nothing, so --prune might drop what it was meant to keep. Nothing was written. Correct it, or leave it out."
                .formatted(glob));
      }
      report.remarks.add("--exclude %s matches nothing.".formatted(glob));
    }
    for (Glob glob : survey.idleIncludes) {
      report.remarks.add(
          "--include %s matches nothing in the source. A pattern is DATABASE, DATABASE.TABLE or CATALOG.DATABASE.TABLE."
              .formatted(glob));
    }
    return survey.idleIncludes.size();
  }

  /** The same, for what the target will not do. */
  private long checkTarget(Remote target) {
    if (target.version.isSkep() && !target.keepsCreationTimes()) {
      report.remarks.add(
          "The target is an earlier Skep, and gives what is new the time of the copy. Upgrade it to"
              + " keep creation times.");
    }
    if (prunes && !target.showsAll()) {
      report.remarks.add(
          "This user is no admin of the target, and cannot prune what it hides. Run it as an"
              + " admin.");
      return 1;
    }
    return 0;
  }

  private void compare(SyncPass pass, Survey survey) {
    try (Sync sync = new Sync(pass, name -> {})) {
      carryOut(pass, sync, survey, "Comparing");
    }
  }

  private void carryOut(SyncPass pass, Sync sync, Survey survey, String activity) {
    send(pass.source(), survey, activity, sync);
    sync.finish();
  }

  private void send(Source source, Survey survey, String activity, Sink sink) {
    source.sendTo(scope, new Progress(ticker(), activity, survey, sink));
  }

  private Ticker ticker() {
    return new Ticker(progress, System::nanoTime);
  }

  private boolean end(boolean isComplete, String summary) {
    report.end(isComplete, summary);
    return isComplete;
  }

  /** Replaces the file only with one that has been checked, and for which all could be read. */
  public boolean backUp(Remote server, BackupPlace file) {
    // Refuses another kind of file before the long read.
    file.holdsBackup();
    if (prunes) {
      report.remarks.add("--prune does nothing to a file, which is always written anew.");
    }
    Source source = new LiveSource(server, engines, Skips.NONE);
    Survey survey = survey(source);
    long doubts = checkPatterns(survey, false);
    if (isDryRun) {
      Census census = new Census(new Findings(report));
      send(source, survey, "Reading", census);
      return end(
          doubts + census.findings.total(State.OMITTED) == 0,
          "Dry run: %s objects would be written.".formatted(census.size));
    }
    try (BackupDraft draft = new BackupDraft(file)) {
      Backup backup =
          draft.write(
              source.coverage().within(scope), sink -> send(source, survey, "Writing", sink));
      // The other way round, as only a metastore can look things up. What it has beyond the file,
      // or no longer has, has changed since it was read.
      Findings found = new Findings(report);
      compare(new SyncPass(backup, server, scope, Mode.COMPARE, false, found, report), survey);
      report.counts.put(Stage.FILE, found.counts);
      long gaps = doubts + found.total(State.OMITTED) + found.uncompared;
      if (gaps > 0 && file.holdsBackup()) {
        return end(
            false,
            "The copy is incomplete. Objects amiss: %s. So %s is left as it was. Correct or --exclude what is listed. To keep the rest, give a new name."
                .formatted(gaps, file));
      }
      draft.publish();
      return endBackup(gaps, found.total(State.MISSING, State.DIFFERENT, State.EXTRA));
    }
  }

  private boolean endBackup(long gaps, long changes) {
    if (gaps > 0) {
      return end(
          false,
          "The copy is incomplete. Objects amiss: %s. The file has the rest.".formatted(gaps));
    }
    return end(
        changes == 0,
        changes == 0
            ? "The copy is complete."
            : "The file is written, with all that there was. Objects that have changed since: %s."
                .formatted(changes));
  }

  /** Counts what a backup would hold. */
  private static final class Census implements Sink {
    final Findings findings;
    long size;

    Census(Findings findings) {
      this.findings = findings;
    }

    @Override
    public void object(TBase<?, ?> struct) {
      size++;
    }

    @Override
    public void table(Table table, SQLAllTableConstraints keys, List<ColumnStatistics> values) {
      size += 1 + RemoteConstraints.byName(keys).size() + RemoteStatistics.countOwners(values);
    }

    @Override
    public void partitions(List<Partition> partitions, List<ColumnStatistics> values) {
      size += partitions.size() + RemoteStatistics.countOwners(values);
    }

    @Override
    public void omission(ObjectName name, String reason) {
      findings.add(name, State.OMITTED, reason);
    }
  }
}

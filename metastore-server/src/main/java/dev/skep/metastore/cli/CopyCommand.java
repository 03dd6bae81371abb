package dev.skep.metastore.cli;

import dev.skep.metastore.config.Settings;
import dev.skep.metastore.tools.backup.Backup;
import dev.skep.metastore.tools.backup.BackupFile;
import dev.skep.metastore.tools.backup.BackupPipe;
import dev.skep.metastore.tools.backup.BackupPlace;
import dev.skep.metastore.tools.copy.Copy;
import dev.skep.metastore.tools.copy.Report;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.source.Scope;
import dev.skep.thrift.HiveSite;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Copies between metastores and backup files. */
@Command(
    name = "copy",
    description = "Copies metadata to another metastore, or to or from a backup file.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    footer = {
      "",
      "Run it again to resume or to catch up. It touches no data file.",
      "It exits with 3 if something could not be carried. See docs/migrating.md."
    })
final class CopyCommand implements Callable<Integer> {
  /** What comes before the path in file:/path and file:///path. */
  private static final String FILE_URI = "^file:(//)?(?=/[^/])";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "SOURCE",
      description =
          "thrift://HOST:PORT, a file, a URI such as s3a://BUCKET/FILE, or - for standard input.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "TARGET",
      description = "thrift://HOST:PORT, a file, such a URI, or - for standard output.")
  private String to = "";

  @Option(names = "--dry-run", description = "List the differences, and write nothing.")
  private boolean isDryRun;

  @Option(names = "--prune", description = "Drop what only the target has. Its files stay.")
  private boolean prunes;

  @Option(
      names = "--include",
      paramLabel = "PATTERN",
      description =
          "Copy only what matches: DATABASE, DATABASE.TABLE or CATALOG.DATABASE.TABLE, with * and"
              + " ?. May be repeated.")
  private List<String> includes = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "PATTERN",
      description = "Leave what matches alone, on both sides. May be repeated.")
  private List<String> excludes = new ArrayList<>();

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description =
          "Keep here what was found the same, so that the next run compares only what both"
              + " metastores' events name.")
  private @Nullable Path state;

  @Option(names = "--json", description = "Print the report as JSON.")
  private boolean isJson;

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description =
          "Also copy this engine's column statistics, beside those of hive and impala. May be"
              + " repeated.")
  private List<String> engines = new ArrayList<>();

  @Mixin private LoginOptions login = new LoginOptions();
  @Mixin private SiteOptions siteOptions = new SiteOptions();

  @Option(
      names = "--from-hiveconf",
      paramLabel = "KEY=VALUE",
      description = "A setting for the source alone.")
  private List<String> fromSettings = new ArrayList<>();

  @Option(
      names = "--to-hiveconf",
      paramLabel = "KEY=VALUE",
      description = "A setting for the target alone.")
  private List<String> toSettings = new ArrayList<>();

  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    if (isFile(from) && isFile(to)) {
      throw new ParameterException(
          command.commandLine(),
          "--from and --to are both files. Give at least one metastore, as thrift://HOST:PORT");
    }
    if (state != null && (isFile(from) || isFile(to))) {
      throw new ParameterException(
          command.commandLine(),
          "--state is for a copy between two metastores, since a file has no events. Leave it out");
    }
    Scope scope = scope();
    PrintWriter out = command.commandLine().getOut();
    if (BackupPipe.isStandardOutput(to.replaceFirst(FILE_URI, ""))) {
      out = command.commandLine().getErr();
      // Nor may a library, or a log that a site has sent there, write into the backup.
      System.setOut(System.err);
    }
    Report report = isJson ? Report.asJson(out) : Report.asText(out);
    try {
      return run(
          new Copy(
              Stream.concat(Remote.ENGINES.stream(), engines.stream()).distinct().toList(),
              scope,
              isDryRun,
              prunes,
              report,
              command.commandLine().getErr()));
    } catch (RuntimeException e) {
      report.stop(String.valueOf(e.getMessage()));
      throw e;
    }
  }

  private Scope scope() {
    try {
      return Scope.of(includes, excludes);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private int run(Copy copy) {
    HiveSite ofSource = siteOptions.readWith("--from-hiveconf", fromSettings);
    HiveSite ofTarget = siteOptions.readWith("--to-hiveconf", toSettings);
    if (isFile(from)) {
      try (BackupPlace place = place(from, false, ofSource)) {
        Backup backup = place.read();
        return Remotes.use(to, ofTarget, login, target -> copy.restore(backup, target));
      }
    } else if (isFile(to)) {
      try (BackupPlace place = place(to, true, ofTarget)) {
        return Remotes.use(from, ofSource, login, source -> copy.backUp(source, place));
      }
    }
    return Remotes.use(
        from,
        ofSource,
        login,
        source ->
            Remotes.use(to, ofTarget, login, target -> copy.between(source, target, state)) == 0);
  }

  private BackupPlace place(String side, boolean isTarget, HiveSite site) {
    if (RemoteBackup.isOne(side)) {
      return new RemoteBackup(side, new Settings(site));
    }
    if (!(isTarget ? toSettings : fromSettings).isEmpty()) {
      siteOptions.say(
          (isTarget ? "--to-hiveconf" : "--from-hiveconf") + " has no effect on a file.");
    }
    String path = side.replaceFirst(FILE_URI, "");
    if (BackupPipe.isOne(path)) {
      return isTarget ? BackupPipe.toWrite(path, isDryRun) : BackupPipe.toRead(path);
    }
    return new BackupFile(Path.of(path));
  }

  /** An address with another scheme, or with none, is a mistake and not the name of a new file. */
  private static boolean isFile(String side) {
    return RemoteBackup.isOne(side)
        || !side.replaceFirst(FILE_URI, "")
            .matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:/.*|[\\w.-]+:\\d+");
  }
}

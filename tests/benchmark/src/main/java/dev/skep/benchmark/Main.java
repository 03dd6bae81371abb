package dev.skep.benchmark;

import dev.skep.metastore.messages.Messages;
import dev.skep.metastore.messages.PurgeRequest;
import dev.skep.metastore.messages.Purged;
import dev.skep.thrift.JsonCalls;
import dev.skep.thrift.SetupException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(
    name = "benchmark",
    sortOptions = false,
    description =
        "Starts Apache's metastore 4.0.1 and Skep on one database server, and measures both.",
    footer = {"", "docs/performance.md gives the method."})
public final class Main implements Callable<Integer> {
  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      description =
          "A PostgreSQL, MySQL or MariaDB server, on which to create and drop databases. By default"
              + " each metastore has its embedded Derby.")
  private @Nullable String database;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Who logs in there. The password comes from " + Databases.PASSWORD + ".")
  private String user = System.getProperty("user.name");

  @Option(
      names = "--metastore",
      paramLabel = "thrift://HOST:PORT",
      description =
          "Measures a running metastore instead, in a database that it creates and drops. Give it"
              + " twice to compare two.")
  private List<URI> metastores = new ArrayList<>();

  @Option(
      names = "--parts",
      split = ",",
      paramLabel = "PART",
      description =
          "Any of: ${COMPLETION-CANDIDATES}. By default everyday, secure, load and restart; with"
              + " --metastore, only everyday.")
  private Set<Part> parts = EnumSet.noneOf(Part.class);

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description =
          "Of those parts, only the operations whose names have this text. It may be repeated.")
  private List<String> chosen = new ArrayList<>();

  @Option(
      names = "--jfr",
      description =
          "Records each Skep server with Java Flight Recorder, into tests/benchmark/target.")
  private boolean records;

  @Option(
      names = "--built",
      description = "Runs no Maven, and uses what an earlier run has built and fetched.")
  private boolean built;

  @Option(
      names = "--tiny",
      description = "Little data and one round: shows that it works, and no more.")
  private boolean tiny;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Where the SVG chart goes. By default tests/benchmark/target/chart.svg.")
  private Path chart = Servers.CHECKOUT.resolve("tests/benchmark/target/chart.svg");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  @SuppressWarnings("UnusedVariable") // picocli reads it.
  private boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Size size = (tiny ? Size.TINY : Size.FULL).choosing(chosen);
    if (parts.isEmpty()) {
      parts.addAll(metastores.isEmpty() ? Part.BY_DEFAULT : Set.of(Part.EVERYDAY));
    }
    try {
      if (!Files.isDirectory(chart.toAbsolutePath().resolveSibling("."))
          || Files.isDirectory(chart)) {
        throw new SetupException(
            "Cannot write the chart to " + chart + ". Name a file in a directory that exists.");
      }
      Databases.keptName().ifPresent(this::checkKept);
      Comparison comparison = new Comparison(size, parts, chart);
      if (metastores.isEmpty()) {
        startAndMeasure(size, comparison);
      } else {
        measureRunning(comparison);
      }
      Goals.report();
      return 0;
    } catch (SetupException | TException e) {
      System.err.println("benchmark: " + e.getMessage());
      return 1;
    }
  }

  private void checkKept(String name) {
    boolean canKeep = Part.LARGE.containsAll(parts) || parts.equals(Set.of(Part.GROWTH));
    if (!name.matches("[a-z0-9_]{1,30}") || database == null || !canKeep) {
      throw new SetupException(
          Databases.KEEP
              + " takes up to 30 small letters, digits and underscores. It needs --database, and no"
              + " other parts than search and console, or than growth.");
    }
  }

  private void startAndMeasure(Size size, Comparison comparison) throws Exception {
    Databases databases = new Databases(database, user);
    if (parts.contains(Part.SERVERS)) {
      DatabaseLoad.check(databases);
    }
    Report.line(
        "On %s, with %s processors and Java %s."
            .formatted(
                databases.describe(),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version().feature()));
    Path run =
        Files.createTempDirectory(Servers.CHECKOUT.resolve("tests/benchmark/target"), "run-");
    Progress.say("Logs and warehouses are in %s, until the run has succeeded", run);
    atExit(
        () -> {
          ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
          databases.close();
        });
    Servers servers = new Servers(databases, run, built, records);
    if (parts.contains(Part.SECURE) || !Collections.disjoint(parts, Part.BESIDE_APACHE)) {
      comparison.ofOwnServers(servers, databases);
    }
    if (parts.contains(Part.REST)) {
      new RestComparison(size, servers, databases).measure();
    }
    if (parts.contains(Part.GROWTH)) {
      new Growth(size, servers, tiny).measure();
    }
    if (parts.contains(Part.SERVERS)) {
      new DatabaseLoad(databases, servers, tiny).measure(run);
    }
    if (parts.contains(Part.COPY)) {
      new Copying(size, servers, run).measure();
    }
    if (!Collections.disjoint(parts, Part.LARGE)) {
      try (Large large = new Large(size, servers)) {
        if (parts.contains(Part.SEARCH)) {
          Searching.measure(size, large);
        }
        if (parts.contains(Part.CONSOLE)) {
          new Console(size, large).measure();
        }
      }
    }
    if (parts.contains(Part.SPARK)) {
      SparkPlanning.measure(size, servers);
    }
    FileUtil.fullyDelete(run.toFile());
  }

  private void measureRunning(Comparison comparison) throws Exception {
    if (database != null
        || records
        || metastores.size() > 2
        || Set.copyOf(metastores).size() < metastores.size()
        || !Part.OF_ANY_METASTORE.containsAll(parts)) {
      throw new SetupException(
          "--metastore takes one or two different addresses, no --database or --jfr, and the parts"
              + " everyday, changes, table and load.");
    }
    List<Side> sides = new ArrayList<>();
    for (URI address : metastores) {
      if (!"thrift".equals(address.getScheme()) || address.getPort() < 0) {
        throw new SetupException(address + " is not an address. Write thrift://HOST:PORT.");
      }
      try {
        Side side = Side.of(address.getAuthority(), address);
        side.client().probe();
        sides.add(side);
      } catch (TException e) {
        throw new SetupException(
            "Cannot connect to %s: %s. Check that a metastore runs there, without TLS or authentication."
                .formatted(address, SetupException.reason(e)),
            e);
      }
    }
    atExit(
        () -> {
          Client.closeAll();
          metastores.forEach(Main::cleanUp);
        });
    comparison.ofRunningServers(sides);
  }

  private static void cleanUp(URI address) {
    Progress.say("Dropping %s from %s", Workload.DATABASE, address);
    try (Client client = new Client(address)) {
      client.drop_database(Workload.DATABASE, true, true);
      purge(client);
    } catch (NoSuchObjectException e) {
      Progress.say("It was not there");
    } catch (TException e) {
      Progress.say("That failed, so drop it yourself: %s", SetupException.reason(e));
    }
  }

  /** Skep would keep every table that the run has dropped, with its files. */
  private static void purge(Client client) {
    try {
      String request = Messages.write(new PurgeRequest(null, Workload.DATABASE, null, null, false));
      String reply = JsonCalls.exchange(client.getOutputProtocol(), "skep_purge", request);
      Messages.readReply(reply, Purged.class).problems().forEach(one -> Progress.say("%s", one));
    } catch (TException e) {
      boolean keepsNothing =
          e instanceof NoSuchObjectException
              || (e instanceof TApplicationException failure
                  && failure.getType() == TApplicationException.UNKNOWN_METHOD);
      if (!keepsNothing) {
        Progress.say(
            "Its drops are still kept, so run 'metastore purge %s --all': %s",
            Workload.DATABASE, SetupException.reason(e));
      }
    }
  }

  /** Also after Ctrl-C. */
  private static void atExit(Runnable task) {
    Runtime.getRuntime().addShutdownHook(new Thread(task));
  }
}

package dev.skep.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * Sets up metastores, each on a new database of one database server, with a warehouse of its own.
 */
final class Servers {
  static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Databases databases;
  private final Path run;
  private final boolean built;
  private final boolean records;

  /**
   * Starts nothing yet.
   *
   * @param built whether the other projects' programs have been fetched already
   * @param records whether each Skep server runs under Java Flight Recorder
   */
  Servers(Databases databases, Path run, boolean built, boolean records) {
    this.built = built;
    this.records = records;
    this.databases = databases;
    this.run = run;
  }

  /** With its default settings, through its launcher. */
  Server skep() throws Exception {
    return skep("Skep", Map.of());
  }

  /** It makes no directories: a million of them would measure the disk. */
  Server skepWithoutFiles(String name, int heapMegabytes) throws Exception {
    Server server = skep(name, Map.of("skep.warehouse.metadata.only", "true"));
    server.setHeap(heapMegabytes);
    return server;
  }

  /** The same with its web port open. */
  Server skepWithConsole(int heapMegabytes, int webPort) throws Exception {
    Server server =
        skep(
            "Skep",
            Map.of(
                "skep.warehouse.metadata.only",
                "true",
                "hive.metastore.catalog.servlet.port",
                String.valueOf(webPort)));
    server.setHeap(heapMegabytes);
    return server;
  }

  /** Through its launcher, with these settings beside its database and its warehouse. */
  Server skep(String name, Map<String, String> settings) throws Exception {
    Path directory = configure("skep", settings);
    Server server =
        new Server(
            name,
            directory,
            List.of(
                CHECKOUT.resolve("scripts/metastore").toString(),
                "--config",
                directory.toString()));
    if (records) {
      server.recordInto(run.resolveSibling(""));
    }
    return server;
  }

  Server apache(String version) throws Exception {
    fetch("apache-hms-" + version);
    Path directory = configure("apache-" + version, Map.of());
    // Like Skep, it then logs no line for a call that succeeds.
    Files.writeString(
        directory.resolve("log4j2.properties"),
        """
        appender.c.type=Console
        appender.c.name=c
        rootLogger.level=warn
        rootLogger.appenderRef.c.ref=c
        """);
    Files.writeString(
        directory.resolve("log4j.properties"),
        """
        log4j.rootLogger=WARN,c
        log4j.appender.c=org.apache.log4j.ConsoleAppender
        log4j.appender.c.layout=org.apache.log4j.SimpleLayout
        """);
    return new Server(
        "Apache " + version,
        directory,
        List.of(
            "env",
            "JDBC_DRIVER=" + databases.driverJar(),
            CHECKOUT.resolve("peers/apache-hms").toString(),
            version,
            databases.kind().schemaTool,
            "-Xmx2g",
            // On Derby, Apache's statement that adds 1,000 partitions overflows the usual stack.
            "-Xss16m"));
  }

  /** It is deleted once the run has succeeded. */
  Path newDirectory(String name) throws IOException {
    return Files.createTempDirectory(run, name + "-");
  }

  /** Starts a program in a new directory, which has its standard error. */
  Process program(String name, String... command) throws IOException {
    Path directory = newDirectory(name);
    return isolated(directory, List.of(command))
        .redirectError(directory.resolve("log").toFile())
        .start();
  }

  /** Without the variables by which a program would find the user's own Hive, and its database. */
  static ProcessBuilder isolated(Path directory, List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(new ArrayList<>(command)).directory(directory.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(key -> key.matches("(HIVE|METASTORE|HADOOP|SPARK|CATALOG)_.*"));
    return builder;
  }

  /** Has Maven fetch a released program, and returns its {@code target}. */
  Path fetch(String peer) throws IOException, InterruptedException {
    Path target = CHECKOUT.resolve("peers/" + peer + "/target");
    if (built && Files.isDirectory(target)) {
      return target;
    }
    Progress.say("Fetching %s", peer);
    Process maven =
        new ProcessBuilder("mvn", "--batch-mode", "--quiet", "--file", "peers/" + peer, "package")
            .directory(CHECKOUT.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(maven.getInputStream().readAllBytes(), UTF_8);
    if (maven.waitFor() != 0) {
      throw new SetupException("Maven could not fetch " + peer + ":\n" + output);
    }
    return target;
  }

  private Path configure(String name, Map<String, String> settings) throws Exception {
    Path directory = newDirectory(name);
    Configuration site = new Configuration(false);
    if (!settings.containsKey(Databases.URL)) {
      databases.create(directory).forEach(site::set);
    }
    settings.forEach(site::set);
    site.set("metastore.warehouse.dir", "file:" + directory.resolve("warehouse"));
    site.set("metastore.thrift.bind.host", "127.0.0.1");
    try (Writer file = Files.newBufferedWriter(directory.resolve("hive-site.xml"))) {
      site.writeXml(file);
    }
    return directory;
  }
}

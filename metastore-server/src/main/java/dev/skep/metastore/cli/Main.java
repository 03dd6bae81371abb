package dev.skep.metastore.cli;

import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.config.Settings;
import dev.skep.thrift.SetupException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "metastore",
    description = "Runs Skep, a metadata service for Hive Metastore clients.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    preprocessor = CommandFirst.class,
    modelTransformer = Commands.class,
    footer = {
      "",
      "With no command it runs the server. COMMAND --help tells more of a command.",
      "Options may come before or after a command.",
      "JAVA_OPTS goes to the JVM, and SKEP_CLASSPATH adds jars such as file systems.",
      "docs/configuration.md lists every setting."
    })
public final class Main implements Callable<Integer> {
  private static final List<String> SERVER_OPTIONS =
      List.of(SiteOptions.PORT, "--port", "--config", "--hiveconf", "-hiveconf", "--service");

  @SuppressWarnings("unused") // SiteOptions reads it, for every command.
  @Option(
      names = {SiteOptions.PORT, "--port"},
      paramLabel = "PORT",
      scope = ScopeType.INHERIT,
      description = "The port of the server on this machine: 9083 by default, 0 for any free one.")
  private @Nullable String port;

  @CommandLine.Mixin private SiteOptions siteOptions = new SiteOptions();
  @CommandLine.Spec private CommandSpec command = CommandSpec.create();

  private final ServerOutput output = new ServerOutput();

  private Main() {}

  @Option(
      names = "--service",
      paramLabel = "metastore",
      defaultValue = "metastore",
      scope = ScopeType.INHERIT,
      description = "As in Hive's command. There is only this one.")
  void service(String name) {
    if (!name.equals("metastore")) {
      throw new ParameterException(
          command.commandLine(),
          "There is no service " + quote(name) + ". Use --service metastore");
    }
  }

  public static void main(String[] arguments) {
    Main main = new Main();
    CommandSpec spec = CommandSpec.forAnnotatedObject(main);
    // Reading the commands takes long, and a server needs none.
    if (plainlyStartsServer(arguments)) {
      spec.modelTransformer(null);
    }
    int status =
        new CommandLine(spec)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(
                (e, given) -> {
                  if (e.getCommandLine().getParent() == null) {
                    main.output.open(e.getCommandLine());
                  }
                  main.output.failed(hideValues(e.getMessage()) + ". See --help.");
                  return 2;
                })
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  if (e instanceof SetupException) {
                    main.output.failed(String.valueOf(e.getMessage()));
                  } else {
                    main.output.crashed(e);
                  }
                  return 1;
                })
            .execute(arguments);
    System.exit(status);
  }

  private static boolean plainlyStartsServer(String[] arguments) {
    for (int at = 0; at < arguments.length; at++) {
      String[] parts = arguments[at].split("=", 2);
      if (!SERVER_OPTIONS.contains(parts[0])) {
        return false;
      }
      // A command's name in place of a value is a mistake, which picocli must be able to see.
      if (parts.length == 1
          && (++at == arguments.length || arguments[at].matches("(?!metastore$)[a-z-]+"))) {
        return false;
      }
    }
    return true;
  }

  /** A mistyped option may have a password after it. */
  private static String hideValues(@Nullable String message) {
    return String.valueOf(message).replaceAll("(?i)((?:pass|secret|url)\\w*=)[^']*", "$1...");
  }

  @Override
  public Integer call() throws InterruptedException {
    ServerProcess.prepare();
    output.checkFormat();
    output.open(command.commandLine());
    Settings settings = new Settings(siteOptions.read());
    DatabaseChoice.inspect(settings, siteOptions::read).forEach(siteOptions::say);
    Server server = new Server(settings);
    Runnable stop =
        () -> {
          server.drain();
          output.stopped();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "skep-stop"));
    output.started(server.describe());
    ClassArchive.makeIfAsked();
    // The server's threads are daemons. This one keeps the JVM alive until a signal ends it.
    Thread.currentThread().join();
    return 0;
  }

  static final class Version implements CommandLine.IVersionProvider {
    /** Classes outside their jar have none. */
    static final String NUMBER =
        Objects.toString(Main.class.getPackage().getImplementationVersion(), "unknown");

    @Override
    public String[] getVersion() {
      return new String[] {"Skep " + NUMBER};
    }
  }
}

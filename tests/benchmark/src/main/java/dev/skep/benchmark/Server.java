package dev.skep.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A metastore's process. */
final class Server implements AutoCloseable {
  private static final Duration LONGEST_START = Duration.ofMinutes(3);

  private final String name;
  private final Path directory;
  private final List<String> command;
  private String javaOptions = "";
  private final Map<String, String> variables = new HashMap<>();
  private @Nullable Path recordings;
  private @Nullable Process process;

  /** The command gets {@code -p PORT} appended. */
  Server(String name, Path directory, List<String> command) {
    this.name = name;
    this.directory = directory;
    this.command = command;
  }

  String name() {
    return name;
  }

  /** What all its starts have printed. */
  Path log() {
    return directory.resolve("log");
  }

  /** Another server on the same database. */
  Server twin() {
    return new Server(name, directory, command);
  }

  /** For Skep, from its next start. */
  void setHeap(int megabytes) {
    javaOptions = "-Xmx" + megabytes + "m";
  }

  /** From its next start. */
  void setVariable(String variable, String value) {
    variables.put(variable, value);
  }

  /** Each start from now on leaves a file of Java Flight Recorder there, as the server stops. */
  void recordInto(Path target) {
    recordings = target;
  }

  static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  /** Returns its address, once it accepts connections. */
  URI start() throws IOException, InterruptedException {
    int port = freePort();
    ProcessBuilder builder =
        Servers.isolated(directory, command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
    builder.command().addAll(List.of("-p", String.valueOf(port)));
    builder.environment().putAll(variables);
    builder
        .environment()
        .merge("JAVA_OPTS", javaOptions + recording(port), (given, own) -> given + " " + own);
    Process started = builder.start();
    process = started;
    URI address = URI.create("thrift://127.0.0.1:" + port);
    for (long deadline = System.nanoTime() + LONGEST_START.toNanos();
        started.isAlive() && System.nanoTime() - deadline < 0;
        Thread.sleep(10)) {
      try {
        new Client(address).close();
        return address;
      } catch (TException notYet) {
        // It is still starting.
      }
    }
    throw new SetupException(name + " did not start. See " + log() + ".");
  }

  private String recording(int port) {
    if (recordings == null) {
      return "";
    }
    Path file = recordings.resolve(name.replaceAll("\\W+", "-") + "-" + port + ".jfr");
    Progress.say("Recording into %s", file);
    // A relative path, since the launcher splits these options at the spaces of an absolute one.
    return " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"
        + " -XX:StartFlightRecording=settings=profile,dumponexit=true,filename="
        + directory.relativize(file);
  }

  /** What it has used so far, or zero where the system does not tell. */
  Duration cpuTime() {
    return requireNonNull(process).info().totalCpuDuration().orElse(Duration.ZERO);
  }

  double residentMegabytes() throws IOException {
    Process ps =
        new ProcessBuilder("ps", "-o", "rss=", "-p", String.valueOf(requireNonNull(process).pid()))
            .start();
    return Long.parseLong(new String(ps.getInputStream().readAllBytes(), UTF_8).strip()) / 1024.0;
  }

  void stop() {
    if (process != null) {
      process.destroy();
      process.onExit().join();
    }
  }

  @Override
  public void close() {
    stop();
  }
}

package dev.skep.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * A process that sees none of the user's settings, and ends with the tests at the latest. Its
 * standard output and standard error go to one file in its directory.
 */
public class Program implements AutoCloseable {
  public static final Path CHECKOUT = Path.of(System.getProperty("checkout")).normalize();

  /** So that no SDK looks for real credentials, or leaves this machine. */
  private static final Map<String, String> NO_CLOUD =
      Map.of(
          "AWS_ACCESS_KEY_ID",
          "example-key",
          "AWS_SECRET_ACCESS_KEY",
          "example-secret",
          "AWS_REGION",
          "us-east-1",
          "AWS_ENDPOINT_URL",
          "http://127.0.0.1:1",
          "AWS_EC2_METADATA_DISABLED",
          "true",
          "AWS_CONFIG_FILE",
          "/dev/null",
          "AWS_SHARED_CREDENTIALS_FILE",
          "/dev/null",
          "NO_PROXY",
          "127.0.0.1");

  public final Process process;
  private final Path output;

  public Program(List<String> command, Path directory, Map<String, String> environment)
      throws IOException {
    output = Files.createTempFile(directory, "output", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches(".*_CONF_DIR|JAVA_TOOL_OPTIONS|SKEP_.*|AWS_.*"));
    builder.environment().putAll(NO_CLOUD);
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx256m");
    // The launcher's archive of classes, which all tests share.
    builder.environment().put("XDG_CACHE_HOME", CHECKOUT + "/metastore-server/target");
    builder.environment().putAll(environment);
    process =
        builder
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Sends a signal, such as STOP. */
  public static void signal(Process process, String name) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  public final String output() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }

  /** Returns as soon as the condition holds, or the process has ended. */
  final void waitFor(Callable<Boolean> condition) {
    Waiting.eventually(() -> !process.isAlive() || condition.call());
  }

  public final int exitStatus() throws InterruptedException {
    assertThat(process.waitFor(90, TimeUnit.SECONDS)).as("the process has ended").isTrue();
    return process.exitValue();
  }

  /** As {@code kill -9}. */
  @Override
  public final void close() {
    process.destroyForcibly().onExit().join();
  }
}

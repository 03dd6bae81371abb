package dev.skep.metastore.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the classes that this server loaded archived, so that later starts are quicker. The
 * launcher's class-sharing.sh asks for that when it finds no archive.
 */
final class ClassArchive {
  private static final Logger LOG = LoggerFactory.getLogger(ClassArchive.class);

  /** So that the classes of the first calls are among them. */
  private static final Duration DELAY = Duration.ofSeconds(5);

  /** For this JVM's own needs, and those of the one that writes the archive. */
  private static final long BYTES_BESIDE_HEAP = 768L << 20;

  /** Archived whole, as the archive outlasts a move from Derby to a database server. */
  private static final List<String> DRIVERS =
      List.of("org/postgresql/Driver", "com/mysql/cj/jdbc/Driver");

  private ClassArchive() {}

  /** Returns when that is done, or has failed. */
  static void makeIfAsked() throws InterruptedException {
    String maker = System.getenv("SKEP_ARCHIVE_MAKER");
    if (maker == null) {
      return;
    }
    Thread.sleep(DELAY.toMillis());
    try {
      long memory =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      if (memory - Runtime.getRuntime().maxMemory() < BYTES_BESIDE_HEAP) {
        LOG.debug("No classes are archived, as there is too little memory beside the heap");
      } else {
        run(maker, classList());
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      // The server is running, and nothing here is a reason to end it.
      LOG.debug("No classes are archived", e);
    }
  }

  private static void run(String maker, String classes) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process = new ProcessBuilder("bash", maker, java).redirectErrorStream(true).start();
    // It works only while its input is open, and limits its own time.
    try (OutputStream input = process.getOutputStream()) {
      input.write((classes + "\n").getBytes(UTF_8));
      input.flush();
      String said = new String(process.getInputStream().readAllBytes(), UTF_8);
      LOG.debug("{} has ended with status {}. {}", maker, process.waitFor(), said.strip());
    }
  }

  private static String classList() throws IOException {
    String loaded = Files.readString(Path.of(requireNonNull(System.getenv("SKEP_ARCHIVE_LIST"))));
    // The JVM may be in the middle of a line.
    List<String> lines =
        new ArrayList<>(loaded.substring(0, loaded.lastIndexOf('\n') + 1).lines().toList());
    // Java 17 crashes if it takes one of these from an archive after an agent has attached.
    Set<String> versioned = new HashSet<>();
    for (URL manifest : Collections.list(ClassLoader.getSystemResources(JarFile.MANIFEST_NAME))) {
      List<String> classes = classesBeside(manifest);
      for (String name : classes) {
        if (name.startsWith("META-INF/versions/")) {
          versioned.add(name.split("/", 4)[3]);
        }
      }
      if (DRIVERS.stream().anyMatch(classes::contains)) {
        classes.stream().filter(name -> !name.contains("-")).forEach(lines::add);
      }
    }
    lines.removeIf(line -> Stream.of(line.split(" ")).anyMatch(versioned::contains));
    return String.join("\n", lines) + "\n";
  }

  /** The names, with slashes, of the classes in a manifest's jar. */
  private static List<String> classesBeside(URL manifest) throws IOException {
    if (!(manifest.openConnection() instanceof JarURLConnection connection)) {
      return List.of();
    }
    connection.setUseCaches(false);
    try (JarFile jar = connection.getJarFile()) {
      return jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .map(name -> name.substring(0, name.lastIndexOf('.')))
          .toList();
    }
  }
}

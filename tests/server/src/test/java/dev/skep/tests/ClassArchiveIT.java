package dev.skep.tests;

import static dev.skep.tests.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.support.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's archive of classes. */
@Tag("derby")
@Tag("slow")
class ClassArchiveIT {
  @TempDir Path directory;
  private Path cache;

  @BeforeEach
  void makeCache() throws IOException {
    cache = Files.createDirectories(directory.resolve("cache/skep"));
    allow(cache.getParent(), "rwxr-xr-x");
    allow(cache, "rwx------");
  }

  private static void allow(Path path, String permissions) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
  }

  private Launched launch(String javaOptions, String... arguments) throws IOException {
    return new Launched(
        directory,
        Map.of(
            "XDG_CACHE_HOME", cache.getParent().toString(),
            "TMPDIR", directory.toString(),
            "JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx256m " + javaOptions),
        arguments);
  }

  private Launched server() throws IOException {
    return launch("", "-p", "0", "--hiveconf", "skep.data.dir=" + directory.resolve("data"));
  }

  private String version(String javaOptions) throws Exception {
    try (Launched command = launch(javaOptions, "--version")) {
      assertThat(command.exitStatus()).as(command.output()).isZero();
      return command.output();
    }
  }

  private boolean usesArchive() throws Exception {
    return version("-Xlog:class+load").contains("cli.Main source: shared objects file");
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(cache)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  private Path archive() throws IOException {
    return cache.resolve(
        files().stream().filter(name -> name.length() > 9).findAny().orElseThrow());
  }

  @Test
  void aServerLeavesAnArchiveWhichIsUsedOnlyWhileItIsPrivateAndWhole() throws Exception {
    for (int age = 1; age <= 3; age++) {
      Path old = Files.createFile(cache.resolve(age + ".jsa"));
      Files.setLastModifiedTime(old, FileTime.fromMillis(1_000_000 / age));
    }
    try (Launched server = server()) {
      assertThat(server.port()).isPositive();
      eventually(() -> !files().contains("3.jsa") && server.process.children().count() == 0);
      assertThat(server.output()).hasLineCount(10);
    }
    assertThat(files()).hasSize(4).contains("1.jsa", "2.jsa", "lock");
    assertThat(usesArchive()).isTrue();
    // The second is only in the META-INF/versions of its jar.
    assertThat(version("-XX:SharedArchiveFile=" + archive() + " -XX:+PrintSharedArchiveAndExit"))
        .contains("org.postgresql.jdbc.PgConnection")
        .doesNotContain("org.postgresql.util.LazyCleanerImpl$CleanableWrapper");

    allow(cache, "rwxrwx---");
    assertThat(usesArchive()).isFalse();
    allow(cache, "rwx------");
    allow(cache.getParent(), "rwxr-xrwx");
    assertThat(usesArchive()).isFalse();
    allow(cache.getParent(), "rwxr-xr-x");

    Path archive = archive();
    Files.delete(archive);
    Files.writeString(archive, "not an archive".repeat(1000));
    assertThat(version("")).matches("Skep \\S+\n");
  }

  @Test
  @Tag("full")
  void aServerThatIsKilledMeanwhileLeavesNoProcessAndNoFile() throws Exception {
    List<ProcessHandle> makers;
    try (Launched server = server()) {
      assertThat(server.port()).isPositive();
      eventually(() -> server.process.descendants().anyMatch(ClassArchiveIT::isJava));
      makers = server.process.descendants().toList();
    }

    // One that has ended has no command, even before anyone has waited for it.
    eventually(() -> makers.stream().allMatch(maker -> maker.info().command().isEmpty()));
    assertThat(files()).containsExactly("lock");
  }

  private static boolean isJava(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/java");
  }
}

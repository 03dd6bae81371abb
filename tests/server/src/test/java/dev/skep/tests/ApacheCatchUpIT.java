package dev.skep.tests;

import static dev.skep.tests.rig.Statistics.range;
import static dev.skep.tests.rig.Tool.copy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Cluster;
import dev.skep.tests.rig.Log;
import dev.skep.tests.rig.RandomChanges;
import dev.skep.tests.rig.RandomChanges.Kind;
import dev.skep.tests.rig.Statistics;
import dev.skep.tests.rig.Tool;
import dev.skep.tests.support.Apache;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code copy --state} from Apache's 3.1.3, with its own {@code DbNotificationListener}. */
@Tag("full")
@Tag("derby")
@ExtendWith(Log.class)
class ApacheCatchUpIT {
  private static final String LISTENER =
      "-Dhive.metastore.transactional.event.listeners="
          + "org.apache.hive.hcatalog.listener.DbNotificationListener";

  @Test
  void onlyTheStatisticsOfPartitionsAreMissedAndItSaysSo(@TempDir Path directory) throws Exception {
    Map<String, String> settings =
        Map.of("skep.events.enabled", "true", "skep.warehouse.metadata.only", "true");
    try (Apache apache =
            Apache.start(
                "3.1.3",
                directory.resolve("apache"),
                directory.resolve("warehouse"),
                LISTENER,
                "-Dhive.metastore.event.db.notification.api.auth=false");
        Client source = new Client(apache.port);
        Cluster skep = new Cluster(Files.createDirectory(directory.resolve("skep")), settings)) {
      String from = apache.uri();
      String to = Tool.uri(skep.start());
      String[] options = {"--prune", "--state", directory.resolve("state").toString()};
      // That server takes a constraint's name only once, and has no undrop.
      Set<Kind> kinds = EnumSet.range(Kind.CREATE_TABLE, Kind.ANALYZE_TABLE);
      kinds.addAll(Set.of(Kind.CREATE_FUNCTION, Kind.CREATE_ROLE));
      RandomChanges changes = new RandomChanges(1, kinds);
      changes.fill(source);
      assertThat(copy(from, to, options).exits(0)).contains("The copy is complete.");

      Statistics.write(source, source.getTable("one", "a"), "day=mon", range("id", 1, 2));
      assertThat(copy(from, to, options).exits(0))
          .contains("column statistics of the skipped partitions were not compared")
          .doesNotContain("is complete");
      assertThat(copy(from, to).exits(0)).contains("overwritten: partition hive.one.a day=mon");

      for (int round = 0; round < 25; round++) {
        changes.make(source, 1 + round % 4);
        assertThat(copy(from, to, options).exits(0)).contains("Caught up from events");
        assertThat(copy(from, to, "--prune", "--dry-run").exits(0))
            .as("round %s", round)
            .contains("0 objects would be written, and 0 dropped");
      }
      assertThat(changes.made).containsExactlyElementsOf(kinds);
    }
  }
}

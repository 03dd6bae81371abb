package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.metastore.background.Chores;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.store.Rota;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.Marks.Mark;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Health;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.thrift.HiveSite;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What passes over the whole metastore is done by one server, however many there are. */
@Tag("database-server")
class SharedChoresIT extends OwnServerTest {
  private static final int SERVERS = 3;

  @Test
  void afterTheirStartsServersTakeOneTurnInEachPause() throws Exception {
    prepare(Map.of());
    Duration pause = Duration.ofMillis(100);
    AtomicInteger runs = new AtomicInteger();
    try (Store store = new Store(new Settings(new HiveSite().add(cluster.settings())))) {
      long start = store.read(Transaction::now);
      try (Chores threads = new Chores("test", SERVERS)) {
        for (int i = 0; i < SERVERS; i++) {
          Rota.join(store, threads, Mark.FILLING_STARTED, pause, runs::incrementAndGet);
        }
        eventually(() -> runs.get() >= SERVERS + 9);
      }
      long pauses = (store.read(Transaction::now) - start) / pause.toMillis();

      assertThat((long) runs.get()).isLessThanOrEqualTo(SERVERS + 1 + pauses);
    }
  }

  private double tablesShownByANewServer() throws Exception {
    Health health = Health.of(cluster.server(cluster.start()).describe());
    eventually(() -> health.scrape().contains("\nskep_tables "));
    return health.metric("skep_tables");
  }

  @Test
  void aServerShowsAnothersCountUntilThatIsDue() throws Exception {
    prepare(Map.of("skep.http.port", "0", "skep.metrics.count.interval", "1h"));
    assertThat(tablesShownByANewServer()).isZero();
    restart();
    first.create_table(table("default", "t"));

    assertThat(tablesShownByANewServer()).isZero();
    cluster.stop();
    Backend.execute(
        cluster.url,
        "UPDATE skep_counters SET amount = amount - 3600000 WHERE name IN ('COUNT_STARTED',"
            + " 'COUNT_ENDED')");
    assertThat(tablesShownByANewServer()).isEqualTo(1);
  }

  @Test
  void aSearchForDiscoverysTablesThatFindsNoneCountsAsARound() throws Exception {
    start(Map.of("hive.metastore.partition.management.task.frequency", "1s"));

    eventually(
        () ->
            !Backend.query(
                    cluster.url,
                    "SELECT amount FROM skep_counters WHERE name = 'DISCOVERY_STARTED'")
                .isEmpty());
  }
}

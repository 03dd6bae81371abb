package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.at;
import static dev.skep.tests.rig.Fixtures.directory;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Undo.files;
import static dev.skep.tests.rig.Undo.write;
import static dev.skep.tests.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Background;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.tests.rig.Race;
import dev.skep.tests.rig.Spy;
import dev.skep.tests.rig.StallingFiles;
import dev.skep.tests.rig.StallingFiles.Call;
import dev.skep.tests.rig.StallingFiles.Stall;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A drop or an undrop is cut off, stalls, or meets another call. Its files outlive all that. */
class UndropFaultsIT extends OwnServerTest {
  private static final String ROWS = "t/k=1/0 rows";

  private int otherPort;

  private void start(String timeout) throws Exception {
    start(
        Map.of(
            "fs.stalling.impl",
            StallingFiles.class.getName(),
            "hive.metastore.warehouse.dir",
            "stalling:" + elsewhere.resolve("warehouse"),
            "skep.warehouse.timeout",
            timeout,
            "skep.warehouse.lease.seconds",
            "1"));
    otherPort = Backend.isDerby() ? port : cluster.start();
    create("rows");
  }

  private void create(String rows) throws Exception {
    first.add(first.create(table(db, "t", "k string")), "1");
    write(home().resolve("t/k=1/0"), rows);
  }

  private void drop() throws TException {
    first.drop_table(db, "t", true);
  }

  private void awaitNoIntents() {
    eventually(() -> Backend.query(cluster.url, "SELECT id FROM skep_intents").isEmpty());
  }

  private void assertThatItIsBackAndNothingIsKept() throws Exception {
    assertThat(first.partitionNames(first.getTable(db, "t"))).containsExactly("k=1");
    assertThat(files(cluster.warehouse)).containsExactly("sales.db/" + ROWS);
    assertThat(Backend.query(cluster.url, "SELECT id FROM skep_kept")).isEmpty();
  }

  /** After a cut the server lets go of its intents, just as one that has died. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whicheverCommitIsCutAnUndropThatFollowsAtOnceFindsTheFiles(boolean commits)
      throws Exception {
    start("60s");
    for (boolean cutsTheDrop : List.of(true, false)) {
      int cuts = 0;
      for (boolean wasCut = true; wasCut; cuts += wasCut ? 1 : 0) {
        if (!cutsTheDrop) {
          drop();
        }
        Spy.cutCommit(cuts + 1, commits);
        Throwable thrown = catchThrowable(cutsTheDrop ? this::drop : () -> first.undrop(db, "t"));
        wasCut = Spy.endCut();
        if (thrown != null) {
          assertThat(thrown).hasMessageContaining("outcome of this call is unknown");
        }
        if (first.get_all_tables(db).isEmpty()) {
          // Going ahead without files must not leave behind those that are on their way.
          first.call("skep_undrop", db, "t", Map.of("withoutFiles", true));
        }
        assertThatItIsBackAndNothingIsKept();
      }
      assertThat(cuts).isGreaterThan(1);
    }
  }

  @Test
  @Tag("derby")
  void aMoveThatTimesOutIsFinishedForADropAndUndoneForAnUndrop() throws Exception {
    start("1s");
    try (Stall stall = StallingFiles.stallNext(Call.RENAME)) {
      drop();
      stall.awaitReached();
      // The late move would take the new table's files along.
      assertThatThrownBy(() -> first.create_table(table(db, "t")))
          .hasMessageContaining("has not answered");
      assertThatThrownBy(() -> first.undrop(db, "t")).hasMessageContaining("has not answered");
    }
    awaitNoIntents();
    assertThat(home()).isEmptyDirectory();

    try (Stall stall = StallingFiles.stallNext(Call.MOVED)) {
      assertThatThrownBy(() -> first.undrop(db, "t")).hasMessageContaining("unknown");
      stall.awaitReached();
    }
    awaitNoIntents();
    assertThat(home()).isEmptyDirectory();

    first.undrop(db, "t");
    assertThatItIsBackAndNothingIsKept();
  }

  /** What an undrop throws, and what a rival does that begins once the files have moved. */
  private List<Throwable> undropAgainst(Race.Runner rival, Callable<Boolean> hasBegun)
      throws Exception {
    drop();
    CompletableFuture<Throwable> undropping;
    CompletableFuture<Throwable> other;
    try (Stall stall = StallingFiles.stallNext(Call.MOVED)) {
      undropping = Background.call(port, (client, i) -> client.undrop(db, "t"));
      stall.awaitReached();
      other = Background.call(otherPort, rival);
      eventually(() -> hasBegun.call());
      assertThatThrownBy(() -> other.get(200, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
    }
    return Arrays.asList(undropping.join(), other.join());
  }

  @Test
  void aSecondUndropAndACreateWaitAndAreRefusedAndAPurgeWins() throws Exception {
    start("60s");
    for (Race.Runner rival :
        List.<Race.Runner>of(
            (client, i) -> client.undrop(db, "t"),
            (client, i) ->
                client.call("skep_undrop", db, "t", Map.of("asTable", "u", "withoutFiles", true)),
            (client, i) -> client.create_table(table(db, "t")))) {
      List<Throwable> outcomes = undropAgainst(rival, () -> true);

      assertThat(outcomes.get(0)).isNull();
      assertThat(outcomes.get(1))
          .isInstanceOfAny(AlreadyExistsException.class, NoSuchObjectException.class);
      assertThatItIsBackAndNothingIsKept();
      assertThat(home().toFile().list()).containsExactly("t");
    }

    String ended = "SELECT id FROM skep_kept WHERE expires_at - dropped_at < 3600000";
    List<Throwable> outcomes =
        undropAgainst(
            (client, i) -> assertThat(client.purge(db, "t")).isEmpty(),
            () -> !Backend.query(cluster.url, ended).isEmpty());

    assertThat(outcomes.get(0)).hasMessageContaining("come back or expired");
    assertThat(outcomes.get(1)).isNull();
    assertThat(files(cluster.warehouse)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filesThatLeftWithTheirEntryAreNotCalledLost(boolean comesBack) throws Exception {
    start("60s");
    drop();
    awaitNoIntents();
    CompletableFuture<Throwable> late;
    try (Stall stall = StallingFiles.stallNext(Call.STATUS)) {
      late =
          Background.call(
              port, (client, i) -> client.call("skep_undrop", db, "t", Map.of("asTable", "u")));
      stall.awaitReached();
      if (comesBack) {
        first.call("skep_undrop", db, "t", Map.of("asTable", "v"));
      } else {
        first.purge(db, "t");
      }
    }

    assertThat(late.join())
        .isInstanceOf(NoSuchObjectException.class)
        .hasMessageContaining("come back or expired");
  }

  @Test
  void anUndropThatOutlastsTheRetentionLeavesNothingBehind() throws Exception {
    start("60s");
    drop();
    cluster.settings().put("skep.undrop.retention", "1s");
    restart();
    CompletableFuture<Throwable> undropping;
    try (Stall stall = StallingFiles.stallNext(Call.MOVED)) {
      undropping = Background.call(port, (client, i) -> client.undrop(db, "t"));
      stall.awaitReached();
      Backend.execute(cluster.url, "UPDATE skep_kept SET expires_at = 0, due_at = 0");
      eventually(
          () -> Backend.query(cluster.url, "SELECT id FROM skep_kept WHERE due_at = 0").isEmpty());
    }

    assertThat(undropping.join()).hasMessageContaining("come back or expired");
    eventually(() -> Backend.query(cluster.url, "SELECT id FROM skep_kept").isEmpty());
    awaitNoIntents();
    assertThat(files(cluster.warehouse)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("database-server")
  void aDropThatLostItsLeaseLeavesTheNextTableAlone(boolean isUndropped) throws Exception {
    start("60s");
    CompletableFuture<Throwable> dropping;
    try (Stall stall = StallingFiles.stallNext(Call.RENAME)) {
      dropping = Background.call(port, (client, i) -> client.drop_table(db, "t", true));
      stall.awaitReached();
      Backend.execute(cluster.url, "UPDATE skep_intents SET holder = 0, expires_at = 0");
      // As long as a lease takes to run out.
      Thread.sleep(1000);
      awaitNoIntents();
      if (isUndropped) {
        first.call("skep_undrop", db, "t", Map.of("asTable", "old"));
      }
      create("new");
    }

    assertThat(dropping.join()).isNull();
    if (!isUndropped) {
      first.call("skep_undrop", db, "t", Map.of("asTable", "old"));
    }
    assertThat(files(home())).containsExactly("old/k=1/0 rows", "t/k=1/0 new");
  }

  @Test
  @Tag("derby")
  void aTableOnAnotherDiskIsKeptThere() throws Exception {
    assumeTrue(Files.isWritable(Path.of("/dev/shm")));
    start(Map.of());
    Path far = Files.createTempDirectory(Path.of("/dev/shm"), "skep");
    try {
      write(directory(first.create(at(table(db, "t"), far.resolve("t")))).resolve("0"), "rows");
      drop();
      assertThat(files(far)).singleElement().asString().startsWith(".skep-kept/");

      first.undrop(db, "t");

      assertThat(files(far)).containsExactly("t/0 rows");
      assertThat(far.toFile().list()).containsExactly("t");
    } finally {
      FileUtil.fullyDelete(far.toFile());
    }
  }
}

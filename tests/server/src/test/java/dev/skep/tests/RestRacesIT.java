package dev.skep.tests;

import static dev.skep.tests.rig.RestBodies.append;
import static dev.skep.tests.rig.RestBodies.createTable;
import static dev.skep.tests.rig.RestBodies.createView;
import static dev.skep.tests.rig.RestBodies.rename;
import static dev.skep.tests.rig.RestBodies.setProperty;
import static dev.skep.tests.rig.StallingFiles.Call.CREATE;
import static dev.skep.tests.rig.StallingFiles.Call.RENAME;
import static dev.skep.tests.rig.StallingFiles.stallNext;
import static dev.skep.tests.support.Waiting.eventually;
import static org.apache.hadoop.hive.metastore.api.LockState.ACQUIRED;
import static org.apache.hadoop.hive.metastore.api.LockState.WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Fixtures;
import dev.skep.tests.rig.Rest.Reply;
import dev.skep.tests.rig.RestServerTest;
import dev.skep.tests.rig.StallingFiles.Stall;
import dev.skep.tests.rig.ThriftWriter;
import java.io.File;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One writer stalls in the middle of its commit, while another comes through the other door. */
class RestRacesIT extends RestServerTest {
  private static final long THRIFT_SNAPSHOT = 1;
  private static final long REST_SNAPSHOT = 2;

  private String table;
  private Reply created;

  @BeforeEach
  void createTheTable() {
    created = create("t");
    table = tables + "/t";
  }

  @AfterEach
  void noLockIsLeft() throws Exception {
    assertThat(locks()).isEmpty();
  }

  /** Returns once the commit has joined the queue, or has wrongly been answered. */
  private CompletableFuture<Reply> queue(String path, String commit) throws Exception {
    int before = locks().size();
    CompletableFuture<Reply> reply = rest.postLater(path, commit);
    eventually(() -> reply.isDone() || locks().size() > before);
    return reply;
  }

  private String[] metadataFiles() {
    return home().resolve("t/metadata").toFile().list();
  }

  @Test
  void anAppendBehindAThriftWriterThatHasReadIsRefusedAndLeavesNoFile() throws Exception {
    ThriftWriter thrift = thriftWriter("t").lock().prepareAppend(THRIFT_SNAPSHOT);
    CompletableFuture<Reply> reply = queue(table, append(created, REST_SNAPSHOT));
    thrift.alter().unlock();

    reply.get().error(409, "CommitFailedException");
    assertThat(snapshots("t")).containsExactly(THRIFT_SNAPSHOT);
    assertThat(metadataFiles()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "T"})
  void aCommitBehindAThriftWriterThatHasReadBuildsOnIt(String spelling) throws Exception {
    ThriftWriter thrift = thriftWriter("t").lock().prepareAppend(THRIFT_SNAPSHOT);
    CompletableFuture<Reply> reply = queue(tables + "/" + spelling, setProperty("by", "rest"));
    thrift.alter().unlock();

    reply.get().expect(200);
    assertThat(stored("t").properties()).containsEntry("by", "rest");
    assertThat(snapshots("t")).containsExactly(THRIFT_SNAPSHOT);
    assertThat(metadataFiles()).hasSize(3);
  }

  @Test
  void aCommitToAViewWaitsForItsLockToo() throws Exception {
    rest.post(views, createView(db, "v")).expect(200);
    ThriftWriter thrift = thriftWriter("v").lock();
    Table read = second.getTable(db, "v");
    CompletableFuture<Reply> reply = queue(views + "/v", setProperty("by", "rest"));
    second.alter(read);
    thrift.unlock();

    reply.get().expect(200);
    assertThat(otherRest.get(views + "/v").text("/metadata/properties/by")).isEqualTo("rest");
  }

  @Test
  void aStalledAppendDoesNotEraseAWriterThatHasLocksOff() throws Exception {
    CompletableFuture<Reply> reply;
    try (Stall stall = stallNext(CREATE)) {
      reply = rest.postLater(table, append(created, REST_SNAPSHOT));
      stall.awaitReached();
      thriftWriter("t").prepareAppend(THRIFT_SNAPSHOT).swap();
    }

    reply.get().error(409, "CommitFailedException");
    assertThat(snapshots("t")).containsExactly(THRIFT_SNAPSHOT);
    assertThat(metadataFiles()).hasSize(2);
  }

  @Test
  void aStalledCommitWhoseRequirementsStillHoldIsTriedAgainInTheServer() throws Exception {
    CompletableFuture<Reply> reply;
    try (Stall stall = stallNext(CREATE)) {
      reply = rest.postLater(table, setProperty("by", "rest"));
      stall.awaitReached();
      thriftWriter("t").prepareAppend(THRIFT_SNAPSHOT).swap();
    }

    assertThat(reply.get().expect(200).text("/metadata-location"))
        .isEqualTo(stored("t").metadataFileLocation());
    assertThat(stored("t").properties()).containsEntry("by", "rest");
    assertThat(snapshots("t")).containsExactly(THRIFT_SNAPSHOT);
    assertThat(metadataFiles()).hasSize(3);
  }

  @Test
  void aStalledWriterThatHasLocksOffDoesNotEraseAnAppend() throws Exception {
    ThriftWriter thrift = thriftWriter("t").prepareAppend(THRIFT_SNAPSHOT);
    rest.post(table, append(created, REST_SNAPSHOT)).expect(200);

    assertThatThrownBy(thrift::swap).isInstanceOf(MetaException.class);
    assertThat(snapshots("t")).containsExactly(REST_SNAPSHOT);
  }

  @Test
  void aStalledCommitKeepsWhatAThriftClientChangedBesideThePointer() throws Exception {
    CompletableFuture<Reply> reply;
    try (Stall stall = stallNext(CREATE)) {
      reply = rest.postLater(table, append(created, REST_SNAPSHOT));
      stall.awaitReached();
      Table row = Fixtures.with(second.getTable(db, "t"), "steward", "ann");
      row.setOwner("bea");
      second.alter(row);
    }

    reply.get().expect(200);
    assertThat(second.getTable(db, "t").getParameters()).containsEntry("steward", "ann");
    assertThat(second.getTable(db, "t").getOwner()).isEqualTo("bea");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitThatLostItsLockDoesNotSwapUnderTheNextHolder(boolean expires) throws Exception {
    // A change of the pointer while it waits makes it write a file while it holds the lock.
    ThriftWriter earlier = thriftWriter("t").lock().prepareAppend(10);
    CompletableFuture<Reply> reply = queue(table, setProperty("by", "rest"));
    ThriftWriter later = thriftWriter("t");
    try (Stall stall = stallNext(CREATE)) {
      earlier.alter().unlock();
      stall.awaitReached();
      long lock = locks().get(0);
      if (expires) {
        Backend.execute(cluster.url, "UPDATE skep_locks SET expires_at = 1 WHERE id = " + lock);
      } else {
        second.unlock(new UnlockRequest(lock));
      }
      later.lock().prepareAppend(11);
    }
    eventually(() -> reply.isDone() || locks().size() == 2);
    later.alter().unlock();

    assertThat(reply.get().status()).isIn(200, 409);
    assertThat(stored("t").properties().containsKey("by")).isEqualTo(reply.get().status() == 200);
    assertThat(snapshots("t")).containsExactly(10L, 11L);
  }

  @Test
  void bothDoorsTakeTurnsInOneQueue() throws Exception {
    ThriftWriter holder = thriftWriter("t").lock();
    CompletableFuture<Reply> early = queue(table, setProperty("turn", "early"));
    ThriftWriter between = thriftWriter("t");
    assertThat(between.requestLock()).isEqualTo(WAITING);
    CompletableFuture<Reply> late = queue(table, setProperty("turn", "late"));

    holder.unlock();
    eventually(() -> between.checkLock() == ACQUIRED);
    early.get().expect(200);
    assertThat(stored("t").properties()).containsEntry("turn", "early");
    assertThat(late).isNotDone();

    between.prepareAppend(THRIFT_SNAPSHOT).alter().unlock();
    late.get().expect(200);
    assertThat(stored("t").properties()).containsEntry("turn", "late");
    assertThat(snapshots("t")).containsExactly(THRIFT_SNAPSHOT);
  }

  @Test
  void aHeldLockStopsNeitherLoadsNorCommitsToOtherTables() throws Exception {
    ThriftWriter holder = thriftWriter("t").lock();
    CompletableFuture<Reply> waiting = queue(table, setProperty("by", "rest"));

    rest.get(table).expect(200);
    rest.post(tables + "/u", append(create("u"), REST_SNAPSHOT)).expect(200);

    holder.unlock();
    waiting.get().expect(200);
  }

  @Test
  void aStalledAppendDoesNotReachAnotherTableOfTheSameName() throws Exception {
    CompletableFuture<Reply> reply;
    try (Stall stall = stallNext(CREATE)) {
      reply = rest.postLater(table, append(created, REST_SNAPSHOT));
      stall.awaitReached();
      Table other = second.getTable(db, createdElsewhere());
      second.drop_table(db, "t", false);
      second.rename(other, "t");
    }

    assertThat(reply.get().status()).isIn(404, 409);
    assertThat(snapshots("t")).isEmpty();
  }

  private String createdElsewhere() {
    otherRest.post(tables, createTable("other")).expect(200);
    return "other";
  }

  @Test
  void aStalledAppendDoesNotBringBackADroppedTable() throws Exception {
    CompletableFuture<Reply> reply;
    try (Stall stall = stallNext(CREATE)) {
      reply = rest.postLater(table, append(created, REST_SNAPSHOT));
      stall.awaitReached();
      second.drop_table(db, "t", false);
    }

    reply.get().error(404, "NoSuchTableException");
    assertThat(second.get_all_tables(db)).isEmpty();
    assertThat(metadataFiles()).hasSize(1);
  }

  @Test
  void aStalledCreateDoesNotReplaceATableThatGotItsName() throws Exception {
    String location = "\"location\": \"stalling:%s\"".formatted(elsewhere);
    CompletableFuture<Reply> reply;
    Table plain;
    try (Stall stall = stallNext(CREATE)) {
      reply = rest.postLater(tables, createTable("u", location));
      stall.awaitReached();
      plain = second.create(Fixtures.table(db, "u"));
    }

    reply.get().error(409, "AlreadyExistsException");
    assertThat(second.getTable(db, "u")).isEqualTo(plain);
    assertThat(elsewhere.resolve("metadata")).isEmptyDirectory();
  }

  @Test
  void aCreateWritesItsFileAgainIfADropInItsDirectoryHasTakenIt() throws Exception {
    String location = "stalling:" + home().resolve("u");
    Table earlier = Fixtures.table(db, "earlier");
    earlier.getSd().setLocation(location);
    second.create(earlier);
    FutureTask<Boolean> drop =
        new FutureTask<>(
            () -> {
              second.drop_table(db, "earlier", true);
              return true;
            });
    File metadata = home().resolve("u/metadata").toFile();
    CompletableFuture<Reply> reply;
    try (Stall stall = stallNext(RENAME)) {
      new Thread(drop).start();
      stall.awaitReached();
      reply = rest.postLater(tables, createTable("u", "\"location\": \"%s\"".formatted(location)));
      eventually(
          () -> metadata.exists() && Stream.of(metadata.listFiles()).anyMatch(f -> f.length() > 0));
    }
    drop.get();

    assertThat(reply.get().expect(200).text("/metadata/table-uuid")).isEqualTo(stored("u").uuid());
  }

  /** Iceberg's {@code HiveCatalog} renames by writing back the whole row, with no lock. */
  @Test
  void aStalledThriftRenameDoesNotUndoAnAppend() throws Exception {
    Table read = second.getTable(db, "t");
    rest.post(table, append(created, REST_SNAPSHOT)).expect(200);

    assertThatThrownBy(() -> second.rename(read, "u")).isInstanceOf(TException.class);
    assertThat(snapshots("t")).containsExactly(REST_SNAPSHOT);
  }

  @Test
  void aRenameDoesNotLoseTheAppendOfAThriftWriterThatHasRead() throws Exception {
    ThriftWriter thrift = thriftWriter("t").lock().prepareAppend(THRIFT_SNAPSHOT);
    CompletableFuture<Reply> reply = queue("/tables/rename", rename(db, "t", "u"));
    thrift.alter().unlock();

    reply.get().expect(204);
    assertThat(snapshots("u")).containsExactly(THRIFT_SNAPSHOT);
  }
}

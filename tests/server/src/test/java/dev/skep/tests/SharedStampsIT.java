package dev.skep.tests;

import static dev.skep.tests.rig.AuthorizedTest.bag;
import static dev.skep.tests.rig.AuthorizedTest.denied;
import static dev.skep.tests.rig.AuthorizedTest.on;
import static dev.skep.tests.rig.AuthorizedTest.privilege;
import static dev.skep.tests.rig.Fixtures.database;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.tests.rig.Race;
import dev.skep.tests.rig.Spy;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads that arrive together share a query for their stamps, and still none is stale. */
@Tag("database-server")
class SharedStampsIT extends OwnServerTest {
  private static final long SEED = 21;
  private static final int CLIENTS = 32;
  private static final int WRITERS = 4;
  private static final int ROUNDS = 12;

  private Client as(String user, int server) throws TException {
    Client client = cluster.connect(server);
    client.set_ugi(user, List.of());
    return client;
  }

  private void startWithAuthorization() throws Exception {
    prepare(
        Map.of(
            "skep.authorization.enabled",
            "true",
            "hive.users.in.admin.role",
            "root",
            "skep.warehouse.metadata.only",
            "true"));
    port = cluster.start();
    first = as("root", port);
    first.create_database(database(db));
  }

  @Test
  void manyReadsAtOnceTakeFewStatements() throws Throwable {
    start(Map.of());
    first.create(table(db, "t"));
    first.get_database(db);
    long reads = 40;
    Race.Runner read =
        (client, i) -> {
          for (int round = 0; round < reads; round++) {
            assertThat(
                    i % 2 == 0
                        ? client.getTable(db, "t").getDbName()
                        : client.get_database(db).getName())
                .isEqualTo(db);
          }
        };

    Spy.Cost cost;
    // A slow database, so that the count does not depend on how the threads are scheduled.
    try (AutoCloseable unused = Spy.delayStatements(5)) {
      cost =
          Spy.costOf(() -> assertThat(Race.run(List.of(port), CLIENTS, read)).containsOnlyNulls());
    }

    assertThat(cost.statements()).isBetween(reads, CLIENTS * reads / 3);
  }

  /**
   * Each writer has a database with a table and a user, and publishes a round once its writes have
   * returned. A reader on either server must then see that round, or a later one.
   */
  @Test
  void aReadSeesEveryWriteThatEndedBeforeItBegan() throws Exception {
    startWithAuthorization();
    List<Integer> ports = List.of(port, cluster.start());
    for (int writer = 0; writer < WRITERS; writer++) {
      first.create_database(database(db + writer));
      first.create_table(table(db + writer, "t", "n int"));
      first.grant_privileges(bag(privilege("SELECT", on(db + writer), "reader")));
      first.create_role(new Role("role" + writer, 0, "root"));
      HiveObjectPrivilege forRole = privilege("SELECT", on(db + writer), "role" + writer);
      forRole.setPrincipalType(PrincipalType.ROLE);
      first.grant_privileges(bag(forRole));
    }
    AtomicIntegerArray rounds = new AtomicIntegerArray(WRITERS);

    List<Throwable> outcomes;
    // An answer that lingers is out of date by the time that a later read could take it.
    try (AutoCloseable unused = Spy.delayStatements(2)) {
      outcomes =
          Race.run(
              ports,
              CLIENTS,
              (client, i) -> {
                if (i < WRITERS) {
                  client.set_ugi("root", List.of());
                  try {
                    write(client, as("user" + i, ports.get((i + 1) % 2)), i, rounds);
                  } finally {
                    rounds.set(i, -1);
                  }
                } else {
                  client.set_ugi("reader", List.of());
                  read(client, new Random(SEED + i), rounds);
                }
              });
    }

    assertThat(outcomes).containsOnlyNulls();
  }

  private void write(Client root, Client user, int writer, AtomicIntegerArray rounds)
      throws TException {
    String name = db + writer;
    for (int round = 1; round <= ROUNDS; round++) {
      Database database = root.get_database(name);
      database.putToParameters("round", "" + round);
      root.alter_database(name, database);
      root.create_table(table(name, "t" + round));
      Table table = root.getTable(name, "t");
      root.add(table, "" + round);
      root.alter(with(table, "round", "" + round));
      rounds.set(writer, round);

      root.grant_role(
          "role" + writer, "user" + writer, PrincipalType.USER, "root", PrincipalType.USER, false);
      assertThat(user.getTable(name, "t").getParameters()).containsEntry("round", "" + round);
      root.revoke_role("role" + writer, "user" + writer, PrincipalType.USER);
      denied(() -> user.getTable(name, "t"));
    }
  }

  /** Goes on until it finds that a writer has ended. */
  private void read(Client client, Random random, AtomicIntegerArray rounds) throws TException {
    while (true) {
      int writer = random.nextInt(WRITERS);
      int kind = random.nextInt(4);
      String name = db + writer;
      int published = rounds.get(writer);
      if (published < 0) {
        return;
      }
      int seen =
          switch (kind) {
            case 0 -> roundIn(client.getTable(name, "t").getParameters());
            case 1 -> roundIn(client.get_database(name).getParameters());
            case 2 -> client.get_all_tables(name).size() - 1;
            default -> client.get_partition_names(name, "t", (short) -1).size();
          };
      assertThat(seen).as("read %s of %s", kind, name).isGreaterThanOrEqualTo(published);
    }
  }

  private static int roundIn(Map<String, String> parameters) {
    return Integer.parseInt(parameters.getOrDefault("round", "0"));
  }
}

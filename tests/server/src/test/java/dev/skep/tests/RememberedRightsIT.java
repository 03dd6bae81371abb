package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.table;
import static org.apache.hadoop.hive.metastore.api.PrincipalType.GROUP;
import static org.apache.hadoop.hive.metastore.api.PrincipalType.ROLE;
import static org.apache.hadoop.hive.metastore.api.PrincipalType.USER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.AuthorizedTest;
import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Client;
import dev.skep.tests.rig.Spy;
import dev.skep.tests.rig.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * A right to read costs no query of its own, and one to write a single one. Each ends with the
 * first call after its loss.
 */
class RememberedRightsIT extends AuthorizedTest {
  private Table table;
  private String team;

  @BeforeEach
  void createTable() throws TException {
    table = alice.create(table(db, "t", "day string"));
    alice.add(table, "1");
    team = "team_of_" + bobsName;
    bob = as(bobsName, team);
  }

  private HiveObjectPrivilege grant(HiveObjectRef object, PrincipalType type, String name)
      throws TException {
    HiveObjectPrivilege grant = privilege("SELECT", object, name);
    grant.setPrincipalType(type);
    root.grant_privileges(bag(grant));
    return grant;
  }

  private String role(String name, PrincipalType type, String member) throws TException {
    root.create_role(new Role(db + name, 0, "root"));
    root.grant_role(db + name, member, type, "root", USER, false);
    return db + name;
  }

  private List<Table> named(String... names) throws TException {
    GetTablesRequest request = new GetTablesRequest(db);
    request.setTblNames(List.of(names));
    return bob.get_table_objects_by_name_req(request).getTables();
  }

  private static void assertOneStatement(Executable... reads) throws Throwable {
    for (Executable read : reads) {
      read.execute();
      long statements = Spy.costOf(read).statements();
      if (!Backend.isDerby()) {
        assertThat(statements).isEqualTo(1);
      }
    }
  }

  private void assertReadsTheTable() throws Throwable {
    assertOneStatement(
        () -> assertThat(bob.getTable(db, "t").getTableName()).isEqualTo("t"),
        () -> assertThat(bob.partitions(table)).hasSize(1),
        () -> assertThat(bob.partitionNames(table)).hasSize(1),
        () -> assertThat(bob.get_partitions_by_names(db, "t", List.of("day=1"))).hasSize(1),
        () -> assertThat(Statistics.read(bob, table, null)).isEmpty());
  }

  private void assertReadsTheDatabase() throws Throwable {
    assertReadsTheTable();
    assertOneStatement(
        () -> assertThat(bob.get_all_tables(db)).containsExactly("t"),
        () -> assertThat(named("t")).hasSize(1));
  }

  private void assertReadsNothing() throws TException {
    denied(() -> bob.getTable(db, "t"));
    denied(() -> bob.partitions(table));
    assertThat(bob.get_all_tables(db)).isEmpty();
    assertThat(named("t")).isEmpty();
  }

  @Test
  void aGrantOnATableIsForThatTableAlone() throws Throwable {
    alice.create(table(db, "other"));
    grant(on(table), USER, bobsName);
    assertReadsTheTable();
    denied(() -> bob.getTable(db, "other"));
    assertThat(named("t", "other")).hasSize(1);

    Table renamed = alice.rename(table, "renamed");
    alice.create(table(db, "t", "day string"));
    denied(() -> bob.getTable(db, "t"));

    assertThat(bob.partitions(renamed)).hasSize(1);
    root.revoke_privileges(bag(privilege("SELECT", on(renamed), bobsName)));
    denied(() -> bob.partitions(renamed));
  }

  @Test
  void eachKindOfReadNoticesARevoke() throws Throwable {
    List<Executable> firstReads =
        List.of(
            () -> denied(() -> bob.getTable(db, "t")),
            () -> denied(() -> bob.partitions(table)),
            () -> denied(() -> Statistics.read(bob, table, "day=1")),
            () -> assertThat(bob.get_all_tables(db)).isEmpty(),
            () -> assertThat(named("t")).isEmpty());
    for (Executable firstRead : firstReads) {
      HiveObjectPrivilege grant = grant(on(db), GROUP, team);
      assertReadsTheDatabase();
      root.revoke_privileges(bag(grant));
      firstRead.execute();
    }
  }

  @Test
  void everyLinkInAChainOfRolesCounts() throws Throwable {
    String inner = role("inner", GROUP, team);
    String outer = role("outer", ROLE, inner);
    grant(everything(), ROLE, outer);
    assertReadsTheDatabase();

    root.revoke_role(outer, inner, ROLE);
    assertReadsNothing();
    root.grant_role(outer, inner, ROLE, "root", USER, false);
    assertReadsTheDatabase();
    denied(() -> as(bobsName).getTable(db, "t"));

    root.revoke_role(inner, team, GROUP);
    assertReadsNothing();
  }

  @Test
  void anotherGrantTakesOverFromOneThatIsRevoked() throws Throwable {
    HiveObjectPrivilege own = grant(on(db), USER, bobsName);
    assertReadsTheDatabase();
    HiveObjectPrivilege everyones = grant(on(db), ROLE, "public");
    root.revoke_privileges(bag(own));
    assertReadsTheDatabase();
    root.revoke_privileges(bag(everyones));
    assertReadsNothing();
  }

  @Test
  void anAdminReadsUntilTheRoleIsTaken() throws Throwable {
    root.grant_role("admin", bobsName, USER, "root", USER, false);
    assertReadsTheDatabase();
    root.revoke_role("admin", bobsName, USER);
    assertReadsNothing();
  }

  @Test
  void anOwnerReadsUntilTheOwnerChanges() throws Throwable {
    Database database = root.get_database(db);
    database.setOwnerName(bobsName);
    root.alter_database(db, database);
    assertReadsTheDatabase();
    database.setOwnerName("alice");
    root.alter_database(db, database);
    assertReadsNothing();

    table.setOwner(role("owners", USER, bobsName));
    table.setOwnerType(ROLE);
    root.alter(table);
    assertReadsTheTable();
    table.setOwner("alice");
    table.setOwnerType(USER);
    root.alter(table);
    assertReadsNothing();
  }

  @Test
  void aRightInADroppedDatabaseIsNoneInItsSuccessor() throws Throwable {
    grant(on(db), USER, bobsName);
    assertReadsTheDatabase();
    root.drop_database(db, true, true);
    createDatabase(db, "alice");
    alice.create(table(db, "t", "day string"));
    assertReadsNothing();
  }

  private void recordAWrite(Client as) throws TException {
    Table changed = root.getTable(db, "t");
    changed.putToParameters("last_job", UUID.randomUUID().toString());
    as.alter(changed);
  }

  @Test
  void aRightToWriteEndsWithTheFirstWriteAfterItsLoss() throws TException {
    String writers = role("writers", GROUP, team);
    grant(on(db), USER, bobsName);
    assertThat(bob.getTable(db, "t").getTableName()).isEqualTo("t");
    denied(() -> recordAWrite(bob));

    for (HiveObjectRef object : List.of(on(table), on(db), everything())) {
      HiveObjectPrivilege grant = privilege("INSERT", object, writers);
      grant.setPrincipalType(ROLE);
      root.grant_privileges(bag(grant));
      recordAWrite(bob);
      denied(() -> bob.drop_table(db, "t", false));
      denied(() -> bob.rename(table, "renamed"));
      root.revoke_role(writers, team, GROUP);
      denied(() -> recordAWrite(bob));

      root.grant_role(writers, team, GROUP, "root", USER, false);
      recordAWrite(bob);
      root.revoke_privileges(bag(grant));
      denied(() -> recordAWrite(bob));
    }
  }

  @Test
  @Tag("database-server")
  void aRightToWriteCostsOneStatementAndAnOwnersNone() throws Throwable {
    HiveObjectPrivilege grant = privilege("INSERT", on(db), role("writers", GROUP, team));
    grant.setPrincipalType(ROLE);
    root.grant_privileges(bag(grant));
    List<Long> costs = new ArrayList<>();
    for (Client writer : List.of(root, alice, bob)) {
      recordAWrite(writer);
      Table changed = root.getTable(db, "t");
      changed.putToParameters("last_job", "again");
      costs.add(Spy.costOf(() -> writer.alter(changed)).statements());
    }
    assertThat(costs).containsExactly(costs.get(0), costs.get(0), costs.get(0) + 1);
  }

  @Test
  @Tag("database-server")
  void aFirstReadCostsTheSameForAnyNumberOfGroups() throws Throwable {
    grant(on(db), GROUP, team);
    bob.getTable(db, "t");
    Client inFew = as(bobsName + "a", team);
    Client inMany =
        as(
            bobsName + "b",
            IntStream.range(0, 50).mapToObj(i -> i == 0 ? team : "g" + i).toArray(String[]::new));
    long few = Spy.costOf(() -> inFew.getTable(db, "t")).statements();
    long many = Spy.costOf(() -> inMany.getTable(db, "t")).statements();
    assertThat(List.of(few, many)).containsOnly(4L);
  }
}

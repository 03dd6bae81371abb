package dev.skep.tests;

import static dev.skep.tests.rig.RestBodies.append;
import static dev.skep.tests.rig.RestBodies.createTable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Backend;
import dev.skep.tests.rig.Rest.Reply;
import dev.skep.tests.rig.RestServerTest;
import dev.skep.tests.rig.Spy;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the REST catalog's routes cost the database, counted at its driver. */
class RestCostIT extends RestServerTest {
  @Test
  void aRepeatedLoadOrListIsOneStatementOrNoneOnDerby() throws Throwable {
    List.of("a", "b", "c").forEach(this::create);
    load("a");
    otherRest.get(tables).expect(200);

    long one = Backend.isDerby() ? 0 : 1;
    assertThat(
            List.of(
                Spy.costOf(() -> load("a")), Spy.costOf(() -> otherRest.get(tables).expect(200))))
        .containsOnly(new Spy.Cost(one, one));
  }

  @Test
  void aListAfterACommitReadsNoDefinition() throws Throwable {
    Reply created = create("a");
    create("b");
    otherRest.get(tables).expect(200);
    rest.post(tables + "/a", append(created, 1)).expect(200);

    assertThat(Spy.bytesReadBy(() -> otherRest.get(tables).expect(200))).isZero();
  }

  @Test
  @Tag("database-server")
  void aCreateAndACommitTakeFewTripsToTheDatabase() throws Throwable {
    create("first");
    Spy.Cost create = Spy.costOf(() -> rest.post(tables, createTable("t")).expect(200));
    String append = append(rest.get(tables + "/t"), 1);
    Spy.Cost commit = Spy.costOf(() -> rest.post(tables + "/t", append).expect(200));

    assertThat(commit.statements()).as("commit").isBetween(1L, 4L);
    assertThat(create.statements()).as("create").isBetween(1L, 13L);
  }
}

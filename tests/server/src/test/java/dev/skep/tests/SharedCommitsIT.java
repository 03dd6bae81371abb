package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Race;
import dev.skep.tests.rig.ServerTest;
import dev.skep.tests.rig.Spy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.PrincipalPrivilegeSet;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.PrivilegeGrantInfo;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are created together share a commit, and each call has its own outcome. */
@Tag("database-server")
class SharedCommitsIT extends ServerTest {
  private static final int CLIENTS = 12;

  /** Clients that start together may still arrive apart, so a test may need several rounds. */
  private static final int ROUNDS = 10;

  private final List<Throwable> outcomes = new ArrayList<>();

  /** Returns the number of commits. */
  private long createTogether(IntFunction<Table> tables) throws Throwable {
    outcomes.clear();
    return Spy.slowCommitsOf(
        () ->
            outcomes.addAll(
                Race.run(
                    ports.subList(0, 1),
                    CLIENTS,
                    (client, index) ->
                        client.create_table(with(tables.apply(index), "by", "" + index)))));
  }

  @Test
  void aNameGoesToOneCallAndTheOthersStillShareTheirCommit() throws Throwable {
    long commits = CLIENTS;
    for (int round = 0; round < ROUNDS && commits > 3; round++) {
      String prefix = "r" + round + "_";
      second.get_all_tables(db);
      commits = createTogether(index -> table(db, prefix + index / 2));

      for (int i = 0; i < CLIENTS; i += 2) {
        int winner = i + Race.onlyWinner(outcomes.subList(i, i + 2), AlreadyExistsException.class);
        assertThat(second.getTable(db, prefix + i / 2).getParameters())
            .containsEntry("by", "" + winner);
        assertThat(home().resolve(prefix + i / 2)).isDirectory();
      }
      assertThat(second.get_all_tables(db)).hasSize((round + 1) * CLIENTS / 2);
    }
    assertThat(commits).isBetween(1L, 3L);
  }

  @Test
  void aCallThatFailsAfterItsFirstRowLeavesNothingAndFailsNoOther() throws Throwable {
    PrincipalPrivilegeSet nameless = new PrincipalPrivilegeSet();
    nameless.setUserPrivileges(
        Map.of("ann", List.of(new PrivilegeGrantInfo(" ", 0, "root", PrincipalType.USER, false))));
    createTogether(
        index -> {
          Table table = table(db, "t" + index);
          table.setPrivileges(index % 4 == 0 ? nameless : null);
          return table;
        });

    List<String> names = second.get_all_tables(db);
    for (int i = 0; i < CLIENTS; i++) {
      if (i % 4 == 0) {
        assertThat(outcomes.get(i)).hasMessageContaining("A privilege has no name");
        assertThat(names).doesNotContain("t" + i);
        assertThat(home().resolve("t" + i)).doesNotExist();
      } else {
        assertThat(outcomes.get(i)).isNull();
        assertThat(names).contains("t" + i);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void allWhoShareALostCommitAreToldThatItsOutcomeIsUnknown(boolean commits) throws Throwable {
    long inDoubt = 0;
    for (int round = 0; round < ROUNDS && inDoubt < 2; round++) {
      String prefix = "r" + round + "_";
      Spy.cutCommit(1 + round % 2, commits);
      try {
        createTogether(index -> table(db, prefix + index));
      } finally {
        Spy.endCut();
      }

      List<String> names = second.get_all_tables(db);
      for (int i = 0; i < CLIENTS; i++) {
        assertThat(names.contains(prefix + i)).isEqualTo(commits || outcomes.get(i) == null);
        assertThat(home().resolve(prefix + i)).isDirectory();
      }
      assertThat(outcomes)
          .filteredOn(Objects::nonNull)
          .allSatisfy(
              failure ->
                  assertThat(failure).hasMessageContaining("outcome of this call is unknown"));
      inDoubt = outcomes.stream().filter(Objects::nonNull).count();
    }
    assertThat(inDoubt).isGreaterThan(1);
  }
}

package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** 16 clients that create tables in one database. The tables are dropped after each turn. */
final class Creators {
  private static final int CLIENTS = 16;
  private static final String PREFIX = "created_";

  private Creators() {}

  static Result measure(Size size, List<Side> sides) throws Exception {
    Operation creating =
        new Operation(
            CLIENTS + " clients creating tables in one database, time per call",
            (side, samples) -> turn(size, side, samples));
    return new Rounds(size, sides).measure(List.of(creating)).get(0);
  }

  private static void turn(Size size, Side side, Samples samples) throws Exception {
    AtomicInteger created = new AtomicInteger();
    Crowd.of(
            CLIENTS,
            size.turn().multipliedBy(2),
            (client, member) -> {
              client.create_table(Workload.table(PREFIX + created.getAndIncrement()));
              return () -> {};
            })
        .run(side, samples);
    Set<String> names = names(created.get());
    Check.equal(new HashSet<>(side.client().get_tables(DATABASE, PREFIX + "*")), names);
    for (String name : names) {
      side.client().drop_table(DATABASE, name, false);
    }
    // So that the next turn finds its directories, even if it is much faster.
    Workload.createDirectories(side.client(), names(2 * created.get()));
  }

  private static Set<String> names(int count) {
    return IntStream.range(0, count).mapToObj(i -> PREFIX + i).collect(Collectors.toSet());
  }
}

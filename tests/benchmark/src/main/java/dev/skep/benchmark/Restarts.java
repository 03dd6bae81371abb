package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.Database;

/** What a server does before it has anything cached, or after its cache has gone out of date. */
record Restarts(Result firstAnswer, Result firstRead) {
  private static final String ANSWER = "restart to first answer";
  private static final String READ = "first read of a table after a restart";
  private static final String FILTER = "first filter after another server added a partition";

  /**
   * Leaves the servers stopped. Each starts while the other is down, since a JVM that has just
   * started goes on using the processors.
   */
  static Restarts measure(Size size, List<Server> servers) throws Exception {
    Result answer = Result.empty(ANSWER, servers.size());
    Result read = Result.empty(READ, servers.size());
    servers.forEach(Server::stop);
    int rounds = size.includes(ANSWER) || size.includes(READ) ? size.rounds() : 0;
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < servers.size(); i++) {
        Server server = servers.get(i);
        Progress.say("Restarting %s, round %s", server.name(), round + 1);
        long start = System.nanoTime();
        try (Client client = new Client(server.start())) {
          Database database = client.get_database(DATABASE);
          answer.sides().get(i).add((System.nanoTime() - start) / 1e6);
          Check.equal(database.getName(), DATABASE);
          String name = Workload.tableName(Workload.any(size.tables()));
          Check.table(read.sides().get(i).time(() -> client.table(name)), name);
        }
        server.stop();
      }
    }
    return new Restarts(answer, read);
  }

  /** Each filter must find the partition that a second server has only just added. */
  static Result afterAnotherServer(
      Size size, List<Side> sides, List<Server> servers, Workload.Partitioned table)
      throws Exception {
    if (!size.includes(FILTER)) {
      return Result.empty(FILTER, sides.size());
    }
    try (Server first = servers.get(0).twin();
        Server second = servers.get(1).twin()) {
      List<Side> others = Side.start(first, second);
      Operation filter =
          new Operation(
              FILTER,
              (side, samples) -> {
                Client other = others.get(sides.indexOf(side)).client();
                int tenant = Workload.any(table.groups());
                List<String> values = table.extraOf(tenant);
                other.add_partition(table.partition(values));
                PartitionOperations.filterWithExtra(side, samples, table, tenant);
                other.drop_partition(DATABASE, table.name(), values, false);
              });
      Result result = new Rounds(size, sides).measure(List.of(filter)).get(0);
      others.forEach(Side::close);
      return result;
    }
  }
}

package dev.skep.benchmark;

import static dev.skep.benchmark.RestWorkload.TABLES;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** The operations on a REST catalog. Each leaves it as large as it was. */
final class RestOperations {
  private static final String SMALL = "small";
  private static final String LARGE = "large";
  private static final String BUSY = "busy";
  private static final int FEW_SNAPSHOTS = 10;

  private final int count;
  private final List<String> emptyTables;
  private final Set<String> allTables;
  private int created;

  /** The namespace has this many tables, and the large table this many snapshots. */
  RestOperations(int count) {
    this.count = count;
    List<String> others = List.of(SMALL, LARGE, BUSY);
    emptyTables = IntStream.range(others.size(), count).mapToObj(i -> "table_" + i).toList();
    allTables = Stream.concat(others.stream(), emptyTables.stream()).collect(toSet());
  }

  void fill(Side side) throws IOException {
    Progress.say("Filling %s with %s tables", side.name(), Size.text(count));
    RestClient client = new RestClient(side.address());
    RestWorkload.createNamespace(client);
    RestWorkload.createWithSnapshots(client, SMALL, FEW_SNAPSHOTS);
    RestWorkload.createWithSnapshots(client, LARGE, count);
    RestWorkload.createWithSnapshots(client, BUSY, FEW_SNAPSHOTS);
    for (String name : emptyTables) {
      client.post(TABLES, RestWorkload.create(name));
    }
  }

  List<Operation> all() {
    return List.of(
        loading(SMALL, FEW_SNAPSHOTS),
        loading(LARGE, count),
        new Operation("list " + Size.text(count) + " tables", this::list),
        new Operation("create a table", this::create),
        new Operation("commit an append", RestOperations::append));
  }

  private static Operation loading(String name, int snapshots) {
    return new Operation(
        "load a table of " + Size.text(snapshots) + " snapshots",
        (side, samples) -> {
          RestClient client = new RestClient(side.address());
          RestClient.Reply reply = samples.time(() -> client.get(TABLES + "/" + name));
          check(reply.table(), name, snapshots);
        });
  }

  private void list(Side side, Samples samples) throws Exception {
    RestClient client = new RestClient(side.address());
    List<String> names = samples.time(() -> client.get(TABLES)).json().findValuesAsText("name");
    Check.equal(names.size(), count);
    Check.equal(Set.copyOf(names), allTables);
  }

  private void create(Side side, Samples samples) throws Exception {
    RestClient client = new RestClient(side.address());
    String name = "new_" + created++;
    String request = RestWorkload.create(name);

    TableMetadata table = samples.time(() -> client.post(TABLES, request)).table();

    check(table, name, 0);
    checkIsStored(client, table, name);
    client.delete(TABLES + "/" + name);
  }

  /** An engine loads a table just before it commits. The oldest snapshot then expires. */
  private static void append(Side side, Samples samples) throws Exception {
    RestClient client = new RestClient(side.address());
    String path = TABLES + "/" + BUSY;
    TableMetadata base = client.get(path).table();
    Snapshot snapshot = RestWorkload.nextSnapshot(base);
    String request =
        RestWorkload.commit(
            base,
            TableMetadata.buildFrom(base)
                .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
                .build());

    TableMetadata table = samples.time(() -> client.post(path, request)).table();

    check(table, BUSY, FEW_SNAPSHOTS + 1);
    Check.equal(table.currentSnapshot().snapshotId(), snapshot.snapshotId());
    checkIsStored(client, table, BUSY);
    List<Snapshot> oldest = table.snapshots().subList(0, 1);
    client.post(
        path,
        RestWorkload.commit(table, TableMetadata.buildFrom(table).removeSnapshots(oldest).build()));
  }

  private static void check(TableMetadata table, String name, int snapshots) {
    Check.that(table.location().endsWith("/" + name), "the location of " + name);
    Check.equal(table.schema().asStruct(), RestWorkload.SCHEMA.asStruct());
    Check.equal(table.snapshots().size(), snapshots);
  }

  private static void checkIsStored(RestClient client, TableMetadata table, String name)
      throws IOException {
    String pointer = table.metadataFileLocation();
    Check.that(Files.exists(DurableFileIO.path(pointer)), "the file " + pointer);
    Check.equal(client.get(TABLES + "/" + name).table().metadataFileLocation(), pointer);
  }
}

package dev.skep.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateRequirementParser;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.types.Types;

/** What a REST catalog is filled with, and the requests that change it. */
final class RestWorkload {
  static final String NAMESPACE = "/namespaces/" + Workload.DATABASE;
  static final String TABLES = NAMESPACE + "/tables";

  /** The columns of {@link Workload}. */
  static final Schema SCHEMA =
      new Schema(
          IntStream.range(0, Workload.COLUMNS.size()).mapToObj(RestWorkload::column).toList());

  private RestWorkload() {}

  private static Types.NestedField column(int place) {
    return Types.NestedField.optional(
        place + 1,
        Workload.COLUMNS.get(place).getName(),
        Workload.COLUMNS.get(place).getType().equals("bigint")
            ? Types.LongType.get()
            : Types.StringType.get());
  }

  static void createNamespace(RestClient client) throws IOException {
    client.post("/namespaces", "{\"namespace\": [\"%s\"]}".formatted(Workload.DATABASE));
  }

  /** The request that creates a table, at the catalog's default location. */
  static String create(String name) {
    return """
    {"name": "%s", "schema": %s, "stage-create": false, "properties": {"owner": "benchmark"},
     "partition-spec": {"spec-id": 0, "fields": [
       {"name": "column_0", "transform": "identity", "source-id": 1, "field-id": 1000}]}}\
    """
        .formatted(name, SchemaParser.toJson(SCHEMA));
  }

  /**
   * Registers the metadata file that so many appends would have left, which takes far less time.
   */
  static void createWithSnapshots(RestClient client, String name, int snapshots)
      throws IOException {
    TableMetadata table = client.post(TABLES, create(name)).table();
    client.delete(TABLES + "/" + name);
    for (int number = 1; number <= snapshots; number++) {
      TableMetadata next =
          TableMetadata.buildFrom(table)
              .setBranchSnapshot(nextSnapshot(table), SnapshotRef.MAIN_BRANCH)
              .build();
      String pointer =
          String.format(
              Locale.ROOT,
              "%s/metadata/%05d-%s.metadata.json",
              table.location(),
              number,
              UUID.randomUUID());
      table = TableMetadata.buildFrom(next).discardChanges().withMetadataLocation(pointer).build();
    }
    Files.writeString(
        DurableFileIO.path(table.metadataFileLocation()), TableMetadataParser.toJson(table));
    client.post(
        NAMESPACE + "/register",
        "{\"name\": \"%s\", \"metadata-location\": \"%s\"}"
            .formatted(name, table.metadataFileLocation()));
  }

  /** Of an append, with a summary like Spark's. No catalog opens its manifest list. */
  static Snapshot nextSnapshot(TableMetadata table) {
    long number = table.nextSequenceNumber();
    long id = 1_000_000_000_000_000_000L + number;
    return SnapshotParser.fromJson(
        """
        {"sequence-number": %1$s, "snapshot-id": %2$s, %3$s "timestamp-ms": %4$s, "schema-id": 0,
         "manifest-list": "%5$s/metadata/snap-%2$s-1-%6$s.avro",
         "summary": {"operation": "append", "spark.app.id": "application_1700000000000_0001",
           "added-data-files": "1", "added-records": "1000", "added-files-size": "100000",
           "changed-partition-count": "1", "total-records": "%1$s000", "total-files-size": "%1$s00000",
           "total-data-files": "%1$s", "total-delete-files": "0", "total-position-deletes": "0",
           "total-equality-deletes": "0", "engine-name": "spark", "engine-version": "4.1.0"}}\
        """
            .formatted(
                number,
                id,
                number == 1 ? "" : "\"parent-snapshot-id\": " + (id - 1) + ",",
                System.currentTimeMillis(),
                table.location(),
                UUID.randomUUID()));
  }

  /** The request that Iceberg's client sends for this change. */
  static String commit(TableMetadata base, TableMetadata changed) {
    List<MetadataUpdate> updates = changed.changes();
    return "{\"requirements\": [%s], \"updates\": [%s]}"
        .formatted(
            UpdateRequirements.forUpdateTable(base, updates).stream()
                .map(UpdateRequirementParser::toJson)
                .collect(joining(",")),
            updates.stream().map(MetadataUpdateParser::toJson).collect(joining(",")));
  }
}

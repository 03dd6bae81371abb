package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.catalog.iceberg.Lookups.shown;
import static dev.skep.metastore.catalog.rules.NamedDirectories.METADATA_LOCATION;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Reason.LIMIT;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.skep.metastore.catalog.access.Denial;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Iceberg's tables. */
public final class IcebergTables extends IcebergObjects<TableMetadata> {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergTables.class);

  /** In one transaction. */
  private static final int MOST_TABLES = 1000;

  IcebergTables(Foundation parts, long cacheBytes) {
    super(parts, TableFormat.INSTANCE, cacheBytes);
  }

  public Loaded<TableMetadata> create(
      RequestContext context, Receipt receipt, TableName name, CreateTableRequest request) {
    return create(context, receipt, name, request.location(), at -> metadata(request, at));
  }

  /** Checks a create, and stores nothing. A commit that asserts a create does that later. */
  public TableMetadata stage(RequestContext context, TableName name, CreateTableRequest request) {
    context.note("staged", name);
    Swap<TableMetadata> swap =
        plans.create(context, name, request.location(), at -> metadata(request, at));
    commits.checkBeforeWriting(context, swap);
    return swap.next().metadata();
  }

  private static TableMetadata metadata(CreateTableRequest request, String location) {
    return TableMetadata.newTableMetadata(
        request.schema(),
        requireNonNullElseGet(request.spec(), PartitionSpec::unpartitioned),
        requireNonNullElseGet(request.writeOrder(), SortOrder::unsorted),
        location,
        request.properties());
  }

  /** The metadata as JSON, without the snapshots to which no branch or tag points. */
  public static byte[] withRefsOnly(MetadataFile<TableMetadata> file) {
    return MetadataBytes.withRoom(
        file.json().length,
        () ->
            TableMetadataParser.toJson(
                    TableMetadata.buildFrom(file.metadata())
                        .withMetadataLocation(file.pointer())
                        .suppressHistoricalSnapshots()
                        // Leaving out their statistics counts as a change.
                        .discardChanges()
                        .build())
                .getBytes(UTF_8));
  }

  /** Changes all of the tables, or none. */
  public void commitAll(
      RequestContext context,
      Receipt receipt,
      List<Map.Entry<TableName, UpdateTableRequest>> requests) {
    if (requests.isEmpty() || requests.size() > MOST_TABLES) {
      throw (requests.isEmpty() ? INVALID : LIMIT)
          .because(
              "The transaction changes %s tables. Give it 1 to %s."
                  .formatted(requests.size(), MOST_TABLES));
    }
    Map<TableName, UpdateTableRequest> byName =
        new TreeMap<>(Comparator.comparing(TableName::toString).thenComparing(TableName::table));
    for (Map.Entry<TableName, UpdateTableRequest> request : requests) {
      if (byName.put(request.getKey(), request.getValue()) != null) {
        throw INVALID.because(
            "The transaction changes %s twice. Put all its updates in one change."
                .formatted(quote(shown(request.getKey()))));
      }
    }
    commit(context, receipt, byName);
  }

  /** Drops a table, and deletes its files once it can no longer come back. */
  public void purge(RequestContext context, Receipt receipt, TableName name) {
    context.note("table", name);
    context.note("files", "purge");
    StoredTable seen = lookups.find(context, name, RequiredRight.DROP);
    // What would be refused after the drop is refused now, while nothing has changed.
    Purge planned = planPurge(context, seen);
    if (parts.keepsDrops()) {
      parts
          .changes()
          .run(
              context,
              change -> {
                change
                    .tables()
                    .drop(
                        lookups.lockToDrop(change, name),
                        Kept.Files.PURGED_LATER,
                        planned.realLocation().toString());
                receipt.store(change, "");
              });
    } else {
      purgeNow(context, receipt, seen, planned);
    }
  }

  /**
   * The receipt's outcome is empty once the files are gone, and until then says that they are not.
   */
  private void purgeNow(RequestContext context, Receipt receipt, StoredTable seen, Purge planned) {
    TableName name = seen.name();
    String dropped = "The table " + shown(name) + " is dropped, but ";
    StoredTable row =
        parts
            .changes()
            .call(
                context,
                change -> {
                  StoredTable locked = lookups.lockToDrop(change, name);
                  change.tables().drop(locked, Kept.Files.DELETED, "");
                  receipt.store(change, dropped + "the purge of its files has not finished.");
                  return locked;
                });
    try {
      (row.stamp == seen.stamp ? planned : planPurge(context, row)).run();
    } catch (Refusal e) {
      String message =
          dropped
              + "not all its files were deleted. %s To try again, register %s and purge that."
                  .formatted(
                      e.getMessage(),
                      quote(
                          String.valueOf(row.definition().getParameters().get(METADATA_LOCATION))));
      LOG.warn("{}", message);
      receipt.amend(message);
      throw UNAVAILABLE.because(message);
    }
    receipt.amend("");
  }

  private Purge planPurge(RequestContext context, StoredTable row) {
    try {
      return new Purge(parts.pointers(), context, files.load(context, row));
    } catch (Denial e) {
      throw e;
    } catch (Refusal e) {
      // A client would take "not found" to mean that the table is gone.
      throw (e.reason() == NOT_FOUND ? INVALID : e.reason())
          .because(e.getMessage() + " A drop without a purge needs no file.");
    }
  }
}

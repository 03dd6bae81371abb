package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.model.Reason.LIMIT;

import dev.skep.metastore.catalog.access.Pointers;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * The operations that tables and views have in common. Each sees only rows of its own kind, so none
 * touches a plain Hive table.
 */
public abstract sealed class IcebergObjects<M> permits IcebergTables, IcebergViews {
  final Foundation parts;
  final MetadataFormat<M> format;
  final MetadataFiles<M> files;
  final Lookups<M> lookups;
  final Plans<M> plans;
  final Commits<M> commits;

  IcebergObjects(Foundation parts, MetadataFormat<M> format, long cacheBytes) {
    this.parts = parts;
    this.format = format;
    files = new MetadataFiles<>(format, parts.files(), parts.pointers(), cacheBytes);
    lookups = new Lookups<>(parts.store(), format, files);
    plans = new Plans<>(parts, format, files, lookups);
    commits = new Commits<>(parts, format, files);
  }

  public MetadataFormat<M> format() {
    return format;
  }

  /** The first names after this one, in order, of those that the caller may see. */
  public List<String> names(RequestContext context, DatabaseName database, String after, int most) {
    return lookups.names(context, database, after, most);
  }

  /** The row, if the caller may see it. No file is read. */
  public StoredTable find(RequestContext context, TableName name) {
    return lookups.find(context, name);
  }

  public Loaded<M> load(RequestContext context, TableName name) {
    return lookups.load(context, () -> find(context, name));
  }

  /** As it was when it pointed to this file, if the file is still there. Otherwise as it is. */
  public Loaded<M> loadAsOf(RequestContext context, TableName name, String pointer) {
    Loaded<M> now = load(context, name);
    try {
      List<Location> places = parts.pointers().places(context, Pointers.holder(now.row()), pointer);
      return new Loaded<>(now.row(), files.read(context, pointer, places));
    } catch (IcebergRefusal fileIsGone) {
      return now;
    }
  }

  public Loaded<M> commit(
      RequestContext context, Receipt receipt, TableName name, UpdateTableRequest request) {
    return commit(context, receipt, Map.of(name, request)).get(0);
  }

  /** The check sees the row whose pointer the commit replaces, and may refuse it. */
  public void commit(
      RequestContext context,
      TableName name,
      UpdateTableRequest request,
      Consumer<StoredTable> check) {
    commit(context, Receipt.NONE, Map.of(name, request), check);
  }

  /** Changes all of them, or none. */
  List<Loaded<M>> commit(
      RequestContext context, Receipt receipt, Map<TableName, UpdateTableRequest> requests) {
    return commit(context, receipt, requests, row -> {});
  }

  private List<Loaded<M>> commit(
      RequestContext context,
      Receipt receipt,
      Map<TableName, UpdateTableRequest> requests,
      Consumer<StoredTable> check) {
    List<Swap<M>> swaps = new ArrayList<>();
    List<Loaded<M>> stored =
        commits.commit(
            context,
            receipt,
            requests.keySet(),
            () -> {
              swaps.clear();
              long bytes = 0;
              for (Map.Entry<TableName, UpdateTableRequest> request : requests.entrySet()) {
                Swap<M> swap = plans.commit(context, request.getKey(), request.getValue());
                Optional.ofNullable(swap.before()).ifPresent(check);
                bytes += swap.next().json().length;
                if (bytes > MetadataBytes.MOST) {
                  throw LIMIT.because(
                      "The metadata of the transaction's tables is over %s bytes in all. Commit fewer at once."
                          .formatted(MetadataBytes.MOST));
                }
                swaps.add(swap);
              }
              return swaps;
            });
    for (int i = 0; i < swaps.size(); i++) {
      M base = swaps.get(i).base();
      if (base != null) {
        Loaded<M> now = stored.get(i);
        OwnFiles.deleteOutdated(
            parts.pointers(), context, now, format.outdatedFiles(base, now.file().metadata()));
      }
    }
    return stored;
  }

  /** {@code metadataAt} gets the location, which is the default one if the client gave none. */
  Loaded<M> create(
      RequestContext context,
      Receipt receipt,
      TableName name,
      @Nullable String location,
      Function<String, M> metadataAt) {
    return commits
        .commit(
            context,
            receipt,
            List.of(name),
            () -> List.of(plans.create(context, name, location, metadataAt)))
        .get(0);
  }

  /** Makes a name point to a metadata file that exists. It writes no file. */
  public Loaded<M> register(
      RequestContext context, Receipt receipt, TableName name, String pointer, boolean overwrites) {
    return commits
        .commit(
            context,
            receipt,
            List.of(name),
            () -> List.of(plans.register(context, name, pointer, overwrites)))
        .get(0);
  }

  /** Moves no file. */
  public void rename(RequestContext context, Receipt receipt, TableName from, TableName to) {
    commits.rename(
        context,
        receipt,
        from,
        to,
        () -> {
          lookups.find(context, from, RequiredRight.ALTER);
          lookups.checkRenameTo(to);
        });
  }

  /** Keeps every file. */
  public void drop(RequestContext context, Receipt receipt, TableName name) {
    parts
        .changes()
        .run(
            context,
            change -> {
              change.tables().drop(lookups.lockToDrop(change, name), Kept.Files.LEFT, "");
              receipt.store(change, "");
            });
  }
}

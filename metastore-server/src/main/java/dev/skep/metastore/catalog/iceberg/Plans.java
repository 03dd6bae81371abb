package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.catalog.iceberg.Lookups.shown;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.required;

import dev.skep.metastore.catalog.access.FileChecks;
import dev.skep.metastore.catalog.access.LocationChecks;
import dev.skep.metastore.catalog.access.Pointers;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** Works out what a request would store, outside any transaction. It writes nothing. */
final class Plans<M> {
  private final Foundation parts;
  private final MetadataFormat<M> format;
  private final MetadataFiles<M> files;
  private final Lookups<M> lookups;

  Plans(Foundation parts, MetadataFormat<M> format, MetadataFiles<M> files, Lookups<M> lookups) {
    this.parts = parts;
    this.format = format;
    this.files = files;
    this.lookups = lookups;
  }

  Swap<M> commit(RequestContext context, TableName name, UpdateTableRequest request) {
    String action = "commit to " + shown(name);
    if (request.requirements().stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
      checkNew(context, name, true);
      return ofNew(
          context,
          name,
          IcebergRefusal.checked(action, () -> format.apply(null, request).orElseThrow()));
    }
    Loaded<M> loaded =
        lookups.load(context, () -> lookups.find(context, name, RequiredRight.WRITE));
    StoredTable row = loaded.row();
    MetadataFile<M> base = loaded.file();
    return IcebergRefusal.checked(action, () -> format.apply(base.metadata(), request))
        .map(next -> draft(context, name, row.id(), base.pointer(), next))
        .map(file -> new Swap<>(name, row, base.metadata(), file, Swap.Origin.WRITTEN))
        .orElseGet(() -> new Swap<>(name, row, base.metadata(), base, Swap.Origin.UNCHANGED));
  }

  Swap<M> create(
      RequestContext context,
      TableName name,
      @Nullable String location,
      Function<String, M> metadataAt) {
    StoredDatabase database = checkNew(context, name, false);
    String home = location == null ? defaultLocation(database, name) : location;
    return ofNew(
        context,
        name,
        IcebergRefusal.checked("create " + shown(name), () -> metadataAt.apply(home)));
  }

  private Swap<M> ofNew(RequestContext context, TableName name, M metadata) {
    return new Swap<>(
        name, null, null, draft(context, name, 0, null, metadata), Swap.Origin.WRITTEN);
  }

  private MetadataFile<M> draft(
      RequestContext context, TableName name, long id, @Nullable String previous, M metadata) {
    // The commit checks this location before it writes.
    Location home = parts.pointers().qualify(required(format.location(metadata), "a location"));
    return files.draft(
        context, new FileChecks.Holder(id, name.database(), home), previous, metadata);
  }

  /** A rename moves no file, so the directory of this name may be another table's. */
  private String defaultLocation(StoredDatabase database, TableName name) {
    Location usual = parts.places().ofTable(database.definition(), name.table(), true);
    // Keys for it may still be about, from a staged create or a dropped table.
    boolean mayBeLent = parts.vendsKeys() && usual.isOnS3();
    return mayBeLent || parts.store().read(rows -> isTaken(rows, name, usual))
        ? usual + "-" + UUID.randomUUID().toString().replace("-", "")
        : usual.toString();
  }

  private static boolean isTaken(Transaction rows, TableName name, Location directory) {
    return rows.claims().anyWithin(directory)
        || rows.kept().named(name.database(), name.table()).stream()
            .anyMatch(entry -> entry.facts().files() == Kept.Files.PURGED_LATER);
  }

  Swap<M> register(RequestContext context, TableName name, String pointer, boolean overwrites) {
    StoredTable replaced =
        parts
            .store()
            .tables()
            .find(name)
            .filter(row -> overwrites && format.isOf(row.definition()))
            .orElse(null);
    if (replaced == null) {
      checkNew(context, name, false);
    } else {
      lookups.require(context, replaced, RequiredRight.ALTER);
    }
    // All before the file is opened, so that a denial does not tell whether it is there.
    FileChecks.Holder holder =
        replaced == null
            ? new FileChecks.Holder(0, name.database(), null)
            : Pointers.holder(replaced);
    List<Location> places = parts.pointers().places(context, holder, pointer);
    LocationChecks.Holder user = new LocationChecks.Holder(holder.id(), holder.home(), false);
    context.check((rights, rows) -> LocationChecks.check(context, rows, user, places));
    MetadataFile<M> file = files.read(context, pointer, places);
    parts.pointers().qualify(format.location(file.metadata()));
    return new Swap<>(
        name, replaced, replacedMetadata(context, replaced), file, Swap.Origin.REGISTERED);
  }

  /** Says which parameters were properties. Registering also mends a table that cannot be read. */
  private @Nullable M replacedMetadata(RequestContext context, @Nullable StoredTable row) {
    try {
      return row == null ? null : files.load(context, row).file().metadata();
    } catch (Refusal e) {
      if (e.reason() == UNAVAILABLE) {
        throw e;
      }
      return null;
    }
  }

  private StoredDatabase checkNew(RequestContext context, TableName name, boolean isCommit) {
    parts.definitions().newName(name.table(), format.noun().toLowerCase(Locale.ROOT));
    return lookups.checkNew(context, name, isCommit);
  }
}

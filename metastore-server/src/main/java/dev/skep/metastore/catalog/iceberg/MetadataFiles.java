package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.catalog.rules.NamedDirectories.METADATA_LOCATION;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Refusal.quote;
import static dev.skep.metastore.model.Refusal.required;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.skep.metastore.catalog.access.FileChecks;
import dev.skep.metastore.catalog.access.Pointers;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.SingleFiles;
import dev.skep.thrift.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and writes the metadata files of tables or of views, and caches the current ones. */
final class MetadataFiles<M> {
  private static final Logger LOG = LoggerFactory.getLogger(MetadataFiles.class);
  private static final int HEAP_PER_BYTE_KEPT = 6;
  private static final Pattern NUMBERED = Pattern.compile("/(\\d{1,9})-[^/]*$");

  /** For how long a file is taken to be still there, where asking costs a request. */
  private static final Duration REMOTE_TRUST = Duration.ofSeconds(10);

  private record Cached<M>(MetadataFile<M> file, long seenAt) {}

  private final MetadataFormat<M> format;
  private final SingleFiles files;
  private final Pointers pointers;

  /** By the row's id too: after a drop, another file may come to have the same name. */
  private final Cache<Long, Cached<M>> current;

  MetadataFiles(MetadataFormat<M> format, SingleFiles files, Pointers pointers, long cacheBytes) {
    this.format = format;
    this.files = files;
    this.pointers = pointers;
    current =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .softValues()
            .maximumWeight(cacheBytes)
            .<Long, Cached<M>>weigher(
                (id, cached) -> HEAP_PER_BYTE_KEPT * cached.file().json().length)
            .build();
  }

  /** The file that a row points to. The row is fresh, so the cache is never stale. */
  Loaded<M> load(RequestContext context, StoredTable row) {
    Table definition = row.definition();
    String pointer = definition.getParameters().get(METADATA_LOCATION);
    if (pointer == null) {
      throw INVALID.because(
          "%s is marked as Iceberg's, but has no %s. Set that parameter, or drop it."
              .formatted(row.name(), METADATA_LOCATION));
    }
    Cached<M> cached = current.getIfPresent(row.id());
    if (cached != null && cached.file().pointer().equals(pointer)) {
      pointers.check(context, Pointers.holder(row), cached.file().places());
      return confirm(context, row, cached);
    }
    MetadataFile<M> file =
        read(context, pointer, pointers.places(context, Pointers.holder(row), pointer));
    StoredForm.checkHash(definition, file);
    return remember(new Loaded<>(row, file));
  }

  /**
   * Engines that read through Thrift fail once the file is gone, and a cache must not hide that.
   */
  private Loaded<M> confirm(RequestContext context, StoredTable row, Cached<M> cached) {
    Loaded<M> loaded = new Loaded<>(row, cached.file());
    Location place = cached.file().place();
    if (!place.isLocal() && System.nanoTime() - cached.seenAt() < REMOTE_TRUST.toNanos()) {
      return loaded;
    }
    if (!FileUser.as(context.caller().user(), () -> files.exists(place))) {
      current.invalidate(row.id());
      throw missing(cached.file().pointer());
    }
    return place.isLocal() ? loaded : remember(loaded);
  }

  /** Clients match the start of the message. */
  private static Refusal missing(String pointer) {
    return new IcebergRefusal(
        NOT_FOUND,
        "NotFoundException",
        "Failed to open input stream for file: %s. There is no such metadata file. Restore it, or register one that exists."
            .formatted(pointer));
  }

  Loaded<M> remember(Loaded<M> loaded) {
    current.put(loaded.row().id(), new Cached<>(loaded.file(), System.nanoTime()));
    return loaded;
  }

  /** Reads a file whose places have been checked. */
  MetadataFile<M> read(RequestContext context, String pointer, List<Location> places) {
    Function<byte[], MetadataFile<M>> parser =
        json -> written(pointer, format.parse(pointer, MetadataBytes.tree(json)), places);
    try {
      return FileUser.as(
              context.caller().user(),
              () -> MetadataBytes.read(files, places.get(places.size() - 1), pointer, parser))
          .orElseThrow(() -> missing(pointer));
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException e) {
      // A parser's message quotes the file, which may be anything that the server can read.
      LOG.info("Cannot parse {}: {}", quote(pointer), quote(SetupException.reason(e)));
      throw INVALID.because(
          "%s is not the metadata file of an Iceberg %s, or is damaged. The server's log has the parser's message."
              .formatted(quote(pointer), format.noun().toLowerCase(Locale.ROOT)));
    }
  }

  private MetadataFile<M> written(String pointer, M metadata, List<Location> places) {
    return new MetadataFile<>(pointer, metadata, format.toJson(metadata).getBytes(UTF_8), places);
  }

  /**
   * The file that would follow {@code previous}. It is not written yet, but has been parsed, so no
   * commit leaves a table that cannot be loaded.
   */
  MetadataFile<M> draft(
      RequestContext context, FileChecks.Holder holder, @Nullable String previous, M metadata) {
    String action = "write the new metadata";
    String pointer = IcebergRefusal.checked(action, () -> nextPointer(previous, metadata));
    List<Location> places = pointers.places(context, holder, pointer);
    byte[] json = IcebergRefusal.checked(action, () -> format.toJson(metadata).getBytes(UTF_8));
    MetadataBytes.checkSize(pointer, json.length);
    return MetadataBytes.withRoom(
        json.length, () -> IcebergRefusal.checked(action, () -> reread(pointer, json, places)));
  }

  /** An encrypted table's hash is of the JSON that a reader writes out again. */
  private MetadataFile<M> reread(String pointer, byte[] json, List<Location> places) {
    M metadata = format.parse(pointer, MetadataBytes.tree(json));
    return format.properties(metadata).containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
        ? written(pointer, metadata, places)
        : new MetadataFile<>(pointer, metadata, json, places);
  }

  private String nextPointer(@Nullable String previous, M metadata) {
    Map<String, String> properties = format.properties(metadata);
    String location = required(format.location(metadata), "a location");
    String directory =
        properties.getOrDefault(
            TableProperties.WRITE_METADATA_LOCATION,
            LocationUtil.stripTrailingSlash(location) + "/metadata");
    Matcher number = NUMBERED.matcher(requireNonNullElse(previous, ""));
    return String.format(
        Locale.ROOT,
        "%s/%05d-%s%s",
        LocationUtil.stripTrailingSlash(directory),
        number.find() ? Integer.parseInt(number.group(1)) + 1 : 0,
        UUID.randomUUID(),
        TableMetadataParser.getFileExtension(
            properties.getOrDefault(TableProperties.METADATA_COMPRESSION, format.defaultCodec())));
  }

  void write(RequestContext context, MetadataFile<M> file) {
    byte[] content = MetadataBytes.pack(file.pointer(), file.json());
    FileUser.runAs(context.caller().user(), () -> files.write(file.place(), content));
  }

  /** Deletes a file that no row has ever pointed to. */
  void discard(RequestContext context, MetadataFile<M> file) {
    try {
      FileUser.runAs(context.caller().user(), () -> files.delete(file.place()));
    } catch (Refusal e) {
      LOG.warn("A failed commit has left a file: {}", quote(String.valueOf(e.getMessage())));
    }
  }
}

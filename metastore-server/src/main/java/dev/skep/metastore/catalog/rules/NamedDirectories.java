package dev.skep.metastore.catalog.rules;

import static dev.skep.metastore.catalog.rules.NamedDirectories.METADATA_LOCATION;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * The directories that engines keep in a table's parameters, and use whatever its location says.
 * The server never deletes them for that table, and keeps them from everything else.
 */
public final class NamedDirectories {
  public static final String METADATA_LOCATION = "metadata_location";

  /** The parameters that say where Iceberg writes. */
  public static final List<String> ICEBERG_KEYS =
      List.of(
          "write.data.path",
          "write.metadata.path",
          "write.object-storage.path",
          "write.folder-storage.path");

  public static final List<String> KEYS =
      Stream.concat(ICEBERG_KEYS.stream(), Stream.of("paimon_location", "flink.path")).toList();

  /** Spark ends a location with this if the table's files are elsewhere, or are none. */
  public static final String PLACEHOLDER = "__PLACEHOLDER__";

  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private final Warehouse warehouse;

  public NamedDirectories(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Each once, and without the table's location. */
  public List<Location> of(Table table) {
    Map<String, String> parameters = table.getParameters();
    StorageDescriptor storage = table.getSd();
    Location home = Location.ofNullable(storage.getLocation());
    return Stream.of(
            serdePaths(table)
                .flatMap(entry -> parse(entry.getValue()))
                .map(path -> path.equals(home) ? path : aboveWildcards(path)),
            KEYS.stream().flatMap(key -> parse(parameters.get(key))),
            parse(parameters.get(METADATA_LOCATION))
                .flatMap(file -> Stream.ofNullable(file.parent())),
            storage.getSkewedInfo().getSkewedColValueLocationMaps().values().stream()
                .flatMap(this::parse))
        .flatMap(directories -> directories)
        .filter(directory -> !directory.equals(home))
        .distinct()
        .toList();
  }

  /** The file that an Iceberg table or view points to. */
  public Optional<Location> metadataFile(Table table) {
    return parse(table.getParameters().get(METADATA_LOCATION)).findFirst();
  }

  /** Where Spark reads a data source table, such as one of JSON, Parquet, Delta or Hudi. */
  public Optional<Location> serdePath(Table table) {
    return serdePaths(table).flatMap(entry -> parse(entry.getValue())).findFirst();
  }

  /**
   * Points the parameters and skewed values that lead into a directory at the place that it moves
   * to.
   */
  public void followMove(Table table, Location from, Location to) {
    UnaryOperator<String> follow =
        text ->
            parse(text)
                .filter(from::contains)
                .map(place -> place.rebase(from, to).toString())
                .findAny()
                .orElse(text);
    KEYS.forEach(
        key -> table.getParameters().computeIfPresent(key, (same, text) -> follow.apply(text)));
    SkewedInfo skew = table.getSd().getSkewedInfo();
    Map<List<String>, String> places = new HashMap<>(skew.getSkewedColValueLocationMaps());
    places.replaceAll((values, text) -> follow.apply(text));
    skew.setSkewedColValueLocationMaps(places);
  }

  public static boolean isPlaceholder(Location place) {
    return place.key().endsWith(PLACEHOLDER + "/");
  }

  /** Whether Spark would take it for a pattern. */
  public static boolean hasWildcard(Location place) {
    return WILDCARD.matcher(place.key()).find();
  }

  public static void setSerdePath(Table table, Location path) {
    serdePaths(table).forEach(entry -> entry.setValue(path.toString()));
  }

  private static Stream<Map.Entry<String, String>> serdePaths(Table table) {
    return table.getSd().getSerdeInfo().getParameters().entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase("path"));
  }

  /**
   * Spark takes a pattern for a path. All that it matches is in the directory above the pattern.
   */
  private static Location aboveWildcards(Location path) {
    Location directory = path;
    for (Location step = path; step.parent() != null; step = requireNonNull(step.parent())) {
      String text = step.toString();
      if (WILDCARD.matcher(text.substring(text.lastIndexOf('/'))).find()) {
        directory = requireNonNull(step.parent());
      }
    }
    return directory;
  }

  /** Nothing for text that is no absolute path: a parameter may hold anything. */
  private Stream<Location> parse(@Nullable String text) {
    try {
      return text == null ? Stream.empty() : Stream.of(warehouse.qualify(text));
    } catch (Refusal notALocation) {
      return Stream.empty();
    }
  }
}

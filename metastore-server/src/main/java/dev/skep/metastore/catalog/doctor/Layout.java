package dev.skep.metastore.catalog.doctor;

import dev.skep.metastore.catalog.rules.Formats;
import dev.skep.metastore.catalog.rules.NamedDirectories;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.model.Location;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's files should be, by the habits of the engine that made it.
 *
 * @param directory null for a view, and for a table whose rows are not in one directory
 * @param metadataFile for Iceberg
 * @param hasPartitionDirectories whether each of its partitions needs its directory
 * @param listsAllPartitions whether a directory that is no partition is hidden from its readers
 * @param isHudi Hudi registers one directory as several tables
 */
record Layout(
    @Nullable Location directory,
    @Nullable Location metadataFile,
    boolean hasPartitionDirectories,
    boolean listsAllPartitions,
    boolean isHudi) {

  private static final Pattern OWN_LAYOUT = Pattern.compile("iceberg|paimon|delta");

  /** Spark's sources that take no directory. Others are known by the name of a class. */
  private static final Pattern NO_FILES =
      Pattern.compile(
          "jdbc|kafka|mongo|cassandra|hbase|kudu|elasticsearch|snowflake|bigquery|redshift");

  static Layout of(Table table, NamedDirectories named) {
    Map<String, String> parameters = table.getParameters();
    String provider = lower(parameters.get("spark.sql.sources.provider"));
    String handler = lower(parameters.get("storage_handler"));
    String format =
        String.join(
            " ",
            provider,
            handler,
            lower(parameters.get("table_type")),
            lower(table.getSd().getInputFormat()));
    Location metadataFile =
        format.contains("iceberg") ? named.metadataFile(table).orElse(null) : null;
    boolean hasOwnLayout = OWN_LAYOUT.matcher(format).find();
    boolean isHudi = format.contains("hudi");
    if (TableKinds.isView(table)
        || Formats.isOnlyFlinks(parameters)
        || NO_FILES.matcher(provider).find()
        || (!handler.isEmpty() && !hasOwnLayout && !isHudi)) {
      return new Layout(null, metadataFile, false, false, false);
    }
    boolean isSparkSource = !provider.isEmpty() && !provider.equals("hive");
    boolean findsOwnPartitions =
        (isSparkSource && !"catalog".equals(parameters.get("spark.sql.partitionProvider")))
            || TableKinds.has(table, "projection.enabled")
            || TableKinds.has(table, "trino.partition_projection.enabled");
    boolean hasPartitionDirectories = table.getPartitionKeysSize() > 0 && !hasOwnLayout;
    return new Layout(
        directory(
            table,
            isSparkSource && metadataFile == null ? named.serdePath(table) : Optional.empty()),
        metadataFile,
        hasPartitionDirectories,
        hasPartitionDirectories && !isHudi && !findsOwnPartitions,
        isHudi);
  }

  /** Without it, the table cannot be read. */
  @Nullable Location needed() {
    return metadataFile != null ? metadataFile : directory;
  }

  private static @Nullable Location directory(Table table, Optional<Location> sparksPath) {
    Location home = Location.ofNullable(table.getSd().getLocation());
    Location path = sparksPath.orElse(home);
    return path == null
            || NamedDirectories.isPlaceholder(path)
            || (!path.equals(home) && NamedDirectories.hasWildcard(path))
        ? null
        : path;
  }

  private static String lower(@Nullable String text) {
    return text == null ? "" : text.toLowerCase(Locale.ROOT);
  }
}

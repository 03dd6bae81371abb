package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.model.Reason.NOT_FOUND;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * What differs between Iceberg's tables and its views.
 *
 * @param <M> the content of a metadata file
 */
public sealed interface MetadataFormat<M> permits TableFormat, ViewFormat {
  /** "Table" or "View". */
  String noun();

  /** The value of the parameter table_type, in any letter case. */
  String tableType();

  M parse(String pointer, JsonNode json);

  String toJson(M metadata);

  String location(M metadata);

  Map<String, String> properties(M metadata);

  /** The name of the compression for metadata files whose properties choose none. */
  String defaultCodec();

  /**
   * Checks a commit's requirements, and applies its updates. Nothing if they change nothing.
   *
   * @param base null if there is no such object yet
   */
  Optional<M> apply(@Nullable M base, UpdateTableRequest request);

  /** The earlier metadata files that a commit asks to have deleted. */
  List<String> outdatedFiles(M base, M next);

  /**
   * Makes a row describe a metadata file.
   *
   * @param base what the row has described until now, if that is known
   */
  void describe(Table row, @Nullable M base, MetadataFile<M> next);

  default boolean isOf(Table row) {
    return isOf(row.getTableType(), row.getParameters().get(StoredForm.TABLE_TYPE));
  }

  /** The same by Hive's type of a row, and its parameter table_type. */
  default boolean isOf(String hiveType, @Nullable String parameter) {
    return tableType().equalsIgnoreCase(parameter)
        && hiveType.endsWith("_VIEW") == this instanceof ViewFormat;
  }

  /** Clients match the start of the message. */
  default IcebergRefusal missing(String name) {
    return new IcebergRefusal(
        NOT_FOUND, "NoSuch" + noun() + "Exception", noun() + " does not exist: " + name);
  }
}

package dev.skep.metastore.tools.catchup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.catchup.Suspects.Place;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.remote.StructFields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TJSONProtocol;
import org.jspecify.annotations.Nullable;

/**
 * Which tables and partitions an event casts doubt on. Nothing is ever copied from an event: it
 * only says where to look. What is not understood of one counts as a change of its whole table.
 */
final class EventEffects {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** These change nothing that is carried, or only what every run compares. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "ALTER_DATABASE|INSERT|RELOAD|(OPEN|COMMIT|ABORT)_TXN"
              + "|(ALLOC_WRITE_ID|ACID_WRITE|COMMIT_COMPACTION)_EVENT"
              + "|(CREATE|ADD|ALTER|DROP)_(CATALOG|FUNCTION|DATACONNECTOR|ISCHEMA|SCHEMA_VERSION)");

  private static final Pattern OF_TABLE_ALONE =
      Pattern.compile(
          "ADD_PRIMARYKEY|ADD_(UNIQUE|NOTNULL|DEFAULT|CHECK)CONSTRAINT|DROP_CONSTRAINT"
              + "|(UPDATE|DELETE)_TBL_COL_STAT_EVENT");

  /** A change of these can move partitions, or change their columns or statistics. */
  private static final Pattern REACHES_PARTITIONS =
      Pattern.compile("sd\\.|partitionKeys|tableName|dbName|tableType|parameters\\.avro\\.");

  private EventEffects() {}

  /** Whether the step from one definition to the other may have changed partitions too. */
  static boolean reachesPartitions(Table one, Table other) {
    return StructFields.differences(one, other).stream()
        .anyMatch(path -> REACHES_PARTITIONS.matcher(path).lookingAt());
  }

  static void add(NotificationEvent event, Suspects suspects) throws NoShortcut {
    String type = event.getEventType();
    if (HARMLESS.matcher(type).matches()) {
      return;
    }
    if (type.matches("(CREATE|DROP)_DATABASE") && event.isSetDbName()) {
      suspects.addWhole(new Place(event.getDbName(), ""));
      return;
    }
    if (!event.isSetDbName() || !event.isSetTableName()) {
      throw unknown(event);
    }
    Place table = new Place(event.getDbName(), event.getTableName());
    suspects.add(table);
    try {
      if (!OF_TABLE_ALONE.matcher(type).matches()) {
        addParts(event, table, suspects);
      }
    } catch (IOException | TException | IllegalArgumentException unreadable) {
      // Only their messages have a renamed table's other name, and a foreign key's table.
      if (type.equals("ALTER_TABLE") || type.equals("ADD_FOREIGNKEY")) {
        throw unknown(event);
      }
      suspects.addWhole(table);
    }
  }

  private static NoShortcut unknown(NotificationEvent event) {
    return new NoShortcut(
        "There is no telling what event %s, of the type %s, has changed."
            .formatted(event.getEventId(), Refusal.quote(event.getEventType())));
  }

  private static void addParts(NotificationEvent event, Place table, Suspects suspects)
      throws IOException, TException {
    switch (event.getEventType()) {
      case "ALTER_TABLE" -> {
        JsonNode message = message(event);
        Table before = struct(message.path("tableObjBeforeJson"), new Table());
        Table after = struct(message.path("tableObjAfterJson"), new Table());
        // CASCADE goes by any difference of the columns, even an empty comment in place of none.
        if (reachesPartitions(before, after)
            || !RemoteTables.columns(before).equals(RemoteTables.columns(after))) {
          suspects.addWhole(table);
          suspects.addWhole(place(before.getDbName(), before.getTableName()));
          suspects.addWhole(place(after.getDbName(), after.getTableName()));
        }
      }
      case "ADD_FOREIGNKEY" -> {
        // Apache's event names the table that the key refers to.
        for (JsonNode text : filled(message(event).path("foreignKeyListJson"))) {
          SQLForeignKey key = struct(text, new SQLForeignKey());
          suspects.add(place(key.getFktable_db(), key.getFktable_name()));
        }
      }
      case "ADD_PARTITION", "DROP_PARTITION" -> {
        for (JsonNode values : filled(message(event).path("partitions"))) {
          addPartition(table, values, suspects);
        }
      }
      case "ALTER_PARTITION" -> {
        JsonNode message = message(event);
        addPartition(table, message.path("keyValues"), suspects);
        Partition after = struct(message.path("partitionObjAfterJson"), new Partition());
        addPartition(table, JSON.valueToTree(after.getValues()), suspects);
      }
      case "UPDATE_PART_COL_STAT_EVENT" ->
          addPartition(table, message(event).path("partVals"), suspects);
      case "DELETE_PART_COL_STAT_EVENT" ->
          addPartition(table, message(event).path("partValues"), suspects);
      default -> suspects.addWhole(table);
    }
  }

  private static Place place(@Nullable String database, @Nullable String table) throws IOException {
    if (database == null || table == null) {
      throw new IOException("The table has no name");
    }
    return new Place(database, table);
  }

  /** The values are a list, or an object that has them by key. */
  private static void addPartition(Place table, JsonNode values, Suspects suspects)
      throws IOException {
    suspects.addPartition(table, filled(values).valueStream().map(one -> one.asText("")).toList());
  }

  private static JsonNode filled(JsonNode container) throws IOException {
    if (container.isEmpty()) {
      throw new IOException("The message lists nothing");
    }
    return container;
  }

  private static JsonNode message(NotificationEvent event) throws IOException {
    if (!String.valueOf(event.getMessageFormat()).startsWith("gzip")) {
      return JSON.readTree(event.getMessage());
    }
    byte[] packed = Base64.getMimeDecoder().decode(event.getMessage());
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      return JSON.readTree(in);
    }
  }

  private static <T extends TBase<?, ?>> T struct(JsonNode text, T empty) throws TException {
    new TDeserializer(new TJSONProtocol.Factory())
        .deserialize(empty, text.asText().getBytes(UTF_8));
    return empty;
  }
}

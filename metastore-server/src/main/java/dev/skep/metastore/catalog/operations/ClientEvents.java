package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.events.FiredEvents;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.FireEventRequest;
import org.apache.hadoop.hive.metastore.api.FireEventRequestData;
import org.apache.hadoop.hive.metastore.api.InsertEventRequestData;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.jspecify.annotations.Nullable;

/** The events that clients fire about their own work on files. */
public final class ClientEvents {
  private final Store store;
  private final boolean isOn;

  public ClientEvents(Store store, boolean isOn) {
    this.store = store;
    this.isOn = isOn;
  }

  /** Returns the events' ids: none while events are off. */
  public List<Long> fire(RequestContext context, FireEventRequest request) {
    if (!isOn) {
      return List.of();
    }
    TableName name =
        TableName.fromWire(request.getCatName(), request.getDbName(), request.getTableName());
    context.note("table", name);
    FireEventRequestData data = request.getData();
    if (!data.isSet()) {
      throw INVALID.because(
          "The event is of no known kind. Send insertData, insertDatas or refreshEvent.");
    }
    return store.write(
        rows -> {
          StoredTable table =
              rows.tables().lock(name).orElseThrow(() -> NotFound.table(NO_SUCH_OBJECT, name));
          context.require(rows, table, RequiredRight.WRITE);
          return rows.events().appendNumbered(events(rows, table, request));
        });
  }

  private static List<NotificationEvent> events(
      Transaction rows, StoredTable table, FireEventRequest request) {
    FireEventRequestData data = request.getData();
    if (data.isSetRefreshEvent()) {
      return List.of(
          FiredEvents.reload(
              table,
              partition(rows, table, request.getPartitionVals()),
              data.getRefreshEvent(),
              requireNonNullElse(request.getTblParams(), Map.of())));
    }
    List<NotificationEvent> events = new ArrayList<>();
    for (InsertEventRequestData insert :
        data.isSetInsertData() ? List.of(data.getInsertData()) : data.getInsertDatas()) {
      List<String> values =
          insert.isSetPartitionVal() ? insert.getPartitionVal() : request.getPartitionVals();
      events.add(FiredEvents.insert(table, partition(rows, table, values), insert));
    }
    return events;
  }

  private static @Nullable StoredPartition partition(
      Transaction rows, StoredTable table, @Nullable List<String> values) {
    if (values == null || values.isEmpty()) {
      return null;
    }
    String name = PartitionRef.ofValues(values).nameIn(table);
    return rows.partitions(table).find(List.of(name)).values().stream()
        .findAny()
        .orElseThrow(() -> NotFound.partition(NO_SUCH_OBJECT, table.name(), name));
  }
}

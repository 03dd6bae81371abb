package dev.skep.metastore.tools.catchup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.metastore.tools.output.Json;
import dev.skep.metastore.tools.remote.ObjectName;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TJSONProtocol;
import org.junit.jupiter.api.Test;

class EventEffectsTest {
  private static final ObjectName ORDERS =
      ObjectName.of(ObjectName.Kind.TABLE, "hive", "sales", "orders");

  @Test
  void aNewOwnerCastsNoDoubtOnPartitions() throws Exception {
    Table after = orders();
    after.setOwner("etl");

    Suspects suspects = ofAlter(after);

    assertThat(suspects.has(ORDERS)).isTrue();
    assertThat(suspects.hasWhole(ORDERS)).isFalse();
  }

  @Test
  void anEmptyCommentInPlaceOfNoneMayHaveCascadedToPartitions() throws Exception {
    Table after = orders();
    after.getSd().getCols().get(0).setComment("");

    assertThat(ofAlter(after).hasWhole(ORDERS)).isTrue();
  }

  @Test
  void aForeignKeyCastsDoubtOnItsOwnTableThoughApachesEventNamesTheParent() throws Exception {
    SQLForeignKey key = new SQLForeignKey();
    key.setFktable_db("sales");
    key.setFktable_name("orders");
    String message = Json.line(Map.of("foreignKeyListJson", List.of(json(key))));

    Suspects suspects = of("ADD_FOREIGNKEY", "customers", message);

    assertThat(suspects.has(ORDERS)).isTrue();
    assertThat(suspects.hasWhole(ORDERS)).isFalse();
  }

  private static Table orders() {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(List.of(new FieldSchema("id", "int", null)));
    Table table = new Table();
    table.setDbName("sales");
    table.setTableName("orders");
    table.setSd(storage);
    return table;
  }

  private static Suspects ofAlter(Table after) throws TException, NoShortcut {
    String message =
        Json.line(Map.of("tableObjBeforeJson", json(orders()), "tableObjAfterJson", json(after)));
    return of("ALTER_TABLE", "orders", message);
  }

  private static Suspects of(String type, String table, String message) throws NoShortcut {
    NotificationEvent event = new NotificationEvent(1, 0, type, message);
    event.setDbName("sales");
    event.setTableName(table);
    Suspects suspects = new Suspects();
    EventEffects.add(event, suspects);
    return suspects;
  }

  private static String json(TBase<?, ?> struct) throws TException {
    return new String(new TSerializer(new TJSONProtocol.Factory()).serialize(struct), UTF_8);
  }
}

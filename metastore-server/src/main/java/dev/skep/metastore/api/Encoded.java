package dev.skep.metastore.api;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/**
 * Structs for replies that write bytes which are already encoded. Their fields are empty, so they
 * are good for nothing else.
 */
@SuppressWarnings("serial")
final class Encoded {
  private static final TField STORAGE =
      new TField("sd", TType.STRUCT, Partition._Fields.SD.getThriftFieldId());
  private static final TField LOCATION =
      new TField("location", TType.STRING, StorageDescriptor._Fields.LOCATION.getThriftFieldId());

  private Encoded() {}

  static Database database(StoredDatabase stored) {
    return new Database() {
      @Override
      public void write(TProtocol out) throws TException {
        out.getTransport().write(stored.wire());
      }
    };
  }

  static Table table(StoredTable stored) {
    return new Table() {
      @Override
      public void write(TProtocol out) throws TException {
        out.getTransport().write(stored.wire());
      }
    };
  }

  static Partition partition(StoredPartition stored) {
    // Once the reply has begun, it is too late to refuse.
    Codec.checkFormat(stored.row.body);
    return new Partition() {
      @Override
      public void write(TProtocol out) throws TException {
        // A struct's fields may come in any order, and the binary protocol marks only its end.
        stored.writeBareFields(out);
        if (!stored.descriptor().isBlank()) {
          out.writeFieldBegin(STORAGE);
          String location = stored.locationText();
          if (location != null) {
            out.writeFieldBegin(LOCATION);
            out.writeString(location);
          }
          out.getTransport().write(stored.descriptor().wire());
        }
        out.writeFieldStop();
      }
    };
  }

  static List<Partition> partitions(List<StoredPartition> stored) {
    return Lazy.map(stored, Encoded::partition);
  }
}

package dev.skep.metastore.store.format;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A partition's row, with what its table and its descriptor add. Immutable. */
public final class StoredPartition {
  public final PartitionRow row;
  private final TableName table;
  private final Descriptor descriptor;

  public StoredPartition(TableName table, PartitionRow row, Descriptor descriptor) {
    this.table = table;
    this.row = row;
    this.descriptor = descriptor;
  }

  /** Stays the same when it is altered or renamed. */
  public long id() {
    return row.id;
  }

  public String name() {
    return row.name;
  }

  public Descriptor descriptor() {
    return descriptor;
  }

  /** The partition's directory as text; null for a partition of a view. */
  public @Nullable String locationText() {
    return row.location(descriptor.prefix);
  }

  public @Nullable Location location() {
    return Location.ofNullable(locationText());
  }

  /** The struct without its storage descriptor, which is most of its size. */
  public Partition bare() {
    Partition partition = Codec.decode(row.body, new Partition());
    partition.setCatName(table.database().catalog());
    partition.setDbName(table.database().database());
    partition.setTableName(table.table());
    partition.setWriteId(StoredTable.NO_WRITE_ID);
    return partition;
  }

  /**
   * Writes the fields of {@link #bare}, and not the struct's end. It makes no struct, whose reader
   * would intern every string.
   */
  public void writeBareFields(TProtocol out) throws TException {
    TProtocol in = Codec.reader(row.body);
    in.readStructBegin();
    for (TField field = in.readFieldBegin();
        field.type != TType.STOP;
        field = in.readFieldBegin()) {
      copy(field, in, out);
    }
    writeText(out, Partition._Fields.CAT_NAME, table.database().catalog());
    writeText(out, Partition._Fields.DB_NAME, table.database().database());
    writeText(out, Partition._Fields.TABLE_NAME, table.table());
    out.writeFieldBegin(new TField("", TType.I64, Partition._Fields.WRITE_ID.getThriftFieldId()));
    out.writeI64(StoredTable.NO_WRITE_ID);
  }

  /** A body has these four fields. */
  private static void copy(TField field, TProtocol in, TProtocol out) throws TException {
    Partition._Fields known = Partition._Fields.findByThriftId(field.id);
    if (known == Partition._Fields.CREATE_TIME || known == Partition._Fields.LAST_ACCESS_TIME) {
      out.writeFieldBegin(field);
      out.writeI32(in.readI32());
    } else if (known == Partition._Fields.VALUES) {
      TList values = in.readListBegin();
      out.writeFieldBegin(field);
      out.writeListBegin(values);
      copyStrings(values.size, in, out);
    } else if (known == Partition._Fields.PARAMETERS) {
      // The compact protocol leaves out the types of an empty map.
      int size = in.readMapBegin().size;
      out.writeFieldBegin(field);
      out.writeMapBegin(new TMap(TType.STRING, TType.STRING, size));
      copyStrings(2 * size, in, out);
    } else {
      TProtocolUtil.skip(in, field.type);
    }
  }

  private static void copyStrings(int count, TProtocol in, TProtocol out) throws TException {
    for (int i = 0; i < count; i++) {
      out.writeBinary(in.readBinary());
    }
  }

  private static void writeText(TProtocol out, Partition._Fields field, String text)
      throws TException {
    out.writeFieldBegin(new TField("", TType.STRING, field.getThriftFieldId()));
    out.writeString(text);
  }

  /** A copy that the caller may change. */
  public Partition definition() {
    Partition partition = bare();
    partition.setSd(descriptor.storage());
    partition.getSd().setLocation(locationText());
    return partition;
  }

  public static List<Long> ids(Collection<StoredPartition> partitions) {
    return partitions.stream().map(StoredPartition::id).toList();
  }
}

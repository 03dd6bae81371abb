package dev.skep.metastore.tools.backup;

import static java.util.Objects.requireNonNull;

import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.metastore.tools.source.Coverage;
import dev.skep.metastore.tools.source.Scope;
import dev.skep.metastore.tools.source.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.jspecify.annotations.Nullable;

/** Decodes a backup's records in order, and lets through only what a {@link Sink} can take. */
final class BackupRecords {
  private static final int MAX_ELEMENTS = 1_000_000;
  private static final int MAX_DEPTH = 32;

  private final boolean startsWithCoverage;
  private @Nullable Coverage coverage;
  private boolean hasCatalogs;
  private @Nullable Table last;

  BackupRecords(boolean startsWithCoverage) {
    this.startsWithCoverage = startsWithCoverage;
  }

  /** What the file speaks for. Known only after its last record has been decoded. */
  Coverage coverage() throws TException {
    if (coverage != null) {
      return coverage;
    }
    check(!startsWithCoverage);
    return new Coverage(
        Scope.EVERYTHING,
        hasCatalogs ? Remote.ENGINES : List.of(ObjectName.HIVE),
        hasCatalogs,
        true);
  }

  /** Thrift skips an unknown field by recursion, and sizes a list before it reads it. */
  private static final class Bounded extends TCompactProtocol {
    private int depth;

    Bounded(byte[] bytes) throws TException {
      super(new TMemoryInputTransport(bytes), bytes.length, Math.min(bytes.length, MAX_ELEMENTS));
    }

    private <T> T deeper(T header) throws TException {
      check(++depth <= MAX_DEPTH);
      return header;
    }

    @Override
    public TStruct readStructBegin() throws TException {
      return deeper(super.readStructBegin());
    }

    @Override
    public TMap readMapBegin() throws TException {
      return deeper(super.readMapBegin());
    }

    /** Also begins a set. */
    @Override
    public TList readListBegin() throws TException {
      return deeper(super.readListBegin());
    }

    @Override
    public void readStructEnd() throws TException {
      super.readStructEnd();
      depth--;
    }

    @Override
    public void readMapEnd() {
      depth--;
    }

    @Override
    public void readListEnd() {
      depth--;
    }

    @Override
    public void readSetEnd() {
      depth--;
    }
  }

  Consumer<Sink> decode(byte[] bytes) throws TException {
    try {
      TProtocol in = new Bounded(bytes);
      Consumer<Sink> record = decode(in);
      check(in.getTransport().getBytesRemainingInBuffer() == 0);
      return record;
    } catch (RuntimeException e) {
      // The generated readers, and ObjectName, fail in many ways on what they do not expect.
      throw new TException(e);
    }
  }

  private Consumer<Sink> decode(TProtocol in) throws TException {
    String type = in.readString();
    check(type.equals("COVERAGE") == (startsWithCoverage && coverage == null));
    hasCatalogs |= type.equals("CATALOG");
    return switch (type) {
      case "COVERAGE" -> readCoverage(in);
      case "CATALOG" -> object(read(in, new Catalog()));
      case "DATABASE" -> object(read(in, new Database()));
      case "FUNCTION" -> object(read(in, new Function()));
      case "ROLE" -> object(read(in, new Role()));
      case "MEMBER" -> object(read(in, new RolePrincipalGrant()));
      case "GRANT" -> object(read(in, new HiveObjectPrivilege()));
      case "TABLE" -> table(in);
      case "PARTITION" -> partitions(in);
      case "OMISSION" -> omission(in);
      default -> throw new TException("Unknown record");
    };
  }

  private Consumer<Sink> readCoverage(TProtocol in) throws TException {
    Scope scope = Scope.of(strings(in), strings(in));
    coverage = new Coverage(scope, strings(in), in.readBool(), in.readBool());
    return sink -> {};
  }

  private static List<String> strings(TProtocol in) throws TException {
    List<String> all = new ArrayList<>();
    for (int left = in.readI32(); left > 0; left--) {
      all.add(in.readString());
      check(all.size() <= MAX_ELEMENTS);
    }
    return all;
  }

  private static Consumer<Sink> object(TBase<?, ?> struct) throws TException {
    checkNamed(struct);
    return sink -> sink.object(struct);
  }

  private Consumer<Sink> table(TProtocol in) throws TException {
    Table table = read(in, new Table());
    SQLAllTableConstraints constraints = read(in, new SQLAllTableConstraints());
    List<ColumnStatistics> statistics = statistics(in);
    checkNamed(table);
    check(table.isSetParameters() && table.isSetPartitionKeys());
    check(table.getPartitionKeys().stream().allMatch(FieldSchema::isSetName));
    check(RemoteTables.columns(table).stream().allMatch(FieldSchema::isSetName));
    last = table;
    return sink -> sink.table(table, constraints, statistics);
  }

  private Consumer<Sink> partitions(TProtocol in) throws TException {
    Table table = requireNonNull(last);
    List<Partition> partitions = readAll(in, Partition::new);
    List<ColumnStatistics> statistics = statistics(in);
    for (Partition partition : partitions) {
      check(
          partition.isSetValues()
              && partition.getValuesSize() == table.getPartitionKeysSize()
              && table.getDbName().equals(partition.getDbName())
              && table.getTableName().equals(partition.getTableName()));
    }
    return sink -> sink.partitions(partitions, statistics);
  }

  private static Consumer<Sink> omission(TProtocol in) throws TException {
    Kind kind = Kind.valueOf(in.readString());
    List<String> path = strings(in);
    check(path.size() <= 3);
    ObjectName name = new ObjectName(kind, path, in.readString());
    String reason = in.readString();
    return sink -> sink.omission(name, reason);
  }

  private static List<ColumnStatistics> statistics(TProtocol in) throws TException {
    List<ColumnStatistics> all = readAll(in, ColumnStatistics::new);
    for (ColumnStatistics one : all) {
      check(one.getStatsObj().stream().allMatch(value -> value.getStatsData().isSet()));
    }
    return all;
  }

  private static <T extends TSerializable> List<T> readAll(TProtocol in, Supplier<T> empty)
      throws TException {
    int size = in.readI32();
    check(size >= 0 && size <= MAX_ELEMENTS);
    List<T> all = new ArrayList<>();
    while (all.size() < size) {
      all.add(read(in, empty.get()));
    }
    return all;
  }

  private static <T extends TSerializable> T read(TProtocol in, T struct) throws TException {
    struct.read(in);
    return struct;
  }

  private static void checkNamed(TBase<?, ?> struct) throws TException {
    check(!ObjectName.of(struct).path().contains(""));
  }

  private static void check(boolean holds) throws TException {
    if (!holds) {
      throw new TException("Malformed record");
    }
  }
}

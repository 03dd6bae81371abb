package dev.skep.metastore.tools.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.source.Coverage;
import dev.skep.metastore.tools.source.Sink;
import dev.skep.thrift.SetupException;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;

/** Writes the format that {@link Backup} describes. */
final class BackupWriter implements Sink {
  private final DataOutputStream out;

  /** What is being written, or the table of its partitions. */
  private String object = "";

  private interface Body {
    void writeTo(TProtocol record) throws TException;
  }

  private BackupWriter(DataOutputStream out) {
    this.out = out;
  }

  /** Writes all that a source sends to an empty file, and through to the disk. */
  static void write(Path file, Coverage coverage, Consumer<Sink> source) throws IOException {
    try (FileOutputStream bytes = new FileOutputStream(file.toFile());
        GZIPOutputStream gzip = new GZIPOutputStream(bytes, 1 << 16)) {
      DataOutputStream out = new DataOutputStream(gzip);
      out.write(Backup.MAGIC.getBytes(UTF_8));
      out.writeInt(coverage.isFull() ? Backup.FULL_VERSION : Backup.LAST_VERSION);
      BackupWriter writer = new BackupWriter(out);
      if (!coverage.isFull()) {
        writer.add(coverage);
      }
      source.accept(writer);
      out.writeInt(0);
      gzip.finish();
      bytes.getFD().sync();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public void object(TBase<?, ?> struct) {
    ObjectName name = ObjectName.of(struct);
    object = name.toString();
    add(name.kind().name(), struct::write);
  }

  @Override
  public void table(
      Table table, SQLAllTableConstraints constraints, List<ColumnStatistics> statistics) {
    object = ObjectName.of(table).toString();
    add(
        ObjectName.Kind.TABLE.name(),
        record -> {
          table.write(record);
          constraints.write(record);
          writeAll(statistics, record);
        });
  }

  @Override
  public void partitions(List<Partition> partitions, List<ColumnStatistics> statistics) {
    add(
        ObjectName.Kind.PARTITION.name(),
        record -> {
          writeAll(partitions, record);
          writeAll(statistics, record);
        });
  }

  @Override
  public void omission(ObjectName name, String reason) {
    add(
        "OMISSION",
        record -> {
          record.writeString(name.kind().name());
          writeStrings(name.path(), record);
          record.writeString(name.rest());
          record.writeString(reason);
        });
  }

  private void add(Coverage coverage) {
    add(
        "COVERAGE",
        record -> {
          writeStrings(Lazy.map(coverage.scope().includes(), glob -> glob.text), record);
          writeStrings(Lazy.map(coverage.scope().excludes(), glob -> glob.text), record);
          writeStrings(coverage.engines(), record);
          record.writeBool(coverage.hasCatalogs());
          record.writeBool(coverage.showsAll());
        });
  }

  private static void writeStrings(List<String> strings, TProtocol record) throws TException {
    record.writeI32(strings.size());
    for (String string : strings) {
      record.writeString(string);
    }
  }

  private static void writeAll(List<? extends TSerializable> structs, TProtocol record)
      throws TException {
    record.writeI32(structs.size());
    for (TSerializable struct : structs) {
      struct.write(record);
    }
  }

  private void add(String type, Body body) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      TProtocol record = new TCompactProtocol(new TIOStreamTransport(bytes));
      record.writeString(type);
      body.writeTo(record);
      if (bytes.size() > Backup.LARGEST_RECORD) {
        throw new SetupException(
            "The %s, or a batch of its partitions, is over the 100 MiB that a backup takes. Leave it out with --exclude."
                .formatted(object));
      }
      out.writeInt(bytes.size());
      bytes.writeTo(out);
    } catch (TException e) {
      throw new UncheckedIOException(new IOException(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

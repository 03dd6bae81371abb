package dev.skep.metastore.store.format;

import static dev.skep.metastore.model.Reason.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.metastore.model.TableTypes;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hive.metastore.api.CreationMetadata;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of an object: a format byte, then its struct in Thrift's compact protocol, with
 * maps and sets sorted so that equal objects have equal bytes. CodecTest pins the bytes.
 */
public final class Codec {
  private static final byte FORMAT = 1;
  private static final TConfiguration UNLIMITED =
      TConfiguration.custom().setMaxMessageSize(Integer.MAX_VALUE).build();
  private static final Comparator<List<String>> BY_ELEMENTS =
      (a, b) -> Arrays.compare(a.toArray(String[]::new), b.toArray(String[]::new));

  @FunctionalInterface
  private interface Step {
    void run(TProtocol protocol) throws TException;
  }

  /** Leaves room after a long string, where the JDK's would double for the next byte. */
  private static final class Buffer extends ByteArrayOutputStream {
    private static final int LONG = 64 << 10;

    Buffer(int size) {
      super(size);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      if (length > Math.max(LONG, buf.length)) {
        buf = Arrays.copyOf(buf, count + length + length / 16);
      }
      super.write(bytes, offset, length);
    }
  }

  private Codec() {}

  /** Encodes a struct, after putting its maps and sets in order. */
  public static byte[] encode(TSerializable struct) {
    TSerializable stored =
        struct instanceof Table table && TableTypes.isUnknown(table)
            ? UnknownTypes.guarded(table)
            : struct;
    sort(stored);
    return compact(stored::write);
  }

  public static <T extends TSerializable> T decode(byte[] bytes, T empty) {
    readCompact(bytes, empty::read);
    if (empty instanceof Table table && TableTypes.isUnknown(table)) {
      UnknownTypes.unguard(table);
    }
    return empty;
  }

  public static byte[] encodeStrings(List<String> strings) {
    return compact(
        out -> {
          out.writeListBegin(new TList(TType.STRING, strings.size()));
          for (String string : strings) {
            out.writeString(string);
          }
        });
  }

  public static List<String> decodeStrings(byte[] bytes) {
    List<String> strings = new ArrayList<>();
    readCompact(
        bytes,
        in -> {
          for (int left = in.readListBegin().size; left > 0; left--) {
            strings.add(in.readString());
          }
        });
    return strings;
  }

  /** A struct in the binary protocol, which is how the cache holds it: ready to send. */
  static byte[] toWire(TSerializable struct) {
    ByteArrayOutputStream bytes = new Buffer(512);
    try {
      struct.write(new TBinaryProtocol(new TIOStreamTransport(UNLIMITED, bytes)));
    } catch (TException e) {
      throw new IllegalStateException("Cannot encode an object", e);
    }
    return bytes.toByteArray();
  }

  static <T extends TSerializable> T fromWire(byte[] bytes, T empty) {
    try {
      empty.read(new TBinaryProtocol(new TMemoryInputTransport(UNLIMITED, bytes)));
    } catch (TException e) {
      throw new IllegalStateException("Cannot decode a cached object", e);
    }
    return empty;
  }

  public static byte[] digest(byte[]... parts) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      Arrays.stream(parts).forEach(sha::update);
      return sha.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  public static byte[] digest(String text) {
    return digest(text.getBytes(UTF_8));
  }

  private static byte[] compact(Step write) {
    ByteArrayOutputStream bytes = new Buffer(256);
    bytes.write(FORMAT);
    try {
      write.run(new TCompactProtocol(new TIOStreamTransport(UNLIMITED, bytes)));
    } catch (TException e) {
      throw new IllegalStateException("Cannot encode an object", e);
    }
    return bytes.toByteArray();
  }

  private static void readCompact(byte[] bytes, Step read) {
    try {
      read.run(reader(bytes));
    } catch (TException e) {
      throw new IllegalStateException("A stored object is damaged", e);
    }
  }

  static TProtocol reader(byte[] bytes) throws TException {
    checkFormat(bytes);
    return new TCompactProtocol(new TMemoryInputTransport(UNLIMITED, bytes, 1, bytes.length - 1));
  }

  public static void checkFormat(byte[] bytes) {
    if (bytes.length == 0 || bytes[0] != FORMAT) {
      throw UNSUPPORTED.because(
          "A stored object is in a format that this release does not know. Upgrade this server to"
              + " the release that wrote it.");
    }
  }

  private static void sort(@Nullable TSerializable struct) {
    if (struct instanceof Database database) {
      database.setParameters(sorted(database.getParameters()));
    } else if (struct instanceof Partition partition) {
      partition.setParameters(sorted(partition.getParameters()));
    } else if (struct instanceof Table table) {
      table.setParameters(sorted(table.getParameters()));
      sort(table.getSd());
      sort(table.getCreationMetadata());
    } else if (struct instanceof CreationMetadata metadata) {
      metadata.setTablesUsed(new TreeSet<>(metadata.getTablesUsed()));
    } else if (struct instanceof StorageDescriptor storage) {
      storage.setParameters(sorted(storage.getParameters()));
      sort(storage.getSerdeInfo());
      sort(storage.getSkewedInfo());
    } else if (struct instanceof SerDeInfo serde) {
      serde.setParameters(sorted(serde.getParameters()));
    } else if (struct instanceof SkewedInfo skew && skew.isSetSkewedColValueLocationMaps()) {
      Map<List<String>, String> locations = new TreeMap<>(BY_ELEMENTS);
      locations.putAll(skew.getSkewedColValueLocationMaps());
      skew.setSkewedColValueLocationMaps(locations);
    }
  }

  private static @Nullable Map<String, String> sorted(@Nullable Map<String, String> map) {
    return map == null ? null : new TreeMap<>(map);
  }
}

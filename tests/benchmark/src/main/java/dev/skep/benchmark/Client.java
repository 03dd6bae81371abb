package dev.skep.benchmark;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.jspecify.annotations.Nullable;

/** Hive's generated client, on a socket of its own. */
final class Client extends ThriftHiveMetastore.Client implements AutoCloseable {
  /** As a maximum number of results. */
  static final short ALL = -1;

  private static final int CONNECT_MILLIS = 10_000;
  private static final int CALL_MILLIS = 600_000;
  private static final Set<TTransport> OPEN = ConcurrentHashMap.newKeySet();

  /** Null without TLS. */
  final @Nullable SSLContext tls;

  Client(URI address) throws TException {
    this(address, null);
  }

  Client(URI address, @Nullable SSLContext tls) throws TException {
    super(new TBinaryProtocol(open(address, tls)));
    this.tls = tls;
    OPEN.add(getInputProtocol().getTransport());
  }

  private static TSocket open(URI address, @Nullable SSLContext tls) throws TException {
    TSocket plain =
        new TSocket(
            TConfiguration.custom().setMaxMessageSize(Integer.MAX_VALUE).build(),
            address.getHost(),
            address.getPort(),
            CALL_MILLIS,
            CONNECT_MILLIS);
    plain.open();
    if (tls == null) {
      return plain;
    }
    try {
      TSocket secure =
          new TSocket(
              tls.getSocketFactory()
                  .createSocket(plain.getSocket(), address.getHost(), address.getPort(), true));
      secure.setSocketTimeout(CALL_MILLIS);
      return secure;
    } catch (IOException e) {
      plain.close();
      throw new TException(e);
    }
  }

  /** Fails soon if what listens there is not a metastore. */
  void probe() throws TException {
    TSocket socket = (TSocket) getInputProtocol().getTransport();
    socket.setSocketTimeout(CONNECT_MILLIS);
    get_databases(Workload.DATABASE);
    socket.setSocketTimeout(CALL_MILLIS);
  }

  /** Ends all work, so that it does not race with the cleaning up. */
  static void closeAll() {
    OPEN.forEach(TTransport::close);
  }

  Table table(String name) throws TException {
    return get_table_req(new GetTableRequest(Workload.DATABASE, name)).getTable();
  }

  boolean hasTable(String name) throws TException {
    try {
      return table(name).getTableName().equals(name);
    } catch (NoSuchObjectException e) {
      return false;
    }
  }

  List<Partition> filter(String table, String filter) throws TException {
    return get_partitions_by_filter(Workload.DATABASE, table, filter, ALL);
  }

  /** Gets all of a table's partitions, and holds one at a time: a million would not fit here. */
  void forEachPartition(String table, Consumer<Partition> action) throws TException {
    send_get_partitions(Workload.DATABASE, table, ALL);
    TProtocol in = getInputProtocol();
    Check.that(
        in.readMessageBegin().type == TMessageType.REPLY && in.readFieldBegin().id == 0,
        "a list of partitions");
    for (int left = in.readListBegin().size; left > 0; left--) {
      Partition partition = new Partition();
      partition.read(in);
      action.accept(partition);
    }
    Check.that(in.readFieldBegin().type == TType.STOP, "the end of the reply");
  }

  @Override
  public void close() {
    OPEN.remove(getInputProtocol().getTransport());
    getInputProtocol().getTransport().close();
  }
}

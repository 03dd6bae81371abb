package dev.skep.thrift.client;

import dev.skep.thrift.DroppedCalls;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_fields_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One socket to one metastore, for one thread at a time. */
final class Connection extends ThriftHiveMetastore.Client implements AutoCloseable {
  private static final int CONNECT_MILLIS = 10_000;

  final ClientSettings.Address address;
  final String login;
  private final TSocket socket;
  private boolean lacksTableRequests;
  private @Nullable String serverName;

  private Connection(ClientSettings.Address address, TSocket socket, SecuredTransport secured) {
    super(new TBinaryProtocol(secured.transport(), true, true));
    login = secured.user();
    this.address = address;
    this.socket = socket;
  }

  /** Connects, and makes a first call, so that a port that is not a metastore fails here. */
  static Connection open(ClientSettings.Address address, Duration timeout, ClientSecurity security)
      throws TException {
    int replyMillis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
    int firstMillis = replyMillis == 0 ? CONNECT_MILLIS : Math.min(replyMillis, CONNECT_MILLIS);
    TSocket socket = new BufferedSocket(address.host(), address.port(), firstMillis);
    try {
      socket.open();
      Connection connection =
          new Connection(address, socket, SecuredTransport.over(socket, address.host(), security));
      connection.introduce();
      socket.setSocketTimeout(replyMillis);
      return connection;
    } catch (TException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  private void introduce() throws TException {
    try {
      set_ugi(login, List.of());
    } catch (MetaException | TApplicationException e) {
      LoggerFactory.getLogger(Connection.class).debug("{} takes no user name", address, e);
    }
  }

  /** Asks only once, since a socket stays with its server. */
  boolean isSkep() throws TException {
    if (serverName == null) {
      serverName = getName();
    }
    return serverName.equals("Skep");
  }

  /** Reads a table by whichever of the two calls this server has. */
  Table table(GetTableRequest request, String scopedDatabase) throws TException {
    if (!lacksTableRequests) {
      try {
        return get_table_req(request).getTable();
      } catch (TApplicationException e) {
        if (!isUnknownMethod(e)) {
          throw e;
        }
        lacksTableRequests = true;
      }
    }
    // Hive 4.1 has no classes for get_table, but get_fields takes the same two arguments.
    sendBase("get_table", new get_fields_args(scopedDatabase, request.getTblName()));
    return DroppedCalls.readTableReply(getInputProtocol());
  }

  static boolean isUnknownMethod(TException failure) {
    return failure instanceof TApplicationException application
        && application.getType() == TApplicationException.UNKNOWN_METHOD;
  }

  @Override
  public void close() {
    socket.close();
  }
}

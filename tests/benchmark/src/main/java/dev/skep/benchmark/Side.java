package dev.skep.benchmark;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** One of the servers that are compared, with a connection to it if it speaks Thrift. */
record Side(String name, URI address, @Nullable Client thrift) implements AutoCloseable {
  static Side of(String name, URI address) throws TException {
    return new Side(name, address, new Client(address));
  }

  /** Starts them all at once. */
  static List<Side> start(Server... servers) throws Exception {
    return Crowd.all(
        Stream.of(servers)
            .<Callable<Side>>map(server -> () -> of(server.name(), server.start()))
            .toList());
  }

  /** One more connection, as the same user. */
  Client connect() throws TException {
    return new Client(address, client().tls);
  }

  Client client() {
    return requireNonNull(thrift);
  }

  @Override
  public void close() {
    if (thrift != null) {
      thrift.close();
    }
  }
}

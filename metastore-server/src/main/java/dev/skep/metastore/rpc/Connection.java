package dev.skep.metastore.rpc;

import dev.skep.metastore.memory.OutOfMemory;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import javax.security.sasl.AuthenticationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TTransportException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one client's calls in order, on one thread. */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Socket socket;
  private final Dispatcher dispatcher;
  private final Limits limits;
  private final Handshake handshake;
  private final Deadline deadline;
  private boolean inCall;
  private boolean stopping;

  Connection(Socket socket, Dispatcher dispatcher, Handshake handshake, Limits limits) {
    this.socket = socket;
    this.dispatcher = dispatcher;
    this.handshake = handshake;
    this.limits = limits;
    deadline = new Deadline(limits);
  }

  void serve() {
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      Handshake.Channel channel = handshake.perform(socket, deadline, limits);
      deadline.endHandshake();
      try (InputStream in = channel.in();
          MessageReader reader = new MessageReader(in, limits.messageBytes(), limits.budget())) {
        TProtocol out = new ReplyProtocol(channel.out());
        while (setInCall(false) && awaitCall(reader) && setInCall(true)) {
          dispatcher.serveNext(reader, out, channel.session());
        }
      }
    } catch (NoRoom e) {
      // In a login or an encrypted frame, which cannot be answered without being read.
      dispatcher.logRefusal(e, socket.getInetAddress().getHostAddress());
    } catch (AuthenticationException e) {
      LOG.info(
          "Refused a login from {}: {}",
          socket.getInetAddress().getHostAddress(),
          String.valueOf(e.getMessage()).replaceAll("[\\p{Cc}\\u2028\\u2029]", "?"));
    } catch (IOException | TTransportException e) {
      LOG.debug(
          "Dropped the connection from {}: {}", socket.getRemoteSocketAddress(), e.toString());
    } catch (TException | RuntimeException | VirtualMachineError e) {
      OutOfMemory.exitIfCauseOf(e);
      LOG.error("Dropped the connection from {}", socket.getRemoteSocketAddress(), e);
    } finally {
      close();
    }
  }

  private boolean awaitCall(MessageReader reader) throws IOException {
    deadline.setIdle(true);
    boolean hasBegun = reader.awaitMessage();
    deadline.setIdle(false);
    return hasBegun;
  }

  /** Returns whether to go on. */
  private synchronized boolean setInCall(boolean value) {
    inCall = value;
    return !stopping;
  }

  /** Ends the connection now if it is idle, or else after the call under way. */
  synchronized void stop() {
    stopping = true;
    if (!inCall) {
      close();
    }
  }

  void closeIfOverdue() {
    if (deadline.hasPassed()) {
      LOG.debug("{} is idle or has stalled", socket.getRemoteSocketAddress());
      close();
    }
  }

  /** Closes the socket under any TLS, whose own closing would wait for a stalled write. */
  void close() {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Could not close a socket", e);
    }
  }
}

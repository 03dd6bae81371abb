package dev.skep.metastore.rpc;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives a Thrift call within the limits, and answers it, whatever has carried it. */
public final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  private final Map<String, Method> methods;
  private final Limits limits;
  private final Runnable onRefusal;

  /** {@code onRefusal} is told of each request that is refused for its size or lack of memory. */
  public Dispatcher(Map<String, Method> methods, Limits limits, Runnable onRefusal) {
    this.methods = Map.copyOf(methods);
    this.limits = limits;
    this.onRefusal = onRefusal;
  }

  /**
   * Answers the only call of a stream. A call that is over a limit is not read to its end.
   *
   * @param length how long the stream is said to be; negative if that is not known
   * @throws IOException if the call could not be read. Nothing was done or written then
   * @throws TException if the reply could not be written
   */
  public void serveOne(InputStream in, long length, OutputStream replies, Session session)
      throws IOException, TException {
    try (MessageReader reader = new MessageReader(in, limits.messageBytes(), limits.budget())) {
      TProtocol out = new ReplyProtocol(replies);
      reader.readHeader();
      try {
        reader.checkLength(length);
        reader.readArguments();
      } catch (MessageReader.OverLimit e) {
        fail(reader.header(), logRefusal(e, session.address()), out);
        return;
      }
      reader.checkEnd();
      answer(reader, out, session);
    }
  }

  /** Answers the next call of a connection, which is of no more use if this throws. */
  void serveNext(MessageReader reader, TProtocol out, Session session)
      throws IOException, TException {
    reader.readHeader();
    try {
      reader.readArguments();
    } catch (MessageReader.OverLimit e) {
      fail(reader.header(), logRefusal(e, session.address()), out);
      throw e;
    }
    answer(reader, out, session);
  }

  /** A client that is still sending sees only a broken pipe, so the log has to say why. */
  TApplicationException logRefusal(IOException reason, String address) {
    onRefusal.run();
    String message = "The request was refused because " + reason.getMessage() + ".";
    LOG.info("From {}: {}", address, message);
    return new TApplicationException(TApplicationException.PROTOCOL_ERROR, message);
  }

  private void answer(MessageReader reader, TProtocol out, Session session) throws TException {
    TMessage call = reader.header();
    Method.Reply reply;
    // The room is given back before the reply, which takes as long as the client likes.
    try (reader;
        RequestBudget.Lease room = limits.budget().take(reader.weight())) {
      TProtocol in = reader.message();
      reply = method(in.readMessageBegin().name).call(in, session);
    } catch (NoRoom e) {
      fail(call, logRefusal(e, session.address()), out);
      return;
    } catch (TApplicationException e) {
      fail(call, e, out);
      return;
    }
    if (!reply.equals(Method.NO_REPLY)) {
      send(call, TMessageType.REPLY, reply, out);
    }
  }

  private Method method(String name) throws TApplicationException {
    Method method = methods.get(name);
    if (method == null) {
      throw new TApplicationException(
          TApplicationException.UNKNOWN_METHOD, "Invalid method name: '" + name + "'");
    }
    return method;
  }

  private static void fail(TMessage call, TApplicationException failure, TProtocol out)
      throws TException {
    send(call, TMessageType.EXCEPTION, failure::write, out);
  }

  private static void send(TMessage call, byte type, Method.Reply reply, TProtocol out)
      throws TException {
    if (call.type != TMessageType.ONEWAY) {
      out.writeMessageBegin(new TMessage(call.name, type, call.seqid));
      reply.write(out);
      out.writeMessageEnd();
      out.getTransport().flush();
    }
  }
}

package dev.skep.metastore.rpc;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;

/** Buffers replies. Thrift writes a few bytes at a time, and the JDK's buffer locks for each. */
final class ReplyTransport extends TIOStreamTransport {
  /**
   * A reply's first part goes early, so that the client wakes and decodes while more is encoded.
   */
  private static final int FIRST_PART = 4096;

  /**
   * With SASL's and TLS's additions, a part must fit in one TLS record and in the 16 KB that the
   * launchers let the JDK keep for a thread's writes. Else it costs a second write or a new buffer.
   */
  private static final int LONGEST_PART = 16_000;

  private final ByteBuffer buffer = ByteBuffer.allocate(LONGEST_PART).limit(FIRST_PART);

  ReplyTransport(OutputStream out) throws TTransportException {
    super(out);
  }

  /** The buffer, which has been emptied if it lacked the room. */
  ByteBuffer withRoomFor(int bytes) throws TTransportException {
    if (bytes > buffer.remaining()) {
      send();
    }
    return buffer;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws TTransportException {
    if (length > withRoomFor(length).remaining()) {
      super.write(bytes, offset, length);
    } else {
      buffer.put(bytes, offset, length);
    }
  }

  @Override
  public void flush() throws TTransportException {
    send();
    buffer.limit(FIRST_PART);
  }

  private void send() throws TTransportException {
    super.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}

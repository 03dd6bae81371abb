package dev.skep.metastore.rpc;

import java.io.OutputStream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TTransportException;

/** Thrift's binary protocol, which would copy each small number from an array of its own. */
final class ReplyProtocol extends TBinaryProtocol {
  private final ReplyTransport reply;

  ReplyProtocol(OutputStream out) throws TTransportException {
    this(new ReplyTransport(out));
  }

  private ReplyProtocol(ReplyTransport reply) {
    super(reply);
    this.reply = reply;
  }

  @Override
  public void writeByte(byte value) throws TException {
    reply.withRoomFor(Byte.BYTES).put(value);
  }

  @Override
  public void writeI16(short value) throws TException {
    reply.withRoomFor(Short.BYTES).putShort(value);
  }

  @Override
  public void writeI32(int value) throws TException {
    reply.withRoomFor(Integer.BYTES).putInt(value);
  }
}

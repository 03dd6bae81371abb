package dev.skep.thrift.client;

import java.io.IOException;
import java.io.InputStream;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/**
 * A socket that one thread reads at a time. Thrift reads a reply a few bytes at once, and the lock
 * that {@code BufferedInputStream} takes for each read costs about as much as the decoding.
 */
final class BufferedSocket extends TSocket {
  BufferedSocket(String host, int port, int timeoutMillis) throws TTransportException {
    super(host, port, timeoutMillis);
  }

  @Override
  public void open() throws TTransportException {
    super.open();
    inputStream_ = new Buffer(inputStream_);
  }

  private static final class Buffer extends InputStream {
    private final InputStream in;
    private final byte[] bytes = new byte[16 << 10];
    private int next;
    private int end;

    Buffer(InputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      return fill() ? bytes[next++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
      if (most == 0) {
        return 0;
      } else if (!fill()) {
        return -1;
      }
      int count = Math.min(most, end - next);
      System.arraycopy(bytes, next, into, offset, count);
      next += count;
      return count;
    }

    /** Returns false at the end of the stream. */
    private boolean fill() throws IOException {
      if (next == end) {
        end = Math.max(0, in.read(bytes));
        next = 0;
      }
      return next < end;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}

package dev.skep.benchmark;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Stands between servers and PostgreSQL, and counts what the database answers. */
final class Relay implements AutoCloseable {
  private static final int USUAL_PORT = 5432;

  /**
   * What has passed so far.
   *
   * @param cpuMillis of the database's processes for these connections; NaN if they cannot be seen
   */
  record Counts(long statements, long roundTrips, long rows, double cpuMillis) {
    Counts minus(Counts earlier) {
      return new Counts(
          statements - earlier.statements,
          roundTrips - earlier.roundTrips,
          rows - earlier.rows,
          cpuMillis - earlier.cpuMillis);
    }
  }

  @FunctionalInterface
  private interface Work {
    void run() throws IOException;
  }

  private final URI database;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final LongAdder statements = new LongAdder();
  private final LongAdder roundTrips = new LongAdder();
  private final LongAdder rows = new LongAdder();
  private final Set<Integer> processes = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Long> cpuNanos = new ConcurrentHashMap<>();

  Relay(String jdbcUrl) throws IOException {
    database = URI.create(jdbcUrl.substring("jdbc:".length()));
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> serve(client));
          }
        });
  }

  /** The same database through this relay, in plain text, so that it can read the answers. */
  String url() {
    return "jdbc:postgresql://127.0.0.1:%s%s?sslmode=disable&gssEncMode=disable"
        .formatted(listener.getLocalPort(), database.getRawPath());
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // Each connection ends so. A server that still needs it fails its call.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private void serve(Socket client) throws IOException {
    int port = database.getPort() < 0 ? USUAL_PORT : database.getPort();
    try (client;
        Socket backend = new Socket(database.getHost(), port)) {
      client.setTcpNoDelay(true);
      backend.setTcpNoDelay(true);
      inBackground(
          () -> {
            try (backend) {
              client.getInputStream().transferTo(backend.getOutputStream());
            }
          });
      DataInputStream in = new DataInputStream(new BufferedInputStream(backend.getInputStream()));
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(client.getOutputStream()));
      for (int type = in.read(); type >= 0; type = in.read()) {
        int length = in.readInt();
        byte[] body = in.readNBytes(length - Integer.BYTES);
        count(type, body, backend.getInetAddress().isLoopbackAddress());
        out.write(type);
        out.writeInt(length);
        out.write(body);
        if (in.available() == 0) {
          out.flush();
        }
      }
    }
  }

  /**
   * By the types of PostgreSQL's messages: CommandComplete, ReadyForQuery, DataRow, and its key.
   */
  private void count(int type, byte[] body, boolean isLocal) {
    switch (type) {
      case 'C' -> statements.increment();
      case 'Z' -> roundTrips.increment();
      case 'D' -> rows.increment();
      case 'K' -> {
        if (isLocal) {
          processes.add(ByteBuffer.wrap(body).getInt());
        }
      }
      default -> {}
    }
  }

  Counts counts() {
    processes.removeIf(process -> !readCpu(process));
    double nanos = cpuNanos.values().stream().mapToLong(Long::longValue).sum();
    return new Counts(
        statements.sum(), roundTrips.sum(), rows.sum(), nanos > 0 ? nanos / 1e6 : Double.NaN);
  }

  /**
   * Fails for a process that has ended, for one in a container, and on other systems than Linux.
   */
  private boolean readCpu(int process) {
    Path about = Path.of("/proc", String.valueOf(process));
    try {
      if (!Files.readString(about.resolve("comm")).matches("(?s)post(gres|master).*")) {
        return false;
      }
      String times = Files.readString(about.resolve("schedstat"));
      cpuNanos.put(process, Long.parseLong(times.substring(0, times.indexOf(' '))));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}

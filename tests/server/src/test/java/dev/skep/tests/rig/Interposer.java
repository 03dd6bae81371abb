package dev.skep.tests.rig;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Stands before a real metastore, for one call at a time, and lets a test spoil some calls. */
public final class Interposer implements AutoCloseable {
  /** Sees each call first, as its name and its arguments' text. It may throw in its place. */
  public interface Rule {
    /** Returns false to answer a write with success, and not pass it on. */
    boolean passes(String call) throws Exception;
  }

  public final String uri;
  public volatile Rule rule = call -> true;

  private final Client real;
  private final TServer server;

  public Interposer(String metastore) throws TException {
    real = new Client(Integer.parseInt(metastore.replaceFirst(".*:", "")));
    TServerSocket socket =
        new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    uri = Tool.uri(socket.getServerSocket().getLocalPort());
    ThriftHiveMetastore.Iface handler =
        (ThriftHiveMetastore.Iface)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ThriftHiveMetastore.Iface.class},
                (proxy, method, arguments) -> forward(method, arguments));
    server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .minWorkerThreads(0)
                .processor(new ThriftHiveMetastore.Processor<>(handler)));
    Thread thread = new Thread(server::serve, "interposer");
    thread.setDaemon(true);
    thread.start();
  }

  /** From now on, fails the calls in whose text this regular expression is found. */
  public void fail(String calls, TException failure) {
    rule =
        call -> {
          if (call.matches("(?s).*(" + calls + ").*")) {
            throw failure;
          }
          return true;
        };
  }

  private synchronized Object forward(Method method, Object[] arguments) throws Throwable {
    try {
      return rule.passes(method.getName() + Arrays.toString(arguments))
          ? method.invoke(real, arguments)
          : null;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @Override
  public void close() {
    server.stop();
    real.close();
  }
}

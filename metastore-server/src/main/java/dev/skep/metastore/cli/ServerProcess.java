package dev.skep.metastore.cli;

import dev.skep.metastore.memory.OutOfMemory;
import java.security.Security;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;

/** What a server changes in a JVM of its own, and an embedded one must not. */
final class ServerProcess {
  /** How long an answer from DNS is kept, so that a name that moves is soon followed. */
  private static final String DNS_SECONDS = "2";

  private ServerProcess() {}

  /** To call before any name is looked up. */
  static void prepare() {
    OutOfMemory.endsThisProcess();
    System.getProperties().putIfAbsent("sun.net.inetaddr.ttl", DNS_SECONDS);
    // The JDK's java.security file has a value for this one, which wins over the system property.
    Security.setProperty(
        "networkaddress.cache.negative.ttl",
        System.getProperty("sun.net.inetaddr.negative.ttl", DNS_SECONDS));
    Thread loader = new Thread(ServerProcess::loadCalls, "skep-load");
    loader.setDaemon(true);
    loader.start();
  }

  /**
   * The first use of any call's fields loads those of all calls, about 700 classes, because Hive's
   * generated switches share one table. Otherwise the first client would wait for that.
   */
  private static void loadCalls() {
    new get_database_args().setFieldValue(get_database_args._Fields.NAME, "");
  }
}

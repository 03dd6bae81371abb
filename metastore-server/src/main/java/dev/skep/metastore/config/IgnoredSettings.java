package dev.skep.metastore.config;

import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.thrift.HiveSite;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hive's settings that ask for something that the server will not do, and that it can run without.
 * Those that only tune Hive's own machinery, or that are for clients, ask it for nothing.
 */
final class IgnoredSettings {
  /**
   * A setting whose value is one item, or several with commas.
   *
   * @param harmless a regular expression for the items that ask for nothing
   * @param stock one for the other items that some version of Hive has by default
   * @param instead what Skep does, as a sentence without its full stop
   */
  private record Rule(String key, String harmless, String stock, String instead) {
    Rule(String key, String harmless, String instead) {
      this(key, harmless, "", instead);
    }
  }

  private static final String PREFIX = "hive.metastore.";
  private static final String NO_LISTENER =
      "Skep loads no listener. Programs can read its events, if "
          + Setting.EVENTS.key()
          + " is true";
  private static final String NO_TASK =
      "Of Hive's background tasks, Skep has only partition discovery";
  private static final String NO_CLASS = "Skep loads no such class";
  private static final String NO_ACID = "Skep has no ACID tables, and runs no compaction";
  private static final String NO_SERVLET = "Skep has no such HTTP service";
  private static final String OWN_TLS = "Skep takes the JVM's defaults for TLS";

  /** The guides name these so that Hive starts without its engine. They have nothing to clean. */
  private static final String IDLE_TASKS =
      ".*\\.(EventCleaner|RuntimeStatsCleaner|MaterializationsCacheCleaner)Task";

  private static final String KNOWN_TASKS = IDLE_TASKS + "|" + DiscoverySettings.TASK;
  private static final String HIVES_CLASS = "org\\.apache\\.(hadoop\\.hive|iceberg)\\..*";

  private static final List<Rule> RULES =
      List.of(
          new Rule(Setting.LISTENERS.key(), Settings.EVENT_LOG, NO_LISTENER),
          new Rule(Setting.TRANSACTIONAL_LISTENERS.key(), Settings.EVENT_LOG, NO_LISTENER),
          new Rule(PREFIX + "end.function.listeners", "", NO_LISTENER),
          new Rule(
              Setting.EVENT_ENCODER.key(),
              ".*\\.json\\.JSONMessage(Factory|Encoder)|(.*\\.)?GzipJSONMessageEncoder",
              "Skep gives events as json-0.2, or with GzipJSONMessageEncoder as gzip(json-2.0)"),
          new Rule(
              PREFIX + "notification.parameters.exclude.patterns",
              "",
              "Skep's events have all of an object's parameters"),
          new Rule(DiscoverySettings.CONSTANT_TASKS, KNOWN_TASKS, HIVES_CLASS, NO_TASK),
          new Rule(DiscoverySettings.REMOTE_TASKS, KNOWN_TASKS, HIVES_CLASS, NO_TASK),
          new Rule(PREFIX + "stats.auto.analyze", "none", NO_TASK),
          new Rule(
              PREFIX + "msck.repair.enable.partition.retention",
              "false",
              "It counts only in Hive's own MSCK. Skep drops old partitions if "
                  + Setting.DISCOVERY_DROPS.key()
                  + " is true"),
          new Rule(
              "hive.msck.path.validation",
              "throw|skip",
              "It counts only in Hive's own MSCK. Skep skips and names a directory that cannot be a"
                  + " partition"),
          new Rule(
              "hcat.dynamic.partitioning.custom.pattern",
              "",
              "Skep discovers only directories that are named KEY=VALUE"),
          new Rule(
              PREFIX + "housekeeping.leader.hostname",
              "",
              "Servers take turns at discovery. To leave one out, set "
                  + Setting.HOUSEKEEPING.key()
                  + " to false there"),
          new Rule(
              "hive.cluster.delegation.token.store.class",
              ".*\\.(DBTokenStore|MemoryTokenStore|MetastoreDelegationTokenManager)",
              "Skep keeps tokens in its database"),
          new Rule(PREFIX + "init.hooks", "", NO_CLASS),
          new Rule(LostUrl.HOOK, "", NO_CLASS),
          new Rule(PREFIX + "rawstore.impl", ".*\\.(ObjectStore|CachedStore)", NO_CLASS),
          new Rule(PREFIX + "alter.impl", ".*\\.HiveAlterHandler", NO_CLASS),
          new Rule(PREFIX + "fs.handler.class", ".*\\.HiveMetaStoreFsImpl", NO_CLASS),
          new Rule(PREFIX + "hmshandler.proxy", ".*\\.RetryingHMSHandler", NO_CLASS),
          new Rule(PREFIX + "txn.store.impl", ".*\\.CompactionTxnHandler", NO_CLASS),
          new Rule(
              PREFIX + "metadata.transformer.class",
              "",
              ".*\\.MetastoreDefaultTransformer",
              "Skep stores and returns each table as its client defined it"),
          new Rule(
              PREFIX + "filter.hook",
              ".*\\.DefaultMetaStoreFilterHookImpl",
              "Skep loads no such class, so it counts only in Hive's clients"),
          new Rule(
              "hive.security.metastore.authorization.manager",
              ".*\\.DefaultHiveMetastoreAuthorizationProvider",
              NO_CLASS + ". For its own checks, set " + Setting.AUTHORIZATION.key()),
          new Rule(
              PREFIX + "storage.schema.reader.impl",
              ".*\\.(Default|SerDe)StorageSchemaReader",
              NO_CLASS + ". It reads Avro schemas itself"),
          new Rule("hive.compactor.initiator.on", "false", "true", NO_ACID),
          new Rule("hive.compactor.worker.threads", "0", NO_ACID),
          new Rule("hive.create.as.acid", "false", NO_ACID),
          new Rule("hive.strict.managed.tables", "false", NO_ACID),
          new Rule("hive.txn.manager", ".*\\.(Dummy|Db)TxnManager", NO_CLASS),
          new Rule("hive.repl.cm.enabled", "false", "Skep keeps no dropped files for replication"),
          new Rule(
              PREFIX + "partition.inherit.table.properties",
              "",
              "Skep copies none of a table's parameters to its new partitions"),
          new Rule(
              PREFIX + "warehouse.tenant.colocation",
              "false",
              "Skep puts managed tables in their database's directory"),
          new Rule(
              "hive.warehouse.subdir.inherit.perms",
              "false",
              "true",
              "Skep leaves the permissions of a new directory to the file system"),
          new Rule(
              "datanucleus.readOnlyDatastore", "false", "Skep writes to its database all the same"),
          new Rule(
              PREFIX + "metrics.enabled",
              "false",
              "Skep has none of Hive's reporters. For its own metrics, set "
                  + Setting.HTTP_PORT.key()),
          new Rule(PREFIX + "catalog.servlet.factory", ".*\\.HMSCatalogFactory", NO_CLASS),
          new Rule(
              PREFIX + "server.thrift.http.request.header.size",
              "[0-5]?\\d{1,4}|6[0-4]\\d{3}|65000|6553[56]",
              "Skep takes up to 65536 bytes of headers"),
          new Rule(PREFIX + "properties.servlet.port", "-\\d+", NO_SERVLET),
          new Rule(PREFIX + "keymanagerfactory.algorithm", "", OWN_TLS),
          new Rule(PREFIX + "trustmanagerfactory.algorithm", "", OWN_TLS));

  private static final Map<String, Rule> BY_CANONICAL_KEY =
      RULES.stream()
          .collect(Collectors.toMap(rule -> HiveSite.canonical(rule.key()), rule -> rule));

  /** Nobody sets these by hand. A file with both spells out all of Hive's defaults. */
  private static final List<String> SIGNS_OF_TEMPLATE =
      List.of("javax.jdo.option.DetachAllOnCommit", PREFIX + "rawstore.impl");

  private IgnoredSettings() {}

  static Stream<String> keys() {
    return RULES.stream().map(Rule::key);
  }

  /** What to tell the author of a setting, if it asks for something. */
  static Optional<String> objection(HiveSite site, String key) {
    return Optional.ofNullable(BY_CANONICAL_KEY.get(HiveSite.canonical(key)))
        .flatMap(rule -> objection(site, key, rule));
  }

  private static Optional<String> objection(HiveSite site, String key, Rule rule) {
    boolean isTemplate = SIGNS_OF_TEMPLATE.stream().allMatch(sign -> site.raw(sign).isPresent());
    List<String> asked =
        Stream.of(site.get(key).orElse("").split(","))
            .map(String::strip)
            .filter(item -> !item.matches("(?i)|" + rule.harmless()))
            .filter(item -> !(isTemplate && item.matches("(?i)" + rule.stock())))
            .map(item -> quote(item))
            .toList();
    return asked.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s asks for %s, which has no effect. %s."
                .formatted(key, String.join(" and ", asked), rule.instead()));
  }
}

package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.DENIED;
import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.SECRET;
import static dev.skep.metastore.model.Refusal.quote;
import static dev.skep.metastore.model.Refusal.required;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.rules.Hints;
import dev.skep.metastore.catalog.rules.ValuePattern;
import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.Names;
import dev.skep.thrift.HiveSite;
import dev.skep.thrift.PartitionEscapes;
import dev.skep.thrift.SetupException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that clients may read, and the few that they may change for their connection. */
public final class ClientSettings {
  private static final Pattern READABLE =
      Pattern.compile(
          "(?s)(hive|hdfs|mapred|metastore).*|"
              + Pattern.quote(Setting.DISCOVERY_DROPS.key())
              + "|"
              + Pattern.quote(Setting.EVENTS.key()));

  /**
   * Hive's list with its defaults, and one key of Skep's. Hive's have an effect only if they are a
   * {@link Setting}.
   */
  private static final Map<String, String> CHANGEABLE =
      Map.of(
          Hints.KEEP_CREATE_TIME,
          "false",
          HiveSite.canonical(Setting.CHECK_COLUMN_TYPES.key()),
          "",
          HiveSite.canonical(Setting.PARTITION_VALUE_PATTERN.key()),
          "",
          "metastore.try.direct.sql",
          "true",
          "metastore.try.direct.sql.ddl",
          "true",
          "metastore.client.socket.timeout",
          "600",
          "metastore.client.capability.check",
          "true",
          "metastore.partition.order.expr",
          "",
          "metastore.expression.proxy",
          "");

  /**
   * For keys that are no {@link Setting}, by canonical key. Each is Hive's default, unless that
   * would be untrue of Skep.
   */
  private static final Map<String, String> BUILT_IN =
      Stream.of(
              Map.entry("metastore.catalog.default", Names.DEFAULT_CATALOG),
              Map.entry("hive.exec.default.partition.name", PartitionEscapes.NULL_VALUE),
              Map.entry("hive.metastore.dml.events", "false"),
              Map.entry("hive.metastore.notifications.add.thrift.objects", "true"),
              Map.entry("hive.metastore.notification.parameters.exclude.patterns", ""),
              Map.entry("hive.metastore.batch.retrieve.max", "300"),
              Map.entry("hive.metastore.batch.retrieve.table.partition.max", "1000"),
              Map.entry("hive.metastore.thrift.framed.transport.enabled", "false"),
              Map.entry("hive.metastore.thrift.compact.protocol.enabled", "false"),
              Map.entry("hive.metastore.warehouse.external.dir", ""),
              Map.entry("hive.create.as.acid", "false"),
              Map.entry("hive.strict.managed.tables", "false"),
              Map.entry("hive.compactor.initiator.on", "false"),
              Map.entry("hive.compactor.worker.threads", "0"),
              Map.entry("hive.repl.cm.enabled", "false"))
          .collect(Collectors.toMap(one -> HiveSite.canonical(one.getKey()), Map.Entry::getValue));

  private final Settings settings;
  private final Location warehouse;

  public ClientSettings(Settings settings, Location warehouse) {
    this.settings = settings;
    this.warehouse = warehouse;
  }

  public String configValue(RequestContext context, @Nullable String key, String fallback) {
    if (key == null) {
      return fallback;
    }
    Optional<String> value = READABLE.matcher(key).matches() ? lookUp(key) : Optional.empty();
    if (!READABLE.matcher(key).matches()
        || value.filter(text -> settings.mayRevealSecret(key)).isPresent()) {
      throw DENIED
          .because(
              "For security reasons, the config key %s cannot be accessed. Clients may read keys that start with hive, hdfs, mapred or metastore, and hold no secret."
                  .formatted(quote(key)))
          .as(SECRET);
    }
    return value.or(() -> builtIn(key)).orElse(fallback);
  }

  private Optional<String> builtIn(String key) {
    return Setting.named(key).equals(Optional.of(Setting.WAREHOUSE))
        ? Optional.of(Secrets.hideInLocation(warehouse.toString()))
        : Optional.ofNullable(BUILT_IN.get(HiveSite.canonical(key)));
  }

  public String get(RequestContext context, @Nullable String key, Map<String, String> session) {
    String canonical = changeable(key);
    return Optional.ofNullable(session.get(canonical))
        .or(() -> lookUp(canonical))
        .orElse(CHANGEABLE.getOrDefault(canonical, ""));
  }

  public void set(
      RequestContext context,
      @Nullable String key,
      @Nullable String value,
      Map<String, String> session) {
    String canonical = changeable(key);
    String text = required(value, "a value");
    Optional<String> objection =
        Setting.named(canonical).flatMap(setting -> setting.objection(text));
    if (objection.isPresent()) {
      throw INVALID.because(objection.get());
    }
    if (canonical.equals(Hints.KEEP_CREATE_TIME) && !text.matches("(?i)true|false")) {
      throw INVALID.because(
          "%s cannot be %s. Use true or false.".formatted(canonical, quote(text)));
    }
    session.put(canonical, text);
  }

  /** Whether these partition values fit the whitelist pattern. If not, and asked to, it refuses. */
  public boolean allowsValues(
      RequestContext context, List<String> values, Hints hints, boolean refuse) {
    ValuePattern whitelist = new ValuePattern(settings, hints);
    if (refuse) {
      whitelist.check(values);
    }
    return whitelist.objection(values).isEmpty();
  }

  private Optional<String> lookUp(String key) {
    try {
      return settings
          .configured(key)
          .or(() -> Setting.named(key).map(settings::text))
          .filter(text -> !text.isEmpty());
    } catch (SetupException circular) {
      return Optional.empty();
    }
  }

  private static String changeable(@Nullable String key) {
    String canonical = HiveSite.canonical(required(key, "a key"));
    if (!CHANGEABLE.containsKey(canonical)) {
      throw INVALID.because(
          "Invalid configuration key %s. Use one of %s."
              .formatted(quote(canonical), new TreeSet<>(CHANGEABLE.keySet())));
    }
    return canonical;
  }
}

package dev.skep.metastore.config;

import dev.skep.metastore.model.Refusal;
import dev.skep.thrift.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Hive's settings for partition discovery. Earlier releases ran with any value of these, so one
 * that cannot be used gets a note and its default, and does not stop the start.
 */
public final class DiscoverySettings {
  static final String TASK = "(.*\\.)?PartitionManagementTask";
  static final String REMOTE_TASKS = "hive.metastore.task.threads.remote";
  static final String CONSTANT_TASKS = "hive.metastore.task.threads.always";
  private static final int MOST_THREADS = 64;

  /** Zero for never. */
  public final Duration frequency;

  public final int threads;
  public final String catalog;
  public final String databasePattern;
  public final String tablePattern;
  public final List<String> tableTypes;
  final List<String> notes = new ArrayList<>();
  private final Function<String, Optional<String>> site;
  private final boolean keepsHouse;

  public DiscoverySettings(Settings settings) {
    this(settings::configured);
  }

  DiscoverySettings(Function<String, Optional<String>> site) {
    this.site = site;
    // A bare number is seconds to some versions of Hive, and hours to others.
    frequency =
        Durations.parse(
                text(
                    Setting.DISCOVERY_FREQUENCY,
                    Setting::isZeroOrTimeWithUnit,
                    "0, or a time from 1s to 36500d with its unit"))
            .orElseThrow();
    threads =
        Integer.parseInt(
            text(
                Setting.DISCOVERY_THREADS,
                value -> value.matches("[1-9]\\d?") && Integer.parseInt(value) <= MOST_THREADS,
                "a whole number from 1 to " + MOST_THREADS));
    catalog = text(Setting.DISCOVERY_CATALOG).toLowerCase(Locale.ROOT);
    databasePattern = text(Setting.DISCOVERY_DATABASES);
    tablePattern = text(Setting.DISCOVERY_TABLES);
    tableTypes = items(text(Setting.DISCOVERY_TABLE_TYPES).toUpperCase(Locale.ROOT));
    keepsHouse =
        Boolean.parseBoolean(
            text(Setting.HOUSEKEEPING, value -> value.matches("(?i)true|false"), "true or false"));
  }

  /** Why this server discovers nothing by itself, as a clause; nothing if it does. */
  public Optional<String> whyOff() {
    if (site.apply(Setting.METADATA_ONLY.key()).filter(Boolean::parseBoolean).isPresent()) {
      return Optional.of(Setting.METADATA_ONLY.key() + " is true");
    }
    if (frequency.isZero()) {
      return Optional.of(Setting.DISCOVERY_FREQUENCY.key() + " is 0");
    }
    if (listsTask(CONSTANT_TASKS)) {
      return Optional.empty();
    }
    if (site.apply(REMOTE_TASKS).isPresent() && !listsTask(REMOTE_TASKS)) {
      return Optional.of(REMOTE_TASKS + " does not list PartitionManagementTask");
    }
    return keepsHouse ? Optional.empty() : Optional.of(Setting.HOUSEKEEPING.key() + " is false");
  }

  private boolean listsTask(String key) {
    return items(site.apply(key).orElse("")).stream().anyMatch(task -> task.matches(TASK));
  }

  private static List<String> items(String list) {
    return Stream.of(list.split(",")).map(String::strip).filter(item -> !item.isEmpty()).toList();
  }

  private String text(Setting setting) {
    return site.apply(setting.key()).orElse(setting.fallback());
  }

  private String text(Setting setting, Predicate<String> isValid, String wanted) {
    String value = text(setting);
    if (isValid.test(value)) {
      return value;
    }
    notes.add(
        "%s is %s, so its default of %s counts. Set it to %s."
            .formatted(setting.key(), Refusal.quote(value), setting.fallback(), wanted));
    return setting.fallback();
  }
}

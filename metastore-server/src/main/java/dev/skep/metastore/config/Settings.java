package dev.skep.metastore.config;

import dev.skep.thrift.Durations;
import dev.skep.thrift.HiveSite;
import dev.skep.thrift.SetupException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The settings of one server. Making them checks them. */
public class Settings {
  static final String EVENT_LOG = "(.*\\.)?DbNotificationListener";

  private final HiveSite site;

  public Settings(HiveSite site) {
    this.site = site;
    new BadSettings(site).refuseAny();
  }

  /** The value, or the default; empty if there is neither. */
  public String text(Setting setting) {
    return site.get(setting.key()).orElse(setting.fallback());
  }

  /** Like {@link #text}, for a setting that is checked only once it is needed. */
  public String used(Setting setting) {
    Variables.refuseUnset(site, setting.key());
    return text(setting);
  }

  /** The value of a setting that a feature cannot do without. */
  public String required(Setting setting, String feature) {
    if (used(setting).isEmpty()) {
      throw new SetupException("%s needs %s. Set it.".formatted(feature, setting.key()));
    }
    return text(setting);
  }

  /** The items of a list. One with none, such as a lone comma, must not pass for no setting. */
  public List<String> list(Setting setting, String separator) {
    List<String> items =
        Stream.of(used(setting).split(separator))
            .map(String::strip)
            .filter(item -> !item.isEmpty())
            .toList();
    if (items.isEmpty() && !text(setting).isEmpty()) {
      throw new SetupException(setting.key() + " lists nothing. Fill it in, or remove it.");
    }
    return items;
  }

  /** From a credential provider, or else the setting; empty if there is neither. */
  public String password(Setting setting) {
    String password = site.password(setting.key()).orElse("");
    // Otherwise it is a credential provider's, and the setting is not used.
    if (password.equals(text(setting))) {
      Variables.refuseUnset(site, setting.key());
    }
    return password;
  }

  public boolean flag(Setting setting) {
    return Boolean.parseBoolean(text(setting));
  }

  /** The value, or the largest int if it is above that. */
  public int number(Setting setting) {
    return (int) Math.min(Long.parseLong(text(setting)), Integer.MAX_VALUE);
  }

  public Duration duration(Setting setting) {
    return Durations.parse(text(setting)).orElseThrow();
  }

  /** For a time whose bare number means different units in different versions of Hive. */
  public Duration durationWithUnit(Setting setting) {
    return setting.timeWithUnit(used(setting));
  }

  public boolean acceptsKerberos() {
    return acceptsKerberos(this::text);
  }

  static boolean acceptsKerberos(Function<Setting, String> text) {
    return Boolean.parseBoolean(text.apply(Setting.SASL))
        || text.apply(Setting.AUTHENTICATION).equalsIgnoreCase("kerberos");
  }

  public boolean acceptsLdap() {
    return acceptsLdap(this::text);
  }

  static boolean acceptsLdap(Function<Setting, String> text) {
    return text.apply(Setting.AUTHENTICATION).equalsIgnoreCase("ldap");
  }

  public boolean acceptsJwt() {
    return acceptsJwt(this::text);
  }

  static boolean acceptsJwt(Function<Setting, String> text) {
    return text.apply(Setting.AUTHENTICATION).equalsIgnoreCase("jwt");
  }

  /** Whether Thrift's clients need a ticket, a password or a token, beside any certificate. */
  public boolean thriftNeedsLogin() {
    return acceptsKerberos() || acceptsLdap() || acceptsJwt();
  }

  /** Whether the Thrift port speaks HTTP, which is the only way for a JWT to reach it. */
  public boolean thriftSpeaksHttp() {
    return text(Setting.TRANSPORT).equalsIgnoreCase("http") || (acceptsJwt() && !acceptsKerberos());
  }

  /** Whether all of Thrift's traffic is signed or encrypted, and not by TLS. */
  public boolean onlyKerberosProtects() {
    return acceptsKerberos()
        && !flag(Setting.TLS)
        && !text(Setting.PROTECTION).matches("(?is).*authentication.*");
  }

  public boolean hadoopHasKerberos() {
    return text(Setting.HADOOP_AUTHENTICATION).equalsIgnoreCase("kerberos");
  }

  /** What was configured for any key, whether or not the server uses it. */
  public Optional<String> configured(String key) {
    return site.get(key);
  }

  /** Whether a key's value may be a secret, or may have taken one in through a variable. */
  public boolean mayRevealSecret(String key) {
    // As it is looked up: another spelling of the name would find the value, and look harmless.
    String name = HiveSite.canonical(key);
    // A client that shares the file keeps its password under its user's name.
    boolean isLogin =
        site.get("hive.metastore.client.plain.username")
            .map(HiveSite::canonical)
            .filter(name::equals)
            .isPresent();
    return isLogin || Secrets.mayBeIn(name, site.get(key).orElse("")) || site.hasVariables(key);
  }

  /** For each setting that has not the effect that it asks for: why, and what to do. */
  public List<String> notes() {
    return SettingNotes.of(site);
  }

  public Configuration hadoop() {
    Configuration hadoop = site.toHadoop();
    // Hadoop knows only one spelling. It also parses the emptier's interval, though none runs here.
    hadoop.set(Setting.TRASH_MINUTES.key(), text(Setting.TRASH_MINUTES));
    hadoop.unset("fs.trash.checkpoint.interval");
    hadoop.set(Setting.HADOOP_AUTHENTICATION.key(), text(Setting.HADOOP_AUTHENTICATION));
    if (acceptsKerberos()) {
      // Unless it has Kerberos itself, Hadoop would take alice of any realm for our alice.
      hadoop.setIfUnset("hadoop.security.auth_to_local", "DEFAULT");
    }
    return hadoop;
  }

  /**
   * The URL, by default that of Derby in the data directory.
   *
   * @throws SetupException if there is none, and other settings show that one was meant
   */
  public String jdbcUrl() {
    return site.get(Setting.JDBC_URL.key()).orElseGet(this::defaultJdbcUrl);
  }

  private String defaultJdbcUrl() {
    Path directory = dataDirectory().resolve("derby");
    LostUrl.refuse(site, directory);
    if (directory.toString().contains(";")) {
      throw new SetupException(
          "Derby cannot use %s, because the path has a semicolon. Set %s to another directory."
              .formatted(directory, Setting.DATA_DIR.key()));
    }
    return "jdbc:derby:" + directory;
  }

  public String jdbcUser() {
    return used(Setting.JDBC_USER);
  }

  public String warehouse() {
    return site.get(Setting.WAREHOUSE.key())
        .orElseGet(() -> "file:" + dataDirectory().resolve("warehouse"));
  }

  public boolean logsEvents() {
    return flag(Setting.EVENTS)
        || namesEventLog(text(Setting.TRANSACTIONAL_LISTENERS))
        || namesEventLog(text(Setting.LISTENERS));
  }

  /** Whether a list of Hive's listeners has the one that logs events. */
  public static boolean namesEventLog(String listeners) {
    return Stream.of(listeners.split(",")).anyMatch(one -> one.trim().matches(EVENT_LOG));
  }

  public boolean compressesEvents() {
    return text(Setting.EVENT_ENCODER).matches("(?i)(.*\\.)?GzipJSONMessageEncoder");
  }

  public long cacheBytes() {
    long megabytes = number(Setting.CACHE_MEGABYTES);
    return megabytes < 0 ? Runtime.getRuntime().maxMemory() / 3 : megabytes << 20;
  }

  private Path dataDirectory() {
    return Path.of(text(Setting.DATA_DIR)).toAbsolutePath().normalize();
  }
}

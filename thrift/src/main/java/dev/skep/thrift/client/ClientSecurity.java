package dev.skep.thrift.client;

import dev.skep.thrift.HiveSite;
import dev.skep.thrift.KeyFile;
import dev.skep.thrift.SaslTerms;
import dev.skep.thrift.SetupException;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a client encrypts, and how it logs in. At most one of the two logins is set.
 *
 * @param claimedUser the name to go by without a login, if not the process's
 */
public record ClientSecurity(
    @Nullable Tls tls,
    @Nullable Password password,
    @Nullable Kerberos kerberos,
    @Nullable String claimedUser)
    implements Serializable {
  static final String TLS = "hive.metastore.use.SSL";
  static final String SASL = "hive.metastore.sasl.enabled";
  static final String MODE = "hive.metastore.client.auth.mode";
  static final String PRINCIPAL = "hive.metastore.kerberos.principal";
  private static final String USER = "hive.metastore.client.plain.username";
  private static final String CERTIFICATES = "skep.tls.client.certificates";

  /** The client's own certificate, and whom it trusts. */
  public record Tls(@Nullable KeyFile keys, @Nullable KeyFile trusted) implements Serializable {}

  /** A login for SASL PLAIN. */
  public record Password(String user, String secret) implements Serializable {
    @Override
    public String toString() {
      return user;
    }
  }

  /**
   * A login with the process's ticket or delegation token.
   *
   * @param principal the server's
   * @param tokenService which of the process's tokens is this metastore's
   */
  public record Kerberos(String principal, String protection, String tokenService)
      implements Serializable {}

  static ClientSecurity of(ClientSettings.Source site) {
    Tls tls = flag(site, TLS) ? tls(site) : null;
    String mode = site.get(MODE).orElse("nosasl");
    return switch (mode.toLowerCase(Locale.ROOT)) {
      case "plain" ->
          new ClientSecurity(
              tls, password(site, required(site, USER, "A login with a password")), null, null);
      case "kerberos" -> new ClientSecurity(tls, null, kerberos(site, tls != null), null);
      case "nosasl" ->
          new ClientSecurity(
              tls, null, flag(site, SASL) ? kerberos(site, tls != null) : null, null);
      default ->
          throw new SetupException(
              "%s is '%s'. Set it to PLAIN or KERBEROS, or remove it.".formatted(MODE, mode));
    };
  }

  /** For a user who is named outside the settings. Its password wins over their kind of login. */
  static ClientSecurity of(ClientSettings.Source site, String user, @Nullable String secret) {
    Tls tls = flag(site, TLS) ? tls(site) : null;
    if (secret != null) {
      return new ClientSecurity(tls, new Password(user, secret), null, null);
    }
    return site.get(MODE).filter("plain"::equalsIgnoreCase).isPresent()
        ? new ClientSecurity(tls, password(site, user), null, null)
        : new ClientSecurity(tls, null, of(site).kerberos(), user);
  }

  /** Whether the settings ask for a login, of whichever kind. */
  public static boolean logsIn(HiveSite site) {
    return !site.get(MODE).orElse("nosasl").equalsIgnoreCase("nosasl")
        || flag(site::get, SASL)
        || (flag(site::get, TLS) && flag(site::get, CERTIFICATES));
  }

  private static Tls tls(ClientSettings.Source site) {
    // A file that is shared with the server names the server's key, which is not the client's.
    KeyFile keys = flag(site, CERTIFICATES) ? ownKeys(site) : null;
    return new Tls(keys, file(site, "hive.metastore.truststore."));
  }

  private static KeyFile ownKeys(ClientSettings.Source site) {
    return KeyFile.pemPair(
            site.get(KeyFile.CERTIFICATE_SETTING).orElse(""),
            site.get(KeyFile.KEY_SETTING).orElse(""),
            site.get("hive.metastore.keystore.path").orElse(""))
        .or(() -> Optional.ofNullable(file(site, "hive.metastore.keystore.")))
        .orElseThrow(
            () ->
                new SetupException(
                    "%s needs hive.metastore.keystore.path. Set it, or else %s and %s."
                        .formatted(
                            CERTIFICATES, KeyFile.CERTIFICATE_SETTING, KeyFile.KEY_SETTING)));
  }

  private static @Nullable KeyFile file(ClientSettings.Source site, String prefix) {
    return site.get(prefix + "path")
        .map(
            path ->
                new KeyFile(
                    prefix + "path",
                    path,
                    site.get(prefix + "type").orElse(""),
                    site.password(prefix + "password").orElse("")))
        .orElse(null);
  }

  private static Password password(ClientSettings.Source site, String user) {
    return new Password(
        user,
        site.password(user)
            .filter(secret -> !secret.matches("\\$\\{[\\w.:-]+}"))
            .orElseThrow(
                () ->
                    new SetupException(
                        "There is no password for %s. Give it the alias %1$s in a credential provider, or set the key %1$s to ${env.NAME} and set that variable."
                            .formatted(user))));
  }

  private static Kerberos kerberos(ClientSettings.Source site, boolean underTls) {
    String protection = site.get("hadoop.rpc.protection").orElse("authentication");
    SaslTerms.properties(protection);
    return new Kerberos(
        required(site, PRINCIPAL, "Kerberos"),
        underTls ? "authentication,integrity,privacy" : protection,
        site.get("hive.metastore.token.signature").orElse(""));
  }

  private static String required(ClientSettings.Source site, String key, String feature) {
    return site.get(key)
        .orElseThrow(() -> new SetupException("%s needs %s. Set it.".formatted(feature, key)));
  }

  private static boolean flag(ClientSettings.Source site, String key) {
    String value = site.get(key).orElse("false");
    if (!value.matches("(?i)true|false")) {
      throw new SetupException("%s is '%s'. Set it to true or false.".formatted(key, value));
    }
    return Boolean.parseBoolean(value);
  }
}

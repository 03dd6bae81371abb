package dev.skep.metastore.auth;

import static dev.skep.metastore.model.Reason.DENIED;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.rpc.Mechanism;
import dev.skep.thrift.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.naming.AuthenticationException;
import javax.naming.InvalidNameException;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.NamingSecurityException;
import javax.naming.OperationNotSupportedException;
import javax.naming.directory.DirContext;
import javax.naming.directory.SearchControls;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks passwords by binding to an LDAP directory as the user. */
public final class LdapDirectory {
  private static final Logger LOG = LoggerFactory.getLogger(LdapDirectory.class);

  /** Nothing that has a meaning in a DN or a filter, or that a directory would overlook. */
  private static final Pattern USER = Pattern.compile("\\w[\\w.-]{0,255}");

  private final String urls;
  private final String base;
  private final String domain;
  private final String userKey;
  private final String memberKey;
  private final String searcher;
  private final String searcherPassword;
  private final List<String> patterns;
  private final boolean knowsEntries;
  private final List<String> users;
  private final List<String> groups = new ArrayList<>();

  /** Checks the settings. The directory is not asked until a client logs in. */
  public LdapDirectory(Settings settings) {
    urls = settings.required(Setting.LDAP_URL, "LDAP");
    if (!urls.matches("(?i)(ldaps?://[^\\s/@,]+/?(\\s+|$))+")) {
      throw new SetupException(
          "Set %s to ldaps://HOST:PORT or ldap://HOST:PORT, with spaces between several."
              .formatted(Setting.LDAP_URL.key()));
    }
    domain = settings.used(Setting.LDAP_DOMAIN).toLowerCase(Locale.ROOT);
    userKey = settings.used(Setting.LDAP_USER_KEY);
    memberKey = settings.used(Setting.LDAP_MEMBER_KEY);
    searcher = settings.used(Setting.LDAP_BIND_DN);
    searcherPassword = searcher.isEmpty() ? "" : settings.password(Setting.LDAP_BIND_PASSWORD);
    if (!searcher.isEmpty() && searcherPassword.isEmpty()) {
      throw new SetupException(
          "%s needs a password. Set %s."
              .formatted(Setting.LDAP_BIND_DN.key(), Setting.LDAP_BIND_PASSWORD.key()));
    }
    List<String> given = patterns(settings, Setting.LDAP_USER_PATTERN);
    boolean needsBase = !searcher.isEmpty() || (given.isEmpty() && domain.isEmpty());
    base = needsBase ? settings.required(Setting.LDAP_BASE, "Finding users in LDAP") : "";
    patterns =
        given.isEmpty() ? List.of(needsBase ? userKey + "=%s," + base : "%s@" + domain) : given;
    knowsEntries = needsBase || !given.isEmpty();
    users = settings.list(Setting.LDAP_USERS, ",");
    for (String group : settings.list(Setting.LDAP_GROUPS, ",")) {
      List<String> places = patterns(settings, Setting.LDAP_GROUP_PATTERN);
      if (places.isEmpty() || !knowsEntries) {
        throw new SetupException(
            "%s needs the DNs of groups and of users. Set %s, and with a domain also %s."
                .formatted(
                    Setting.LDAP_GROUPS.key(),
                    Setting.LDAP_GROUP_PATTERN.key(),
                    Setting.LDAP_BIND_DN.key()));
      }
      places.forEach(place -> groups.add(place.replace("%s", Rdn.escapeValue(group))));
    }
  }

  private static List<String> patterns(Settings settings, Setting setting) {
    List<String> patterns = settings.list(setting, ":");
    // Without the name in it, one entry's password would be every user's.
    if (!patterns.stream().allMatch(pattern -> pattern.contains("%s"))) {
      throw new SetupException(
          "Each pattern in " + setting.key() + " needs a place for the name. Write %s there.");
    }
    return patterns;
  }

  public Map<String, Mechanism> mechanisms() {
    return Map.of(PlainLogin.NAME, () -> new PlainLogin(this));
  }

  public List<String> urls() {
    return List.of(urls.split("\\s+"));
  }

  /**
   * Does at one of the {@link #urls} what a login does before it needs a user's password.
   *
   * @return what was found to work
   * @throws SetupException with what does not
   */
  public String probe(String url) {
    try {
      DirContext directory = LdapCalls.bind(url, searcher, searcherPassword);
      try {
        if (!searcher.isEmpty()) {
          refuseMissingEntries(directory, url);
        }
      } finally {
        directory.close();
      }
    } catch (NamingSecurityException | OperationNotSupportedException refusal) {
      // A directory that refuses an anonymous login has answered, and users have their own.
      if (!searcher.isEmpty()) {
        throw new SetupException(
            "%s refuses %s: %s. Check %s and %s."
                .formatted(
                    url,
                    quote(searcher),
                    SetupException.reason(refusal),
                    Setting.LDAP_BIND_DN.key(),
                    Setting.LDAP_BIND_PASSWORD.key()),
            refusal);
      }
    } catch (InvalidNameException e) {
      throw new SetupException(
          "A DN for %s is malformed: %s. Check %s, %s and %s."
              .formatted(
                  url,
                  SetupException.reason(e),
                  Setting.LDAP_BIND_DN.key(),
                  Setting.LDAP_BASE.key(),
                  Setting.LDAP_GROUP_PATTERN.key()),
          e);
    } catch (NamingException e) {
      throw new SetupException(
          "Cannot ask the LDAP server %s: %s. Check that it is running, and that %s is right%s."
              .formatted(
                  url,
                  SetupException.reason(e),
                  Setting.LDAP_URL.key(),
                  e.getRootCause() instanceof SSLException
                      ? ". The JVM's trust store must vouch for its certificate"
                      : ""),
          e);
    }
    return url + (searcher.isEmpty() ? " answers" : " admits " + searcher);
  }

  private void refuseMissingEntries(DirContext directory, String url) throws NamingException {
    if (!LdapCalls.has(directory, base)) {
      throw new SetupException(
          "%s shows %s no entry %s. Correct %s."
              .formatted(url, quote(searcher), quote(base), Setting.LDAP_BASE.key()));
    }
    // With several patterns, a group is at only one of its places.
    for (String group : groups) {
      if (LdapCalls.has(directory, group)) {
        return;
      }
    }
    if (!groups.isEmpty()) {
      throw new SetupException(
          "%s has none of the groups %s, so nobody can log in. Correct %s or %s."
              .formatted(url, groups, Setting.LDAP_GROUPS.key(), Setting.LDAP_GROUP_PATTERN.key()));
    }
  }

  /**
   * Returns the user's name in lower case, since a directory takes it in any.
   *
   * @throws Refusal DENIED, or UNAVAILABLE if the directory cannot be asked
   */
  String verify(String given, String password) {
    String lower = given.toLowerCase(Locale.ROOT);
    String user =
        !domain.isEmpty() && lower.endsWith("@" + domain)
            ? lower.substring(0, lower.length() - domain.length() - 1)
            : lower;
    if (!USER.matcher(user).matches()) {
      throw DENIED.because(
          "A user name has up to 256 ASCII letters, digits, dots, hyphens and underscores");
    }
    try {
      // A directory takes an empty password for an anonymous login, and lets it succeed.
      if (!password.isEmpty()
          && (users.isEmpty() || users.stream().anyMatch(user::equalsIgnoreCase))
          && admits(user, password)) {
        return user;
      }
    } catch (NamingException e) {
      LOG.warn("Cannot check a password at {}: {}", urls, SetupException.reason(e));
      throw UNAVAILABLE.because("The metastore cannot ask its LDAP directory. See its log");
    }
    throw DENIED.because("The password of " + user + " is wrong, or that user may not log in");
  }

  private boolean admits(String user, String password) throws NamingException {
    if (searcher.isEmpty()) {
      for (String pattern : patterns) {
        if (admitsEntry(pattern.replace("%s", user), password)) {
          return true;
        }
      }
      return false;
    }
    DirContext directory = open();
    try {
      List<String> entries = entriesOf(directory, user);
      return !entries.isEmpty() && admitsEntry(entries.get(0), password);
    } finally {
      directory.close();
    }
  }

  private boolean admitsEntry(String entry, String password) throws NamingException {
    try {
      bind(entry, password).close();
    } catch (AuthenticationException wrongPassword) {
      return false;
    }
    if (groups.isEmpty()) {
      return true;
    }
    DirContext directory = searcher.isEmpty() ? bind(entry, password) : open();
    try {
      for (String group : groups) {
        if (hasMember(directory, group, entry)) {
          return true;
        }
      }
      return false;
    } finally {
      directory.close();
    }
  }

  private boolean hasMember(DirContext directory, String group, String entry)
      throws NamingException {
    try {
      return !LdapCalls.search(
              directory, group, SearchControls.OBJECT_SCOPE, memberKey, List.of(entry), 2)
          .isEmpty();
    } catch (NameNotFoundException e) {
      LOG.debug("The directory has no {}", group);
      return false;
    }
  }

  /** Whether {@link #entriesOf} can tell: a domain alone gives no DN. */
  boolean knowsEntries() {
    return knowsEntries;
  }

  /** The DNs that the user may have. */
  List<String> entriesOf(DirContext directory, String user) throws NamingException {
    if (!USER.matcher(user).matches()) {
      return List.of();
    }
    if (searcher.isEmpty()) {
      return patterns.stream().map(pattern -> pattern.replace("%s", user)).toList();
    }
    try {
      List<String> entries =
          LdapCalls.search(
              directory, base, SearchControls.SUBTREE_SCOPE, userKey, List.of(user), 2);
      return entries.size() == 1 ? entries : List.of();
    } catch (NameNotFoundException e) {
      throw new NoUsersBase(base);
    }
  }

  /** The entry under which users are searched for is not there. */
  static final class NoUsersBase extends NamingException {
    private static final long serialVersionUID = 1;

    NoUsersBase(String base) {
      super("there is no entry %s. Correct %s".formatted(quote(base), Setting.LDAP_BASE.key()));
    }
  }

  /** Logs in with the server's own account, or anonymously if it has none. */
  DirContext open() throws NamingException {
    return bind(searcher, searcherPassword);
  }

  private DirContext bind(String entry, String password) throws NamingException {
    return LdapCalls.bind(String.join(" ", urls()), entry, password);
  }
}

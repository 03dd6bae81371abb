package dev.skep.metastore.auth;

import static dev.skep.metastore.model.Reason.LIMIT;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.model.Refusal;
import dev.skep.thrift.SetupException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import javax.naming.NamingException;
import javax.naming.directory.DirContext;
import javax.naming.directory.SearchControls;
import javax.naming.ldap.LdapName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a user's groups in the directory. It goes by the name alone, so that they are the same on
 * every door and server, and after a login with a ticket or a delegation token.
 */
public final class LdapGroups {
  private static final Logger LOG = LoggerFactory.getLogger(LdapGroups.class);
  private static final String CACHE_SECONDS = "hadoop.security.groups.cache.secs";
  private static final int MOST_GROUPS = 5000;
  private static final int MOST_USERS = 10_000;

  private final LdapDirectory directory;
  private final String base;
  private final String memberKey;
  private final SharedAnswers<List<String>> known;

  /** Checks the settings. The directory is not asked until a call needs a user's groups. */
  public LdapGroups(Settings settings) {
    directory = new LdapDirectory(settings);
    base = settings.required(Setting.LDAP_GROUP_BASE, Setting.LDAP_GROUPS_COUNT.key());
    memberKey = settings.used(Setting.LDAP_MEMBER_KEY);
    if (!directory.knowsEntries()) {
      throw new SetupException(
          "%s needs the DNs of users, which a domain does not give. Set %s."
              .formatted(Setting.LDAP_GROUPS_COUNT.key(), Setting.LDAP_BIND_DN.key()));
    }
    String seconds = settings.configured(CACHE_SECONDS).orElse("300");
    if (!seconds.matches("\\d{1,9}")) {
      throw new SetupException(
          "%s is %s. Set it to a number of seconds.".formatted(CACHE_SECONDS, quote(seconds)));
    }
    known =
        new SharedAnswers<>(
            Duration.ofSeconds(Long.parseLong(seconds)), MOST_USERS, InstantSource.system());
  }

  /**
   * The names of the groups that have the user as a direct member.
   *
   * @throws Refusal if they cannot all be had, since a listing would then be short without a word
   */
  public List<String> of(String user) {
    return known.get(user, () -> lookUp(user));
  }

  private List<String> lookUp(String user) {
    try {
      DirContext connection = directory.open();
      try {
        List<String> entries = directory.entriesOf(connection, user);
        if (entries.isEmpty()) {
          return List.of();
        }
        // A POSIX group lists names, and every other kind lists DNs.
        List<String> members = memberKey.equalsIgnoreCase("memberUid") ? List.of(user) : entries;
        return names(user, search(connection, members, MOST_GROUPS + 1));
      } finally {
        connection.close();
      }
    } catch (NamingException e) {
      LOG.warn("{}", cannotSearch(e));
      throw UNAVAILABLE.because(
          "The metastore cannot ask its LDAP directory for the groups of %s. Try again, and see its log."
              .formatted(quote(user)));
    }
  }

  private static List<String> names(String user, List<String> groups) throws NamingException {
    if (groups.size() > MOST_GROUPS) {
      throw LIMIT.because(
          "The user %s is in more than %s LDAP groups. Set %s to a part of the directory with fewer."
              .formatted(quote(user), MOST_GROUPS, Setting.LDAP_GROUP_BASE.key()));
    }
    List<String> names = new ArrayList<>();
    for (String group : groups) {
      LdapName name = new LdapName(group);
      names.add(name.getRdn(name.size() - 1).getValue().toString());
    }
    return List.copyOf(names);
  }

  /**
   * Says that the server can see groups.
   *
   * @throws SetupException if it cannot
   */
  public String probe() {
    try {
      DirContext connection = directory.open();
      try {
        // If users are searched for, this fails for any name when their base is not there.
        directory.entriesOf(connection, "anyone");
        if (search(connection, List.of(), 1).isEmpty()) {
          throw new SetupException(
              "The directory shows no group with the attribute %s under %s. Check %s, %s and %s."
                  .formatted(
                      quote(memberKey),
                      quote(base),
                      Setting.LDAP_MEMBER_KEY.key(),
                      Setting.LDAP_GROUP_BASE.key(),
                      Setting.LDAP_BIND_DN.key()));
        }
        return "the groups under " + base + " can be read";
      } finally {
        connection.close();
      }
    } catch (NamingException e) {
      throw new SetupException(cannotSearch(e), e);
    }
  }

  private List<String> search(DirContext connection, List<String> members, int most)
      throws NamingException {
    return LdapCalls.search(
        connection, base, SearchControls.SUBTREE_SCOPE, memberKey, members, most);
  }

  private String cannotSearch(NamingException failure) {
    if (failure instanceof LdapDirectory.NoUsersBase) {
      return "Cannot find users in LDAP: " + failure.getMessage() + ".";
    }
    return "Cannot read the groups under %s at %s: %s. Check %s, and that %s may search there."
        .formatted(
            quote(base),
            String.join(" ", directory.urls()),
            SetupException.reason(failure),
            Setting.LDAP_GROUP_BASE.key(),
            Setting.LDAP_BIND_DN.key());
  }
}

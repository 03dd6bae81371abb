package dev.skep.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.OperationType;
import dev.skep.metastore.cli.Main;
import dev.skep.tests.rig.Keys;
import dev.skep.tests.rig.Ldap;
import dev.skep.tests.rig.Log;
import dev.skep.tests.rig.Oidc;
import dev.skep.tests.rig.OwnServerTest;
import dev.skep.tests.rig.Provider;
import dev.skep.tests.rig.Ran;
import dev.skep.tests.rig.Rest;
import dev.skep.thrift.KeyFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What {@code check} finds that would keep clients out of a server that starts. */
@Tag("derby")
@Tag("slow")
class CheckSecurityIT extends OwnServerTest {
  private static final String ALICE = "uid=alice," + Ldap.PEOPLE;

  private String check(Map<String, String> given) {
    Map<String, String> settings = new HashMap<>(given);
    settings.put("skep.data.dir", elsewhere.toString());
    return Ran.of(new CommandLine(Main.class), settings, "check").toString().replaceAll(" +", " ");
  }

  @ParameterizedTest
  @CsvSource({
    "-9, -1, 1, PROBLEM, expired at",
    " 1, 99, 1, PROBLEM, is not valid until",
    "-1, 29, 0, note,    expires at"
  })
  void theServersCertificateIsNamedWithItsDate(
      int from, int until, int status, String verdict, String finding) throws Exception {
    Keys keys = Keys.make(elsewhere, "CN=localhost", from, until);

    assertThat(check(keys.serving()))
        .contains("exit " + status, verdict + " Security The certificate 'CN=localhost'")
        .contains(keys.file().toString(), finding + " 20")
        .doesNotContain(Keys.PASSWORD);
  }

  @Test
  void anExpiredAuthorityIsAProblemOnlyIfNoOtherIsValid() throws Exception {
    Keys valid = Keys.make(elsewhere, "CN=localhost", -1, 31);
    Keys old = Keys.make(elsewhere, "CN=old", -9, -1);

    assertThat(check(valid.showing(valid))).contains("exit 0").doesNotContain("note");
    assertThat(check(valid.showing(old, valid)))
        .contains("exit 0", "note Security The certificate 'CN=old'");
    assertThat(check(valid.showing(old)))
        .contains("exit 1", "'CN=old'", "hive.metastore.truststore.path", "expired at");
  }

  @Test
  void aServerWithAnExpiredCertificateStartsAndWarns() throws Exception {
    prepare(Keys.make(elsewhere, "CN=localhost", -9, -1).serving());

    assertThat(cluster.start()).isPositive();
    assertThat(Log.lines()).filteredOn(line -> line.contains("expired at")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          binddn      | ''                   | 0 | answers
          groupFilter | analysts             | 0 | admits uid=alice
          bindpw      | wrong-example-pw     | 1 | ldap.binddn and hive.metastore.authentication.ldap.bindpw
          binddn      | uid=gone,dc=example  | 1 | refuses 'uid=gone,dc=example'
          binddn      | alice                | 1 | ldap.binddn
          baseDN      | ou=peple,dc=example  | 1 | no entry 'ou=peple,dc=example'
          baseDN      | people               | 1 | is malformed
          groupFilter | anlysts              | 1 | none of the groups
          """)
  void theDirectoryIsAskedAsALoginWouldAskIt(String key, String value, int status, String finding)
      throws Exception {
    try (Ldap ldap = new Ldap()) {
      Map<String, String> settings = ldap.settings();
      settings.put(Ldap.KEY + "binddn", ALICE);
      settings.put(Ldap.KEY + "bindpw", "alice-example-pw");
      settings.put(Ldap.KEY + "groupDNPattern", "cn=%s,ou=none,dc=example:cn=%s,dc=example");
      settings.put(Ldap.KEY + key, value);

      assertThat(check(settings)).contains("exit " + status, finding).doesNotContain("example-pw");
    }
  }

  @Test
  void theProviderAndTheGroupsAreAskedAsALoginWouldAskThem() throws Exception {
    try (Ldap ldap = new Ldap();
        Oidc oidc = new Oidc();
        Provider provider = new Provider()) {
      Map<String, String> settings = ldap.settingsWithGroups();
      settings.putAll(oidc.settings());
      settings.putAll(Rest.WEB_PORT);
      assertThat(check(settings))
          .contains("exit 0", "ok LDAP the groups under", "ok Tokens " + oidc.jwksUrl());

      settings.put(Oidc.KEY + "validation.method", "introspection");
      settings.put(Oidc.KEY + "client.id", "skep");
      settings.put(Oidc.KEY + "client.secret", "example-secret");
      assertThat(check(settings)).contains("exit 0", "ok Tokens " + oidc.issuer() + " answers");

      settings.put(Oidc.KEY + "issuer", provider.issuer + "/absent");
      settings.put(Ldap.KEY + "groupBaseDN", Ldap.PEOPLE);
      assertThat(check(settings))
          .contains("PROBLEM Tokens Cannot read", "PROBLEM LDAP", "2 problems")
          .doesNotContain("example-secret");
    }
  }

  @Test
  void groupsNeedThePlaceOfUsersAlsoWithoutPasswordLogins() throws Exception {
    try (Ldap ldap = new Ldap()) {
      Map<String, String> settings = ldap.settingsWithGroups();
      settings.keySet().removeIf(key -> key.endsWith("metastore.authentication"));
      settings.put(Ldap.KEY + "binddn", ALICE);
      settings.put(Ldap.KEY + "bindpw", "alice-example-pw");
      settings.put(Ldap.KEY + "baseDN", "ou=peple,dc=example");

      assertThat(check(settings)).contains("exit 1", "there is no entry 'ou=peple,dc=example'");
    }
  }

  @Test
  void aDirectoryMayRefuseStrangersButNeedsATrustedCertificate() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    String keys = Keys.make(elsewhere, "CN=localhost").file().toString();
    SSLContext tls = KeyFile.context(new KeyFile("", keys, "", Keys.PASSWORD), null);
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=example");
    config.setAllowedOperationTypes(OperationType.SEARCH);
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig("ldap", loopback, 0, null),
        InMemoryListenerConfig.createLDAPSConfig(
            "ldaps", loopback, 0, tls.getServerSocketFactory(), null));
    try (InMemoryDirectoryServer server = new InMemoryDirectoryServer(config)) {
      server.startListening();
      String plain = "ldap://127.0.0.1:" + server.getListenPort("ldap");
      String secure = "ldaps://127.0.0.1:" + server.getListenPort("ldaps");

      assertThat(
              check(
                  Map.of(
                      "metastore.authentication",
                      "LDAP",
                      Ldap.KEY + "baseDN",
                      Ldap.PEOPLE,
                      Ldap.KEY + "url",
                      plain + " " + secure)))
          .contains(plain + " answers", secure + ": ", "trust store must vouch", "1 problem.");
    }
  }

  @Test
  void eachDirectoryThatIsDownOrSilentIsNamedThoughAnotherAnswers() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (Ldap ldap = new Ldap();
        Socket refusing = new Socket();
        ServerSocket silent = new ServerSocket(0, 1, loopback)) {
      refusing.bind(new InetSocketAddress(loopback, 0));
      String down = "ldap://127.0.0.1:" + refusing.getLocalPort();
      String mute = "ldap://127.0.0.1:" + silent.getLocalPort();
      Map<String, String> settings = ldap.settings();
      String up = settings.get(Ldap.KEY + "url");
      settings.put(Ldap.KEY + "url", String.join(" ", down, mute, up));

      assertThat(check(settings))
          .contains("exit 1", down + ": Connection refused", mute + ": ", up + " answers")
          .contains("2 problems.");
    }
  }
}

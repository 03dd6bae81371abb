package dev.skep.benchmark;

import static dev.skep.benchmark.Workload.DATABASE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.thrift.KeyFile;
import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.PrivilegeBag;
import org.apache.hadoop.hive.metastore.api.PrivilegeGrantInfo;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.thrift.TException;

/**
 * Skep with TLS, a login by certificate, authorization and the audit log. The measured user is no
 * admin, owns only what it creates, and has its rights through a role.
 */
final class Secured implements AutoCloseable {
  private static final String ADMIN = "steward";
  private static final String USER = "pipeline";
  private static final String ROLE = "engineers";
  private static final String PASSWORD = "benchmark";

  private final Server server;
  private final KeyFile adminKeys;
  private final KeyFile userKeys;
  private final KeyFile trusted;

  /** Starts nothing yet. */
  Secured(Servers servers) throws Exception {
    Path directory = servers.newDirectory("keys");
    adminKeys = newKeys(directory, ADMIN);
    userKeys = newKeys(directory, USER);
    Path both = directory.resolve("trusted.pem");
    Files.writeString(both, certificateOf(adminKeys) + certificateOf(userKeys));
    trusted = new KeyFile("the trust store", both.toString(), "", "");
    server =
        servers.skep(
            "Skep, secured",
            Map.of(
                "hive.metastore.use.SSL",
                "true",
                // The admin's certificate names 127.0.0.1, so it does for the server too.
                "hive.metastore.keystore.path",
                adminKeys.path(),
                "hive.metastore.keystore.password",
                PASSWORD,
                "hive.metastore.truststore.path",
                trusted.path(),
                "skep.tls.client.certificates",
                "true",
                "skep.authorization.enabled",
                "true",
                "hive.users.in.admin.role",
                ADMIN));
    server.setVariable("SKEP_AUDIT_LEVEL", "INFO");
  }

  /** Has the admin fill it, and returns the user's connection. */
  Side start(Filling filling) throws Exception {
    URI address = server.start();
    try (Side admin = connect(address, adminKeys)) {
      filling.fill(admin);
      grant(admin.client());
    }
    Side user = connect(address, userKeys);
    Check.that(isDeniedAnAdminsCall(user.client()), "a denial for a user who is no admin");
    Check.that(
        Files.readString(server.log()).contains("user=\"" + USER + "\" verified=true"),
        "that denial in the audit log");
    return user;
  }

  private Side connect(URI address, KeyFile keys) throws TException {
    return new Side(server.name(), address, new Client(address, KeyFile.context(keys, trusted)));
  }

  private static void grant(Client admin) throws TException {
    admin.create_role(new Role(ROLE, 0, ADMIN));
    admin.grant_role(ROLE, USER, PrincipalType.USER, ADMIN, PrincipalType.USER, false);
    HiveObjectRef database = new HiveObjectRef(HiveObjectType.DATABASE, DATABASE, null, null, null);
    admin.grant_privileges(
        new PrivilegeBag(
            Stream.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE")
                .map(name -> new PrivilegeGrantInfo(name, 0, ADMIN, PrincipalType.USER, false))
                .map(one -> new HiveObjectPrivilege(database, ROLE, PrincipalType.ROLE, one, "SQL"))
                .toList()));
  }

  private static boolean isDeniedAnAdminsCall(Client user) throws TException {
    try {
      user.create_role(new Role("denied", 0, USER));
      return false;
    } catch (MetaException e) {
      return String.valueOf(e.getMessage()).startsWith("Permission denied");
    }
  }

  private static KeyFile newKeys(Path directory, String user)
      throws IOException, InterruptedException {
    String file = directory.resolve(user + ".p12").toString();
    Process keytool =
        new ProcessBuilder(
                Path.of(Servers.JAVA).resolveSibling("keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=" + user,
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                file,
                "-storepass",
                PASSWORD)
            .redirectErrorStream(true)
            .start();
    keytool.getOutputStream().close();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.waitFor() != 0) {
      throw new SetupException("keytool could not make a certificate:\n" + output);
    }
    return new KeyFile("the keys of " + user, file, "", PASSWORD);
  }

  private static String certificateOf(KeyFile keys) throws GeneralSecurityException {
    List<X509Certificate> chain = keys.chains().values().iterator().next();
    return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
        .formatted(Base64.getMimeEncoder().encodeToString(chain.get(0).getEncoded()));
  }

  @Override
  public void close() {
    server.close();
  }

  @FunctionalInterface
  interface Filling {
    void fill(Side admin) throws Exception;
  }
}

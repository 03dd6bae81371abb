package dev.skep.benchmark;

import static java.util.Objects.requireNonNullElse;

import dev.skep.thrift.SetupException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** New databases on one database server. Closing drops them. */
final class Databases implements AutoCloseable {
  static final String PASSWORD = "SKEP_DATABASE_PASSWORD";

  /** With a name in this variable, the database stays, for the next run with that name. */
  static final String KEEP = "SKEP_BENCHMARK_KEEP";

  static final String URL = "javax.jdo.option.ConnectionURL";

  enum Kind {
    DERBY("derby", "org.apache.derby.jdbc.EmbeddedDriver"),
    MYSQL("mysql", "com.mysql.cj.jdbc.Driver"),
    POSTGRESQL("postgres", "org.postgresql.Driver");

    final String schemaTool;
    final String driver;

    Kind(String schemaTool, String driver) {
      this.schemaTool = schemaTool;
      this.driver = driver;
    }
  }

  private final Kind kind;
  private final String url;
  private final String user;
  private final String password = requireNonNullElse(System.getenv(PASSWORD), "");
  private final List<String> made = new ArrayList<>();
  private int count;

  /** No URL means embedded Derby. */
  Databases(@Nullable String url, String user) {
    this.url = url == null ? "" : url.replaceFirst("^jdbc:mariadb:", "jdbc:mysql:");
    this.user = user;
    if (url != null && !this.url.matches("jdbc:(mysql|postgresql)://[^/?@]+/.*")) {
      throw new SetupException(
          "--database takes jdbc:postgresql://HOST/postgres or jdbc:mysql://HOST/. For Derby, leave"
              + " it out.");
    }
    kind =
        url == null
            ? Kind.DERBY
            : this.url.startsWith("jdbc:mysql:") ? Kind.MYSQL : Kind.POSTGRESQL;
    if (kind == Kind.MYSQL && password.isEmpty()) {
      throw new SetupException(
          "Apache's metastore cannot log in to MySQL without a password. Give --user one, and put"
              + " it in "
              + PASSWORD
              + ".");
    }
  }

  static Optional<String> keptName() {
    return Optional.ofNullable(System.getenv(KEEP)).filter(name -> !name.isEmpty());
  }

  Kind kind() {
    return kind;
  }

  String describe() {
    if (kind == Kind.DERBY) {
      return "embedded Derby";
    }
    try (Connection connection = DriverManager.getConnection(url, user, password)) {
      DatabaseMetaData about = connection.getMetaData();
      String version = about.getDatabaseProductVersion();
      return (version.contains("MariaDB") ? "MariaDB" : about.getDatabaseProductName())
          + " "
          + version.replaceFirst("^(?:5\\.5\\.5-)?([\\d.]+).*", "$1");
    } catch (SQLException e) {
      throw failure("connect", e);
    }
  }

  /** Both metastores get the same driver. For Derby each has the version that it ships. */
  String driverJar() throws ClassNotFoundException, URISyntaxException {
    return kind == Kind.DERBY
        ? "."
        : Path.of(
                Class.forName(kind.driver)
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI())
            .toString();
  }

  /** Returns the settings that name it. */
  synchronized Map<String, String> create(Path directory) {
    String own = "jdbc:derby:" + directory.resolve("derby") + ";create=true";
    if (kind != Kind.DERBY) {
      String name = Workload.DATABASE + "_" + count++;
      execute("CREATE DATABASE " + name);
      if (keptName().isEmpty()) {
        made.add(name);
      } else {
        Progress.say("The database %s stays, until you drop it", name);
      }
      own = url.replaceFirst("(//[^/]+/)[^?]*", "$1" + name);
    }
    String option = "javax.jdo.option.Connection";
    return Map.of(
        URL,
        own,
        option + "DriverName",
        kind.driver,
        option + "UserName",
        kind == Kind.DERBY ? "APP" : user,
        option + "Password",
        password);
  }

  /** Takes the URL of a database that it has created. */
  Connection connect(String own) throws SQLException {
    return DriverManager.getConnection(own, user, password);
  }

  private void execute(String command) {
    try (Connection connection = DriverManager.getConnection(url, user, password);
        Statement statement = connection.createStatement()) {
      statement.execute(command);
    } catch (SQLException e) {
      if (keptName().isEmpty() || !saysItExists(e)) {
        throw failure(command, e);
      }
    }
  }

  /** In PostgreSQL's or in MySQL's way. */
  private static boolean saysItExists(SQLException e) {
    return "42P04".equals(e.getSQLState()) || e.getErrorCode() == 1007;
  }

  private static SetupException failure(String what, SQLException cause) {
    return new SetupException(
        "Cannot %s: %s. Check --database, --user and %s. The user must be allowed to create databases."
            .formatted(what, SetupException.reason(cause), PASSWORD),
        cause);
  }

  @Override
  public synchronized void close() {
    made.forEach(
        name ->
            execute("DROP DATABASE " + name + (kind == Kind.POSTGRESQL ? " WITH (FORCE)" : "")));
    made.clear();
  }
}

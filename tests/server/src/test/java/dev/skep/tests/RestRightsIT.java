package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.at;
import static dev.skep.tests.rig.Fixtures.directory;
import static dev.skep.tests.rig.Fixtures.external;
import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.Fixtures.with;
import static dev.skep.tests.rig.RestBodies.SCHEMA;
import static dev.skep.tests.rig.RestBodies.append;
import static dev.skep.tests.rig.RestBodies.commit;
import static dev.skep.tests.rig.RestBodies.createNamespace;
import static dev.skep.tests.rig.RestBodies.createTable;
import static dev.skep.tests.rig.RestBodies.createView;
import static dev.skep.tests.rig.RestBodies.register;
import static dev.skep.tests.rig.RestBodies.rename;
import static dev.skep.tests.rig.RestBodies.setProperty;
import static dev.skep.tests.rig.RestBodies.to;
import static dev.skep.tests.rig.RestBodies.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.rig.Audit;
import dev.skep.tests.rig.AuthorizedTest;
import dev.skep.tests.rig.Rest;
import dev.skep.tests.rig.Rest.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.Table;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Grants hold on every route, and no path that a client chooses leads around them. */
@Tag("derby")
class RestRightsIT extends AuthorizedTest {
  @RegisterExtension final Audit audit = new Audit();

  private String tables;
  private String bobsDb;
  private String bobsTables;
  private Rest asAlice;
  private Rest asBob;
  private Rest asRoot;
  private String secret;

  @BeforeEach
  void createAlicesTable() throws Exception {
    asAlice = rest("alice");
    asBob = rest(bobsName);
    asRoot = rest("root");
    tables = "/namespaces/" + db + "/tables";
    bobsDb = createDatabase(db + "_bob", bobsName);
    bobsTables = "/namespaces/" + bobsDb + "/tables";
    secret = asAlice.post(tables, createTable("t")).expect(200).text("/metadata-location");
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> inside = Files.walk(warehouse());
        Stream<Path> outside = Files.walk(elsewhere)) {
      return Stream.concat(inside, outside).sorted().toList();
    }
  }

  /** A valid body for each route that takes one. */
  private Map<String, String> bodies(String view) {
    return Map.ofEntries(
        Map.entry("/namespaces", createNamespace("new_one")),
        Map.entry("/namespaces/{namespace}/properties", "{\"updates\": {\"k\": \"v\"}}"),
        Map.entry("/namespaces/{namespace}/tables", createTable("u")),
        Map.entry("/namespaces/{namespace}/tables/{table}", setProperty("k", "v")),
        Map.entry("/namespaces/{namespace}/tables/{table}/metrics", "{}"),
        Map.entry("/namespaces/{namespace}/register", register("u", secret)),
        Map.entry("/namespaces/{namespace}/views", createView(db, "u")),
        Map.entry("/namespaces/{namespace}/views/{view}", setProperty("k", "v")),
        Map.entry("/namespaces/{namespace}/register-view", register("u", view)),
        Map.entry("/tables/rename", rename(db, "t", "u")),
        Map.entry("/views/rename", rename(db, "v", "u")),
        Map.entry("/transactions/commit", transaction(to(db, "t", setProperty("k", "v")))));
  }

  @Test
  void aListHasWhatTheCallerOwnsOrHasBeenGrantedByNow() throws Exception {
    List.of("u", "v").forEach(name -> asAlice.post(tables, createTable(name)).expect(200));
    assertThat(listed(asAlice)).containsExactly("t", "u", "v");
    assertThat(listed(asBob)).isEmpty();

    grantBob("SELECT", on(root.getTable(db, "v")));
    assertThat(listed(asBob)).containsExactly("v");
    Table given = root.getTable(db, "u");
    given.setOwner(bobsName);
    root.alter(given);
    assertThat(listed(asBob)).containsExactly("u", "v");
    grantBob("SELECT", on(db));
    assertThat(listed(asBob)).containsExactly("t", "u", "v");
  }

  private List<String> listed(Rest caller) {
    return caller.get(tables).expect(200).json().findValuesAsText("name");
  }

  @Test
  void everyRouteNeedsAUserAndShowsAStrangerNoTable() throws Exception {
    String views = "/namespaces/" + db + "/views";
    Map<String, String> bodies =
        bodies(asAlice.post(views, createView(db, "v")).expect(200).text("/metadata-location"));
    List<Path> before = files();
    List<String> routes = new ArrayList<>(List.of("GET /config"));
    asBob
        .get("/config")
        .json()
        .get("endpoints")
        .forEach(endpoint -> routes.add(endpoint.asText().replace("/v1/{prefix}", "")));
    List<String> open = new ArrayList<>();

    for (String route : routes) {
      String[] parts = route.split(" ", -1);
      String path =
          parts[1].replace("{namespace}", db).replace("{table}", "t").replace("{view}", "v");
      assertThat(!parts[0].equals("POST") || bodies.containsKey(parts[1]))
          .as("a body for %s", route)
          .isTrue();
      byte[] body = (parts[0].equals("POST") ? bodies.get(parts[1]) : "").getBytes(UTF_8);
      assertThat(rest(null).send(parts[0], path, body).status()).as(route).isIn(401, 403);

      int lines = audit.lines().size();
      Reply reply = asBob.send(parts[0], path, body);
      if (reply.status() == 403) {
        assertThat(audit.lines()).as(route).hasSize(lines + 1);
        assertThat(audit.lines().get(lines)).contains(bobsName, "call=rest_", "outcome=denied");
      } else {
        assertThat(reply.status()).as("%s", reply).isIn(200, 204);
        assertThat(reply.body()).doesNotContain("\"t\"", "\"v\"");
        open.add(route);
      }
    }

    assertThat(routes).hasSizeGreaterThanOrEqualTo(25);
    // As through Thrift, everyone sees databases, and lists leave out what the caller may not see.
    assertThat(open)
        .containsExactlyInAnyOrder(
            "GET /config",
            "GET /namespaces",
            "GET /namespaces/{namespace}",
            "HEAD /namespaces/{namespace}",
            "GET /namespaces/{namespace}/tables",
            "GET /namespaces/{namespace}/views");
    assertThat(files()).isEqualTo(before);
    assertThat(root.get_all_tables(db)).containsExactly("t", "v");
  }

  @Test
  void aGrantThroughThriftCountsAtOnceAndAllowsOnlyWhatItDoesThere() throws Exception {
    HiveObjectRef table = on(root.getTable(db, "t"));
    grantBob("SELECT", table);
    Reply loaded = asBob.get(tables + "/t").expect(200);
    assertThat(asBob.get(tables).text("/identifiers/0/name")).isEqualTo("t");
    asBob.post(tables + "/t", append(loaded, 1)).error(403);

    grantBob("INSERT", table);
    String tag = asBob.post(tables + "/t", append(loaded, 1)).expect(200).header("ETag");
    List<Path> before = files();
    String schema = SCHEMA.replace("\"name\": \"name\"", "\"name\": \"title\"");
    for (String update :
        List.of(
            "{\"action\": \"add-schema\", \"schema\": %s}, {\"action\": \"set-current-schema\", \"schema-id\": -1}"
                .formatted(schema),
            "{\"action\": \"set-properties\", \"updates\": {\"write.data.path\": \"/d\"}}",
            "{\"action\": \"set-location\", \"location\": \"file:%s/x\"}".formatted(warehouse()),
            "{\"action\": \"set-properties\", \"updates\": {\"gc.enabled\": \"true\"}}")) {
      assertThat(asBob.post(tables + "/t", commit("", update)).error(403)).contains("needs ALTER");
    }
    asBob.delete(tables + "/t?purgeRequested=true").error(403);
    assertThat(files()).isEqualTo(before);
    assertThat(root.getTable(db, "t").getOwner()).isEqualTo("alice");

    root.revoke_privileges(bag(privilege("SELECT,INSERT", table, bobsName)));
    asBob.with("If-None-Match", tag).get(tables + "/t").error(403);
  }

  @Test
  void aTransactionWithOneForbiddenTableChangesNone() throws Exception {
    String before = asBob.post(bobsTables, createTable("own")).text("/metadata-location");
    String change = setProperty("k", "v");

    asBob
        .post("/transactions/commit", transaction(to(bobsDb, "own", change), to(db, "t", change)))
        .error(403);

    assertThat(asBob.get(bobsTables + "/own").text("/metadata-location")).isEqualTo(before);
  }

  @Test
  void theServerWritesNoFileWhereTheCallerHasNoRight() throws Exception {
    asBob.post(bobsTables, createTable("own")).expect(200);
    List<Path> before = files();
    Path alices = warehouse().resolve(db + ".db");

    for (Path place : List.of(alices.resolve("t"), alices.resolve("free"), elsewhere)) {
      for (String member :
          List.of(
              "\"location\": \"file:%s\"",
              "\"location\": \"file:%s\", \"stage-create\": true",
              "\"properties\": {\"write.metadata.path\": \"file:%s\"}")) {
        asBob.post(bobsTables, createTable("u", member.formatted(place))).error(403);
      }
      asBob.post(bobsTables + "/own", setProperty("write.metadata.path", "" + place)).error(403);
    }

    assertThat(files()).isEqualTo(before);
  }

  /** Ways to name Alice's metadata, and a copy of it that belongs to no database. */
  private List<String> forbiddenPointers() throws IOException {
    Path file = directory(secret);
    Path bobs = Files.createDirectories(warehouse().resolve(bobsDb + ".db/links"));
    return Stream.of(
            secret,
            file,
            "FILE://" + file,
            file.toString().replace("/metadata/", "//metadata/"),
            Files.createSymbolicLink(bobs.resolve("a.metadata.json"), file),
            Files.createSymbolicLink(bobs.resolve("dir"), file.getParent())
                .resolve(file.getFileName()),
            Files.copy(file, warehouse().resolve(db + ".db/dropped.metadata.json")),
            Files.copy(file, elsewhere.resolve("copy.metadata.json")))
        .map(Object::toString)
        .toList();
  }

  @Test
  void registerReachesNoFileOfAnother() throws Exception {
    String register = "/namespaces/" + bobsDb + "/register";
    for (String pointer : forbiddenPointers()) {
      asBob.post(register, register("u", pointer)).error(403);
    }
    // Nor does it tell which files exist.
    asBob.post(register, register("u", secret + "x")).error(403);
    String dots = "%s/%s.db/../%s.db/t/metadata/%s";
    asBob
        .post(
            register,
            register("u", dots.formatted(warehouse(), bobsDb, db, directory(secret).getFileName())))
        .error(400);
    // Reading a table is not enough to make it one's own.
    grantBob("SELECT", on(db));
    asBob.post(register, register("u", secret)).error(403);
    // Nor is a copy of its metadata, which still has its location.
    Path copy = Files.copy(directory(secret), warehouse().resolve(bobsDb + ".db/c.metadata.json"));
    asBob.post(register, register("u", copy.toString())).error(403);
    assertThat(root.get_all_tables(bobsDb)).isEmpty();
  }

  @Test
  void aUserRegistersWhatItHasDropped() throws Exception {
    asAlice.delete(tables + "/t").expect(204);

    asAlice.post("/namespaces/" + db + "/register", register("back", secret)).expect(200);

    assertThat(asAlice.get(tables + "/back").text("/metadata-location")).isEqualTo(secret);
  }

  @Test
  void aPointerThatThriftHasStoredIsCheckedAtLoadAndPurge() throws Exception {
    asBob.post(bobsTables, createTable("own")).expect(200);
    for (String pointer : forbiddenPointers()) {
      Table row = root.getTable(bobsDb, "own");
      root.alter_table(bobsDb, "own", with(row, "metadata_location", pointer));
      // An admin's load puts it in the cache.
      asRoot.get(bobsTables + "/own").expect(200);
      List<Path> before = files();

      assertThat(asBob.get(bobsTables + "/own").error(403)).contains("does not open");
      asBob.post(bobsTables + "/own", setProperty("k", "v")).error(403);
      asBob.delete(bobsTables + "/own?purgeRequested=true").error(403);

      assertThat(files()).isEqualTo(before);
    }
    asBob.delete(bobsTables + "/own").expect(204);
  }

  @Test
  void anExternalTableOutsideTheDatabasesGivesNoAccessThere() throws Exception {
    Path file = Files.copy(directory(secret), elsewhere.resolve("copy.metadata.json"));
    Table row = at(external(table(bobsDb, "far")), elsewhere);
    bob.create_table(with(with(row, "table_type", "iceberg"), "metadata_location", "" + file));

    assertThat(asBob.get(bobsTables + "/far").error(403)).contains("allowed.locations");
    asBob.delete(bobsTables + "/far?purgeRequested=true").error(403);

    assertThat(file).exists();
  }

  @Test
  void aReaderFollowsATableIntoAnotherDatabase() throws Exception {
    String other = createDatabase(db + "_more", "alice");
    String move = rename(db, "t", "u").replaceFirst("(destination.*)" + db, "$1" + other);
    asAlice.post("/tables/rename", move).expect(204);
    grantBob("SELECT", on(other));

    assertThat(asBob.get("/namespaces/" + other + "/tables/u").text("/metadata-location"))
        .isEqualTo(secret);
  }

  @Test
  void aChangeIsAuditedWithItsTable() {
    asAlice.post(tables + "/t", setProperty("password", "hunter2")).expect(200);

    assertThat(audit.lines())
        .last(InstanceOfAssertFactories.STRING)
        .isEqualTo(
            "user=\"alice\" verified=false address=127.0.0.1 call=rest_commit_table outcome=done"
                + " table=\"hive.%s.t\"",
            db);
  }

  @Test
  void aReaderLoadsATableThatSharesItsDirectoryWithOneThatItMayNotSee() throws Exception {
    asAlice.post("/namespaces/" + db + "/register", register("twin", secret)).expect(200);
    grantBob("SELECT", on(root.getTable(db, "twin")));

    asBob.get(tables + "/twin").expect(200);
    asBob.get(tables + "/t").error(403);
  }
}

package dev.skep.tests;

import static dev.skep.tests.rig.Fixtures.table;
import static dev.skep.tests.rig.RestBodies.append;
import static dev.skep.tests.rig.RestBodies.commit;
import static dev.skep.tests.rig.RestBodies.createNamespace;
import static dev.skep.tests.rig.RestBodies.createTable;
import static dev.skep.tests.rig.RestBodies.createView;
import static dev.skep.tests.rig.RestBodies.rename;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.tests.rig.Fixtures;
import dev.skep.tests.rig.Rest.Reply;
import dev.skep.tests.rig.RestServerTest;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads with {@code ETag}, lists in pages, and the choice of a catalog by {@code warehouse}. */
class RestReadsIT extends RestServerTest {
  private Reply loadUnless(String tag, String path) {
    return otherRest.with("If-None-Match", tag).get(tables + path);
  }

  @Test
  void aTagHoldsOnEveryServerUntilEitherDoorCommits() throws Exception {
    Reply created = create("t");
    Reply unchanged = loadUnless(created.header("ETag"), "/t").expect(304);
    assertThat(unchanged.body()).isEmpty();
    assertThat(unchanged.header("ETag")).isEqualTo(created.header("ETag"));

    String appended = rest.post(tables + "/t", append(created, 1)).header("ETag");
    assertThat(loadUnless(created.header("ETag"), "/t").expect(200).header("ETag"))
        .isEqualTo(appended);
    loadUnless(appended, "/t").expect(304);

    thriftWriter("t").prepareAppend(2).swap();
    Reply reloaded = rest.with("If-None-Match", appended).get(tables + "/t").expect(200);
    assertThat(reloaded.text("/metadata/current-snapshot-id")).isEqualTo("2");
  }

  @Test
  void aTagMatchesInAListAndWhenAProxyHasWeakenedIt() {
    String tag = create("t").header("ETag");
    assertThat(tag).matches("(W/)?\"[^\"]+\"");

    loadUnless("\"other\", " + tag, "/t").expect(304);
    loadUnless("W/" + tag.replace("W/", ""), "/t").expect(304);
    loadUnless("*", "/t").expect(304);
    loadUnless("\"other\"", "/t").expect(200);
  }

  @Test
  void aTagDoesNotHideADropOrANewTableOfThatName() {
    String tag = create("t").header("ETag");
    loadUnless(tag, "/t").expect(304);

    rest.delete(tables + "/t").expect(204);
    loadUnless(tag, "/t").error(404, "NoSuchTableException");
    create("t");
    loadUnless(tag, "/t").expect(200);
  }

  @Test
  void aLoadOfOnlyTheReferencedSnapshotsHasItsOwnTag() {
    rest.post(tables + "/t", append(rest.post(tables + "/t", append(create("t"), 1)), 2));
    Reply refs = otherRest.get(tables + "/t?snapshots=refs").expect(200);
    assertThat(refs.json().at("/metadata/snapshots").findValuesAsText("snapshot-id"))
        .containsExactly("2");

    loadUnless(refs.header("ETag"), "/t?snapshots=refs").expect(304);
    Reply all = loadUnless(refs.header("ETag"), "/t?snapshots=all").expect(200);
    assertThat(all.json().at("/metadata/snapshots")).hasSize(2);
    loadUnless(all.header("ETag"), "/t").expect(304);
    loadUnless(all.header("ETag"), "/t?snapshots=refs").expect(200);
  }

  @Test
  void aCommitWithoutUpdatesWritesNothing() throws Exception {
    String tag = create("t").header("ETag");
    List<Object> before = state();

    assertThat(rest.post(tables + "/t", commit("", "")).expect(200).header("ETag")).isEqualTo(tag);
    assertThat(state()).isEqualTo(before);
  }

  /** A kind of thing that is listed. */
  private enum Kind {
    NAMESPACES,
    TABLES,
    VIEWS
  }

  private String list(Kind kind) {
    return switch (kind) {
      case NAMESPACES -> "/namespaces";
      case TABLES -> tables;
      case VIEWS -> views;
    };
  }

  private void add(Kind kind, String name) {
    String body =
        switch (kind) {
          case NAMESPACES -> createNamespace(name);
          case TABLES -> createTable(name);
          case VIEWS -> createView(db, name);
        };
    rest.post(list(kind), body).expect(200);
  }

  private static List<String> names(Reply page) {
    List<String> names = new ArrayList<>(page.expect(200).json().findValuesAsText("name"));
    page.json().path("namespaces").forEach(levels -> names.add(levels.get(0).asText()));
    return names;
  }

  @ParameterizedTest
  @EnumSource
  void pagesHaveEachLastingNameOnceWhileOthersComeAndGo(Kind kind) {
    List<String> lasting = List.of("b", "c", "d", "e", "f").stream().map(n -> db + n).toList();
    lasting.forEach(name -> add(kind, name));
    List<String> seen = new ArrayList<>();
    int size = kind == Kind.NAMESPACES ? 1 + names(rest.get("/namespaces")).size() / 6 : 2;

    String token = "";
    for (int page = 0; token != null; page++) {
      String query =
          "?pageSize=%s&pageToken=%s"
              .formatted(size, URLEncoder.encode(token, StandardCharsets.UTF_8));
      Reply reply = (page % 2 == 0 ? rest : otherRest).get(list(kind) + query);
      assertThat(names(reply)).hasSizeLessThanOrEqualTo(size);
      seen.addAll(names(reply));
      token = reply.json().path("next-page-token").textValue();
      // Both come before every page but the first, so each would shift an offset.
      if (page % 2 == 0) {
        add(kind, "a" + db + page);
      } else {
        rest.delete(list(kind) + "/a" + db + (page - 1)).expect(204);
      }
    }
    assertThat(seen).doesNotHaveDuplicates().containsAll(lasting);
  }

  @Test
  void aPageGoesOnAfterItsLastNameWasDropped() {
    List.of("a", "b", "c").forEach(this::create);
    Reply page = rest.get(tables + "?pageToken=&pageSize=1");
    rest.delete(tables + "/a").expect(204);

    Reply last = otherRest.get(tables + "?pageSize=2&pageToken=" + page.text("/next-page-token"));
    assertThat(names(last)).containsExactly("b", "c");
    assertThat(last.json().path("next-page-token").textValue()).isNull();
  }

  @Test
  void withoutATokenAListIsWholeAndHasOnlyItsKind() throws Exception {
    List.of("a", "c").forEach(this::create);
    second.create(table(db, "b"));
    add(Kind.VIEWS, "v");
    second.alter(Fixtures.with(second.getTable(db, "c"), "table_type", "iceberg"));

    Reply whole = rest.get(tables + "?pageSize=1");
    assertThat(names(whole)).containsExactly("a", "c");
    assertThat(whole.json().path("next-page-token").textValue()).isNull();
    assertThat(names(rest.get(views))).containsExactly("v");
  }

  @Test
  void aListFollowsEachChangeOfAFormatOrANameOnAnotherServer() throws Exception {
    assertThat(names(rest.get(tables))).isEmpty();
    create("a");
    Table plain = second.create(table(db, "b"));
    assertThat(names(rest.get(tables))).containsExactly("a");

    second.alter(Fixtures.with(plain, "table_type", "ICEBERG"));
    assertThat(names(rest.get(tables))).containsExactly("a", "b");
    second.alter(Fixtures.with(plain, "table_type", "PAIMON"));
    assertThat(names(rest.get(tables))).containsExactly("a");
    otherRest.post("/tables/rename", rename(db, "a", "c")).expect(204);
    assertThat(names(rest.get(tables))).containsExactly("c");
    second.drop_table(db, "b", false);
    second.drop_table(db, "c", false);
    assertThat(names(rest.get(tables))).isEmpty();
    second.drop_database(db, true, true);
    rest.get(tables).error(404, "NoSuchNamespaceException");
  }

  /** What a client puts before every path, once it has asked for this warehouse. */
  private String prefix(String warehouse) {
    JsonNode config = rest.get("/config?warehouse=" + warehouse).expect(200).json();
    String prefix = config.at("/overrides/prefix").asText(config.at("/defaults/prefix").asText());
    return prefix.isEmpty() ? "" : "/" + prefix;
  }

  @ParameterizedTest
  @ValueSource(strings = {"lake", "namespaces", "tables", "config"})
  void aWarehouseIsACatalogWithTablesOfItsOwn(String catalog) throws Exception {
    first.create_catalog(new CreateCatalogRequest(catalogAt(catalog)));
    String there = prefix(catalog.toUpperCase(Locale.ROOT));
    String uuid = create("t").text("/metadata/table-uuid");

    rest.get(there + tables + "/t").error(404);
    rest.post(there + "/namespaces", createNamespace(db)).expect(200);
    Reply created = rest.post(there + tables, createTable("t")).expect(200);
    assertThat(created.text("/metadata/location")).startsWith("file:" + elsewhere);
    rest.post(there + tables + "/t", append(created, 1)).expect(200);
    rest.post(there + "/tables/rename", rename(db, "t", "u")).expect(204);

    assertThat(second.get_all_tables("@" + catalog + "#" + db)).containsExactly("u");
    assertThat(snapshots("t")).isEmpty();
    assertThat(rest.get(prefix("hive") + tables + "/t").text("/metadata/table-uuid"))
        .isEqualTo(uuid);
  }

  private Catalog catalogAt(String name) {
    Catalog catalog = new Catalog();
    catalog.setName(name);
    catalog.setLocationUri("file:" + elsewhere);
    return catalog;
  }

  @ParameterizedTest
  @ValueSource(strings = {"nowhere", "file:/data/warehouse"})
  void aWarehouseThatIsNoCatalogIsRefused(String warehouse) {
    assertThat(rest.get("/config?warehouse=" + warehouse).error(404)).contains(warehouse);
  }

  @Test
  void onlyTheReferencedSnapshotsComeAlsoIfAnOlderOneHasStatistics() {
    Reply one = rest.post(tables + "/t", append(create("t"), 1)).expect(200);
    String statistics =
        """
        {"action": "set-statistics", "statistics": {"snapshot-id": 1, "statistics-path": "/s.puffin",
          "file-size-in-bytes": 9, "file-footer-size-in-bytes": 1, "blob-metadata": []}}\
        """;
    rest.post(tables + "/t", commit("", statistics)).expect(200);
    rest.post(tables + "/t", append(one, 2)).expect(200);

    Reply loaded = rest.get(tables + "/t?snapshots=refs").expect(200);

    assertThat(loaded.json().at("/metadata/snapshots").findValuesAsText("snapshot-id"))
        .containsExactly("2");
  }
}

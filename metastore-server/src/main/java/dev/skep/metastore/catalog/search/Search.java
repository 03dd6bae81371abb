package dev.skep.metastore.catalog.search;

import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.Sight;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.messages.SearchRequest;
import dev.skep.metastore.messages.SearchResult;
import dev.skep.metastore.messages.SearchResult.Kind;
import dev.skep.metastore.messages.SearchResult.Match;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.format.TableHead;
import dev.skep.metastore.store.rows.SurveyRows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * Searches the whole metastore. The cached texts choose the tables with the best matches, and only
 * those are then read.
 */
public final class Search {
  private static final int DEFAULT_LIMIT = 100;
  private static final int HIGHEST_LIMIT = 10_000;
  private static final int LONGEST_TEXT = 1000;

  /** A database or a table with its rank. A database has an empty name for its table. */
  private record Place(int rank, DatabaseName database, String table) {}

  private record Candidate(Place place, long tableId) {}

  /** Within a place, the object itself is number 0, and its columns follow. */
  private record Hit(Place place, int number, Match match) {}

  private static final Comparator<Place> BEST_FIRST =
      Comparator.comparingInt(Place::rank)
          .thenComparing(place -> !place.table().isEmpty())
          .thenComparing(place -> place.database().catalog())
          .thenComparing(place -> place.database().database())
          .thenComparing(Place::table);

  private static final Comparator<Hit> BEST_HIT_FIRST =
      Comparator.comparing(Hit::place, BEST_FIRST).thenComparingInt(Hit::number);

  private final Store store;
  private final Digests digests;

  public Search(Store store, Digests digests) {
    this.store = store;
    this.digests = digests;
  }

  /** Refuses a text or a limit that no search takes. */
  public static void check(SearchRequest request) {
    text(request);
    limit(request);
  }

  /** Tables that the caller may not see count for nothing, also against the limit. */
  public SearchResult find(RequestContext context, SearchRequest request) {
    Query query = new Query(text(request));
    int limit = limit(request);
    String catalog = request.catalog() == null ? null : Names.catalog(request.catalog());
    context.note("catalog", catalog);
    if (catalog != null && store.read(rows -> rows.catalogs().find(catalog)).isEmpty()) {
      throw NotFound.catalog(NO_SUCH_OBJECT, catalog);
    }
    List<StoredDatabase> databases =
        store.read(rows -> rows.survey().databases()).stream()
            .filter(database -> catalog == null || database.name().catalog().equals(catalog))
            .toList();
    Sight sight = store.read(rows -> Sight.of(context, rows, databases));

    // One more than the limit shows whether the list is cut.
    Best<Hit> hits = new Best<>(limit + 1, BEST_HIT_FIRST);
    Texts texts = new Texts();
    for (StoredDatabase database : databases) {
      Matches matches = new Matches(query, Kind.DATABASE, database.name(), null);
      texts.of(database.definition(), matches);
      matches.hits(limit).forEach(hits::offer);
    }
    List<Long> ids = bestTables(query, catalog, databases, sight, limit + 1);
    for (List<Long> batch : Lazy.batches(ids, SurveyRows.BATCH)) {
      Function<SurveyRows.Definition, List<Hit>> match =
          row -> sight.sees(row.head()) ? hits(query, texts, row.table(), limit + 1) : List.of();
      store
          .read(rows -> rows.survey().definitions(batch, match))
          .forEach(ofTable -> ofTable.forEach(hits::offer));
    }
    List<Hit> found = hits.inOrder();
    return new SearchResult(
        found.stream().limit(limit).map(Hit::match).toList(), found.size() > limit);
  }

  /** The best so many matches are all in the best so many tables. */
  private List<Long> bestTables(
      Query query,
      @Nullable String catalog,
      List<StoredDatabase> databases,
      Sight sight,
      int count) {
    Map<Long, DatabaseName> names =
        databases.stream().collect(toMap(database -> database.id, StoredDatabase::name));
    Best<Candidate> best = new Best<>(count, Comparator.comparing(Candidate::place, BEST_FIRST));
    digests.forEach(
        catalog,
        sight,
        (text, partitions) -> {
          TableHead table = text.table;
          DatabaseName database = names.get(table.databaseId());
          if (database != null) {
            int rank =
                Math.min(query.rank(text), query.rankQualified(database.database(), table.name()));
            if (rank != Query.NO_MATCH) {
              best.offer(new Candidate(new Place(rank, database, table.name()), table.id()));
            }
          }
        });
    return best.inOrder().stream().map(Candidate::tableId).toList();
  }

  private static List<Hit> hits(Query query, Texts texts, Table table, int most) {
    TableName name = StoredTable.nameOf(table);
    Kind kind = TableKinds.isView(table) ? Kind.VIEW : Kind.TABLE;
    Matches matches = new Matches(query, kind, name.database(), name.table());
    texts.of(table, matches);
    String database = name.database().database();
    matches.offer(
        query.rankQualified(database, name.table()),
        Section.NAME,
        null,
        database + "." + name.table());
    return matches.hits(most);
  }

  /** The best match of one database or table, and of each of its columns. */
  private static final class Matches implements Texts.Visitor {
    private final Query query;
    private final Kind kind;
    private final DatabaseName database;
    private final @Nullable String table;
    private final Map<Optional<String>, Hit> byColumn = new HashMap<>();

    Matches(Query query, Kind kind, DatabaseName database, @Nullable String table) {
      this.query = query;
      this.kind = kind;
      this.database = database;
      this.table = table;
    }

    @Override
    public void visit(Section section, @Nullable String column, String text) {
      offer(query.rank(section, text), section, column, text);
    }

    void offer(int rank, Section section, @Nullable String column, String text) {
      Hit before = byColumn.get(Optional.ofNullable(column));
      if (rank < (before == null ? Query.NO_MATCH : before.place().rank())) {
        byColumn.put(
            Optional.ofNullable(column),
            new Hit(
                new Place(rank, database, requireNonNullElse(table, "")),
                column == null ? 0 : before == null ? byColumn.size() + 1 : before.number(),
                new Match(
                    column == null ? kind : Kind.COLUMN,
                    database.catalog(),
                    database.database(),
                    table,
                    column,
                    section.field,
                    query.excerpt(text))));
      }
    }

    List<Hit> hits(int most) {
      return byColumn.values().stream().sorted(BEST_HIT_FIRST).limit(most).toList();
    }
  }

  private static String text(SearchRequest request) {
    String text = request.text().strip();
    if (text.isEmpty() || text.length() > LONGEST_TEXT) {
      throw INVALID.because(
          "The text to search for is empty, or has over %s characters. Give a word or a part of one."
              .formatted(LONGEST_TEXT));
    }
    return text;
  }

  private static int limit(SearchRequest request) {
    int limit = requireNonNullElse(request.limit(), DEFAULT_LIMIT);
    if (limit < 1 || limit > HIGHEST_LIMIT) {
      throw INVALID.because(
          "A search cannot give %s matches. Give a limit from 1 to %s."
              .formatted(limit, HIGHEST_LIMIT));
    }
    return limit;
  }
}

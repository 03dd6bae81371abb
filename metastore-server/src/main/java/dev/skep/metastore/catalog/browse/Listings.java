package dev.skep.metastore.catalog.browse;

import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.Sight;
import dev.skep.metastore.catalog.describe.ColumnFigures;
import dev.skep.metastore.catalog.describe.Heading;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.catalog.rules.PartitionSelection;
import dev.skep.metastore.catalog.search.Digests;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Slice;
import dev.skep.metastore.model.Slice.Window;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.format.TableDigest;
import dev.skep.metastore.store.readers.PartitionReader;
import dev.skep.metastore.store.rows.PartitionIndex;
import dev.skep.metastore.store.rows.StatisticsRows;
import dev.skep.metastore.store.rows.TableRows;
import dev.skep.thrift.PartitionEscapes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a page from the cached names of tables or partitions, and reads the rows of that page
 * alone. What the caller may not see is neither listed nor counted.
 */
public final class Listings {
  /**
   * Which tables of a database.
   *
   * @param text a part of the name or of the owner's, in any case
   */
  public record TableChoice(boolean wantsViews, String text, Order order) {}

  /** By what tables are sorted, and then by name. An unknown figure is the lowest. */
  public enum Order {
    NAME,
    OWNER,
    ROWS,
    SIZE,
    CHANGED
  }

  /** A table in a list. */
  public record Line(Heading heading, Amount amount) {}

  /**
   * A page of a database's tables or views, and how many it has of each.
   *
   * @param isBehind whether a figure that is shown or sorted by is still to be added up
   */
  public record Tables(Slice<Line> page, int tables, int views, boolean isBehind) {}

  private record Figures(Map<String, Long> byName, boolean isBehind) {}

  private final Store store;
  private final Digests digests;
  private final PartitionSums sums;
  private final int partitionLimit;

  /** The limit is that of partitions in one request, and negative for none. */
  public Listings(Store store, Digests digests, PartitionSums sums, int partitionLimit) {
    this.store = store;
    this.digests = digests;
    this.sums = sums;
    this.partitionLimit = partitionLimit;
  }

  public Slice<StoredDatabase> databases(
      RequestContext context, String catalog, String text, Window window) {
    List<String> all = store.read(rows -> rows.databases().names(catalog));
    Slice<String> names = window.of(Lazy.filter(all, containing(text)));
    return names.with(
        names.items().stream()
            .flatMap(name -> store.databases().find(new DatabaseName(catalog, name)).stream())
            .toList());
  }

  public Tables tables(
      RequestContext context, StoredDatabase database, TableChoice choice, Window window) {
    List<TableMeta> all = store.databases().tables(database.name()).orElse(List.of());
    List<TableMeta> seen =
        context.isRestricted()
            ? Lazy.filter(
                all,
                store.read(rows -> Sight.of(context, rows, List.of(database)).in(rows, database)))
            : all;
    List<TableMeta> ofKind = Lazy.filter(seen, table -> isView(table) == choice.wantsViews());
    Predicate<String> matches = containing(choice.text());
    List<TableMeta> chosen =
        new ArrayList<>(
            Lazy.filter(
                ofKind, table -> matches.test(table.getTableName()) || matches.test(owner(table))));
    boolean isBehind = false;
    if (choice.order() == Order.OWNER) {
      chosen.sort(Comparator.comparing(Listings::owner, String.CASE_INSENSITIVE_ORDER));
    } else if (choice.order() != Order.NAME) {
      Figures figures = figures(context, database, choice.order());
      isBehind = figures.isBehind();
      chosen.sort(
          Comparator.comparingLong(
              table -> figures.byName().getOrDefault(table.getTableName(), -1L)));
    }
    Slice<String> names = window.of(chosen).map(TableMeta::getTableName);
    List<StoredTable> tables =
        context.readable(store.tables().find(database.name(), names.items())).stream()
            .sorted(Comparator.comparing(table -> names.items().indexOf(table.name().table())))
            .toList();
    int views = choice.wantsViews() ? ofKind.size() : seen.size() - ofKind.size();
    List<Line> lines = lines(tables);
    isBehind |= lines.stream().anyMatch(line -> line.amount().isBehind());
    return new Tables(names.with(lines), seen.size() - views, views, isBehind);
  }

  private Figures figures(RequestContext context, StoredDatabase database, Order order) {
    Map<String, Long> figures = new HashMap<>();
    Map<Long, Long> stamps = new HashMap<>();
    Map<Long, String> names = new HashMap<>();
    digests.forEach(
        database.name().catalog(),
        store.read(rows -> Sight.of(context, rows, List.of(database))),
        (digest, partitions) -> {
          TableDigest.Outline outline = digest.outline;
          if (digest.table.databaseId() != database.id) {
            return;
          }
          if (order == Order.CHANGED) {
            figures.put(digest.table.name(), outline.changedAt());
          } else if (outline.isPartitioned() && outline.bytes() < 0) {
            stamps.put(digest.table.id(), partitions);
            names.put(digest.table.id(), digest.table.name());
          } else {
            figures.put(
                digest.table.name(), order == Order.ROWS ? outline.rows() : outline.bytes());
          }
        });
    Map<Long, Amount> summed = sums.of(stamps);
    summed.forEach(
        (id, amount) ->
            figures.put(
                requireNonNull(names.get(id)),
                requireNonNullElse(order == Order.ROWS ? amount.rows() : amount.bytes(), -1L)));
    return new Figures(figures, summed.values().stream().anyMatch(Amount::isBehind));
  }

  private List<Line> lines(List<StoredTable> tables) {
    Map<Long, Heading> headings = new LinkedHashMap<>();
    tables.forEach(table -> headings.put(table.id(), Heading.of(table.definition())));
    Set<Long> unsized =
        headings.entrySet().stream()
            .filter(
                table ->
                    table.getValue().isPartitioned() && table.getValue().size().bytes() == null)
            .map(Map.Entry::getKey)
            .collect(toSet());
    Map<Long, Amount> summed =
        unsized.isEmpty()
            ? Map.of()
            : sums.of(store.read(rows -> rows.survey().partitionStamps(unsized)));
    List<Line> lines = new ArrayList<>();
    headings.forEach(
        (id, heading) -> {
          Amount own =
              new Amount(heading.size().rows(), heading.size().bytes(), Amount.State.WHOLE);
          lines.add(new Line(heading, summed.getOrDefault(id, own)));
        });
    return lines;
  }

  private static boolean isView(TableMeta table) {
    return table.getTableType().endsWith("_VIEW");
  }

  private static String owner(TableMeta table) {
    return requireNonNullElse(table.getOwnerName(), "");
  }

  /**
   * A page of partitions, in the order of their names.
   *
   * @param text a part of the name or of a value, in any case
   * @param condition a filter as Thrift's clients write it
   */
  public Slice<StoredPartition> partitions(
      RequestContext context, TableName name, String text, String condition, Window wanted) {
    TableRows.Version current =
        context.read(store.tables(), name).orElseThrow(() -> NotFound.table(NO_SUCH_OBJECT, name));
    int size = partitionLimit > 0 ? Math.min(partitionLimit, wanted.size()) : wanted.size();
    Window window = new Window(wanted.page(), size, wanted.isReversed());
    PartitionSelection selection =
        condition.isBlank() ? PartitionSelection.ALL : PartitionSelection.ofFilter(condition);
    Predicate<String> matches = containing(text);
    // The choice is made again if the table changes meanwhile.
    AtomicReference<Slice<PartitionIndex.Entry>> chosen = new AtomicReference<>();
    PartitionReader.Found found =
        store
            .partitions()
            .select(
                current,
                indexed -> {
                  List<PartitionIndex.Entry> all = selection.from(indexed);
                  Slice<PartitionIndex.Entry> page =
                      window.of(
                          text.isBlank()
                              ? all
                              : Lazy.filter(all, entry -> isIn(entry.name(), matches)));
                  chosen.set(page);
                  return inOrder(page.items(), window);
                })
            .orElseThrow(() -> NotFound.table(NO_SUCH_OBJECT, name));
    return requireNonNull(chosen.get()).with(inOrder(found.partitions(), window));
  }

  private static boolean isIn(String partition, Predicate<String> matches) {
    return matches.test(partition)
        || (partition.indexOf('%') >= 0 && matches.test(PartitionEscapes.unescape(partition)));
  }

  private static <T> List<T> inOrder(List<T> items, Window window) {
    List<T> copy = new ArrayList<>(items);
    if (window.isReversed()) {
      Collections.reverse(copy);
    }
    return copy;
  }

  /** The column statistics of all engines, for a table or for one of its partitions. */
  public List<ColumnFigures> statistics(
      RequestContext context, StoredTable table, @Nullable StoredPartition partition) {
    context.read(table);
    long owner = partition == null ? StatisticsRows.OF_TABLE : partition.id();
    Map<String, String> parameters =
        partition == null ? table.definition().getParameters() : partition.bare().getParameters();
    return ColumnFigures.of(
        store.read(rows -> rows.statistics(table).ofAllEngines(owner)),
        requireNonNullElse(parameters, Map.of()));
  }

  /** Tests for a text in any case. */
  public static Predicate<String> containing(String text) {
    String wanted = text.strip().toLowerCase(Locale.ROOT);
    return candidate -> wanted.isEmpty() || candidate.toLowerCase(Locale.ROOT).contains(wanted);
  }
}

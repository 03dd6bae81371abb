package dev.skep.metastore.catalog.operations;

import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Refusal.Kind.INVALID_OPERATION;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static dev.skep.metastore.model.Refusal.Kind.UNKNOWN_DATABASE;
import static dev.skep.metastore.model.Refusal.Kind.UNKNOWN_TABLE;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.avro.AvroColumns;
import dev.skep.metastore.catalog.filter.Filters;
import dev.skep.metastore.catalog.filter.Wildcard;
import dev.skep.metastore.catalog.rules.NotFound;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Names;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.model.TableTypes;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.Checked;
import dev.skep.metastore.store.rows.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.jspecify.annotations.Nullable;

/** Finds and lists tables. A list leaves out those that the caller may not see. */
public final class TableQueries {
  private static final int BATCH = 512;
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9_]+");

  private final Store store;
  private final Databases databases;
  private final AvroColumns avro;

  public TableQueries(Store store, Databases databases, AvroColumns avro) {
    this.avro = avro;
    this.store = store;
    this.databases = databases;
  }

  public StoredTable get(RequestContext context, TableName name) {
    return context
        .read(store.tables(), name)
        .orElseThrow(() -> NotFound.table(NO_SUCH_OBJECT, name))
        .table();
  }

  /** Those of the named or matching tables that exist. With both, a table must satisfy both. */
  public List<StoredTable> getAll(
      RequestContext context,
      DatabaseName database,
      @Nullable List<String> names,
      @Nullable String pattern) {
    if (names == null && pattern == null) {
      throw INVALID
          .because("The request asks for null tables. Give a list of names, or a pattern.")
          .as(INVALID_OPERATION);
    }
    // Hive 4.0's client lists tables this way, and may give a pattern for the database too.
    if (names == null
        && database.database().contains("*")
        && store.databases().find(database).isEmpty()) {
      return databases.names(context, database.catalog(), database.database()).stream()
          .map(name -> new DatabaseName(database.catalog(), name))
          .flatMap(one -> find(context, one, names(context, one, pattern, List.of())).stream())
          .toList();
    }
    List<String> wanted =
        names == null || (names.isEmpty() && pattern != null)
            ? names(context, database, pattern, List.of())
            : names.stream()
                .map(name -> Names.normalize(name, "table"))
                .filter(Wildcard.ofNames(pattern))
                .toList();
    List<StoredTable> found = find(context, database, wanted);
    if (found.isEmpty()) {
      checkExists(database);
    }
    return found;
  }

  /** In order. No types means all of them. */
  public List<String> names(
      RequestContext context, DatabaseName database, @Nullable String pattern, List<String> types) {
    return Lazy.map(
        summaries(context, database, Wildcard.ofNames(pattern), types), TableMeta::getTableName);
  }

  public List<TableMeta> summaries(
      RequestContext context,
      String catalog,
      @Nullable String databasePattern,
      @Nullable String tablePattern,
      List<String> types) {
    Predicate<String> matches = Wildcard.ofNames(tablePattern);
    List<String> matching =
        databasePattern != null && PLAIN_NAME.matcher(databasePattern).matches()
            ? List.of(databasePattern)
            : databases.names(context, catalog, databasePattern);
    return Lazy.concat(
        matching.stream()
            .map(
                database -> summaries(context, new DatabaseName(catalog, database), matches, types))
            .toList());
  }

  private List<TableMeta> summaries(
      RequestContext context,
      DatabaseName database,
      Predicate<String> matches,
      List<String> types) {
    Checked<Optional<List<TableMeta>>> listing =
        context.within(database, grounds -> store.databases().tables(database, grounds));
    List<TableMeta> all =
        Lazy.filter(
            listing.found().orElse(List.of()),
            table ->
                matches.test(table.getTableName())
                    && (types.isEmpty() || types.contains(table.getTableType())));
    if (listing.isConfirmed() || all.isEmpty() || context.readsAllOf(database)) {
      return all;
    }
    Set<String> names = new HashSet<>();
    for (List<TableMeta> batch : Lazy.batches(all, BATCH)) {
      find(context, database, Lazy.map(batch, TableMeta::getTableName))
          .forEach(table -> names.add(table.name().table()));
    }
    return Lazy.filter(all, table -> names.contains(table.getTableName()));
  }

  private List<StoredTable> find(
      RequestContext context, DatabaseName database, List<String> names) {
    Checked<List<StoredTable>> read =
        context.within(database, grounds -> store.tables().find(database, names, grounds));
    return read.isConfirmed() ? read.found() : context.readable(read.found());
  }

  /** A negative maximum means all. */
  public List<String> namesByFilter(
      RequestContext context, DatabaseName database, @Nullable String filter, int max) {
    if (filter == null) {
      throw INVALID
          .because("The request lacks a filter. Give one; an empty one matches all.")
          .as(INVALID_OPERATION);
    }
    Predicate<Filters.Candidate> matches = Filters.onTables(filter);
    List<TableMeta> all = summaries(context, database, name -> true, List.of());
    List<String> names = new ArrayList<>();
    for (List<TableMeta> batch : Lazy.batches(all, BATCH)) {
      Map<String, StoredTable> loaded = new HashMap<>();
      for (TableMeta summary : batch) {
        Map<String, Table> decoded = new HashMap<>();
        Supplier<Optional<Table>> definition =
            () -> {
              if (loaded.isEmpty()) {
                store
                    .tables()
                    .find(database, Lazy.map(batch, TableMeta::getTableName))
                    .forEach(table -> loaded.put(table.name().table(), table));
              }
              return Optional.ofNullable(loaded.get(summary.getTableName()))
                  .map(
                      table ->
                          decoded.computeIfAbsent(
                              summary.getTableName(), name -> table.definition()));
            };
        if (matches.test(new Filters.Candidate(summary, definition))) {
          names.add(summary.getTableName());
        }
      }
    }
    return max < 0 || max >= names.size() ? names : names.subList(0, max);
  }

  /** The materialized views that queries may be rewritten to use. */
  public List<StoredTable> viewsForRewriting(RequestContext context, DatabaseName database) {
    return find(
            context,
            database,
            names(context, database, null, List.of(TableTypes.MATERIALIZED_VIEW)))
        .stream()
        .filter(view -> view.definition().isRewriteEnabled())
        .toList();
  }

  /** The columns of the table's Avro schema if it has one, and else the stored ones. */
  public List<FieldSchema> fields(RequestContext context, TableName name, boolean withKeys) {
    Optional<StoredTable> table = context.read(store.tables(), name).map(TableRows.Version::table);
    if (table.isEmpty()) {
      checkExists(name.database());
      throw NotFound.table(UNKNOWN_TABLE, name);
    }
    List<FieldSchema> fields = new ArrayList<>(avro.of(context, table.get()));
    fields.addAll(withKeys ? table.get().keys() : List.of());
    return fields;
  }

  private void checkExists(DatabaseName database) {
    if (store.databases().find(database).isEmpty()) {
      throw (database.database().isEmpty() ? INVALID : NOT_FOUND)
          .because(
              database.database().isEmpty()
                  ? "The database's name is null or empty. Give one."
                  : "Could not find database " + database + ". Create it first.")
          .as(UNKNOWN_DATABASE);
    }
  }
}

package dev.skep.metastore.catalog.iceberg;

import static dev.skep.metastore.model.Reason.ALREADY_EXISTS;
import static dev.skep.metastore.model.Reason.CONFLICT;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.access.RequiredRight;
import dev.skep.metastore.catalog.access.Sight;
import dev.skep.metastore.catalog.rules.TableKinds;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.format.TableHead;
import dev.skep.metastore.store.rows.FormatRows.Marked;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Table;

/** Finds the rows of one kind for a caller, and says in clients' words what is missing or taken. */
final class Lookups<M> {
  private static final int LOADS = 5;

  private final Store store;
  private final MetadataFormat<M> format;
  private final MetadataFiles<M> files;

  Lookups(Store store, MetadataFormat<M> format, MetadataFiles<M> files) {
    this.store = store;
    this.format = format;
    this.files = files;
  }

  List<String> names(RequestContext context, DatabaseName database, String after, int most) {
    List<Marked> all = store.formats().tables(database).orElseThrow(() -> missing(database));
    Predicate<TableHead> isVisible = visibleIn(context, database);
    return all.stream()
        .filter(table -> format.isOf(table.type(), table.format()))
        .map(Marked::head)
        .filter(table -> table.name().compareTo(after) > 0 && isVisible.test(table))
        .limit(most)
        .map(TableHead::name)
        .toList();
  }

  private Predicate<TableHead> visibleIn(RequestContext context, DatabaseName database) {
    return context.readsAllOf(database)
        ? table -> true
        : store.read(rows -> Sight.of(context, rows, List.of()))::sees;
  }

  StoredTable find(RequestContext context, TableName name) {
    return context.read(ofKind(name, store.tables().find(name)));
  }

  StoredTable find(RequestContext context, TableName name, RequiredRight need) {
    StoredTable row = ofKind(name, store.tables().find(name));
    require(context, row, need);
    return row;
  }

  /** Later commits may delete a file between the reading of its row and its own. */
  Loaded<M> load(RequestContext context, Supplier<StoredTable> find) {
    StoredTable row = find.get();
    for (int attempt = 1; ; attempt++) {
      try {
        return files.load(context, row);
      } catch (IcebergRefusal fileIsGone) {
        StoredTable now = find.get();
        if (now.stamp == row.stamp || attempt == LOADS) {
          throw fileIsGone;
        }
        row = now;
      }
    }
  }

  StoredTable lockToDrop(Change change, TableName name) {
    change.context().note("table", name);
    StoredTable row = ofKind(name, change.rows().tables().lock(name));
    change.context().require(change.rows(), row, RequiredRight.DROP);
    return row;
  }

  /** Returns the database, if the caller may create this name in it. */
  StoredDatabase checkNew(RequestContext context, TableName name, boolean isCommit) {
    StoredDatabase database =
        store.databases().find(name.database()).orElseThrow(() -> missing(name.database()));
    context.check((rights, rows) -> context.require(rows, database, RequiredRight.CREATE));
    Optional<StoredTable> other = store.tables().find(name);
    if (other.isEmpty()) {
      return database;
    }
    // Clients match these messages.
    if (!format.isOf(other.get().definition())) {
      throw ALREADY_EXISTS.because(
          noun(other.get()) + " with same name already exists: " + shown(name));
    }
    throw isCommit
        ? CONFLICT.because("Requirement failed: table already exists: " + shown(name))
        : ALREADY_EXISTS.because(format.noun() + " already exists: " + shown(name));
  }

  void checkRenameTo(TableName name) {
    if (store.databases().find(name.database()).isEmpty()) {
      throw missing(name.database());
    }
    Optional<StoredTable> other = store.tables().find(name);
    if (other.isPresent()) {
      throw ALREADY_EXISTS.because(noun(other.get()) + " already exists. Choose another name.");
    }
  }

  void require(RequestContext context, StoredTable row, RequiredRight need) {
    context.check((rights, rows) -> context.require(rows, row, need));
  }

  private StoredTable ofKind(TableName name, Optional<StoredTable> row) {
    if (row.isPresent() && format.isOf(row.get().definition())) {
      return row.get();
    }
    throw format.missing(
        shown(name)
            + row.filter(other -> !isIcebergs(other))
                .map(other -> ". That name is taken, but not by Iceberg. Reach it through Thrift.")
                .orElse(""));
  }

  private static boolean isIcebergs(StoredTable row) {
    Table definition = row.definition();
    return TableFormat.INSTANCE.isOf(definition) || ViewFormat.INSTANCE.isOf(definition);
  }

  private static String noun(StoredTable row) {
    return TableKinds.isView(row.definition()) ? "View" : "Table";
  }

  private static IcebergRefusal missing(DatabaseName name) {
    return IcebergRefusal.noNamespace(name.database());
  }

  /** Without the catalog, which REST clients do not know by that name. */
  static String shown(TableName name) {
    return name.database().database() + "." + name.table();
  }
}

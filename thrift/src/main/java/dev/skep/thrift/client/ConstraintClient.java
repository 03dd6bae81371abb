package dev.skep.thrift.client;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.AddNotNullConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.Table;

/** The calls on primary keys, defaults and NOT NULL constraints. */
public final class ConstraintClient {
  private final Connections calls;

  ConstraintClient(Connections calls) {
    this.calls = calls;
  }

  public Constraints of(Table table) {
    List<SQLPrimaryKey> key =
        primaryKey(table).stream().filter(SQLPrimaryKey::isRely_cstr).toList();
    return new Constraints(
        key.isEmpty() ? null : key.get(0).getPk_name(),
        columns(key),
        notNull(table).stream()
            .map(SQLNotNullConstraint::getColumn_name)
            .collect(Collectors.toSet()));
  }

  /** The expressions of the columns that have a default, in Hive's SQL. */
  public Map<String, String> defaults(Table table) {
    DefaultConstraintsRequest request =
        new DefaultConstraintsRequest(calls.catalog(), table.getDbName(), table.getTableName());
    return calls
        .listIfKnown(hms -> hms.get_default_constraints(request).getDefaultConstraints())
        .stream()
        .filter(SQLDefaultConstraint::isEnable_cstr)
        .collect(
            Collectors.toMap(
                SQLDefaultConstraint::getColumn_name,
                SQLDefaultConstraint::getDefault_value,
                (first, second) -> first));
  }

  /** Drops and adds constraints until the table has the wanted ones. */
  public void change(Table table, Constraints wanted) {
    Constraints had = of(table);
    boolean keyDiffers =
        !had.key().equals(wanted.key())
            || (wanted.keyName() != null && !wanted.keyName().equalsIgnoreCase(had.keyName()));
    notNull(table).stream()
        .filter(row -> !wanted.notNull().contains(row.getColumn_name()))
        .forEach(row -> drop(table, row.getNn_name()));

    Set<String> missing = new HashSet<>(wanted.notNull());
    missing.removeAll(had.notNull());
    if (!missing.isEmpty()) {
      List<SQLNotNullConstraint> rows =
          new Constraints(null, List.of(), missing).notNullRows(table);
      calls.write(
          hms -> hms.add_not_null_constraint(new AddNotNullConstraintRequest(rows)),
          () -> of(table).notNull().containsAll(missing));
    }
    if (keyDiffers) {
      replaceKey(table, wanted.primaryKeyRows(table));
    }
  }

  /** No call does both steps, so the old key is put back if the new one is refused. */
  private void replaceKey(Table table, List<SQLPrimaryKey> wanted) {
    List<SQLPrimaryKey> old = primaryKey(table);
    old.stream().limit(1).forEach(row -> drop(table, row.getPk_name()));
    try {
      addKey(table, wanted);
    } catch (RuntimeException refused) {
      try {
        addKey(table, old);
      } catch (RuntimeException e) {
        refused.addSuppressed(e);
      }
      throw refused;
    }
  }

  private void addKey(Table table, List<SQLPrimaryKey> rows) {
    if (!rows.isEmpty()) {
      calls.write(
          hms -> hms.add_primary_key(new AddPrimaryKeyRequest(rows)),
          () -> columns(primaryKey(table)).equals(columns(rows)));
    }
  }

  private static List<String> columns(List<SQLPrimaryKey> key) {
    return key.stream().map(SQLPrimaryKey::getColumn_name).toList();
  }

  private void drop(Table table, String name) {
    DropConstraintRequest request =
        new DropConstraintRequest(table.getDbName(), table.getTableName(), name);
    request.setCatName(calls.catalog());
    calls.write(
        hms -> hms.drop_constraint(request),
        () ->
            primaryKey(table).stream().noneMatch(row -> row.getPk_name().equals(name))
                && notNull(table).stream().noneMatch(row -> row.getNn_name().equals(name)));
  }

  private List<SQLPrimaryKey> primaryKey(Table table) {
    PrimaryKeysRequest request = new PrimaryKeysRequest(table.getDbName(), table.getTableName());
    request.setCatName(calls.catalog());
    return calls.listIfKnown(hms -> hms.get_primary_keys(request).getPrimaryKeys()).stream()
        .sorted(Comparator.comparingInt(SQLPrimaryKey::getKey_seq))
        .toList();
  }

  private List<SQLNotNullConstraint> notNull(Table table) {
    NotNullConstraintsRequest request =
        new NotNullConstraintsRequest(calls.catalog(), table.getDbName(), table.getTableName());
    return calls
        .listIfKnown(hms -> hms.get_not_null_constraints(request).getNotNullConstraints())
        .stream()
        .filter(SQLNotNullConstraint::isRely_cstr)
        .toList();
  }
}

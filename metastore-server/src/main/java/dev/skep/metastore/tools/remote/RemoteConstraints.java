package dev.skep.metastore.tools.remote;

import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.model.ConstraintPart;
import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import dev.skep.thrift.client.RawClient;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.AddCheckConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddDefaultConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddForeignKeyRequest;
import org.apache.hadoop.hive.metastore.api.AddNotNullConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.AddUniqueConstraintRequest;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.jspecify.annotations.Nullable;

/** The calls on constraints. */
public record RemoteConstraints(Remote remote) {
  /** Each constraint's columns in order, by its name. */
  public static Map<String, List<ConstraintPart>> byName(SQLAllTableConstraints all) {
    return ConstraintPart.unpack(all).stream()
        .sorted(Comparator.comparingInt(ConstraintPart::position))
        .collect(
            Collectors.groupingBy(
                part -> String.valueOf(part.name()), TreeMap::new, Collectors.toList()));
  }

  public SQLAllTableConstraints read(ObjectName table) {
    TableName name = new DatabaseName(table.catalog(), table.database()).table(table.last());
    SQLAllTableConstraints all =
        remote.constraints(table.catalog(), table.database(), table.last());
    return ConstraintPart.pack(
        ConstraintPart.unpack(all).stream().map(part -> part.inTable(name)).toList());
  }

  /** The tables whose foreign keys refer to this key of the parent, or if null to any. */
  public List<ObjectName> children(ObjectName parent, @Nullable String key) {
    return remote.foreignKeysTo(parent.catalog(), parent.database(), parent.last()).stream()
        .filter(one -> key == null || key.equalsIgnoreCase(one.getPk_name()))
        .map(
            one ->
                ObjectName.of(
                    Kind.TABLE, parent.catalog(), one.getFktable_db(), one.getFktable_name()))
        .distinct()
        .toList();
  }

  /** The table that a foreign key refers to. */
  public static ObjectName parent(ObjectName child, List<ConstraintPart> foreignKey) {
    SQLForeignKey first = (SQLForeignKey) foreignKey.get(0).toWire();
    return ObjectName.of(
        Kind.TABLE,
        child.catalog(),
        requireNonNullElse(first.getPktable_db(), child.database()),
        String.valueOf(first.getPktable_name()));
  }

  /** Adds one constraint. */
  public void add(List<ConstraintPart> parts) {
    SQLAllTableConstraints all = ConstraintPart.pack(parts);
    RawClient.Write add =
        switch (parts.get(0).kind()) {
          case PRIMARY_KEY ->
              hms -> hms.add_primary_key(new AddPrimaryKeyRequest(all.getPrimaryKeys()));
          case FOREIGN_KEY ->
              hms -> hms.add_foreign_key(new AddForeignKeyRequest(all.getForeignKeys()));
          case UNIQUE ->
              hms ->
                  hms.add_unique_constraint(
                      new AddUniqueConstraintRequest(all.getUniqueConstraints()));
          case NOT_NULL ->
              hms ->
                  hms.add_not_null_constraint(
                      new AddNotNullConstraintRequest(all.getNotNullConstraints()));
          case DEFAULT ->
              hms ->
                  hms.add_default_constraint(
                      new AddDefaultConstraintRequest(all.getDefaultConstraints()));
          case CHECK ->
              hms ->
                  hms.add_check_constraint(
                      new AddCheckConstraintRequest(all.getCheckConstraints()));
        };
    remote.write(add);
  }

  public void drop(ObjectName table, String constraint) {
    DropConstraintRequest request =
        new DropConstraintRequest(table.database(), table.last(), constraint);
    request.setCatName(table.catalog());
    try {
      remote.write(hms -> hms.drop_constraint(request));
    } catch (Refusal e) {
      // It is sent again after a lost reply, and no exception says "no such constraint".
      if (byName(read(table)).keySet().stream().anyMatch(constraint::equalsIgnoreCase)) {
        throw e;
      }
    }
  }
}

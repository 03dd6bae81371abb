package dev.skep.metastore.tools.remote;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;

/**
 * What an object is known by, in any metastore.
 *
 * @param path its catalog, database, and table or function, as far as it has them
 * @param rest whatever else tells it from others of its kind
 */
public record ObjectName(Kind kind, List<String> path, String rest) {
  public static final String HIVE = "hive";

  /** Stands for all roles, members and grants. */
  public static final ObjectName PRIVILEGES =
      new ObjectName(Kind.OTHER, List.of(), "roles and grants");

  /** Stands for all that a metastore may have kept from its reader. */
  public static final ObjectName HIDDEN =
      new ObjectName(Kind.OTHER, List.of(), "what this user may not see");

  public static final Comparator<ObjectName> ORDER = Comparator.comparing(ObjectName::toString);

  /** In an order in which they can be created. Backup files hold these names. */
  public enum Kind {
    CATALOG,
    DATABASE,
    FUNCTION,
    TABLE,
    PARTITION,
    STATISTICS,
    CONSTRAINT,
    ROLE,
    MEMBER,
    GRANT,
    OTHER;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static ObjectName of(Kind kind, String... path) {
    return new ObjectName(kind, List.of(path), "");
  }

  /** Of a catalog, database, function, table, role, member or grant. */
  public static ObjectName of(TBase<?, ?> struct) {
    if (struct instanceof Catalog catalog) {
      return of(Kind.CATALOG, catalog.getName());
    } else if (struct instanceof Database database) {
      return of(Kind.DATABASE, database.getCatalogName(), database.getName());
    } else if (struct instanceof Function function) {
      return of(
          Kind.FUNCTION, function.getCatName(), function.getDbName(), function.getFunctionName());
    } else if (struct instanceof Table table) {
      return of(Kind.TABLE, table.getCatName(), table.getDbName(), table.getTableName());
    } else if (struct instanceof Role role) {
      return new ObjectName(Kind.ROLE, List.of(), requireNonNull(role.getRoleName()));
    } else if (struct instanceof RolePrincipalGrant member) {
      return new ObjectName(
          Kind.MEMBER,
          List.of(),
          "%s '%s' of '%s'"
              .formatted(
                  member.getPrincipalType(), member.getPrincipalName(), member.getRoleName()));
    }
    return ofGrant((HiveObjectPrivilege) struct);
  }

  public static ObjectName ofPartition(Table table, String partition) {
    return of(table).part(Kind.PARTITION, partition);
  }

  /** The table or database that a grant is on, or that has its partition or column. */
  public static ObjectName ofObject(HiveObjectPrivilege grant) {
    HiveObjectRef object = grant.getHiveObject();
    List<String> path =
        Stream.of(
                object.getObjectType() == HiveObjectType.DATACONNECTOR ? HIVE : object.getCatName(),
                object.getDbName(),
                object.getObjectName())
            .filter(Objects::nonNull)
            .toList();
    return new ObjectName(path.size() == 3 ? Kind.TABLE : Kind.DATABASE, path, "");
  }

  private static ObjectName ofGrant(HiveObjectPrivilege grant) {
    HiveObjectRef object = grant.getHiveObject();
    return new ObjectName(
        Kind.GRANT,
        ofObject(grant).path(),
        "%s%s%s to %s '%s' by '%s'"
            .formatted(
                object.getPartValuesSize() > 0 ? object.getPartValues() + " " : "",
                object.isSetColumnName() ? "(" + object.getColumnName() + ") " : "",
                grant.getGrantInfo().getPrivilege(),
                grant.getPrincipalType(),
                grant.getPrincipalName(),
                grant.getGrantInfo().getGrantor()));
  }

  /** A part of this table. */
  public ObjectName part(Kind of, String part) {
    return new ObjectName(of, path, part);
  }

  /** Stands for the functions of this database, when they cannot be listed. */
  public ObjectName allFunctions() {
    return part(Kind.FUNCTION, "*");
  }

  /** A table or function of this database, or a database of this catalog. */
  public ObjectName child(Kind of, String child) {
    return new ObjectName(of, Stream.concat(path.stream(), Stream.of(child)).toList(), "");
  }

  /** The database that this is in. */
  public ObjectName ofDatabase() {
    return of(Kind.DATABASE, catalog(), database());
  }

  public boolean contains(ObjectName other) {
    return other.path.size() >= path.size() && other.path.subList(0, path.size()).equals(path);
  }

  public String catalog() {
    return path.isEmpty() ? HIVE : path.get(0);
  }

  String database() {
    return path.get(1);
  }

  public String last() {
    return path.get(path.size() - 1);
  }

  public String withoutKind() {
    return Stream.of(String.join(".", path), rest)
        .filter(word -> !word.isEmpty())
        .collect(Collectors.joining(" "));
  }

  @Override
  public String toString() {
    return kind == Kind.OTHER ? withoutKind() : kind.word() + " " + withoutKind();
  }
}

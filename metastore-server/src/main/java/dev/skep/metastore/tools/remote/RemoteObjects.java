package dev.skep.metastore.tools.remote;

import static dev.skep.metastore.model.Refusal.Kind.META;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.AlterCatalogRequest;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DatabaseType;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetPrincipalsInRoleRequest;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.PrivilegeBag;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.thrift.TBase;

/** The calls on what has no parts: catalogs, databases, functions, roles, members and grants. */
public record RemoteObjects(Remote remote) {
  public List<Catalog> catalogs() {
    if (!remote.version.hasCatalogs()) {
      return List.of();
    }
    return remote.catalogNames().stream()
        .map(name -> remote.call(hms -> hms.get_catalog(new GetCatalogRequest(name)).getCatalog()))
        .toList();
  }

  /** The databases of all catalogs, in order. */
  public List<ObjectName> databaseNames() {
    List<ObjectName> all = new ArrayList<>();
    for (String catalog : remote.catalogNames()) {
      remote
          .databaseNames(catalog)
          .forEach(name -> all.add(ObjectName.of(Kind.DATABASE, catalog, name)));
    }
    return all;
  }

  /** Empty only if it has been dropped since it was listed. */
  public Optional<Database> listed(ObjectName database) {
    return Remote.listed(database, () -> database(database), this::databaseNames);
  }

  public Optional<Database> database(ObjectName name) {
    remote.checkCatalog(name);
    Optional<Database> found = remote.database(name.catalog(), name.database());
    found.ifPresent(
        database -> {
          database.setCatalogName(name.catalog());
          database.setOwnerType(requireNonNullElse(database.getOwnerType(), PrincipalType.USER));
          database.unsetPrivileges();
          if (database.getType() == DatabaseType.NATIVE) {
            database.unsetType();
          }
        });
    return found;
  }

  public List<ObjectName> functionNames(ObjectName database) {
    return Lazy.map(
        remote.sorted(hms -> hms.get_functions(remote.scoped(database), "*")),
        name -> database.child(Kind.FUNCTION, name));
  }

  /** Empty only if it has been dropped since it was listed. */
  public Optional<Function> listedFunction(ObjectName name) {
    return Remote.listed(name, () -> function(name), () -> functionNames(name.ofDatabase()));
  }

  private Optional<Function> function(ObjectName name) {
    Optional<Function> found =
        remote.find(hms -> hms.get_function(remote.scoped(name), name.last()));
    found.ifPresent(function -> function.setCatName(name.catalog()));
    return found;
  }

  /** Only Apache's server 4 has any. Patterns take them for databases. */
  public List<ObjectName> connectors() {
    return Lazy.map(
        remote.connectorNames(),
        name -> new ObjectName(Kind.OTHER, List.of(ObjectName.HIVE, name), "(data connector)"));
  }

  /** Only Apache's server 4 has any. Patterns take them for tables. */
  public List<ObjectName> procedures(ObjectName database) {
    return Lazy.map(
        remote.procedureNames(database.catalog(), database.database()),
        name -> database.child(Kind.OTHER, name).part(Kind.OTHER, "(stored procedure)"));
  }

  /** The roles, then their members, then the grants. */
  public List<TBase<?, ?>> privileges() {
    List<TBase<?, ?>> all = new ArrayList<>();
    List<RolePrincipalGrant> members = new ArrayList<>();
    for (String role : remote.sorted(hms -> hms.get_role_names())) {
      List<RolePrincipalGrant> own =
          remote.call(
              hms ->
                  hms.get_principals_in_role(new GetPrincipalsInRoleRequest(role))
                      .getPrincipalGrants());
      all.add(role(role, own));
      members.addAll(own);
    }
    all.addAll(members);
    for (HiveObjectPrivilege grant :
        remote.call(hms -> hms.list_privileges(null, null, new HiveObjectRef()))) {
      HiveObjectRef object = grant.getHiveObject();
      object.setCatName(
          object.isSetDbName() ? requireNonNullElse(object.getCatName(), ObjectName.HIVE) : null);
      all.add(grant);
    }
    return all;
  }

  /** The only call that gives a role's owner lists the roles of a member. */
  private Role role(String name, List<RolePrincipalGrant> members) {
    return members.stream()
        .limit(1)
        .flatMap(
            one ->
                remote
                    .call(hms -> hms.list_roles(one.getPrincipalName(), one.getPrincipalType()))
                    .stream())
        .filter(role -> role.getRoleName().equals(name))
        .findAny()
        .orElseGet(() -> new Role(name, 0, null));
  }

  public void create(TBase<?, ?> struct) {
    if (struct instanceof Catalog catalog) {
      remote.create(hms -> hms.create_catalog(new CreateCatalogRequest(catalog)));
    } else if (struct instanceof Database database) {
      // A new catalog brings its default database, and Apache's server 4 may choose locations.
      ObjectName name = ObjectName.of(database);
      if (database(name).isEmpty()) {
        remote.create(hms -> hms.create_database(database));
      }
      if (!unstored(database).isEmpty()) {
        alter(database);
      }
    } else if (struct instanceof Function function) {
      remote.write(hms -> hms.create_function(function));
    } else if (struct instanceof Role role) {
      remote.write(hms -> hms.create_role(role));
    } else if (struct instanceof RolePrincipalGrant member) {
      remote.write(
          hms ->
              hms.grant_role(
                  member.getRoleName(),
                  member.getPrincipalName(),
                  member.getPrincipalType(),
                  member.getGrantorName(),
                  member.getGrantorPrincipalType(),
                  member.isGrantOption()));
    } else {
      remote.write(hms -> hms.grant_privileges(bag(struct)));
    }
  }

  public void alter(TBase<?, ?> struct) {
    ObjectName name = ObjectName.of(struct);
    if (struct instanceof Catalog catalog) {
      remote.write(hms -> hms.alter_catalog(new AlterCatalogRequest(name.last(), catalog)));
    } else if (struct instanceof Database database) {
      remote.write(hms -> hms.alter_database(remote.scoped(name), database));
      if (!unstored(database).isEmpty()) {
        throw META.because(
            "The metastore has kept a part of it as it was. Hive 2.3 cannot alter a database's"
                + " location or description, and no version can remove one.");
      }
    } else if (struct instanceof Function function) {
      remote.write(hms -> hms.alter_function(remote.scoped(name), name.last(), function));
    } else if (!(struct instanceof Role)) {
      drop(struct);
      create(struct);
    }
  }

  /** Reads a catalog, database or function back, and gives the paths that are not as written. */
  public List<String> unstored(TBase<?, ?> written) {
    ObjectName name = ObjectName.of(written);
    Optional<? extends TBase<?, ?>> stored =
        switch (name.kind()) {
          case CATALOG ->
              catalogs().stream().filter(one -> ObjectName.of(one).equals(name)).findAny();
          case DATABASE -> database(name);
          default -> function(name);
        };
    return StructFields.differences(written, stored.orElseThrow(() -> META.because(Remote.GONE)));
  }

  /** Takes anything but a catalog. Deletes no directory, and no database that holds anything. */
  public void drop(TBase<?, ?> struct) {
    ObjectName name = ObjectName.of(struct);
    if (struct instanceof Database) {
      remote.drop(hms -> hms.drop_database(remote.scoped(name), false, false));
    } else if (struct instanceof Function) {
      remote.drop(hms -> hms.drop_function(remote.scoped(name), name.last()));
    } else if (struct instanceof Role role) {
      remote.drop(hms -> hms.drop_role(role.getRoleName()));
    } else if (struct instanceof RolePrincipalGrant member) {
      remote.write(
          hms ->
              hms.revoke_role(
                  member.getRoleName(), member.getPrincipalName(), member.getPrincipalType()));
    } else {
      remote.write(hms -> hms.revoke_privileges(bag(struct)));
    }
  }

  private static PrivilegeBag bag(TBase<?, ?> grant) {
    return new PrivilegeBag(List.of((HiveObjectPrivilege) grant));
  }
}

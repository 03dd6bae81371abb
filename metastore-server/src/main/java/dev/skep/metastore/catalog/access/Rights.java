package dev.skep.metastore.catalog.access;

import static dev.skep.metastore.model.Refusal.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Principal;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.GrantRows;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.jspecify.annotations.Nullable;

/** What one user owns and has been granted. It lasts one transaction, so it is never stale. */
public final class Rights {
  /**
   * Something to have rights on.
   *
   * @param owners its owner, and its database's
   * @param ids the objects whose grants count for it, from the innermost out
   */
  public record Scope(String label, List<Owner> owners, List<Long> ids) {
    private Scope narrowed(String name, Owner owner, List<Long> own) {
      return new Scope(
          name,
          Stream.concat(Stream.of(owner), owners.stream()).toList(),
          Stream.concat(own.stream(), ids.stream()).toList());
    }
  }

  public static final Scope EVERYTHING =
      new Scope("the metastore", List.of(), List.of(GrantRows.Owner.GLOBAL.object()));

  private static final Principal PUBLIC = Principal.role(Memberships.PUBLIC);

  private final Transaction rows;
  private final RequestContext.Subject subject;
  private final Principal user;
  private final Set<Principal> principals;

  /** For each role, the member through which the user has it. */
  private final Map<String, Principal> routes;

  private final Map<DatabaseName, Optional<StoredDatabase>> databases = new HashMap<>();
  private final Map<DatabaseName, Scope> scopes = new HashMap<>();
  private final Map<Long, List<GrantRows.Row>> grants = new HashMap<>();

  Rights(Transaction rows, RequestContext.Subject subject) {
    this.rows = rows;
    this.subject = subject;
    user = subject.user();
    principals = new HashSet<>(subject.principals());
    routes = subject.memberships().routesOf(rows.roles(), subject.principals());
    routes.keySet().forEach(role -> principals.add(Principal.role(role)));
  }

  @SuppressWarnings("ReferenceEquality") // A transaction is equal only to itself.
  boolean isOf(Transaction other) {
    return rows == other;
  }

  /** An owner's own rights and those of its roles. Its groups are known only when it calls. */
  Optional<Rights> of(Owner owner) {
    return Optional.ofNullable(owner.name())
        .map(name -> new Principal(requireNonNullElse(owner.type(), PrincipalType.USER), name))
        .map(
            who -> new RequestContext.Subject(subject.store(), subject.memberships(), List.of(who)))
        .map(who -> new Rights(rows, who));
  }

  public Principal user() {
    return user;
  }

  /** The user, its groups, and all their roles. */
  Set<Principal> principals() {
    return principals;
  }

  /** Whether this is the user, or one of its groups or roles. */
  public boolean isOrHas(Principal principal) {
    return principals.contains(principal);
  }

  boolean isAdmin() {
    return principals.contains(Principal.role(Memberships.ADMIN));
  }

  /** Nobody acts as {@code public}: it owns the default database, and so all the tables there. */
  boolean actsAs(Owner owner) {
    return !owner.is(PUBLIC) && principals.stream().anyMatch(owner::is);
  }

  public Scope on(StoredDatabase database) {
    return EVERYTHING.narrowed(
        "the database " + database.name(),
        Owner.of(database.definition()),
        List.of(GrantRows.Owner.of(database).object()));
  }

  public Scope on(StoredTable table) {
    return on(table.name().database())
        .narrowed("the table " + table.name(), Owner.of(table), List.of(table.id()));
  }

  /** Something that has been dropped, with the grants that were kept of it. */
  public Scope onKept(Scope outer, String label, Owner owner, long id) {
    grants.computeIfAbsent(
        id,
        absent -> rows.keptObjects().grants(List.of(id)).stream().filter(this::counts).toList());
    return outer.narrowed(label, owner, List.of(id));
  }

  public Scope on(Function function) {
    DatabaseName database = new DatabaseName(function.getCatName(), function.getDbName());
    return on(database)
        .narrowed(
            "the function " + database + "." + function.getFunctionName(),
            Owner.of(function),
            List.of());
  }

  /** On a database that does not exist, only global grants count. */
  public Scope on(DatabaseName database) {
    return scopes.computeIfAbsent(database, name -> find(name).map(this::on).orElse(EVERYTHING));
  }

  private Optional<StoredDatabase> find(DatabaseName database) {
    return databases.computeIfAbsent(database, rows.databases()::find);
  }

  public boolean owns(Scope scope) {
    return scope.owners().stream().anyMatch(this::actsAs);
  }

  public boolean has(Scope scope, RequiredRight need) {
    return owns(scope)
        || (need == RequiredRight.CREATE
            && scope.owners().stream().anyMatch(owner -> owner.is(PUBLIC)))
        || held(scope, need.privileges()).findAny().isPresent();
  }

  public boolean canSee(Scope scope) {
    return has(scope, RequiredRight.READ);
  }

  public boolean mayGrant(Scope scope, String privilege) {
    return owns(scope)
        || held(scope, List.of(privilege))
            .anyMatch(row -> row.grant().getGrantInfo().isGrantOption());
  }

  public void require(Scope scope, RequiredRight need) {
    if (!has(scope, need)) {
      throw lacks(scope, need);
    }
  }

  Denial lacks(Scope scope, RequiredRight need) {
    return new Denial(
        "the user %s needs %s on %s. Ask its owner or an admin for a grant."
            .formatted(quote(user.name()), String.join(" or ", need.privileges()), scope.label()));
  }

  public void requireOwner(Scope scope, String action) {
    if (!owns(scope)) {
      throw new Denial(
          "the user %s may not %s %s. Ask its owner or an admin."
              .formatted(quote(user.name()), action, scope.label()));
    }
  }

  List<StoredTable> readable(List<StoredTable> tables) {
    List<StoredTable> doubtful =
        tables.stream()
            .filter(table -> !has(on(table.name().database()), RequiredRight.READ))
            .toList();
    load(doubtful.stream().map(StoredTable::id).toList());
    return doubtful.isEmpty()
        ? tables
        : tables.stream().filter(table -> has(on(table), RequiredRight.READ)).toList();
  }

  /** Why the user has a right on every table of a database, if it has. An admin has. */
  Optional<Grounds> groundsForAllOf(DatabaseName name, RequiredRight need) {
    if (isAdmin()) {
      return Optional.of(new Grounds(route(Principal.role(Memberships.ADMIN)), null, null));
    }
    return grounds(
        on(name),
        need,
        find(name).map(one -> new Grounds.Database(one.id, one.stamp)).orElse(null));
  }

  /** Why the user has a right on a table, as its owner or by a grant on the table itself. */
  Optional<Grounds> groundsFor(StoredTable table, RequiredRight need) {
    return grounds(new Scope("", List.of(Owner.of(table)), List.of(table.id())), need, null);
  }

  private Optional<Grounds> grounds(
      Scope scope, RequiredRight need, Grounds.@Nullable Database database) {
    return scope.owners().stream()
        .filter(this::actsAs)
        .flatMap(owner -> principals.stream().filter(owner::is))
        .findAny()
        .map(owner -> new Grounds(route(owner), null, database))
        .or(() -> held(scope, need.privileges()).findFirst().map(row -> groundsOf(row, database)));
  }

  private Grounds groundsOf(GrantRows.Row row, Grounds.@Nullable Database database) {
    return new Grounds(
        route(Principal.of(row.grant())),
        new Grounds.Grant(row.owner().object(), row.id()),
        row.owner().equals(GrantRows.Owner.GLOBAL) ? null : database);
  }

  /** The stored memberships that lead to one of the user's principals. */
  private List<Grounds.Membership> route(Principal holder) {
    List<Grounds.Membership> route = new ArrayList<>();
    for (Principal role = holder; !subject.principals().contains(role); ) {
      Principal member = requireNonNull(routes.get(role.name()));
      if (subject.memberships().isStored(role.name(), member)) {
        route.add(new Grounds.Membership(role.name(), member));
      }
      role = member;
    }
    return route;
  }

  /** The ids of all objects that a grant lets the user read, with that of global grants. */
  List<Long> grantedToRead() {
    return principals.stream()
        .flatMap(principal -> rows.grants().heldBy(principal).stream())
        .filter(row -> row.owner().partition() == 0)
        .filter(row -> row.grant().getHiveObject().getObjectType() != HiveObjectType.COLUMN)
        .filter(row -> gives(row.grant(), EVERYTHING, RequiredRight.READ.privileges()))
        .map(row -> row.owner().object())
        .toList();
  }

  /** The grants to the user that give one of these privileges here. */
  private Stream<GrantRows.Row> held(Scope scope, List<String> privileges) {
    load(scope.ids());
    return scope.ids().stream()
        .flatMap(id -> grants.getOrDefault(id, List.of()).stream())
        .filter(row -> gives(row.grant(), scope, privileges));
  }

  private static boolean gives(HiveObjectPrivilege grant, Scope scope, List<String> privileges) {
    String name = grant.getGrantInfo().getPrivilege();
    // The right to create databases is not the right to create tables in everyone's.
    boolean staysGlobal =
        grant.getHiveObject().getObjectType() == HiveObjectType.GLOBAL
            && name.equalsIgnoreCase("CREATE");
    return (!staysGlobal || scope.equals(EVERYTHING))
        && (name.equalsIgnoreCase("ALL") || privileges.stream().anyMatch(name::equalsIgnoreCase));
  }

  private void load(List<Long> ids) {
    List<Long> missing = ids.stream().filter(id -> !grants.containsKey(id)).toList();
    missing.forEach(id -> grants.put(id, new ArrayList<>()));
    for (GrantRows.Row row : rows.grants().onObjects(missing)) {
      if (counts(row)) {
        grants.computeIfAbsent(row.owner().object(), id -> new ArrayList<>()).add(row);
      }
    }
  }

  private boolean counts(GrantRows.Row row) {
    return row.grant().getHiveObject().getObjectType() != HiveObjectType.COLUMN
        && principals.contains(Principal.of(row.grant()));
  }

  /** The table or database with this id, if it exists. */
  Optional<Scope> withId(long id) {
    return rows.tables()
        .nameOf(id)
        .flatMap(rows.tables()::find)
        .map(this::on)
        .or(() -> rows.databases().nameOf(id).map(this::on));
  }
}

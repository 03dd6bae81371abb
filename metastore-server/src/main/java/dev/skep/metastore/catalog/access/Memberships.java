package dev.skep.metastore.catalog.access;

import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Refusal.Kind.META;
import static dev.skep.metastore.model.Refusal.quote;

import dev.skep.metastore.model.Principal;
import dev.skep.metastore.store.rows.RoleRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;

/** Who has which role. {@code admin}, {@code public} and the configured admins are not stored. */
public final class Memberships {
  public static final String ADMIN = "admin";
  public static final String PUBLIC = "public";
  public static final List<String> BUILT_IN = List.of(ADMIN, PUBLIC);

  private final List<Principal> admins;

  public Memberships(String adminUsers) {
    admins =
        Stream.of(adminUsers.split(","))
            .map(String::trim)
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(name -> new Principal(PrincipalType.USER, name))
            .toList();
  }

  public boolean isConfiguredAdmin(Principal user) {
    return admins.contains(user);
  }

  public List<Principal> configuredAdmins() {
    return admins;
  }

  /** The names of the roles that any of these has, directly or through other roles. */
  public Set<String> heldBy(RoleRows rows, List<Principal> members) {
    return routesOf(rows, members).keySet();
  }

  /**
   * The same roles, each with the member through which it is reached first. That takes one query
   * for each level of roles, however many groups a user has.
   */
  Map<String, Principal> routesOf(RoleRows rows, List<Principal> members) {
    Map<String, Principal> routes = new TreeMap<>();
    List<Principal> level = new ArrayList<>(members);
    for (Principal member : members) {
      for (RolePrincipalGrant membership : unstored(member)) {
        follow(membership, routes, level);
      }
    }
    while (!level.isEmpty()) {
      List<RolePrincipalGrant> found = rows.memberships(level);
      level = new ArrayList<>();
      for (RolePrincipalGrant membership : found) {
        follow(membership, routes, level);
      }
    }
    return routes;
  }

  private static void follow(
      RolePrincipalGrant membership, Map<String, Principal> routes, List<Principal> next) {
    if (routes.putIfAbsent(membership.getRoleName(), Principal.of(membership)) == null) {
      next.add(Principal.role(membership.getRoleName()));
    }
  }

  boolean isStored(String role, Principal member) {
    return unstored(member).stream().noneMatch(one -> one.getRoleName().equals(role));
  }

  /**
   * Users and groups need no creating. A grant to an absent role would fall to whoever creates it.
   */
  public static void checkExists(RoleRows rows, Principal principal) {
    if (principal.isRole() && find(rows, principal.name()).isEmpty()) {
      throw NOT_FOUND
          .because("Role " + quote(principal.name()) + " does not exist. Create it first.")
          .as(META);
    }
  }

  public List<RolePrincipalGrant> direct(RoleRows rows, Principal member) {
    Map<String, RolePrincipalGrant> byRole = new TreeMap<>();
    rows.memberships(List.of(member)).forEach(one -> byRole.put(one.getRoleName(), one));
    unstored(member).forEach(one -> byRole.put(one.getRoleName(), one));
    return List.copyOf(byRole.values());
  }

  private List<RolePrincipalGrant> unstored(Principal member) {
    List<RolePrincipalGrant> unstored = new ArrayList<>();
    if (admins.contains(member)) {
      unstored.add(configuredAdmin(member));
    }
    if (member.type() == PrincipalType.USER) {
      unstored.add(
          new RolePrincipalGrant(PUBLIC, member.name(), member.type(), false, 0, null, null));
    }
    return unstored;
  }

  public Optional<RolePrincipalGrant> membership(RoleRows rows, String role, Principal member) {
    return direct(rows, member).stream().filter(one -> one.getRoleName().equals(role)).findAny();
  }

  public static RolePrincipalGrant configuredAdmin(Principal user) {
    return new RolePrincipalGrant(
        ADMIN, user.name(), user.type(), true, 0, ADMIN, PrincipalType.ROLE);
  }

  public static Optional<Role> find(RoleRows rows, String name) {
    return BUILT_IN.contains(name) ? Optional.of(new Role(name, 0, name)) : rows.find(name);
  }
}

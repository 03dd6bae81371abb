package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Principal;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;

/** Roles and their members. A writer calls {@link #lock} first. */
public final class RoleRows {
  private static final String MEMBERS = " FROM skep_role_members WHERE ";

  private final Sql sql;

  RoleRows(Sql sql) {
    this.sql = sql;
  }

  /** One lock for all roles, since a cycle can run through any of them. */
  public void lock() {
    Counter.ROLES.lock(sql);
  }

  public List<Role> all() {
    return sql.list("SELECT body FROM skep_roles", RoleRows::readRole);
  }

  public Optional<Role> find(String role) {
    return sql.one(
        "SELECT body FROM skep_roles WHERE role_digest = ?", RoleRows::readRole, key(role));
  }

  public void insert(Role role) {
    sql.update(
        "INSERT INTO skep_roles (role_digest, body) VALUES (?, ?)",
        key(role.getRoleName()),
        Codec.encode(role));
  }

  /** With its members, its own memberships and its grants. False if there is no such role. */
  public boolean delete(String role) {
    sql.update("DELETE" + MEMBERS + "role_digest = ?", key(role));
    sql.update("DELETE" + MEMBERS + "member_digest = ?", key(role));
    new GrantRows(sql).deleteHeldBy(Principal.role(role));
    return sql.count("DELETE FROM skep_roles WHERE role_digest = ?", key(role)) > 0;
  }

  public List<RolePrincipalGrant> members(String role) {
    return sql.list("SELECT body" + MEMBERS + "role_digest = ?", RoleRows::readMember, key(role));
  }

  public List<RolePrincipalGrant> memberships(List<Principal> members) {
    return sql.listIn(
        "SELECT body" + MEMBERS + "member_digest",
        members.stream().map(RoleRows::key).toList(),
        RoleRows::readMember);
  }

  public void addMember(RolePrincipalGrant membership) {
    sql.update(
        "INSERT INTO skep_role_members (role_digest, member_digest, body) VALUES (?, ?, ?)",
        key(membership.getRoleName()),
        key(Principal.of(membership)),
        Codec.encode(membership));
  }

  public void removeMember(String role, Principal member) {
    sql.update(
        "DELETE" + MEMBERS + "role_digest = ? AND member_digest = ?", key(role), key(member));
  }

  static byte[] key(Principal principal) {
    return Codec.digest(principal.type().name() + " " + principal.name());
  }

  private static byte[] key(String role) {
    return key(Principal.role(role));
  }

  private static Role readRole(ResultSet row) throws SQLException {
    return Codec.decode(row.getBytes(1), new Role());
  }

  private static RolePrincipalGrant readMember(ResultSet row) throws SQLException {
    return Codec.decode(row.getBytes(1), new RolePrincipalGrant());
  }
}

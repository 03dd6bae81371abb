package dev.skep.metastore.tools.access;

import static dev.skep.metastore.model.Reason.NOT_FOUND;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.rights.Grant.ALL;
import static dev.skep.metastore.rights.Grant.PRIVILEGES;
import static org.apache.hadoop.hive.metastore.api.HiveObjectType.COLUMN;
import static org.apache.hadoop.hive.metastore.api.HiveObjectType.DATABASE;
import static org.apache.hadoop.hive.metastore.api.HiveObjectType.GLOBAL;
import static org.apache.hadoop.hive.metastore.api.HiveObjectType.PARTITION;
import static org.apache.hadoop.hive.metastore.api.HiveObjectType.TABLE;

import dev.skep.metastore.messages.Holder;
import dev.skep.metastore.messages.Securable;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.rights.Grant;
import dev.skep.metastore.rights.Holders;
import dev.skep.metastore.rights.Securables;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.thrift.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.GrantRevokePrivilegeRequest;
import org.apache.hadoop.hive.metastore.api.GrantRevokeType;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.PrivilegeBag;
import org.apache.hadoop.hive.metastore.api.PrivilegeGrantInfo;

/** Lists, gives and takes privileges, with Hive's own calls. */
public record RemoteGrants(Remote remote) {
  /** What a grant has stored, and what it found there already. */
  public record Granted(List<Grant> granted, List<Grant> alreadyGranted) {}

  /** The grants on the object, on what is in it, and those around it that reach it. */
  public List<Grant> concerning(Securable object) {
    // Apache's server fails to list by type unless all the names of that type are given.
    Stream<HiveObjectPrivilege> candidates =
        remote.version.isSkep() && object.database() != null
            ? Stream.of(GLOBAL, DATABASE, TABLE, PARTITION, COLUMN)
                .flatMap(type -> list(type, object).stream())
            : remote.call(hms -> hms.list_privileges(null, null, new HiveObjectRef())).stream();
    return candidates
        .map(Grant::of)
        .filter(
            grant ->
                Securables.contains(object, grant.on())
                    || Securables.reaches(grant.privilege(), grant.on(), object))
        .sorted(Grant.ORDER)
        .toList();
  }

  /** The grants on exactly this object. */
  public List<Grant> on(Securable object) {
    return storedOn(object).stream().map(Grant::of).sorted(Grant.ORDER).toList();
  }

  /** Stores all that is missing in one call. What lacks only the grant option is granted anew. */
  public Granted grant(
      List<String> privileges, Securable object, List<Holder> grantees, boolean withOption) {
    List<HiveObjectPrivilege> stored = storedOn(object);
    List<HiveObjectPrivilege> added = new ArrayList<>();
    List<HiveObjectPrivilege> replaced = new ArrayList<>();
    List<Grant> present = new ArrayList<>();
    for (Holder grantee : grantees) {
      for (String privilege : privileges) {
        List<HiveObjectPrivilege> held = matching(stored, privilege, grantee);
        List<Grant> enough =
            held.stream().map(Grant::of).filter(one -> one.grantOption() || !withOption).toList();
        if (enough.isEmpty()) {
          held.stream().filter(this::blocksAnother).forEach(replaced::add);
          added.add(inOwnName(privilege, object, grantee, withOption));
        } else {
          present.add(enough.get(0));
        }
      }
    }
    replace(replaced, added);
    return new Granted(Lazy.map(added, Grant::of), present);
  }

  /** Skep keeps a grant for each grantor, and Apache's server only one. */
  private boolean blocksAnother(HiveObjectPrivilege held) {
    return !remote.version.isSkep() || remote.user().equals(held.getGrantInfo().getGrantor());
  }

  private void replace(List<HiveObjectPrivilege> old, List<HiveObjectPrivilege> added) {
    send(GrantRevokeType.REVOKE, old, false);
    try {
      send(GrantRevokeType.GRANT, added, false);
    } catch (Refusal | SetupException e) {
      if (old.isEmpty()) {
        throw e;
      }
      throw UNAVAILABLE.because(
          "%s This was revoked to add the grant option, and must be granted again: %s."
              .formatted(
                  e.getMessage(), String.join("; ", Lazy.map(old, one -> Grant.of(one).phrase()))));
    }
  }

  /**
   * Takes the privileges away in one call, whoever gave them. {@code ALL} takes every one.
   *
   * @throws Refusal of the reason {@code NOT_FOUND}, with nothing changed, if one is not granted
   */
  public List<Grant> revoke(
      List<String> privileges, Securable object, List<Holder> grantees, boolean onlyOption) {
    List<HiveObjectPrivilege> stored = storedOn(object);
    List<HiveObjectPrivilege> taken = new ArrayList<>();
    for (Holder grantee : grantees) {
      for (String privilege : privileges) {
        List<HiveObjectPrivilege> held =
            privilege.equals(ALL)
                ? stored.stream().filter(one -> Holders.of(one).equals(grantee)).toList()
                : matching(stored, privilege, grantee);
        List<HiveObjectPrivilege> affected =
            held.stream().filter(one -> !onlyOption || one.getGrantInfo().isGrantOption()).toList();
        if (held.isEmpty()) {
          checkMayRevoke(inOwnName(privilege, object, grantee, false), onlyOption);
        }
        if (affected.isEmpty()) {
          throw notGranted(privilege, object, grantee, onlyOption);
        }
        taken.addAll(affected);
      }
    }
    List<HiveObjectPrivilege> distinct = taken.stream().distinct().toList();
    send(GrantRevokeType.REVOKE, distinct, onlyOption);
    return Lazy.map(distinct, Grant::of);
  }

  /**
   * Skep hides the grants that a caller may not revoke. Trying tells those from one that does not
   * exist, and puts the denial in the audit log.
   */
  private void checkMayRevoke(HiveObjectPrivilege unseen, boolean onlyOption) {
    try {
      if (remote.version.isSkep() && !remote.showsAll()) {
        send(GrantRevokeType.REVOKE, List.of(unseen), onlyOption);
      }
    } catch (Refusal e) {
      if (Remote.isDenial(e)) {
        throw e;
      }
    }
  }

  private static Refusal notGranted(
      String privilege, Securable object, Holder grantee, boolean onlyOption) {
    return NOT_FOUND.because(
        "Nothing was revoked: %s has no grant%s on %s%s. %s"
            .formatted(
                Holders.label(grantee),
                privilege.equals(ALL) ? "" : " of " + privilege,
                Securables.label(object),
                onlyOption ? " with the grant option" : "",
                PRIVILEGES.contains(privilege)
                    ? "See what there is with: grants"
                    : "The privileges are " + String.join(", ", PRIVILEGES) + "."));
  }

  private static List<HiveObjectPrivilege> matching(
      List<HiveObjectPrivilege> stored, String privilege, Holder grantee) {
    return stored.stream()
        .filter(one -> Holders.of(one).equals(grantee))
        .filter(one -> one.getGrantInfo().getPrivilege().equalsIgnoreCase(privilege))
        .toList();
  }

  private HiveObjectPrivilege inOwnName(
      String privilege, Securable object, Holder grantee, boolean withOption) {
    return new HiveObjectPrivilege(
        reference(typeOf(object), object),
        grantee.name(),
        grantee.type(),
        new PrivilegeGrantInfo(privilege, 0, remote.user(), PrincipalType.USER, withOption),
        "SQL");
  }

  private void send(GrantRevokeType what, List<HiveObjectPrivilege> grants, boolean onlyOption) {
    if (!grants.isEmpty()) {
      GrantRevokePrivilegeRequest request =
          new GrantRevokePrivilegeRequest(what, new PrivilegeBag(grants));
      request.setRevokeGrantOption(onlyOption);
      remote.confirm(hms -> hms.grant_revoke_privileges(request).isSuccess());
    }
  }

  private List<HiveObjectPrivilege> storedOn(Securable object) {
    return list(typeOf(object), object).stream()
        .filter(one -> Securables.of(one.getHiveObject()).equals(object))
        .toList();
  }

  private List<HiveObjectPrivilege> list(HiveObjectType type, Securable within) {
    return remote.call(hms -> hms.list_privileges(null, null, reference(type, within)));
  }

  private static HiveObjectType typeOf(Securable object) {
    return object.table() != null ? TABLE : object.database() != null ? DATABASE : GLOBAL;
  }

  private static HiveObjectRef reference(HiveObjectType type, Securable object) {
    HiveObjectRef reference = new HiveObjectRef(type, null, null, null, null);
    if (type != GLOBAL) {
      reference.setCatName(object.catalog());
      reference.setDbName(object.database());
      reference.setObjectName(type == DATABASE ? null : object.table());
    }
    return reference;
  }
}

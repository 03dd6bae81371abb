package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows from which a right follows. No row ever takes a right away, so the right stands for as
 * long as these are there, whatever else has changed.
 *
 * @param memberships those that lead from the user to whoever has the right
 * @param grant null if the right is an owner's or an admin's
 * @param database null unless the right comes from owning this database, or from a grant on it
 */
public record Grounds(
    List<Membership> memberships, @Nullable Grant grant, @Nullable Database database) {
  /** Asks for nothing, and so always stands. */
  public static final Grounds NONE = new Grounds(List.of(), null, null);

  public record Membership(String role, Principal member) {}

  /** A grant's privilege and its holder never change under its id. */
  public record Grant(long object, long id) {}

  /** One version of a database, and so its name and its owner. */
  public record Database(long id, long stamp) {}
}

package dev.skep.metastore.catalog.access;

import static dev.skep.metastore.model.Refusal.quote;
import static java.util.Objects.requireNonNull;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.Principal;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.StoredDatabase;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.readers.Checked;
import dev.skep.metastore.store.readers.TableReader;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.TableRows;
import dev.skep.metastore.store.rows.Transaction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One request: who makes it, whose rights it is held to, and what it has named, for the audit log.
 * Every operation takes one. A front door gets it from {@code request.Gate}.
 *
 * <p>Writes check the rows that they have locked, not the names in the request. So no wire variant,
 * and no change between check and write, can lead to an object that was not checked.
 */
public final class RequestContext {
  /** Something that a call names, such as a table. */
  public record Note(String kind, String name) {}

  /** A user, followed by its groups, and where their rights are kept. */
  record Subject(Store store, Memberships memberships, List<Principal> principals) {
    Principal user() {
      return principals.get(0);
    }
  }

  private final String call;
  private final Identity caller;
  private final Map<String, String> settings;
  private final @Nullable Set<Note> notes;

  /** Null for a request that may do everything. */
  private @Nullable Subject subject;

  private @Nullable KnownRights known;
  private @Nullable Rights rights;

  RequestContext(String call, Identity caller, Map<String, String> settings, boolean takesNotes) {
    this.call = call;
    this.caller = caller;
    this.settings = settings;
    notes = takesNotes ? new LinkedHashSet<>() : null;
  }

  /** For the server's own work, which may do everything and is not audited. */
  public static RequestContext ofChore(String name) {
    return ofChore(name, null);
  }

  /** The same, where file systems are called as this user. */
  public static RequestContext ofChore(String name, @Nullable String user) {
    return new RequestContext(
        name, new Identity(user, Identity.Proof.NONE, List.of(), name), Map.of(), false);
  }

  /** For the server's own work that gets a line in the audit log. */
  public static RequestContext ofAuditedChore(String name) {
    return new RequestContext(name, ofChore(name).caller(), Map.of(), true);
  }

  void restrict(Subject to) {
    subject = to;
    known = new KnownRights(to);
  }

  /** The name of the Thrift call or REST route, as the audit log has it, or of the chore. */
  public String call() {
    return call;
  }

  public Identity caller() {
    return caller;
  }

  /** Those that the caller has changed for its connection, by canonical key. */
  public Map<String, String> settings() {
    return settings;
  }

  public List<Note> notes() {
    return notes == null ? List.of() : List.copyOf(notes);
  }

  /** Takes names only: what a definition holds may be secret. */
  public void note(String kind, @Nullable Object name) {
    if (notes != null && name != null) {
      notes.add(new Note(kind, name.toString()));
    }
  }

  public void note(String kind, Principal principal) {
    note(kind, principal.type() + ":" + principal.name());
  }

  private Optional<Subject> subject() {
    return Optional.ofNullable(subject);
  }

  /** The caller's rights as this transaction sees them. Empty if it may do everything. */
  public Optional<Rights> limits(Transaction rows) {
    if (subject == null) {
      return Optional.empty();
    }
    return Optional.of(rightsIn(rows)).filter(found -> !found.isAdmin());
  }

  private Rights rightsIn(Transaction rows) {
    if (rights == null || !rights.isOf(rows)) {
      rights = new Rights(rows, requireNonNull(subject));
    }
    return rights;
  }

  public void require(Transaction rows, StoredTable table, RequiredRight need) {
    if (rights != null && rights.isOf(rows)) {
      limits(rows).ifPresent(loaded -> loaded.require(loaded.on(table), need));
    } else if (known != null) {
      known.require(rows, () -> rightsIn(rows), table, need);
    }
  }

  /**
   * Whether the caller had a right when that was last checked. That is no permission to change or
   * show anything.
   */
  public boolean had(StoredTable table, RequiredRight need) {
    return known == null || known.had(table, need);
  }

  /** Whether the caller's rights are checked, and are those of this user. */
  public boolean isHeldToRightsOf(@Nullable String user) {
    return subject != null && subject.user().name().equals(user);
  }

  public void require(Transaction rows, StoredDatabase database, RequiredRight need) {
    limits(rows).ifPresent(rights -> rights.require(rights.on(database), need));
  }

  public void requireGlobal(Transaction rows, RequiredRight need) {
    limits(rows).ifPresent(rights -> rights.require(Rights.EVERYTHING, need));
  }

  public void requireAdmin(Transaction rows, String action) {
    Optional<Rights> limits = limits(rows);
    if (limits.isPresent()) {
      throw new Denial(
          "only an admin may %s, and the user %s is none. Ask an admin."
              .formatted(action, quote(limits.get().user().name())));
    }
  }

  /** For a read that may show any table. Call it outside transactions, as those below. */
  public void requireReadOfAll() {
    check((rights, rows) -> requireGlobal(rows, RequiredRight.READ));
  }

  /** Runs a check of the caller's rights, unless it may do everything. */
  public void check(BiConsumer<Rights, Transaction> check) {
    if (subject != null) {
      subject
          .store()
          .read(
              rows -> {
                limits(rows).ifPresent(rights -> check.accept(rights, rows));
                return true;
              });
    }
  }

  /** A table that does not exist passes: the read says so in its own way. */
  public void requireRead(TableName name) {
    subject().ifPresent(who -> read(who.store().tables(), name));
  }

  public boolean sees(TableName name) {
    return subject()
        .map(who -> !readable(who.store().tables().find(name).stream().toList()).isEmpty())
        .orElse(true);
  }

  /** Finds a table and checks that the caller may see it, as a rule with one query for both. */
  public Optional<TableRows.Version> read(TableReader tables, TableName name) {
    if (known == null) {
      return tables.current(name);
    }
    Checked<Optional<TableRows.Version>> read = known.find(name);
    if (read.isConfirmed()) {
      note("table", name);
    } else {
      read.found().ifPresent(version -> read(version.table()));
    }
    return read.found();
  }

  /** Returns the table, if the caller may see it. */
  public StoredTable read(StoredTable table) {
    if (known != null && !known.isOwn(table)) {
      note("table", table.name());
      known.requireRead(table);
    }
    return table;
  }

  /**
   * Runs a read in one database, whose query takes some grounds along. Unless the result is
   * confirmed, it may hold tables that the caller may not see.
   */
  public <T> Checked<T> within(DatabaseName database, Function<Grounds, Checked<T>> read) {
    return known == null
        ? new Checked<>(read.apply(Grounds.NONE).found(), true)
        : known.within(database, read);
  }

  /** Whether listings need {@link #readable}. */
  public boolean isRestricted() {
    return subject().isPresent();
  }

  public boolean readsAllOf(DatabaseName database) {
    return known == null || known.readsAllOf(database);
  }

  public List<StoredTable> readable(List<StoredTable> tables) {
    return known == null ? tables : known.readable(tables);
  }
}

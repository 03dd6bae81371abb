package dev.skep.metastore.tools.remote;

import static dev.skep.metastore.model.Refusal.Kind.META;
import static dev.skep.metastore.model.Refusal.Kind.NO_SUCH_OBJECT;
import static dev.skep.metastore.model.Refusal.Kind.UNDECLARED;

import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.messages.Messages;
import dev.skep.metastore.model.Refusal;
import dev.skep.thrift.SetupException;
import dev.skep.thrift.client.ClientSettings;
import dev.skep.thrift.client.RawClient;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;

/**
 * A running metastore of any version. What it refuses is a {@link Refusal}, and concerns one
 * object. Losing it is a {@link SetupException}, and ends the command.
 */
public final class Remote extends RawClient {
  /**
   * The engines whose statistics are looked for, since no call lists them. Spark and Trino are
   * hive.
   */
  public static final List<String> ENGINES = List.of("hive", "impala");

  public static final String GONE = "It was written, and then not found.";
  static final String NOT_FOUND = "The metastore lists it, and then does not find it.";

  private static final int LONGEST_REASON = 400;
  private static final String ADMIN = "admin";

  public Remote(ClientSettings settings) {
    super(settings, Remote::failure);
  }

  private static RuntimeException failure(String message, Throwable cause) {
    if (!(cause instanceof TBase<?, ?> || cause instanceof TApplicationException)) {
      return new SetupException(message, cause);
    }
    String text = Secrets.hideLogins(message.replaceAll("\\s*\\R\\s*", " "));
    Refusal.Kind kind =
        cause instanceof TApplicationException failure
                && failure.getType() == TApplicationException.UNKNOWN_METHOD
            ? UNDECLARED
            : cause instanceof NoSuchObjectException ? NO_SUCH_OBJECT : META;
    return kind.because(
        text.length() > LONGEST_REASON ? text.substring(0, LONGEST_REASON) + "..." : text);
  }

  /**
   * Makes one of Skep's own calls, at most once: after a lost reply it says that the change may
   * have been made. A metastore that lacks the call gives a refusal of the kind {@code UNDECLARED}.
   *
   * @param name as on the wire, such as {@code skep_undrop}
   */
  public <R extends Record> R call(String name, Record request, Class<R> reply) {
    return exchange(name, request, reply, false);
  }

  /** Like the other, for a call that changes nothing. It is sent again if its reply is lost. */
  public <R extends Record> R read(String name, Record request, Class<R> reply) {
    return exchange(name, request, reply, true);
  }

  private <R extends Record> R exchange(
      String name, Record request, Class<R> reply, boolean isSafeToRepeat) {
    if (!version.isSkep()) {
      throw lacks(name, "is not Skep", "Give the address of a Skep server with --uri");
    }
    try {
      return Messages.readReply(exchangeJson(name, Messages.write(request), isSafeToRepeat), reply);
    } catch (Refusal e) {
      throw e.kind() == UNDECLARED ? lacks(name, "is an older Skep", "Upgrade the server") : e;
    }
  }

  private static Refusal lacks(String call, String why, String fix) {
    return UNDECLARED.because(
        "This metastore does not support that command: it %s, and lacks the call %s. %s."
            .formatted(why, call, fix));
  }

  /**
   * Drops an object. One that is gone counts as dropped, since the call is sent again after a lost
   * reply.
   */
  void drop(Write write) {
    try {
      write(write);
    } catch (Refusal e) {
      if (e.kind() != NO_SUCH_OBJECT) {
        throw e;
      }
    }
  }

  /** Makes a change that is not sent again after a lost reply. */
  public void writeOnce(Write write) {
    confirm(
        hms -> {
          write.on(hms);
          return true;
        });
  }

  /** The same for a call that answers whether it has made the change. */
  public void confirm(Call<Boolean> change) {
    if (!callOnce(change)) {
      throw META.because(
          "The metastore has changed nothing, and gives no reason. See whether someone else has"
              + " just made the same change.");
    }
  }

  /** Whether Skep has refused for lack of a right. Hive's exceptions tell it only by their text. */
  public static boolean isDenial(Refusal refusal) {
    return reason(refusal).contains("refused: Permission denied: ");
  }

  /**
   * False if it may leave tables and grants out of this user's listings. Skep lists the role
   * admin's own grant to exactly those from whom it hides nothing. Apache's server gives no such
   * sign.
   */
  public boolean showsAll() {
    HiveObjectRef global = new HiveObjectRef(HiveObjectType.GLOBAL, null, null, null, null);
    return !version.isSkep()
        || call(hms -> hms.list_privileges(ADMIN, PrincipalType.ROLE, global)).stream()
            .map(HiveObjectPrivilege::getGrantInfo)
            .anyMatch(
                grant ->
                    ADMIN.equals(grant.getGrantor())
                        && grant.getGrantorType() == PrincipalType.ROLE);
  }

  /**
   * Reads what a listing has named. It is absent only once a new listing agrees, as Apache's server
   * also answers some failures, and what a filter hides, with "no such object".
   */
  static <T> Optional<T> listed(
      ObjectName name, Supplier<Optional<T>> read, Supplier<List<ObjectName>> list) {
    Optional<T> found = read.get();
    if (found.isPresent() || !list.get().contains(name)) {
      return found;
    }
    return Optional.of(read.get().orElseThrow(() -> META.because(NOT_FOUND)));
  }

  /** Hive 2.3 would overlook the catalog, and change the object of that name in its only one. */
  public void checkCatalog(ObjectName name) {
    if (!version.hasCatalogs() && !name.catalog().equals(ObjectName.HIVE)) {
      throw META.because("A metastore before Hive 3 has no catalog but hive.");
    }
  }

  /** The object's database, for calls that have no field for the catalog. */
  String scoped(ObjectName name) {
    checkCatalog(name);
    return scoped(name.catalog(), name.database());
  }

  /**
   * Runs an action on all items at once, and if that is refused, on each half. So one bad item does
   * not hold up the others, and a server's limit on a request's size is met without being known.
   */
  public static <T> void inHalves(
      List<T> items, Consumer<List<T>> action, BiConsumer<T, String> refused) {
    try {
      if (!items.isEmpty()) {
        action.accept(items);
      }
    } catch (Refusal e) {
      if (items.size() == 1) {
        refused.accept(items.get(0), reason(e));
      } else {
        inHalves(items.subList(0, items.size() / 2), action, refused);
        inHalves(items.subList(items.size() / 2, items.size()), action, refused);
      }
    }
  }

  public static String reason(Refusal refusal) {
    return String.valueOf(refusal.getMessage());
  }
}

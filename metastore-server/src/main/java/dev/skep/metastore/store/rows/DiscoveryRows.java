package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.DatabaseName;
import dev.skep.metastore.model.DiscoveryPolicy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.jdbc.Sql;
import dev.skep.metastore.store.rows.Marks.Mark;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The tables that ask for partition discovery, and the lease under which one server does it. */
public final class DiscoveryRows {
  /** A partitioned table with one of the parameters. */
  public record Asking(
      TableName name, String type, @Nullable Location location, DiscoveryPolicy policy) {}

  private final Sql sql;
  private final Marks marks;

  DiscoveryRows(Sql sql) {
    this.sql = sql;
    marks = new Marks(sql);
  }

  /** By name. It reads the projection, and so decodes no table. */
  public List<Asking> tables() {
    Map<TableName, Asking> tables = new HashMap<>();
    Map<TableName, Map<String, String>> parameters = new HashMap<>();
    sql.list(
        "SELECT t.catalog_name, t.database_name, t.name, t.table_type, t.location, p.content,"
            + " p.name FROM skep_table_parameters p JOIN skep_tables t ON t.id = p.table_id WHERE"
            + " p.name_digest IN (?, ?) AND EXISTS (SELECT 1 FROM skep_columns c WHERE c.owner_id ="
            + " t.id AND c.is_key = ?)",
        row -> {
          TableName name =
              new TableName(new DatabaseName(row.getString(1), row.getString(2)), row.getString(3));
          Map<String, String> own = parameters.computeIfAbsent(name, first -> new HashMap<>());
          own.put(row.getString(7), row.getString(6));
          tables.put(
              name,
              new Asking(
                  name,
                  row.getString(4),
                  Location.ofNullable(row.getString(5)),
                  DiscoveryPolicy.of(own)));
          return true;
        },
        Codec.digest(DiscoveryPolicy.DISCOVER),
        Codec.digest(DiscoveryPolicy.RETENTION),
        true);
    return tables.values().stream()
        .sorted(Comparator.comparing(table -> table.name().toString()))
        .toList();
  }

  /** How long it is until the next round may start; zero if it may now. */
  public Duration untilDue(Duration frequency) {
    return marks.untilDue(Mark.DISCOVERY_STARTED, frequency);
  }

  /**
   * Starts a round, if one is due and no other server has the lease.
   *
   * @param held the end of the lease that the caller has, which also names it; else 0
   * @return the new end of the lease
   */
  public OptionalLong start(Duration frequency, long held, Duration lease) {
    marks.lock();
    long until = marks.get(Mark.DISCOVERY_HELD_UNTIL);
    long now = sql.now();
    if ((until != held && until > now) || !untilDue(frequency).isZero()) {
      return OptionalLong.empty();
    }
    marks.set(Mark.DISCOVERY_STARTED, now);
    return OptionalLong.of(marks.set(Mark.DISCOVERY_HELD_UNTIL, now + lease.toMillis()));
  }

  /**
   * Makes the caller's lease end so long from now. Gives nothing if another server has taken it.
   */
  public OptionalLong renew(long held, Duration lease) {
    marks.lock();
    return marks.get(Mark.DISCOVERY_HELD_UNTIL) == held
        ? OptionalLong.of(marks.set(Mark.DISCOVERY_HELD_UNTIL, sql.now() + lease.toMillis()))
        : OptionalLong.empty();
  }
}

package dev.skep.metastore.store.rows;

import dev.skep.metastore.model.Principal;
import dev.skep.metastore.store.jdbc.Dialect;
import dev.skep.metastore.store.jdbc.Sql;
import java.lang.reflect.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Finds out whether what a server remembers is current. It asks for any number of tables, databases
 * and {@link Grounds} in one statement, each by its primary key.
 */
public final class StampRows {
  /** What one call wants to know. Tables and databases are given by their ids. */
  public record Question(List<Long> tables, List<Long> databases, Grounds grounds) {}

  /**
   * The stamps of the tables and databases that exist, by id.
   *
   * @param hasAllRights whether every membership and grant is there, in all the questions
   */
  public record Answer(
      Map<Long, TableRows.Stamps> tables,
      Map<Long, DatabaseRows.Stamps> databases,
      boolean hasAllRights) {
    /** For grounds that were asked about. False may also mean that another question's are gone. */
    public boolean confirms(Grounds grounds) {
      Grounds.Database database = grounds.database();
      if (database == null) {
        return hasAllRights;
      }
      DatabaseRows.Stamps now = databases.get(database.id());
      return hasAllRights && now != null && now.definition() == database.stamp();
    }
  }

  /** A part of the statement. Its first column says which, and the rest are filled up to five. */
  private enum Part {
    TABLES("0, id, " + TableRows.STAMPS + " FROM skep_tables", "id", "id = ?"),
    DATABASES("1, id, definition_stamp, tables_stamp, id FROM skep_databases", "id", "id = ?"),
    GRANTS(
        "2, id, id, id, id FROM skep_grants", "", "object_id = ? AND partition_id = 0 AND id = ?"),
    MEMBERSHIPS(
        "2, 0, 0, 0, 0 FROM skep_role_members", "", "role_digest = ? AND member_digest = ?");

    final String select;

    /** Empty if the key has several. */
    final String keyColumn;

    final String condition;

    Part(String columns, String keyColumn, String condition) {
      select = "SELECT " + columns + " WHERE ";
      this.keyColumn = keyColumn;
      this.condition = condition;
    }
  }

  /** On MySQL each length of a list is another statement to prepare, so there are few lengths. */
  private static final int SHORTEST_LIST = 8;

  private final Sql sql;
  private final StringJoiner statement = new StringJoiner(" UNION ALL ");
  private final List<Object> values = new ArrayList<>();
  private final Map<Long, TableRows.Stamps> tables = new HashMap<>();
  private final Map<Long, DatabaseRows.Stamps> databases = new HashMap<>();
  private int rights;

  private StampRows(Sql sql) {
    this.sql = sql;
  }

  public static Answer answer(Sql sql, List<Question> questions) {
    return new StampRows(sql).answer(questions);
  }

  private Answer answer(List<Question> questions) {
    Set<Long> tableIds = new HashSet<>();
    Set<Long> databaseIds = new HashSet<>();
    Set<Grounds.Grant> grants = new HashSet<>();
    Set<Grounds.Membership> memberships = new HashSet<>();
    for (Question question : questions) {
      tableIds.addAll(question.tables());
      databaseIds.addAll(question.databases());
      Grounds grounds = question.grounds();
      memberships.addAll(grounds.memberships());
      if (grounds.grant() != null) {
        grants.add(grounds.grant());
      }
      if (grounds.database() != null) {
        databaseIds.add(grounds.database().id());
      }
    }
    ask(Part.TABLES, tableIds, List::of);
    ask(Part.DATABASES, databaseIds, List::of);
    ask(Part.GRANTS, grants, grant -> List.of(grant.object(), grant.id()));
    ask(
        Part.MEMBERSHIPS,
        memberships,
        one -> List.of(RoleRows.key(Principal.role(one.role())), RoleRows.key(one.member())));
    if (!values.isEmpty()) {
      sql.list(statement.toString(), this::read, values.toArray());
    }
    return new Answer(tables, databases, rights == grants.size() + memberships.size());
  }

  private <T> void ask(Part part, Collection<T> wanted, Function<T, List<?>> keyOf) {
    if (wanted.isEmpty()) {
      return;
    }
    List<List<?>> keys = new ArrayList<>(wanted.size());
    wanted.forEach(one -> keys.add(keyOf.apply(one)));
    if (sql.dialect == Dialect.DERBY) {
      keys.forEach(key -> sql.list(part.select + part.condition, this::read, key.toArray()));
    } else if (keys.size() == 1) {
      statement.add(part.select + part.condition);
      values.addAll(keys.get(0));
    } else if (sql.dialect == Dialect.POSTGRESQL) {
      askWithArrays(part, keys);
    } else {
      askWithList(part, keys);
    }
  }

  /**
   * The subqueries hide the arrays' lengths. If it sees that one is short, PostgreSQL plans the
   * statement anew each time, which takes longer than to run it.
   */
  private void askWithArrays(Part part, List<List<?>> keys) {
    StringJoiner arrays = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    String condition = part.condition;
    for (int column = 0; column < keys.get(0).size(); column++) {
      Object[] array =
          (Object[]) Array.newInstance(keys.get(0).get(column).getClass(), keys.size());
      for (int i = 0; i < array.length; i++) {
        array[i] = keys.get(i).get(column);
      }
      values.add(array);
      arrays.add("(SELECT ?)");
      names.add("key" + column);
      int mark = condition.indexOf('?');
      condition = condition.substring(0, mark) + "key" + column + condition.substring(mark + 1);
    }
    statement.add(
        "SELECT found.* FROM unnest(%s) AS wanted (%s), LATERAL (%s%s OFFSET 0) AS found"
            .formatted(arrays, names, part.select, condition));
  }

  private void askWithList(Part part, List<List<?>> keys) {
    int length = Math.max(SHORTEST_LIST, Integer.highestOneBit(2 * keys.size() - 1));
    for (int i = 0; i < length; i++) {
      values.addAll(keys.get(i % keys.size()));
    }
    statement.add(
        part.keyColumn.isEmpty()
            ? part.select + String.join(" OR ", Collections.nCopies(length, part.condition))
            : part.select + part.keyColumn + " IN (?" + ", ?".repeat(length - 1) + ")");
  }

  private boolean read(ResultSet row) throws SQLException {
    switch (row.getInt(1)) {
      case 0 ->
          tables.put(
              row.getLong(2), new TableRows.Stamps(row.getLong(3), row.getLong(4), row.getLong(5)));
      case 1 ->
          databases.put(row.getLong(2), new DatabaseRows.Stamps(row.getLong(3), row.getLong(4)));
      default -> rights++;
    }
    return true;
  }
}

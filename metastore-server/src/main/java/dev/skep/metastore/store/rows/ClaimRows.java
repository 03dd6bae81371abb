package dev.skep.metastore.store.rows;

import static java.util.Objects.requireNonNullElse;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.store.format.Codec;
import dev.skep.metastore.store.format.DirectoryClaim;
import dev.skep.metastore.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The index of locations, which says what lives in, under or above a directory. */
public final class ClaimRows {
  private static final String SELECT =
      "SELECT owner_id, kind, table_id, location FROM skep_locations WHERE ";
  private static final String IN_RANGE = SELECT + "path_key >= ? AND path_key < ?";
  private static final int MAX_RANGES = 64;
  private static final int CLAIMS_WORTH_A_QUERY = 8;
  private static final int DIGITS = 8;
  private static final int INDEXED_DEPTH = 100;

  private final Sql sql;

  ClaimRows(Sql sql) {
    this.sql = sql;
  }

  /** The claims in, under and above any of these directories, and perhaps some near them. */
  public List<DirectoryClaim> around(Collection<Location> directories) {
    Set<DirectoryClaim> claims = new HashSet<>();
    List<Location> searched = new ArrayList<>();
    byAncestor(directories)
        .forEach(
            (ancestor, members) -> {
              int most = CLAIMS_WORTH_A_QUERY * members.size();
              List<DirectoryClaim> shared =
                  members.size() > 1 ? within(ancestor, firstInRange(most)) : null;
              if (shared != null && shared.size() < most) {
                claims.addAll(shared);
                searched.add(ancestor);
              } else {
                members.forEach(member -> claims.addAll(within(member, IN_RANGE)));
                searched.addAll(members);
              }
            });
    Set<String> above = new HashSet<>();
    for (Location directory : searched) {
      for (String key : pathKeys(directory)) {
        for (int end = DIGITS; end < key.length(); end += DIGITS) {
          above.add(key.substring(0, end));
        }
      }
    }
    claims.addAll(sql.listIn(SELECT + "path_key", List.copyOf(above), ClaimRows::read));
    return List.copyOf(claims);
  }

  /** Whether anything lives in or under a directory. */
  public boolean anyWithin(Location directory) {
    return within(directory, IN_RANGE).stream()
        .anyMatch(claim -> directory.contains(claim.location()));
  }

  /** The claims on exactly these directories. */
  public List<DirectoryClaim> at(Collection<Location> directories) {
    Set<Location> wanted = new HashSet<>(directories);
    List<String> keys =
        directories.stream().flatMap(one -> pathKeys(one).stream()).distinct().toList();
    return sql.listIn(SELECT + "path_key", keys, ClaimRows::read).stream()
        .filter(claim -> wanted.contains(claim.location()))
        .toList();
  }

  /** The claims in and under a directory, by a query that is run for each of its spellings. */
  private List<DirectoryClaim> within(Location directory, String query) {
    List<String> keys = pathKeys(directory);
    return sql.list(
        String.join(" UNION ALL ", Collections.nCopies(keys.size(), query)),
        ClaimRows::read,
        keys.stream().flatMap(key -> Stream.of(key, endOfRange(key))).toArray());
  }

  private static String endOfRange(String key) {
    return key.substring(0, key.length() - 1) + (char) (key.charAt(key.length() - 1) + 1);
  }

  private String firstInRange(int count) {
    return "SELECT * FROM (%s ORDER BY path_key%s) AS first_claims"
        .formatted(IN_RANGE, sql.dialect.limit(count));
  }

  /** Each directory costs a query, so many are grouped under the directories above them. */
  private static Map<Location, List<Location>> byAncestor(Collection<Location> directories) {
    Map<Location, List<Location>> groups =
        directories.stream().distinct().collect(Collectors.groupingBy(directory -> directory));
    while (groups.size() > MAX_RANGES) {
      Map<Location, List<Location>> wider = new HashMap<>();
      groups.forEach(
          (ancestor, members) ->
              wider
                  .computeIfAbsent(
                      requireNonNullElse(ancestor.parent(), ancestor), parent -> new ArrayList<>())
                  .addAll(members));
      if (wider.keySet().equals(groups.keySet())) {
        break;
      }
      groups = wider;
    }
    return groups;
  }

  /** The directories of a table, of its descriptors, and of the partitions outside those. */
  public List<DirectoryClaim> ofTable(long tableId) {
    return allOfTable(tableId).stream().filter(claim -> claim.ownerId() > 0).toList();
  }

  List<DirectoryClaim> allOfTable(long tableId) {
    return sql.list(SELECT + "table_id = ?", ClaimRows::read, tableId);
  }

  void add(Collection<DirectoryClaim> claims) {
    sql.insertAll(
        "skep_locations (owner_id, kind, table_id, path_key, location)",
        "",
        claims,
        claim ->
            List.of(
                claim.ownerId(),
                claim.kind().name(),
                claim.tableId(),
                pathKey(claim.location()),
                claim.location().toString()));
  }

  void change(
      long ownerId,
      DirectoryClaim.Kind kind,
      long tableId,
      @Nullable String before,
      @Nullable String after) {
    if (before != null && !before.equals(after)) {
      sql.update(
          "DELETE FROM skep_locations WHERE owner_id = ? AND kind = ?", ownerId, kind.name());
    }
    if (after != null && !after.equals(before)) {
      add(List.of(new DirectoryClaim(ownerId, kind, tableId, Location.of(after))));
    }
  }

  void release(Collection<Long> ownerIds) {
    sql.batch("DELETE FROM skep_locations WHERE owner_id = ?", ownerIds, List::of);
  }

  /**
   * A hash for each segment, so that a path of any length and script fits any database's index, and
   * a parent's key is a prefix of its children's. A collision only adds a row to sort out.
   */
  static String pathKey(Location location) {
    return pathKey(location.storedKey());
  }

  private static List<String> pathKeys(Location location) {
    return location.storedKeys().stream().map(ClaimRows::pathKey).toList();
  }

  private static String pathKey(String storedKey) {
    return Location.keysFromRoot(storedKey).stream()
        .limit(INDEXED_DEPTH)
        .map(key -> HexFormat.of().formatHex(Codec.digest(key), 0, DIGITS / 2))
        .collect(Collectors.joining());
  }

  private static DirectoryClaim read(ResultSet row) throws SQLException {
    return new DirectoryClaim(
        row.getLong(1),
        DirectoryClaim.Kind.valueOf(row.getString(2)),
        row.getLong(3),
        Location.of(row.getString(4)));
  }
}

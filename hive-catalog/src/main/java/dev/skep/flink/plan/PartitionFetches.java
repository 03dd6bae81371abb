package dev.skep.flink.plan;

import dev.skep.flink.files.Parallel;
import dev.skep.flink.format.Rows;
import dev.skep.thrift.client.PartitionClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Hands a scan the partitions that the planner has just had the catalog fetch for their statistics.
 * It is no cache: a scan gets only what was fetched after its query began, and gets it once.
 */
public final class PartitionFetches {
  private static final int CALLS = 3;

  private final Set<Inbox> inboxes = Collections.newSetFromMap(new WeakHashMap<>());

  /** Holds the last fetch from one table, for as long as a query refers to it. */
  public static final class Inbox {
    private final String table;
    private volatile Map<String, Partition> fetched = Map.of();

    private Inbox(String table) {
      this.table = table;
    }

    /** By name. */
    public Map<String, Partition> peek() {
      return fetched;
    }

    public void clear() {
      fetched = Map.of();
    }
  }

  public synchronized Inbox open(Table table) {
    Inbox inbox = new Inbox(Rows.name(table));
    inboxes.add(inbox);
    return inbox;
  }

  /** Those of the named partitions that exist now, by name. */
  public Map<String, Partition> fetch(PartitionClient calls, Table table, List<String> names) {
    List<Inbox> waiting = inboxes(table);
    Map<String, Partition> fetched = byNames(calls, table, names);
    waiting.forEach(inbox -> inbox.fetched = fetched);
    return fetched;
  }

  /** The same for no inbox. The metastore works on one batch while another is read here. */
  public static Map<String, Partition> byNames(
      PartitionClient calls, Table table, List<String> names) {
    Map<String, Partition> found = new HashMap<>(2 * names.size());
    try {
      Parallel.map(PartitionClient.batches(names), CALLS, batch -> calls.byNames(table, batch))
          .forEach(found::putAll);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private synchronized List<Inbox> inboxes(Table table) {
    String name = Rows.name(table);
    return inboxes.stream().filter(inbox -> inbox.table.equals(name)).toList();
  }
}

package dev.skep.metastore.tools.source;

import dev.skep.metastore.tools.remote.ObjectName;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Table;

/** What a source has and does not send, because the target is known to have the same. */
public interface Skips {
  Skips NONE =
      new Skips() {
        @Override
        public boolean hasTable(ObjectName table) {
          return false;
        }

        @Override
        public List<String> partitionsToSend(Table table, List<String> names) {
          return names;
        }

        @Override
        public Set<String> takePartitions(ObjectName table) {
          return Set.of();
        }
      };

  /** Whether a table is skipped, with all its parts. */
  boolean hasTable(ObjectName table);

  /** Chooses among all the partitions of a table that is about to be sent. For any thread. */
  List<String> partitionsToSend(Table table, List<String> names);

  /** The names that {@link #partitionsToSend} has left out. It gives them only once. */
  Set<String> takePartitions(ObjectName table);
}

package dev.skep.metastore.tools.source;

import dev.skep.metastore.tools.remote.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;

/** Keeps what was read ahead, until its turn has come. */
final class Recording implements Sink {
  private final List<Consumer<Sink>> calls = new ArrayList<>();

  @Override
  public void object(TBase<?, ?> struct) {
    calls.add(sink -> sink.object(struct));
  }

  @Override
  public void table(
      Table table, SQLAllTableConstraints constraints, List<ColumnStatistics> statistics) {
    calls.add(sink -> sink.table(table, constraints, statistics));
  }

  @Override
  public void partitions(List<Partition> partitions, List<ColumnStatistics> statistics) {
    calls.add(sink -> sink.partitions(partitions, statistics));
  }

  @Override
  public void omission(ObjectName name, String reason) {
    calls.add(sink -> sink.omission(name, reason));
  }

  void playTo(Sink sink) {
    calls.forEach(call -> call.accept(sink));
  }
}

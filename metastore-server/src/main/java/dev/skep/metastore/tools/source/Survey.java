package dev.skep.metastore.tools.source;

import dev.skep.metastore.tools.output.Ticker;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLAllTableConstraints;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/** A first look at the names: how much there is to copy, and which patterns match nothing. */
public final class Survey {
  final Scope scope;
  public final List<Glob> idleIncludes;
  public final List<Glob> idleExcludes;
  long tables;
  long partitions;

  private final Ticker ticker;

  public Survey(Scope scope, Ticker ticker) {
    this.scope = scope;
    this.ticker = ticker;
    idleIncludes = new ArrayList<>(scope.includes());
    idleExcludes = new ArrayList<>(scope.excludes());
  }

  void inSource(ObjectName name) {
    match(name, true);
    if (name.kind() == Kind.TABLE && scope.covers(name)) {
      tables++;
      ticker.tick(() -> "Counting: tables %s, partitions %s".formatted(tables, partitions));
    }
  }

  /** For a source that can only be read whole. */
  public Sink asSink() {
    return new Sink() {
      private @Nullable ObjectName last;

      @Override
      public void object(TBase<?, ?> struct) {
        if (ObjectName.of(struct).kind() != Kind.GRANT) {
          inSource(ObjectName.of(struct));
        }
      }

      @Override
      public void table(Table table, SQLAllTableConstraints keys, List<ColumnStatistics> values) {
        last = ObjectName.of(table);
        inSource(last);
      }

      @Override
      public void partitions(List<Partition> batch, List<ColumnStatistics> values) {
        partitions += last != null && scope.covers(last) ? batch.size() : 0;
      }

      @Override
      public void omission(ObjectName name, String reason) {
        if (!name.equals(last)) {
          inSource(name);
        }
      }
    };
  }

  /** An include that matches only there is of use only to drop something. */
  public void inTarget(ObjectName name, boolean mayBeDropped) {
    match(name, mayBeDropped);
  }

  void match(ObjectName name, boolean countsForIncludes) {
    if (countsForIncludes) {
      idleIncludes.removeIf(glob -> glob.matches(name));
    }
    // Nobody looks into a database that is left out, so what a pattern names there may exist.
    boolean isUnopened = name.kind() == Kind.DATABASE && !scope.reaches(name);
    idleExcludes.removeIf(glob -> isUnopened ? glob.leadsInto(name) : glob.matches(name));
  }
}

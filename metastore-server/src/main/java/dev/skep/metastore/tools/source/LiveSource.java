package dev.skep.metastore.tools.source;

import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.Remote;
import dev.skep.metastore.tools.remote.RemoteObjects;
import dev.skep.metastore.tools.remote.RemoteTables;
import dev.skep.thrift.SetupException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.DatabaseType;

/** A running metastore as the source of a copy. */
public final class LiveSource implements Source {
  private final Remote remote;
  private final Coverage coverage;
  private final Skips skips;

  public LiveSource(Remote remote, List<String> engines, Skips skips) {
    this.remote = remote;
    this.skips = skips;
    coverage =
        new Coverage(
            Scope.EVERYTHING,
            remote.version.enginesToAsk(engines),
            remote.version.hasCatalogs(),
            remote.showsAll());
  }

  @Override
  public Coverage coverage() {
    return coverage;
  }

  @Override
  public Skips skips() {
    return skips;
  }

  @Override
  public Optional<Remote> server() {
    return Optional.of(remote);
  }

  @Override
  public void sizeUp(Survey survey) {
    RemoteObjects objects = new RemoteObjects(remote);
    objects.catalogs().forEach(catalog -> survey.inSource(ObjectName.of(catalog)));
    for (ObjectName database : objects.databaseNames()) {
      survey.inSource(database);
      if (survey.scope.reaches(database)) {
        ifReadable(
            () ->
                objects
                    .database(database)
                    .filter(found -> found.getType() != DatabaseType.REMOTE)
                    .ifPresent(found -> sizeUp(database, survey)));
      }
    }
    ifReadable(() -> objects.connectors().forEach(survey::inSource));
  }

  private void sizeUp(ObjectName database, Survey survey) {
    RemoteObjects objects = new RemoteObjects(remote);
    RemoteTables tables = new RemoteTables(remote);
    for (ObjectName table : tables.names(database)) {
      if (skips.hasTable(table)) {
        survey.match(table, true);
        continue;
      }
      survey.inSource(table);
      // A catch-up learns only at each table how many of its partitions it has to read.
      if (survey.scope.covers(table) && skips.equals(Skips.NONE)) {
        ifReadable(() -> survey.partitions += tables.partitionNames(table).size());
      }
    }
    objects.functionNames(database).forEach(survey::inSource);
    objects.procedures(database).forEach(survey::inSource);
  }

  private static void ifReadable(Runnable count) {
    try {
      count.run();
    } catch (Refusal reportedByTheReader) {
      // Nothing is written or dropped on the strength of a count.
    }
  }

  @Override
  public void sendTo(Scope scope, Sink sink) {
    Sink scoped = new ScopedSink(scope, sink);
    if (!coverage.showsAll()) {
      scoped.omission(
          ObjectName.HIDDEN,
          "The source shows only an admin every table and grant, and this user is none. Run it as"
              + " an admin.");
    }
    try (MetastoreReader reader =
        new MetastoreReader(remote, coverage.engines(), scope, skips, scoped)) {
      reader.run();
    }
    if (coverage.showsAll() && !remote.showsAll()) {
      throw new SetupException(
          "This user has stopped being an admin of the source, and may have missed some tables. Run"
              + " it again as an admin.");
    }
  }
}

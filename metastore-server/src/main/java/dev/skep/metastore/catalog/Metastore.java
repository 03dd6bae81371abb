package dev.skep.metastore.catalog;

import dev.skep.metastore.catalog.access.Authorization;
import dev.skep.metastore.catalog.access.Memberships;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.avro.AvroColumns;
import dev.skep.metastore.catalog.browse.Listings;
import dev.skep.metastore.catalog.browse.PartitionSums;
import dev.skep.metastore.catalog.comments.Comments;
import dev.skep.metastore.catalog.discovery.Auditor;
import dev.skep.metastore.catalog.discovery.Discovery;
import dev.skep.metastore.catalog.discovery.Journal;
import dev.skep.metastore.catalog.discovery.PartitionRepair;
import dev.skep.metastore.catalog.doctor.Doctor;
import dev.skep.metastore.catalog.history.Bounds;
import dev.skep.metastore.catalog.history.Expiry;
import dev.skep.metastore.catalog.iceberg.IcebergCatalog;
import dev.skep.metastore.catalog.iceberg.LaterPurge;
import dev.skep.metastore.catalog.locks.TransactionExpiry;
import dev.skep.metastore.catalog.operations.Abilities;
import dev.skep.metastore.catalog.operations.Catalogs;
import dev.skep.metastore.catalog.operations.ClientEvents;
import dev.skep.metastore.catalog.operations.ClientSettings;
import dev.skep.metastore.catalog.operations.Constraints;
import dev.skep.metastore.catalog.operations.Databases;
import dev.skep.metastore.catalog.operations.EventLog;
import dev.skep.metastore.catalog.operations.Forecasts;
import dev.skep.metastore.catalog.operations.Functions;
import dev.skep.metastore.catalog.operations.GrantQueries;
import dev.skep.metastore.catalog.operations.Grants;
import dev.skep.metastore.catalog.operations.History;
import dev.skep.metastore.catalog.operations.Locks;
import dev.skep.metastore.catalog.operations.NamedTypes;
import dev.skep.metastore.catalog.operations.Owners;
import dev.skep.metastore.catalog.operations.PartitionMoves;
import dev.skep.metastore.catalog.operations.PartitionQueries;
import dev.skep.metastore.catalog.operations.Partitions;
import dev.skep.metastore.catalog.operations.Restores;
import dev.skep.metastore.catalog.operations.RightQueries;
import dev.skep.metastore.catalog.operations.Roles;
import dev.skep.metastore.catalog.operations.StatisticsQueries;
import dev.skep.metastore.catalog.operations.StatisticsUpdates;
import dev.skep.metastore.catalog.operations.TableAlterations;
import dev.skep.metastore.catalog.operations.TableQueries;
import dev.skep.metastore.catalog.operations.Tables;
import dev.skep.metastore.catalog.operations.Transactions;
import dev.skep.metastore.catalog.operations.Truncation;
import dev.skep.metastore.catalog.overview.Overview;
import dev.skep.metastore.catalog.rules.DefaultLocations;
import dev.skep.metastore.catalog.rules.Definitions;
import dev.skep.metastore.catalog.search.Digests;
import dev.skep.metastore.catalog.search.Search;
import dev.skep.metastore.catalog.sessions.Sessions;
import dev.skep.metastore.catalog.statistics.FileStatistics;
import dev.skep.metastore.catalog.storage.Buckets;
import dev.skep.metastore.catalog.storage.StorageAccess;
import dev.skep.metastore.catalog.tokens.Tokens;
import dev.skep.metastore.catalog.undrop.Clearing;
import dev.skep.metastore.catalog.undrop.KeptQueries;
import dev.skep.metastore.catalog.undrop.Undrops;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.Repairs;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.counters.Waits;
import dev.skep.metastore.model.Lockout;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.model.UnknownCommit;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.warehouse.Warehouse;
import dev.skep.thrift.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.hadoop.security.Groups;
import org.jspecify.annotations.Nullable;

/** Every operation of the metastore, by area. */
public final class Metastore implements AutoCloseable {
  public final Catalogs catalogs;
  public final Databases databases;
  public final Functions functions;
  public final Tables tables;
  public final TableAlterations tableAlterations;
  public final TableQueries tableQueries;
  public final History history;
  public final Restores restores;
  public final Partitions partitions;
  public final PartitionMoves partitionMoves;
  public final PartitionQueries partitionQueries;
  public final Listings listings;
  public final Truncation truncation;
  public final KeptQueries keptQueries;
  public final Undrops undrops;
  public final Digests digests;
  public final Search search;
  public final Overview overview;
  private final PartitionSums sums;
  public final Doctor doctor;
  public final PartitionRepair partitionRepair;
  public final Journal discoveryJournal = new Journal();
  public final Clearing clearing;
  public final StatisticsUpdates statisticsUpdates;
  public final StatisticsQueries statisticsQueries;
  public final Constraints constraints;
  public final Locks locks;
  public final Transactions transactions;
  public final Roles roles;
  public final Authorization authorization;
  public final Grants grants;
  public final GrantQueries grantQueries;
  public final RightQueries rightQueries;
  public final Owners owners;
  public final Abilities abilities;
  public final EventLog eventLog;
  public final ClientEvents clientEvents;
  public final NamedTypes types;
  public final Tokens tokens;
  public final ClientSettings clientSettings;

  /** For a transaction that several operations share. */
  public final Changes changes;

  private final Store store;
  private final Warehouse warehouse;
  private final Repairs repairs;
  private final Expiry historyExpiry;
  private final TransactionExpiry transactionExpiry;

  public Metastore(Settings settings) {
    this(settings, user -> List.of());
  }

  /**
   * Opens the database, and gives a new one its default catalog.
   *
   * @param directoryGroups a user's groups beside those that Hadoop knows
   */
  public Metastore(Settings settings, Function<String, List<String>> directoryGroups) {
    // First, since it may be refused, and nothing is open yet.
    Groups groups = Authorization.mapping(settings);
    warehouse = new Warehouse(settings);
    try {
      store = new Store(settings);
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
    Duration retention = settings.duration(Setting.UNDROP_RETENTION);
    changes =
        new Changes(
            store,
            warehouse,
            Duration.ofSeconds(settings.number(Setting.LEASE_SECONDS)),
            retention);
    DefaultLocations places = new DefaultLocations(warehouse);
    Definitions definitions = new Definitions(settings, places);
    FileStatistics statistics =
        new FileStatistics(warehouse, settings.flag(Setting.GATHER_STATISTICS));
    Forecasts forecasts = new Forecasts(store, places, definitions, statistics);
    catalogs = new Catalogs(store, changes, places, definitions);
    databases = new Databases(store, changes, places, definitions);
    functions = new Functions(store, changes);
    tables = new Tables(changes, places, definitions, statistics, forecasts);
    tableAlterations = new TableAlterations(changes, places, definitions, statistics, forecasts);
    Bounds bounds = Bounds.of(settings);
    history = new History(store, bounds);
    restores = new Restores(changes, tableAlterations, bounds);
    historyExpiry = new Expiry(store, bounds);
    tableQueries = new TableQueries(store, databases, new AvroColumns(store, warehouse));
    partitions = new Partitions(changes, definitions, statistics, forecasts);
    partitionMoves = new PartitionMoves(store, changes, places, definitions);
    partitionQueries = new PartitionQueries(store, settings.number(Setting.PARTITION_LIMIT));
    digests = new Digests(store);
    sums = new PartitionSums(store);
    listings = new Listings(store, digests, sums, settings.number(Setting.PARTITION_LIMIT));
    truncation = new Truncation(changes, places);
    statisticsUpdates = new StatisticsUpdates(changes);
    statisticsQueries = new StatisticsQueries(store, partitionQueries);
    constraints = new Constraints(store, changes);
    locks = new Locks(store, settings.duration(Setting.LOCK_TIMEOUT));
    transactions = new Transactions(store, settings);
    transactionExpiry = new TransactionExpiry(store, settings.duration(Setting.LOCK_TIMEOUT));
    Memberships memberships = new Memberships(settings.text(Setting.ADMIN_USERS));
    roles = new Roles(store, memberships);
    authorization = new Authorization(store, memberships, groups, directoryGroups);
    grants = new Grants(store);
    grantQueries = new GrantQueries(store, memberships);
    rightQueries = new RightQueries(store, memberships, authorization);
    owners = new Owners(changes, locks, settings.duration(Setting.COMMIT_LOCK_TIMEOUT));
    abilities = new Abilities(store, authorization);
    eventLog = new EventLog(store, settings);
    clientEvents = new ClientEvents(store, settings.logsEvents());
    search = new Search(store, digests);
    doctor = new Doctor(store, warehouse);
    partitionRepair =
        new PartitionRepair(
            settings, store, warehouse, changes, partitions, definitions, authorization);
    types = new NamedTypes(store);
    tokens = new Tokens(store, settings);
    clientSettings = new ClientSettings(settings, warehouse.root());
    keptQueries = new KeptQueries(store, retention);
    overview = new Overview(store, digests, sums, keptQueries, bounds);
    undrops = new Undrops(store, changes, warehouse, definitions);
    clearing = new Clearing(store, changes, warehouse, retention);
    repairs = new Repairs(store, places.named);
    try {
      catalogs.ensureDefault(RequestContext.ofChore("start"));
    } catch (Refusal | UnknownCommit e) {
      close();
      throw new SetupException("Cannot set up " + store.address() + ". " + e.getMessage(), e);
    }
    repairs.start();
    historyExpiry.start();
    transactionExpiry.start();
    clearing.start();
  }

  /** Lets it finish the purges of Iceberg tables, which needs Iceberg's jars. */
  public void purgeIcebergTables() {
    clearing.purgeIcebergWith((entry, table) -> LaterPurge.run(store, warehouse, entry, table));
  }

  /** Starts the rounds of partition discovery. The caller closes it. */
  public Discovery startDiscovery(Settings settings, Auditor auditor) {
    return new Discovery(settings, store, partitionRepair, auditor, discoveryJournal);
  }

  /** Apart from the others, since an embedded server lacks Iceberg's jars. The caller closes it. */
  public IcebergCatalog openIceberg(Settings settings) {
    return new IcebergCatalog(
        store, warehouse, settings, changes, catalogs, databases, tables, tableAlterations);
  }

  /** Null unless the settings ask for it, since it needs the S3 jars. The caller closes it. */
  public @Nullable StorageAccess openStorageAccess(Settings settings) {
    return Buckets.areWanted(settings) ? new StorageAccess(settings, store, warehouse) : null;
  }

  /** Apart from the others, since it commits to Iceberg's tables. */
  public Comments comments(IcebergCatalog iceberg) {
    return new Comments(store, changes, databases, tableAlterations, iceberg);
  }

  /** For a server with a console. The caller closes it. */
  public Sessions openSessions(Settings settings) {
    return new Sessions(store, settings.duration(Setting.SESSION_LIFETIME));
  }

  public Store.Health health() {
    return store.health();
  }

  public Optional<Lockout> lockout() {
    return store.lockout();
  }

  /**
   * The latest count, for which it may pass over every table. Empty if there is none yet.
   *
   * @param interval the age up to which the count of any server will do
   */
  public Optional<Census> census(Duration interval, BooleanSupplier isCancelled) {
    return sharesCensus() ? Census.shared(store, interval) : Census.inPages(store, isCancelled);
  }

  /** If not, each call of {@link #census} counts. */
  public boolean sharesCensus() {
    return !store.isEmbedded();
  }

  public Waits clientLockWaits() {
    return store.clientWaits;
  }

  public Waits rowLockWaits() {
    return store.rowWaits();
  }

  /** How many calls were refused for lack of a right. */
  public long denials() {
    return authorization.denials.sum();
  }

  public String uuid() {
    return store.uuid();
  }

  /** The database's URL, safe to show. */
  public String databaseAddress() {
    return store.address();
  }

  public String describeWarehouse() {
    return warehouse.root()
        + (warehouse.managesFiles() ? "" : " (metadata only: no file is touched)");
  }

  @Override
  public void close() {
    digests.close();
    sums.close();
    historyExpiry.close();
    transactionExpiry.close();
    clearing.close();
    repairs.close();
    eventLog.close();
    changes.close();
    store.close();
    warehouse.close();
  }
}

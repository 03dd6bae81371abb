package dev.skep.metastore.store.rows;

import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.jdbc.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows, within one transaction. A writer locks what it changes before it reads it: tables
 * first, then databases, then the catalog or the roles, and several of a kind in the order of their
 * names.
 */
public final class Transaction {
  private final Sql sql;
  private final Cache cache;
  private final boolean logsEvents;
  private @Nullable NewTableRows newTables;

  public Transaction(Sql sql, Cache cache, boolean logsEvents) {
    this.cache = cache;
    this.sql = sql;
    this.logsEvents = logsEvents;
  }

  public CatalogRows catalogs() {
    return new CatalogRows(sql);
  }

  public DatabaseRows databases() {
    return new DatabaseRows(sql);
  }

  public FunctionRows functions() {
    return new FunctionRows(sql);
  }

  public TableRows tables() {
    return new TableRows(sql);
  }

  public NewTableRows newTables() {
    if (newTables == null) {
      newTables = new NewTableRows(sql);
    }
    return newTables;
  }

  public PartitionRows partitions(StoredTable table) {
    return new PartitionRows(sql, table);
  }

  public PartitionPlaces partitionPlaces(StoredTable table) {
    return new PartitionPlaces(sql, table);
  }

  public PartitionEdit editPartitions(StoredTable table) {
    return new PartitionEdit(sql, table);
  }

  public DescriptorRows descriptors(long tableId) {
    return new DescriptorRows(sql, tableId);
  }

  public StatisticsRows statistics(StoredTable table) {
    return new StatisticsRows(sql, table.id());
  }

  public ConstraintRows constraints() {
    return new ConstraintRows(sql);
  }

  public Marks marks() {
    return new Marks(sql);
  }

  public CensusRows census() {
    return new CensusRows(sql);
  }

  public SurveyRows survey() {
    return new SurveyRows(sql);
  }

  public DiscoveryRows discovery() {
    return new DiscoveryRows(sql);
  }

  public ClaimRows claims() {
    return new ClaimRows(sql);
  }

  public NamedDirectoryRows namedDirectories() {
    return new NamedDirectoryRows(sql);
  }

  public ViewSourceRows viewSources() {
    return new ViewSourceRows(sql);
  }

  public Filling filling() {
    return new Filling(sql);
  }

  public IntentRows intents() {
    return new IntentRows(sql, cache);
  }

  public LockRows locks() {
    return new LockRows(sql);
  }

  public ClientTransactionRows clientTransactions() {
    return new ClientTransactionRows(sql);
  }

  public EventRows events() {
    return new EventRows(sql, logsEvents);
  }

  public HistoryRows history() {
    return new HistoryRows(sql);
  }

  public TypeRows types() {
    return new TypeRows(sql);
  }

  public RoleRows roles() {
    return new RoleRows(sql);
  }

  public GrantRows grants() {
    return new GrantRows(sql);
  }

  public StampRows.Answer stamps(StampRows.Question question) {
    return StampRows.answer(sql, List.of(question));
  }

  public KeptRows kept() {
    return new KeptRows(sql);
  }

  public KeptObjectRows keptObjects() {
    return new KeptObjectRows(sql);
  }

  public KeptPartitionRows keptPartitions() {
    return new KeptPartitionRows(sql);
  }

  public KeptFileRows keptFiles() {
    return new KeptFileRows(sql);
  }

  public ReceiptRows receipts() {
    return new ReceiptRows(sql);
  }

  public SessionRows sessions() {
    return new SessionRows(sql, "skep_sessions");
  }

  public SessionRows outcomes() {
    return new SessionRows(sql, "skep_outcomes");
  }

  public TokenRows tokens() {
    return new TokenRows(sql);
  }

  /** Stays the same for as long as nothing is written. */
  public long commandCount() {
    return sql.commandCount();
  }

  /** Sends the commands that still wait, so that any failure of theirs is thrown here. */
  public void flush() {
    sql.flush();
  }

  /** The clock that all servers share, in epoch milliseconds. */
  public long now() {
    return sql.now();
  }
}

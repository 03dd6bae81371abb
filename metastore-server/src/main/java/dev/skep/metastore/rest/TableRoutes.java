package dev.skep.metastore.rest;

import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.metastore.catalog.iceberg.IcebergTables;
import dev.skep.metastore.catalog.iceberg.Loaded;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.request.CallRule;
import dev.skep.metastore.store.format.Codec;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.metrics.ScanReport;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes of tables. */
final class TableRoutes {
  private static final Logger REPORTS = LoggerFactory.getLogger("skep.iceberg.reports");

  private final IcebergTables tables;
  private final StorageRoutes storage;
  private final ObjectRoutes<TableMetadata> common;

  TableRoutes(IcebergTables tables, StorageRoutes storage) {
    this.storage = storage;
    this.tables = tables;
    common = new ObjectRoutes<>(tables);
  }

  void register(Routes routes) {
    routes.on(Endpoint.V1_LIST_TABLES, "list_tables", CallRule.READS, common::list);
    routes.on(Endpoint.V1_TABLE_EXISTS, "table_exists", CallRule.READS, common::exists);
    routes.on(Endpoint.V1_LOAD_TABLE, "load_table", CallRule.READS, this::load);
    routes.on(Endpoint.V1_REPORT_METRICS, "report_metrics", CallRule.READS, this::report);
    routes.onChange(
        Endpoint.V1_CREATE_TABLE,
        "create_table",
        this::create,
        (call, pointer) -> replay(call, call.body(CreateTableRequest.class).name(), pointer));
    routes.onChange(
        Endpoint.V1_REGISTER_TABLE,
        "register_table",
        this::registerFile,
        (call, pointer) -> replay(call, call.body(RegisterTableRequest.class).name(), pointer));
    routes.onChange(
        Endpoint.V1_UPDATE_TABLE,
        "commit_table",
        call -> committed(common.commit(call)),
        (call, pointer) -> committed(common.asOf(call, common.name(call), pointer)));
    routes.onChange(
        Endpoint.V1_COMMIT_TRANSACTION,
        "commit_transaction",
        this::commitAll,
        (call, pointer) -> Answer.DONE);
    routes.onChange(Endpoint.V1_RENAME_TABLE, "rename_table", common::rename);
    routes.onChange(Endpoint.V1_DELETE_TABLE, "drop_table", this::drop);
  }

  private Answer load(Call call) {
    String snapshots = call.query("snapshots").orElse("all").toLowerCase(Locale.ROOT);
    if (!snapshots.equals("all") && !snapshots.equals("refs")) {
      throw INVALID.because("snapshots is " + quote(snapshots) + ". Set it to all or refs.");
    }
    Loaded<TableMetadata> table = tables.load(call.context(), common.name(call));
    String tag = tag(table, snapshots);
    if (!storage.isAsked(call, table.file().metadata())
        && call.header("if-none-match").filter(known -> matches(known, tag)).isPresent()) {
      return new Answer(304, Map.of("ETag", tag), List.of());
    }
    byte[] json =
        snapshots.equals("all") ? table.file().json() : IcebergTables.withRefsOnly(table.file());
    return loaded(call, table, json, tag);
  }

  private static boolean matches(String known, String tag) {
    return Stream.of(known.split(","))
        .map(one -> one.strip().replaceFirst("^W/", ""))
        .anyMatch(one -> one.equals(tag) || one.equals("*"));
  }

  private Answer create(Call call) {
    CreateTableRequest request = call.body(CreateTableRequest.class);
    TableName name = call.database().table(request.name());
    if (request.stageCreate()) {
      TableMetadata staged = tables.stage(call.context(), name, request);
      return Answer.ofMetadata(
              storage.fields(call, name, staged, true),
              TableMetadataParser.toJson(staged).getBytes(UTF_8))
          .with("Cache-Control", "no-store");
    }
    return loaded(call, tables.create(call.context(), call.receipt(), name, request));
  }

  private Answer registerFile(Call call) {
    RegisterTableRequest request = call.body(RegisterTableRequest.class);
    TableName name = call.database().table(request.name());
    return loaded(
        call,
        tables.register(
            call.context(), call.receipt(), name, request.metadataLocation(), request.overwrite()));
  }

  private Answer replay(Call call, String name, String pointer) {
    return loaded(call, common.asOf(call, call.database().table(name), pointer));
  }

  private Answer commitAll(Call call) {
    tables.commitAll(
        call.context(),
        call.receipt(),
        call.body(CommitTransactionRequest.class).tableChanges().stream()
            .map(change -> Map.entry(call.object(tables.format(), change.identifier()), change))
            .toList());
    return Answer.DONE;
  }

  private void drop(Call call) {
    if (call.flag("purgeRequested")) {
      tables.purge(call.context(), call.receipt(), common.name(call));
    } else {
      tables.drop(call.context(), call.receipt(), common.name(call));
    }
  }

  /** Leaves out the scan's filter, which may have a user's data in it. */
  private Answer report(Call call) {
    TableName name = tables.find(call.context(), common.name(call)).name();
    ReportMetricsRequest request = call.body(ReportMetricsRequest.class);
    REPORTS.debug(
        "{} {}",
        quote(name),
        request.report() instanceof ScanReport scan
            ? scan.scanMetrics()
            : request.report() instanceof CommitReport commit
                ? commit.commitMetrics()
                : request.reportType());
    return Answer.DONE;
  }

  private Answer loaded(Call call, Loaded<TableMetadata> table) {
    return loaded(call, table, table.file().json(), tag(table, "all"));
  }

  /** A client that kept a reply by its tag would keep the keys in it after they have expired. */
  private Answer loaded(Call call, Loaded<TableMetadata> table, byte[] json, String tag) {
    TableMetadata metadata = table.file().metadata();
    Map<String, Object> fields = storage.fields(call, table.row().name(), metadata, false);
    fields.put("metadata-location", table.file().pointer());
    Answer answer = Answer.ofMetadata(fields, json);
    return storage.isAsked(call, metadata)
        ? answer.with("Cache-Control", "no-store")
        : answer.with("ETag", tag);
  }

  private static Answer committed(Loaded<TableMetadata> table) {
    return Answer.ofMetadata(
            Map.of("metadata-location", table.file().pointer()), table.file().json())
        .with("ETag", tag(table, "all"));
  }

  private static String tag(Loaded<TableMetadata> table, String snapshots) {
    byte[] digest = Codec.digest(table.row().id() + " " + snapshots + " " + table.file().pointer());
    return '"' + HexFormat.of().formatHex(digest, 0, 16) + '"';
  }
}

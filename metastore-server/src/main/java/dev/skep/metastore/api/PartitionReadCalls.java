package dev.skep.metastore.api;

import static dev.skep.metastore.api.Calls.request;
import static dev.skep.metastore.model.Refusal.required;
import static dev.skep.metastore.request.CallRule.READS;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.skep.metastore.catalog.Metastore;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.operations.GrantQueries;
import dev.skep.metastore.catalog.operations.PartitionQueries;
import dev.skep.metastore.catalog.operations.StatisticsQueries;
import dev.skep.metastore.catalog.rules.PartitionRef;
import dev.skep.metastore.catalog.rules.PartitionSelection;
import dev.skep.metastore.model.Engine;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.readers.PartitionReader;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.GetPartitionRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionResponse;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesResult;
import org.apache.hadoop.hive.metastore.api.GetPartitionsFilterSpec;
import org.apache.hadoop.hive.metastore.api.GetPartitionsPsWithAuthRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsPsWithAuthResponse;
import org.apache.hadoop.hive.metastore.api.GetPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsResponse;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsResponse;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_part_specs_by_filter_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_by_name_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_with_auth_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_filter_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_filter_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_names_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_names_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_ps_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_ps_with_auth_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_ps_with_auth_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_pspec_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_with_auth_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_with_specs_args;
import org.jspecify.annotations.Nullable;

/** Finding and listing whole partitions. */
final class PartitionReadCalls {
  private final PartitionQueries partitions;
  private final StatisticsQueries statistics;
  private final GrantQueries grants;

  PartitionReadCalls(Metastore metastore) {
    partitions = metastore.partitionQueries;
    statistics = metastore.statisticsQueries;
    grants = metastore.grantQueries;
  }

  void register(Calls calls) {
    registerSingles(calls);
    registerLists(calls);
    registerListRequests(calls);
    calls.answer(
        READS,
        get_partitions_pspec_args.class,
        (args, context) ->
            PartitionSpecs.asTableAsks(
                partitions.select(
                    context,
                    TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                    PartitionSelection.ALL.atMost(args.getMax_parts()))));
    calls.answer(
        READS,
        get_part_specs_by_filter_args.class,
        (args, context) ->
            PartitionSpecs.asTableAsks(
                partitions.select(
                    context,
                    TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                    PartitionSelection.ofFilter(args.getFilter()).atMost(args.getMax_parts()))));
    calls.answer(
        READS,
        get_partitions_with_specs_args.class,
        (args, context) -> projected(context, request(args.getRequest())));
  }

  private void registerSingles(Calls calls) {
    calls.answer(
        READS,
        get_partition_args.class,
        (args, context) ->
            get(
                context,
                TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                PartitionRef.ofValues(args.getPart_vals())));
    calls.answer(
        READS,
        get_partition_with_auth_args.class,
        (args, context) ->
            withAuth(
                    context,
                    partitions.one(
                        context,
                        TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                        PartitionRef.ofValues(args.getPart_vals())),
                    args.getUser_name(),
                    args.getGroup_names())
                .get(0));
    calls.answer(
        READS,
        get_partition_by_name_args.class,
        (args, context) ->
            get(
                context,
                TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                PartitionRef.ofName(args.getPart_name())));
    calls.answer(
        READS,
        get_partition_req_args.class,
        (args, context) -> {
          GetPartitionRequest request = request(args.getReq());
          return new GetPartitionResponse(
              get(
                  context,
                  TableName.fromWire(
                      request.getCatName(), request.getDbName(), request.getTblName()),
                  PartitionRef.ofValues(request.getPartVals())));
        });
  }

  private void registerLists(Calls calls) {
    calls.answer(
        READS,
        get_partitions_args.class,
        (args, context) ->
            list(
                context,
                args.getDb_name(),
                args.getTbl_name(),
                PartitionSelection.ALL.atMost(args.getMax_parts())));
    calls.answer(
        READS,
        get_partitions_with_auth_args.class,
        (args, context) ->
            withAuth(
                context,
                partitions.select(
                    context,
                    TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                    PartitionSelection.ALL.atMost(args.getMax_parts())),
                args.getUser_name(),
                args.getGroup_names()));
    calls.answer(
        READS,
        get_partitions_ps_args.class,
        (args, context) ->
            list(
                context,
                args.getDb_name(),
                args.getTbl_name(),
                PartitionSelection.ofPartialValues(args.getPart_vals())
                    .atMost(args.getMax_parts())));
    calls.answer(
        READS,
        get_partitions_ps_with_auth_args.class,
        (args, context) ->
            withAuth(
                context,
                partitions.select(
                    context,
                    TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                    PartitionSelection.ofPartialValues(args.getPart_vals())
                        .atMost(args.getMax_parts())),
                args.getUser_name(),
                args.getGroup_names()));
    calls.answer(
        READS,
        get_partitions_by_filter_args.class,
        (args, context) ->
            list(
                context,
                args.getDb_name(),
                args.getTbl_name(),
                PartitionSelection.ofFilter(args.getFilter()).atMost(args.getMax_parts())));
    calls.answer(
        READS,
        get_partitions_by_names_args.class,
        (args, context) ->
            Encoded.partitions(
                partitions
                    .named(
                        context,
                        TableName.fromWire(args.getDb_name(), args.getTbl_name()),
                        required(args.getNames(), "the partitions' names"))
                    .partitions()));
  }

  private void registerListRequests(Calls calls) {
    calls.answer(
        READS,
        get_partitions_req_args.class,
        (args, context) -> {
          PartitionsRequest request = request(args.getReq());
          FieldChoice choice =
              FieldChoice.of(
                  request.isSkipColumnSchemaForPartition(),
                  request.getIncludeParamKeyPattern(),
                  request.getExcludeParamKeyPattern());
          TableName table =
              TableName.fromWire(request.getCatName(), request.getDbName(), request.getTblName());
          PartitionSelection selection = PartitionSelection.ALL.atMost(request.getMaxParts());
          return new PartitionsResponse(
              choice.ofPartitions(partitions.select(context, table, selection).partitions()));
        });
    calls.answer(
        READS,
        get_partitions_by_filter_req_args.class,
        (args, context) -> {
          GetPartitionsByFilterRequest request = request(args.getReq());
          FieldChoice choice =
              FieldChoice.of(
                  request.isSkipColumnSchemaForPartition(),
                  request.getIncludeParamKeyPattern(),
                  request.getExcludeParamKeyPattern());
          TableName table =
              TableName.fromWire(request.getCatName(), request.getDbName(), request.getTblName());
          PartitionSelection selection =
              PartitionSelection.ofFilter(request.getFilter()).atMost(request.getMaxParts());
          return choice.ofPartitions(partitions.select(context, table, selection).partitions());
        });
    calls.answer(
        READS,
        get_partitions_ps_with_auth_req_args.class,
        (args, context) -> {
          GetPartitionsPsWithAuthRequest request = request(args.getReq());
          TableName table =
              TableName.fromWire(request.getCatName(), request.getDbName(), request.getTblName());
          PartitionReader.Found found =
              request.isSetPartNames() && !request.isSetPartVals()
                  ? partitions.named(context, table, request.getPartNames())
                  : partitions.select(
                      context,
                      table,
                      (request.isSetPartVals()
                              ? PartitionSelection.ofPartialValues(request.getPartVals())
                              : PartitionSelection.ALL)
                          .atMost(request.getMaxParts()));
          FieldChoice choice =
              FieldChoice.of(
                  request.isSkipColumnSchemaForPartition(),
                  request.getIncludeParamKeyPattern(),
                  request.getExcludeParamKeyPattern());
          return new GetPartitionsPsWithAuthResponse(
              grants
                  .withPrivileges(
                      context,
                      found,
                      choice::ofPartition,
                      request.getUserName(),
                      request.getGroupNames())
                  .orElseGet(() -> choice.ofPartitions(found.partitions())));
        });
    calls.answer(
        READS,
        get_partitions_by_names_req_args.class,
        (args, context) -> {
          GetPartitionsByNamesRequest request = request(args.getReq());
          TableName table = TableName.fromWire(request.getDb_name(), request.getTbl_name());
          List<String> names = required(request.getNames(), "the partitions' names");
          FieldChoice choice =
              FieldChoice.of(
                  request.isSkipColumnSchemaForPartition(),
                  request.getIncludeParamKeyPattern(),
                  request.getExcludeParamKeyPattern());
          return new GetPartitionsByNamesResult(
              request.isGet_col_stats()
                  ? statistics.partitionsWith(
                      context,
                      table,
                      names,
                      Engine.fromWire(request.getEngine()),
                      choice::ofPartition)
                  : choice.ofPartitions(partitions.named(context, table, names).partitions()));
        });
  }

  private Partition get(RequestContext context, TableName table, PartitionRef which) {
    return Encoded.partition(partitions.get(context, table, which));
  }

  private List<Partition> list(
      RequestContext context,
      @Nullable String database,
      @Nullable String table,
      PartitionSelection selection) {
    return Encoded.partitions(
        partitions.select(context, TableName.fromWire(database, table), selection).partitions());
  }

  private List<Partition> withAuth(
      RequestContext context,
      PartitionReader.Found found,
      @Nullable String user,
      @Nullable List<String> groups) {
    return grants
        .withPrivileges(context, found, StoredPartition::definition, user, groups)
        .orElseGet(() -> Encoded.partitions(found.partitions()));
  }

  private GetPartitionsResponse projected(RequestContext context, GetPartitionsRequest request) {
    TableName table =
        TableName.fromWire(request.getCatName(), request.getDbName(), request.getTblName());
    FieldChoice choice = FieldChoice.of(request.getProjectionSpec(), new Partition());
    GetPartitionsFilterSpec spec =
        requireNonNullElseGet(request.getFilterSpec(), GetPartitionsFilterSpec::new);
    List<String> filters = requireNonNullElse(spec.getFilters(), List.of());
    PartitionReader.Found found =
        !spec.isSetFilterMode()
            ? partitions.select(context, table, PartitionSelection.ALL)
            : switch (spec.getFilterMode()) {
              case BY_NAMES -> partitions.named(context, table, filters);
              case BY_VALUES ->
                  partitions.select(
                      context,
                      table,
                      filters.isEmpty()
                          ? PartitionSelection.ALL
                          : PartitionSelection.ofPartialValues(filters));
              case BY_EXPR ->
                  partitions.select(
                      context,
                      table,
                      PartitionSelection.ofFilter(
                          filters.stream()
                              .map(one -> "(" + one + ")")
                              .collect(Collectors.joining(" AND "))));
            };
    return new GetPartitionsResponse(PartitionSpecs.grouped(found, choice));
  }
}

package dev.skep.metastore.catalog.undrop;

import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.files.TableDirectories;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.messages.Dropped;
import dev.skep.metastore.messages.UndropRequest;
import dev.skep.metastore.messages.Undropped;
import dev.skep.metastore.model.Lazy;
import dev.skep.metastore.model.Location;
import dev.skep.metastore.model.LocationSet;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.format.Kept;
import dev.skep.metastore.store.format.StoredPartition;
import dev.skep.metastore.store.format.StoredTable;
import dev.skep.metastore.store.rows.Transaction;
import dev.skep.metastore.warehouse.FileUser;
import dev.skep.metastore.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Brings dropped partitions and truncated files back to their table. It checks all first. */
final class PartUndrops {
  private final Store store;
  private final Changes changes;
  private final Warehouse warehouse;
  private final KeptFiles files;

  PartUndrops(Store store, Changes changes, Warehouse warehouse, KeptFiles files) {
    this.store = store;
    this.changes = changes;
    this.warehouse = warehouse;
    this.files = files;
  }

  Undropped undrop(RequestContext context, List<PartChoice> choices, UndropRequest request) {
    List<PartPlan> plans = choices.stream().map(choice -> plan(context, choice)).toList();
    List<Location> missing =
        plans.stream().flatMap(plan -> plan.directories(Share.State.MISSING).stream()).toList();
    Undropped report = store.snapshot(rows -> report(context, rows, plans, missing, request));
    if (request.dryRun()) {
      return report;
    }
    if (!request.withoutFiles() && !missing.isEmpty()) {
      throw Undrops.filesAreGone(store, Lazy.map(choices, PartChoice::entry), missing);
    }
    boolean hasBegun = false;
    for (PartPlan plan : plans) {
      PartReturn one = new PartReturn(changes, files, plan);
      try {
        one.carryOut(context);
      } catch (Refusal e) {
        throw hasBegun || one.hasBegun()
            ? e.reason()
                .because(
                    "Only a part has come back, and the rest is still kept. Its turn failed: "
                        + e.getMessage())
            : e;
      }
      hasBegun = true;
    }
    return report;
  }

  private PartPlan plan(RequestContext context, PartChoice choice) {
    Kept entry = choice.entry();
    context.note("id", Kept.label(entry.id()));
    KeptParts parts = store.snapshot(rows -> KeptParts.read(context, rows, choice));
    parts.partitions().forEach(partition -> context.note("partition", partition.name()));
    LocationSet<Location> wanted = LocationSet.of(TableDirectories.locations(parts.partitions()));
    List<Found> found =
        files.find(context, entry, one -> parts.partitions().isEmpty() || wanted.overlaps(one));
    PartPlan plan = FileUser.as(entry.user(), () -> new PartPlan(warehouse, parts, found));
    return store.snapshot(
        rows -> {
          plan.checkDirectories(context, rows, parts.table(), plan.shares);
          return plan;
        });
  }

  private static Undropped report(
      RequestContext context,
      Transaction rows,
      List<PartPlan> plans,
      List<Location> missing,
      UndropRequest request) {
    Entries entries = new Entries(context, rows);
    List<Kept> chosen = Lazy.map(plans, plan -> plan.parts.entry());
    Iterator<Dropped> from = entries.describe(chosen).iterator();
    List<Undropped.Restored> restored = new ArrayList<>();
    Set<String> notes = new LinkedHashSet<>();
    for (PartPlan plan : plans) {
      StoredTable table = plan.parts.table();
      restored.add(
          new Undropped.Restored(
              from.next(),
              table.name().database().database(),
              table.name().table(),
              Objects.toString(table.location(), null),
              List.copyOf(Lazy.map(plan.parts.partitions(), StoredPartition::name))));
      notes.addAll(plan.notes());
    }
    notes.addAll(entries.noteOnOtherParts(chosen));
    return new Undropped(
        !request.dryRun(),
        restored,
        List.copyOf(Lazy.map(missing, Location::toString)),
        List.copyOf(notes));
  }
}

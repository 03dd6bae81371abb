package dev.skep.metastore.cli;

import dev.skep.metastore.config.Setting;
import dev.skep.metastore.messages.RepairReport;
import dev.skep.metastore.messages.RepairReport.Kind;
import dev.skep.metastore.messages.RepairRequest;
import dev.skep.metastore.model.Constants;
import dev.skep.metastore.model.TableName;
import dev.skep.metastore.tools.remote.Remote;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Brings a table's partitions in line with its directories. */
@Command(
    name = "repair",
    description =
        "Adds a table's new directories as partitions. If the server allows it, also drops those"
            + " that are gone or past their retention.")
final class RepairCommand extends ClientCommand {
  @Parameters(paramLabel = "DATABASE.TABLE", description = "The table.")
  private String name = "";

  @Option(names = "--add-only", description = "Drop nothing.")
  private boolean isAddOnly;

  @Option(names = "--dry-run", description = "Say what would be done, and change nothing.")
  private boolean isDryRun;

  @Override
  void checkArguments() {
    table(name);
  }

  @Override
  boolean run(Remote remote) {
    TableName table = table(name);
    RepairRequest request =
        new RepairRequest(
            catalog(), table.database().database(), table.table(), isAddOnly, isDryRun);
    RepairReport report = remote.call("skep_repair", request, RepairReport.class);
    print(report, () -> printReport(report));
    return !report.failed() && report.count(Kind.SKIPPED) == 0;
  }

  private void printReport(RepairReport report) {
    for (Kind kind : Kind.values()) {
      List<RepairReport.Item> items =
          report.items().stream().filter(item -> item.kind() == kind).toList();
      items.forEach(this::printItem);
      if (report.count(kind) > items.size()) {
        printLine("%s: %s more".formatted(label(kind), report.count(kind) - items.size()));
      }
    }
    report.problems().forEach(this::printLine);
    if (report.count(Kind.WAITING) > 0) {
      printLine(
          "What is waiting stays until the server has %s=true."
              .formatted(Setting.DISCOVERY_DROPS.key()));
    }
    printLine(
        (isDryRun
                ? "Dry run: %s to add, %s to drop, %s skipped, %s not checked."
                : "%s added, %s dropped, %s skipped, %s not checked.")
            .formatted(
                report.count(Kind.ADDED),
                report.count(Kind.DROPPED),
                report.count(Kind.SKIPPED),
                report.count(Kind.NOT_CHECKED)));
  }

  private void printItem(RepairReport.Item item) {
    printLine(
        label(item.kind())
            + ": "
            + (item.partition() == null ? "" : item.partition() + " ")
            + item.location());
    if (item.reason() != null) {
      printLine("  " + item.reason());
    }
  }

  private String label(Kind kind) {
    return switch (kind) {
      case ADDED -> isDryRun ? "would add" : "added";
      case DROPPED -> isDryRun ? "would drop" : "dropped";
      default -> Constants.words(kind);
    };
  }
}

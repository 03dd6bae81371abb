package dev.skep.metastore.wording;

import static java.util.stream.Collectors.joining;

import dev.skep.metastore.messages.DoctorReport;
import dev.skep.metastore.messages.DoctorReport.Finding;
import dev.skep.metastore.messages.DoctorReport.Kind;
import dev.skep.metastore.model.Constants;
import dev.skep.metastore.model.Names;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Tells what the doctor has found. */
public final class DoctorWords {
  public static final String PARTIAL =
      "This covers only the tables and directories that this user may see. An admin can check the"
          + " rest.";

  private DoctorWords() {}

  public static String kind(Finding finding) {
    return Constants.words(finding.kind());
  }

  /** Of the object that it belongs to. Empty if there is none. */
  public static String name(Finding finding) {
    String catalog = Names.DEFAULT_CATALOG.equals(finding.catalog()) ? null : finding.catalog();
    return Stream.of(catalog, finding.database(), finding.table())
        .filter(Objects::nonNull)
        .collect(joining("."));
  }

  /** Whether every place was checked, and none has a problem. */
  public static boolean isClean(Map<Kind, Long> counts) {
    return problems(counts) + counts.getOrDefault(Kind.NOT_CHECKED, 0L) == 0;
  }

  public static String totals(DoctorReport report, Map<Kind, Long> counts) {
    long unchecked = counts.getOrDefault(Kind.NOT_CHECKED, 0L);
    return "%s and %s: %s%s."
        .formatted(
            counted(report.tables(), "table"),
            counted(report.partitions(), "partition"),
            counted(problems(counts), "problem") + " found",
            unchecked == 0 ? "" : ", and " + counted(unchecked, "place") + " not checked");
  }

  private static long problems(Map<Kind, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum()
        - counts.getOrDefault(Kind.NOT_CHECKED, 0L)
        - counts.getOrDefault(Kind.LEFT_BY_DROPPED_TABLE, 0L);
  }

  private static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}

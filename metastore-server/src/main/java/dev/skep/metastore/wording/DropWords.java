package dev.skep.metastore.wording;

import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.messages.Dropped;
import dev.skep.metastore.messages.Undropped;
import dev.skep.metastore.model.Constants;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Tells what was dropped, and what comes back. */
public final class DropWords {
  public static final String KEEPS_NONE =
      "This server keeps no new drops, since skep.undrop.retention is 0.";

  private static final int NAMES_IN_A_LINE = 3;

  private DropWords() {}

  /** What has come back, or would. */
  public static List<String> restored(Undropped result, LongFunction<String> dates) {
    return result.restored().stream().map(one -> describe(one, result.done(), dates)).toList();
  }

  public static List<String> missing(Undropped result) {
    return result.missing().stream()
        .map(place -> "The files at " + Secrets.hideInLocation(place) + " are gone.")
        .toList();
  }

  public static String name(String database, @Nullable String table) {
    return table == null ? database : database + "." + table;
  }

  /** The first of so many names. */
  public static String some(List<String> names, int count) {
    return String.join(", ", names.subList(0, Math.min(NAMES_IN_A_LINE, names.size())))
        + (count > NAMES_IN_A_LINE ? " and " + (count - NAMES_IN_A_LINE) + " more" : "");
  }

  public static String files(Dropped one) {
    return Constants.words(one.files());
  }

  private static String what(Undropped.Restored one) {
    int count = one.partitions().size();
    String partitions =
        count == 0
            ? ""
            : "%s %s of "
                .formatted(count == 1 ? "partition" : "partitions", some(one.partitions(), count));
    return switch (one.from().kind()) {
      case "partitions" -> partitions + "the table";
      case "truncate" ->
          "truncated files of the " + (count == 0 ? "table" : partitions + "the table");
      default -> one.from().kind();
    };
  }

  private static String describe(
      Undropped.Restored one, boolean isDone, LongFunction<String> dates) {
    String before = name(one.from().database(), one.from().table());
    String now = name(one.database(), one.table());
    return "%s the %s %s%s%s, as it was on %s."
        .formatted(
            isDone ? "Brought back" : "Would bring back",
            what(one),
            before,
            now.equals(before) ? "" : " as " + now,
            one.location() == null ? "" : " at " + Secrets.hideInLocation(one.location()),
            dates.apply(one.from().droppedAt()));
  }
}

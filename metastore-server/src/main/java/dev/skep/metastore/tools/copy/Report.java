package dev.skep.metastore.tools.copy;

import dev.skep.metastore.tools.copy.Findings.State;
import dev.skep.metastore.tools.remote.ObjectName;
import dev.skep.metastore.tools.remote.ObjectName.Kind;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a copy tells its user. Notes go out as they come, so there is no limit to their number, and
 * a run that stops has named what it did. The rest comes at the end.
 */
public abstract class Report {
  /** When objects were counted. */
  enum Stage {
    BEFORE("Before the copy:"),
    AFTER("After the copy:"),
    FILE("The file, compared with the metastore as its target:");

    final String title;

    Stage(String title) {
      this.title = title;
    }
  }

  final Map<Stage, Map<Kind, Map<State, Long>>> counts = new LinkedHashMap<>();

  /** Sentences about the run as a whole. */
  final List<String> remarks = new ArrayList<>();

  Report() {}

  public static Report asText(PrintWriter out) {
    return new TextReport(out);
  }

  public static Report asJson(PrintWriter out) {
    return new JsonReport(out);
  }

  /** For one thread at a time: the one whose turn it is. */
  abstract void note(String status, ObjectName name, String detail);

  /** Ends the report of a run that came to its end. */
  abstract void end(boolean isComplete, String summary);

  /** Ends the report of a run that did not. */
  public abstract void stop(String error);
}

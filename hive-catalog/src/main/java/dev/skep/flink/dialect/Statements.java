package dev.skep.flink.dialect;

import java.util.List;
import java.util.Locale;

/** Tells a statement's kind from its first words. */
final class Statements {
  private static final String[] QUERIES =
      "SELECT,INSERT,WITH,FROM,VALUES,TABLE,MAP,REDUCE,EXPLAIN,UPDATE,DELETE,MERGE,("
          .split(",", -1);

  private Statements() {}

  static Statement parse(Tokens in) {
    if (in.sees(QUERIES)) {
      throw in.query(in.sees("(") ? "A query" : in.peek().text().toUpperCase(Locale.ROOT));
    }
    if (in.sees("LOAD DATA")) {
      throw in.unsupported(
          "LOAD DATA",
          "Name the files' directory in LOCATION, or copy the rows with Flink's INSERT after %s."
              .formatted(Tokens.SWITCH_BACK));
    }
    in.leaveToFlink("ANALYZE", "TRUNCATE", "EXECUTE", "BEGIN", "END", "COMPILE", "CALL");
    in.leaveToHive(
        "GRANT", "REVOKE", "IMPORT", "EXPORT", "LOCK", "UNLOCK", "ABORT", "RELOAD", "ADD FILE");
    if (in.take("CREATE")) {
      return create(in);
    }
    if (in.take("ALTER")) {
      return alter(in);
    }
    if (in.take("DROP")) {
      return drop(in);
    }
    if (in.take("USE")) {
      return DatabaseStatements.use(in);
    }
    if (in.take("SHOW")) {
      return Show.parse(in);
    }
    if (in.take("DESCRIBE", "DESC")) {
      return Describe.parse(in);
    }
    if (in.take("MSCK")) {
      return Repair.parse(in);
    }
    throw in.expected("CREATE, ALTER, DROP, MSCK, USE, SHOW, DESCRIBE or SET");
  }

  private static Statement create(Tokens in) {
    for (String phrase : List.of("VIEW", "OR REPLACE", "TEMPORARY VIEW")) {
      if (in.sees(phrase)) {
        throw in.query("CREATE " + phrase);
      }
    }
    in.leaveToFlink("TEMPORARY TABLE", "TEMPORARY EXTERNAL TABLE");
    refuseOtherObjects(in);
    if (in.take("DATABASE", "SCHEMA")) {
      return DatabaseStatements.create(in);
    }
    if (in.sees("FUNCTION", "TEMPORARY")) {
      return FunctionStatements.create(in);
    }
    if (in.sees("TABLE", "EXTERNAL", "MANAGED")) {
      return CreateTable.parse(in);
    }
    throw in.expected("TABLE, EXTERNAL TABLE, DATABASE or FUNCTION");
  }

  private static Statement alter(Tokens in) {
    refuseOtherObjects(in);
    if (in.take("DATABASE", "SCHEMA")) {
      return DatabaseStatements.alter(in);
    }
    if (in.take("TABLE")) {
      return AlterTable.parse(in);
    }
    if (in.take("VIEW")) {
      return AlterTable.parseView(in);
    }
    throw in.expected("TABLE, VIEW or DATABASE");
  }

  private static Statement drop(Tokens in) {
    in.leaveToFlink("TEMPORARY TABLE", "TEMPORARY VIEW");
    refuseOtherObjects(in);
    if (in.take("DATABASE", "SCHEMA")) {
      return DatabaseStatements.drop(in);
    }
    if (in.sees("FUNCTION", "TEMPORARY")) {
      return FunctionStatements.drop(in);
    }
    if (in.sees("TABLE", "VIEW")) {
      return DropTable.parse(in);
    }
    throw in.expected("TABLE, VIEW, DATABASE or FUNCTION");
  }

  private static void refuseOtherObjects(Tokens in) {
    in.refuse("Write a function, or the expression itself, in Flink's SQL.", "TEMPORARY MACRO");
    in.leaveToFlink("MATERIALIZED TABLE");
    in.leaveToHive(
        "TRANSACTIONAL TABLE", "MATERIALIZED VIEW", "INDEX", "ROLE", "CONNECTOR", "REMOTE");
  }
}

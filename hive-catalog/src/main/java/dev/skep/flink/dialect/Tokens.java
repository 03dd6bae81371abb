package dev.skep.flink.dialect;

import static dev.skep.flink.format.Rows.lower;

import dev.skep.flink.dialect.Token.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** The parser's place in a statement. A phrase is keywords or symbols, with spaces between. */
final class Tokens {
  static final String SWITCH_BACK = "SET 'table.sql-dialect' = 'default'";

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(hivevar|hiveconf|env|system):");
  private static final int MAX_SHOWN = 40;

  private final String sql;
  private final Lexer lexer;
  private final List<Token> read = new ArrayList<>();
  private int at;

  Tokens(String sql) {
    this.sql = sql;
    lexer = new Lexer(sql);
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    while (read.size() <= at + ahead) {
      read.add(lexer.next());
    }
    return read.get(at + ahead);
  }

  Token next() {
    Token token = peek();
    at++;
    return token;
  }

  /** Whether one of the phrases comes next. */
  boolean sees(String... phrases) {
    return seen(phrases) != null;
  }

  private @Nullable String seen(String... phrases) {
    for (String phrase : phrases) {
      String[] words = phrase.split(" ", -1);
      int same = 0;
      while (same < words.length && peek(same).is(words[same])) {
        same++;
      }
      if (same == words.length) {
        return phrase;
      }
    }
    return null;
  }

  /** Steps over the first of the phrases that comes next, if any does. */
  boolean take(String... phrases) {
    String phrase = seen(phrases);
    at += phrase == null ? 0 : phrase.split(" ", -1).length;
    return phrase != null;
  }

  void expect(String phrase) {
    for (String word : phrase.split(" ", -1)) {
      if (!take(word)) {
        throw expected(word.length() == 1 ? "'" + word + "'" : word);
      }
    }
  }

  boolean isAtEnd() {
    return sees(";") || peek().kind() == Kind.END;
  }

  void expectEnd() {
    boolean hasEnded = false;
    while (take(";")) {
      hasEnded = true;
    }
    if (!isAtEnd()) {
      throw hasEnded
          ? error(peek(), "a second statement starts there. Run one at a time")
          : expected("the end of the statement");
    }
  }

  /** The text from here on, without a final semicolon. */
  String rest() {
    return StringUtils.stripEnd(sql.substring(peek().start()), "; \t\r\n");
  }

  /** A name in the letter case that it was written in. */
  String nameAsWritten(String what) {
    Token token = peek();
    if ((token.kind() != Kind.WORD && token.kind() != Kind.QUOTED_NAME) || token.text().isBlank()) {
      throw expected(what);
    }
    return next().text();
  }

  String name(String what) {
    return lower(nameAsWritten(what));
  }

  Name qualifiedName(String what) {
    Token start = peek();
    String first = name(what);
    Name name = take(".") ? new Name(first, name(what)) : new Name(null, first);
    if (sees(".")) {
      throw error(start, "a name has at most two parts. Choose the catalog with USE CATALOG");
    }
    return name;
  }

  String string(String what) {
    if (peek().kind() != Kind.STRING) {
      throw expected(what + " in quotes");
    }
    Matcher variable = VARIABLE.matcher(peek().text());
    if (variable.find()) {
      throw unsupported("The variable " + variable.group() + "...}", "Write its value.");
    }
    return next().text();
  }

  String nonEmptyString(String what) {
    if (peek().kind() == Kind.STRING && peek().text().isBlank()) {
      throw expected(what);
    }
    return string(what);
  }

  int number(String what, int min, int max) {
    Token token = peek();
    boolean isNumber = token.kind() == Kind.WORD && token.text().matches("[0-9]{1,9}");
    int number = isNumber ? Integer.parseInt(token.text()) : -1;
    if (number < min || number > max) {
      throw expected("%s from %s to %s".formatted(what, min, max));
    }
    next();
    return number;
  }

  /** One or more, with commas between. */
  <T> List<T> list(String open, Supplier<T> element, String close) {
    expect(open);
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (take(","));
    if (!take(close)) {
      throw expected("',' or '" + close + "'");
    }
    return elements;
  }

  <T> List<T> inParentheses(Supplier<T> element) {
    return list("(", element, ")");
  }

  /** The last value of a key counts. */
  Map<String, String> properties() {
    Map<String, String> properties = new LinkedHashMap<>();
    inParentheses(
        () -> {
          String key = string("a property's name");
          expect("=");
          return properties.put(key, string("a property's value"));
        });
    return properties;
  }

  List<String> propertyNames() {
    return inParentheses(() -> string("a property's name"));
  }

  /** Refuses any of these phrases by its name. */
  void refuse(String advice, String... phrases) {
    String phrase = seen(phrases);
    if (phrase != null) {
      throw unsupported(phrase, advice);
    }
  }

  /** Refuses what only Hive's own engine does. */
  void leaveToHive(String... phrases) {
    refuse("Run the statement in Hive.", phrases);
  }

  /** Refuses what Flink's own SQL does. */
  void leaveToFlink(String... phrases) {
    refuse("Use Flink's SQL for it, after " + SWITCH_BACK + ".", phrases);
  }

  ValidationException unsupported(String what, String advice) {
    return new ValidationException(
        "%s, at %s, is not supported in Skep's Hive dialect. %s"
            .formatted(what, lexer.position(peek().start()), advice));
  }

  /** Hive and Flink give the same text other meanings, so it is not handed to Flink. */
  ValidationException query(String what) {
    return unsupported(
        what,
        "The dialect has only DDL, and runs no query. Run %s, or in a program getConfig().setSqlDialect(SqlDialect.DEFAULT), and write it in Flink's SQL. Hive tables work there too."
            .formatted(SWITCH_BACK));
  }

  SqlParserException expected(String what) {
    Token token = peek();
    String found =
        token.kind() == Kind.END
            ? "the end"
            : StringUtils.abbreviate(sql.substring(token.start(), token.end()), MAX_SHOWN);
    return error(token, "expected %s, but found %s".formatted(what, found));
  }

  SqlParserException error(Token where, String problem) {
    return new SqlParserException(
        "Bad Hive SQL at %s: %s. For Flink's own SQL, run %s first."
            .formatted(lexer.position(where.start()), problem, SWITCH_BACK));
  }
}

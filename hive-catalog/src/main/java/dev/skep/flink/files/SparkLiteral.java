package dev.skep.flink.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.util.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a constant as Spark prints it, once it has evaluated a column's default. */
final class SparkLiteral {
  private static final Pattern CAST = token("CAST\\s*\\(");
  private static final Pattern NULL = token("NULL\\b|CAST\\s*\\(\\s*(?=NULL\\b)");
  private static final Pattern AS = token("AS\\b");
  private static final Pattern TYPE_PART = token("`[^`]*+`|[^`()]++|[()]");
  private static final Pattern FLOATING =
      token("CAST\\s*\\(\\s*'([^']*)'\\s+AS\\s+(FLOAT|DOUBLE)\\s*\\)");
  private static final Pattern BOOLEAN = token("(TRUE|FALSE)\\b");
  private static final Pattern NUMBER =
      token("(-?\\d+(\\.\\d*)?(E[+-]?\\d{1,3})?)(BD|[YSLDF]|)\\b");
  private static final Pattern BINARY = token("X'((?:\\p{XDigit}{2})*+)'");
  private static final Pattern TIME = token("(DATE|TIMESTAMP(?:_NTZ|_LTZ)?)\\s*'([^']*)'");
  private static final Pattern STRING = token("'((?:[^'\\\\]++|\\\\['\\\\])*+)'(?: COLLATE \\w+)?");
  private static final Pattern NESTED = token("(ARRAY|MAP|NAMED_STRUCT)\\s*\\(");
  private static final Pattern COMMA = token(",");
  private static final Pattern CLOSE = token("\\)");
  private static final Pattern END = token("\\z");

  private final Matcher at;
  private final ZoneId zone;

  private SparkLiteral(String text, ZoneId zone) {
    at = END.matcher(text);
    this.zone = zone;
  }

  private static Pattern token(String syntax) {
    return Pattern.compile("\\s*+(?:" + syntax + ")", Pattern.CASE_INSENSITIVE);
  }

  /** Flink's value. Fails if the text is more than a constant, or does not fit the type. */
  static @Nullable Object parse(String text, LogicalType type, ZoneId zone) {
    SparkLiteral literal = new SparkLiteral(text, zone);
    // Spark wraps a constant of another type in a cast to the column's.
    boolean isCast = !literal.sees(FLOATING) && literal.take(CAST) != null;
    Object value = literal.value(type);
    if (isCast) {
      literal.skipTypeOfCast();
    }
    literal.expect(END);
    return value;
  }

  private @Nullable Object value(LogicalType type) {
    MatchResult none = take(NULL);
    if (none != null) {
      if (none.group().contains("(")) {
        expect(NULL);
        skipTypeOfCast();
      }
      return null;
    }
    MatchResult nested = take(NESTED);
    if (nested != null) {
      return nested(nested.group(1).toUpperCase(Locale.ROOT), type);
    }
    Object value = Values.of(scalar(), type, zone);
    checkArgument(value != null, "it is no %s", type);
    return value;
  }

  private Object nested(String function, LogicalType type) {
    LogicalTypeRoot root =
        function.equals("NAMED_STRUCT") ? LogicalTypeRoot.ROW : LogicalTypeRoot.valueOf(function);
    checkArgument(type.is(root), "it is no %s", type);
    List<LogicalType> parts = type.getChildren();
    List<@Nullable Object> values = new ArrayList<>();
    while (take(CLOSE) == null) {
      if (!values.isEmpty()) {
        expect(COMMA);
      }
      if (root == LogicalTypeRoot.ROW) {
        // Spark casts a struct by position.
        expect(STRING);
        expect(COMMA);
      }
      values.add(value(parts.get(values.size() % parts.size())));
    }
    if (root == LogicalTypeRoot.ARRAY) {
      return NestedValues.arrays(parts.get(0)).apply(values);
    }
    if (root == LogicalTypeRoot.ROW) {
      checkArgument(values.size() == parts.size(), "it is no %s", type);
      return GenericRowData.of(values.toArray());
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i += 2) {
      map.put(values.get(i), values.get(i + 1));
    }
    return new GenericMapData(map);
  }

  private Object scalar() {
    MatchResult found;
    if ((found = take(FLOATING)) != null) {
      return number(found.group(1), found.group(2).substring(0, 1));
    }
    if ((found = take(NUMBER)) != null) {
      boolean isPlain = found.group(4).isEmpty();
      return number(
          found.group(1),
          isPlain && found.group(3) != null
              ? "D"
              : isPlain && found.group(2) != null ? "BD" : found.group(4));
    }
    if ((found = take(BOOLEAN)) != null) {
      return Boolean.valueOf(found.group(1));
    }
    if ((found = take(BINARY)) != null) {
      return StringUtils.hexStringToByte(found.group(1));
    }
    if ((found = take(TIME)) != null) {
      return found.group(1).equalsIgnoreCase("DATE")
          ? LocalDate.parse(found.group(2))
          : LocalDateTime.parse(found.group(2).replace(' ', 'T'));
    }
    return expect(STRING).group(1).replaceAll("\\\\(.)", "$1").getBytes(UTF_8);
  }

  private static Object number(String digits, String suffix) {
    return switch (suffix.toUpperCase(Locale.ROOT)) {
      case "F" -> (Object) Float.valueOf(digits);
      case "D" -> (Object) Double.valueOf(digits);
      case "BD" -> new BigDecimal(digits);
      default -> (Object) Long.valueOf(digits);
    };
  }

  private void skipTypeOfCast() {
    expect(AS);
    for (int depth = 1; depth > 0; ) {
      String part = expect(TYPE_PART).group().strip();
      depth += part.equals("(") ? 1 : part.equals(")") ? -1 : 0;
    }
  }

  private boolean sees(Pattern token) {
    return at.usePattern(token).lookingAt();
  }

  private MatchResult expect(Pattern token) {
    MatchResult found = take(token);
    if (found == null) {
      throw new IllegalArgumentException("it is not a constant that Skep knows");
    }
    return found;
  }

  private @Nullable MatchResult take(Pattern token) {
    if (!sees(token)) {
      return null;
    }
    MatchResult found = at.toMatchResult();
    at.region(at.end(), at.regionEnd());
    return found;
  }
}

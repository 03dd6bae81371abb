package dev.skep.metastore.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of Trino's views, which is JSON, in Base64, in a comment. */
public final class TrinoViews {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern ENCODED =
      Pattern.compile("/\\* Presto (?:Materialized )?View: ([\\w+/=]++) \\*/");

  private TrinoViews() {}

  /** A missing node if the text is not Trino's. */
  public static JsonNode decode(String viewText) {
    Matcher encoded = ENCODED.matcher(viewText);
    try {
      return encoded.matches()
          ? JSON.readTree(new String(Base64.getDecoder().decode(encoded.group(1)), UTF_8))
          : MissingNode.getInstance();
    } catch (JsonProcessingException | IllegalArgumentException notTrinos) {
      return MissingNode.getInstance();
    }
  }

  /** The query in Trino's text, where a secret can then be found. Any other text stays as it is. */
  public static String readable(String viewText) {
    return decode(viewText).path("originalSql").asText(viewText);
  }
}

package dev.skep.metastore.rest;

import dev.skep.metastore.request.Gate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.rest.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * One of the specification's endpoints.
 *
 * @param template the segments of the endpoint's path
 * @param name in the audit log and the metrics
 * @param replay answers a request whose earlier copy has succeeded with this outcome. Null if the
 *     route changes nothing
 */
record Route(
    Endpoint endpoint,
    List<String> template,
    String name,
    Gate gate,
    Function<Call, Answer> handler,
    @Nullable BiFunction<Call, String, Answer> replay) {

  /** The path's variable parts by name, if it is this route's. */
  Optional<Map<String, String>> match(List<String> segments, boolean hasPrefix) {
    int prefix = hasPrefix ? -1 : template.indexOf("{prefix}");
    if (template.size() - (prefix < 0 ? 0 : 1) != segments.size()) {
      return Optional.empty();
    }
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < segments.size(); i++) {
      String part = template.get(prefix < 0 || i < prefix ? i : i + 1);
      if (part.startsWith("{")) {
        names.put(part.substring(1, part.length() - 1), segments.get(i));
      } else if (!part.equals(segments.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(names);
  }

  /** Whether clients take a 409 from it for a commit that has failed, and may be tried again. */
  boolean isCommit() {
    return Set.of(Endpoint.V1_UPDATE_TABLE, Endpoint.V1_UPDATE_VIEW, Endpoint.V1_COMMIT_TRANSACTION)
        .contains(endpoint);
  }
}

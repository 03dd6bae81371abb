package dev.skep.metastore.rest;

import static dev.skep.metastore.model.Reason.INVALID;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.metastore.catalog.access.Authorization;
import dev.skep.metastore.request.CallRule;
import dev.skep.metastore.request.Gate;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.rest.Endpoint;
import org.jspecify.annotations.Nullable;

/** The table of routes. None can be added without an access rule. */
final class Routes {
  /** A route, and the variable parts of a path that leads to it. */
  record Match(Route route, Map<String, String> names) {}

  private final Authorization authorization;
  private final List<Route> all = new ArrayList<>();

  Routes(Authorization authorization) {
    this.authorization = authorization;
  }

  /** Adds a route that changes nothing. */
  void on(Endpoint endpoint, String name, CallRule rule, Function<Call, Answer> handler) {
    add(endpoint, name, rule, handler, null);
  }

  /** Adds a route whose handler stores its call's receipt with its change. */
  void onChange(
      Endpoint endpoint,
      String name,
      Function<Call, Answer> handler,
      BiFunction<Call, String, Answer> replay) {
    add(endpoint, name, CallRule.CHANGES, handler, replay);
  }

  /** The same for one that answers with no content. */
  void onChange(Endpoint endpoint, String name, Consumer<Call> handler) {
    onChange(
        endpoint,
        name,
        call -> {
          handler.accept(call);
          return Answer.DONE;
        },
        (call, unfinished) -> {
          if (!unfinished.isEmpty()) {
            throw UNAVAILABLE.because(unfinished);
          }
          return Answer.DONE;
        });
  }

  private void add(
      Endpoint endpoint,
      String name,
      CallRule rule,
      Function<Call, Answer> handler,
      @Nullable BiFunction<Call, String, Answer> replay) {
    String call = "rest_" + name;
    List<String> template = List.of(endpoint.path().split("/", -1));
    all.add(
        new Route(endpoint, template, call, new Gate(authorization, call, rule), handler, replay));
  }

  List<Endpoint> endpoints() {
    return all.stream().map(Route::endpoint).toList();
  }

  /** The routes at this path, by any method. The prefix may be left out. */
  List<Match> at(String path) {
    List<String> segments = Stream.of(path.split("/")).map(Routes::decode).toList();
    List<Match> matches = matches(segments, false);
    return matches.isEmpty() ? matches(segments, true) : matches;
  }

  private List<Match> matches(List<String> segments, boolean hasPrefix) {
    List<Match> matches = new ArrayList<>();
    for (Route route : all) {
      route.match(segments, hasPrefix).ifPresent(names -> matches.add(new Match(route, names)));
    }
    return matches;
  }

  /** As in a form, since Java's clients before 1.12 send a space as a plus. */
  private static String decode(String segment) {
    try {
      return URLDecoder.decode(segment, UTF_8);
    } catch (IllegalArgumentException e) {
      throw INVALID.because(
          "The path has a % that starts no escape, in " + quote(segment) + ". Send it as %25.");
    }
  }
}

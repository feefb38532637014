package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One operation of the API. {@code accepts} names its query parameters, or its body's fields. */
record Route(
    String method,
    Pattern path,
    RateLimits.Policy policy,
    Set<String> accepts,
    int status,
    Function<Request, JsonNode> handler) {

  static Route list(String path, String query, Function<Request, JsonNode> handler) {
    return new Route("GET", pattern(path), RateLimits.Policy.LIST, names(query), 200, handler);
  }

  static Route read(String path, Function<Request, JsonNode> handler) {
    return new Route("GET", pattern(path), RateLimits.Policy.READ, Set.of(), 200, handler);
  }

  static Route write(
      String method, String path, String fields, int status, Function<Request, JsonNode> handler) {
    return new Route(
        method, pattern(path), RateLimits.Policy.WRITE, names(fields), status, handler);
  }

  boolean writes() {
    return policy == RateLimits.Policy.WRITE;
  }

  private static Pattern pattern(String path) {
    return Pattern.compile(path.replace("{id}", "([^/]+)"));
  }

  private static Set<String> names(String spaced) {
    return spaced.isEmpty() ? Set.of() : Set.of(spaced.split(" ", -1));
  }
}

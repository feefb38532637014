package dev.perch.internal.simulator;

import static dev.perch.internal.simulator.ApiError.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;

/** A call to the API, with the id from its path. Anything undeclared or malformed is refused. */
record Request(String id, Map<String, List<String>> query, ObjectNode body, Instant now) {

  static Request parse(Route route, URI uri, String text, Instant now) {
    Map<String, List<String>> query = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] parts = pair.split("=", 2);
        String name = URLDecoder.decode(parts[0], UTF_8);
        require(!route.writes() && route.accepts().contains(name), name, "Unknown parameter.");
        String value = parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "";
        query.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
      }
    }
    ObjectNode body = parseBody(text);
    body.fieldNames()
        .forEachRemaining(
            name ->
                require(route.writes() && route.accepts().contains(name), name, "Unknown field."));
    Matcher path = route.path().matcher(uri.getPath());
    return new Request(
        path.matches() && path.groupCount() > 0 ? path.group(1) : "", query, body, now);
  }

  private static ObjectNode parseBody(String text) {
    try {
      if (Json.MAPPER.readTree(text.isBlank() ? "{}" : text) instanceof ObjectNode object) {
        return object;
      }
      throw ApiError.invalid("body", "Must be an object.");
    } catch (JsonProcessingException e) {
      throw new ApiError(400, "E99400", "BadRequest", "The body is not JSON.");
    }
  }

  List<String> all(String name) {
    return query.getOrDefault(name, List.of());
  }

  /** A query parameter or a body field: no operation has both. */
  Optional<String> one(String name) {
    require(all(name).size() <= 1, name, "Takes one value.");
    return all(name).stream()
        .findAny()
        .or(() -> Optional.ofNullable(body.get(name)).map(JsonNode::asText));
  }

  /** The first option is the default. */
  String choice(String name, String... options) {
    String value = one(name).orElse(options[0]);
    require(List.of(options).contains(value), name, "Must be one of " + List.of(options));
    return value;
  }

  Optional<Instant> time(String name) {
    try {
      return one(name).map(text -> OffsetDateTime.parse(text).toInstant());
    } catch (DateTimeParseException e) {
      throw ApiError.invalid(name, "Must be an RFC 3339 time.");
    }
  }
}

package dev.perch.internal.core.provider;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Delivery;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where something is in a delivery.
 *
 * @param text a JSON Pointer into the body, or {@code header:} and a name in lower case
 */
public record Pointer(String text) {
  private static final String HEADER = "header:";

  public static Pointer toHeader(String name) {
    return new Pointer(HEADER + name.strip().toLowerCase(Locale.ROOT));
  }

  /** Reads one as people write it, and suggests what a wrong one may have meant. */
  public static Pointer parse(String written) {
    if (written.matches("(?i)header *: *[\\w-]{1,128}")) {
      return toHeader(written.substring(written.indexOf(':') + 1));
    }
    if (written.length() <= 200 && written.matches("/([^~{}\\p{Cntrl}]|~[01])+")) {
      return new Pointer(written);
    }
    String dotted = written.replaceFirst("^\\$?\\.", "");
    throw new IllegalArgumentException(
        "This is not a pointer."
            + (dotted.matches("[\\w./\\[\\]]{1,100}")
                ? " Did you mean /" + dotted.replace("]", "").replaceAll("[.\\[]", "/") + "?"
                : "")
            + " Write a JSON Pointer such as /data/id, with ~0 for a ~ and ~1 for a / in a name,"
            + " or header:NAME.");
  }

  public Optional<String> header() {
    return text.startsWith(HEADER)
        ? Optional.of(text.substring(HEADER.length()))
        : Optional.empty();
  }

  /** The string, number or boolean that is there. A blank one is absent. */
  public Optional<String> in(Delivery delivery) {
    return header().isPresent()
        ? header().map(delivery.headers()::get).map(String::strip).filter(value -> !value.isEmpty())
        : Json.word(delivery.json().at(text));
  }

  /**
   * What it would find in each item of the arrays that it leads through: more than one value, or
   * missing value, where it has picked one item of several.
   */
  public List<JsonNode> inEachItem(Delivery delivery) {
    return header().isPresent()
        ? List.of()
        : inEachItem(delivery.json(), JsonPointer.compile(text)).toList();
  }

  private static Stream<JsonNode> inEachItem(JsonNode json, JsonPointer path) {
    if (path.matches()) {
      return Stream.of(json);
    }
    if (json.isArray() && !path.tail().matches()) {
      return json.valueStream().flatMap(item -> inEachItem(item, path.tail()));
    }
    return inEachItem(
        json.isArray() ? json.path(path.getMatchingIndex()) : json.path(path.getMatchingProperty()),
        path.tail());
  }

  /** An RFC 3339 time, or one in epoch seconds. */
  public Optional<Instant> timeIn(Delivery delivery) {
    return in(delivery)
        .flatMap(time -> Times.parseEpochSeconds(time).or(() -> Times.parseInstant(time)));
  }

  @Override
  public String toString() {
    return text;
  }
}

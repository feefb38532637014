package dev.perch.internal.simulator;

import static dev.perch.internal.simulator.ApiError.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Cuts a list into pages. A cursor is a row's key, so new rows never shift a later page. */
final class Paging {
  static final String PARAMETERS = "limit starting_after ending_before";
  static final int DEFAULT_LIMIT = 25;

  private Paging() {}

  static ObjectNode page(Request request, List<ObjectNode> rows) {
    NavigableMap<Long, ObjectNode> numbered = new TreeMap<>();
    rows.forEach(row -> numbered.put((long) numbered.size(), row));
    return page(request, DEFAULT_LIMIT, numbered, Optional::of);
  }

  /** {@code rows} are in the order shown; {@code view} is empty for a row that a filter hides. */
  static <T> ObjectNode page(
      Request request,
      int defaultLimit,
      NavigableMap<Long, T> rows,
      Function<T, Optional<ObjectNode>> view) {
    String size = request.one("limit").orElse(Integer.toString(defaultLimit));
    require(size.matches("[1-9][0-9]?|100"), "limit", "Must be from 1 to 100.");
    int limit = Integer.parseInt(size);
    Optional<Long> after = key(request, "starting_after");
    Optional<Long> before = key(request, "ending_before");
    require(after.isEmpty() || before.isEmpty(), "ending_before", "Send only one cursor.");

    NavigableMap<Long, T> walk = before.isPresent() ? rows.descendingMap() : rows;
    Optional<Long> start = after.or(() -> before);
    NavigableMap<Long, ObjectNode> found = new TreeMap<>(rows.comparator());
    boolean more = false;
    var row = start.isPresent() ? walk.higherEntry(start.get()) : walk.firstEntry();
    for (; row != null && !more; row = walk.higherEntry(row.getKey())) {
      Optional<ObjectNode> shown = view.apply(row.getValue());
      more = shown.isPresent() && found.size() == limit;
      if (shown.isPresent() && !more) {
        found.put(row.getKey(), shown.get());
      }
    }

    String first = found.isEmpty() ? null : cursor(found.firstKey());
    String last = found.isEmpty() ? null : cursor(found.lastKey());
    return Json.object("data", Json.array(List.copyOf(found.values())))
        .put("next_cursor", before.isPresent() || more ? last : null)
        .put("prev_cursor", after.isPresent() || (before.isPresent() && more) ? first : null)
        .put("refresh_cursor", first);
  }

  private static String cursor(long key) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Long.toString(key, 36).getBytes(UTF_8));
  }

  private static Optional<Long> key(Request request, String name) {
    try {
      return request
          .one(name)
          .map(
              cursor ->
                  Long.parseLong(new String(Base64.getUrlDecoder().decode(cursor), UTF_8), 36));
    } catch (IllegalArgumentException e) {
      throw ApiError.invalid(name, "Not a cursor.");
    }
  }
}

package dev.perch.internal.bird;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Times;
import dev.perch.internal.ports.Http;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Bird's HTTP conventions: authentication, retries, idempotency keys, errors and cursors. */
public final class BirdHttp {
  // A test delivery alone may take Bird 10 s.
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(20);
  private static final int ATTEMPTS = 3;
  private static final Set<Integer> TRANSIENT = Set.of(0, 408, 429, 500, 502, 503, 504);
  // Bird's lock on an idempotency key ends within 30 s.
  private static final Duration LONGEST_RUNNING = Duration.ofSeconds(40);
  private static final Duration RUNNING_POLL = Duration.ofSeconds(3);

  /** One page of a list. */
  public record Page(List<JsonNode> items, @Nullable Bookmark next, boolean hasCursors) {}

  private final Http http;
  private final BirdAccount account;
  private final Pace pace;
  private final Duration timeout;

  public BirdHttp(Http http, BirdAccount account, Pace pace) {
    this(http, account, pace, USUAL_TIMEOUT);
  }

  /** The time-out bounds each attempt at a call, from connecting to the body's last byte. */
  public BirdHttp(Http http, BirdAccount account, Pace pace, Duration timeout) {
    this.account = account;
    this.pace = pace;
    this.timeout = timeout;
    this.http = http;
  }

  static String segment(String id) {
    return URLEncoder.encode(id, UTF_8);
  }

  JsonNode read(String path) {
    return call(Pace.Kind.READ, request("GET", path, Map.of(), ""));
  }

  Page page(String path, Map<String, ?> parameters, @Nullable Bookmark from) {
    Map<String, Object> all = new TreeMap<>(parameters);
    if (from != null) {
      all.put("starting_after", from.cursor());
    }
    String query =
        all.entrySet().stream()
            .map(p -> p.getKey() + "=" + segment(p.getValue().toString()))
            .collect(joining("&"));
    JsonNode page =
        call(
            Pace.Kind.LIST,
            request("GET", query.isEmpty() ? path : path + "?" + query, Map.of(), ""));
    String next = Json.word(page, "next_cursor").orElse(null);
    // Taking either for the end of the list would pass a partial check off as a whole one.
    if (!page.path("data").isArray()) {
      throw BirdException.unexpected(path + " gave no list");
    }
    List<JsonNode> rows = Json.items(page, "data");
    if (from != null && next != null && from.isCircle(rows, next)) {
      throw BirdException.circle(path);
    }
    return new Page(
        rows, next == null ? null : Bookmark.after(from, rows, next), page.has("next_cursor"));
  }

  List<JsonNode> allPages(String path, Map<String, ?> parameters) {
    List<JsonNode> items = new ArrayList<>();
    Bookmark cursor = null;
    do {
      Page page = page(path, parameters, cursor);
      items.addAll(page.items());
      cursor = page.next();
    } while (cursor != null);
    return items;
  }

  /** A mutation. Its retries share one idempotency key, so Bird carries it out once. */
  JsonNode write(String method, String path, Map<String, ?> body) {
    Map<String, String> headers =
        new HashMap<>(Map.of("idempotency-key", UUID.randomUUID().toString()));
    if (!body.isEmpty()) {
      headers.put("content-type", "application/json");
    }
    return call(
        Pace.Kind.WRITE, request(method, path, headers, body.isEmpty() ? "" : Json.write(body)));
  }

  private Http.Request request(
      String method, String pathAndQuery, Map<String, String> own, String body) {
    Map<String, String> headers = new HashMap<>(own);
    headers.putAll(Map.of("authorization", "Bearer " + account.key(), "user-agent", "perch"));
    return new Http.Request(method, URI.create(account.url() + pathAndQuery), headers, body);
  }

  private JsonNode call(Pace.Kind kind, Http.Request request) {
    int failures = 0;
    Duration running = Duration.ZERO;
    while (true) {
      pace.beforeCall(kind);
      Http.Response reply = http.send(request, timeout);
      if (reply.status() != 0) {
        pace.afterCall(kind, reply.headers());
      }
      if (reply.status() / 100 == 2) {
        return Json.parse(reply.body().isBlank() ? "null" : reply.body())
            .orElseThrow(
                () -> BirdException.unexpected(request.url().getPath() + " did not give JSON"));
      }
      BirdException failure = failure(request, reply);
      Optional<Duration> retryAfter =
          reply
              .headers()
              .firstValue("retry-after")
              .flatMap(header -> Times.parseRetryAfter(header, pace.now()));
      Duration wait;
      boolean mayPass;
      if (failure.isStillRunning()) {
        // It uses up no attempt: the answer to come may hold a secret that Bird shows only once.
        mayPass = running.compareTo(LONGEST_RUNNING) < 0;
        wait = Times.max(retryAfter.orElse(RUNNING_POLL), RUNNING_POLL);
        running = running.plus(wait);
      } else {
        failures++;
        mayPass = failures < ATTEMPTS && TRANSIENT.contains(reply.status()) && !failure.isQuota();
        wait = retryAfter.orElse(Duration.ofMillis(500L << failures));
      }
      if (!mayPass || !Pace.isWorthWaiting(wait)) {
        throw failure;
      }
      pace.pause(wait);
    }
  }

  private BirdException failure(Http.Request request, Http.Response reply) {
    String call = request.toString();
    return reply.status() == 0
        ? BirdException.unanswered(call, reply.body())
        : BirdException.refused(
            call,
            reply.status(),
            reply.body(),
            reply.headers().firstValue("x-request-id"),
            account.key());
  }
}

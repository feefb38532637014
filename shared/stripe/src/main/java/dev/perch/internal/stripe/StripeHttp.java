package dev.perch.internal.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.ports.Http;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Stripe's HTTP conventions: authentication, forms, retries, idempotency keys, errors and pages.
 */
public final class StripeHttp {
  private static final int ATTEMPTS = 3;
  private static final int LONGEST_MESSAGE = 300;
  private static final Set<Integer> TRANSIENT = Set.of(0, 409, 429, 500, 502, 503, 504);

  /** One page of a list, and the id that the next starts after, if there is one. */
  public record Page(List<JsonNode> items, Optional<String> next) {}

  /** A name can be given many times, as {@code types[]} is. */
  static final class Form {
    private final List<String> pairs = new ArrayList<>();

    Form with(String name, Object value) {
      pairs.add(encoded(name) + "=" + encoded(value.toString()));
      return this;
    }

    Form withEach(String name, Collection<String> values) {
      values.forEach(value -> with(name, value));
      return this;
    }

    @Override
    public String toString() {
      return String.join("&", pairs);
    }
  }

  private final Http http;
  private final StripeAccount account;
  private final Optional<String> connected;
  private final Consumer<Duration> pause;
  private final Duration timeout;

  /**
   * Calls as the key's own account.
   *
   * @param pause comes before every call, and may end the work by throwing
   * @param timeout bounds each attempt, from connecting to the body's last byte
   */
  public StripeHttp(Http http, StripeAccount account, Consumer<Duration> pause, Duration timeout) {
    this(http, account, Optional.empty(), pause, timeout);
  }

  private StripeHttp(
      Http http,
      StripeAccount account,
      Optional<String> connected,
      Consumer<Duration> pause,
      Duration timeout) {
    this.http = http;
    this.account = account;
    this.connected = connected;
    this.pause = pause;
    this.timeout = timeout;
  }

  /** Calls as one of the platform's connected accounts. */
  public StripeHttp as(String connectedAccount) {
    return new StripeHttp(http, account, Optional.of(connectedAccount), pause, timeout);
  }

  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  JsonNode get(String path, Form query) {
    return call("GET", query.pairs.isEmpty() ? path : path + "?" + query, Map.of(), "");
  }

  /** Its retries share one idempotency key, so Stripe carries it out once. */
  JsonNode post(String path, Form form) {
    return call(
        "POST",
        path,
        Map.of(
            "idempotency-key",
            UUID.randomUUID().toString(),
            "content-type",
            "application/x-www-form-urlencoded"),
        form.toString());
  }

  void delete(String path) {
    call("DELETE", path, Map.of(), "");
  }

  /** An answer that does not say where the list ends must not pass for its end. */
  Page page(String path, Form query, Optional<String> after) {
    after.ifPresent(id -> query.with("starting_after", id));
    JsonNode list = get(path, query.with("limit", 100));
    List<JsonNode> items = Json.items(list, "data");
    List<String> ids = items.stream().flatMap(item -> Json.word(item, "id").stream()).toList();
    boolean more = list.path("has_more").asBoolean();
    if (!list.path("data").isArray()
        || !list.path("has_more").isBoolean()
        || ids.size() < items.size()
        || (more && ids.isEmpty())
        || after.filter(ids::contains).isPresent()) {
      throw new StripeException(200, path + " gave no list that can be followed to its end");
    }
    return new Page(items, more ? Optional.of(ids.get(ids.size() - 1)) : Optional.empty());
  }

  private JsonNode call(String method, String pathAndQuery, Map<String, String> own, String form) {
    Map<String, String> headers = new HashMap<>(own);
    headers.putAll(Map.of("authorization", "Bearer " + account.key(), "user-agent", "perch"));
    connected.ifPresent(id -> headers.put("stripe-account", encoded(id)));
    Http.Request request =
        new Http.Request(method, URI.create(account.url() + pathAndQuery), headers, form);
    String call = request + connected.map(id -> " for " + id).orElse("");
    for (int failures = 0; ; failures++) {
      pause.accept(failures == 0 ? Duration.ZERO : Duration.ofMillis(500L << failures));
      Http.Response reply = http.send(request, timeout);
      Optional<JsonNode> json = Json.parse(reply.body());
      if (reply.status() / 100 == 2) {
        return json.orElseThrow(
            () -> new StripeException(reply.status(), call + " did not give JSON"));
      }
      if (failures + 1 == ATTEMPTS || !TRANSIENT.contains(reply.status())) {
        String said =
            json.flatMap(body -> Json.word(body, "error", "message"))
                .orElse("")
                .replace(account.key(), "<key>")
                .replaceAll("\\p{Cc}+", " ");
        throw new StripeException(
            reply.status(),
            call
                + ": "
                + (reply.status() == 0
                    ? "no answer (" + reply.body() + ")"
                    : (reply.status()
                            + " "
                            + said.substring(0, Math.min(said.length(), LONGEST_MESSAGE)))
                        .strip()));
      }
    }
  }
}

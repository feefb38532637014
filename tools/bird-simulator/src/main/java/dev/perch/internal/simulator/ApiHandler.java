package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What every API call passes through: the key, the limits, validation and the error format. */
final class ApiHandler implements Api {
  private static final int REQUESTS_KEPT = 5000;

  final String apiKey;
  final RateLimits limits = new RateLimits();
  private final Clock clock;
  private final Dice dice;
  private final Faults faults;
  private final List<Route> routes;
  private final Idempotency idempotency = new Idempotency();
  private final Deque<String> requests = new ArrayDeque<>();

  ApiHandler(Clock clock, Dice dice, Faults faults, List<Route> routes) {
    this.apiKey = dice.id("bk_us1");
    this.clock = clock;
    this.dice = dice;
    this.faults = faults;
    this.routes = routes;
  }

  @Override
  public Answer answer(Call call) {
    String requestId = dice.id("req");
    Map<String, String> headers = new HashMap<>(Map.of("X-Request-Id", requestId));
    try {
      Route route = route(call);
      return respond(call, route.status(), headers, answer(call, route, headers));
    } catch (RuntimeException e) {
      ApiError error =
          e instanceof ApiError refusal
              ? refusal
              : new ApiError(500, "E99500", "InternalError", e.toString());
      return respond(call, error.status, headers, error.body(requestId));
    }
  }

  private Route route(Call call) {
    if (!("Bearer " + apiKey).equals(call.headers().get("authorization"))) {
      throw new ApiError(401, "E99401", "Unauthorized", "The API key is not valid.");
    }
    return routes.stream()
        .filter(route -> route.method().equals(call.method()))
        .filter(route -> route.path().matcher(call.uri().getPath()).matches())
        .findAny()
        .orElseThrow(ApiError::notFound);
  }

  private JsonNode answer(Call call, Route route, Map<String, String> response) {
    Instant now = clock.instant();
    URI uri = call.uri();

    limits.admit(route.policy(), faults.throttled.test(uri.toString()), now, response);
    int refusal = faults.refusal.applyAsInt(uri.toString());
    if (refusal != 0) {
      throw new ApiError(refusal, "E99" + refusal, "Refused", "The call was refused.");
    }
    Request request = Request.parse(route, uri, call.body(), now);
    String key = call.headers().get("idempotency-key");
    if (key == null || !route.writes()) {
      return route.handler().apply(request);
    }
    String whole = route.method() + " " + uri + " " + call.body();
    return idempotency.once(key, whole, now, response, () -> route.handler().apply(request));
  }

  private Answer respond(Call call, int status, Map<String, String> headers, JsonNode body) {
    remember(call.method() + " " + call.uri() + " -> " + status);
    return new Answer(
        status,
        headers,
        body.isMissingNode() ? "" : faults.distorted.apply(call.uri().toString(), body.toString()));
  }

  private synchronized void remember(String request) {
    if (requests.size() == REQUESTS_KEPT) {
      requests.removeFirst();
    }
    requests.addLast(request);
  }

  synchronized List<String> requests() {
    return List.copyOf(requests);
  }
}

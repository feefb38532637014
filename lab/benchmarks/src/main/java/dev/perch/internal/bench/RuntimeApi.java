package dev.perch.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.core.Json;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Lambda's side of one execution environment: the Runtime API, and SnapStart's credentials. */
final class RuntimeApi implements AutoCloseable {
  static final String CREDENTIALS = "/credentials";

  private static final String ROUTES = "/2018-06-01/runtime/";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** What a function returned, and how long after it was given the event. */
  record Reply(JsonNode body, double millis) {}

  /** The runtime's request, which stays open until it is answered. */
  private record Request(
      String route,
      String body,
      long nanos,
      HttpExchange exchange,
      CompletableFuture<Void> answered) {
    void answer(int status, String json) throws IOException {
      try (exchange) {
        Loopback.respond(exchange, status, "application/json", json);
      } finally {
        answered.complete(null);
      }
    }
  }

  private final BlockingDeque<Optional<Request>> requests = new LinkedBlockingDeque<>();
  private final AtomicInteger credentialFetches = new AtomicInteger();
  private final HttpServer server = Loopback.serve(this::receive);

  URI url() {
    return Loopback.url(server);
  }

  int credentialFetches() {
    return credentialFetches.get();
  }

  /** Waits for the checkpoint hooks, then runs the restore hooks. Returns the latter's time. */
  double restore(Runnable whileSnapshotted) throws IOException {
    Request waiting = expect("restore/next");
    whileSnapshotted.run();
    long start = System.nanoTime();
    waiting.answer(200, "");
    Request next = expect("invocation/next");
    requests.addFirst(Optional.of(next));
    return (next.nanos() - start) / 1e6;
  }

  Reply invoke(String event, Duration timeout) throws IOException {
    Request next = expect("invocation/next");
    String id = UUID.randomUUID().toString();
    var headers = next.exchange().getResponseHeaders();
    headers.set("Lambda-Runtime-Aws-Request-Id", id);
    headers.set(
        "Lambda-Runtime-Deadline-Ms", Long.toString(Instant.now().plus(timeout).toEpochMilli()));
    headers.set(
        "Lambda-Runtime-Invoked-Function-Arn",
        "arn:aws:lambda:us-east-1:000000000000:function:local");
    long start = System.nanoTime();
    next.answer(200, event);
    Request response = expect("invocation/" + id + "/response");
    response.answer(202, "");
    return new Reply(Json.parse(response.body()).orElseThrow(), (response.nanos() - start) / 1e6);
  }

  /** Says that no more requests will come, so that no one waits for one. */
  void runtimeEnded() {
    requests.add(Optional.empty());
  }

  private Request expect(String route) throws IOException {
    Optional<Request> next;
    try {
      next = requests.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
    if (next == null || next.isEmpty()) {
      throw new IOException("the runtime never called " + route);
    }
    Request request = next.get();
    if (!request.route().equals(ROUTES + route)) {
      request.answer(202, "");
      throw new IOException("the runtime called " + request.route() + ": " + request.body());
    }
    return request;
  }

  private void receive(HttpExchange exchange) throws IOException {
    String route = exchange.getRequestURI().getPath();
    if (route.equals(CREDENTIALS)) {
      credentialFetches.incrementAndGet();
      Instant end = Instant.now().plus(Duration.ofHours(1));
      Map<String, Object> keys =
          Map.of(
              "AccessKeyId",
              "local",
              "SecretAccessKey",
              "local",
              "Token",
              "local",
              "Expiration",
              end);
      Loopback.respond(exchange, 200, "application/json", Json.write(keys));
      return;
    }
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Request request =
        new Request(route, body, System.nanoTime(), exchange, new CompletableFuture<>());
    requests.add(Optional.of(request));
    request.answered().join();
  }

  @Override
  public void close() {
    server.stop(0);
    requests.stream()
        .flatMap(Optional::stream)
        .forEach(request -> request.answered().complete(null));
  }
}

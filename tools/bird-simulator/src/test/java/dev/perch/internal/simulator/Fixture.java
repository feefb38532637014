package dev.perch.internal.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A simulator with one registered receiver, whose answer a test can change. */
abstract class Fixture {
  static final Instant START = Instant.parse("2026-11-03T09:00:00Z");
  static final String SECRET = "whsec_c2FtcGxlLXNlY3JldC1udW1iZXItb25l";
  static final String PHONE = "+15550100002";

  record Post(String id, String timestamp, String signature, String body) {}

  record Answer(int status, JsonNode json, HttpHeaders headers) {}

  final SimulatedClock clock = new SimulatedClock(START);
  final BirdSimulator bird = BirdSimulator.start(clock, 7);
  final List<Post> posts = Collections.synchronizedList(new ArrayList<>());
  private final HttpClient http = HttpClient.newHttpClient();
  volatile int receiverStatus = 204;
  volatile String retryAfter = "0";
  HttpServer receiver;
  URI receiverUrl;
  String endpoint;
  String webhook;

  @BeforeEach
  void register() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Headers headers = exchange.getRequestHeaders();
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            posts.add(
                new Post(
                    headers.getFirst("webhook-id"),
                    headers.getFirst("webhook-timestamp"),
                    headers.getFirst("webhook-signature"),
                    body));
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
            exchange.sendResponseHeaders(receiverStatus, -1);
          }
        });
    receiver.start();
    receiverUrl = URI.create("http://localhost:" + receiver.getAddress().getPort() + "/hook");
    endpoint = bird.register(receiverUrl, SECRET);
    webhook = "/v1/webhooks/" + endpoint;
  }

  @AfterEach
  void stop() {
    bird.close();
    receiver.stop(0);
  }

  Answer get(String path) {
    return call("GET", path, "");
  }

  /** Bodies are written with single quotes, to keep the tests readable. */
  Answer call(String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(bird.url().resolve(path))
            .header("Authorization", "Bearer " + bird.apiKey())
            .method(method, BodyPublishers.ofString(body.replace('\'', '"')));
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    try {
      var response = http.send(request.build(), BodyHandlers.ofString());
      return new Answer(
          response.statusCode(), Json.MAPPER.readTree(response.body()), response.headers());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static List<String> column(Answer page, String field) {
    return page.json().path("data").valueStream().map(row -> row.path(field).asText()).toList();
  }

  List<String> everyPage(String path, String field) {
    Answer page = get(path);
    List<String> values = new ArrayList<>(column(page, field));
    while (page.json().hasNonNull("next_cursor")) {
      page = get(path + "&starting_after=" + page.json().path("next_cursor").asText());
      values.addAll(column(page, field));
    }
    return values;
  }

  /** Raises one event now, and makes its first attempt. */
  String oneEvent() {
    String id = bird.inboundSms(PHONE, "Hello");
    bird.deliverDue();
    return id;
  }
}

package dev.perch.internal.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Signs webhooks and posts them. */
final class Courier {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration PING_TIMEOUT = Duration.ofSeconds(10);
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

  /** A {@code status} of 0 means that no HTTP answer came. */
  record Reply(int status, String body, long millis, Duration retryAfter) {
    static final Reply NONE = new Reply(0, "", 0, Duration.ZERO);

    boolean acknowledged() {
      return status / 100 == 2;
    }

    ObjectNode view() {
      ObjectNode view = Json.object().put("status", acknowledged() ? "delivered" : "failed");
      view.put("response_status_code", status == 0 ? null : Integer.valueOf(status));
      view.put("response_duration_ms", millis);
      return body.isEmpty() ? view : view.put("response_body", body);
    }
  }

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  static boolean isLoopback(URI url) {
    return url.getHost() != null && LOOPBACK.matcher(url.getHost()).matches();
  }

  static Map<String, String> headers(List<String> secrets, String id, Instant now, String body) {
    long seconds = now.getEpochSecond();
    var signatures = new StringJoiner(" ");
    for (String secret : secrets) {
      try {
        signatures.add(new Webhook(secret).sign(id, seconds, body));
      } catch (EmptyWebhookSecretException | WebhookSigningException e) {
        throw new IllegalArgumentException("Cannot sign with this secret", e);
      }
    }
    return Map.of(
        "webhook-id",
        id,
        "webhook-timestamp",
        Long.toString(seconds),
        "webhook-signature",
        signatures.toString());
  }

  Reply deliver(Endpoint to, Fact fact, Instant now) {
    return post(
        to.url(), headers(to.secrets(now), fact.webhookId(), now, fact.body()), fact.body());
  }

  Reply ping(Endpoint to, String id, String body, Instant now) {
    return post(to.url(), headers(to.secrets(now), id, now, body), body, PING_TIMEOUT);
  }

  Reply post(URI url, Map<String, String> headers, String body) {
    return post(url, headers, body, TIMEOUT);
  }

  private Reply post(URI url, Map<String, String> headers, String body, Duration timeout) {
    if (!isLoopback(url)) {
      return Reply.NONE; // Simulated traffic never leaves this machine.
    }
    var request = HttpRequest.newBuilder(url).timeout(timeout).POST(BodyPublishers.ofString(body));
    headers.forEach(request.header("Content-Type", "application/json")::header);
    long start = System.nanoTime();
    try {
      var response = http.send(request.build(), BodyHandlers.ofByteArray());
      String excerpt =
          new String(response.body(), 0, Math.min(response.body().length, 1024), UTF_8);
      String wait =
          response
              .headers()
              .firstValue("Retry-After")
              .filter(value -> value.matches("\\d{1,9}"))
              .orElse("0");
      long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
      return new Reply(
          response.statusCode(), excerpt, millis, Duration.ofSeconds(Long.parseLong(wait)));
    } catch (IOException e) {
      return Reply.NONE;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Reply.NONE;
    }
  }
}

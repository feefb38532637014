package dev.perch.internal.storm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.audit.Diary;
import dev.perch.internal.audit.Given;
import dev.perch.internal.audit.Moment;
import dev.perch.internal.audit.Run;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The server behind an HTTP destination. It checks each forward with Standard Webhooks' own code.
 */
final class Downstream implements AutoCloseable {
  static final String NAME = "hook";
  static final List<String> TYPES =
      List.of(
          "sms.delivered",
          "sms.failed",
          "order.shipped",
          "payment_intent.*",
          "charge.*",
          "refund.*",
          "invoice*",
          "checkout.*",
          "customer.*");

  private final HttpServer server = Loopback.serve(this::answer);
  private final AtomicInteger wronglySigned = new AtomicInteger();
  private final CompletableFuture<Setting> setting = new CompletableFuture<>();
  private volatile boolean isFlaky = true;

  private record Setting(Plan plan, Diary diary, String secret) {}

  static boolean wants(String type) {
    return TYPES.stream().anyMatch(glob -> type.startsWith(glob.replace("*", "")));
  }

  URI url() {
    return Loopback.url(server);
  }

  /** Its address must be known before the stack, and so its secret, exists. */
  void open(Plan plan, Diary diary, String secret) {
    setting.complete(new Setting(plan, diary, secret));
  }

  void calm() {
    isFlaky = false;
  }

  int wronglySigned() {
    return wronglySigned.get();
  }

  private void answer(HttpExchange exchange) throws IOException {
    Setting known = setting.join();
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Given given = Given.forwarded(body);
    Moment start = known.diary().now();
    if (!isSigned(exchange.getRequestHeaders(), given.key(), body, known.secret(), start.time())) {
      wronglySigned.incrementAndGet();
    }
    Plan plan = known.plan();
    boolean fails =
        isFlaky && plan.chance(plan.weather().failedRuns(), NAME + given.key() + given.attempt());
    Run.Ending ending = fails ? Run.Ending.FAILED : Run.Ending.SUCCEEDED;
    known.diary().ran(new Run(NAME, given, start, known.diary().now(), ending, Duration.ZERO));
    // No one closes the connections of a worker that is killed.
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(fails ? 500 : 204, -1);
  }

  /** The library's own check of the time goes by the real clock. */
  private static boolean isSigned(
      Headers headers, String key, String body, String secret, Instant now) {
    try {
      long time = Long.parseLong(headers.getFirst("webhook-timestamp"));
      return key.equals(headers.getFirst("webhook-id"))
          && Math.abs(time - now.getEpochSecond()) <= 300
          && new Webhook(secret)
              .sign(key, time, body)
              .equals(headers.getFirst("webhook-signature"));
    } catch (EmptyWebhookSecretException | WebhookSigningException | NumberFormatException e) {
      return false;
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

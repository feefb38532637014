package dev.perch.internal.worker.forward;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.api.RetryLaterException;
import dev.perch.internal.aws.SigningSecrets;
import dev.perch.internal.core.Times;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;

/** Posts each event to a URL, signed per Standard Webhooks with the event's key as its id. */
final class HttpForwarder implements Handler {
  private final URI url;
  private final SigningSecrets secrets;
  private final Duration timeout;
  private final Clock clock;
  private final HttpClient http;

  HttpForwarder(URI url, SigningSecrets secrets, Duration timeout, Clock clock) {
    this.url = url;
    this.secrets = secrets;
    this.timeout = timeout;
    this.clock = clock;
    // A redirect would carry people's data to a place that no one chose.
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(timeout)
            .build();
  }

  @Override
  public String name() {
    return "forward-http";
  }

  @Override
  public void handle(Event event) throws IOException, InterruptedException, RetryLaterException {
    byte[] body = ForwardedJson.of(event).getBytes(UTF_8);
    String timestamp = Long.toString(clock.instant().getEpochSecond());
    String signatures =
        secrets.current().stream()
            .map(secret -> secret.sign(event.key(), timestamp, body))
            .collect(joining(" "));
    if (signatures.isEmpty()) {
      throw new IllegalStateException("there is no usable forwarding secret");
    }
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .timeout(timeout)
            .header("content-type", "application/json")
            .header("webhook-id", event.key())
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", signatures)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    HttpResponse<Void> response = http.send(request, HttpResponse.BodyHandlers.discarding());
    if (response.statusCode() / 100 != 2) {
      Duration asked =
          response
              .headers()
              .firstValue("retry-after")
              .flatMap(header -> Times.parseRetryAfter(header, clock.instant()))
              .orElse(Duration.ZERO);
      throw new RetryLaterException("the downstream answered " + response.statusCode(), asked);
    }
  }
}

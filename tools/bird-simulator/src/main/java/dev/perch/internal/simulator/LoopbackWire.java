package dev.perch.internal.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Posts over HTTP. Simulated traffic never leaves this machine. */
final class LoopbackWire implements Wire {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  static boolean reaches(URI url) {
    return url.getHost() != null && LOOPBACK.matcher(url.getHost()).matches();
  }

  @Override
  public Reply post(URI url, Map<String, String> headers, String body, Duration timeout) {
    if (!reaches(url)) {
      return Reply.NONE;
    }
    var request = HttpRequest.newBuilder(url).timeout(timeout).POST(BodyPublishers.ofString(body));
    headers.forEach(request::header);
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

package dev.perch.internal.bench;

import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.config.Config;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The milliseconds for one HTTP destination to get 300 queued events of 100 messages, while a
 * second one is healthy too, or hangs on every request. Each round has a new stack, so it includes
 * finding that out.
 */
public record Isolation(Spread bothHealthy, Spread oneHanging) {
  private static final int MESSAGES = 100;
  private static final int ROUNDS = 3;

  static Isolation measure(Testbed testbed) throws IOException {
    round(testbed, false);
    List<Double> healthy = new ArrayList<>();
    List<Double> hanging = new ArrayList<>();
    for (int i = 0; i < ROUNDS; i++) {
      healthy.add(round(testbed, false));
      hanging.add(round(testbed, true));
    }
    return new Isolation(Spread.of(healthy), Spread.of(hanging));
  }

  private static double round(Testbed testbed, boolean hangs) throws IOException {
    Arrivals arrivals = new Arrivals(3 * MESSAGES);
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    HttpServer downstream =
        Loopback.serve(
            exchange -> {
              exchange.getRequestBody().readAllBytes();
              if (exchange.getRequestURI().getPath().equals("/timed")) {
                arrivals.add(String.valueOf(exchange.getRequestHeaders().getFirst("webhook-id")));
              } else if (hangs) {
                over.join();
              }
              Loopback.respond(exchange, 204, "text/plain", "");
            });
    Config config =
        Config.parse(
            "destinations: {other: {url: '%1$s/other'}, timed: {url: '%1$s/timed'}}"
                .formatted(Loopback.url(downstream)));
    try (Installation site = testbed.install(Map.of(), config)) {
      site.queue(
          Stream.generate(site.samples()::sms).limit(MESSAGES).flatMap(List::stream).toList());
      return site.timeWorkers(List.of(), arrivals, () -> over.complete(true));
    } finally {
      downstream.stop(0);
    }
  }
}

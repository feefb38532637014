package dev.perch.internal.bench;

import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The worker's milliseconds for ten events of ten messages, with a handler that takes 100 ms: the
 * HTTP forwarder, posting to a server that waits that long.
 */
public record Batching(Spread oneByOne, Spread together, long workerMegabytes) {
  private static final Duration HANDLER = Duration.ofMillis(100);
  private static final int EVENTS = 10;
  private static final int UNTIMED = 40;
  private static final int TIMED = 5;

  static Batching measure(Testbed testbed) throws IOException {
    HttpServer downstream =
        Loopback.serve(
            exchange -> {
              exchange.getRequestBody().readAllBytes();
              Machine.REAL.pause(HANDLER);
              Loopback.respond(exchange, 204, "text/plain", "");
            });
    try (Installation site =
            testbed.install(Map.of("ForwardUrl", Loopback.url(downstream).toString()));
        Sandbox worker = site.restored(LocalStack.WORKER)) {
      Samples samples = site.samples();
      for (int round = 0; round < UNTIMED; round++) {
        worker.work(samples.batch(newEvents(site)));
      }
      List<Double> oneByOne = new ArrayList<>();
      List<Double> together = new ArrayList<>();
      for (int round = 0; round < TIMED; round++) {
        oneByOne.add(
            newEvents(site).stream()
                .mapToDouble(id -> worker.work(samples.batch(List.of(id))))
                .sum());
        together.add(worker.work(samples.batch(newEvents(site))));
      }
      site.requireAllDone();
      return new Batching(Spread.of(oneByOne), Spread.of(together), worker.peakMegabytes());
    } finally {
      downstream.stop(0);
    }
  }

  private static List<String> newEvents(Installation site) {
    return Stream.generate(() -> site.store(site.samples().sms().get(0))).limit(EVENTS).toList();
  }
}

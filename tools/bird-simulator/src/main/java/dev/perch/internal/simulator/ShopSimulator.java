package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A provider that Perch knows only from {@link #DESCRIPTION}. It signs per Standard Webhooks and
 * has no API, so all that it sends must arrive by its retries.
 */
public final class ShopSimulator extends RetryingProvider {
  /** Its entry under {@code providers:}. */
  public static final String DESCRIPTION =
      """
      shop:
        verify: {scheme: standard-webhooks}
        type: /type
        time: /timestamp
        subjects:
          order:
            types: [order.*]
            id: /data/order_id
            phases: [[order.placed], [order.packed], [order.failed, order.shipped], [order.returned]]
            waits: {order.shipped: order.placed, order.returned: order.shipped}
      """;

  private final Courier courier;
  private final URI url;
  private final String secret;

  public ShopSimulator(Clock clock, long seed, Wire wire, URI url, String secret) {
    super(clock, seed);
    courier = new Courier(wire);
    this.url = url;
    this.secret = secret;
  }

  @Override
  public String name() {
    return "shop";
  }

  /** Starts orders over the next minute, and returns their ids. All are finished in ten. */
  public synchronized List<String> traffic(int orders) {
    return Stream.generate(this::order).limit(orders).toList();
  }

  @Override
  public boolean deliverNow(Fact fact) {
    boolean acknowledged = post(fact, secret).acknowledged();
    observer.accept(fact, acknowledged);
    return acknowledged;
  }

  @Override
  public List<Integer> forge(int count) {
    Fact forged = fact("ord_forged", "placed", clock.instant());
    return Stream.generate(() -> post(forged, new Dice(dice.nextLong()).secret()).status())
        .limit(count)
        .toList();
  }

  @Override
  Duration waitAfter(int earlierFailures) {
    return Duration.ofMinutes(Math.min(1 + 4L * earlierFailures, 20));
  }

  /** A note is in no phase. A failed order may ship after all. */
  private String order() {
    List<String> steps = new ArrayList<>(List.of("placed"));
    Stream.of("noted", "noted", "packed", "noted", "failed")
        .filter(step -> dice.nextBoolean())
        .forEach(steps::add);
    if (!steps.contains("failed") || dice.nextBoolean()) {
      steps.addAll(
          dice.nextInt(4) == 0 ? List.of("shipped", "noted", "returned") : List.of("shipped"));
    }
    String id = Dice.id("ord", dice.nextLong());
    Instant time = clock.instant().truncatedTo(ChronoUnit.MILLIS).plusMillis(dice.nextInt(60_000));
    for (String step : steps) {
      time = time.plusMillis(1 + dice.nextInt(dice.nextBoolean() ? 500 : 60_000));
      raise(fact(id, step, time));
    }
    return id;
  }

  private Fact fact(String order, String step, Instant time) {
    ObjectNode body = Json.object().put("type", "order." + step).put("timestamp", time.toString());
    body.putObject("data").put("order_id", order);
    return new Fact(
        Dice.id("shp", dice.nextLong()), order, null, "order." + step, time, body.toString());
  }

  private Wire.Reply post(Fact fact, String signedWith) {
    return courier.post(
        url,
        Courier.headers(List.of(signedWith), fact.webhookId(), clock.instant(), fact.body()),
        fact.body());
  }
}

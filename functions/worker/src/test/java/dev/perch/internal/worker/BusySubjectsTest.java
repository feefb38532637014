package dev.perch.internal.worker;

import static dev.perch.internal.rig.TestHandlers.failIf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.api.testing.HandlerKit;
import dev.perch.internal.config.Config;
import dev.perch.internal.providers.stripe.Stripe;
import dev.perch.internal.rig.EngineRig;
import dev.perch.internal.rig.Witness;
import dev.perch.worker.WorkerFunction;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One subscription's updates reach each handler oldest first, however many are stored. */
class BusySubjectsTest {
  private static final String YAML = "providers: {stripe: {preset: stripe, mode: test}}";
  private static final String SECRET = "whsec_busy";
  private static final Instant START = Instant.parse("2026-11-03T09:00:00Z");

  private final List<Event> healthy = new CopyOnWriteArrayList<>();
  private final List<Event> sick = new CopyOnWriteArrayList<>();
  private volatile boolean down;
  @AutoClose private EngineRig rig;

  private static Handler ofStripe(String name, Witness.Behaviour behaviour) {
    return new Handler() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Set<String> providers() {
        return Set.of("stripe");
      }

      @Override
      public void handle(Event event) throws Exception {
        behaviour.on(event);
      }
    };
  }

  private Handler sickHandler() {
    return ofStripe(
        "sick",
        event -> {
          failIf(down);
          sick.add(event);
        });
  }

  private void deploy() throws IOException {
    rig = new EngineRig(WorkerFunction::new, Config.parse(YAML));
    rig.signingSecret("stripe").write(SECRET);
    rig.deployWith(ofStripe("healthy", healthy::add), sickHandler());
  }

  /** Three in each second, which only their {@code previous_attributes} put in order. */
  private static String update(int n) {
    return """
        {"id":"evt_%d","type":"customer.subscription.updated","created":%d,"livemode":false,\
        "data":{"object":{"id":"sub_1","object":"subscription","status":"active","quantity":%d},\
        "previous_attributes":{"quantity":%d}}}"""
        .formatted(n, START.getEpochSecond() + n / 3, n, n - 1);
  }

  private void post(int n) throws Exception {
    Map.Entry<String, String> signature =
        Stripe.SIGNATURE
            .sign(
                "",
                rig.clock.instant(),
                update(n).getBytes(StandardCharsets.UTF_8),
                List.of(Stripe.SIGNATURE.secret(SECRET)))
            .entrySet()
            .iterator()
            .next();
    assertThat(rig.postTo("stripe", update(n), signature.getKey(), signature.getValue()))
        .isEqualTo(204);
  }

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private static void assertOldestFirst(List<Event> got, int count) {
    assertThat(got)
        .map(event -> Integer.valueOf(event.data("object", "quantity").orElseThrow()))
        .isEqualTo(upTo(count));
    assertThat(got).noneMatch(Event::late);
  }

  @Test
  void updates_come_out_of_an_outage_in_order_and_the_handler_beside_it_does_not_wait()
      throws Exception {
    deploy();
    down = true;
    for (int n : upTo(40)) {
      post(n);
      rig.clock.advance(Duration.ofMillis(500));
      if (n % 4 == 3) {
        rig.drain();
      }
    }
    assertOldestFirst(healthy, 40);

    down = false;
    rig.settle();

    assertOldestFirst(sick, 40);
  }

  @Test
  void updates_that_are_stored_and_still_queued_go_first_whichever_the_queue_gives()
      throws Exception {
    deploy();
    List<Integer> arrivals = new ArrayList<>(upTo(40));
    Collections.shuffle(arrivals, new Random(1));
    for (int n : arrivals) {
      post(n);
    }

    rig.functions.drain(3);

    assertOldestFirst(healthy, 40);
    assertOldestFirst(sick, 40);
  }

  @Test
  void the_worker_that_has_a_burst_goes_on_with_it_and_writes_each_row_once() throws Exception {
    deploy();
    for (int n : upTo(150)) {
      post(n);
    }

    rig.work("stripe::evt_0");

    assertOldestFirst(healthy, 150);
    assertThat(upTo(150)).allMatch(n -> rig.row("stripe::evt_" + n).version() == 1);
    assertThat(rig.metric("Handled")).containsExactly(100, 50);
  }

  @Test
  void it_leaves_the_rest_of_a_long_burst_to_their_own_wake_ups() throws Exception {
    deploy();
    rig.deployWith(
        ofStripe(
            "slow",
            event -> {
              rig.machine.skip(Duration.ofMillis(400));
              sick.add(event);
            }));
    for (int n : upTo(90)) {
      post(n);
    }

    rig.work("stripe::evt_0");
    assertThat(sick).hasSizeBetween(16, 48);

    rig.settle();
    assertOldestFirst(sick, 90);
  }

  @Test
  void an_update_that_is_stored_during_a_slow_call_goes_before_newer_ones_that_were_ready()
      throws Exception {
    deploy();
    rig.deployWith(
        ofStripe(
            "slow",
            event -> {
              if (sick.isEmpty()) {
                post(1);
                rig.machine.skip(Duration.ofMillis(1100));
              }
              sick.add(event);
            }));
    for (int n : List.of(0, 2, 3)) {
      post(n);
    }

    rig.work("stripe::evt_0", "stripe::evt_2", "stripe::evt_3");

    assertOldestFirst(sick, 4);
  }

  @Test
  void the_test_kit_keeps_the_same_order() {
    HandlerKit kit = HandlerKit.of(sickHandler()).config(YAML).from("stripe");
    down = true;
    upTo(40).forEach(n -> kit.deliver(update(n)).advance(Duration.ofSeconds(1)));

    down = false;
    kit.advance(Duration.ofMinutes(2));

    assertOldestFirst(sick, 40);
  }
}

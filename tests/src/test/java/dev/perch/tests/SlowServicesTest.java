package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.receiver.Gateway;
import dev.perch.internal.storm.Interceptor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What Perch does while AWS is slow, or throttles without saying so. */
class SlowServicesTest {
  @Test
  void a_restore_asks_for_every_secret_at_once_and_ends_though_none_has_come() throws Exception {
    String yaml = "providers: {a: {verify: stripe, type: /t}, b: {verify: stripe, type: /t}}";
    try (Rig rig = new Rig(Config.parse(yaml))) {
      CountDownLatch asked = new CountDownLatch(3);
      CompletableFuture<Void> answered = new CompletableFuture<>();
      rig.intercept(
          LocalStack.RECEIVER,
          call -> {
            asked.countDown();
            answered.join();
            return Interceptor.answer(200, "{}");
          });
      try {
        CompletableFuture.runAsync(
                new Gateway(rig.platformOf(LocalStack.RECEIVER))::reloadSecrets,
                work -> new Thread(work).start())
            .get(1, TimeUnit.MINUTES);

        assertThat(asked.await(1, TimeUnit.MINUTES)).isTrue();
      } finally {
        answered.complete(null);
      }
    }
  }

  @Test
  void unprocessed_keys_are_asked_for_again_after_pauses_that_grow() throws IOException {
    try (Rig rig = new Rig()) {
      rig.deliver("m", "sms.accepted", "sms.sent");
      List<Duration> pauses = new ArrayList<>();
      List<JsonNode> throttled = new ArrayList<>();
      Interceptor throttling =
          call -> {
            throttled.add(call.body().path("RequestItems"));
            return throttled.size() > 4
                ? call.send()
                : Interceptor.answer(200, Json.write(Map.of("UnprocessedKeys", throttled.get(0))));
          };
      Platform platform =
          new Platform(
              rig.stack.settings(),
              rig.stack.endpoints().aws().through(throttling::wrap),
              rig.clock,
              pauses::add,
              line -> {});

      assertThat(platform.inbox().findAll(List.of("m/sms.accepted", "m/sms.sent"))).hasSize(2);
      assertThat(pauses).hasSize(4).isSorted().allMatch(pause -> pause.toMillis() >= 25);
    }
  }
}

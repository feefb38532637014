package dev.perch.internal.storm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.internal.audit.Diary;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.simulator.SimulatedClock;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import software.amazon.awssdk.http.HttpExecuteResponse;

/** The world as each function meets it in a storm: a skewed clock, and AWS calls that may fail. */
record Platforms(
    LocalStack stack, SimulatedClock clock, RandomFaults faults, Build build, Diary diary) {
  private static final Map<String, Integer> SKEW_SECONDS =
      Map.of(LocalStack.RECEIVER, 2, LocalStack.WORKER, -1, LocalStack.RECONCILER, 1);

  Platform of(String function) {
    Interceptor tap =
        function.equals(LocalStack.RECONCILER) ? this::noteRebuilt : Platforms::thinTimers;
    return new Platform(
        stack.settingsOf(function),
        stack
            .endpoints()
            .aws()
            .through(tap::wrap)
            .through(faults::wrap)
            .through(build.calls(function)::wrap),
        Clock.offset(clock, Duration.ofSeconds(SKEW_SECONDS.getOrDefault(function, 0))),
        clock::advance,
        line -> {});
  }

  private HttpExecuteResponse noteRebuilt(Interceptor.Call call) throws IOException {
    if (call.operation().equals("PutItem")) {
      Json.text(call.body(), "Item", "body", "B")
          .ifPresent(body -> diary.rebuilt(new String(Base64.getDecoder().decode(body), UTF_8)));
    }
    return call.send();
  }

  /**
   * The queue's delays run on the real clock, so here a timer is only a wake-up at a random time,
   * and the sweep does its job. A tenth of them is enough of those.
   */
  private static HttpExecuteResponse thinTimers(Interceptor.Call call) throws IOException {
    boolean isTimer =
        call.operation().equals("SendMessage") && Json.count(call.body(), "DelaySeconds") > 0;
    return isTimer && Keys.shard(call.text(), 10) != 0
        ? Interceptor.answer(200, "{}")
        : call.send();
  }
}

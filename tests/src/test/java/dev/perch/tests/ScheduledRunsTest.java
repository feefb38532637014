package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.local.LocalStack;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The reconciler's runs themselves: with no key, side by side, and behind a backlog. */
class ScheduledRunsTest extends Incidents {

  ScheduledRunsTest() throws IOException {}

  @Test
  void without_a_bird_key_it_sweeps_and_says_that_the_rest_is_off() {
    rig.deployment.birdSecret().write("");
    rig.failCalls(LocalStack.RECEIVER, call -> call.service().equals("sqs"));
    rig.deliver("m", "sms.accepted");
    rig.clock.advance(hours(5));

    Ran ran = rig.perch("reconcile", "--json");
    rig.functions.sweep();

    assertThat(ran.code()).isZero();
    assertThat(ran.json().at("counts").count("woken")).isEqualTo(1);
    assertThat(ran.out()).contains("\"complete\":false", "only the sweep runs");
    assertThat(rig.metric("CheckAge")).endsWith(0);
  }

  @Test
  void a_second_run_gives_way_while_the_first_holds_the_lease() {
    List<Boolean> second = new ArrayList<>();
    rig.intercept(
        LocalStack.RECONCILER,
        call -> {
          if (call.service().equals("secretsmanager")) {
            rig.stopIntercepting();
            second.add(rig.functions.check());
          }
          return call.send();
        });

    assertThat(rig.functions.check()).isTrue();
    assertThat(second).containsExactly(false);
  }

  @Test
  void the_sweep_does_not_multiply_a_backlog() {
    rig.deliver("m", "sms.accepted", "sms.sent", "sms.delivered");
    IntStream.range(0, 996).parallel().forEach(i -> rig.deployment.queue().wake("other"));
    rig.clock.advance(Duration.ofMinutes(20));

    assertThat(List.of(rig.functions.sweep(), rig.functions.sweep())).containsExactly(1, 0);
    assertThat(rig.metric("OverdueAge")).endsWith(1200);
  }
}

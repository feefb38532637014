package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.config.Config;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code connect} and {@code status} see an event through the worker, or say why they did not. */
class ProbingTest {
  @AutoClose
  private final Rig rig =
      new Rig(
          Config.parse("providers: {psp: {verify: standard-webhooks, type: /type}}"),
          "WorkerSubnetIds=subnet-1a",
          "WorkerSecurityGroupIds=sg-1a");

  ProbingTest() throws IOException {
    rig.operator.environment.put("PERCH_SIGNING_SECRET", Rig.SECRET);
  }

  @Test
  void a_probe_that_gets_through_runs_no_handler_and_leaves_nothing() {
    assertThat(rig.succeeds("connect", "--provider", "psp").out())
        .contains("got through the worker");
    assertThat(rig.succeeds("connect", "--provider", "psp", "--json").json().has("url")).isTrue();
    assertThat(rig.succeeds("status", "--json").json().path("worker").asText())
        .isEqualTo("running");
    rig.drain();

    assertThat(rig.deployment.inbox().scan()).isEmpty();
    assertThat(rig.metric("Handled")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "dynamodb,did not get through the worker in 30 s",
    "secretsmanager,cannot read the person key from Secrets Manager",
    "sqs,cannot send to SQS"
  })
  void a_worker_with_no_route_to_a_service_fails_both_commands(String service, String said) {
    rig.failCalls(Deployed.WORKER, call -> call.service().equals(service));

    for (Ran ran : List.of(rig.perch("connect", "--provider", "psp"), rig.perch("status"))) {
      assertThat(ran.out()).contains(said, "subnet-1a", "NAT gateway");
      assertThat(ran.code()).isEqualTo(1);
    }
    assertThat(rig.deployment.inbox().scan()).isEmpty();
  }

  @Test
  void birds_connect_fails_while_the_worker_is_paused_or_has_the_wrong_person_key() {
    rig.connectBird();
    rig.succeeds("pause");
    Ran paused = rig.perch("connect");
    rig.succeeds("resume");
    rig.deployment.platform().secret("PersonKeyArn").write("another");
    Ran wrongKey = rig.perch("connect");

    assertThat(paused.out()).contains("Run perch resume");
    assertThat(wrongKey.out()).contains("PersonKeyArn").doesNotContain("NAT gateway");
    assertThat(List.of(paused.code(), wrongKey.code())).containsOnly(1);
  }
}

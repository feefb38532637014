package dev.perch.internal.cli;

import static dev.perch.internal.rig.TestHandlers.failIf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.perch.internal.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** P8: a handler that hangs or cannot be reached is rested, and catches up by itself. */
class RestingTest extends SickHandler {
  private void deployUnreachable(String... parameters) throws IOException {
    deploy(parameters);
    crm.behave(
        event -> {
          calls.incrementAndGet();
          if (down) {
            throw new UncheckedIOException(new ConnectException("Connection refused"));
          }
        });
  }

  @Test
  void a_handler_that_hangs_is_rested_before_its_first_time_out() throws IOException {
    deploy("HandlerTimeout=60s");
    CompletableFuture<Void> over = new CompletableFuture<>();
    crm.behave(event -> over.get(calls.incrementAndGet() * 60L, TimeUnit.SECONDS));
    String[] batch =
        messages(10, "sms.accepted").stream()
            .map(id -> id + "/sms.accepted")
            .toArray(String[]::new);
    var stuck = CompletableFuture.runAsync(() -> rig.work(batch), work -> new Thread(work).start());
    await()
        .atMost(Duration.ofSeconds(50))
        .until(() -> rig.logs.stream().anyMatch(line -> line.contains("\"resting\"")));

    rig.deliver("next", "sms.accepted");
    rig.work("next/sms.accepted");

    assertThat(rig.witness.types("next")).containsExactly("sms.accepted");
    assertThat(calls).hasValue(10);
    over.complete(null);
    stuck.join();
    assertThat(Json.text(status(), "state")).as("it was only slow").contains("running");
  }

  @Test
  void a_resting_handler_gets_a_few_probes_and_then_catches_up_by_itself() throws IOException {
    deployUnreachable();
    List<String> ids = messages(12, "sms.accepted");
    rig.drain();
    int beforeRest = calls.get();
    ids.forEach(id -> rig.deliver(id, "sms.delivered", "sms.sent"));

    rig.settle(Duration.ofMinutes(4));

    assertThat(calls.get() - beforeRest).isBetween(1, 5);
    assertThat(rig.metric("HandlerResting")).contains(1);
    assertThat(rig.perch("status").out())
        .contains("crm hangs or cannot be reached, and is resting, with 36 events waiting");
    down = false;
    rig.settle();
    assertThat(ids).allSatisfy(id -> assertThat(crm.types(id)).isEqualTo(LIFECYCLE));
    assertThat(Json.text(status(), "state")).contains("running");
  }

  @Test
  void the_events_of_a_handler_that_never_recovers_are_each_tried_and_end_dead_and_alarmed()
      throws IOException {
    deployUnreachable("RetryFor=20s");
    List<String> ids = messages(12, "sms.accepted");

    rig.settle();
    rig.functions.sweep();

    assertThat(ids).allMatch(id -> rig.row(id + "/sms.accepted").attempts().of("crm").count() > 0);
    assertThat(Json.count(status(), "dead")).isEqualTo(12);
    assertThat(rig.metric("DeadEvents")).endsWith(12);
    assertThat(rig.metric("HandlerDead")).endsWith(12, 0);
  }

  @Test
  void events_that_fail_quickly_delay_no_others_and_are_alarmed() throws IOException {
    deploy();
    crm.behave(event -> failIf(!event.messageId().equals("good")));
    messages(20, "sms.accepted");
    rig.drain();

    rig.deliver("good", "sms.accepted");
    rig.drain();

    assertThat(crm.types("good")).containsExactly("sms.accepted");
    rig.settle(Duration.ofMinutes(4));
    rig.functions.sweep();
    assertThat(rig.metric("HandlerFailing")).endsWith(20, 0);
    assertThat(rig.metric("HandlerResting")).containsOnly(0);
  }

  @Test
  void a_quick_failure_ends_a_rest_as_a_success_does() throws IOException {
    deployUnreachable();
    messages(10, "sms.accepted");
    rig.drain();
    assertThat(Json.text(status(), "state")).contains("resting");

    crm.behave(event -> failIf(true));
    rig.clock.advance(Duration.ofSeconds(10));
    rig.work("m0/sms.accepted");

    assertThat(Json.text(status(), "state")).contains("running");
  }

  @Test
  void one_poisonous_event_rests_nobody_however_often_it_fails() throws IOException {
    deployUnreachable("RetryFor=2h");
    rig.deliver("m", "sms.accepted");

    rig.settle(Duration.ofHours(1));

    assertThat(calls).hasValueGreaterThan(10);
    assertThat(Json.text(status(), "state")).contains("running");
  }
}

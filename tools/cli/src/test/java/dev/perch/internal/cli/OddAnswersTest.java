package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs against an API that answers what Bird's documents do not promise. */
class OddAnswersTest extends Incidents {
  /** Cursors that the simulator accepts. */
  private static final List<String> CIRCLE = List.of("MQ", "Mg", "Mw", "NA", "NQ");

  OddAnswersTest() throws IOException {}

  @Test
  void a_status_that_perch_does_not_know_is_drift() {
    sent.add(bird.sms(TO));
    bird.distort(
        (path, body) ->
            body.replace("\"status\":\"delivered\",\"text", "\"status\":\"recalled\",\"text"));

    after(hours(2));

    assertThat(drift())
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.differences())
                  .containsExactly("status delivered, but recalled at Bird");
              assertThat(found.outcome()).isEqualTo("unrepairable");
            });
  }

  @Test
  void a_circle_of_cursors_that_is_longer_than_a_run_is_stopped_and_the_window_starts_over() {
    bird.drop(fact -> true);
    sent.add(bird.sms(TO));
    bird.runFor(hours(2));
    AtomicInteger pages = new AtomicInteger();
    bird.distort(
        (path, body) ->
            path.startsWith("/v1/sms/messages?") && body.contains("next_cursor")
                ? "{\"data\":[],\"next_cursor\":\""
                    + CIRCLE.get(pages.getAndIncrement() % 5)
                    + "\"}"
                : body);
    List<Boolean> runs = new ArrayList<>();

    while (runs.size() < 10 && rig.logs.stream().noneMatch(line -> line.contains("circle"))) {
      int last = pages.get() + 2;
      bird.throttle(path -> pages.get() >= last);
      runs.add(rig.functions.check());
    }

    assertThat(runs).containsOnly(false).hasSizeBetween(3, 9);
    bird.throttle(path -> false);
    bird.distort((path, body) -> body);
    assertThat(after(Duration.ofMinutes(15))).isTrue();
    rig.assertMatchesBird(sent);
  }

  @Test
  void rebuilt_text_that_is_not_well_formed_unicode_is_the_text_of_its_webhook() {
    bird.drop(fact -> true);
    String id = bird.inboundSms(TO, "cut short HALF");
    bird.distort((path, body) -> body.replace("HALF", "\\ud83d"));

    after(hours(2));
    rig.post("webhook", bird.facts(id).get(0).body().replace("HALF", "\\ud83d"));
    rig.settle();

    assertThat(rig.message(id).timeline().get(0).rowIds())
        .map(row -> Json.text(rig.row(row).event().orElseThrow().data(), "text").orElseThrow())
        .containsExactly("cut short \ud83d", "cut short \ud83d");
  }

  @Test
  void a_replay_quota_under_another_name_stops_neither_compare_nor_the_check() {
    failDeliveriesForTwoHours();
    bird.spendReplayQuota();
    bird.distort((path, body) -> body.replace("WebhookReplayQuotaExceeded", "ReplayLimit"));

    JsonNode report = rig.perch("reconcile", "--since", "3h", "--json").json();
    rig.settle();

    assertThat(Json.isTrue(report, "complete")).isTrue();
    assertThat(Json.write(report.path("notes"))).contains("E99999", "ReplayLimit", "req_");
    rig.assertMatchesBird(sent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/attempts", "/test"})
  void a_replay_that_fails_before_its_request_does_not_stop_compare(String throttled) {
    failDeliveriesForTwoHours();
    bird.throttle(path -> path.contains(throttled));

    assertThat(rig.perch("reconcile", "--since", "3h").out()).contains("not complete", "429");
    rig.settle();

    rig.assertMatchesBird(sent);
  }

  private void failDeliveriesForTwoHours() {
    bird.failAlways(fact -> true);
    sent.add(bird.sms(TO));
    bird.runFor(hours(2));
  }
}

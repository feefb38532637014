package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.perch.internal.core.state.Entry;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.operations.DriftView;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** P7 for events that were never delivered, and for the runs themselves. */
class ComparingTest extends Incidents {
  ComparingTest() throws IOException {}

  @Test
  void
      down_for_thirty_hours_nothing_is_replayed_until_the_receiver_works_and_then_with_an_explicit_since() {
    Instant start = rig.clock.instant();
    bird.receiverDown(true);
    sendOneOfEach();
    for (int i = 0; i < 3; i++) {
      after(hours(10));
    }
    assertThat(bird.replays()).isEmpty();
    assertThat(rig.metric("EndpointProblems")).containsOnly(1);
    bird.receiverDown(false);

    after(hours(5));

    assertThat(bird.replays())
        .isNotEmpty()
        .allMatch(replay -> replay.since() != null && replay.since().isAfter(start));
    assertThat(sent)
        .allSatisfy(
            id ->
                assertThat(rig.message(id).timeline())
                    .allMatch(entry -> entry.webhookId() != null));
    rig.assertMatchesBird(sent);
  }

  @Test
  void
      down_for_six_days_recover_reactivates_before_it_replays_and_the_rest_comes_from_the_read_api() {
    bird.receiverDown(true);
    for (int i = 0; i < 12; i++) {
      sendOneOfEach();
      bird.runFor(hours(12));
    }
    assertThat(bird.endpointStatus(rig.endpoint)).isEqualTo("paused");
    assertThat(rig.perch("recover").err()).contains("test delivery failed", "Nothing was changed");
    bird.receiverDown(false);
    assertThat(rig.perch("recover", "--dry-run").out()).contains("would be reactivated");
    assertThat(bird.endpointStatus(rig.endpoint)).isEqualTo("paused");
    assertThat(rig.deployment.inbox().scan()).isEmpty();

    Rig.Ran recovered = rig.perch("recover");
    rig.settle();

    assertThat(recovered.out()).contains("complete", "was reactivated", "are lost");
    assertThat(recovered.code()).isZero();
    assertThat(
            bird.requests().stream()
                .filter(request -> request.matches("PATCH.*|POST.*/replay.*"))
                .map(request -> request.split(" ", -1)[0]))
        .containsExactly("PATCH", "POST");
    assertThat(bird.replays().get(0).matched()).isPositive();
    assertThat(sources()).containsExactlyInAnyOrder("webhook", "reconciler");
    rig.assertMatchesBird(sent);
  }

  @Test
  void
      a_quota_that_someone_else_spent_stops_replays_until_the_next_day_and_compare_still_repairs() {
    bird.failAlways(fact -> true);
    sendOneOfEach();
    bird.spendReplayQuota();

    assertThat(after(hours(2))).isTrue();
    rig.assertMatchesBird(sent);
    after(hours(2));
    after(hours(2));
    assertThat(bird.requests())
        .filteredOn(request -> request.contains("/replay"))
        .singleElement()
        .asString()
        .endsWith("429");

    after(hours(9));
    assertThat(bird.replays()).isNotEmpty();
  }

  @Test
  void a_429_on_page_two_leaves_the_run_incomplete_and_the_next_resumes_there() {
    bird.drop(fact -> true);
    IntStream.range(0, 105).forEach(i -> sent.add(bird.inboundSms(TO, "STOP")));
    bird.throttle(request -> request.contains("starting_after"));

    assertThat(after(hours(2))).isFalse();
    assertThat(rig.deployment.progress().lastCompleteAt()).isEmpty();
    assertThat(rig.perch("reconcile").code()).isEqualTo(1);
    assertThat(sent).filteredOn(id -> rig.message(id).isEmpty()).hasSize(5);

    bird.throttle(request -> false);
    assertThat(after(Duration.ofMinutes(15))).isTrue();
    assertThat(rig.deployment.progress().lastCompleteAt()).isPresent();
    rig.assertMatchesBird(sent);
  }

  @Test
  void a_deadline_in_mid_page_leaves_the_run_incomplete_and_calls_stay_within_their_share() {
    bird.drop(fact -> true);
    IntStream.range(0, 8).forEach(i -> sent.add(bird.email("ana@example.com")));
    bird.runFor(hours(2));
    bird.rateLimits(10, 500, 60);

    assertThat(rig.functions.check(Duration.ofSeconds(130))).isFalse();
    rig.settle();
    assertThat(sent).filteredOn(id -> rig.message(id).isEmpty()).isNotEmpty().hasSizeLessThan(8);
    assertThat(bird.requests())
        .filteredOn(request -> request.contains("/messages"))
        .hasSizeLessThanOrEqualTo(15);
    assertThat(rig.deployment.progress().lastCompleteAt()).isEmpty();

    assertThat(after(Duration.ofMinutes(15))).isTrue();
    assertThat(bird.requests()).noneMatch(request -> request.endsWith("429"));
    rig.assertMatchesBird(sent);
  }

  @Test
  void a_silent_carrier_fee_and_a_missed_stop_are_repaired_with_a_drift_record_each() {
    bird.drop(fact -> fact.type().equals("sms.received"));
    sendOneOfEach();
    after(hours(2));
    bird.chargeSilently(sent.get(0), "0.01234");

    after(Duration.ofDays(3));

    rig.assertMatchesBird(sent);
    assertThat(rig.message(sent.get(0)).cost().orElseThrow().passthroughAmount())
        .contains(new BigDecimal("0.01234"));
    assertThat(
            rig.row(rig.message(sent.get(1)).timeline().get(0).recoveredId())
                .event()
                .orElseThrow()
                .data()
                .text("text"))
        .contains("STOP");
    assertThat(drift())
        .extracting(
            DriftView::messageId,
            found -> found.differences().get(0).split(" ", -1)[0],
            DriftView::outcome)
        .containsExactly(
            tuple(sent.get(0), "cost", "repaired"), tuple(sent.get(1), "missing", "repaired"));
    assertThat(rig.metric("Drift")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("races")
  void a_real_webhook_after_or_beside_its_recovered_twin_is_one_entry_one_key_and_one_run(
      boolean racing) {
    bird.drop(fact -> true);
    sendOneOfEach();
    sent.add(bird.whatsAppGroup(3));
    bird.runFor(hours(2));
    rig.functions.check();
    if (!racing) {
      rig.settle();
    }

    sent.forEach(
        id -> bird.facts(id).forEach(fact -> assertThat(bird.deliverNow(fact)).isEqualTo(204)));
    rig.functions.settle(hours(1), 6);

    rig.assertMatchesBird(sent);
    assertThat(sent)
        .allSatisfy(
            id ->
                assertThat(rig.message(id).timeline())
                    .allMatch(entry -> entry.rowIds().size() == 2));
  }

  @Test
  void a_healthy_day_and_a_worker_backlog_bring_no_drift_no_replay_and_no_alarm() {
    bird.disorder(0.2, Duration.ofSeconds(30));
    sent.addAll(bird.traffic(40));
    sent.add(bird.whatsAppGroup(2));
    String elsewhere = bird.smsWithCallbackUrl(TO);
    bird.runFor(hours(2));
    assertThat(rig.functions.check()).as("a check that stopped short of a backlog").isFalse();

    assertThat(List.of(after(hours(1)), after(hours(21)), after(Duration.ofDays(3))))
        .containsOnly(true);
    rig.functions.sweep();

    rig.assertMatchesBird(sent);
    assertThat(rig.message(elsewhere).isEmpty()).isTrue();
    assertThat(drift()).isEmpty();
    assertThat(bird.replays()).isEmpty();
    assertThat(bird.requests())
        .allMatch(request -> request.endsWith("200"))
        .filteredOn(request -> request.contains("/events"))
        .allMatch(
            request ->
                bird.truth(request.split("/", -1)[4]).eventTypes().get(0).endsWith(".rejected"));
    assertThat(
            Stream.of("Drift", "EndpointProblems", "DeadEvents", "UnreadableEvents")
                .flatMap(name -> rig.metric(name).stream()))
        .containsOnly(0);
  }

  @Test
  void history_from_before_the_installation_comes_only_by_backfill_and_runs_no_handler()
      throws IOException {
    bird.drop(fact -> true);
    String old = bird.sms(TO);
    bird.runFor(Duration.ofDays(1));
    try (Rig later = new Rig()) {
      later.clock.advanceTo(rig.clock.instant());
      later.deployment.birdSecret().write(rig.deployment.birdSecret().read());
      later.functions.sweep();
      later.clock.advance(hours(2));
      assertThat(later.functions.check()).isTrue();
      assertThat(
              later
                  .perch("backfill", "--since", "2d", "--dry-run", "--json")
                  .json()
                  .at("counts")
                  .count("events_recovered"))
          .isEqualTo(3);
      assertThat(later.message(old).isEmpty()).isTrue();

      assertThat(later.perch("backfill", "--since", "2d").code()).isZero();

      assertThat(later.message(old).status()).contains("delivered");
      assertThat(later.message(old).cost()).isPresent();
      assertThat(later.message(old).timeline()).extracting(Entry::source).containsOnly("backfill");
      assertThat(later.witness.handled(old)).isEmpty();
      assertThat(later.perch("drift", "--json").json().items()).isEmpty();
      later.perch("reconcile", "--since", "2d");
      assertThat(later.witness.handled(old)).isEmpty();

      later.perch("backfill", "--since", "2d", "--run-handlers");
      later.settle();
      assertThat(later.witness.handled(old)).hasSize(3);
    }
  }

  @Test
  void a_backfill_does_not_swallow_an_event_that_handlers_are_owed() {
    bird.drop(fact -> true);
    sent.addAll(List.of(bird.inboundSms(TO, "STOP"), bird.inboundSms(TO, "HELP")));
    bird.runFor(Duration.ofMinutes(5));
    rig.perch("backfill", "--since", "1h");
    assertThat(sources()).isEmpty();

    bird.deliverNow(bird.facts(sent.get(1)).get(0));
    after(hours(2));

    rig.assertMatchesBird(sent);
  }

  @Test
  void without_a_bird_key_it_sweeps_and_says_that_the_rest_is_off() {
    rig.deployment.birdSecret().write("");
    rig.failCalls(LocalStack.RECEIVER, call -> call.service().equals("sqs"));
    rig.deliver("m", "sms.accepted");
    rig.clock.advance(hours(5));

    Rig.Ran ran = rig.perch("reconcile", "--json");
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

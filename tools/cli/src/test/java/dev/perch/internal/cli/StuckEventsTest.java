package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.operations.DriftView;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Compare waits for a worker that is behind, but never for one event or message. */
class StuckEventsTest extends Incidents {
  private static final Duration NEXT_RUN = Duration.ofMinutes(15);

  StuckEventsTest() throws IOException {}

  @Test
  void an_event_that_can_never_be_recorded_is_alarmed_and_compare_goes_on() {
    spoilLedgerOf("stuck");
    rig.deliver("stuck", "sms.accepted");
    bird.drop(fact -> true);
    sent.add(bird.sms(TO));

    assertThat(List.of(check(hours(2)), check(NEXT_RUN), check(NEXT_RUN)))
        .containsExactly(false, true, true);

    rig.assertMatchesBird(sent);
    assertThat(rig.row("stuck/sms.accepted").status()).isEqualTo(Status.NEW);
    rig.functions.sweep();
    assertThat(rig.metric("OverdueAge")).last().matches(age -> age > 2 * 3600);
    Ran byHand = rig.perch("reconcile", "--since", "1d");
    assertThat(byHand.out()).contains("stuck/sms.accepted").doesNotContain("not complete");
    assertThat(byHand.code()).isEqualTo(1);
  }

  @Test
  void a_worker_that_is_paused_after_passing_a_stuck_event_stops_compare_again() {
    spoilLedgerOf("stuck");
    rig.deliver("stuck", "sms.accepted");
    assertThat(List.of(check(hours(2)), check(NEXT_RUN))).endsWith(true);
    rig.succeeds("pause");
    sent.add(bird.sms(TO));

    assertThat(List.of(check(hours(2)), check(hours(2)), check(hours(2)))).containsOnly(false);

    rig.succeeds("resume");
    assertThat(check(NEXT_RUN)).isTrue();
    assertThat(drift()).isEmpty();
    rig.assertMatchesBird(sent);
  }

  @Test
  void a_worker_that_can_record_nothing_stops_compare() {
    rig.failCalls(Deployed.WORKER, call -> call.service().equals("dynamodb"));
    sent.add(bird.inboundSms(TO, "STOP"));

    assertThat(List.of(check(hours(2)), check(hours(2)), check(hours(2)))).containsOnly(false);
    assertThat(drift()).isEmpty();
  }

  @Test
  void a_message_that_cannot_be_read_or_stored_is_drift_and_the_others_are_repaired() {
    bird.drop(fact -> true);
    sent.add(bird.sms(TO));
    String unreadable = bird.sms(TO);
    spoilLedgerOf(unreadable);
    String oversized = bird.inboundSms(TO, Payloads.noise(410_000));

    assertThat(check(hours(2))).isTrue();

    rig.assertMatchesBird(sent);
    assertThat(drift())
        .extracting(DriftView::messageId, DriftView::outcome)
        .containsExactlyInAnyOrder(
            tuple(sent.get(0), "repaired"),
            tuple(unreadable, "unrepairable"),
            tuple(oversized, "unrepairable"));
  }

  /** As {@link #after}, without waiting for rows that will never finish. */
  private boolean check(Duration after) {
    bird.runFor(after);
    rig.drain();
    boolean complete = rig.functions.check();
    rig.drain();
    rig.clock.advance(Duration.ofMinutes(1));
    rig.functions.sweep();
    rig.drain();
    return complete;
  }

  /** Leaves a head as a later release might, before a rollback. */
  private void spoilLedgerOf(String messageId) {
    rig.store("LedgerTable")
        .put(
            new Item().text("pk", "m#" + messageId).text("sk", "head#").number("format", 999),
            new Expression());
  }
}

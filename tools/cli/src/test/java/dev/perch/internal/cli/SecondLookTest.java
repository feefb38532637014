package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.config.Config;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.engine.ledger.Kind;
import dev.perch.internal.engine.ledger.LedgerKeys;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.operations.DriftView;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.PaymentStory;
import dev.perch.internal.simulator.StripeSimulator;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A difference is drift only if it is still there at a second look, and only until it has gone. */
class SecondLookTest {
  @AutoClose private final Rig rig = new Rig(Config.parse("providers: {stripe: {preset: stripe}}"));
  private final StripeSimulator stripe = rig.connectStripe();

  SecondLookTest() throws IOException {}

  private void pass(int minutes) {
    rig.clock.advance(Duration.ofMinutes(minutes));
    stripe.deliverDue();
    rig.drain();
  }

  private List<String> outcomes() {
    return DriftView.since(rig.deployment, null, Instant.EPOCH, null, 100).stream()
        .map(DriftView::outcome)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reconcile", "recover"})
  void a_payment_that_succeeds_during_the_run_is_no_drift(String command) {
    String id = stripe.payment(700, "usd", "o").after(1801).succeeds().id();
    pass(30);
    AtomicBoolean busy = new AtomicBoolean(true);
    stripe.throttle(
        call -> {
          if (call.contains("/v1/payment_intents?") && busy.getAndSet(false)) {
            rig.clock.advance(Duration.ofSeconds(2));
          }
          return false;
        });

    rig.succeeds(command, "--since", "1h", "--provider", "stripe");
    pass(1);

    assertThat(outcomes()).isEmpty();
    assertThat(rig.witness.types(id)).containsOnlyOnce("payment_intent.succeeded");
  }

  @Test
  void a_new_payment_whose_event_is_not_listed_yet_is_left_to_a_later_check() {
    stripe.payment(700, "usd", "o").changesSilently("processing", 0);
    pass(1);

    assertThat(rig.succeeds("reconcile", "--since", "1h").out()).contains("check looks again");
    assertThat(outcomes()).isEmpty();

    pass(15);
    rig.functions.check();
    rig.drain();
    assertThat(outcomes()).containsExactly("repaired");
  }

  @Test
  void drift_of_a_payment_alarms_once_is_closed_when_it_has_gone_and_opens_again() {
    // No record outranks a payment's end.
    PaymentStory payment =
        stripe.payment(700, "usd", "o").isCanceled().after(1).changesSilently("processing", 0);
    pass(30);
    assertThat(rig.perch("reconcile", "--since", "1h").code()).isEqualTo(1);
    pass(15);
    rig.functions.check();
    assertThat(rig.metric("Drift")).as("from the schedule").isEmpty();
    assertThat(rig.perch("status").out()).contains("cannot repair");

    payment.changesSilently("canceled", 0);
    rig.succeeds("reconcile", "--dry-run");
    assertThat(outcomes()).containsExactly("unrepairable");
    rig.functions.check();
    assertThat(outcomes()).containsExactly("closed");
    assertThat(rig.perch("status").out()).doesNotContain("cannot repair");

    payment.changesSilently("processing", 0);
    rig.perch("reconcile", "--since", "1h");
    assertThat(outcomes()).containsExactly("unrepairable");
  }

  @Test
  void drift_that_an_earlier_release_left_open_is_closed_too() {
    String id = stripe.payment(700, "usd", "o").succeeds().id();
    pass(1);
    List<String> differences = List.of("status processing, but succeeded at Stripe");
    Instant now = rig.clock.instant();
    rig.deployment
        .ledgerTable()
        .put(
            Kind.DRIFT
                .key(Times.utcDay(now) + "#" + Keys.hash("stripe::" + id, differences.toString()))
                .text("message", "stripe::" + id)
                .millis("foundAt", now)
                .texts("differences", differences),
            new Expression());
    assertThat(outcomes()).containsExactly("unrepairable");

    rig.functions.check();

    assertThat(outcomes()).containsExactly("closed");
  }

  @Test
  void a_damaged_payment_is_drift_and_keeps_no_other_from_being_checked() {
    stripe.payment(1, "usd", "o").changesSilently("canceled", 0);
    stripe.payment(1, "usd", "o");
    String damaged = "stripe::" + stripe.payment(1, "usd", "o").id();
    pass(30);
    Table ledger = rig.deployment.ledgerTable();
    ledger
        .scan()
        .filter(item -> item.text(LedgerKeys.PARTITION).equals("m#" + damaged))
        .toList()
        .forEach(item -> ledger.put(LedgerKeys.of(item).text("stage", "?"), new Expression()));

    assertThat(
            rig.perch("reconcile", "--since", "1h", "--json").json().path("complete").asBoolean())
        .isTrue();

    assertThat(rig.perch("drift").out()).contains("record cannot be read", "canceled at Stripe");
  }

  @Test
  void a_failure_dated_days_ahead_is_drift_until_bird_and_the_ledger_agree() {
    BirdSimulator bird = rig.connectBird();
    String id = bird.sms(Incidents.TO);
    Instant ahead = rig.clock.instant().plus(Duration.ofDays(5));
    bird.runFor(Duration.ofMinutes(70));
    rig.post("wrong-clock", Payloads.at(ahead, id, "sms.undelivered", "'cost':null"));
    rig.settle();

    rig.functions.check();
    assertThat(outcomes()).containsExactly("unrepairable");

    rig.post("put-right", Payloads.at(ahead.plusSeconds(5), id, "sms.delivered", "'cost':null"));
    rig.settle();
    rig.functions.check();
    assertThat(outcomes()).containsExactly("closed");
  }

  @Test
  void a_message_that_may_have_just_moved_on_is_looked_at_again() {
    BirdSimulator bird = rig.connectBird();
    String id = bird.sms(Incidents.TO);
    bird.runFor(Duration.ofMinutes(70));
    rig.post("new", Payloads.at(rig.clock.instant(), id, "sms.undelivered", "'cost':null"));
    rig.settle();

    rig.functions.check();
    assertThat(outcomes()).isEmpty();
    pass(16);
    rig.functions.check();

    assertThat(outcomes()).containsExactly("unrepairable");
  }
}

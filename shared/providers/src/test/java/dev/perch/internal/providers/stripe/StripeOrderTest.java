package dev.perch.internal.providers.stripe;

import static dev.perch.internal.providers.stripe.StripeEvents.event;
import static dev.perch.internal.providers.stripe.StripeEvents.inEveryOrder;
import static dev.perch.internal.providers.stripe.StripeEvents.ledger;
import static dev.perch.internal.providers.stripe.StripeEvents.orders;
import static dev.perch.internal.providers.stripe.StripeEvents.payment;
import static dev.perch.internal.providers.stripe.StripeEvents.refundFailed;
import static dev.perch.internal.providers.stripe.StripeEvents.refunded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.Payment;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.payment.Currencies;
import dev.perch.internal.core.state.LedgerMessage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** P4 for Stripe, where most events share their second with another. */
class StripeOrderTest {
  private static Set<String> statuses(ProviderEvent... events) {
    return inEveryOrder(ledger -> ledger.status().orElseThrow(), events);
  }

  private static Set<Long> refunds(ProviderEvent... events) {
    return inEveryOrder(ledger -> ledger.whole().orElseThrow().refunded(), events);
  }

  private static ProviderEvent changed(String from, String to) {
    return event(
        "customer.subscription.updated",
        0,
        "'id':'pi','status':'" + to + "'",
        "'status':'" + from + "'");
  }

  @Test
  void phase_outranks_time_and_a_failure_ends_nothing() {
    ProviderEvent created = payment("created", 9, "requires_payment_method", 0);
    ProviderEvent failed = payment("payment_failed", 1, "requires_payment_method", 0);

    assertThat(statuses(created, failed, payment("processing", 2, "processing", 0)))
        .containsExactly("processing");
    assertThat(statuses(created, failed, payment("processing", 0, "processing", 0)))
        .containsExactly("requires_payment_method");
    assertThat(statuses(created, failed, payment("succeeded", 0, "succeeded", 5)))
        .containsExactly("succeeded");
    assertThat(statuses(created, failed, payment("canceled", 0, "canceled", 0)))
        .containsExactly("canceled");
    assertThat(statuses(changed("a", "b"), event("customer.deleted", -1, "'id':'pi'", "")))
        .containsExactly("deleted");
  }

  @Test
  void where_nothing_else_settles_a_tie_the_usual_order_does() {
    assertThat(
            statuses(
                payment("requires_action", 0, "requires_action", 0),
                payment("processing", 0, "processing", 0)))
        .containsExactly("processing");
    assertThat(event("invoice.paid", 0, "'id':'in','status':'paid'", "").rank().position())
        .isLessThan(
            event("invoice.payment_succeeded", 0, "'id':'in','status':'paid'", "")
                .rank()
                .position());
  }

  @Property(seed = "20261103", tries = 100)
  void within_a_second_a_chain_of_changes_ends_at_its_last_status(
      @ForAll("walks") List<String> walk) {
    ProviderEvent[] steps =
        IntStream.range(1, walk.size())
            .mapToObj(n -> changed(walk.get(n - 1), walk.get(n)))
            .toArray(ProviderEvent[]::new);
    List<Rank> known = Stream.of(steps).map(ProviderEvent::rank).toList();

    assertThat(statuses(steps)).containsExactly(walk.get(walk.size() - 1));
    for (int one = 0; one < steps.length; one++) {
      for (int other = 0; other < steps.length; other++) {
        assertThat(known.get(one).outranks(known.get(other), known)).isEqualTo(one > other);
      }
    }
  }

  @Provide
  Arbitrary<List<String>> walks() {
    return Arbitraries.of("incomplete", "trialing", "active", "past_due", "paused", "novel")
        .list()
        .uniqueElements()
        .ofMinSize(2)
        .ofMaxSize(5);
  }

  @Test
  void a_status_that_was_passed_twice_or_left_alone_is_placed_too() {
    assertThat(
            statuses(
                changed("trialing", "active"),
                changed("active", "past_due"),
                changed("past_due", "active")))
        .containsExactly("active");
    assertThat(
            changed("active", "active")
                .rank()
                .outranks(changed("past_due", "active").rank(), List.of()))
        .as("both show one state")
        .isFalse();
  }

  @Test
  void what_was_refunded_is_the_last_word_and_not_the_greatest() {
    assertThat(refunds(refunded(1, 0, 900), refunded(1, 900, 1000))).containsExactly(1000L);
    assertThat(refunds(refunded(1, 0, 500), refunded(2, 500, 800), refunded(3, 800, 500)))
        .containsExactly(500L);
    assertThat(
            refunds(
                refunded(1, 0, 500),
                refunded(2, 500, 800),
                refunded(3, 800, 300),
                refunded(3, 300, 400)))
        .containsExactly(400L);
  }

  @Test
  void a_failed_refund_is_taken_out_once_whether_or_not_its_charge_says_so() {
    ProviderEvent first = refunded(1, 0, 500);
    ProviderEvent second = refunded(2, 500, 800);
    ProviderEvent failed = refundFailed(2, 100, 300);

    assertThat(refunds(first, second, failed)).containsExactly(500L);
    for (int toldAt : List.of(99, 100, 101)) {
      assertThat(refunds(first, second, failed, refunded(toldAt, 800, 500))).containsExactly(500L);
    }
    assertThat(refunds(first, second, failed, refunded(200, 500, 600))).containsExactly(600L);
    assertThat(refunds(first, failed)).as("the charge never counted it").containsExactly(500L);
    assertThat(refunds(payment("succeeded", 0, "succeeded", 900), failed)).containsExactly(0L);
  }

  @Test
  void a_cancelled_refund_is_taken_out_and_a_pending_one_is_not() {
    Function<String, ProviderEvent> refund =
        status ->
            event(
                "refund.updated",
                9,
                "'id':'re','payment_intent':'pi','charge':'ch','amount':300,'created':0,'status':'"
                    + status
                    + "'",
                "");

    assertThat(refunds(refunded(1, 0, 500), refund.apply("canceled"))).containsExactly(200L);
    assertThat(refunds(refunded(1, 0, 500), refund.apply("pending"))).containsExactly(500L);
  }

  @Test
  void a_figure_from_the_second_of_a_failure_is_not_lowered_again() {
    ProviderEvent all = refunded(2, 0, 2000);
    ProviderEvent failed = refundFailed(1, 100, 300);

    assertThat(refunds(all, failed, refunded(100, 1700, 1700)))
        .as("with no previous figure")
        .containsExactly(1700L);
    assertThat(refunds(all, failed, refunded(99, 2000, 1200)))
        .as("two fail together")
        .containsExactly(1200L);
    assertThat(refunds(refunded(2, 0, 300), failed, refunded(100, 0, 300)))
        .as("it is made again at once")
        .containsExactly(300L);
    assertThat(refunds(refunded(2, 0, 300), failed, refunded(100, 300, 400)))
        .as("another was made just before")
        .containsExactly(100L);
    assertThat(refunds(refunded(5, 0, 300), refundFailed(5, 5, 300)))
        .as("it fails at once")
        .containsExactly(0L);
  }

  @Test
  void a_payments_money_is_exact_and_its_charges_are_not_added_to_it() {
    long most = 99_999_999_999_999_999L;

    assertThat(
            inEveryOrder(
                ledger -> ledger.payment().map(Payment::net),
                payment("created", 0, "processing", 0),
                payment("succeeded", 0, "succeeded", most),
                event(
                    "charge.succeeded",
                    0,
                    "'id':'ch','currency':'USD','amount_captured':" + most,
                    ""),
                refunded(1, 0, 1)))
        .containsExactly(Optional.of(most - 1));
    assertThat(
            Stream.of("usd", "jpy", "kwd", "isk")
                .map(currency -> Currencies.describe(1990L, currency, Stripe.decimals(currency))))
        .containsExactly("19.90 USD", "1990 JPY", "1.990 KWD", "19.90 ISK");
  }

  @Property(seed = "20261103", tries = 300)
  void every_order_and_duplication_of_any_events_gives_the_same_ledger(
      @ForAll("histories") List<ProviderEvent> history) {
    LedgerMessage expected = ledger(history);

    assertThat(orders(history).map(StripeEvents::ledger)).containsOnly(expected);
    assertThat(ledger(Stream.concat(history.stream(), history.stream()).toList()))
        .isEqualTo(expected);
  }

  @Provide
  Arbitrary<List<ProviderEvent>> histories() {
    Arbitrary<Integer> second = Arbitraries.of(0, 0, 1);
    Arbitrary<Long> amount = Arbitraries.of(0L, 9L, 10L);
    Arbitrary<String> status = Arbitraries.of("processing", "succeeded", "novel");
    return Arbitraries.oneOf(
            Combinators.combine(
                    Arbitraries.of(
                        "created", "processing", "payment_failed", "succeeded", "canceled"),
                    second,
                    status,
                    amount)
                .as(StripeEvents::payment),
            Combinators.combine(status, status).as(StripeOrderTest::changed),
            Combinators.combine(second, amount, amount).as(StripeEvents::refunded),
            Combinators.combine(second, second, amount).as(StripeEvents::refundFailed))
        .list()
        .ofMinSize(2)
        .ofMaxSize(5);
  }
}

package dev.perch.internal.simulator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that will happen to one PaymentIntent, its charges and its refunds, in whole seconds. */
public final class PaymentStory {

  /** What has really happened to a payment so far. */
  public record Standing(String status, String currency, long received, long refunded) {}

  /** One change, with the event that tells of it if there is one, and the payment afterwards. */
  record Step(Instant time, @Nullable Fact fact, Standing standing, ObjectNode record) {}

  final String id;
  final Instant createdAt;
  final String account;
  final List<Step> steps = new CopyOnWriteArrayList<>();

  private final StripeWriter stripe;
  private final BiConsumer<Fact, PaymentStory> raise;
  private final ObjectNode payment;

  private @Nullable ObjectNode charge;
  private @Nullable ObjectNode refund;
  private Instant time;

  PaymentStory(
      StripeWriter stripe,
      BiConsumer<Fact, PaymentStory> raise,
      Instant now,
      long amount,
      String currency,
      String order) {
    this.stripe = stripe;
    this.raise = raise;

    account = stripe.account();
    id = stripe.id("pi");
    createdAt = now.plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
    time = createdAt;
    payment =
        object("payment_intent", id)
            .put("amount", amount)
            .put("amount_received", 0)
            .put("currency", currency)
            .putNull("latest_charge");
    payment.putObject("metadata").put("order_id", order);
  }

  PaymentStory isCreated() {
    return payment("created", "requires_payment_method");
  }

  public String id() {
    return id;
  }

  /** What follows happens this much later. Without it, things happen in one second. */
  public PaymentStory after(int seconds) {
    time = time.plusSeconds(seconds);
    return this;
  }

  public PaymentStory needsAction() {
    return payment("requires_action", "requires_action");
  }

  public PaymentStory processes() {
    return payment("processing", "processing");
  }

  /** The customer may then try again. */
  public PaymentStory fails() {
    tell("charge.failed", newCharge("failed", 0), null);
    return payment("payment_failed", "requires_payment_method");
  }

  public PaymentStory isCanceled() {
    return payment("canceled", "canceled");
  }

  public PaymentStory succeeds() {
    long amount = payment.path("amount").asLong();
    tell("charge.succeeded", newCharge("succeeded", amount), null);
    payment.put("amount_received", amount);
    return payment("succeeded", "succeeded");
  }

  public PaymentStory isAuthorised() {
    tell("charge.succeeded", newCharge("succeeded", 0), null);
    return payment("amount_capturable_updated", "requires_capture");
  }

  public PaymentStory isCaptured(long amount) {
    tell(
        "charge.captured",
        requireNonNull(charge).put("amount_captured", amount),
        Json.object().put("amount_captured", 0));
    payment.put("amount_received", amount);
    return payment("succeeded", "succeeded");
  }

  public PaymentStory isRefunded(long amount) {
    return isRefunded(amount, "succeeded");
  }

  private PaymentStory isRefunded(long amount, String status) {
    ObjectNode before = changeRefunded(amount);
    tell("charge.refunded", requireNonNull(charge), before);
    refund =
        object("refund", stripe.id("re"))
            .put("amount", amount)
            .put("currency", payment.path("currency").asText())
            .put("charge", charge.path("id").asText())
            .put("payment_intent", id)
            .put("status", status);
    tell("refund.created", refund, null);
    return this;
  }

  /**
   * Stripe's documents do not say whether the charge raises an event too, so it can go either way.
   */
  public PaymentStory hasItsRefundFail(boolean chargeTells) {
    return losesItsRefund("refund.failed", "failed", chargeTells);
  }

  private PaymentStory losesItsRefund(String type, String status, boolean chargeTells) {
    ObjectNode before = changeRefunded(-requireNonNull(refund).path("amount").asLong());
    ObjectNode previous = type.endsWith(".updated") ? refund.deepCopy().retain("status") : null;
    tell(type, refund.put("status", status), previous);
    if (chargeTells) {
      tell("charge.updated", requireNonNull(charge), before);
    }
    return this;
  }

  /** A change that only the API shows. */
  public PaymentStory changesSilently(String status, long received) {
    payment.put("status", status).put("amount_received", received);
    step(null);
    return this;
  }

  /** One of the usual courses, which is over within ten minutes. */
  PaymentStory improvise(Random dice) {
    IntSupplier pause = () -> dice.nextBoolean() ? 0 : 1 + dice.nextInt(40);
    long amount = payment.path("amount").asLong();
    if (dice.nextInt(3) == 0) {
      after(pause.getAsInt()).needsAction();
    }
    if (dice.nextInt(4) == 0) {
      after(pause.getAsInt()).fails().after(1);
      if (dice.nextBoolean()) {
        return dice.nextBoolean() ? this : after(pause.getAsInt()).isCanceled();
      }
    }
    switch (dice.nextInt(4)) {
      case 0 ->
          after(pause.getAsInt()).isAuthorised().after(pause.getAsInt()).isCaptured(amount - 1);
      case 1 -> after(pause.getAsInt()).processes().after(pause.getAsInt()).succeeds();
      default -> after(pause.getAsInt()).succeeds();
    }
    boolean wasRefunded = false;
    for (int refunds = 0; refunds < 3 && dice.nextInt(5) < 2; refunds++) {
      int end = dice.nextInt(5);
      after(pause.getAsInt() + (wasRefunded ? 0 : 1))
          .isRefunded(
              1 + dice.nextInt((int) amount / 4), end == 0 ? "requires_action" : "succeeded");
      if (end == 0) {
        after(1 + pause.getAsInt())
            .losesItsRefund("refund.updated", "canceled", dice.nextBoolean());
      } else if (end == 1) {
        after(1 + pause.getAsInt()).hasItsRefundFail(dice.nextBoolean());
      }
      wasRefunded = end > 1;
    }
    return this;
  }

  Optional<Step> lastBy(Instant now) {
    return steps.stream()
        .filter(step -> !step.time().isAfter(now))
        .reduce((earlier, later) -> later);
  }

  Stream<Fact> factsBy(Instant now) {
    return steps.stream()
        .filter(step -> !step.time().isAfter(now))
        .flatMap(step -> Stream.ofNullable(step.fact()));
  }

  private PaymentStory payment(String word, String status) {
    tell("payment_intent." + word, payment.put("status", status), null);
    return this;
  }

  private ObjectNode newCharge(String status, long captured) {
    charge =
        object("charge", stripe.id("ch"))
            .put("amount", payment.path("amount").asLong())
            .put("amount_captured", captured)
            .put("amount_refunded", 0)
            .put("currency", payment.path("currency").asText())
            .put("payment_intent", id)
            .put("status", status);
    charge.putObject("billing_details").put("email", "payer@example.com");
    payment.put("latest_charge", charge.path("id").asText());
    return charge;
  }

  /** Returns the charge's attributes as they were. */
  private ObjectNode changeRefunded(long by) {
    long before = requireNonNull(charge).path("amount_refunded").asLong();
    charge.put("amount_refunded", before + by);
    return Json.object().put("amount_refunded", before);
  }

  private ObjectNode object(String kind, String objectId) {
    return stripe.object(kind, objectId, time);
  }

  private void tell(String type, ObjectNode object, @Nullable ObjectNode previous) {
    Fact fact = stripe.event(type, time, object, previous);
    step(fact);
    raise.accept(fact, this);
  }

  private void step(@Nullable Fact fact) {
    Standing standing =
        new Standing(
            payment.path("status").asText(),
            payment.path("currency").asText(),
            payment.path("amount_received").asLong(),
            charge == null ? 0 : charge.path("amount_refunded").asLong());
    steps.add(
        new Step(
            time,
            fact,
            standing,
            payment.deepCopy().set("latest_charge", charge == null ? null : charge.deepCopy())));
  }
}

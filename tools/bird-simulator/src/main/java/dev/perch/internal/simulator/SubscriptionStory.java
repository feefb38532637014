package dev.perch.internal.simulator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The life of a subscription, which is over within ten minutes. A few change many times. */
final class SubscriptionStory {
  private static final Map<String, List<String>> NEXT =
      Map.of(
          "incomplete", List.of("active"),
          "trialing", List.of("active", "paused"),
          "active", List.of("active", "active", "past_due"),
          "past_due", List.of("active", "unpaid"),
          "unpaid", List.of("active"),
          "paused", List.of("active"));

  private SubscriptionStory() {}

  /** Each update also raises the quantity, so no two show one state. */
  static List<Fact> improvise(StripeWriter stripe, Instant now, Random dice) {
    Instant time = now.plusSeconds(1 + dice.nextInt(60)).truncatedTo(ChronoUnit.SECONDS);
    String status = dice.nextBoolean() ? "incomplete" : "trialing";
    ObjectNode subscription =
        stripe
            .object("subscription", stripe.id("sub"), time)
            .put("customer", stripe.id("cus"))
            .put("status", status)
            .put("quantity", 1);
    List<Fact> facts = new ArrayList<>();
    facts.add(stripe.event("customer.subscription.created", time, subscription, null));
    for (int left = dice.nextInt(16) == 0 ? 18 + dice.nextInt(4) : dice.nextInt(5);
        left > 0;
        left--) {
      List<String> options = requireNonNull(NEXT.get(status));
      String next = options.get(dice.nextInt(options.size()));
      ObjectNode previous = Json.object().put("quantity", facts.size());
      if (!next.equals(status)) {
        previous.put("status", status);
      }
      status = next;
      time = time.plusSeconds(dice.nextInt(3) == 0 ? 0 : 1 + dice.nextInt(18));
      subscription.put("status", status).put("quantity", facts.size() + 1);
      facts.add(stripe.event("customer.subscription.updated", time, subscription, previous));
    }
    if (dice.nextInt(3) == 0) {
      facts.add(
          stripe.event(
              "customer.subscription.deleted",
              time.plusSeconds(dice.nextInt(3)),
              subscription.put("status", "canceled"),
              null));
    }
    return facts;
  }
}

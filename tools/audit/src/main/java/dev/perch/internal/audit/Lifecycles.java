package dev.perch.internal.audit;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The providers' lifecycles, written out again so that a mistake in Perch's own tables shows. */
public final class Lifecycles {
  private static final List<List<String>> PATHS =
      List.of(
          List.of("sms.accepted", "sms.sent", "sms.delivered"),
          List.of("sms.accepted", "sms.sent", "sms.undelivered"),
          List.of("sms.accepted", "sms.sent", "sms.failed"),
          List.of("sms.accepted", "sms.sent", "sms.expired"),
          List.of("whatsapp.accepted", "whatsapp.sent", "whatsapp.delivered", "whatsapp.read"),
          List.of("whatsapp.accepted", "whatsapp.sent", "whatsapp.failed"),
          List.of("email.accepted", "email.processed", "email.deferred"),
          List.of("email.accepted", "email.processed", "email.bounced"),
          List.of("email.accepted", "email.processed", "email.delivered", "email.opened"),
          List.of("email.accepted", "email.processed", "email.delivered", "email.clicked"),
          List.of("order.placed", "order.shipped", "order.returned"));

  private static final Set<String> WITHOUT_STATUS =
      Set.of(
          "email.opened",
          "email.clicked",
          "email.unsubscribed",
          "email.list_unsubscribed",
          "email.out_of_band_bounce",
          "order.noted");

  private Lifecycles() {}

  /** The types that come before one, earliest first. */
  public static List<String> before(String type) {
    if (type.startsWith("payment_intent.") && !type.endsWith(".created")) {
      return List.of("payment_intent.created");
    }
    return PATHS.stream()
        .filter(path -> path.contains(type))
        .map(path -> path.subList(0, path.indexOf(type)))
        .findFirst()
        .orElse(List.of());
  }

  /** Whether it ends the wait of a deadline. */
  static boolean isOutcome(String type) {
    return type.matches(
        "sms.(delivered|undelivered|failed|expired|rejected)|payment_intent.(succeeded|canceled)");
  }

  static Optional<String> status(String type) {
    String word =
        type.equals("whatsapp.read") ? "delivered" : type.substring(type.lastIndexOf('.') + 1);
    return WITHOUT_STATUS.contains(type) ? Optional.empty() : Optional.of(word);
  }

  /** Whether a handler would write the two to the same place. */
  static boolean compete(String one, String other) {
    return one.equals(other) || (status(one).isPresent() && status(other).isPresent());
  }

  /** An email's status, from those of its recipients. */
  static String summary(Set<String> statuses) {
    long failures = statuses.stream().filter(Set.of("bounced", "rejected")::contains).count();
    if (statuses.size() == 1) {
      return statuses.iterator().next();
    } else if (statuses.contains("complained")) {
      return "complained";
    } else if (failures > 0) {
      return failures == statuses.size() ? "bounced" : "partial_failure";
    }
    return statuses.contains("deferred") ? "deferred" : "processed";
  }
}

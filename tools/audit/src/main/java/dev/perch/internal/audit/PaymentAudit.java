package dev.perch.internal.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.api.Message;
import dev.perch.api.Payment;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.simulator.PaymentStory.Standing;
import java.util.List;
import java.util.Optional;

/** Holds a payment's money, as {@code PerchClient} gives it, against what it should be. */
public final class PaymentAudit {
  private PaymentAudit() {}

  /**
   * Holds a payment against the events that have arrived, taken in their true order. While some are
   * missing, a refund's two reports may not add up, so that figure need only be one that they
   * allow.
   */
  static List<Finding> differences(
      String id, List<Fact> arrived, Standing truth, boolean isWhole, Optional<Message> ours) {
    if (isWhole) {
      return differences(id, truth, ours);
    }
    String status = "none";
    String currency = "";
    long received = 0;
    long toldByCharge = 0;
    long toldByRefunds = 0;
    for (Fact fact : arrived) {
      JsonNode object = Envelope.parse(fact.body()).at("/data/object");
      if (fact.type().startsWith("refund.")) {
        toldByRefunds += fact.type().equals("refund.created") ? object.path("amount").asLong() : 0;
        continue;
      }
      currency = object.path("currency").asText();
      status = fact.type().startsWith("charge.") ? status : object.path("status").asText();
      received =
          Math.max(
              received,
              object.path("amount_received").asLong() + object.path("amount_captured").asLong());
      toldByCharge = Math.max(toldByCharge, object.path("amount_refunded").asLong());
    }
    long refunded = ours.flatMap(Message::payment).map(Payment::amountRefunded).orElse(0L);
    return differences(
        id,
        new Standing(status, currency, received, Math.min(refunded, toldByCharge + toldByRefunds)),
        ours);
  }

  public static List<Finding> differences(String id, Standing expected, Optional<Message> ours) {
    Optional<Payment> money = ours.flatMap(Message::payment);
    Standing found =
        new Standing(
            ours.flatMap(Message::status).orElse("none"),
            money.map(Payment::currency).orElse(""),
            money.map(Payment::amountReceived).orElse(0L),
            money.map(Payment::amountRefunded).orElse(0L));
    return found.equals(expected)
        ? List.of()
        : List.of(Finding.wrong(4, id + ": expected " + expected + ", found " + found));
  }
}

package dev.perch.internal.reconciler;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.compare.PaymentRecord;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.preset.Stripe;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.reconciler.Doubts.Doubt;
import dev.perch.internal.reconciler.Doubts.Place;
import dev.perch.internal.reconciler.Report.Count;
import dev.perch.internal.stripe.StripeException;
import dev.perch.internal.stripe.StripeRecords;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Compares one Stripe account's payments with the ledger. A record has no time, so one that differs
 * may only be ahead of its events. It is drift if it is the same once they are in.
 */
final class PaymentCompare {
  private final Stripe stripe;
  private final String account;
  private final StripeRecords records;
  private final Repairs repairs;
  private final Ledger ledger;
  private final Run run;
  private final Doubts doubts;
  private final Set<String> doubted = new HashSet<>();

  PaymentCompare(
      Stripe stripe, String account, StripeRecords records, Repairs repairs, Ledger ledger) {
    this.stripe = stripe;
    this.account = account;
    this.records = records;
    this.repairs = repairs;
    this.ledger = ledger;
    run = repairs.run();
    doubts = repairs.doubts();
  }

  /** The ids of those that differed at this run's first look. */
  Set<String> doubted() {
    return doubted;
  }

  void firstLook(List<JsonNode> page) {
    for (JsonNode payment : page) {
      String id = Keys.bounded(payment.path("id").asText());
      run.report().add(Count.PAYMENTS_CHECKED, 1);
      if (differences(id, payment).isEmpty()) {
        doubts.settle(subjectOf(id));
      } else {
        doubts.raise(subjectOf(id), new Place(account, id), hashOf(payment));
        doubted.add(id);
      }
    }
  }

  /**
   * Reads each doubted payment again.
   *
   * @param eventsAreIn whether every event behind a record that was first seen at a time is counted
   */
  void secondLook(BiPredicate<JsonNode, Instant> eventsAreIn) {
    Stream<Doubt> due =
        Stream.concat(
            doubted.stream().map(this::subjectOf).flatMap(subject -> doubts.find(subject).stream()),
            doubts.due(place -> place.where().equals(account)).stream());
    for (Doubt doubt : due.distinct().toList()) {
      lookAgain(doubt, requireNonNull(doubt.place()), eventsAreIn);
    }
  }

  private void lookAgain(Doubt doubt, Place place, BiPredicate<JsonNode, Instant> eventsAreIn) {
    run.pace().checkpoint();
    List<String> differences;
    boolean stands;
    try {
      JsonNode payment = records.payment(place.id());
      differences = differences(place.id(), payment);
      if (differences.isEmpty()) {
        doubts.settle(doubt.subject());
        return;
      }
      doubts.raise(doubt.subject(), place, hashOf(payment));
      stands = hashOf(payment).equals(doubt.record()) && eventsAreIn.test(payment, doubt.seenAt());
    } catch (StripeException e) {
      if (e.status() != 404) {
        throw e;
      }
      doubts.raise(doubt.subject(), place, doubt.record());
      differences = List.of("it differed, and is now unknown to Stripe");
      stands = !doubt.isDrift();
    }
    // Open drift raises its alarm again only when a walk of the list finds it.
    if (stands && (doubted.contains(place.id()) || !doubt.has(differences))) {
      repairs.make(doubt.subject(), differences, List.of(), false);
    }
  }

  /** Also settles the ledger's ties by the record. */
  private List<String> differences(String id, JsonNode payment) {
    run.pace().checkpoint();
    PaymentRecord record;
    try {
      record = PaymentRecord.of(payment, stripe.sendsRefunds());
    } catch (IllegalArgumentException unreadable) {
      return List.of("Stripe's record cannot be read: " + unreadable.getMessage());
    }
    LedgerMessage ours;
    try {
      ours = Damaged.orRead(() -> ledger.reader().message(subjectOf(id)));
    } catch (Damaged e) {
      return List.of(Damaged.DRIFT);
    }
    for (Head head : ours.heads()) {
      if (!run.scope().dryRun() && !record.settling(head).equals(head)) {
        // Only as it was read: a newer head may have a tie that this record knows nothing of.
        var unused = ledger.save(head, record.settling(head));
      }
    }
    return record.differencesFrom(ours);
  }

  private String subjectOf(String paymentId) {
    return Ids.of(stripe.name(), paymentId);
  }

  private static String hashOf(JsonNode payment) {
    return Keys.hash(
        Stream.of("/status", "/amount_received", "/latest_charge/amount_refunded")
            .map(member -> payment.at(member).asText())
            .toArray(String[]::new));
  }
}

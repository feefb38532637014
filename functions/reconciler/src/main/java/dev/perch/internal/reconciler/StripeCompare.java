package dev.perch.internal.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.preset.Stripe;
import dev.perch.internal.reconciler.Progress.OtherVersion;
import dev.perch.internal.reconciler.Report.Count;
import dev.perch.internal.stripe.StripeEndpoints.Endpoint;
import dev.perch.internal.stripe.StripeHttp.Page;
import dev.perch.internal.stripe.StripeRecords;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Compares one Stripe account with the ledger. A listed event that was never stored is fed in, and
 * a payment that still differs after that is drift.
 */
final class StripeCompare {
  private static final String EVENTS = "events";

  /** A listed event has its webhook's id, so feeding it early costs only a false alarm. */
  private static final Duration ON_ITS_WAY = Duration.ofMinutes(10);

  /** An event joins Stripe's list a moment after the record has changed. */
  private static final Duration LIST_LAG = Duration.ofSeconds(5);

  private final Stripe stripe;
  private final Optional<Endpoint> endpoint;
  private final StripeRecords records;
  private final Pages pages;
  private final Repairs repairs;
  private final Ledger ledger;
  private final Run run;
  private final Clock clock;
  private final PaymentCompare payments;

  /** The payments that were fed an event which the ledger may not have yet. */
  private final Set<String> fed = new HashSet<>();

  private Optional<String> deliveredVersion = Optional.empty();

  StripeCompare(
      Stripe stripe,
      Optional<Endpoint> endpoint,
      StripeRecords records,
      Pages pages,
      Repairs repairs,
      Ledger ledger) {
    this.stripe = stripe;
    this.endpoint = endpoint;
    this.records = records;
    this.pages = pages;
    this.repairs = repairs;
    this.ledger = ledger;
    run = repairs.run();
    clock = repairs.clock();
    payments = new PaymentCompare(stripe, pages.account(), records, repairs, ledger);
  }

  void run(Backlog backlog) {
    Instant now = clock.instant();
    Instant since = run.scope().since();
    if (since == null) {
      pages.onward(EVENTS, now.minus(ON_ITS_WAY), this::events, this::recover);
    } else {
      pages.between(since, now, this::events, this::recover);
    }
    if (run.scope().isBackfill()
        || !Stripe.TYPES.stream()
            .filter(type -> type.startsWith("payment_intent."))
            .allMatch(stripe::sends)) {
      return;
    }

    if (since == null) {
      compareOnward(now, backlog);
    } else {
      compareBetween(since, now, backlog);
    }
  }

  /** The second look is a later run's, once the walk of events has passed the first. */
  private void compareOnward(Instant now, Backlog backlog) {
    // What the worker has not seen yet would look like drift.
    Optional<Instant> unseen = backlog.oldestUnseen(now);
    if (unseen.filter(backlog::isBehind).isPresent()) {
      backlog.noteBehind(unseen.get());
      return;
    }
    payments.secondLook(
        (payment, seenAt) -> !wasFed(payment) && !seenAt.isAfter(pages.checkedTo(EVENTS)));
    new TreeMap<>(Compare.PASSES)
        .forEach(
            (pass, age) ->
                pages.onward(pass, now.minus(age), records::payments, payments::firstLook));
  }

  /** A busy account goes on while it is walked, so its newest events come before a second look. */
  private void compareBetween(Instant since, Instant now, Backlog backlog) {
    if (!hasCaughtUp(backlog)) {
      return;
    }
    pages.between(since, now, records::payments, payments::firstLook);
    // A dry run has fed nothing in.
    if (!run.scope().dryRun()) {
      fed.clear();
    }
    if (!payments.doubted().isEmpty()) {
      run.pace().pause(LIST_LAG);
      pages.between(now.minus(LIST_LAG), clock.instant(), this::events, this::fetchForDoubted);
      if (!hasCaughtUp(backlog)) {
        return;
      }
    }
    Instant old = clock.instant().minus(ON_ITS_WAY);
    payments.secondLook(
        (payment, seenAt) ->
            !wasFed(payment)
                && payments.doubted().contains(payment.path("id").asText())
                && (seenAt.isBefore(old) || lastAttemptOf(payment).isBefore(old)));
  }

  private boolean hasCaughtUp(Backlog backlog) {
    Optional<Instant> unseen = backlog.awaitWorker(clock.instant());
    unseen.ifPresent(backlog::noteBehind);
    return unseen.isEmpty();
  }

  private Page events(Instant from, Instant to, Optional<String> after) {
    return records.events(from, to, stripe.subscribed(), after);
  }

  private void recover(List<JsonNode> page) {
    List<JsonNode> owed = page.stream().filter(this::isOwed).toList();
    run.report().add(Count.EVENTS_CHECKED, owed.size());
    feedMissing(owed, true);
    run.say()
        .accept(
            "Comparing %s: %d events checked, %d missing"
                .formatted(
                    stripe.name(),
                    run.report().count(Count.EVENTS_CHECKED),
                    run.report().count(Count.EVENTS_RECOVERED)));
  }

  /** These were raised during the run, so no webhook of theirs is missed. */
  private void fetchForDoubted(List<JsonNode> page) {
    feedMissing(
        page.stream()
            .filter(this::isOwed)
            .filter(event -> payments.doubted().contains(paymentOf(event)))
            .filter(event -> !fed.contains(paymentOf(event)) || !run.scope().dryRun())
            .toList(),
        false);
  }

  private boolean isOwed(JsonNode event) {
    return stripe.sends(event.path("type").asText());
  }

  private void feedMissing(List<JsonNode> events, boolean areMissed) {
    Map<String, JsonNode> listed = new LinkedHashMap<>();
    Map<String, Row> missing = new LinkedHashMap<>();
    for (JsonNode event : events) {
      Delivery body = Delivery.of(Json.write(event));
      Row row =
          Row.arriving(
              stripe, Keys.bounded(stripe.idOf(body)), repairs.source(), body, clock.instant());
      listed.put(row.id(), event);
      missing.put(row.id(), row);
    }
    for (Row stored : repairs.inbox().findReadable(List.copyOf(listed.keySet())).toList()) {
      missing.remove(stored.id());
      repairs.doubts().settle(stored.id());
      if (endpoint.isEmpty() && deliveredVersion.isEmpty() && stored.source() == Source.WEBHOOK) {
        deliveredVersion =
            stored
                .event()
                .flatMap(event -> Json.parse(event.json()))
                .flatMap(StripeCompare::versionOf);
      }
    }
    listed.forEach(
        (id, event) -> {
          Optional<ApiVersions> versions =
              ApiVersions.ifDifferent(
                  endpoint.flatMap(Endpoint::apiVersion).or(() -> deliveredVersion),
                  versionOf(event));
          versions.ifPresent(both -> run.report().noteOnce(stripe.name() + ": " + both.advice()));
          Row row = missing.get(id);
          if (row != null && !isCounted(row)) {
            fed.add(paymentOf(event));
            versions.ifPresent(
                both -> run.progress().otherVersion = new OtherVersion(both, clock.instant()));
            feed(row, areMissed);
          }
        });
  }

  /** Where the ledger cannot say, the event is kept, and the worker's alarm names it. */
  private boolean isCounted(Row row) {
    try {
      return Damaged.orRead(() -> row.event().filter(ledger::hasCounted).isPresent());
    } catch (Damaged e) {
      return false;
    }
  }

  private void feed(Row row, boolean isMissed) {
    run.pace().checkpoint();
    Optional<ProviderEvent> event = row.event();
    String subject = event.map(found -> found.subject().messageId()).orElse(row.id());
    String type = requireNonNullElse(row.type(), "an unreadable event");
    if (!Inbox.fits(requireNonNull(row.body()).bytes())) {
      repairs.make(row.id(), List.of(type + " is too large to store"), List.of(), false);
      return;
    }
    // Handlers are owed what came after the start, even if it is a backfill that finds it.
    boolean isHistory =
        run.scope().task() == Scope.Task.BACKFILL
            && event
                .filter(
                    found -> found.occurredAt().getEpochSecond() < pages.start().getEpochSecond())
                .isPresent();
    run.report().add(Count.EVENTS_RECOVERED, 1);
    repairs.make(
        subject,
        isMissed ? List.of("missing " + type) : List.of(),
        List.of(isHistory ? row.silent() : row),
        true);
  }

  private boolean wasFed(JsonNode payment) {
    return fed.contains(payment.path("id").asText());
  }

  /** The id of an event's object or, for a charge or a refund, of its payment. */
  private static String paymentOf(JsonNode event) {
    return Json.word(event, "data", "object", "payment_intent")
        .orElse(event.at("/data/object/id").asText());
  }

  private static Optional<String> versionOf(JsonNode event) {
    return Json.word(event, "api_version").map(Keys::bounded);
  }

  private static Instant lastAttemptOf(JsonNode payment) {
    return Instant.ofEpochSecond(
        Math.max(payment.path("created").asLong(), payment.at("/latest_charge/created").asLong()));
  }
}

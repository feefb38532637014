package dev.perch.internal.core.compare;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.perch.api.Cost;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Catalog;
import dev.perch.internal.core.event.Channel;
import dev.perch.internal.core.event.Charge;
import dev.perch.internal.core.event.Charge.Component;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Occurrence;
import dev.perch.internal.core.event.Subscription;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.core.state.Price;
import dev.perch.internal.core.state.SubjectState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Compares one of Bird's messages with the ledger.
 *
 * @param horizon events after it may still be on their way, and are not missed yet
 * @param everyTimeline read the timeline even where the record gives no reason to
 * @param erased whether the person at an address has been erased since a time
 */
public record Comparison(
    Subscription subscription,
    Instant horizon,
    boolean everyTimeline,
    BiPredicate<String, Instant> erased) {

  /** The calls that cost rate limit, made only when they are needed. */
  public interface Details {
    List<Json> timeline();

    /** An email's recipients. It may be asked many times. */
    List<Json> recipients();
  }

  public Difference of(Listing bird, LedgerMessage ledger, Details details, Instant now) {
    if (!bird.raisesWebhooks() || ledger.state().erased()) {
      return Difference.NONE;
    }
    List<BirdEvent> known = bird.events();
    boolean statusDiffers = statusDiffers(bird, ledger, known);
    if (everyTimeline || statusDiffers || bird.needsTimeline(ledger, subscription)) {
      known = withTimeline(bird, details, known);
    }
    Instant newest =
        known.stream().map(BirdEvent::occurredAt).reduce(bird.newestTime(), Times::max);
    // Totals can be judged only if neither side is ahead of the other for an innocent reason.
    boolean settled =
        !newest.isAfter(horizon)
            && ledger.timeline().stream()
                .filter(
                    entry ->
                        Catalog.step(entry.type()).status() != null
                            && entry.participant().isEmpty())
                .allMatch(
                    entry -> entry.timestamp().getEpochSecond() <= newest.getEpochSecond() + 1);
    Predicate<BirdEvent> isErased =
        event ->
            ledger.isErased(event.subject())
                || event
                    .address()
                    .filter(address -> erased.test(address, bird.createdAt()))
                    .isPresent();

    List<String> missing = new ArrayList<>();
    Map<String, BirdEvent> rebuilt = new LinkedHashMap<>();
    boolean withheld = false;
    for (Gap gap : gaps(known, ledger)) {
      if (isErased.test(gap.alike().get(0))) {
        withheld = true;
        continue;
      }
      missing.addAll(Collections.nCopies(gap.absent(), gap.alike().get(0).type()));
      for (int n = 0; n < gap.alike().size(); n++) {
        rebuilt.put("perch:" + gap.alike().get(n).occurrence().key(n), gap.alike().get(n));
      }
    }
    if (withheld && rebuilt.isEmpty()) {
      return Difference.NONE;
    }
    Optional<Difference.Priced> snapshot =
        settled ? snapshot(bird, ledger, newest, now) : Optional.empty();

    List<String> drift = new ArrayList<>();
    if (!missing.isEmpty()) {
      drift.add(missingDrift(missing));
    }
    // WhatsApp's events carry no cost, and an unsubscribed SMS event may have carried it.
    if (bird.channel() == Channel.SMS && subscription.includesAllOf(Channel.SMS)) {
      snapshot.ifPresent(priced -> drift.add(costDrift(ledger, priced.cost())));
    }
    int repairable = drift.size();
    if (settled && statusDiffers && missing.isEmpty()) {
      drift.add(
          "status "
              + ledger.status().orElse("unknown")
              + ", but "
              + bird.status(subscription).orElseThrow()
              + " at Bird");
    }
    SubjectState repaired =
        snapshot.map(priced -> ledger.state().with(priced.cost())).orElse(ledger.state());
    if (repaired.prices().mixesCurrencies()) {
      drift.add("cost components are in different currencies");
    }
    return new Difference(missing, rebuilt, snapshot, drift, drift.size() == repairable);
  }

  /** Whether the statuses would still differ with the record's own events merged in. */
  private boolean statusDiffers(Listing bird, LedgerMessage ledger, List<BirdEvent> fromRecord) {
    SubjectState state = ledger.state();
    for (BirdEvent event : fromRecord) {
      state = state.with(event, "");
    }
    Optional<String> ours = fromRecord.isEmpty() ? ledger.status() : state.status();
    Optional<String> theirs = bird.status(subscription);
    return theirs.isPresent() && !theirs.equals(ours);
  }

  private static List<BirdEvent> withTimeline(
      Listing bird, Details details, List<BirdEvent> fromRecord) {
    List<BirdEvent> events = new ArrayList<>();
    for (Json entry : details.timeline()) {
      String type = entry.word("type").orElse("");
      // Bird's timelines may gain types that raise no webhook.
      if (type.startsWith(bird.channel().type("")) && Catalog.types().contains(type)) {
        bird.data(type, entry, details::recipients)
            .flatMap(data -> bird.event(type, entry.time("occurred_at"), data))
            .ifPresent(events::add);
      }
    }
    Set<String> types = events.stream().map(BirdEvent::type).collect(toSet());
    fromRecord.stream().filter(event -> !types.contains(event.type())).forEach(events::add);
    return events;
  }

  /** Events that look alike, of which the ledger lacks some. */
  private record Gap(List<BirdEvent> alike, int absent) {}

  private List<Gap> gaps(List<BirdEvent> events, LedgerMessage ledger) {
    Function<Occurrence, Occurrence> kind =
        o -> new Occurrence(o.subject(), o.type(), o.participant(), 0);
    Map<Occurrence, Long> ours =
        ledger.timeline().stream().collect(groupingBy(Entry::occurrence, counting()));
    // The API's time for an event may fall in another second than the webhook's, so a kind of
    // event that the ledger has enough of is never rebuilt.
    Map<Occurrence, Integer> shortfall = new HashMap<>();
    events.forEach(event -> shortfall.merge(kind.apply(event.occurrence()), 1, Integer::sum));
    ledger
        .timeline()
        .forEach(entry -> shortfall.merge(kind.apply(entry.occurrence()), -1, Integer::sum));
    List<Gap> gaps = new ArrayList<>();
    events.stream()
        .filter(
            event -> subscription.includes(event.type()) && !event.occurredAt().isAfter(horizon))
        .sorted(comparing(BirdEvent::occurredAt))
        .collect(groupingBy(BirdEvent::occurrence, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (occurrence, all) -> {
              List<BirdEvent> alike = all.subList(0, Math.min(all.size(), Occurrence.MOST_PAIRED));
              int absent = alike.size() - ours.getOrDefault(occurrence, 0L).intValue();
              if (absent > 0 && shortfall.getOrDefault(kind.apply(occurrence), 0) > 0) {
                shortfall.merge(kind.apply(occurrence), -absent, Integer::sum);
                gaps.add(new Gap(alike, absent));
              }
            });
    return gaps;
  }

  private static Optional<Difference.Priced> snapshot(
      Listing bird, LedgerMessage ledger, Instant newest, Instant now) {
    Charge charge = Charge.read(bird.record.at("cost"));
    Map<Component, Price> ours = ledger.state().prices().components();
    boolean same =
        charge.amounts().entrySet().stream()
            .allMatch(
                theirs -> {
                  Price price = ours.get(theirs.getKey());
                  return price != null
                      && price.currency().equals(charge.currency())
                      && price.amount().compareTo(theirs.getValue()) == 0;
                });
    if (same) {
      return Optional.empty();
    }
    // The end of the second, because a webhook may have digits that the record lacks.
    Instant pricedAt = newest.truncatedTo(ChronoUnit.SECONDS).plusNanos(999_999_999);
    // The same difference gets the same id, so finding it twice feeds it once.
    String id = Keys.hash(bird.id(), charge.toString(), new TreeMap<>(ours).toString());
    return Optional.of(
        new Difference.Priced("perch:" + id, new CostSnapshot(bird.id(), pricedAt, now, charge)));
  }

  private static String missingDrift(List<String> types) {
    return types.stream()
        .collect(groupingBy(type -> type, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .map(type -> type.getKey() + (type.getValue() > 1 ? " x" + type.getValue() : ""))
        .collect(joining(", ", "missing ", ""));
  }

  private static String costDrift(LedgerMessage ledger, CostSnapshot snapshot) {
    return "cost "
        + describe(ledger.cost())
        + ", but "
        + describe(SubjectState.EMPTY.with(snapshot).prices().cost())
        + " at Bird";
  }

  private static String describe(Optional<Cost> cost) {
    return cost.map(known -> known.amount().toPlainString() + " " + known.currencyCode())
        .orElse("unpriced");
  }
}

package dev.perch.internal.reconciler;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.bird.Messages;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.bird.Bird;
import dev.perch.internal.core.compare.Comparison;
import dev.perch.internal.core.compare.Coverage;
import dev.perch.internal.core.compare.Difference;
import dev.perch.internal.core.compare.Listing;
import dev.perch.internal.core.event.Channel;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.people.Person;
import dev.perch.internal.people.Tombstones;
import dev.perch.internal.reconciler.Doubts.Doubt;
import dev.perch.internal.reconciler.Doubts.Place;
import dev.perch.internal.reconciler.Report.Count;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks one listed message, and feeds what the ledger lacks through the inbox like any event. */
final class Repairer {
  private final Run run;
  private final Messages messages;
  private final Instant owedFrom;
  private final Inbox inbox;
  private final Ledger ledger;
  private final Tombstones tombstones;
  private final WakeQueue queue;
  private final Repairs repairs;
  private final Doubts doubts;
  private final Coverage coverage;
  private final Clock clock;
  private final Set<String> looked = new HashSet<>();

  /** Handlers are owed every event that the coverage includes, from {@code owedFrom} on. */
  Repairer(
      Repairs repairs,
      Messages messages,
      Coverage coverage,
      Instant owedFrom,
      Ledger ledger,
      Tombstones tombstones) {
    this.repairs = repairs;
    this.messages = messages;
    this.coverage = coverage;
    this.owedFrom = owedFrom;
    this.ledger = ledger;
    this.tombstones = tombstones;
    run = repairs.run();
    doubts = repairs.doubts();
    inbox = repairs.inbox();
    queue = repairs.queue();
    clock = repairs.clock();
  }

  void check(Channel channel, JsonNode record, Instant horizon) {
    run.report().add(Count.MESSAGES_CHECKED, 1);
    check(channel, record, horizon, false);
  }

  /** Reads each message again that differed in an earlier run. */
  void secondLook(Instant horizon) {
    for (Doubt doubt : doubts.due(place -> true)) {
      if (!looked.contains(doubt.subject())) {
        run.step("The second look at " + doubt.subject(), () -> lookAgain(doubt, horizon));
      }
    }
  }

  void reportDoubts() {
    doubts.report();
  }

  private void lookAgain(Doubt doubt, Instant horizon) {
    Place place = requireNonNull(doubt.place());
    for (Channel channel : Channel.values()) {
      if (place.where().isEmpty() || place.where().equals(channel.word())) {
        run.pace().checkpoint();
        Optional<JsonNode> record = messages.find(channel, place.id());
        if (record.isPresent()) {
          check(channel, record.get(), horizon, doubt.isDrift());
          return;
        }
      }
    }
    if (doubt.isDrift()) {
      doubts.raise(doubt.subject(), place, "");
    } else {
      doubts.settle(doubt.subject());
    }
  }

  private void check(Channel channel, JsonNode record, Instant horizon, boolean isOpenDrift) {
    run.pace().checkpoint();
    String id = Keys.bounded(Json.word(record, "id").orElse("unknown"));
    LedgerMessage ours = null;
    Difference difference;
    try {
      ours = Damaged.orRead(() -> ledger.reader().message(id));
      difference =
          new Comparison(
                  coverage,
                  horizon,
                  run.scope().everyTimeline(),
                  (address, since) ->
                      Damaged.orRead(() -> tombstones.isErasedSince(Person.at(address), since)))
              .of(
                  Listing.of(channel, record),
                  ours,
                  messages.details(channel, id),
                  clock.instant());
    } catch (Damaged e) {
      difference = Difference.unrepairable(Damaged.DRIFT);
    } catch (IllegalArgumentException unreadable) {
      difference =
          Difference.unrepairable("Bird's record cannot be read: " + unreadable.getMessage());
    }
    act(channel, id, difference.keepingOnly(Inbox::fits), isOpenDrift);
    if (ours != null && !run.scope().dryRun()) {
      handOverBackfilled(ours);
    }
  }

  private void act(Channel channel, String id, Difference difference, boolean isOpenDrift) {
    if (difference.repairable() && !difference.inDoubt()) {
      doubts.settle(id);
    } else {
      doubts.raise(id, new Place(channel.word(), id), "");
      looked.add(id);
    }
    // Open drift raises its alarm again only when a walk of the list finds it.
    if (!isOpenDrift || !difference.rebuilt().isEmpty() || difference.snapshot().isPresent()) {
      repair(id, difference);
    }
  }

  private void repair(String messageId, Difference difference) {
    Map<String, String> bodies = new LinkedHashMap<>();
    difference.snapshot().ifPresent(priced -> bodies.put(priced.id(), priced.cost().toJson()));
    difference.rebuilt().forEach((id, event) -> bodies.put(id, event.json()));
    run.report().add(Count.EVENTS_RECOVERED, difference.missing().size());
    run.report().add(Count.COST_SNAPSHOTS, difference.snapshot().isPresent() ? 1 : 0);
    List<Row> rows = new ArrayList<>();
    bodies.forEach(
        (id, body) -> {
          Row row =
              Row.arriving(Bird.USUAL, id, repairs.source(), Delivery.of(body), clock.instant());
          rows.add(run.scope().task() == Scope.Task.BACKFILL ? row.silent() : row);
        });
    repairs.make(messageId, difference.drift(), rows, difference.repairable());
  }

  /**
   * A silent backfill must not keep from handlers an event that they are owed: it may be an
   * opt-out.
   */
  private void handOverBackfilled(LedgerMessage message) {
    message.timeline().stream()
        .filter(entry -> entry.ownerId() == null && !entry.timestamp().isBefore(owedFrom))
        .filter(entry -> coverage.includes(entry.type(), entry.timestamp()))
        .flatMap(entry -> entry.rowIds().stream())
        .flatMap(id -> inbox.findReadable(List.of(id)))
        .filter(row -> row.body() != null)
        .forEach(
            row -> {
              inbox.save(row, row.redriven(true, null, clock.instant()));
              queue.wake(row.id());
            });
  }
}

package dev.perch.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.aws.Metric;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Telemetry;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Attempts;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.aws.inbox.Status;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Reading;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.HandedEvent;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Rules;
import dev.perch.internal.core.handover.Turn;
import dev.perch.internal.core.handover.Waiter;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes one inbox row as far as it can go. Every step can be repeated, and their order matters:
 *
 * <ol>
 *   <li>Claim the entry, which counts the event once and gives it its key.
 *   <li>In one version-checked write, merge the state and either take the lease or join the line.
 *       Were these two writes, a release between them would wake no one.
 *   <li>With the lease, read the row again: another worker may have finished it meanwhile.
 *   <li>Run the handlers, and write the outcome to the row.
 *   <li>Give the lease up, and wake the next in line.
 * </ol>
 */
final class EventProcessor {
  private static final Duration SOONEST_POLL = Duration.ofSeconds(1);
  private static final Duration LATEST_POLL = Duration.ofMinutes(5);

  private final Inbox inbox;
  private final Ledger ledger;
  private final WakeQueue queue;
  private final Rules rules;
  private final Handlers handlers;
  private final Settlement settlement;
  private final Telemetry telemetry;
  private final Clock clock;

  EventProcessor(Platform platform, Inbox inbox, Ledger ledger, Handlers handlers) {
    this.inbox = inbox;
    this.ledger = ledger;
    this.handlers = handlers;
    queue = platform.queue();
    rules = platform.settings().rules();
    telemetry = platform.telemetry();
    clock = platform.clock();
    settlement = new Settlement(inbox, ledger, queue, rules, telemetry, clock);
  }

  void process(Row row, @Nullable Reading reading, Invocation invocation)
      throws InterruptedException {
    if (!row.status().isOpen()) {
      if (row.place() != null) {
        settlement.dismiss(ledger.head(row.place().subject()), row.id(), Optional.of(row));
      }
    } else if (reading == null) {
      inbox.save(row, row.erased(clock.instant()));
    } else if (reading instanceof CostSnapshot snapshot) {
      Subject subject = Subject.of(snapshot.messageId());
      Head head = ledger.update(ledger.head(subject), h -> h.with(h.state().with(snapshot)));
      inbox.save(
          row, finished(row.placed(new Row.Place(subject, null, clock.instant(), false)), head));
      telemetry.line("priced", row.id()).with("messageId", subject.messageId()).emit();
    } else if (!(reading instanceof BirdEvent event)) {
      inbox.save(row, row.readAs(reading, clock.instant()));
    } else if (!handlers.fitIn(invocation)) {
      queue.wake(row.id());
    } else if (row.status() != Status.NEW && row.place() != null) {
      takeTurn(row, row.place(), event, invocation);
    } else {
      Entry entry = ledger.claim(row, event);
      Row.Place place = new Row.Place(event.subject(), entry.key(), clock.instant(), false);
      if (row.id().equals(entry.ownerId())) {
        takeTurn(row, place, event, invocation);
      } else {
        mergeOnly(row, place, event, entry);
      }
    }
  }

  /** For the second of two twins, and for a silent backfill. */
  private void mergeOnly(Row row, Row.Place place, BirdEvent event, Entry entry) {
    Head head =
        ledger.update(
            ledger.head(event.subject()),
            // Always written, so that the head outlives the entry.
            h ->
                merged(h, event)
                    .with(
                        entry.ownerId() == null
                            ? h.line().countingAsHandled(event.type())
                            : h.line())
                    .nextVersion());
    settlement.wakeNext(head);
    inbox.save(row, finished(row.readAs(event, clock.instant()).placed(place), head));
    telemetry.line("merged", row.id()).with("key", entry.key()).emit();
  }

  private void takeTurn(Row row, Row.Place place, BirdEvent event, Invocation invocation)
      throws InterruptedException {
    Waiter waiter = rules.waiter(row.id(), event, place.seenAt(), row.attempts().retryAt());
    Lease offer = invocation.leaseFor(row);
    Head head = ledger.head(event.subject());
    while (true) {
      Instant now = clock.instant();
      head = ledger.update(head, h -> merged(h, event).with(h.line().join(waiter, offer, now)));
      Turn turn = head.line().turnOf(waiter, offer, now);
      if (turn instanceof Turn.Go go) {
        handOver(row, place, event, head, go, invocation);
        return;
      }
      if (turn instanceof Turn.Reclaim reclaim) {
        head = settlement.reclaim(head, reclaim.lease());
        if (reclaim.lease().eventId().equals(row.id())) {
          return;
        }
      } else if (turn instanceof Turn.Wait wait) {
        Optional<Head> moved =
            wait.next() == null ? Optional.empty() : moveOn(head, wait.next(), invocation);
        if (moved.isEmpty()) {
          waitInLine(row, place, event, head, wait);
          return;
        }
        head = moved.get();
      }
    }
  }

  /**
   * Deals with the event whose turn it is, and returns the head after that; empty if it is left to
   * its own wake-up. That may be far back in the queue, and each event that only waited for it
   * would add another wake-up behind it.
   */
  private Optional<Head> moveOn(Head head, String nextId, Invocation invocation)
      throws InterruptedException {
    Optional<Row> next = inbox.find(nextId);
    if (next.filter(row -> row.status().isOpen()).isEmpty()) {
      return Optional.of(settlement.dismiss(head, nextId, next));
    }
    if (next.get().attempts().crashed()
        || !handlers.fitIn(invocation)
        || !invocation.adopt(nextId)) {
      return Optional.empty();
    }
    process(next.get(), next.get().read().orElse(null), invocation);
    return Optional.of(ledger.head(head.subject()));
  }

  private void waitInLine(Row row, Row.Place place, BirdEvent event, Head head, Turn.Wait wait) {
    Instant now = clock.instant();
    Instant due = wait.due();
    if (!head.line().lists(row.id()) && !due.equals(row.attempts().retryAt())) {
      // The line is full, so no one will wake this event. It asks less often the longer it waits.
      Duration waited = Duration.between(place.seenAt(), now);
      due =
          Times.min(
              due, now.plus(Times.min(Times.max(waited.dividedBy(4), SOONEST_POLL), LATEST_POLL)));
    }
    // An early or repeated wake-up sets no second timer, or timers would multiply.
    boolean hasTimer =
        row.status() == (wait.held() ? Status.HELD : Status.WAITING)
            && row.dueAt().isAfter(now)
            && !row.dueAt().isAfter(due);
    if (!hasTimer) {
      Optional<Row> saved =
          inbox.save(row, row.readAs(event, now).placed(place).waitingUntil(due, wait.held()));
      if (saved.filter(current -> current.status().isOpen()).isEmpty()) {
        settlement.dismiss(head, row.id(), saved);
        return;
      }
      queue.wakeAt(row.id(), due);
      telemetry.line(wait.held() ? "held" : "queued", row.id()).with("until", due).emit();
    }
    if (wait.next() != null) {
      queue.wake(wait.next());
    }
  }

  private void handOver(
      Row seen, Row.Place place, BirdEvent event, Head head, Turn.Go go, Invocation invocation)
      throws InterruptedException {
    Lease lease = requireNonNull(head.line().lease());
    Optional<Row> current = inbox.find(seen.id());
    Row row = current.orElse(null);
    if (row == null || !row.status().isOpen() || row.attempts().count() != lease.attempts()) {
      settlement.release(head, lease, current);
      return;
    }
    var attempt =
        new HandedEvent.Attempt(
            requireNonNull(place.key()), row.source(), lease.attempts() + 1, head, go);
    Handlers.Outcome outcome =
        handlers.run(HandedEvent.of(event, attempt), row.attempts(), invocation);
    if (outcome.stuck()) {
      invocation.markStuck();
    }
    Optional<Row> saved =
        inbox.save(row, after(row.readAs(event, clock.instant()).placed(place), outcome, head));
    if (outcome.stuck()) {
      // The lease stays until this JVM is gone, so that nothing runs beside the stuck handler.
      queue.wakeAt(row.id(), lease.until());
      return;
    }
    Head released = settlement.release(head, lease, saved);
    if (released.state().erased()) {
      saved
          .filter(ended -> ended.status() == Status.DONE)
          .ifPresent(done -> inbox.save(done, finished(done, released)));
    }
  }

  private Row after(Row row, Handlers.Outcome outcome, Head head) {
    Attempts attempts = row.attempts().finishing(outcome.finished());
    if (!outcome.failures().isEmpty()) {
      attempts = attempts.failed(outcome.failures().keySet(), outcome.error(), outcome.stuck());
      return settlement.afterFailure(row, attempts, outcome.askedDelay());
    }
    if (outcome.cutShort()) {
      return row.with(attempts).waitingUntil(clock.instant(), false);
    }
    telemetry
        .line("handled", row.id())
        .with("subject", head.subject())
        .with("handlers", outcome.finished())
        .metric(Metric.HANDLED, 1)
        .metric(
            Metric.HANDOVER_TIME, Duration.between(row.receivedAt(), clock.instant()).toMillis())
        .emit();
    return finished(row.with(attempts.succeeded()), head);
  }

  private Head merged(Head head, BirdEvent event) {
    return head.with(head.state().with(event, rules.referenceMember()));
  }

  /**
   * An event about an erased person is still handed over, as it may be an opt-out, but not kept.
   */
  private Row finished(Row row, Head head) {
    return head.state().erased() ? row.erased(clock.instant()) : row.done(clock.instant());
  }
}

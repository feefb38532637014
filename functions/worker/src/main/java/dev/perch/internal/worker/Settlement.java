package dev.perch.internal.worker;

import dev.perch.internal.aws.Metric;
import dev.perch.internal.aws.Telemetry;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Attempts;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.aws.inbox.Status;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.handover.Rules;
import dev.perch.internal.core.state.Head;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * Brings a subject's line into step with its events' rows. A row is always written first, so
 * whoever finds the line behind, after a crash at any point, can finish the job from the row.
 */
final class Settlement {
  private final Inbox inbox;
  private final Ledger ledger;
  private final WakeQueue queue;
  private final Rules rules;
  private final Telemetry telemetry;
  private final Clock clock;

  Settlement(
      Inbox inbox, Ledger ledger, WakeQueue queue, Rules rules, Telemetry telemetry, Clock clock) {
    this.inbox = inbox;
    this.ledger = ledger;
    this.queue = queue;
    this.rules = rules;
    this.telemetry = telemetry;
    this.clock = clock;
  }

  /** The row after a failed attempt: waiting for the next, or dead. */
  Row afterFailure(Row row, Attempts attempts, Duration askedDelay) {
    Instant now = clock.instant();
    Row failed =
        rules
            // ThreadLocalRandom's seed would be the same in every restored snapshot.
            .retryDelay(attempts.waited(), askedDelay, new SecureRandom().nextDouble())
            .map(delay -> row.with(attempts).retryingIn(delay, now))
            .orElseGet(() -> row.with(attempts).dead(now));
    telemetry
        .line(failed.status() == Status.DEAD ? "dead" : "failed", row.id())
        .with("attempt", attempts.count())
        .with("handlers", attempts.failed())
        .with("crashed", attempts.crashed())
        .metric(Metric.FAILED_ATTEMPTS, 1)
        .emit();
    return failed;
  }

  /** Takes over a lease that has run out, charging its event the attempt unless it was recorded. */
  Head reclaim(Head head, Lease lease) {
    Optional<Row> row = inbox.find(lease.eventId());
    if (row.isPresent()
        && row.get().status().isOpen()
        && row.get().attempts().count() == lease.attempts()) {
      Row lost = row.get();
      Attempts charged =
          lost.attempts().failed(Set.of(), "the worker stopped before it had finished", true);
      row = inbox.save(lost, afterFailure(lost, charged, Duration.ZERO));
    }
    return release(head, lease, row);
  }

  /** Gives a lease up, sets the event's timer if it is not over, and wakes whoever is next. */
  Head release(Head head, Lease lease, Optional<Row> row) {
    Head released =
        ledger.update(
            head,
            current -> {
              Lease held = current.line().lease();
              boolean ours = held != null && held.token().equals(lease.token());
              return ours ? current.with(after(current.line(), lease.eventId(), row)) : current;
            });
    row.filter(open -> open.status().isOpen())
        .ifPresent(open -> queue.wakeAt(open.id(), open.dueAt()));
    wakeNext(released);
    return released;
  }

  /** Takes an event that has ended, or whose row is gone, out of the line. */
  Head dismiss(Head head, String id, Optional<Row> row) {
    Head dismissed =
        ledger.update(
            head,
            current -> {
              Lease lease = current.line().lease();
              // A live lease is its holder's to give up: the handlers may still be running.
              boolean running =
                  lease != null && lease.eventId().equals(id) && lease.isLive(clock.instant());
              return running || !current.line().lists(id)
                  ? current
                  : current.with(after(current.line(), id, row));
            });
    if (dismissed.version() != head.version()) {
      wakeNext(dismissed);
    }
    return dismissed;
  }

  void wakeNext(Head head) {
    head.line().next(clock.instant()).ifPresent(next -> queue.wake(next.id()));
  }

  private static Line after(Line line, String id, Optional<Row> found) {
    Row row = found.orElse(null);
    if (row != null && row.status().isOpen()) {
      return line.retrying(id, row.attempts().retryAt());
    }
    return found
        .filter(ended -> ended.status() == Status.DONE && ended.attempts().hasSucceeded())
        .map(Row::type)
        .map(type -> line.done(id, type))
        .orElseGet(() -> line.leave(id));
  }
}

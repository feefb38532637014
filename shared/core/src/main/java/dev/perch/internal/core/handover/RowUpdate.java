package dev.perch.internal.core.handover;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.handover.WorkerView.HandlerView;
import dev.perch.internal.core.handover.WorkerView.Mode;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Head;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an open row becomes: each handler's attempts, the status that they add up to, its timer. */
record RowUpdate(
    Rules rules, Head head, Map<String, Order> orders, WorkerView worker, Instant now) {

  private static final Duration WHILE_OTHERS_GO = Duration.ofSeconds(30);
  private static final Duration SOONEST_POLL = Duration.ofSeconds(1);
  private static final Duration LATEST_POLL = Duration.ofMinutes(5);

  /** Takes the outcomes of calls by handler. */
  Row after(Row before, Map<String, Outcome> outcomes) {
    Map<String, Attempts> attempts = new HashMap<>();
    for (HandlerView handler : worker.handlers()) {
      attempts.put(handler.name(), attempts(handler, before, outcomes.get(handler.name())));
    }
    Row row = before.with(stored(attempts, before));
    boolean dead = row.attempts().values().anyMatch(Attempts::isDead);
    List<HandlerView> owed =
        worker.handlers().stream().filter(handler -> row.isOwedTo(handler.name())).toList();
    if (owed.isEmpty()) {
      // An event about an erased person is still handed over, as it may be an opt-out.
      return dead
          ? row.with(Status.DEAD, now)
          : head.state().erased() ? row.erased(now) : row.done(now);
    }

    List<HandlerView> waiting =
        owed.stream()
            .filter(handler -> outcomes.containsKey(handler.name()) || !isAboutToRun(handler, row))
            .toList();
    if (waiting.isEmpty() && !dead) {
      return row;
    }
    boolean held =
        waiting.stream()
            .map(this::order)
            .anyMatch(order -> order.isBehind(row) || order.isHeld(row));
    Status status = dead ? Status.PARTLY_DEAD : held ? Status.HELD : Status.WAITING;
    Instant due =
        (waiting.isEmpty() ? owed : waiting)
            .stream().map(handler -> due(handler, row)).reduce(Times::min).orElseThrow();
    // An early or repeated wake-up sets no second timer, or timers would multiply.
    boolean hasTimer =
        row.status() != Status.NEW && row.dueAt().isAfter(now) && !row.dueAt().isAfter(due);
    return row.with(status, hasTimer ? row.dueAt() : due);
  }

  /** For a change that no call has led to. */
  boolean isWorthSaving(Row before, Row after) {
    // The write of an outcome will make the same change.
    if (before.place() == null
        || worker.handlers().stream().anyMatch(handler -> isAboutToRun(handler, before))) {
      return false;
    }
    if (worker.woken().contains(before.id())) {
      return !after.equals(before);
    }
    // Any other row has a wake-up of its own coming, which is left to do what can wait.
    return before.status() != Status.NEW
        && (!after.attempts().equals(before.attempts()) || after.dueAt().isBefore(before.dueAt()));
  }

  private Attempts attempts(HandlerView handler, Row row, @Nullable Outcome outcome) {
    Attempts attempts = row.attempts().of(handler.name());
    if (outcome != null) {
      // A crash is no concern of a handler that does not want the event.
      return rules.after(
          attempts,
          handler.wants(row) ? outcome : Outcome.SUCCESS,
          worker.jitter().getAsDouble(),
          now);
    }
    if (!attempts.isOwed() || isLeased(handler, row) || order(handler).isHeld(row)) {
      return attempts;
    }
    if (!handler.wants(row)) {
      return attempts.succeeded();
    }
    boolean due = attempts.retryAt() == null || !now.isBefore(attempts.retryAt());
    return handler.isResting() && due
        ? rules.rested(attempts, worker.jitter().getAsDouble(), now)
        : attempts;
  }

  /**
   * Names no handler while all have the same usual story, so that a row's size, and with it the
   * price of each write, does not depend on their number.
   */
  private PerHandler<Attempts> stored(Map<String, Attempts> attempts, Row row) {
    if (row.attempts().own().isEmpty()
        && attempts.values().stream().allMatch(Attempts.NONE::equals)) {
      return PerHandler.all(Attempts.NONE);
    }
    Map<String, Attempts> own = new HashMap<>(row.attempts().own());
    // The handler may only have been renamed, so a person must decide about what it is still owed.
    own.replaceAll(
        (name, each) ->
            each.isOwed()
                ? each.becoming(Attempts.State.DEAD).withError("it is no longer deployed")
                : each);
    // A handler that was deployed after the event is done with it, and must not be named for that.
    attempts.forEach(
        (name, each) -> {
          if (own.containsKey(name) || !row.attempts().shared().equals(Attempts.DONE_AT_ONCE)) {
            own.put(name, each);
          }
        });
    for (HandlerView handler : worker.handlers()) {
      if (!handler.wants(row) && !requireNonNull(attempts.get(handler.name())).isOwed()) {
        own.remove(handler.name());
      }
    }
    boolean usual = own.values().stream().allMatch(Attempts.DONE_AT_ONCE::equals);
    return new PerHandler<>(Attempts.DONE_AT_ONCE, usual ? Map.of() : own);
  }

  /** The row will normally be woken sooner. This is when to look in case it is not. */
  private Instant due(HandlerView handler, Row row) {
    Order order = order(handler);
    Attempts attempts = row.attempts().of(handler.name());
    Instant retryAt = attempts.retryAt();
    if (handler.mode() == Mode.PAUSED) {
      return now.plus(Rules.LONGEST_WAIT);
    }
    if (retryAt != null && now.isBefore(retryAt) && (handler.isResting() || !attempts.rested())) {
      return retryAt;
    }

    Lease lease = order.line().lease();
    Instant due;
    if (order.isHeld(row)) {
      Instant end = order.holdEnd(row);
      due = end.isAfter(now) ? Times.min(end, now.plus(Rules.LONGEST_WAIT)) : pollSince(end);
    } else if (lease != null && lease.isLive(now)) {
      due = lease.until();
    } else {
      // Whoever finishes the event that it waits for takes it along.
      boolean waits =
          order.isBehind(row)
              || order.runnable().stream().noneMatch(each -> each.id().equals(row.id()));
      due = now.plus(waits ? Rules.LONGEST_WAIT : WHILE_OTHERS_GO);
    }
    return head.listed().containsKey(row.id()) || order.overflows(row)
        ? due
        : Times.min(due, pollSince(order.seenAt(row)));
  }

  /** For a row that no one will wake. It asks less often the longer it has waited. */
  private Instant pollSince(Instant start) {
    Duration wait = Duration.between(start, now).dividedBy(4);
    return now.plus(Times.min(Times.max(wait, SOONEST_POLL), LATEST_POLL));
  }

  private boolean isLeased(HandlerView handler, Row row) {
    Lease lease = order(handler).line().lease();
    return lease != null && lease.isLive(now) && lease.covers(row.id());
  }

  /** Whether this worker will soon record an outcome for the row. */
  private boolean isAboutToRun(HandlerView handler, Row row) {
    Lease lease = order(handler).line().lease();
    return lease != null
        && lease.token().equals(worker.token())
        && lease.covers(row.id())
        && handler.calledFor() != null
        && !handler.isStuck();
  }

  private Order order(HandlerView handler) {
    return requireNonNull(orders.get(handler.name()));
  }
}

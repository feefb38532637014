package dev.perch.internal.engine.worker;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Action;
import dev.perch.internal.core.handover.Handover;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Overflow;
import dev.perch.internal.core.handover.Overflow.Spot;
import dev.perch.internal.core.handover.WorkerView;
import dev.perch.internal.core.handover.WorkerView.HandlerView;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.ports.ServiceException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Carries out what {@link Handover} decides for one subject or payment, until it has nothing more
 * to do.
 */
final class SubjectWorker {
  private final Tools tools;
  private final Invocation invocation;
  private final boolean alone;
  private final SubjectRows known;
  private final Availability handlers;
  private final Lingering lingering;
  private final Calls calls;
  private final QueuedRivals rivals;
  private final Set<String> passedOn = new HashSet<>();
  private final Set<String> overflowed = new HashSet<>();

  /**
   * Set by a write to a row, after which another worker's write to the head may have been missed.
   */
  private boolean headMayBeStale;

  /** Takes the rows of one subject, as the {@link Counter} left them. */
  SubjectWorker(
      Tools tools, Invocation invocation, Subject subject, List<Row> counted, boolean alone) {
    this.tools = tools;
    this.invocation = invocation;
    this.alone = alone;
    known = new SubjectRows(tools, subject, counted);
    handlers = new Availability(tools, invocation);
    lingering = new Lingering(tools.machine());
    calls =
        new Calls(subject, tools.handlers(), invocation.rests(), tools.machine(), tools.clock());
    rivals = new QueuedRivals(tools);
  }

  void run(FirstLook look) throws InterruptedException {
    known.readFirst(look);
    try {
      boolean more = true;
      while (more) {
        goOnWithABurst();
        more = carryOut(next(this::hasSeenUpTo, tools.consent()::isOverruled, known::objectsOf));
      }
    } catch (RuntimeException e) {
      salvageOutcomes();
      throw e;
    }
  }

  /** One worker hands a burst over sooner than many that take turns. */
  private void goOnWithABurst() {
    if (!alone && lingering.hasTime() && known.areAllFinished()) {
      rivals.nextOfABurst(known.rows().keySet()).forEach(known::put);
    }
  }

  /**
   * Lambda would freeze a call that is still running, and an unrecorded one would be repeated. So
   * from here on nothing is read or written but the rows of those calls.
   */
  private void salvageOutcomes() throws InterruptedException {

    calls.awaitAll();
    while (next(time -> false, (row, wants) -> false, List::of) instanceof Action.SaveRow save
        && calls.anyFor(save.before().id())) {
      try {
        saveRow(
            save.before(),
            save.after(),
            stored -> known.rows().compute(save.before().id(), (id, stale) -> stored.orElse(null)));
      } catch (ServiceException chargedAsACrash) {
        calls.forget(save.before().id());
      }
    }
  }

  /** Takes the questions that {@link Handover} may ask, and that cost a read. */
  private Action next(
      Predicate<Instant> seenUpTo,
      BiPredicate<Row, Predicate<String>> overruled,
      Function<Head, List<Head>> objects) {
    calls.forgetRecorded(known.rows());
    List<HandlerView> views = handlers.names().stream().map(this::viewOf).toList();
    WorkerView view =
        new WorkerView(
            invocation.token(),
            invocation.leaseUntil(),
            known.woken(),
            overflowed,
            views,
            alone,
            lingering.isPatient(),
            seenUpTo,
            overruled,
            objects,
            () -> tools.machine().dice().nextDouble());
    return Handover.next(tools.rules(), known.head(), known.rows(), view, tools.clock().instant());
  }

  private boolean hasSeenUpTo(Instant time) {
    return !invocation.backlog().mayHave(known.head().subject(), known.rows().keySet(), time);
  }

  private boolean carryOut(Action action) throws InterruptedException {
    if (action instanceof Action.SaveHead save) {
      if (!fetchRivals(save.head())
          && handlers.claimProbes(handler -> leaseToBegin(handler, save.head()).isPresent())) {
        saveHead(save.head(), save.overflow());
      }
    } else if (action instanceof Action.Claim claim) {
      claim(claim.rows());
    } else if (action instanceof Action.Refill refill) {
      refill(refill);
    } else if (action instanceof Action.SaveRow save) {
      saveRow(save.before(), save.after(), stored -> known.readAll());
    } else if (action instanceof Action.Call call) {
      call(call);
    } else if (action instanceof Action.Linger) {
      lingering.watch(known);
    } else if (action instanceof Action.Idle idle) {
      return idle(idle.leftOver());
    }
    return true;
  }

  /** False when the subject needs no more of this invocation. */
  private boolean idle(Set<String> leftOver) throws InterruptedException {
    if (headMayBeStale && calls.running() < handlers.names().size()) {
      headMayBeStale = false;
      Head current = known.storedHead();
      if (current.version() != known.head().version()) {
        known.readAll(current);
      }
      return true;
    }
    boolean running = calls.running() > 0;
    // Running alone, it will get to them itself.
    if (!running || !alone) {
      leftOver.stream().filter(passedOn::add).forEach(tools.queue()::wake);
    }
    if (running) {
      calls.awaitSome();
    }
    return running;
  }

  /** Takes in the stored events that a head's leases would overtake, and says if there were any. */
  private boolean fetchRivals(Head leasing) {
    List<Row> leased =
        handlers.names().stream()
            .flatMap(handler -> leaseToBegin(handler, leasing).stream())
            .flatMap(lease -> lease.attempts().stream())
            .map(Lease.Attempt::rowId)
            .distinct()
            .flatMap(id -> Stream.ofNullable(known.rows().get(id)))
            .filter(row -> row.event().isPresent())
            .toList();
    List<Row> found =
        rivals.of(leased, leasing.state().labels().channel() != null, known.rows().keySet());
    found.forEach(known::put);
    if (!found.isEmpty() && rivals.areABurst()) {
      // Another worker may well have begun on them by now.
      known.readAll();
    }
    return !found.isEmpty();
  }

  /** After a slow call it looks first, as an older event than the lease's next may have come. */
  private void call(Action.Call call) {
    if (headMayBeStale && rivals.areStale()) {
      known.readAll();
      var unused = fetchRivals(known.head());
    } else {
      handlers.called(call.handler());
      calls.start(call);
    }
  }

  private Optional<Lease> leaseToBegin(String handler, Head changed) {
    return Optional.ofNullable(changed.lines().of(handler).lease())
        .filter(lease -> lease.token().equals(invocation.token()) && calls.rowOf(handler) == null);
  }

  /** A row that cannot be counted holds up no other, unless the head lists it. */
  private void claim(List<Row> rows) {
    List<Row> claimed =
        tools.machine().map(rows, this::claim).stream().flatMap(Optional::stream).toList();
    rows.forEach(row -> known.rows().remove(row.id()));
    claimed.forEach(known::put);
    if (claimed.stream().anyMatch(row -> !row.status().isOpen() || row.place() == null)) {
      // A duplicate has been merged into the head.
      known.readAll();
    }
  }

  private Optional<Row> claim(Row row) {
    try {
      return Optional.of(tools.counter().claim(row, known.headOf(row)));
    } catch (RuntimeException e) {
      if (known.head().listed().containsKey(row.id())) {
        throw e;
      }
      if (known.woken().contains(row.id())) {
        invocation.notRecorded().accept(row.id(), e);
      }
      return Optional.empty();
    }
  }

  private void refill(Action.Refill refill) {
    List<Spot> spots =
        tools.overflow().from(known.head().subject(), refill.contest(), refill.start());
    List<Row> next = tools.inbox().findReadable(Overflow.next(spots)).toList();
    saveHead(Overflow.refilled(known.head(), refill, spots, next), List.of());
  }

  private void saveHead(Head changed, List<Spot> overflow) {
    known.rows().values().stream()
        .filter(
            row ->
                row.presumed()
                    .filter(
                        entry -> changed.entries().has(entry) && !known.head().entries().has(entry))
                    .isPresent())
        .forEach(tools.counter()::startDeadlines);
    tools.overflow().add(known.head().subject(), overflow);
    Optional<Head> saved = tools.ledger().save(known.head(), changed);
    if (saved.isPresent()) {
      overflow.forEach(spot -> overflowed.add(spot.rowId()));
      tools.log().changed(known.head(), saved.get(), known.rows().values());
    }
    saved.ifPresentOrElse(known::stored, known::readAll);
  }

  /** Takes what to do if another writer came first, given the row as it is. */
  private void saveRow(Row before, Row after, Consumer<Optional<Row>> overtaken) {
    Row saved = tools.inbox().save(before, after, known.headOf(before)).orElse(null);
    // The SDK may have sent the write twice, so only the row can say whether it took effect.
    if (saved == null
        || saved.version() != before.version() + 1
        || saved.status() != after.status()
        || saved.dueAt().toEpochMilli() != after.dueAt().toEpochMilli()) {
      overtaken.accept(Optional.ofNullable(saved));
      return;
    }
    known.put(saved);
    headMayBeStale |= calls.anyFor(saved.id()) || !saved.status().isOpen();
    // A new row's time is the receiver's, and has no timer.
    boolean hasTimer = before.status() != Status.NEW && after.dueAt().equals(before.dueAt());
    if (saved.status().isOpen() && saved.status() != Status.NEW && !hasTimer) {
      setTimer(saved);
    }
    tools.log().changed(before, saved);
    for (String handler : handlers.names()) {
      // The second crash comes when a handler runs alone, and so is surely its own.
      Attempts attempts = saved.attempts().of(handler);
      if (attempts.last() == Attempts.Ending.CRASHED
          && attempts.count() == 2
          && before.attempts().of(handler).count() == 1) {
        invocation.rests().failed(handler, known.head().subject());
      }
    }
  }

  private void setTimer(Row row) {
    try {
      tools.queue().wakeAt(row.id(), row.dueAt());
    } catch (ServiceException leftToTheSweep) {
      tools.log().telemetry().line("wake_failed", row.id()).because(leftToTheSweep).emit();
    }
  }

  private HandlerView viewOf(String name) {
    Predicate<String> wants =
        type -> tools.handlers().wants(name, known.head().subject().provider(), type);
    return new HandlerView(
        name, wants, handlers.of(name), calls.rowOf(name), calls.outcomeOf(name));
  }
}

package dev.perch.internal.worker;

import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.aws.ledger.OverflowSpots;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Action;
import dev.perch.internal.core.handover.HandlerState;
import dev.perch.internal.core.handover.Handover;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.handover.Overflow;
import dev.perch.internal.core.handover.Overflow.Spot;
import dev.perch.internal.core.handover.Rules;
import dev.perch.internal.core.handover.WorkerView;
import dev.perch.internal.core.handover.WorkerView.HandlerView;
import dev.perch.internal.core.handover.WorkerView.Mode;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.ServiceException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out what {@link Handover} decides for one subject, until it has nothing more to do. */
final class SubjectWorker {
  // Lingering is in real time: it waits for another worker, and only while that one gets on.
  private static final Duration LONGEST_LINGER = Duration.ofSeconds(10);
  private static final Duration LONGEST_WITHOUT_NEWS = Duration.ofMillis(300);

  private static final Duration LONGEST_WITHOUT_A_LOOK = Duration.ofSeconds(1);

  /** What every subject needs of the worker. */
  record Tools(
      Inbox inbox,
      Ledger ledger,
      OverflowSpots overflow,
      Backlog backlog,
      WakeQueue queue,
      Counter counter,
      Handlers handlers,
      Rules rules,
      RowLog log,
      Machine machine,
      Clock clock) {}

  private final Tools tools;
  private final Invocation invocation;
  private final Set<String> woken;
  private final boolean alone;
  private final Calls calls;
  private final QueuedRivals rivals;
  private final Map<String, Row> rows = new HashMap<>();
  private final Set<String> probing = new HashSet<>();
  private final Set<String> passedOn = new HashSet<>();
  private final Set<String> overflowed = new HashSet<>();
  private final long begunAt;
  private long newsAt;
  private long lookedAt;
  private Head head;
  private boolean headMayBeStale;
  private boolean salvaging;

  /** Takes the rows of one subject, as the {@link Counter} left them. */
  SubjectWorker(
      Tools tools, Invocation invocation, Subject subject, List<Row> counted, boolean alone) {
    this.tools = tools;
    this.invocation = invocation;
    this.alone = alone;
    begunAt = tools.machine().nanoTime();
    newsAt = begunAt;
    lookedAt = begunAt;
    counted.forEach(row -> rows.put(row.id(), row));
    woken = Set.copyOf(rows.keySet());
    calls =
        new Calls(subject, tools.handlers(), invocation.rests(), tools.machine(), tools.clock());
    rivals = new QueuedRivals(tools, subject);
    head = Head.empty(subject);
  }

  void run() throws InterruptedException {
    Head first = storedHead();
    read(first, first.listed().keySet().stream().filter(id -> !woken.contains(id)));
    try {
      boolean more = true;
      while (more) {
        more = carryOut(next());
      }
    } catch (RuntimeException e) {
      salvageOutcomes();
      throw e;
    }
  }

  /**
   * Lambda would freeze a call that is still running, and an unrecorded one would be repeated. So
   * from here on nothing is read or written but the rows of those calls.
   */
  private void salvageOutcomes() throws InterruptedException {
    salvaging = true;
    calls.awaitAll();
    while (next() instanceof Action.SaveRow save && calls.anyFor(save.before().id())) {
      try {
        saveRow(save.before(), save.after());
      } catch (ServiceException chargedAsACrash) {
        calls.forget(save.before().id());
      }
    }
  }

  private Action next() {
    calls.forgetRecorded(rows);
    return Handover.next(tools.rules(), head, rows, view(), tools.clock().instant());
  }

  private boolean carryOut(Action action) throws InterruptedException {
    if (action instanceof Action.SaveHead save) {
      if (!fetchRivals(save.head()) && claimProbes(save.head())) {
        saveHead(save.head(), save.overflow());
      }
    } else if (action instanceof Action.Refill refill) {
      refill(refill);
    } else if (action instanceof Action.SaveRow save) {
      saveRow(save.before(), save.after());
    } else if (action instanceof Action.Call call) {
      call(call);
    } else if (action instanceof Action.Linger) {
      linger();
    } else if (action instanceof Action.Idle idle) {
      return idle(idle.leftOver());
    }
    return true;
  }

  /** False when the subject needs no more of this invocation. */
  private boolean idle(Set<String> leftOver) throws InterruptedException {
    if (headMayBeStale && calls.running() < names().size()) {
      headMayBeStale = false;
      Head current = storedHead();
      if (current.version() != head.version()) {
        readRows(current);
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
    List<Rank> leased =
        names().stream()
            .flatMap(handler -> leaseToBegin(handler, leasing).stream())
            .flatMap(lease -> lease.attempts().stream())
            .flatMap(attempt -> Stream.ofNullable(leasing.listed().get(attempt.rowId())))
            .distinct()
            .toList();
    List<Row> found = rivals.of(leased, rows.keySet());
    found.forEach(row -> rows.put(row.id(), row));
    lookedAt = tools.machine().nanoTime();
    return !found.isEmpty();
  }

  /** After a slow call it looks first, as an older event than the lease's next may have come. */
  private void call(Action.Call call) {
    if (headMayBeStale
        && tools.machine().nanoTime() - lookedAt > LONGEST_WITHOUT_A_LOOK.toNanos()) {
      readRows(storedHead());
      var unused = fetchRivals(head);
    } else {
      probing.remove(call.handler());
      calls.start(call);
    }
  }

  /** False if another worker has got a probe that this head would take. */
  private boolean claimProbes(Head changed) {
    for (String handler : names()) {
      if (mode(handler) == Mode.PROBING
          && leaseToBegin(handler, changed).isPresent()
          && !probing.contains(handler)) {
        if (!invocation.rests().claimProbe(handler)) {
          return false;
        }
        probing.add(handler);
      }
    }
    return true;
  }

  private Optional<Lease> leaseToBegin(String handler, Head changed) {
    return Optional.ofNullable(changed.lines().of(handler).lease())
        .filter(lease -> lease.token().equals(invocation.token()) && calls.rowOf(handler) == null);
  }

  private void refill(Action.Refill refill) {
    List<Spot> spots = tools.overflow().from(head.subject(), refill.contest(), refill.start());
    List<Row> next = tools.inbox().findReadable(Overflow.next(spots)).toList();
    saveHead(Overflow.refilled(head, refill, spots, next), List.of());
  }

  private void saveHead(Head changed, List<Spot> overflow) {
    tools.overflow().add(head.subject(), overflow);
    Optional<Head> saved = tools.ledger().save(head, changed);
    if (saved.isPresent()) {
      overflow.forEach(spot -> overflowed.add(spot.rowId()));
      tools.log().changed(head, saved.get(), rows.values());
    }
    readRows(saved.orElseGet(this::storedHead));
  }

  private void saveRow(Row before, Row after) {
    Row saved = tools.inbox().save(before, after, head).orElse(null);
    // The SDK may have sent the write twice, so only the row can say whether it took effect.
    if (saved == null
        || saved.version() != before.version() + 1
        || saved.status() != after.status()
        || saved.dueAt().toEpochMilli() != after.dueAt().toEpochMilli()) {
      if (salvaging) {
        rows.compute(before.id(), (id, stale) -> saved);
      } else {
        readRows(storedHead());
      }
      return;
    }
    rows.put(saved.id(), saved);
    headMayBeStale |= calls.anyFor(saved.id()) || !saved.status().isOpen();
    if (saved.status().isOpen() && !after.dueAt().equals(before.dueAt())) {
      setTimer(saved);
    }
    tools.log().changed(before, saved);
    for (String handler : names()) {
      // The second crash comes when a handler runs alone, and so is surely its own.
      Attempts attempts = saved.attempts().of(handler);
      if (attempts.last() == Attempts.Ending.CRASHED
          && attempts.count() == 2
          && before.attempts().of(handler).count() == 1) {
        invocation.rests().failed(handler, head.subject());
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

  /** Watches the head and its rows, until there is news or too long a silence. */
  private void linger() {
    long before = news();
    tools.machine().pause(Duration.ofMillis(tools.machine().dice().nextLong(20, 80)));
    Head current = storedHead();
    read(current, current.listed().keySet().stream());
    newsAt = news() == before ? newsAt : tools.machine().nanoTime();
  }

  private Head storedHead() {
    return tools.counter().head(head.subject(), rows.values());
  }

  private long news() {
    return head.version() + rows.values().stream().mapToLong(Row::version).sum();
  }

  /** Takes a head, and reads every row that can have changed since the last one. */
  private void readRows(Head current) {
    Stream<String> open = rows.values().stream().filter(row -> row.status().isOpen()).map(Row::id);
    read(current, Stream.concat(current.listed().keySet().stream(), open));
  }

  /** All or nothing, since a listed row that is not here counts as finished and expired. */
  private void read(Head current, Stream<String> ids) {
    List<String> wanted = ids.distinct().toList();
    List<Row> found =
        tools
            .inbox()
            .findAll(wanted)
            .map(row -> placed(row.rereading(rows.get(row.id())), current))
            .toList();
    wanted.forEach(rows::remove);
    // One that waits in another handler's overflow is no more of this invocation's concern.
    found.stream()
        .filter(
            row ->
                woken.contains(row.id())
                    || current.listed().containsKey(row.id())
                    || row.status() == Status.NEW
                    || !row.status().isOpen())
        .forEach(row -> rows.put(row.id(), row));
    head = current;
  }

  /** A row's place is stored with its first change, so another worker's may not have one yet. */
  private Row placed(Row row, Head current) {
    Row known = rows.get(row.id());
    if (row.place() != null || !row.status().isOpen()) {
      return row;
    }
    if (known != null && known.place() != null) {
      return row.readAs(row.read().orElseThrow(), tools.clock().instant()).placed(known.place());
    }
    Instant now = tools.clock().instant();
    boolean running =
        current
            .lines()
            .values()
            .map(Line::lease)
            .allMatch(lease -> lease != null && lease.isLive(now) && lease.covers(row.id()));
    return running ? row : tools.counter().count(row);
  }

  private WorkerView view() {
    long now = tools.machine().nanoTime();
    return new WorkerView(
        invocation.token(),
        invocation.leaseUntil(),
        woken,
        overflowed,
        names().stream()
            .map(
                name ->
                    new HandlerView(
                        name,
                        type -> tools.handlers().wants(name, head.subject().provider(), type),
                        mode(name),
                        calls.rowOf(name),
                        calls.outcomeOf(name)))
            .toList(),
        alone,
        now - begunAt < LONGEST_LINGER.toNanos() && now - newsAt < LONGEST_WITHOUT_NEWS.toNanos(),
        time -> !salvaging && !invocation.backlog().mayHave(head.subject(), rows.keySet(), time),
        (row, wants) -> !salvaging && tools.counter().isOverruled(row, wants),
        () -> tools.machine().dice().nextDouble());
  }

  private Mode mode(String handler) {
    HandlerState state = invocation.rests().of(handler);
    Instant now = tools.clock().instant();
    boolean fits = !now.plus(tools.handlers().timeNeededBy(handler)).isAfter(invocation.deadline());
    if (state.paused()) {
      return Mode.PAUSED;
    }
    if (state.isResting()) {
      return fits && (probing.contains(handler) || state.isProbeDue(now))
          ? Mode.PROBING
          : Mode.RESTING;
    }
    return fits ? Mode.READY : Mode.OUT_OF_TIME;
  }

  /** With no handlers, events still take their turns, with a stand-in that wants none of them. */
  private Set<String> names() {
    return tools.handlers().names().isEmpty() ? Set.of("") : tools.handlers().names();
  }
}

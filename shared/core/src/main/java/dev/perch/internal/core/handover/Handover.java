package dev.perch.internal.core.handover;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.handover.Overflow.Spot;
import dev.perch.internal.core.handover.WorkerView.HandlerView;
import dev.perch.internal.core.handover.WorkerView.Mode;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.FirstEntries;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one subject's events get to handlers: a pure function from the head, its rows, the outcomes
 * of calls and the time to the next {@link Action}. The worker and {@code HandlerKit} carry out the
 * action and ask again. For an event that arrives in order, the actions are these three.
 *
 * <ol>
 *   <li>Save the head, with the event counted, merged into the state, listed, and leased for each
 *       handler.
 *   <li>Call the handlers.
 *   <li>Save the row, with their outcomes.
 * </ol>
 *
 * <p>The rows are the truth. The head is left saying that the event is leased, and whoever reads it
 * next learns from the row that the lease is over. So a crash between any two actions leaves
 * nothing to repair but the attempt that it cut short.
 *
 * <p>The objects of a payment share one head's lines, and so go one at a time; see {@link Joining}.
 */
public final class Handover {
  public static final int MOST_LEASED = 16;

  private final Head head;
  private final Map<String, Row> rows;
  private final WorkerView worker;
  private final Instant now;
  private final List<Row> open;
  private final FirstEntries entries;
  private final Map<String, Order> orders = new HashMap<>();
  private final Listed listed;
  private final RowUpdate update;

  private Handover(Rules rules, Head head, Map<String, Row> rows, WorkerView worker, Instant now) {
    this.head = head;
    this.rows = rows;
    this.worker = worker;
    this.now = now;
    open =
        rows.values().stream()
            .filter(row -> row.status().isOpen() && row.event().isPresent())
            .sorted(comparing(Row::receivedAt).thenComparing(Row::id))
            .toList();
    entries =
        head.entries()
            .taking(open.stream().filter(row -> row.subject().equals(head.subject())).toList());
    Map<String, Spot> spots = new HashMap<>();
    open.forEach(row -> Spot.of(row, head).ifPresent(spot -> spots.put(row.id(), spot)));
    for (HandlerView handler : worker.handlers()) {
      String name = handler.name();
      Line line = head.lines().of(name).updated(head.listed(), id -> attempts(name, id));
      List<Row> owed = open.stream().filter(row -> row.isOwedTo(name)).toList();
      Map<String, String> starts =
          Overflow.starts(
              line.overflow(),
              owed.stream().flatMap(row -> Stream.ofNullable(spots.get(row.id()))).toList());
      orders.put(
          name,
          new Order(
              handler,
              head,
              line.overflowing(starts),
              owed,
              row -> Stream.ofNullable(spots.get(row.id())).anyMatch(spot -> spot.isFrom(starts)),
              rules,
              worker.seenUpTo(),
              now));
    }
    listed = new Listed(head, open, spots, orders, worker);
    update = new RowUpdate(rules, head, orders, worker, now);
  }

  /** Takes, by id, the rows that the worker was woken for and those that the head lists. */
  public static Action next(
      Rules rules, Head head, Map<String, Row> rows, WorkerView worker, Instant now) {
    if (head.joined().to() != null) {
      // It has joined a payment since the worker chose it. The next wake-up finds the lead.
      return new Action.Idle(
          rows.values().stream()
              .filter(row -> row.status().isOpen())
              .map(Row::id)
              .collect(toSet()));
    }
    Handover handover = new Handover(rules, head, rows, worker, now);
    return handover
        .recordOutcomes()
        .or(handover::linger)
        .or(handover::claim)
        .or(handover.listed::refill)
        .or(handover::updateHead)
        .or(handover::call)
        .or(handover::updateRows)
        .or(handover::tidyHead)
        .orElseGet(handover::idle);
  }

  /** One write for each row has the outcomes of all its calls. An expired lease is a crash. */
  private Optional<Action> recordOutcomes() {
    for (Row row : open) {
      Map<String, Outcome> outcomes = new HashMap<>();
      for (HandlerView handler : worker.handlers()) {
        Lease lease = line(handler).lease();
        if (lease != null && lease.first().rowId().equals(row.id()) && isNext(handler, lease)) {
          if (isOurs(lease) && handler.outcome() != null && row.id().equals(handler.calledFor())) {
            outcomes.put(handler.name(), handler.outcome());
          } else if (!isOurs(lease) && !lease.isLive(now)) {
            outcomes.put(handler.name(), Outcome.CRASH);
          }
        }
      }
      if (!outcomes.isEmpty() && isCounted(row, head.entries())) {
        return Optional.of(new Action.SaveRow(row, update.after(row, outcomes)));
      }
    }
    return Optional.empty();
  }

  /** The head is closed before any of its subject's entries becomes an item. */
  private Optional<Action> claim() {
    List<Row> left = open.stream().filter(row -> !isCounted(row, entries)).toList();
    if (left.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        head.entries().isOpen() && !entries.isOpen()
            ? new Action.SaveHead(counted(), List.of())
            : new Action.Claim(left));
  }

  private static boolean isCounted(Row row, FirstEntries among) {
    return row.presumed().map(among::has).orElse(true);
  }

  /**
   * Counts, merges the state, lists the open events and takes what leases it can, all in one write.
   * Were they several, a worker that finished in between would wake no one.
   */
  private Optional<Action> updateHead() {
    Head wanted = wantedHead();
    boolean leasesChange = false;
    for (HandlerView handler : worker.handlers()) {
      Lease before = line(handler).lease();
      Lease after = wanted.lines().of(handler.name()).lease();
      leasesChange |= (isOurs(before) || isOurs(after)) && !Objects.equals(before, after);
    }
    List<Spot> overflow = listed.newOverflow();
    boolean mustList =
        !head.listed().keySet().containsAll(wanted.listed().keySet()) || !overflow.isEmpty();
    boolean hasNews = !wanted.state().equals(head.state()) || !entries.equals(head.entries());
    return leasesChange || mustList || hasNews
        ? Optional.of(new Action.SaveHead(wanted, overflow))
        : Optional.empty();
  }

  private Head wantedHead() {
    Map<String, Line> lines = new HashMap<>();
    boolean busy = worker.handlers().stream().anyMatch(handler -> isOurs(keptLease(handler)));
    // After a crash handlers go one at a time, and the one that keeps crashing goes last.
    for (HandlerView handler : worker.alone() ? leastTriedFirst() : worker.handlers()) {
      Lease lease = keptLease(handler);
      if (lease == null && handler.calledFor() == null && !(worker.alone() && busy)) {
        lease = newLease(handler);
        busy |= lease != null;
      }
      lines.put(handler.name(), line(handler).leased(lease));
    }

    return counted().listing(listed.beside(lines.values())).with(PerHandler.sharing(lines));
  }

  /** The head with its own open events in its state, and in its entries if they fit. */
  private Head counted() {
    SubjectState state = head.state();
    for (Row row : open) {
      state = row.subject().equals(head.subject()) ? state.with(row.event().orElseThrow()) : state;
    }
    return head.with(state).with(entries);
  }

  /**
   * A worker gives its own lease up early only when it cannot make the next attempt, or that would
   * overtake an event that has come since.
   */
  private @Nullable Lease keptLease(HandlerView handler) {
    Lease lease = line(handler).lease();
    if (lease == null || !isOurs(lease)) {
      return lease != null && lease.isLive(now) ? lease : null;
    }
    // A lease that outlasts its recorded attempt is that of a stuck handler.
    boolean stillRunning =
        handler.isRunning()
            || attempts(handler.name(), lease.first().rowId())
                .filter(lease.first()::isRecordedIn)
                .isPresent();
    boolean goesOn =
        handler.canBeCalled()
            && isNext(handler, lease)
            && !order(handler).wouldOvertake(requireNonNull(rows.get(lease.first().rowId())));
    return stillRunning || goesOn ? lease : null;
  }

  private @Nullable Lease newLease(HandlerView handler) {
    if (!handler.canBeCalled()) {
      return null;
    }
    boolean probing = handler.mode() == Mode.PROBING;
    List<Lease.Attempt> attempts =
        order(handler).runnable().stream()
            .takeWhile(row -> worker.alone() || !row.isSuspect())
            .takeWhile(row -> !probing || handler.wants(row))
            .limit(probing || worker.alone() ? 1 : MOST_LEASED)
            .map(row -> new Lease.Attempt(row.id(), row.attempts().of(handler.name()).count() + 1))
            .toList();
    return attempts.isEmpty() ? null : new Lease(worker.token(), worker.leaseUntil(), attempts);
  }

  private Optional<Action> call() {
    for (HandlerView handler : worker.handlers()) {
      Line line = line(handler);
      Lease lease = line.lease();
      if (lease != null && isOurs(lease) && handler.calledFor() == null && isNext(handler, lease)) {
        Row row = requireNonNull(rows.get(lease.first().rowId()));
        ProviderEvent event = row.event().orElseThrow();
        List<Head> objects =
            head.joined().objects().isEmpty() ? List.of(head) : worker.objects().apply(head);
        HandedState state =
            HandedState.of(head.version() - lease.attempts().size() + 1, row, objects);
        List<Rank> latest =
            state.own().latest().tied().stream()
                .map(rank -> head.rankOf(row.subject(), rank))
                .toList();
        var attempt =
            new HandedEvent.Attempt(
                lease.first().number(),
                line.makesLate(head.rankOf(row), handler.wants(), latest)
                    || worker.overruled().test(row, handler.wants()),
                line.missing(event.predecessors()),
                state);
        return Optional.of(
            new Action.Call(handler.name(), row.id(), new HandedEvent(row, attempt)));
      }
    }
    return Optional.empty();
  }

  /**
   * While another worker has the subject, this one writes nothing for a moment. Its writes would
   * race the holder's, and in a burst the holder takes its events along anyway.
   */
  private Optional<Action> linger() {
    boolean isFree =
        worker.patient()
            && worker.handlers().stream()
                .noneMatch(handler -> handler.calledFor() != null || isOurs(line(handler).lease()));
    List<HandlerView> waiting =
        worker.handlers().stream()
            .filter(HandlerView::canBeCalled)
            .filter(handler -> order(handler).owed().stream().anyMatch(this::hasJustCome))
            .toList();
    return isFree && !waiting.isEmpty() && waiting.stream().allMatch(this::isWithAnother)
        ? Optional.of(new Action.Linger())
        : Optional.empty();
  }

  private boolean hasJustCome(Row row) {
    return row.status() == Status.NEW && worker.woken().contains(row.id());
  }

  /** Whoever has finished several events will write the head again, maybe with a new lease. */
  private boolean isWithAnother(HandlerView handler) {
    Lease stored = head.lines().of(handler.name()).lease();
    return stored != null
        && !isOurs(stored)
        && stored.isLive(now)
        && (line(handler).lease() != null || isUntidy());
  }

  private Optional<Action> updateRows() {
    for (Row row : open) {
      Row after = update.after(row, Map.of());
      if (update.isWorthSaving(row, after)) {
        return Optional.of(new Action.SaveRow(row, after));
      }
    }
    // The person may have been erased while the handlers ran.
    return rows.values().stream()
        .filter(row -> head.state().erased() && row.status() == Status.DONE && row.body() != null)
        .<Action>map(row -> new Action.SaveRow(row, row.erased(now)))
        .findFirst();
  }

  private Optional<Action> tidyHead() {
    boolean leased =
        worker.handlers().stream()
            .anyMatch(handler -> keptLease(handler) != null || isWithAnother(handler));
    return !leased && (isUntidy() || hasLeasedSeveral())
        ? Optional.of(new Action.SaveHead(wantedHead(), listed.newOverflow()))
        : Optional.empty();
  }

  /** One finished event may stay listed. More would cost each later reader more than a write. */
  private boolean isUntidy() {
    return head.listed().keySet().stream().filter(id -> !isOpen(id)).count() > 1;
  }

  /**
   * A lease of several events is cleared by the worker that took it. If some were left untried, a
   * reader who does not know the handlers' names would take the next one for under way.
   */
  private boolean hasLeasedSeveral() {
    return worker.handlers().stream()
        .map(handler -> head.lines().of(handler.name()).lease())
        .anyMatch(lease -> lease != null && isOurs(lease) && lease.attempts().size() > 1);
  }

  private Action idle() {
    return new Action.Idle(
        worker.handlers().stream()
            .filter(handler -> handler.mode() == Mode.READY || handler.mode() == Mode.OUT_OF_TIME)
            .filter(handler -> keptLease(handler) == null)
            .flatMap(handler -> order(handler).runnable().stream().limit(1).map(Row::id))
            .collect(toSet()));
  }

  private List<HandlerView> leastTriedFirst() {
    ToIntFunction<HandlerView> tries =
        handler ->
            order(handler).owed().stream()
                .mapToInt(row -> row.attempts().of(handler.name()).count())
                .sum();
    return worker.handlers().stream().sorted(comparingInt(tries)).toList();
  }

  /** Whether the lease's first attempt is still to be made, or to be recorded. */
  private boolean isNext(HandlerView handler, Lease lease) {
    return order(handler).owed().stream()
        .filter(row -> row.id().equals(lease.first().rowId()))
        .anyMatch(row -> !lease.first().isRecordedIn(row.attempts().of(handler.name())));
  }

  private boolean isOurs(@Nullable Lease lease) {
    return lease != null && lease.token().equals(worker.token());
  }

  private boolean isOpen(String id) {
    return open.stream().anyMatch(row -> row.id().equals(id));
  }

  private Optional<Attempts> attempts(String handler, String id) {
    return Optional.ofNullable(rows.get(id)).map(row -> row.attempts().of(handler));
  }

  private Order order(HandlerView handler) {
    return requireNonNull(orders.get(handler.name()));
  }

  private Line line(HandlerView handler) {
    return order(handler).line();
  }
}

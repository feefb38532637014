package dev.perch.internal.engine.worker;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.perch.api.Handler;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.Settings;
import dev.perch.internal.engine.Telemetry;
import dev.perch.internal.engine.WakeQueue;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.HandlerStates;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.ledger.OverflowSpots;
import dev.perch.internal.engine.ledger.Roster;
import dev.perch.internal.engine.people.People;
import dev.perch.internal.engine.reconciler.Questions;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.Turns;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Works through one batch of wake-ups: counts each event, then takes the subjects side by side. */
public final class Worker {
  private interface Work {
    void run() throws InterruptedException;
  }

  /** The rows of one subject, or of one payment under its lead. */
  private record OfOneLine(Subject subject, List<Row> rows) {
    Set<String> ids() {
      return rows.stream().map(Row::id).collect(toSet());
    }
  }

  private static final Duration MOST_SKEW = Duration.ofSeconds(2);

  private final Machine machine;
  private final ReadWriteLock halting = new ReentrantReadWriteLock();
  private final Tools tools;
  private final Deadlines deadlines;
  private final Probes probes;
  private final BooksCheck books;
  private final Table ledgerTable;
  private final Providers providers;
  private final Telemetry telemetry;
  private final Runnable halt;
  private volatile boolean rosterNoted;

  /** Takes a way to end this JVM, for when a handler ignores its interruption. */
  public Worker(Platform platform, List<Handler> deployed, Runnable halt) {
    machine = platform.machine();
    Handlers handlers =
        new Handlers(deployed, platform.settings().handlerTimeout(), platform.providers(), machine);
    Inbox inbox = platform.inbox();
    Ledger ledger = platform.ledger();
    ledgerTable = platform.ledgerTable();
    providers = platform.providers();
    telemetry = platform.telemetry();
    WakeQueue queue = platform.queue();
    Heads heads = new Heads(ledger, People.of(platform, ledgerTable));
    probes = new Probes(platform, inbox);
    Settings settings = platform.settings();
    Clock clock = platform.clock();
    deadlines =
        new Deadlines(settings.deadlines(), providers, inbox, ledger, queue, telemetry, clock);
    Questions questions = Questions.of(platform);
    UnseenEvents unseen = new UnseenEvents(inbox, machine, telemetry, clock);
    tools =
        new Tools(
            inbox,
            ledger,
            heads,
            new OverflowSpots(ledgerTable, settings.ledgerRetention(), clock),
            unseen,
            new QueuedBatches(inbox, unseen, providers),
            queue,
            new Counter(
                platform,
                heads,
                event -> handlers.wanting(event.provider(), event.type()),
                deadlines::start,
                new QuestionPoser(handlers, heads, questions)::before),
            ConsentTurns.of(platform, heads),
            handlers,
            settings.rules(),
            new RowLog(telemetry, handlers, clock),
            machine,
            clock);
    books = new BooksCheck(tools, questions, providers);
    this.halt = halt;
  }

  /**
   * Returns the ids for which nothing could be recorded. A hold, a busy subject or a failed handler
   * is recorded and gets a new wake-up, so it never uses up the old one's receive count.
   */
  public Set<String> work(Set<String> ids, Duration remaining) {
    Instant deadline = tools.clock().instant().plus(remaining);
    Set<String> failed = ConcurrentHashMap.newKeySet();
    halting.readLock().lock();
    try {
      guard(ids, failed, () -> work(ids, deadline, failed));
    } finally {
      halting.readLock().unlock();
    }
    tools.log().endBatch();
    if (tools.handlers().anyIsStuck()) {
      halt();
    }
    return failed;
  }

  private void work(Set<String> ids, Instant deadline, Set<String> failed) {

    Future<RestingHandlers> rests = machine.start(this::rests);
    Function<String, Optional<Row>> rows = tools.inbox().fetch(ids);
    UnseenEvents.View backlog = tools.unseen().view();
    Queue<Map.Entry<Subject, Row>> counted = new ConcurrentLinkedQueue<>();
    Queue<Row> questions = new ConcurrentLinkedQueue<>();
    sideBySide(
        ids,
        id ->
            guard(
                Set.of(id),
                failed,
                () ->
                    rows.apply(id)
                        .map(row -> count(row, backlog))
                        .ifPresent(
                            row -> {
                              if (Question.is(row)) {
                                questions.add(row);
                              } else if (row.place() != null) {
                                counted.add(Map.entry(tools.heads().lineOf(row), row));
                              }
                            })));
    Invocation invocation =
        new Invocation(
            token(),
            deadline,
            Machine.join(rests),
            backlog,
            (id, cause) -> fail(id, cause, failed));

    Map<Boolean, List<OfOneLine>> bySuspicion =
        counted.stream()
            .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())))
            .entrySet()
            .stream()
            .map(line -> new OfOneLine(line.getKey(), line.getValue()))
            .collect(partitioningBy(line -> line.rows().stream().anyMatch(Row::isSuspect)));
    handOver(bySuspicion.getOrDefault(false, List.of()), invocation, false, failed);
    // Any event of a batch that crashed may be the cause, so each runs last and alone next time.
    bySuspicion.getOrDefault(true, List.of()).stream()
        .sorted(
            comparingInt(line -> line.rows().stream().mapToInt(Row::mostAttempts).max().orElse(0)))
        .forEach(line -> handOver(List.of(line), invocation, true, failed));
    invocation.rests().tell();
    // After the events, so that a slow answer takes neither their time nor their connections.
    sideBySide(questions, row -> guard(Set.of(row.id()), failed, () -> books.ask(row, invocation)));
    if (!rosterNoted || ids.contains(Roster.WAKE_UP)) {
      guard(Set.of(Roster.WAKE_UP), failed, () -> noteRoster(ids.contains(Roster.WAKE_UP)));
    }
  }

  /** A timer that a faster clock has set comes early, and would leave its row to the sweep. */
  private Row wakeAgainIfEarly(Row row) {
    Instant now = tools.clock().instant();
    if (row.status().isOpen()
        && row.status() != Status.NEW
        && row.dueAt().isAfter(now)
        && !row.dueAt().isAfter(now.plus(MOST_SKEW))) {
      tools.queue().wakeAt(row.id(), row.dueAt());
    }
    return row;
  }

  private void handOver(
      List<OfOneLine> lines, Invocation invocation, boolean alone, Set<String> failed) {
    Set<String> all = lines.stream().flatMap(line -> line.ids().stream()).collect(toSet());
    guard(
        all,
        failed,
        () -> {
          Map<Subject, Set<String>> woken = new LinkedHashMap<>();
          lines.forEach(line -> woken.put(line.subject(), line.ids()));
          FirstLook look = new FirstLook(tools, woken);
          sideBySide(
              lines,
              line ->
                  guard(
                      line.ids(),
                      failed,
                      () ->
                          new SubjectWorker(tools, invocation, line.subject(), line.rows(), alone)
                              .run(look)));
        });
  }

  private void noteRoster(boolean asked) {
    Optional<Roster> known = Roster.read(ledgerTable);
    Set<Roster.Wishes> wishes = tools.handlers().wishes();
    Set<String> ever = new HashSet<>(providers.names());
    known.ifPresent(roster -> ever.addAll(roster.providers()));
    Predicate<Roster> isCurrent =
        roster -> Set.copyOf(roster.handlers()).equals(wishes) && roster.providers().equals(ever);
    if (asked || known.filter(isCurrent).isEmpty()) {
      new Roster(List.copyOf(wishes), ever, tools.clock().instant()).write(ledgerTable);
    }
    rosterNoted = true;
  }

  /**
   * Lambda would freeze the stuck thread now and thaw it in the next invocation. A local worker has
   * several invocations in one JVM, and the others get to record their events first.
   */
  private void halt() {
    halting.writeLock().lock();
    try {
      if (tools.handlers().takeStuck()) {
        telemetry.line("halting").with("reason", "handler_ignored_interruption").emit();
        halt.run();
      }
    } finally {
      halting.writeLock().unlock();
    }
  }

  /**
   * The worker's own steps on one of the default provider's events, before a snapshot. It runs no
   * handler.
   */
  public static Runnable rehearsal(Platform platform, String body) {
    Worker worker = new Worker(platform, List.of(), () -> {});
    return () -> {
      Instant now = platform.clock().instant();
      Row row =
          Row.arriving(
              worker.providers.named(Ids.DEFAULT), "id", Source.WEBHOOK, Delivery.of(body), now);
      ProviderEvent event = row.event().orElseThrow();
      Row counted = row.placed(new Row.Place(event.subject(), event.entryKey().nth(0), now, false));
      Invocation invocation =
          new Invocation(
              worker.token(),
              now.plusSeconds(60),
              worker.rests(),
              worker.tools.unseen().view(),
              (id, cause) -> {});
      worker.handOver(
          List.of(new OfOneLine(event.subject(), List.of(counted))),
          invocation,
          false,
          new HashSet<>());
      worker.work(Set.of("id"), Duration.ofHours(1));
    };
  }

  private void guard(Set<String> ids, Set<String> failed, Work work) {
    try {
      work.run();
    } catch (RuntimeException | InterruptedException e) {
      ids.forEach(id -> fail(id, e, failed));
    }
  }

  private void fail(String id, Exception cause, Set<String> failed) {
    failed.add(id);
    telemetry.line("not_recorded", id).because(cause).emit();
  }

  /** Each has a thread, since any may wait for a handler. */
  private <T> void sideBySide(Collection<T> items, Consumer<T> action) {
    if (items.size() == 1) {
      items.forEach(action);
    } else {
      items.stream()
          .map(item -> machine.run(() -> action.accept(item)))
          .toList()
          .forEach(Machine::join);
    }
  }

  private RestingHandlers rests() {
    return new RestingHandlers(
        new HandlerStates(ledgerTable), new Turns(machine), telemetry, tools.clock());
  }

  /** Short, since every head holds one. */
  private String token() {
    return Long.toUnsignedString(machine.dice().nextLong(), Character.MAX_RADIX);
  }

  private Row count(Row row, UnseenEvents.View backlog) {
    return tools.counter().count(deadlines.decide(probes.answer(wakeAgainIfEarly(row)), backlog));
  }
}

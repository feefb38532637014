package dev.perch.internal.worker;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Telemetry;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.people.People;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The worker's first step with a row: counts its event in the ledger, which gives it its key. An
 * import and a rebuild take it without the worker.
 */
public final class Counter {
  private final Inbox inbox;
  private final Ledger ledger;
  private final Function<ProviderEvent, List<String>> wanting;
  private final Screen screen;
  private final People people;
  private final ConsentTurns turns;
  private final BiConsumer<Row, ProviderEvent> deadlines;
  private final Telemetry telemetry;
  private final Clock clock;

  Counter(
      Platform platform,
      Inbox inbox,
      Ledger ledger,
      Function<ProviderEvent, List<String>> wanting,
      Screen screen,
      People people,
      BiConsumer<Row, ProviderEvent> deadlines) {
    this.deadlines = deadlines;
    this.people = people;
    this.inbox = inbox;
    this.ledger = ledger;
    this.wanting = wanting;
    this.screen = screen;
    telemetry = platform.telemetry();
    clock = platform.clock();
    turns = new ConsentTurns(people.reader(), inbox, ledger, platform.queue(), clock);
  }

  /** One that knows no handler, and starts no deadline. */
  public static Counter outsideTheWorker(
      Platform platform, Inbox inbox, Ledger ledger, People people) {
    return new Counter(
        platform,
        inbox,
        ledger,
        event -> List.of(),
        new Screen(people.consent().ledger(), platform.settings().providers()),
        people,
        (row, event) -> {});
  }

  /**
   * Puts back into the ledger what it lacks of a row that was counted before, and leaves the row
   * alone. Returns whether it lacked anything.
   */
  public boolean recount(Row row, boolean dryRun) {
    Row.Place place = requireNonNull(row.place());
    Payload payload = row.read().orElseThrow();
    ProviderEvent event = row.event().orElse(null);
    UnaryOperator<Head> merge =
        head ->
            payload instanceof CostSnapshot snapshot
                ? head.with(head.state().with(snapshot))
                : event == null ? head : head.with(head.state().with(event));
    boolean lacksEntry =
        event != null
            && ledger.entry(row).filter(entry -> entry.rowIds().contains(row.id())).isEmpty();
    Head stored = head(place.subject(), List.of(row));
    boolean lacks = lacksEntry || !merge.apply(stored).equals(stored);
    if (dryRun) {
      return lacks;
    }
    if (event != null) {
      var unused = people.note(row, event);
      countTowardsOthers(event);
    }
    if (event != null && lacksEntry) {
      ledger.reclaim(row, event);
    }
    if (lacks) {
      ledger.mend(
          stored,
          head ->
              event == null
                  ? merge.apply(head)
                  : merge.apply(head).with(linesWith(row, event, head)));
    }
    return lacks;
  }

  /** A row that no handler was to get keeps nothing waiting, as when it was first counted. */
  private static PerHandler<Line> linesWith(Row row, ProviderEvent event, Head head) {
    if (row.status() == Status.DONE && row.mostAttempts() == 0) {
      return head.lines().map(line -> line.countingAsHandled(event.rank()));
    }
    Map<String, Line> own = new HashMap<>();
    Stream.concat(head.lines().own().keySet().stream(), row.attempts().own().keySet().stream())
        .forEach(
            name ->
                own.put(name, head.lines().of(name).having(event.rank(), row.attempts().of(name))));
    return new PerHandler<>(
        head.lines().shared().having(event.rank(), row.attempts().shared()), own);
  }

  /**
   * Returns the row with its place, which is stored with its next change. A row that no handler
   * will get is finished here. Every step can be repeated.
   */
  public Row count(Row row) {
    Instant now = clock.instant();
    boolean counted = row.place() != null && row.status() != Status.NEW && row.event().isPresent();
    if (!row.status().isOpen() || row.status() == Status.DEADLINE || counted) {
      return row;
    }
    Payload read = row.read().orElseThrow();
    Payload payload =
        read instanceof ProviderEvent event && row.place() == null
            ? screen.admit(event, now)
            : read;
    if (payload instanceof CostSnapshot snapshot) {
      Subject subject = Subject.of(snapshot.messageId());
      Head head = ledger.update(ledger.head(subject), h -> h.with(h.state().with(snapshot)));
      telemetry.line("priced", row.id()).with("messageId", subject.messageId()).emit();
      return finish(row, payload, new Row.Place(subject, null, now, false), head);
    }
    if (!(payload instanceof ProviderEvent event)) {
      return inbox.update(row, current -> current.readAs(payload, now)).orElse(row);
    }
    if (people.isReceiptOfErased(event, () -> ledger.head(event.subject()).listedAt())) {
      // Its entry's key would be a hash of the member.
      return inbox.save(row, row.erased(now)).orElse(row);
    }
    ProviderEvent noted = people.note(row, event);
    people.eraseWithItsMessage(row, () -> head(event.subject(), List.of(row)).state().erased());
    if (row.place() == null && turns.postpone(row)) {
      return row;
    }
    Entry entry = ledger.claim(row, noted, wanting.apply(event));
    countTowardsOthers(event);
    Row.Place place =
        requireNonNullElse(row.place(), new Row.Place(entry.subject(), entry.key(), now, false));
    // A redrive hands over the real webhook, even if its rebuilt twin came first.
    boolean hasTwin = event.origin().twinKey() != null;
    boolean redriven = row.place() != null && (row.source() == Source.WEBHOOK || !hasTwin);
    // An event that is sent again after its row has expired is still a duplicate.
    boolean isFirst =
        row.id().equals(entry.ownerId())
            && (hasTwin
                || row.receivedAt().equals(entry.receivedAt())
                || entry.source().equals(Source.IMPORT.word()));
    if (isFirst && row.place() == null) {
      deadlines.accept(row, event);
    }
    if (isFirst || redriven) {
      return row.readAs(event, now).placed(place);
    }
    // Its id is known, but the event may not be.
    ledger.namesake(entry, row).ifPresent(inbox::add);
    telemetry.line("merged", row.id()).with("key", entry.key()).emit();
    return finish(row, event, place, mergeOnly(row, event, entry));
  }

  /** Whether another of its person's consent records makes a row's event late. */
  boolean isOverruled(Row row, Predicate<String> wants) {
    return turns.isOverruled(row, wants);
  }

  /**
   * A subject's head. A new one starts erased if its events are from before their person's erasure.
   */
  Head head(Subject subject, Collection<Row> rows) {
    Head head = ledger.head(subject);
    boolean erased =
        head.version() == 0
            && rows.stream()
                .filter(row -> row.event().isPresent())
                .min(comparing(row -> row.event().orElseThrow().occurredAt()))
                .filter(row -> people.predatesErasure(row, row.event().orElseThrow()))
                .isPresent();
    return erased ? head.with(head.state().erase()) : head;
  }

  /**
   * A charge or a refund has a head in its payment, for its money. It is erased with the payment.
   */
  private void countTowardsOthers(ProviderEvent event) {
    for (String id : event.facts().partOf()) {
      Subject part =
          new Subject(Ids.of(event.provider(), id), Ids.bare(event.subject().messageId()));
      UnaryOperator<SubjectState> merge =
          state -> state.with(state.latest(), state.money().merge(event.facts().money()));
      if (ledger
          .update(ledger.head(part), head -> head.with(merge.apply(head.state())))
          .state()
          .erased()) {
        ledger.update(ledger.head(event.subject()), head -> head.with(head.state().erase()));
      }
    }
  }

  /** For the second of two twins, and for a silent backfill, for which nothing should wait. */
  private Head mergeOnly(Row row, ProviderEvent event, Entry entry) {
    return ledger.update(
        head(entry.subject(), List.of(row)),
        head ->
            head.with(head.state().with(event))
                .with(
                    head.lines()
                        .map(
                            line ->
                                entry.ownerId() == null
                                    ? line.countingAsHandled(event.rank())
                                    : line)));
  }

  private Row finish(Row row, Payload payload, Row.Place place, Head head) {
    Instant now = clock.instant();
    Row placed = row.readAs(payload, now).placed(place);
    return inbox
        .save(row, head.state().erased() ? placed.erased(now) : placed.done(now))
        .orElse(row);
  }
}

package dev.perch.internal.engine.worker;

import static java.util.Comparator.naturalOrder;

import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.Arrival;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.Telemetry;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.people.People;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The worker's first step with a row: counts its event in the ledger, which gives it its key. An
 * import takes it without the worker.
 */
public final class Counter {
  private final Inbox inbox;
  private final Ledger ledger;
  private final People people;
  private final Heads heads;
  private final ModeGuard modes;
  private final ConsentTurns turns;
  private final PaymentCounter payments;
  private final Splitter splitter;
  private final Function<ProviderEvent, List<String>> wanting;
  private final BiConsumer<Row, ProviderEvent> deadlines;
  private final BiConsumer<Row, ProviderEvent> questions;
  private final Telemetry telemetry;
  private final Clock clock;

  Counter(
      Platform platform,
      Heads heads,
      Function<ProviderEvent, List<String>> wanting,
      BiConsumer<Row, ProviderEvent> deadlines,
      BiConsumer<Row, ProviderEvent> questions) {
    this.questions = questions;
    this.heads = heads;
    this.wanting = wanting;
    this.deadlines = deadlines;
    inbox = platform.inbox();
    ledger = heads.ledger();
    people = heads.people();
    modes = new ModeGuard(platform.ledgerTable(), platform.providers());
    turns = ConsentTurns.of(platform, heads);
    payments = PaymentCounter.of(platform, heads);
    splitter = new Splitter(platform, inbox, platform.queue());
    telemetry = platform.telemetry();
    clock = platform.clock();
  }

  /** One that knows no handler, and sets no timer. */
  public static Counter outsideTheWorker(Platform platform, Ledger ledger, People people) {
    return new Counter(
        platform,
        new Heads(ledger, people),
        event -> List.of(),
        (row, event) -> {},
        (row, event) -> {});
  }

  /**
   * Returns the row with its place, which is stored with its next change. A new event's entry is
   * only presumed, and is settled when it is handed over. A row that no handler will get is
   * finished here. Every step can be repeated.
   */
  public Row count(Row row) {
    Instant now = clock.instant();
    boolean counted = row.place() != null && row.status() != Status.NEW && row.event().isPresent();
    if (!row.status().isOpen() || row.status() == Status.DEADLINE || counted) {
      return row;
    }
    Payload read = row.read().orElseThrow();
    Payload payload =
        read instanceof ProviderEvent event && row.place() == null ? modes.admit(event, now) : read;
    if (payload instanceof ProviderEvent event) {
      return count(row, event, now);
    }
    if (payload instanceof Payload.Batch batch) {
      return splitter.split(row, batch);
    }
    if (payload instanceof CostSnapshot snapshot) {
      Subject subject = Subject.of(snapshot.messageId());
      Head head = ledger.update(ledger.head(subject), h -> h.with(h.state().with(snapshot)));
      telemetry.line("priced", row.id()).with("messageId", subject.messageId()).emit();
      return finish(row, payload, new Row.Place(subject, null, now, false), head);
    }
    return inbox.update(row, current -> current.readAs(payload, now)).orElse(row);
  }

  private Row count(Row row, ProviderEvent event, Instant now) {
    if (people.isReceiptOfErased(event, () -> ledger.head(event.subject()).listedAt())) {
      // Its entry's key would be a hash of the member.
      return inbox.save(row, row.erased(now)).orElse(row);
    }
    ProviderEvent noted = people.note(row, event);
    people.eraseWithItsMessage(row, () -> heads.of(event.subject(), List.of(row)).state().erased());
    questions.accept(row, event);
    if ((row.place() == null && turns.postpone(row)) || !payments.count(row, event, wanting)) {
      return row;
    }
    if (row.place() != null || row.isSilent() || !noted.origin().equals(event.origin())) {
      return claim(row, noted, heads.of(row.subject(), List.of(row)));
    }
    Entry presumed = ledger.entries().presume(row, event, wanting.apply(event));
    return row.readAs(event, now).placed(place(row, event, presumed.key(), presumed));
  }

  /** Counts a row whose head has not taken its presumed entry. Takes that head, if it is known. */
  Row claim(Row presumed, Head known) {
    Row row = presumed.placed(null);
    Head head = known.entries().isOpen() ? heads.of(row.subject(), List.of(row)) : known;
    return claim(row, row.event().orElseThrow(), head);
  }

  /** For a row whose head is about to take its presumed entry. */
  void startDeadlines(Row row) {
    deadlines.accept(row.placed(null), row.event().orElseThrow());
  }

  private Row claim(Row row, ProviderEvent noted, Head head) {
    ProviderEvent event = row.event().orElseThrow();
    Entry entry = ledger.entries().claim(row, noted, wanting.apply(event), head);
    Row.Place place = row.place() != null ? row.place() : place(row, event, entry.key(), null);
    return switch (Arrival.of(row, event, entry)) {
      case FIRST -> {
        deadlines.accept(row, event);
        yield row.readAs(event, clock.instant()).placed(place);
      }
      case REDRIVEN -> row.readAs(event, clock.instant()).placed(place);
      case MERGED -> finish(row, event, place, mergeOnly(row, event, entry));
    };
  }

  private Row.Place place(Row row, ProviderEvent event, String key, @Nullable Entry presumed) {
    boolean namesTheErased =
        people.namesAnErasedRecipient(
            event,
            () ->
                ledger.reader().message(event.subject().messageId()).timeline().stream()
                    .map(Entry::timestamp)
                    .min(naturalOrder()));
    if (namesTheErased) {
      // A restore must not bring the body back.
      ledger.noteErasedAlone(row.id());
    }
    return new Row.Place(event.subject(), key, clock.instant(), false, namesTheErased, presumed);
  }

  /** Nothing should wait for the event of a silent backfill. */
  private Head mergeOnly(Row row, ProviderEvent event, Entry entry) {
    // Its id is known, but the event may not be.
    ledger.entries().namesake(entry, row).ifPresent(inbox::add);
    telemetry.line("merged", row.id()).with("key", entry.key()).emit();
    UnaryOperator<Line> handled =
        line -> entry.ownerId() == null ? line.countingAsHandled(event.rank()) : line;
    Head own =
        ledger.update(
            heads.of(entry.subject(), List.of(row)),
            head -> head.with(head.state().with(event)).with(head.lines().map(handled)));
    if (own.joined().to() != null && event.rank().awaitedAs() != null && entry.ownerId() == null) {
      ledger.update(ledger.payments().leadOf(own), head -> head.with(head.lines().map(handled)));
    }
    return own;
  }

  private Row finish(Row row, Payload payload, Row.Place place, Head head) {
    Instant now = clock.instant();
    Row placed = row.readAs(payload, now).placed(place);
    return inbox
        .save(row, head.state().erased() ? placed.erased(now) : placed.done(now))
        .orElse(row);
  }
}

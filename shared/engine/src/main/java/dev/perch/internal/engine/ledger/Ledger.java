package dev.perch.internal.engine.ledger;

import static java.util.stream.Collectors.toMap;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.report.Totals;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.engine.table.CompareAndSwap;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes the ledger: one entry for each event, and one head for each subject. */
public final class Ledger {

  private final Table table;
  private final Duration retention;
  private final Clock clock;
  private final Providers providers;
  private final Days days;
  private final BusyReferences busy;

  public Ledger(Table table, Duration retention, Clock clock, Providers providers) {
    this.providers = providers;
    this.table = table;
    days = new Days(table);
    busy = new BusyReferences(table, clock);
    this.retention = retention;
    this.clock = clock;
  }

  public Days days() {
    return days;
  }

  public DayIndex byDay() {
    return new DayIndex(table, providers);
  }

  public Payments payments() {
    return new Payments(this, moneyDays());
  }

  public MoneyDays moneyDays() {
    return new MoneyDays(table, days, byDay(), retention, clock);
  }

  public LedgerReader reader() {
    return new LedgerReader(table, providers, false);
  }

  public Entries entries() {
    return new Entries(this, table, providers);
  }

  /** So that a restore neither brings the one body back, nor takes its whole subject for erased. */
  public void noteErasedAlone(String rowId) {
    table.put(erasedAlone(rowId).expiresAt(expiry(Kind.ERASED_EVENT)));
  }

  public boolean wasErasedAlone(String rowId) {
    return table.get(erasedAlone(rowId)).isPresent();
  }

  private static Item erasedAlone(String rowId) {
    return Kind.ERASED_EVENT.key(Keys.hash(rowId), "body");
  }

  public Head head(Subject subject) {
    return table
        .get(LedgerKeys.head(subject))
        .map(item -> HeadFormat.read(item, providers))
        .orElseGet(() -> firstHead(subject));
  }

  /**
   * Reads some subjects' heads in one call, and gives each as it was then, if it is stored. A
   * damaged one fails only for itself.
   */
  public Function<Subject, Optional<Head>> fetch(Collection<Subject> subjects) {
    Map<Subject, Item> items =
        table.getAllAsStored(subjects.stream().map(LedgerKeys::head).toList()).stream()
            .collect(toMap(LedgerKeys::subject, item -> item));
    return subject ->
        Optional.ofNullable(items.get(subject))
            .map(item -> HeadFormat.read(table.readable(item), providers));
  }

  /**
   * That of a subject which has none stored. An email can be erased before its recipients are heard
   * of.
   */
  public Head firstHead(Subject subject) {
    boolean erased =
        !subject.part().isEmpty() && head(Subject.of(subject.messageId())).state().erased();
    return Head.empty(subject).with(erased ? SubjectState.EMPTY.erase() : SubjectState.EMPTY);
  }

  /** Stores a change to a head, and returns it; empty if another writer came first. */
  public Optional<Head> save(Head before, Head changed) {
    return save(before, changed, 0);
  }

  Optional<Head> save(Head before, Head changed, long leastVersion) {
    keepFindable(before, changed);
    Head next =
        new Head(
                changed.subject(),
                changed.version(),
                changed.state(),
                changed.listed(),
                changed.lines(),
                changed.joined(),
                changed.entries(),
                referenceShard(before, changed))
            .nextVersion(leastVersion);
    Expression unchanged = new Expression().whereVersion(HeadFormat.VERSION, changed.version());
    return table.put(HeadFormat.write(next, providers).expiresAt(expiry()), unchanged)
        ? Optional.of(next)
        : Optional.empty();
  }

  /**
   * Applies a change to a head and returns the result. The change is applied again to the newer
   * head whenever another writer came first, so it must be repeatable. It is written even if it
   * changes nothing, so that a head outlives its entries.
   */
  public Head update(Head known, UnaryOperator<Head> change) {
    return CompareAndSwap.untilStored(
        known, () -> head(known.subject()), head -> save(head, change.apply(head)));
  }

  /**
   * As {@link #update}, for a head that has lost some of its history. Its version leaps past any
   * that a handler can have seen.
   */
  public Head mend(Head known, UnaryOperator<Head> change) {
    return CompareAndSwap.untilStored(
        known, () -> head(known.subject()), head -> save(head, change.apply(head), clock.millis()));
  }

  /** Drops every day's totals, for the sweep to make anew. */
  public void reopenDays() {
    providers.ofMessages().forEach(days::reopenAll);
    providers.names().forEach(moneyDays()::reopenAll);
  }

  /**
   * What lists and reports must know of a change. It comes first, so that a crash leaves only a
   * note too many.
   */
  private void keepFindable(Head before, Head after) {
    Optional<Instant> was = before.listedAt();
    Optional<Instant> is = after.listedAt();
    is.ifPresent(at -> days.note(after.subject().provider(), Times.utcDay(at), expiry(Kind.DAYS)));
    if (was.isPresent()
        && is.isPresent()
        && Duration.between(was.get(), is.get()).abs().compareTo(DayIndex.SLIGHT_MOVE) > 0) {
      byDay().noteMoved(after.subject(), was.get(), expiry(Kind.MOVED));
    }
    if (after.state().labels().channel() != null
        && !(was.equals(is) && Totals.of(before).toJson().equals(Totals.of(after).toJson()))) {
      Stream.concat(was.stream(), is.stream())
          .map(Times::utcDay)
          .distinct()
          .filter(day -> days.noteChange(after.subject().provider(), day, clock.instant()))
          .forEach(day -> DayTotals.noteLate(table, day, before, expiry(Kind.TOTALS)));
    }
  }

  /** It is chosen when a head gets its reference, and then stays. */
  private int referenceShard(Head before, Head after) {
    String reference = after.state().labels().reference();
    return reference == null || reference.equals(before.state().labels().reference())
        ? after.referenceShard()
        : busy.shardFor(reference, after.subject());
  }

  private Instant expiry(Kind kind) {
    return kind.expiry(clock.instant(), retention);
  }

  /** That of a head or an entry. */
  Instant expiry() {
    return clock.instant().plus(retention);
  }
}

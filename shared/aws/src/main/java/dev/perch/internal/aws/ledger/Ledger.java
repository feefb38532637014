package dev.perch.internal.aws.ledger;

import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.aws.table.Expression;
import dev.perch.internal.aws.table.Item;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Addresses;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Occurrence;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Writes the ledger: one entry for each event, and one head for each subject. */
public final class Ledger {
  private static final String ERASED_AT = "erasedAt";

  private final Table table;
  private final Duration retention;
  private final Clock clock;

  public Ledger(Table table, Duration retention, Clock clock) {
    this.table = table;
    this.retention = retention;
    this.clock = clock;
  }

  public LedgerReader reader() {
    return new LedgerReader(table);
  }

  /**
   * Counts an event: claims the first entry of its occurrence whose slot is empty or its own. So
   * claiming again finds the same entry, a twin from the other source shares it, and two webhooks
   * with different ids never do.
   */
  public Entry claim(Row row, BirdEvent event) {
    Occurrence occurrence = event.occurrence();
    for (int n = 0; n < Occurrence.MOST_PAIRED; n++) {
      Optional<Entry> entry = claim(row, event, occurrence.key(n));
      if (entry.isPresent()) {
        return entry.get();
      }
    }
    return claim(row, event, occurrence.unpairedKey(row.id())).orElseThrow();
  }

  private Optional<Entry> claim(Row row, BirdEvent event, String key) {
    return table
        .upsert(LedgerKeys.entry(event.subject(), key), EntryFormat.claim(row, event, expiry()))
        .map(EntryFormat::read);
  }

  public Head head(Subject subject) {
    return table
        .get(LedgerKeys.head(subject))
        .map(HeadFormat::read)
        .orElseGet(() -> firstHead(subject));
  }

  /** An email can be erased before its recipients are heard of. */
  private Head firstHead(Subject subject) {
    boolean erased =
        !subject.part().isEmpty() && head(Subject.of(subject.messageId())).state().erased();
    return Head.empty(subject).with(erased ? SubjectState.EMPTY.erase() : SubjectState.EMPTY);
  }

  /**
   * Applies a change to a head and returns the result, writing only if it differs. The change is
   * applied again to the newer head whenever another writer came first, so it must be repeatable.
   */
  public Head update(Head known, UnaryOperator<Head> change) {
    for (Head head = known; ; head = head(known.subject())) {
      Head changed = change.apply(head);
      if (changed.equals(head)) {
        return head;
      }
      Head next = new Head(head.subject(), head.version() + 1, changed.state(), changed.line());
      Expression unchanged =
          head.version() == 0
              ? new Expression().whereAbsent(HeadFormat.VERSION)
              : new Expression().whereEqual(new Item().number(HeadFormat.VERSION, head.version()));
      if (table.put(HeadFormat.write(next).expiresAt(expiry()), unchanged)) {
        return next;
      }
    }
  }

  /** Leaves a tombstone, which holds only a hash of the address. */
  public void markErased(String address) {
    table.put(
        tombstone(address).millis(ERASED_AT, clock.instant()).expiresAt(expiry()),
        new Expression());
  }

  /** Whether the person was erased at or after a time. */
  public boolean isErasedSince(String address, Instant time) {
    return table
        .get(tombstone(address))
        .filter(item -> !item.time(ERASED_AT).isBefore(time))
        .isPresent();
  }

  private static Item tombstone(String address) {
    return LedgerKeys.own("erased#" + Keys.hash(Addresses.normalise(address)), "address");
  }

  private Instant expiry() {
    return clock.instant().plus(retention);
  }
}

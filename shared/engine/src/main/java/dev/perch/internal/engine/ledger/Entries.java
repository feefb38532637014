package dev.perch.internal.engine.ledger;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.core.event.EntryKey;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.provider.Namesake;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.FirstEntries;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.table.CompareAndSwap;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts each event once, under its key. An entry is among its head's {@link FirstEntries}, or is
 * an item of its own, which stands if it is both.
 */
public record Entries(Ledger ledger, Table table, Providers providers) {
  /** The entry of an event if it is the first of its kind. Nothing is read or written. */
  public Entry presume(Row row, ProviderEvent event, List<String> wanting) {
    EntryKey twinKey = event.origin().twinKey();
    return first(row, event, twinKey == null ? event.key() : twinKey.nth(0), wanting);
  }

  /**
   * Counts an event in an item: claims the first entry that looks like it and whose slot is empty
   * or its own. So claiming again finds the same entry, a twin from the other source shares it, and
   * two webhooks with different ids do only if their event can happen just once.
   *
   * @param known its subject's head, as it was at any time
   */
  public Entry claim(Row row, ProviderEvent event, List<String> wanting, Head known) {
    Head head = close(known, row);
    // A redrive adds the handlers that it is for, and no other that has been deployed since.
    List<String> handlers =
        row.place() == null
            ? wanting
            : Stream.concat(handlersOf(row).stream(), wanting.stream().filter(row::isOwedTo))
                .distinct()
                .toList();
    Function<String, Optional<Entry>> claim = key -> claim(row, event, key, handlers, head);
    // A redriven event keeps its entry, even if this release would choose another.
    if (row.place() != null && row.place().key() != null) {
      return claim.apply(row.place().key()).orElseThrow();
    }
    EntryKey entryKey = event.origin().twinKey();
    if (entryKey == null || event.happensOnce()) {
      return claim.apply(keyOf(event)).orElseThrow();
    }
    for (int n = 0; n < EntryKey.MOST_PAIRED; n++) {
      Optional<Entry> entry = claim.apply(entryKey.nth(n));
      if (entry.isPresent()) {
        return entry.get();
      }
    }
    return claim.apply(entryKey.unpairedKey(row.id())).orElseThrow();
  }

  /**
   * For a row whose entry was lost. If an event that looks like it has taken that entry since, the
   * two share it.
   */
  public void reclaim(Row row, ProviderEvent event, Head known) {
    String key = requireNonNull(requireNonNull(row.place()).key());
    var unused = claim(row, event, key, List.of(), close(known, row));
  }

  private Optional<Entry> claim(
      Row row, ProviderEvent event, String key, List<String> handlers, Head closed) {
    Item item = LedgerKeys.entry(closed.subject(), key);
    closed.entries().find(key).ifPresent(this::moveOut);
    Expression claim =
        EntryFormat.claim(row, event, first(row, event, key, handlers), ledger.expiry());
    return table.upsert(item, claim).map(claimed -> listing(row, claimed));
  }

  private Entry first(Row row, ProviderEvent event, String key, List<String> handlers) {
    return Entry.first(row, event, key, handlers, providers.digestOf(row).orElse(null));
  }

  /** A head that begins here gets the event's state, or it would be of no message or object. */
  private Head close(Head known, Row row) {
    UnaryOperator<Head> begun =
        head ->
            head.version() == 0 ? head.with(head.state().with(row.event().orElseThrow())) : head;
    return CompareAndSwap.untilStored(
        known,
        () -> ledger.head(known.subject()),
        head ->
            head.entries().isOpen()
                ? ledger.save(head, begun.apply(head).with(head.entries().closed()))
                : Optional.of(head));
  }

  private void moveOut(Entry entry) {
    Item item = LedgerKeys.entry(entry.subject(), entry.key()).expiresAt(ledger.expiry());
    item.attributes().putAll(EntryFormat.write(entry).attributes());
    table.put(item, new Expression().whereAbsent(LedgerKeys.SORT));
  }

  /** The entry, which leads to the row even if its slot was taken, or no erasure would find it. */
  private Entry listing(Row row, Item item) {
    Entry entry = EntryFormat.read(item, providers);
    return entry.rowIds().contains(row.id())
        ? entry
        : EntryFormat.read(
            table.upsert(LedgerKeys.of(item), EntryFormat.duplicate(row)).orElseThrow(), providers);
  }

  /** What happens once may have been counted under a key made of its id, and then keeps it. */
  private String keyOf(ProviderEvent event) {
    if (!event.happensOnce() || event.origin().twinKey() != null) {
      return event.key();
    }
    boolean isOneOfItsType = "".equals(event.origin().occasion());
    return ledger.reader().message(event.subject().messageId()).timeline().stream()
        .filter(
            entry ->
                entry.key().equals(event.keyById())
                    || (isOneOfItsType && entry.type().equals(event.type())))
        .map(Entry::key)
        .min(String::compareTo)
        .orElseGet(event::key);
  }

  /**
   * The row to keep, if an entry under this row's id is another event's. The inbox cannot tell once
   * the first row has expired, nor for an import.
   */
  public Optional<Row> namesake(Entry entry, Row row) {
    return providers
        .digestOf(row)
        .filter(digest -> entry.differsFrom(String.valueOf(row.type()), digest))
        .map(another -> Namesake.of(providers.named(row.provider()), row));
  }

  /** Makes an event unknown again, so that the reconciler finds it missing. */
  public void forget(Entry entry) {
    Head known = ledger.head(entry.subject());
    if (known.entries().find(entry.key()).isPresent()) {
      ledger.update(
          known, head -> head.with(head.entries().without(each -> each.key().equals(entry.key()))));
    }
    table.delete(LedgerKeys.entry(entry.subject(), entry.key()));
  }

  /**
   * The entries that an event could claim, and that exist. They are fetched as the stream is read.
   */
  public Stream<Entry> alike(ProviderEvent event) {
    EntryKey twinKey = event.origin().twinKey();
    return (twinKey == null
            ? Stream.of(keyOf(event))
            : IntStream.range(0, EntryKey.MOST_PAIRED).mapToObj(twinKey::nth))
        .map(key -> find(event.subject(), key))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  /** Whether an event that has no twin has been counted, though its row may have expired. */
  public boolean hasCounted(ProviderEvent event) {
    return alike(event).findAny().isPresent();
  }

  /** The entry of a row that has been counted. */
  public Optional<Entry> of(Row row) {
    Row.Place place = row.place();
    return place == null || place.key() == null
        ? Optional.empty()
        : find(place.subject(), place.key());
  }

  /** The handlers that wanted a row's event when it was counted, or that it was redriven for. */
  public List<String> handlersOf(Row row) {
    return of(row).map(Entry::handlers).orElse(List.of());
  }

  public Optional<Entry> find(Subject subject, String key) {
    return table
        .get(LedgerKeys.entry(subject, key))
        .map(item -> EntryFormat.read(item, providers))
        .or(() -> ledger.head(subject).entries().find(key));
  }
}

package dev.perch.internal.aws.ledger;

import static java.util.stream.Collectors.partitioningBy;

import dev.perch.internal.aws.ledger.Newest.Listing;
import dev.perch.internal.aws.ledger.Newest.Page;
import dev.perch.internal.aws.ledger.Newest.Place;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Addresses;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Query;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the ledger, by a key or an index wherever it can. */
public final class LedgerReader {
  private final Newest newest;

  private final Table table;
  private final Providers providers;

  public LedgerReader(Table table, Providers providers) {
    this(table, providers, false);
  }

  /** An application's role may allow nothing but queries. */
  public LedgerReader(Table table, Providers providers, boolean onlyQueries) {
    this.providers = providers;
    this.table = table;
    newest = new Newest(table, providers, onlyQueries);
  }

  /** Takes an id as {@link Ids} has it. The result is empty if nothing is known of it. */
  public LedgerMessage message(String id) {
    String messageId = Subject.of(id).messageId();
    Map<Boolean, List<Item>> items =
        table
            .query(new Expression().whereEqual(LedgerKeys.message(messageId)))
            .collect(partitioningBy(LedgerKeys::isHead));
    return new LedgerMessage(
        messageId,
        items.getOrDefault(true, List.of()).stream()
            .map(item -> HeadFormat.read(item, providers))
            .toList(),
        items.getOrDefault(false, List.of()).stream()
            .map(item -> EntryFormat.read(item, providers))
            .toList());
  }

  /**
   * The subjects under some addresses, spelt as {@link Addresses#normalise} gives them. In no
   * order.
   */
  public Stream<Subject> subjectsAt(Collection<String> spellings) {
    return spellings.stream()
        .filter(spelling -> !spelling.isEmpty())
        .flatMap(
            spelling ->
                table.query(
                    Query.of(
                            new Expression()
                                .whereEqual(new Item().text(HeadFormat.ADDRESS, spelling)))
                        .in("by-" + HeadFormat.ADDRESS)))
        .map(LedgerKeys::subject);
  }

  /** Their messages. Here and below, a list is newest first, and goes on after a place. */
  public Page byAddress(List<String> spellings, @Nullable Place after, int limit) {
    return newest.page(
        new Listing(
            HeadFormat.ADDRESS,
            List.of(spellings),
            head ->
                spellings.stream()
                    .anyMatch(spelling -> spelling.equals(head.state().labels().address()))),
        after,
        limit);
  }

  /** Takes a test of whose subjects to list, by the provider's name. */
  public Page byReference(
      String reference, Predicate<String> provider, @Nullable Place after, int limit) {
    String wanted = Keys.bounded(reference.strip());
    int shards = BusyReferences.hasShards(table, wanted) ? BusyReferences.SHARDS : 0;
    List<String> keys =
        wanted.isEmpty()
            ? List.of()
            : Stream.of(true, false)
                .filter(birds -> !birds || provider.test(Ids.BIRD))
                .flatMap(
                    birds ->
                        IntStream.rangeClosed(0, shards)
                            .mapToObj(shard -> HeadFormat.reference(wanted, birds, shard)))
                .toList();
    return newest.page(
        new Listing(
            HeadFormat.REFERENCE,
            List.of(keys),
            head ->
                provider.test(head.subject().provider())
                    && Optional.ofNullable(head.state().labels().reference())
                        .map(Keys::bounded)
                        .equals(Optional.of(wanted))),
        after,
        limit);
  }

  /** All of a provider's. */
  public Page recent(String provider, @Nullable Place after, int limit) {
    List<List<String>> days =
        new Days(table)
            .of(provider).stream()
                .map(Days.Day::date)
                .filter(
                    day -> after == null || DayIndex.minuteOf(Times.startOf(day)) <= after.minute())
                .map(day -> DayIndex.shards(provider, day))
                .toList();
    return newest.page(
        new Listing(LedgerKeys.DAY, days, head -> head.listedAt().isPresent()), after, limit);
  }

  /** The head that an item of a ledger is, if it is one. */
  public Optional<Head> asHead(Item item) {
    return Optional.of(item)
        .filter(each -> LedgerKeys.kindOf(each).isEmpty() && LedgerKeys.isHead(each))
        .map(each -> HeadFormat.read(each, providers));
  }

  /** The same for an entry. */
  public Optional<Entry> asEntry(Item item) {
    return Optional.of(item)
        .filter(each -> LedgerKeys.kindOf(each).isEmpty() && !LedgerKeys.isHead(each))
        .map(each -> EntryFormat.read(each, providers));
  }

  /** One step of a scan of the whole ledger for the entries of some types. */
  public dev.perch.internal.ports.Page<Entry> scanEntries(
      Collection<String> types, @Nullable Item after) {
    var page = table.scan(EntryFormat.ofTypes(types), after);
    return new dev.perch.internal.ports.Page<>(
        page.items().stream().map(item -> EntryFormat.read(item, providers)).toList(), page.next());
  }
}

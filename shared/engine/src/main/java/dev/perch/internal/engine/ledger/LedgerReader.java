package dev.perch.internal.engine.ledger;

import static java.util.stream.Collectors.partitioningBy;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Addresses;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.engine.ledger.Newest.Listing;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ledger, by a key or an index wherever it can.
 *
 * @param onlyQueries an application's role may allow nothing else
 */
public record LedgerReader(Table table, Providers providers, boolean onlyQueries) {
  private static final int STRETCH = 200;

  /** Takes an id as {@link Ids} has it. The result is empty if nothing is known of it. */
  public LedgerMessage message(String id) {
    String messageId = Subject.of(id).messageId();
    Map<Boolean, List<Item>> items =
        table.query(LedgerKeys.message(messageId)).collect(partitioningBy(LedgerKeys::isHead));
    List<Head> heads =
        items.getOrDefault(true, List.of()).stream()
            .map(item -> HeadFormat.read(item, providers))
            .toList();
    Map<String, Entry> entries = new HashMap<>();
    Stream.concat(
            heads.stream().flatMap(head -> head.entries().all().stream()),
            items.getOrDefault(false, List.of()).stream()
                .map(item -> EntryFormat.read(item, providers)))
        .forEach(entry -> entries.put(entry.key(), entry));
    return new LedgerMessage(messageId, heads, List.copyOf(entries.values()));
  }

  List<Head> headsUnder(Subject subject) {
    return table
        .query(LedgerKeys.headsOf(subject))
        .map(item -> HeadFormat.read(item, providers))
        .toList();
  }

  /** As {@link #message}, and for an object of a payment, with all the others. */
  public LedgerMessage whole(String id) {
    return WholePayment.around(message(id), this);
  }

  /**
   * The subjects under some addresses, spelt as {@link Addresses#normalise} gives them. In no
   * order.
   */
  public Stream<Subject> subjectsAt(Collection<String> spellings) {
    return spellings.stream()
        .filter(spelling -> !spelling.isEmpty())
        .map(spelling -> Query.of(new Expression().whereEqual(HeadFormat.ADDRESS, spelling)))
        .flatMap(query -> table.query(query.in("by-" + HeadFormat.ADDRESS)))
        .map(LedgerKeys::subject);
  }

  /**
   * Their messages, and the customers and guests' payments with that email. Here and below, a list
   * is newest first, and goes on after a place.
   */
  public Newest.Found byAddress(List<String> spellings, @Nullable ListPlace after, int limit) {
    Stream<String> payers =
        spellings.stream().filter(each -> each.contains("@")).map(HeadFormat::payerKey);
    return underAddressKeys(
        Stream.concat(spellings.stream(), payers).toList(), name -> true, after, limit);
  }

  /** A customer's subscriptions, invoices and payments. */
  public Newest.Found byCustomer(
      String customer, Predicate<String> provider, @Nullable ListPlace after, int limit) {
    return underAddressKeys(
        List.of(HeadFormat.customerKey(Keys.bounded(customer.strip()))), provider, after, limit);
  }

  private Newest.Found underAddressKeys(
      List<String> keys, Predicate<String> provider, @Nullable ListPlace after, int limit) {
    Predicate<Head> isUnder =
        head ->
            provider.test(head.subject().provider())
                && keys.stream().anyMatch(key -> key.equals(HeadFormat.addressKey(head.state())));
    return new Newest(this)
        .page(new Listing(HeadFormat.ADDRESS, List.of(keys), isUnder), after, limit);
  }

  /** Takes a test of whose subjects to list, by the provider's name. */
  public Newest.Found byReference(
      String reference, Predicate<String> provider, @Nullable ListPlace after, int limit) {
    String wanted = Keys.bounded(reference.strip());
    List<String> plainKeys =
        Stream.of(true, false)
            .filter(ofDefault -> !ofDefault || provider.test(Ids.DEFAULT))
            .map(ofDefault -> HeadFormat.referenceKey(wanted, ofDefault))
            .toList();
    List<String> keys =
        wanted.isEmpty() ? List.of() : BusyReferences.keysOf(table, wanted, plainKeys);
    Predicate<Head> refers =
        head -> {
          String own = head.state().labels().reference();
          return provider.test(head.subject().provider())
              && own != null
              && Keys.bounded(own).equals(wanted);
        };
    return new Newest(this)
        .page(new Listing(HeadFormat.REFERENCE, List.of(keys), refers), after, limit);
  }

  /** The messages of some providers. */
  public Newest.Found recent(List<String> ofProviders, @Nullable ListPlace after, int limit) {
    List<List<String>> days =
        shardsByDay(ofProviders).entrySet().stream()
            .filter(
                day ->
                    after == null
                        || DayIndex.minuteOf(Times.startOf(day.getKey())) <= after.minute())
            .map(Map.Entry::getValue)
            .toList();
    Predicate<Head> isAMessage = head -> head.state().labels().channel() != null;
    return new Newest(this).page(new Listing(LedgerKeys.DAY, days, isAMessage), after, limit);
  }

  /**
   * Visits the heads that began from one time up to another, a stretch of time at once and the
   * latest first, for as long as the visitor returns true. It is told when the stretch began.
   */
  public void walkBack(
      List<String> ofProviders,
      Instant from,
      Instant to,
      BiPredicate<List<Head>, Instant> visitor) {
    long first = DayIndex.minuteOf(from);
    Predicate<Head> isWithin =
        head -> head.listedAt().filter(at -> !at.isBefore(from) && at.isBefore(to)).isPresent();
    for (var day : shardsByDay(ofProviders).tailMap(Times.utcDay(to), true).entrySet()) {
      if (day.getKey().isBefore(Times.utcDay(from))) {
        return;
      }
      ListPlace end = new ListPlace(DayIndex.minuteOf(to), 0, "");
      Minutes minutes = new Minutes(this, LedgerKeys.DAY, day.getValue(), end);
      while (minutes.nextMinute() >= first) {
        List<Subject> subjects = new ArrayList<>();
        long minute = first;
        while (subjects.size() < STRETCH && minutes.nextMinute() >= first) {
          minute = minutes.nextMinute();
          subjects.addAll(minutes.takeMinute());
        }
        List<Head> heads = new DayIndex(table, providers).heads(subjects);
        if (!visitor.test(
            heads.stream().filter(isWithin).toList(), Instant.ofEpochSecond(60 * minute))) {
          return;
        }
      }
    }
  }

  /** Newest first, and only the days that have any subject. */
  private NavigableMap<LocalDate, List<String>> shardsByDay(List<String> ofProviders) {
    NavigableMap<LocalDate, List<String>> shards = new TreeMap<>(Comparator.reverseOrder());
    table.machine().map(ofProviders, new Days(table)::of).stream()
        .flatMap(List::stream)
        .forEach(
            day ->
                shards
                    .computeIfAbsent(day.date(), first -> new ArrayList<>())
                    .addAll(DayIndex.shards(day.provider(), day.date())));
    return shards;
  }

  /** The head that an item of a ledger is, if it is one. */
  public Optional<Head> asHead(Item item) {
    return Optional.of(item)
        .filter(each -> LedgerKeys.isOfASubject(each) && LedgerKeys.isHead(each))
        .map(each -> HeadFormat.read(each, providers));
  }

  /** The same for an entry. */
  public Optional<Entry> asEntry(Item item) {
    return Optional.of(item)
        .filter(each -> LedgerKeys.isOfASubject(each) && !LedgerKeys.isHead(each))
        .map(each -> EntryFormat.read(each, providers));
  }

  /** The entry that an item is, or those that it holds. One of those may be an item as well. */
  public Stream<Entry> entriesIn(Item item) {
    return LedgerKeys.isOfASubject(item) && LedgerKeys.isHead(item)
        ? HeadFormat.entries(item, providers)
        : asEntry(item).stream();
  }

  /** What a head says of its subject, and not of single events. */
  public static Item withoutEntries(Item head) {
    Item rest = new Item(new HashMap<>(head.attributes()));
    rest.names().remove(HeadFormat.ENTRIES);
    return rest;
  }

  /**
   * One step of a scan for the entries of some types that are items, as formats 1 to 4 have all.
   */
  public Page<Entry> scanEntries(Collection<String> types, @Nullable Item after) {
    var page = table.scan(EntryFormat.ofTypes(types), after);
    return new Page<>(
        page.items().stream().map(item -> EntryFormat.read(item, providers)).toList(), page.next());
  }
}

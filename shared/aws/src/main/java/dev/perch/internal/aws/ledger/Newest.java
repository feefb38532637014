package dev.perch.internal.aws.ledger;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages through the messages under some keys of an index, newest first.
 *
 * <p>The indexes order by the minute, so each minute's heads are read to order them within it. A
 * crowded minute, as in a broadcast, goes by id instead, and so does every minute for a reader that
 * may only query.
 */
public record Newest(Table table, Providers providers, boolean onlyQueries) {
  private static final int CROWD = 1000;

  /** A message's place in a list. */
  public record Place(long minute, long millis, String id) {
    private static final Comparator<Place> NEWEST_FIRST =
        comparingLong(Place::minute)
            .thenComparingLong(Place::millis)
            .thenComparing(Place::id)
            .reversed();
  }

  /** Takes the place of the last message if there are more. */
  public record Page(List<LedgerMessage> messages, @Nullable Place next) {}

  /**
   * One list.
   *
   * @param keyGroups read side by side within a group. A later group has only older heads
   * @param includes whether a head belongs, by its own attributes
   */
  record Listing(String attribute, List<List<String>> keyGroups, Predicate<Head> includes) {}

  Page page(Listing listing, @Nullable Place after, int limit) {
    List<Place> places = new ArrayList<>();
    List<LedgerMessage> messages = new ArrayList<>();
    LedgerReader reader = new LedgerReader(table, providers);
    for (List<String> keys : listing.keyGroups()) {
      List<Lookahead> sources =
          messages.size() > limit
              ? List.of()
              : table
                  .machine()
                  .map(keys, key -> new Lookahead(query(listing.attribute(), key, after)));
      while (messages.size() <= limit && sources.stream().anyMatch(source -> source.next != null)) {
        List<Place> next = nextPlaces(sources, after, limit + 1 - messages.size());
        for (int from = 0; from < next.size() && messages.size() <= limit; from += limit + 1) {
          List<Place> some = next.subList(from, Math.min(from + limit + 1, next.size()));
          List<LedgerMessage> read = table.machine().map(some, place -> reader.message(place.id()));
          for (int i = 0; i < some.size(); i++) {
            if (isLastMinute(read.get(i), listing, some.get(i))) {
              places.add(some.get(i));
              messages.add(read.get(i));
            }
          }
        }
      }
    }
    return messages.size() > limit
        ? new Page(messages.subList(0, limit), places.get(limit - 1))
        : new Page(messages, null);
  }

  /** An email's recipients may have begun in several minutes, and it is listed in the last. */
  private static boolean isLastMinute(LedgerMessage message, Listing listing, Place place) {
    return message.heads().stream()
        .filter(listing.includes())
        .flatMap(head -> Stream.ofNullable(head.state().start()))
        .map(start -> DayIndex.minuteOf(start.at()))
        .reduce(Math::max)
        .equals(Optional.of(place.minute()));
  }

  /** Takes whole minutes from the sources, until there are this many messages or more. */
  private List<Place> nextPlaces(List<Lookahead> sources, @Nullable Place after, int wanted) {
    Predicate<Place> isAhead =
        place -> after == null || Place.NEWEST_FIRST.compare(place, after) > 0;
    List<Subject> toRead = new ArrayList<>();
    NavigableSet<Place> crowd = new TreeSet<>(Place.NEWEST_FIRST);
    while (toRead.size() + crowd.size() < wanted
        && (crowd.isEmpty() || onlyQueries)
        && sources.stream().anyMatch(source -> source.next != null)) {
      long minute = sources.stream().mapToLong(Lookahead::minute).max().orElseThrow();
      List<Subject> subjects = new ArrayList<>();
      for (Lookahead source : sources) {
        while (source.minute() == minute) {
          Subject subject = source.take();
          if (subjects.size() <= CROWD) {
            subjects.add(subject);
          }
          Optional.of(new Place(minute, 0, subject.messageId()))
              .filter(isAhead)
              .ifPresent(crowd::add);
          if (crowd.size() > CROWD) {
            crowd.pollLast();
          }
        }
      }
      if (subjects.size() <= CROWD && !onlyQueries) {
        toRead.addAll(subjects);
        crowd.clear();
      }
    }
    Map<String, Place> timed = new HashMap<>();
    for (Head head : new DayIndex(table, providers).heads(Set.copyOf(toRead))) {
      Instant at = requireNonNull(head.state().start()).at();
      Place place = new Place(DayIndex.minuteOf(at), at.toEpochMilli(), head.subject().messageId());
      timed.merge(place.minute() + place.id(), place, BinaryOperator.minBy(Place.NEWEST_FIRST));
    }
    return Stream.concat(
            timed.values().stream().filter(isAhead).sorted(Place.NEWEST_FIRST), crowd.stream())
        .toList();
  }

  private Iterator<Item> query(String attribute, String key, @Nullable Place after) {
    return table
        .query(
            Query.of(
                    new Expression()
                        .whereEqual(new Item().text(attribute, key))
                        .whereAtMost(
                            LedgerKeys.MINUTE, after == null ? Long.MAX_VALUE : after.minute()))
                .in("by-" + attribute)
                .backwards()
                .inPagesOf(2 * Store.MOST_KEYS))
        .iterator();
  }

  private static final class Lookahead {
    private final Iterator<Item> rest;
    private @Nullable Item next;

    Lookahead(Iterator<Item> items) {
      rest = items;
      next = rest.hasNext() ? rest.next() : null;
    }

    long minute() {
      return next == null ? Long.MIN_VALUE : next.number(LedgerKeys.MINUTE);
    }

    Subject take() {
      Subject subject = LedgerKeys.subject(requireNonNull(next));
      next = rest.hasNext() ? rest.next() : null;
      return subject;
    }
  }
}

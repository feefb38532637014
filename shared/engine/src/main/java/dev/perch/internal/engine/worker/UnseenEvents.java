package dev.perch.internal.engine.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.perch.internal.core.event.Billing;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ObjectId;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.engine.Telemetry;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Turns;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that no worker has seen yet. The index has only their ids, so a row is read to learn its
 * subject, once in a worker's life.
 */
final class UnseenEvents {
  private static final int LEAST_LISTED = 256;
  private static final int MOST_LISTED = 16_384;
  private static final int MOST_REMEMBERED = 2 * MOST_LISTED;

  /**
   * A listing that was too short to tell stands this long for each of its rows, which bounds the
   * cost.
   */
  private static final Duration STANDS_PER_ROW = Duration.ofMillis(20);

  private static final int MOST_OF_A_SHARD = 1000;
  private static final int MOST_OF_OTHER_SUBJECTS = 32;

  /** What is remembered of a row. */
  record Unseen(
      String id, Subject subject, Rank rank, Set<ObjectId> links, @Nullable String reference) {
    static Unseen of(String id, ProviderEvent event) {
      Billing billing = event.facts().billing();
      return new Unseen(
          id,
          event.subject(),
          event.rank(),
          billing.links(),
          billing.isOfAPayment() ? event.facts().labels().reference() : null);
    }

    static Unseen ofBatch(Row row) {
      return new Unseen(
          row.id(),
          Payload.Batch.subjectOf(row.provider()),
          Rank.note(Payload.Batch.TYPE, row.receivedAt(), null),
          Set.of(),
          null);
    }

    /** Such a row may hold an event of any of the provider's subjects. */
    boolean isBatchOf(String provider) {
      return subject.equals(Payload.Batch.subjectOf(provider));
    }

    /**
     * Whether it is of a payment with a reference, given the stored ids of those payments' objects.
     */
    boolean bearsOn(String order, Set<String> objects) {
      return order.equals(reference)
          || objects.stream().map(Ids::providerOf).anyMatch(this::isBatchOf)
          || objects.contains(subject.messageId())
          || links.stream()
              .anyMatch(link -> objects.contains(Ids.of(subject.provider(), link.id())));
    }
  }

  /** The oldest rows at one time. It has all that were due before {@code wholeUntil}. */
  private record Listing(List<Inbox.Listed> rows, Instant wholeUntil, Instant standsUntil) {
    static final Listing NONE = new Listing(List.of(), Instant.MIN, Instant.MIN);
  }

  private final Inbox inbox;
  private final Machine machine;
  private final Telemetry telemetry;
  private final Turns listers;
  private final Clock clock;
  private final Map<String, Optional<Unseen>> remembered = new ConcurrentHashMap<>();
  private Listing latest = Listing.NONE;

  UnseenEvents(Inbox inbox, Machine machine, Telemetry telemetry, Clock clock) {
    this.machine = machine;
    this.telemetry = telemetry;
    listers = new Turns(machine);
    this.inbox = inbox;
    this.clock = clock;
  }

  View view() {
    return new View();
  }

  /** The backlog as one invocation sees it, which lists it no more often than it must. */
  final class View {
    private final Turns askers = new Turns(machine);
    private Listing listing = Listing.NONE;
    private boolean hasFailed;

    private View() {}

    /**
     * Whether any event of a subject, beyond the known ones, may have arrived by a time. While one
     * may, no hold or deadline of the subject ends.
     */
    boolean mayHave(Subject subject, Set<String> known, Instant arrivedBy) {
      return askers.get(
          () ->
              look(known, arrivedBy)
                  .map(
                      rows ->
                          rows.anyMatch(
                              row ->
                                  row.subject().equals(subject)
                                      || row.isBatchOf(subject.provider())))
                  .orElse(true));
    }

    /** The events that had arrived by a time, unless they cannot be listed now. */
    Optional<List<Unseen>> arrivedBy(Instant time) {
      return askers.get(() -> look(Set.of(), time).map(Stream::toList));
    }

    private Optional<Stream<Unseen>> look(Set<String> known, Instant arrivedBy) {
      if (!hasFailed && !arrivedBy.isBefore(listing.wholeUntil())) {
        try {
          listing = listers.get(() -> list(arrivedBy));
        } catch (ServiceException ofOneShard) {
          // Whoever asks will ask again shortly, where a failed wake-up would wait for minutes.
          telemetry.line("backlog_not_listed").because(ofOneShard).emit();
          hasFailed = true;
        }
      }
      if (!arrivedBy.isBefore(listing.wholeUntil())) {
        return Optional.empty();
      }
      return Optional.of(
          read(
              listing.rows().stream()
                  .filter(row -> !row.dueAt().isAfter(arrivedBy) && !known.contains(row.id()))
                  .map(Inbox.Listed::id)
                  .toList()));
    }
  }

  /**
   * A subject's rows, beyond the known ones. Behind a long backlog of other subjects, it gives up
   * before the end of the shard.
   */
  List<Unseen> of(Subject subject, Predicate<String> known) {
    List<String> ids =
        inbox
            .unseenBeside(subject)
            .limit(MOST_OF_A_SHARD)
            .map(Inbox.Listed::id)
            .filter(known.negate())
            .toList();
    // Those who look at a long backlog take turns, so that only the first has to read it.
    return ids.size() > MOST_OF_OTHER_SUBJECTS
        ? listers.get(() -> among(ids, subject))
        : among(ids, subject);
  }

  private List<Unseen> among(List<String> ids, Subject subject) {
    List<Unseen> own = new ArrayList<>();
    long inVain = 0;
    for (int from = 0;
        from < ids.size() && inVain < MOST_OF_OTHER_SUBJECTS;
        from += MOST_OF_OTHER_SUBJECTS) {
      List<String> some = ids.subList(from, Math.min(from + MOST_OF_OTHER_SUBJECTS, ids.size()));
      long toRead = some.stream().filter(id -> !remembered.containsKey(id)).count();
      List<Unseen> found = read(some).filter(row -> row.subject().equals(subject)).toList();
      own.addAll(found);
      inVain += Math.max(0, toRead - found.size());
    }
    return own;
  }

  /**
   * A backlog that moves is simply waited for. Rows that are still the oldest at the next listing
   * may be ones that cannot be recorded, and must hold up no other subject, so it looks past them.
   */
  private Listing list(Instant arrivedBy) {
    Instant now = clock.instant();
    if (now.isBefore(latest.standsUntil())) {
      return latest;
    }
    Set<String> before = latest.rows().stream().map(Inbox.Listed::id).collect(toSet());
    for (int most = LEAST_LISTED; ; most *= 4) {
      List<Inbox.Listed> rows = inbox.oldest(List.of(Status.NEW), now, most);
      Instant wholeUntil = rows.size() < most ? now.plusMillis(1) : rows.get(most - 1).dueAt();
      if (rows.size() < most || arrivedBy.isBefore(wholeUntil)) {
        latest = new Listing(rows, wholeUntil, Instant.MIN);
        return latest;
      }
      long stayed = rows.stream().filter(row -> before.contains(row.id())).count();
      if (stayed < most / 2 || most == MOST_LISTED) {
        Instant standsUntil = now.plus(STANDS_PER_ROW.multipliedBy(most));
        latest = new Listing(rows, wholeUntil, standsUntil);
        return latest;
      }
    }
  }

  private Stream<Unseen> read(List<String> ids) {
    if (remembered.size() > MOST_REMEMBERED) {
      remembered.clear();
    }
    Map<String, Optional<Unseen>> known = new HashMap<>(ids.size());
    ids.forEach(id -> known.put(id, remembered.get(id)));
    List<String> unread = ids.stream().filter(id -> known.get(id) == null).toList();
    Function<String, Optional<Row>> rows = inbox.fetch(unread);
    for (String id : unread) {
      Optional<Unseen> row = find(id, rows);
      known.put(id, row);
      remembered.put(id, row);
    }
    return ids.stream().flatMap(id -> requireNonNull(known.get(id)).stream());
  }

  private static Optional<Unseen> find(String id, Function<String, Optional<Row>> rows) {
    try {
      Optional<Row> row = rows.apply(id);
      return row.filter(Row::isBatch)
          .map(Unseen::ofBatch)
          .or(() -> row.flatMap(Row::event).map(event -> Unseen.of(id, event)));
    } catch (RuntimeException damaged) {
      // It says nothing of any subject. Its own wake-up fails, and is alarmed.
      return Optional.empty();
    }
  }
}

package dev.perch.internal.engine.worker;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Handover;
import dev.perch.internal.core.handover.Overflow;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.engine.worker.UnseenEvents.Unseen;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Fetches the stored events of a subject that others are about to overtake. The queue keeps no
 * order, so they may be in another worker's batch or far behind.
 */
final class QueuedRivals {
  private static final Duration LONGEST_WITHOUT_A_LOOK = Duration.ofSeconds(1);

  private final Tools tools;
  private final Set<String> tried = new HashSet<>();
  private long lookedAt;

  /** The competing events that the last look found queued, if they are enough to fill a lease. */
  private List<Unseen> burst = List.of();

  QueuedRivals(Tools tools) {
    this.tools = tools;
    lookedAt = tools.machine().nanoTime();
  }

  /** The oldest few, counted. Empty once there is none beyond the known rows. */
  List<Row> of(List<Row> leased, boolean ofAMessage, Set<String> known) {
    Map<Subject, List<Rank>> bySubject =
        leased.stream()
            .filter(row -> isWorthALook(row.event().orElseThrow().rank(), ofAMessage))
            .collect(
                groupingBy(
                    Row::subject,
                    LinkedHashMap::new,
                    mapping(row -> row.event().orElseThrow().rank(), toList())));
    if (bySubject.isEmpty()) {
      burst = List.of();
      lookedAt = tools.machine().nanoTime();
    }
    return bySubject.entrySet().stream()
        .flatMap(each -> of(each.getKey(), each.getValue(), ofAMessage, known).stream())
        .toList();
  }

  private List<Row> of(Subject subject, List<Rank> events, boolean ofAMessage, Set<String> known) {
    Predicate<String> isKnown = id -> known.contains(id) || tried.contains(id);
    Predicate<Unseen> isRival =
        row ->
            !isKnown.test(row.id())
                && events.stream().anyMatch(event -> mayOvertake(event, row.rank()));
    // Batches first, or one that is split in between would be in neither.
    List<Unseen> inBatches = tools.batches().takeOut(subject, isRival);
    List<Unseen> queued = isAtHand(subject) ? burst : look(subject, ofAMessage, isKnown);
    List<Unseen> rivals =
        Stream.concat(inBatches.stream(), queued.stream().filter(isRival)).toList();
    List<Row> counted = oldestOf(rivals);
    return counted.isEmpty() && !rivals.isEmpty()
        ? of(subject, events, ofAMessage, known)
        : counted;
  }

  boolean areABurst() {
    return !burst.isEmpty();
  }

  /** The oldest few that are left of a burst, counted. */
  List<Row> nextOfABurst(Set<String> known) {
    burst =
        burst.stream()
            .filter(row -> !known.contains(row.id()) && !tried.contains(row.id()))
            .toList();
    return oldestOf(burst);
  }

  /** Whether an older event than a lease's next may have come since the last look. */
  boolean areStale() {
    return tools.machine().nanoTime() - lookedAt > LONGEST_WITHOUT_A_LOOK.toNanos();
  }

  /** A burst is slow to list, so one look serves for several leases. */
  private boolean isAtHand(Subject subject) {
    return areABurst()
        && !areStale()
        && burst.get(0).subject().equals(subject)
        && !tools.batches().mayHold(subject);
  }

  private List<Unseen> look(Subject subject, boolean ofAMessage, Predicate<String> isKnown) {
    List<Unseen> queued = tools.unseen().of(subject, isKnown);
    lookedAt = tools.machine().nanoTime();
    List<Unseen> competing =
        queued.stream().filter(row -> isWorthALook(row.rank(), ofAMessage)).toList();
    burst = competing.size() < Handover.MOST_LEASED ? List.of() : competing;
    return queued;
  }

  private List<Row> oldestOf(List<Unseen> rows) {
    List<Unseen> oldest =
        rows.stream()
            .sorted(
                comparingInt((Unseen row) -> row.rank().phase())
                    .thenComparing(row -> row.rank().occurredAt()))
            .distinct()
            .limit(Handover.MOST_LEASED)
            .toList();
    List<String> ids = oldest.stream().map(Unseen::id).toList();
    tried.addAll(ids);
    Function<String, Optional<Row>> stored = tools.inbox().fetch(ids);
    return tools.machine().map(oldest, row -> count(row, stored)).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Messages' statuses come by the million, and each waits for its predecessor anyway. */
  private static boolean isWorthALook(Rank event, boolean ofAMessage) {
    return event.hasStatus() ? !ofAMessage : Overflow.contestOf(event).isPresent();
  }

  /** Changes of one instant can be put in order only once they are all at hand. */
  private static boolean mayOvertake(Rank event, Rank other) {
    return (other.previous() != null && other.occurredAt().equals(event.occurredAt()))
        || event.outranks(other, List.of());
  }

  /** A row that cannot be recorded holds up nothing. Its own wake-up reports it. */
  private Optional<Row> count(Unseen unseen, Function<String, Optional<Row>> stored) {
    try {
      return stored
          .apply(unseen.id())
          .map(tools.counter()::count)
          .filter(row -> row.place() != null && row.place().subject().equals(unseen.subject()));
    } catch (RuntimeException leftToItsWakeUp) {
      return Optional.empty();
    }
  }
}

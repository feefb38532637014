package dev.perch.internal.worker;

import static java.util.Comparator.comparingInt;

import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Overflow;
import dev.perch.internal.core.inbox.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Fetches the stored events of one subject that others are about to overtake. The queue keeps no
 * order, so they may be in another worker's batch or far behind.
 */
final class QueuedRivals {
  private static final int MOST_AT_ONCE = 16;

  private final SubjectWorker.Tools tools;
  private final Subject subject;
  private final Set<String> tried = new HashSet<>();

  QueuedRivals(SubjectWorker.Tools tools, Subject subject) {
    this.tools = tools;
    this.subject = subject;
  }

  /** The oldest few, counted. Empty once there is none beyond the known rows. */
  List<Row> of(List<Rank> events, Set<String> known) {
    List<Rank> competing = events.stream().filter(this::isWorthALook).toList();
    if (competing.isEmpty()) {
      return List.of();
    }
    List<String> ids =
        tools.backlog().of(subject, id -> known.contains(id) || tried.contains(id)).stream()
            .filter(row -> competing.stream().anyMatch(event -> mayOvertake(event, row.rank())))
            .sorted(
                comparingInt((Backlog.Unseen row) -> row.rank().phase())
                    .thenComparing(row -> row.rank().occurredAt()))
            .limit(MOST_AT_ONCE)
            .map(Backlog.Unseen::id)
            .toList();
    tried.addAll(ids);
    List<Row> counted =
        tools.machine().map(ids, this::count).stream()
            .flatMap(Optional::stream)
            .filter(row -> row.place() != null && row.place().subject().equals(subject))
            .toList();
    return counted.isEmpty() && !ids.isEmpty() ? of(events, known) : counted;
  }

  /** Bird's statuses come by the million, and each waits for its predecessor anyway. */
  private boolean isWorthALook(Rank event) {
    return event.hasStatus()
        ? !Ids.isBirds(subject.messageId())
        : Overflow.contestOf(event).isPresent();
  }

  /** Changes of one instant can be put in order only once they are all at hand. */
  private static boolean mayOvertake(Rank event, Rank other) {
    return (other.previous() != null && other.occurredAt().equals(event.occurredAt()))
        || event.outranks(other, List.of());
  }

  /** A row that cannot be recorded holds up nothing. Its own wake-up reports it. */
  private Optional<Row> count(String id) {
    try {
      return tools.inbox().find(id).map(tools.counter()::count);
    } catch (RuntimeException leftToItsWakeUp) {
      return Optional.empty();
    }
  }
}

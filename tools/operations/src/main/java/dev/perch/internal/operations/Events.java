package dev.perch.internal.operations;

import static java.util.Comparator.comparing;

import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.aws.inbox.Status;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the inbox for an operator. */
public final class Events {
  private static final Comparator<EventView> OLDEST_FIRST =
      comparing(EventView::receivedAt).thenComparing(EventView::id);

  private final Deployment deployment;

  public Events(Deployment deployment) {
    this.deployment = deployment;
  }

  public Optional<EventView> find(String id) {
    return deployment.inbox().find(id).map(row -> EventView.of(row, true));
  }

  public EventView show(String id) {
    return EventView.of(deployment.row(id), true);
  }

  /** The newest matches, newest first. Memory is bounded by the limit. */
  public List<EventView> list(EventFilter filter, int limit) {
    NavigableSet<EventView> newest = new TreeSet<>(OLDEST_FIRST);
    rows(filter)
        .forEach(
            row -> {
              newest.add(EventView.of(row, false));
              if (newest.size() > limit) {
                newest.pollFirst();
              }
            });
    return List.copyOf(newest.descendingSet());
  }

  /** Gives up on a dead or unreadable event, so that its alarm clears and it expires in time. */
  public EventView dismiss(String id) {
    Row row = deployment.row(id);
    if (row.status() != Status.DEAD && row.status() != Status.UNREADABLE) {
      throw new Refusal(
          "Event "
              + id
              + " is "
              + row.status().shown()
              + ". Only a dead or unreadable event can be dismissed.");
    }
    boolean erased =
        subjectOf(row)
            .filter(subject -> deployment.ledger().head(subject).state().erased())
            .isPresent();
    Row ended = erased ? row.erased(deployment.now()) : row.done(deployment.now());
    return EventView.of(deployment.inbox().save(row, ended).orElse(row), false);
  }

  /** Only {@code done} rows are outside the index, and cost a scan. */
  Stream<Row> rows(EventFilter filter) {
    Inbox inbox = deployment.inbox();
    boolean indexed = !filter.statuses().isEmpty() && !filter.statuses().contains(Status.DONE);
    Stream<Row> candidates =
        indexed
            ? filter.statuses().stream()
                .flatMap(inbox::all)
                .map(Inbox.Listed::id)
                .distinct()
                .flatMap(id -> inbox.find(id).stream())
            : inbox.scan();
    return candidates.filter(filter::matches);
  }

  static Optional<Subject> subjectOf(Row row) {
    return Optional.ofNullable(row.place())
        .map(Row.Place::subject)
        .or(() -> row.event().map(BirdEvent::subject));
  }
}

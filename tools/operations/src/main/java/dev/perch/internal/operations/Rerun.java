package dev.perch.internal.operations;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.Body;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.inbox.Inbox;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives imported events to the handlers as if these had never heard of their subjects, and whatever
 * the events' mode. That breaks Perch's promises, so it is for a local stack alone.
 */
final class Rerun {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int POLLS = 200;

  private final Deployment deployment;
  private final Inbox inbox;
  private final Set<String> ids = ConcurrentHashMap.newKeySet();
  private volatile boolean isWorkerAway;

  Rerun(Deployment deployment) {
    this.deployment = deployment;
    inbox = deployment.inbox();
  }

  /** The worker admits such a row to a provider in either mode. Its body stays as it is. */
  static Row ofNoMode(Row row) {
    ProviderEvent event = row.event().orElse(null);
    if (event == null) {
      return row;
    }
    ProviderEvent.Origin origin = event.origin();
    ProviderEvent plain =
        new ProviderEvent(
            event.subject(),
            event.rank(),
            event.predecessors(),
            event.facts(),
            new ProviderEvent.Origin(
                origin.id(), origin.twinKey(), origin.occasion(), null, origin.account()),
            event.delivery(),
            event.receivedAt());
    return Row.unseen(
        row.id(),
        row.source(),
        new Body(event.delivery(), () -> plain),
        row.type(),
        row.receivedAt());
  }

  /** Comes before a row is imported. A plain import may have turned it away for its mode. */
  void expect(Row row) {
    if (inbox.find(row.id()).filter(earlier -> earlier.place() == null).isPresent()) {
      inbox.delete(row.id());
    }
    ids.add(row.id());
  }

  /** Once all are counted. Returns how many are handed over. */
  int start() {
    Map<String, Row> rows = new HashMap<>();
    inbox
        .findAll(List.copyOf(ids))
        .map(this::owner)
        .filter(row -> row.event().isPresent())
        .forEach(row -> rows.put(row.id(), row));

    Map<Subject, List<Row>> byLead =
        rows.values().stream()
            .sorted(
                comparing(Row::receivedAt)
                    .thenComparing(row -> row.event().orElseThrow().occurredAt())
                    .thenComparing(Row::id))
            .collect(groupingBy(this::leadOf));
    deployment
        .platform()
        .machine()
        .forEach(byLead.keySet(), lead -> handOver(lead, requireNonNull(byLead.get(lead))));
    return rows.size();
  }

  /** The stack may have had the same event as a webhook. */
  private Row owner(Row row) {
    return deployment
        .ledger()
        .entries()
        .of(row)
        .map(Entry::ownerId)
        .flatMap(inbox::find)
        .orElse(row);
  }

  private Subject leadOf(Row row) {
    return deployment.ledger().payments().leadOf(deployment.ledger().head(row.subject())).subject();
  }

  /**
   * One at a time, so that they arrive as they first did. None is late for what handlers had
   * before, or is held for one that is not coming.
   */
  private void handOver(Subject lead, List<Row> rows) {
    Set<String> coming = new HashSet<>();
    for (Row row : rows) {
      Optional.ofNullable(row.event().orElseThrow().rank().awaitedAs()).ifPresent(coming::add);
      inbox.update(row, current -> current.done(deployment.now()));
    }
    PerHandler<Line> fresh = PerHandler.all(Line.EMPTY);
    deployment
        .ledger()
        .update(deployment.ledger().head(lead), head -> head.listing(openIn(head)).with(fresh));
    for (Row row : rows) {
      boolean mayWait = coming.containsAll(row.event().orElseThrow().predecessors());
      Instant heldFrom =
          mayWait ? deployment.now() : deployment.now().minus(deployment.settings().rules().hold());
      inbox.update(
          row,
          current ->
              current
                  .redriven(true, null, heldFrom)
                  .with(Status.NEW, deployment.now())
                  .with(PerHandler.all(Attempts.NONE)));
      deployment.queue().wake(row.id());
      awaitWorker(row.id());
    }
  }

  /** It may be paused, or stand at a breakpoint. */
  private void awaitWorker(String id) {
    for (int i = 0;
        !isWorkerAway && inbox.find(id).filter(row -> row.status() == Status.NEW).isPresent();
        i++) {
      if (i == POLLS) {
        isWorkerAway = true;
      }
      deployment.platform().sleep().accept(POLL);
    }
  }

  private Map<String, Rank> openIn(Head head) {
    Map<String, Rank> open = new HashMap<>(head.listed());
    open.keySet().removeIf(id -> inbox.find(id).filter(row -> row.status().isOpen()).isEmpty());
    return open;
  }
}

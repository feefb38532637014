package dev.perch.internal.engine.worker;

import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.inbox.Inbox;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells from a head and its rows whether a handler has one of its events now. */
public record Leases(Inbox inbox, Clock clock) {
  public boolean isWithAHandler(Head head) {
    if (head.lines()
        .values()
        .noneMatch(line -> line.lease() != null && line.lease().isLive(clock.instant()))) {
      return false;
    }
    List<Row> open = openIn(head);
    return Stream.concat(
                head.lines().own().keySet().stream(),
                open.stream().flatMap(row -> row.attempts().own().keySet().stream()))
            .anyMatch(name -> isRunning(head.lines().of(name), open, attempts -> attempts.of(name)))
        || isRunning(head.lines().shared(), owedToTheUnnamed(open), PerHandler::shared);
  }

  /**
   * The shared line may be that of a handler that a row names, and its later attempts are never
   * recorded for the others.
   */
  private static List<Row> owedToTheUnnamed(List<Row> open) {
    return open.stream().filter(row -> !row.attempts().shared().hasSucceeded()).toList();
  }

  /**
   * The rows whose attempt a crash has cut short, and that do not say so yet. Takes the names of
   * the handlers that want an event.
   */
  List<String> crashedIn(Head head, Function<ProviderEvent, List<String>> wanting) {
    if (head.lines()
        .values()
        .noneMatch(line -> line.lease() != null && !line.lease().isLive(clock.instant()))) {
      return List.of();
    }
    List<Row> open = openIn(head);
    return open.stream()
        .filter(
            row ->
                row.event().map(wanting).orElse(List.of()).stream()
                    .filter(row::isOwedTo)
                    .anyMatch(
                        name ->
                            remaining(head.lines().of(name), open, attempts -> attempts.of(name))
                                .filter(lease -> !lease.isLive(clock.instant()))
                                .map(lease -> lease.attempts().get(0))
                                .filter(
                                    next ->
                                        next.rowId().equals(row.id())
                                            && next.number() > row.attempts().of(name).count())
                                .isPresent()))
        .map(Row::id)
        .toList();
  }

  private List<Row> openIn(Head head) {
    return inbox
        .findAll(List.copyOf(head.listed().keySet()))
        .filter(row -> row.status().isOpen())
        .toList();
  }

  private boolean isRunning(
      Line line, List<Row> open, Function<PerHandler<Attempts>, Attempts> ofHandler) {
    return remaining(line, open, ofHandler)
        .filter(lease -> lease.isLive(clock.instant()))
        .isPresent();
  }

  private static Optional<Lease> remaining(
      Line line, List<Row> open, Function<PerHandler<Attempts>, Attempts> ofHandler) {
    Function<String, Optional<Row>> rowOf =
        id -> open.stream().filter(row -> row.id().equals(id)).findAny();
    return Optional.ofNullable(line.lease())
        .map(lease -> lease.remaining(id -> rowOf.apply(id).map(Row::attempts).map(ofHandler)));
  }
}

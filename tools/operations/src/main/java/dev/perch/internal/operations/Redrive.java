package dev.perch.internal.operations;

import static java.util.Comparator.comparingInt;

import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.aws.inbox.Status;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives events another go.
 *
 * @param includeDone whether handlers that have finished an event get it again
 * @param handler selects the events that this handler failed; with {@code includeDone}, it is also
 *     the only handler that gets finished ones again
 */
public record Redrive(Deployment deployment, boolean includeDone, @Nullable String handler) {

  /** An event to redrive. */
  public record Target(String id, @Nullable String type, String status) {}

  /** Each id must exist and be one that can be redriven, or nothing is selected. */
  public List<Target> select(List<String> ids) {
    List<Row> rows = ids.stream().distinct().map(deployment::row).toList();
    for (Row row : rows) {
      obstacle(row)
          .ifPresent(
              why -> {
                throw new Refusal("Event " + row.id() + " " + why);
              });
    }
    return inLifecycleOrder(rows.stream());
  }

  /**
   * With no status in the filter: dead and unreadable events, and done ones if they are included.
   */
  public List<Target> select(EventFilter filter) {
    Set<Status> statuses =
        filter.statuses().isEmpty()
            ? EnumSet.of(Status.DEAD, Status.UNREADABLE)
            : EnumSet.copyOf(filter.statuses());
    if (includeDone && filter.statuses().isEmpty()) {
      statuses.add(Status.DONE);
    }
    return inLifecycleOrder(
        new Events(deployment)
            .rows(filter.withStatuses(statuses))
            .filter(row -> obstacle(row).isEmpty())
            .filter(
                row ->
                    handler == null
                        || includeDone
                        || row.attempts().crashed()
                        || row.attempts().failed().contains(handler)));
  }

  /** Returns how many were redriven, which leaves out any that changed after they were selected. */
  public int run(List<Target> targets, double perSecond, IntConsumer progress) {
    int redriven = 0;
    Instant start = deployment.now();
    for (Target target : targets) {
      Duration early =
          Duration.between(
              deployment.now(), start.plusMillis((long) (redriven * 1000 / perSecond)));
      deployment.platform().sleep().accept(Times.max(early, Duration.ZERO));
      Row row =
          deployment
              .inbox()
              .find(target.id())
              .filter(found -> obstacle(found).isEmpty())
              .orElse(null);
      if (row != null) {
        deployment.inbox().save(row, row.redriven(includeDone, handler, deployment.now()));
        deployment.queue().wake(row.id());
        progress.accept(++redriven);
      }
    }
    return redriven;
  }

  private Optional<String> obstacle(Row row) {
    if (row.body() == null) {
      return Optional.of("has been erased.");
    }
    if (row.status() == Status.TEST
        || (row.status() == Status.DONE && CostSnapshot.TYPE.equals(row.type()))) {
      return Optional.of("is a test delivery or a cost snapshot, which no handler gets.");
    }
    return row.status() == Status.DONE && !includeDone
        ? Optional.of("is done. Add --include-done to hand it over again.")
        : Optional.empty();
  }

  /**
   * Nothing waits for a predecessor that was handled before, so the order here is the order there.
   */
  private static List<Target> inLifecycleOrder(Stream<Row> rows) {
    record Ranked(Target target, int depth, Instant time) {}
    return rows.map(
            row -> {
              Optional<BirdEvent> event = row.event();
              return new Ranked(
                  new Target(row.id(), row.type(), row.status().shown()),
                  event.map(e -> e.predecessors(Subscription.ALL).size()).orElse(0),
                  event.map(BirdEvent::occurredAt).orElse(row.receivedAt()));
            })
        .sorted(comparingInt(Ranked::depth).thenComparing(Ranked::time))
        .map(Ranked::target)
        .toList();
  }
}

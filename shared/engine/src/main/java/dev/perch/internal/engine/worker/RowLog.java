package dev.perch.internal.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.DeliveryOutcome;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.engine.Metric;
import dev.perch.internal.engine.Telemetry;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** The log lines and metrics for what the worker has done to a row or a head. */
record RowLog(Telemetry telemetry, Handlers handlers, Clock clock, Queue<Long> handoverMillis) {
  /** CloudWatch takes no more values for a metric in one line. */
  private static final int MOST_VALUES = 100;

  RowLog(Telemetry telemetry, Handlers handlers, Clock clock) {
    this(telemetry, handlers, clock, new ConcurrentLinkedQueue<>());
  }

  /** Has the metrics of all the events that are done, since they are most of a line's bytes. */
  void endBatch() {
    List<Long> times =
        Stream.generate(handoverMillis::poll)
            .takeWhile(Objects::nonNull)
            .limit(MOST_VALUES)
            .toList();
    if (!times.isEmpty()) {
      telemetry
          .line("batch")
          .metric(Metric.HANDLED, times.size())
          .metric(Metric.HANDOVER_TIME, times)
          .emit();
      endBatch();
    }
  }

  /** Counts a message when it ends. What comes late from an API says nothing about delivery now. */
  void changed(Head before, Head after, Collection<Row> rows) {
    SubjectState state = after.state();
    String channel = state.labels().channel();
    boolean failed = state.outcome() == DeliveryOutcome.FAILED;
    if (channel == null
        || before.state().outcome() != DeliveryOutcome.PENDING
        || !(failed || state.outcome() == DeliveryOutcome.DELIVERED)
        || rows.stream()
            .noneMatch(row -> row.status().isOpen() && row.source() == Source.WEBHOOK)) {
      return;
    }
    var line =
        telemetry
            .line("outcome")
            .onlyOn(channel)
            .with("messageId", after.subject().messageId())
            .metric(Metric.FAILED, failed ? 1 : 0);
    state
        .took()
        .filter(time -> !failed)
        .ifPresent(time -> line.metric(Metric.TIME_TO_DELIVER, time.toMillis()));
    line.emit();
  }

  void changed(Row before, Row after) {
    boolean told = false;
    for (String handler : handlers.names()) {
      Attempts was = before.attempts().of(handler);
      Attempts is = after.attempts().of(handler);
      boolean failed = is.hasFailed() && is.count() > was.count();
      if (failed || (is.isDead() && !was.isDead())) {
        told = true;
        telemetry
            .line(is.isDead() ? "dead" : "failed", after.id())
            .alsoFor(handler)
            .with("attempt", is.count())
            .with("crashed", is.last() == Attempts.Ending.CRASHED)
            .metric(Metric.FAILED_ATTEMPTS, failed ? 1 : 0)
            .emit();
      }
    }
    if (after.status() == Status.DONE && before.status().isOpen()) {
      telemetry
          .line("handled", after.id())
          .with("subject", requireNonNull(after.place()).subject().toString())
          .with("handlers", handlers.wanting(after.provider(), requireNonNull(after.type())))
          .emit();
      handoverMillis.add(Duration.between(after.receivedAt(), clock.instant()).toMillis());
    } else if (!told && after.status().isOpen() && after.status() != before.status()) {
      telemetry
          .line(after.status() == Status.HELD ? "held" : "queued", after.id())
          .with("until", after.dueAt())
          .emit();
    }
  }
}

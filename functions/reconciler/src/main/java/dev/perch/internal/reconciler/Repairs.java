package dev.perch.internal.reconciler;

import dev.perch.internal.aws.Metric;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Telemetry;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.reconciler.Report.Count;
import java.time.Clock;
import java.util.List;

/** Records what a check has found, and feeds what was missed through the inbox like any event. */
record Repairs(
    Run run,
    Inbox inbox,
    WakeQueue queue,
    DriftLog driftLog,
    Doubts doubts,
    Telemetry telemetry,
    Clock clock) {
  static Repairs of(Run run, Platform platform, WakeQueue queue) {
    return of(Ids.BIRD, run, platform, queue);
  }

  static Repairs of(String provider, Run run, Platform platform, WakeQueue queue) {
    Table ledger = platform.ledgerTable();
    DriftLog driftLog = new DriftLog(ledger, platform.settings().ledgerRetention());
    return new Repairs(
        run,
        platform.inbox(),
        queue,
        driftLog,
        new Doubts(run, provider, ledger, driftLog, platform.clock()),
        platform.telemetry(),
        platform.clock());
  }

  Source source() {
    return run.scope().isBackfill() ? Source.BACKFILL : Source.RECONCILER;
  }

  /** What a backfill can repair is history, and no drift. */
  void make(String messageId, List<String> differences, List<Row> rows, boolean repairable) {
    boolean isDrift = !differences.isEmpty() && !(run.scope().isBackfill() && repairable);
    run.report().add(Count.DRIFT, isDrift ? 1 : 0);
    run.report().add(Count.DRIFT_UNREPAIRABLE, repairable ? 0 : 1);
    DriftLog.Drift drift =
        new DriftLog.Drift(
            messageId,
            clock.instant(),
            differences,
            rows.stream().map(Row::id).toList(),
            repairable,
            false);
    if (!repairable) {
      doubts.keepOpen(drift);
    }
    if (run.scope().dryRun()) {
      return;
    }
    // The record and its alarm come first: once repaired, the difference cannot be found again.
    if (isDrift) {
      driftLog.add(drift);
      telemetry.line("drift").with("messageId", messageId).metric(Metric.DRIFT, 1).emit();
    }
    for (Row row : rows) {
      inbox.add(row);
      queue.wake(row.id());
      telemetry.line("recovered", row.id()).with("messageId", messageId).emit();
    }
  }
}

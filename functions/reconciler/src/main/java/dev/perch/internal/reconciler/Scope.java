package dev.perch.internal.reconciler;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one run of the {@link Check} covers.
 *
 * @param since null to go on from the cursors; otherwise everything from then until now, settled or
 *     not, leaving the cursors alone
 * @param replayWait how long to let a replay's deliveries arrive before comparing
 * @param everyTimeline see {@link dev.perch.internal.core.compare.Comparison}
 */
public record Scope(
    Task task,
    @Nullable Instant since,
    Duration replayWait,
    boolean everyTimeline,
    boolean dryRun) {

  public static final Scope SCHEDULED =
      new Scope(Task.RECONCILE, null, Duration.ZERO, false, false);

  /** A backfill only compares, and what it finds is history, not drift. */
  public enum Task {
    RECONCILE,
    BACKFILL,
    BACKFILL_WITH_HANDLERS
  }

  boolean isBackfill() {
    return task != Task.RECONCILE;
  }
}

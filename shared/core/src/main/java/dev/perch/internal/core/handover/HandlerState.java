package dev.perch.internal.core.handover;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How one handler is doing, across subjects and workers. A handler that hangs or cannot be reached
 * is rested: its events wait without being tried, but for a probe now and then, until it answers. A
 * quick failure is an answer, and concerns its event alone.
 *
 * @param failing the subjects that have had no answer since its last one
 * @param probeAt when a resting handler is next tried
 * @param slowest its longest success, if that was slow enough to be taken for a stall
 */
public record HandlerState(
    boolean paused,
    Set<String> failing,
    @Nullable Instant restingSince,
    @Nullable Instant probeAt,
    Duration slowest,
    Instant slowestAt) {

  public static final HandlerState HEALTHY =
      new HandlerState(false, Set.of(), null, null, Duration.ZERO, Instant.EPOCH);

  /** One full batch. A handler that hangs a third of the time does this once in 60,000 events. */
  private static final int FAILURES_TO_REST = 10;

  private static final Duration QUICKEST_STALL = Duration.ofSeconds(1);
  private static final Duration SLOWEST_KEPT = Duration.ofDays(1);
  private static final Duration SOONEST_PROBE = Duration.ofSeconds(5);
  private static final Duration LATEST_PROBE = Duration.ofMinutes(1);

  public boolean isResting() {
    return restingSince != null;
  }

  public boolean isProbeDue(Instant now) {
    return probeAt != null && !now.isBefore(probeAt);
  }

  /**
   * A call that has run this long counts as failing before it times out. Otherwise a handler that
   * hangs would take up every worker until its first time-outs.
   */
  public Duration stallAfter(Instant now) {
    boolean known = now.isBefore(slowestAt.plus(SLOWEST_KEPT));
    return Times.max(QUICKEST_STALL, known ? slowest.multipliedBy(2) : Duration.ZERO);
  }

  /** Only an event's first failure should be told, so that a few poisonous ones rest nobody. */
  public HandlerState failed(Set<String> subjects, Instant now) {
    if (isResting()) {
      return this;
    }
    Set<String> all = new TreeSet<>(failing);
    all.addAll(subjects);
    return all.size() < FAILURES_TO_REST
        ? new HandlerState(paused, all, null, null, slowest, slowestAt)
        : new HandlerState(paused, Set.of(), now, now.plus(SOONEST_PROBE), slowest, slowestAt);
  }

  public HandlerState succeeded(Duration took, Instant now) {
    // Learnt only from a call that came near to a stall, so that a healthy handler writes nothing.
    // Looking ahead renews the figure before it lapses.
    Duration stall = stallAfter(now.plus(SLOWEST_KEPT.dividedBy(2)));
    boolean slow = took.multipliedBy(4).compareTo(stall.multipliedBy(3)) > 0;
    return new HandlerState(
        paused, Set.of(), null, null, slow ? took : slowest, slow ? now : slowestAt);
  }

  /** Probes grow rarer as the rest goes on. */
  public HandlerState probed(Instant now) {
    Duration rested = Duration.between(requireNonNull(restingSince), now);
    Duration gap = Times.min(Times.max(rested.dividedBy(4), SOONEST_PROBE), LATEST_PROBE);
    return new HandlerState(paused, failing, restingSince, now.plus(gap), slowest, slowestAt);
  }

  /** Whoever resumes a handler has presumably mended it, so that also ends a rest. */
  public HandlerState pausing(boolean pause) {
    return new HandlerState(pause, Set.of(), null, null, slowest, slowestAt);
  }
}

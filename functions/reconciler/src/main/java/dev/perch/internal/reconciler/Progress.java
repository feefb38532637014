package dev.perch.internal.reconciler;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.bird.Bookmark;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.replay.ReplayPlanner;
import dev.perch.internal.core.replay.ReplayWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the reconciler remembers of one provider between runs. Only the holder of the run lease
 * changes it.
 */
public final class Progress {

  /**
   * How far one pass over one channel has got. Lists are newest first, so a window counts only once
   * its last page is checked; until then {@code windowEnd} and {@code page} say where to resume.
   */
  record Cursor(Instant checkedTo, @Nullable Instant windowEnd, @Nullable Bookmark page) {}

  /** When an event was last recovered in another API version than its endpoint's. */
  public record OtherVersion(ApiVersions versions, Instant recoveredAt) {}

  final Instant installedAt;
  final List<Doubts.Place> formerDoubts = new ArrayList<>();
  final Map<String, Cursor> cursors = new TreeMap<>();
  final List<ReplayWindow> replays = new ArrayList<>();
  String leaseToken = "none";
  Instant leaseUntil = Instant.EPOCH;
  Instant attemptsReadTo;
  Duration attemptsSlice = ReplayPlanner.REACH;
  @Nullable Instant quotaSpentAt;
  @Nullable Instant lastCompleteAt;
  @Nullable Instant lastWithoutKeyAt;
  @Nullable Instant probedAt;
  @Nullable Instant resumedAt;
  @Nullable OtherVersion otherVersion;
  boolean hasDoubtItems;
  boolean paused;
  boolean foundDrift;
  boolean failuresOpen;

  Progress(Instant installedAt) {
    this.installedAt = installedAt;
    attemptsReadTo = installedAt;
  }

  public Instant installedAt() {
    return installedAt;
  }

  public Optional<Instant> lastCompleteAt() {
    return Optional.ofNullable(lastCompleteAt);
  }

  public Optional<OtherVersion> otherVersion() {
    return Optional.ofNullable(otherVersion);
  }

  /** From when there has been an API key, as far as any run has seen. */
  public Instant keyedSince() {
    return requireNonNullElse(lastWithoutKeyAt, installedAt);
  }

  /** Notes whether Bird is dropping events, and so when it last stopped. */
  void notePause(boolean isPaused, Instant now) {
    resumedAt = paused && !isPaused ? now : resumedAt;
    paused = isPaused;
  }

  /** How long a complete check has been owed. None is owed while there is no API key. */
  public Duration checkAge(Instant now) {
    return Duration.between(
        Stream.of(lastCompleteAt, lastWithoutKeyAt)
            .filter(Objects::nonNull)
            .reduce(installedAt, Times::max),
        now);
  }

  /** What is left of a daily budget, which like Bird's quota runs by the UTC day. */
  public int replaysLeft(int budget, Instant now) {
    Predicate<Instant> today = time -> Times.utcDay(time).equals(Times.utcDay(now));
    if (quotaSpentAt != null && today.test(quotaSpentAt)) {
      return 0;
    }
    return (int)
        Math.max(0, budget - replays.stream().map(ReplayWindow::requestedAt).filter(today).count());
  }
}

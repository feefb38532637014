package dev.perch.internal.core.handover;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings that shape state and order.
 *
 * @param hold how long an early event waits for a predecessor that has not come
 * @param retryFor how much waiting between attempts a failing event gets before it is dead
 * @param referenceMember the member of {@code metadata} that holds the sender's own id
 */
public record Rules(
    Duration hold, Duration retryFor, Subscription subscription, String referenceMember) {
  private static final Duration FIRST_DELAY = Duration.ofSeconds(4);
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(15);

  /**
   * The wait before the next attempt, or empty when the event is dead. Each wait is about as long
   * as all before it. Only these waits use up the window, so a backlog or a stopped worker cannot.
   *
   * @param waited the sum of the waits so far
   * @param asked the least wait that the handler asked for
   * @param jitter from 0 to 1
   */
  public Optional<Duration> retryDelay(Duration waited, Duration asked, double jitter) {
    if (waited.compareTo(retryFor) >= 0) {
      return Optional.empty();
    }
    Duration full = Times.min(Times.max(waited, FIRST_DELAY), LONGEST_DELAY);
    Duration jittered = Duration.ofMillis((long) (full.toMillis() * (1 - jitter / 4)));
    return Optional.of(Times.max(jittered, Times.min(asked, retryFor)));
  }

  public Waiter waiter(String id, BirdEvent event, Instant firstSeen, @Nullable Instant retryAt) {
    return new Waiter(
        id, event.stage(), event.predecessors(subscription), firstSeen.plus(hold), retryAt);
  }
}

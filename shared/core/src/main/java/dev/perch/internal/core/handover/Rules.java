package dev.perch.internal.core.handover;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.inbox.Attempts;
import java.time.Duration;
import java.time.Instant;

/**
 * The settings that shape order and retries.
 *
 * @param hold how long an early event waits for a predecessor that has not come
 * @param retryFor how much waiting a handler's event gets before it is dead. Only the waits that
 *     are scheduled here count, so a backlog, a pause or a stopped worker uses none of it up
 */
public record Rules(Duration hold, Duration retryFor) {

  /** The longest that an event goes without a look, which is also SQS's longest delay. */
  static final Duration LONGEST_WAIT = Duration.ofMinutes(15);

  private static final Duration FIRST_WAIT = Duration.ofSeconds(4);

  // Each look at a resting handler's event costs the workers nearly as much as handling it.
  private static final Duration FIRST_REST = Duration.ofSeconds(20);

  /** Adds an attempt. Each wait is about as long as all before it; the jitter is from 0 to 1. */
  Attempts after(Attempts before, Outcome outcome, double jitter, Instant now) {
    if (outcome.ending() == Attempts.Ending.SUCCEEDED) {
      return before.succeeded();
    }
    Attempts failed = before.failed(outcome.ending(), outcome.error());
    boolean isSpent =
        before.waited().compareTo(retryFor) >= 0 && (retryFor.isZero() || wasTried(failed));
    if (outcome.retryAfter() == null || isSpent) {
      return failed.becoming(Attempts.State.DEAD);
    }
    Duration asked = Times.min(outcome.retryAfter(), retryFor);
    return failed.waiting(Times.max(wait(before.waited(), jitter / 4), asked), false, now);
  }

  /**
   * Puts an event off while its handler rests. These waits grow more slowly and are more scattered
   * than retries, so that the backlog drains soon after a recovery, and not all at once. One that
   * has yet to fail outlasts {@code RetryFor}, so that none dies untried.
   */
  Attempts rested(Attempts before, double jitter, Instant now) {
    if (wasTried(before) && !before.waited().isZero() && before.waited().compareTo(retryFor) >= 0) {
      return before.becoming(Attempts.State.DEAD);
    }
    Duration nominal = Times.max(before.waited().dividedBy(2), Times.min(FIRST_REST, retryFor));
    return before.waiting(wait(nominal, jitter / 2), true, now);
  }

  /** A first crash may have come before the handler was called. */
  private static boolean wasTried(Attempts attempts) {
    return attempts.hasFailed()
        && (attempts.count() > 1 || attempts.last() != Attempts.Ending.CRASHED);
  }

  private static Duration wait(Duration nominal, double shortenedBy) {
    Duration full = Times.min(Times.max(nominal, FIRST_WAIT), LONGEST_WAIT);
    return Duration.ofMillis((long) (full.toMillis() * (1 - shortenedBy)));
  }
}

package dev.perch.internal.engine.worker;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BiConsumer;

/**
 * What the subjects of one run of the worker share.
 *
 * @param token names its leases
 * @param notRecorded takes the id of a wake-up that must come again, and the cause
 */
record Invocation(
    String token,
    Instant deadline,
    RestingHandlers rests,
    UnseenEvents.View backlog,
    BiConsumer<String, Exception> notRecorded) {
  // Covers the difference between two workers' clocks.
  private static final Duration LEASE_MARGIN = Duration.ofSeconds(3);

  /** Its leases end only when Lambda has surely stopped it. */
  Instant leaseUntil() {
    return deadline.plus(LEASE_MARGIN);
  }
}

package dev.perch.internal.worker;

import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.core.handover.Lease;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One run of the worker: how long it has, and whether a handler has refused to stop. */
final class Invocation {
  // Covers the difference between two workers' clocks.
  private static final Duration LEASE_MARGIN = Duration.ofSeconds(3);

  private final Clock clock;
  private final Instant deadline;
  private final Set<String> adopted = ConcurrentHashMap.newKeySet();
  private volatile boolean stuck;

  Invocation(Clock clock, Duration remaining) {
    this.clock = clock;
    this.deadline = clock.instant().plus(remaining);
  }

  boolean hasLeft(Duration needed) {
    return !clock.instant().plus(needed).isAfter(deadline);
  }

  /** A lease that ends only when Lambda has surely stopped this invocation. */
  Lease leaseFor(Row row) {
    return new Lease(
        row.id(),
        UUID.randomUUID().toString(),
        deadline.plus(LEASE_MARGIN),
        row.attempts().count());
  }

  /** Takes on an event that is not in the batch. False the second time, so that no two loop. */
  boolean adopt(String id) {
    return adopted.add(id);
  }

  void markStuck() {
    stuck = true;
  }

  boolean isStuck() {
    return stuck;
  }
}

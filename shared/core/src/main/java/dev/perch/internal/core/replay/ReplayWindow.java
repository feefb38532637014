package dev.perch.internal.core.replay;

import java.time.Instant;

/** A request to replay the events with a failed attempt from one time to another, both included. */
public record ReplayWindow(Instant since, Instant until, Instant requestedAt) {

  public boolean covers(FailedDelivery delivery) {
    return delivery.failures().stream()
        .anyMatch(time -> !time.isBefore(since) && !time.isAfter(until));
  }
}

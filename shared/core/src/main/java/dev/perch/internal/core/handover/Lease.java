package dev.perch.internal.core.handover;

import java.time.Instant;

/**
 * The right to run handlers for a subject. It outlasts the invocation that took it.
 *
 * @param token tells its taker from another worker with the same event
 * @param attempts the event's count when it was taken, so that a crash is charged only once
 */
public record Lease(String eventId, String token, Instant until, int attempts) {

  public boolean isLive(Instant now) {
    return now.isBefore(until);
  }
}

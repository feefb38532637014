package dev.perch.api;

import java.time.Duration;

/** A handler's failure that says how long to wait, as a downstream's {@code Retry-After} does. */
public final class RetryLaterException extends Exception {
  private static final long serialVersionUID = 1;

  private final Duration delay;

  public RetryLaterException(String message, Duration delay) {
    super(message);
    this.delay = delay;
  }

  /** The least time before the next attempt. Perch waits no longer than its retry window. */
  public Duration delay() {
    return delay;
  }
}

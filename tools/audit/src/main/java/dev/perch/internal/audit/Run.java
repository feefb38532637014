package dev.perch.internal.audit;

import java.time.Duration;

/**
 * One call of a handler.
 *
 * @param asked the least wait that a failure asked for
 */
public record Run(
    String handler, Given given, Moment start, Moment end, Ending ending, Duration asked) {
  /** How it ended, as the handler knows. */
  public enum Ending {
    SUCCEEDED,
    FAILED,
    /** It asked never to be retried. */
    REFUSED
  }

  public boolean succeeded() {
    return ending == Ending.SUCCEEDED;
  }

  Name event() {
    return given.name();
  }

  String did(String how) {
    return handler + " got " + event() + " " + how;
  }
}

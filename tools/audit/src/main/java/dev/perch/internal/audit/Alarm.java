package dev.perch.internal.audit;

/** The metrics that call for a person, with their thresholds written out again. */
public enum Alarm {
  REFUSED("Refused", 0),
  OVERSIZED("Oversized", 0),
  OVERDUE("OverdueAge", 900),
  DEAD_EVENTS("DeadEvents", 0),
  UNREADABLE_EVENTS("UnreadableEvents", 0),
  HANDLER_DEAD("HandlerDead", 0),
  HANDLER_RESTING("HandlerResting", 0),
  HANDLER_FAILING("HandlerFailing", 9),
  HANDLER_BEHIND("HandlerOldest", 7200),
  ENDPOINT("EndpointProblems", 0),
  DRIFT("Drift", 0),
  NO_COMPLETE_CHECK("CheckAge", 10_800),
  CONSENT_UNCHECKED("ConsentOverdue", 21_600);

  final String metric;
  final long threshold;

  Alarm(String metric, long threshold) {
    this.metric = metric;
    this.threshold = threshold;
  }
}

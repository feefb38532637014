package dev.perch.internal.audit;

import java.time.Instant;

/** When something happened. A simulated clock often stands still, so each also has a serial. */
public record Moment(long serial, Instant time) implements Comparable<Moment> {
  boolean isBefore(Moment other) {
    return serial < other.serial;
  }

  @Override
  public int compareTo(Moment other) {
    return Long.compare(serial, other.serial);
  }
}

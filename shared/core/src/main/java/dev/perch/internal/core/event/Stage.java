package dev.perch.internal.core.event;

import static java.util.Comparator.comparingInt;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/**
 * An event's place in its subject's history.
 *
 * @param ranked whether it has a phase, and so a say in the status
 */
public record Stage(String type, Instant occurredAt, boolean ranked) {

  /** Carriers report in whole seconds on their own clocks, so phase outranks time. */
  public static final Comparator<Stage> PRECEDENCE =
      comparingInt(Stage::phase).thenComparing(Stage::occurredAt).thenComparingInt(Stage::position);

  public Optional<String> status() {
    return ranked ? Optional.ofNullable(Catalog.step(type).status()) : Optional.empty();
  }

  public int phase() {
    return Catalog.step(type).phase();
  }

  public int position() {
    return Catalog.position(type);
  }

  /** By precedence where both have a phase, else by time. */
  public boolean outranks(Stage other) {
    return (ranked && other.ranked)
        ? PRECEDENCE.compare(this, other) > 0
        : occurredAt.isAfter(other.occurredAt);
  }
}

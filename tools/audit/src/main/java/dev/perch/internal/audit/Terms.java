package dev.perch.internal.audit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Predicate;

/**
 * What a stack was set up to do, and how much leeway its surroundings call for.
 *
 * @param handlers by name, each with the types that it wants
 * @param deadlines by the type that starts each
 * @param margin the most that two clocks are apart, and an index is behind
 * @param slack the most that a step takes when nothing befalls it
 */
public record Terms(
    Duration hold,
    Duration retryFor,
    Duration ledgerRetention,
    SortedMap<String, Predicate<String>> handlers,
    Map<String, Duration> deadlines,
    Duration margin,
    Duration slack) {

  /** The tag of the only messages that have a deadline. */
  public static final String FLOW = "receipt";

  /**
   * How soon after its arrival an event may die. A rest counts its whole wait, even if cut short.
   */
  Duration shortestLife() {
    return retryFor.minus(Patience.LONGEST_WAIT).minus(margin);
  }

  boolean wants(String handler, String type) {
    return requireNonNull(handlers.get(handler)).test(type);
  }
}

package dev.perch.internal.simulator;

import java.time.Duration;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** What is going wrong at the moment. */
final class Faults {
  volatile double duplicateRate;
  volatile double delayedShare = 1;
  volatile Duration maxDelay = Duration.ZERO;
  volatile boolean receiverDown;
  volatile boolean oldPaging;
  volatile Predicate<String> throttled = request -> false;
  volatile ToIntFunction<String> refusal = request -> 0;
  volatile BinaryOperator<String> distorted = (request, body) -> body;

  // These test events rather than facts, so that no body is rendered until a fault asks for one.
  volatile Predicate<Event> dropped = event -> false;
  volatile Predicate<Event> failing = event -> false;
}

package dev.perch.internal.simulator;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** A sender of webhooks that knows its own truth. It sends nothing until its caller asks. */
public interface SimulatedProvider {
  /** As in {@code perch.yaml}. */
  String name();

  /** Whether an id is that of one of its messages or other subjects. */
  boolean knows(String id);

  /** The events of one so far, delivered or not, in the order in which they happened. */
  List<Fact> facts(String id);

  /** How many events its stories have, those still to come included. */
  int events();

  Optional<Instant> nextDue();

  /** The attempts that are due, in shuffled order. Run each once, at any time and on any thread. */
  List<Runnable> takeDue();

  /** Delivers a share of events twice, and delays a share of first attempts by up to a time. */
  void disorder(double duplicateRate, double delayedShare, Duration maxDelay);

  default void disorder(double duplicateRate, Duration maxDelay) {
    disorder(duplicateRate, 1, maxDelay);
  }

  /** While down, attempts fail as connection errors and no request is made. */
  void receiverDown(boolean down);

  /** Attempts at matching events fail in the same way. */
  void failAlways(Predicate<Fact> which);

  /** Tells of each request that reaches a receiver, and whether it was acknowledged. */
  void onDelivery(BiConsumer<Fact, Boolean> observer);

  /** Posts webhooks that a receiver must refuse, in each way in turn, and returns its answers. */
  List<Integer> forge(int count);
}

package dev.perch.internal.rig;

import dev.perch.internal.core.Times;
import dev.perch.internal.ports.Machine;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/**
 * Real threads, with pauses that are noted and cut short, and a stopwatch that can be put forward.
 */
public final class HurriedMachine implements Machine {
  /** Long enough for another thread to get on. */
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(20);

  private final Queue<Duration> pauses = new ConcurrentLinkedQueue<>();
  private final AtomicLong skipped = new AtomicLong();

  /** As they were asked for, oldest first. */
  public List<Duration> pauses() {
    return List.copyOf(pauses);
  }

  public void skip(Duration time) {
    skipped.addAndGet(time.toNanos());
  }

  @Override
  public <T> Future<T> start(Callable<T> work) {
    return REAL.start(work);
  }

  @Override
  public Semaphore semaphore(int permits) {
    return REAL.semaphore(permits);
  }

  @Override
  public void pause(Duration time) {
    pauses.add(time);
    REAL.pause(Times.min(time, LONGEST_PAUSE));
  }

  @Override
  public long nanoTime() {
    return REAL.nanoTime() + skipped.get();
  }

  @Override
  public RandomGenerator dice() {
    return ThreadLocalRandom.current();
  }
}

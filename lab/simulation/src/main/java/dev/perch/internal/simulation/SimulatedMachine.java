package dev.perch.internal.simulation;

import dev.perch.internal.ports.Machine;
import dev.perch.internal.simulation.Scheduler.Strand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A {@link Machine} whose threads take turns, and whose dice and waits all come from one seed. */
final class SimulatedMachine implements Machine {
  /** A thread that becomes able to run does so within this time, which decides who goes first. */
  private static final int JITTER_NANOS = 200_000;

  private final Scheduler scheduler;
  private final RandomGenerator dice;
  private final double interleaving;

  SimulatedMachine(Scheduler scheduler, RandomGenerator dice, double interleaving) {
    this.interleaving = interleaving;
    this.scheduler = scheduler;
    this.dice = dice;
  }

  @Override
  public <T> Future<T> start(Callable<T> work) {
    return new Task<>(work);
  }

  @Override
  public Semaphore semaphore(int permits) {
    return new Permits(permits);
  }

  @Override
  public void pause(Duration time) {
    try {
      new Waiters().await(() -> false, time.toNanos(), true);
    } catch (InterruptedException e) {
      throw Machine.interrupted(e);
    }
  }

  @Override
  public long nanoTime() {
    return scheduler.nanos();
  }

  @Override
  public RandomGenerator dice() {
    return dice;
  }

  /** Calls that may be made at once may also happen to come one after another. */
  @Override
  public <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    return items.size() > SIDE_BY_SIDE * 4 || dice.nextDouble() < interleaving
        ? Machine.super.map(items, work)
        : items.stream().map(work).toList();
  }

  /**
   * The time of a call, which notices no interruption. The dice say whether others run meanwhile.
   */
  void travel(Duration most) {
    long nanos =
        dice.nextDouble() < interleaving ? dice.nextLong(most.toNanos() / 10, most.toNanos()) : 0;
    for (long end = nanoTime() + nanos; nanoTime() < end; ) {
      scheduler.await(end - nanoTime());
    }
  }

  private long jitter() {
    return dice.nextInt(JITTER_NANOS);
  }

  /** Those who wait for one thing. */
  private final class Waiters {
    private final List<Strand> strands = new ArrayList<>(2);

    /** Returns whether it came to be so in time. */
    boolean await(BooleanSupplier isSo, long nanos, boolean isInterruptible)
        throws InterruptedException {
      Strand self = scheduler.current();
      long end = nanos == Scheduler.FOREVER ? nanos : nanoTime() + nanos;
      while (true) {
        self.isInterrupted |= Thread.interrupted();
        if (isInterruptible && self.isInterrupted) {
          self.isInterrupted = false;
          throw new InterruptedException();
        }
        if (isSo.getAsBoolean() || nanoTime() >= end) {
          return isSo.getAsBoolean();
        }
        strands.add(self);
        scheduler.await(end == Scheduler.FOREVER ? end : end - nanoTime());
        strands.remove(self);
      }
    }

    void wakeAll() {
      strands.forEach(strand -> scheduler.wake(strand, jitter()));
    }
  }

  private final class Task<T> implements Future<T> {
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final Waiters waiters = new Waiters();
    private final Strand strand;

    Task(Callable<T> work) {
      strand =
          scheduler.start(
              jitter(),
              () -> {
                try {
                  if (!isDone()) {
                    outcome.complete(work.call());
                  }
                } catch (Exception e) {
                  outcome.completeExceptionally(e);
                }
                waiters.wakeAll();
              });
    }

    @Override
    public boolean cancel(boolean interrupt) {
      if (isDone()) {
        return false;
      }
      outcome.cancel(false);
      waiters.wakeAll();
      if (interrupt) {
        strand.isInterrupted = true;
        scheduler.wake(strand, jitter());
      }
      return true;
    }

    @Override
    public boolean isCancelled() {
      return outcome.isCancelled();
    }

    @Override
    public boolean isDone() {
      return outcome.isDone();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
      waiters.await(this::isDone, Scheduler.FOREVER, true);
      return outcome.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException, TimeoutException {
      if (!waiters.await(this::isDone, unit.toNanos(timeout), true)) {
        throw new TimeoutException();
      }
      return outcome.get();
    }
  }

  @SuppressWarnings("serial")
  private final class Permits extends Semaphore {
    private final Waiters waiters = new Waiters();

    Permits(int permits) {
      super(permits);
    }

    @Override
    public void acquire() throws InterruptedException {
      var unused = tryAcquire(Scheduler.FOREVER, TimeUnit.NANOSECONDS);
    }

    @Override
    public void acquireUninterruptibly() {
      try {
        var unused = waiters.await(this::hasAny, Scheduler.FOREVER, false) && tryAcquire();
      } catch (InterruptedException never) {
        throw new AssertionError(never);
      }
    }

    @Override
    public boolean tryAcquire(long timeout, TimeUnit unit) throws InterruptedException {
      return waiters.await(this::hasAny, unit.toNanos(timeout), true) && tryAcquire();
    }

    @Override
    public void release() {
      super.release();
      waiters.wakeAll();
    }

    private boolean hasAny() {
      return availablePermits() > 0;
    }
  }
}

package dev.perch.internal.ports;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.random.RandomGenerator;

/** The JVM itself. */
final class RealMachine implements Machine {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "perch");
            thread.setDaemon(true);
            return thread;
          });

  @Override
  public <T> Future<T> start(Callable<T> work) {
    return threads.submit(work);
  }

  @Override
  public Semaphore semaphore(int permits) {
    return new Semaphore(permits);
  }

  @Override
  public void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw Machine.interrupted(e);
    }
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  /** Any other generator's seed would be the same in every restored snapshot. */
  @Override
  public RandomGenerator dice() {
    return new SecureRandom();
  }
}

package dev.perch.internal.ports;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Lets one thread at a time do work that makes calls or waits. A turn cannot be taken within one.
 */
public final class Turns {
  private final Semaphore turn;

  public Turns(Machine machine) {
    turn = machine.semaphore(1);
  }

  public <T> T get(Supplier<T> work) {
    turn.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      turn.release();
    }
  }

  public void run(Runnable work) {
    var unused =
        get(
            () -> {
              work.run();
              return true;
            });
  }
}

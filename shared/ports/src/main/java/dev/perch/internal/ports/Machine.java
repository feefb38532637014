package dev.perch.internal.ports;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * This process's threads, stopwatch and dice. Code that takes them only from here can be run in an
 * order that a seed decides. It must not make a call or wait while it holds a monitor: see {@link
 * Turns}.
 */
public interface Machine {
  @SuppressWarnings("ClassInitializationDeadlock") // Nothing else can name that class.
  Machine REAL = new RealMachine();

  /** How many calls {@link #map} makes at once. */
  int SIDE_BY_SIDE = 16;

  /** Starts work on a thread of its own, which does not keep the JVM alive. */
  <T> Future<T> start(Callable<T> work);

  /** Only its methods for one permit may be used. */
  Semaphore semaphore(int permits);

  /** Waits for another thread or process to get on, so moving a clock is no substitute. */
  void pause(Duration time);

  long nanoTime();

  RandomGenerator dice();

  default Future<Boolean> run(Runnable work) {
    return start(Executors.callable(work, true));
  }

  /** Makes many calls at once. The results are in the items' order. A failure ends the rest. */
  default <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    if (items.size() <= 1) {
      return items.stream().map(work).toList();
    }
    List<T> all = List.copyOf(items);
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(all.size());
    AtomicInteger next = new AtomicInteger();
    Runnable taker =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < all.size(); i = next.getAndIncrement()) {
              results.set(i, work.apply(all.get(i)));
            }
          } finally {
            next.set(all.size());
          }
        };
    List<Future<Boolean>> threads =
        Stream.generate(() -> run(taker)).limit(Math.min(SIDE_BY_SIDE, all.size())).toList();
    try {
      threads.forEach(Machine::join);
    } finally {
      threads.forEach(thread -> thread.cancel(true));
    }
    return IntStream.range(0, all.size()).mapToObj(results::get).toList();
  }

  default <T> void forEach(Collection<T> items, Consumer<T> work) {
    var unused =
        map(
            items,
            item -> {
              work.accept(item);
              return true;
            });
  }

  /** Waits for work that was started, and throws what it threw. */
  static <T> T join(Future<T> work) {
    try {
      return work.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error fatal) {
        throw fatal;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** For a caller that cannot pass an interruption on. The thread stays interrupted. */
  static IllegalStateException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new IllegalStateException("interrupted", e);
  }
}

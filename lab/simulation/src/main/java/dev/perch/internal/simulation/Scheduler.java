package dev.perch.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.ports.Machine;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs many threads one at a time, on a clock that moves only when all of them wait. A thread runs
 * until it waits, and then hands over to the one that is due first, so the same waits give the same
 * order on any machine.
 */
final class Scheduler {
  /** Of real time, for one thread to hand over. Only a monitor or an endless loop takes as long. */
  private static final Duration LONGEST_TURN = Duration.ofMinutes(2);

  /** A wait with no time of its own. */
  static final long FOREVER = Long.MAX_VALUE;

  /** Unwinds the threads that are left at the end. */
  private static final class Over extends Error {
    private static final long serialVersionUID = 1;
  }

  /** One piece of work, from its start to its end. It gets a thread when its first turn comes. */
  static final class Strand {
    private final Runnable work;
    private @Nullable Carrier carrier;
    private @Nullable Turn next;
    boolean isInterrupted;

    private Strand(Runnable work) {
      this.work = work;
    }
  }

  private record Turn(long nanos, long serial, Strand strand) implements Comparable<Turn> {
    @Override
    public int compareTo(Turn other) {
      return nanos != other.nanos
          ? Long.compare(nanos, other.nanos)
          : Long.compare(serial, other.serial);
    }
  }

  private final NavigableSet<Turn> turns = new TreeSet<>();
  private final Deque<Carrier> idle = new ArrayDeque<>();
  private final List<Carrier> carriers = new ArrayList<>();
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private volatile @Nullable Strand running;
  private volatile long nanos;
  private volatile long serials;

  /** Runs work and all that it starts, until it ends or any of them throws. */
  <T> T run(Supplier<T> main) {
    CompletableFuture<T> result = new CompletableFuture<>();
    start(
        0,
        () -> {
          result.complete(main.get());
          over.complete(true);
          throw new Over();
        });
    hand(next());
    try {
      for (long seen = -1; seen != serials; ) {
        seen = serials;
        try {
          over.get(LONGEST_TURN.toSeconds(), TimeUnit.SECONDS);
          return result.join();
        } catch (TimeoutException stillRunning) {
          // It goes on for as long as threads take turns.
        }
      }
      IllegalStateException stuck = new IllegalStateException("a thread never handed over");
      stuck.setStackTrace(requireNonNull(current().carrier).getStackTrace());
      throw stuck;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      throw Machine.interrupted(e);
    } finally {
      over.complete(true);
      carriers.forEach(LockSupport::unpark);
    }
  }

  long nanos() {
    return nanos;
  }

  Strand current() {
    return requireNonNull(running);
  }

  Strand start(long delay, Runnable work) {
    Strand strand = new Strand(work);
    wake(strand, delay);
    return strand;
  }

  /** Gives a strand its next turn after a delay, in place of any that it was to have. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the running thread writes.
  void wake(Strand strand, long delay) {
    if (over.isDone()) {
      throw new Over();
    }
    if (strand.next != null) {
      turns.remove(strand.next);
    }
    strand.next = new Turn(nanos + Math.max(0, delay), serials++, strand);
    turns.add(strand.next);
  }

  /** Lets the others run, for a time or until this strand is woken. */
  void await(long delay) {
    if (over.isDone()) {
      throw new Over();
    }
    Strand self = current();
    self.isInterrupted |= Thread.interrupted();
    if (delay != FOREVER) {
      wake(self, delay);
    }
    Strand next = next();
    if (next != self) {
      hand(next);
      requireNonNull(self.carrier).awaitTurn();
    }
  }

  private Strand next() {
    Turn turn = turns.pollFirst();
    if (turn == null) {
      over.completeExceptionally(new IllegalStateException("every thread waits for another"));
      throw new Over();
    }
    nanos = turn.nanos();
    turn.strand().next = null;
    return turn.strand();
  }

  private void hand(Strand next) {
    Carrier carrier = next.carrier != null ? next.carrier : idle.pollFirst();
    if (carrier == null) {
      carrier = new Carrier();
      carriers.add(carrier);
      carrier.start();
    }
    next.carrier = carrier;
    running = next;
    carrier.hasTurn = true;
    if (carrier != Thread.currentThread()) {
      LockSupport.unpark(carrier);
    }
  }

  /** A thread, which takes up one strand after another. */
  private final class Carrier extends Thread {
    volatile boolean hasTurn;

    Carrier() {
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        awaitTurn();
        while (true) {
          current().work.run();
          var unused = Thread.interrupted();
          if (over.isDone()) {
            return;
          }
          idle.addFirst(this);
          hand(next());
          awaitTurn();
        }
      } catch (Over ended) {
        // Nothing is left to do.
      } catch (RuntimeException | Error e) {
        over.completeExceptionally(e);
      }
    }

    void awaitTurn() {
      while (!hasTurn) {
        if (over.isDone()) {
          throw new Over();
        }
        LockSupport.park();
      }
      hasTurn = false;
    }
  }
}

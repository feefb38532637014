package dev.perch.internal.simulation;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Does something each time that it is due, on a thread of its own, without polling. */
final class Reminder {
  private final Scheduler scheduler;
  private final Clock clock;
  private final Supplier<Optional<Instant>> due;
  private final Runnable work;
  private Scheduler.@Nullable Strand waiting;
  private Instant setFor = Instant.MAX;

  Reminder(Scheduler scheduler, Clock clock, Supplier<Optional<Instant>> due, Runnable work) {
    this.scheduler = scheduler;
    this.clock = clock;
    this.due = due;
    this.work = work;
  }

  /** Call it whenever the time may have come forward. */
  void set() {
    Instant next = due.get().orElse(Instant.MAX);
    if (next.isBefore(setFor)) {
      setFor = next;
      long delay = Duration.between(clock.instant(), next).toNanos();
      if (waiting == null) {
        waiting = scheduler.start(delay, this::ring);
      } else {
        scheduler.wake(waiting, delay);
      }
    }
  }

  private void ring() {
    waiting = null;
    setFor = Instant.MAX;
    if (due.get().filter(at -> !at.isAfter(clock.instant())).isPresent()) {
      work.run();
    }
    set();
  }
}

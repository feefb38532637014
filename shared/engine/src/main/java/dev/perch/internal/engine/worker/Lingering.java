package dev.perch.internal.engine.worker;

import dev.perch.internal.core.handover.Handover;
import dev.perch.internal.ports.Machine;
import java.time.Duration;

/**
 * Waits, in real time, for another worker that has the subject, and only while that one gets on.
 */
final class Lingering {
  private static final Duration LONGEST = Duration.ofSeconds(10);
  private static final Duration LONGEST_WITHOUT_NEWS = Duration.ofMillis(300);

  private final Machine machine;
  private final long begunAt;
  private Duration withoutNews = Duration.ZERO;

  Lingering(Machine machine) {
    this.machine = machine;
    begunAt = machine.nanoTime();
  }

  /** Whether the rest of the batch can still wait for this subject. */
  boolean hasTime() {
    return machine.nanoTime() - begunAt < LONGEST.toNanos();
  }

  boolean isPatient() {
    return hasTime() && withoutNews.compareTo(LONGEST_WITHOUT_NEWS) < 0;
  }

  /** Waits a moment for each event that the head lists, and reads the subject again. */
  void watch(SubjectRows subject) {
    long before = subject.versions();
    Duration pause =
        Duration.ofMillis(machine.dice().nextLong(15, 45))
            .multipliedBy(Math.min(1 + subject.head().listed().size(), Handover.MOST_LEASED));
    machine.pause(pause);
    subject.readAll();
    withoutNews = subject.versions() == before ? withoutNews.plus(pause) : Duration.ZERO;
  }
}

package dev.perch.internal.audit;

import java.time.Clock;
import java.time.Instant;

/** A time during which something was amiss on purpose. It lasts until it is ended. */
public final class Spell {
  /** What a spell is about if no handler can get on. Another names one handler. */
  public static final String EVERYONE = "*";

  final String about;
  final Instant from;
  volatile Instant until = Instant.MAX;
  private final Clock clock;

  Spell(String about, Clock clock) {
    this.about = about;
    this.clock = clock;
    from = clock.instant();
  }

  public void end() {
    until = clock.instant();
  }

  boolean covers(Instant time) {
    return !time.isBefore(from) && !time.isAfter(until);
  }
}

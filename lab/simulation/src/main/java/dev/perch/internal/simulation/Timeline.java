package dev.perch.internal.simulation;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The scheduler's time as a date, in whole milliseconds. */
final class Timeline extends Clock {
  private final Scheduler scheduler;
  private final long startMillis;

  Timeline(Scheduler scheduler, Instant start) {
    this.scheduler = scheduler;
    startMillis = start.toEpochMilli();
  }

  @Override
  public long millis() {
    return startMillis + scheduler.nanos() / 1_000_000;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException("the simulation is in UTC");
  }
}

package dev.perch.internal.storm;

import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.ServiceException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Breaks a share of the calls that functions make, in each of the ways that they can break. */
final class Faults {
  private static final int SLOWEST_MILLIS = 3000;

  private enum Kind {
    FAILED,
    FAILED_AFTER_TAKING_EFFECT,
    /** Its answer was lost, and the SDK tried again. */
    MADE_TWICE,
    SLOW,
    /** It was given up on, and was still on its way. */
    FAILED_BEFORE_TAKING_EFFECT
  }

  private final AtomicLong injected = new AtomicLong();
  private final AtomicLong kills = new AtomicLong();
  private final Plan.Weather weather;
  private final List<Kind> kinds;
  private final Machine machine;
  private final Random dice;
  private volatile boolean isOn;

  Faults(Plan plan, Machine machine) {
    weather = plan.weather();
    kinds =
        List.copyOf(
            weather.hasSlowCalls()
                ? EnumSet.allOf(Kind.class)
                : EnumSet.range(Kind.FAILED, Kind.MADE_TWICE));
    this.machine = machine;
    dice = new Random(~plan.seed());
  }

  void turn(boolean on) {
    isOn = on;
  }

  <T> T make(Tap.Call call, Supplier<T> send, Invocation invocation) {
    if (call.writes() && killsNow()) {
      if (dice.nextBoolean()) {
        var unused = send.get();
      }
      invocation.kill();
      invocation.requireAlive();
    }
    if (!strikes(weather.failedCalls())) {
      return send.get();
    }
    Kind kind = kinds.get(dice.nextInt(kinds.size()));
    Duration delay = Duration.ofMillis(dice.nextInt(SLOWEST_MILLIS));
    switch (kind) {
      case FAILED -> {}
      case FAILED_AFTER_TAKING_EFFECT, MADE_TWICE -> {
        var unused = send.get();
      }
      case SLOW -> {
        invocation.delayed("had a slow call");
        machine.pause(delay);
      }
      case FAILED_BEFORE_TAKING_EFFECT -> {
        var unused =
            machine.start(
                () -> {
                  machine.pause(delay);
                  return send.get();
                });
      }
    }
    if (kind == Kind.MADE_TWICE || kind == Kind.SLOW) {
      return send.get();
    }
    throw new ServiceException(ServiceException.Kind.UNREACHED, kind.name(), null);
  }

  boolean losesAMessage() {
    return strikes(weather.failedCalls() / 4);
  }

  boolean killsNow() {
    boolean strikes = strikes(weather.kills());
    kills.addAndGet(strikes ? 1 : 0);
    return strikes;
  }

  /** Counts one that was injected elsewhere. */
  void count() {
    injected.incrementAndGet();
  }

  long injected() {
    return injected.get();
  }

  long kills() {
    return kills.get();
  }

  private boolean strikes(double share) {
    boolean strikes = isOn && share > 0 && dice.nextDouble() < share;
    injected.addAndGet(strikes ? 1 : 0);
    return strikes;
  }
}

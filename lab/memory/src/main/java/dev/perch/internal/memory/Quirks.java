package dev.perch.internal.memory;

import dev.perch.internal.ports.ServiceException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** What AWS documents that it may do, and the local servers never do. At first, each is off. */
public final class Quirks {
  /** DynamoDB deletes an expired item within a few days. */
  static final Duration LATEST_EXPIRY = Duration.ofDays(2);

  /** One such thing. */
  public enum Quirk {
    /** A write reaches an index up to {@link Quirks#lag} late. */
    STALE_INDEX,
    /** A call fails, and has no effect. */
    THROTTLING,
    /** A batch is carried out in part. */
    UNPROCESSED_KEYS,
    /** A page or a receive has less than it could. */
    SHORT_PAGES,
    /** An expired item stays for up to two days. */
    LATE_EXPIRY,
    DOUBLED_MESSAGES,
    /** A message comes up to {@link Quirks#lag} late, and so out of order. */
    LATE_MESSAGES
  }

  private final Map<Quirk, Double> rates = new EnumMap<>(Quirk.class);
  private final RandomGenerator dice;
  private Duration lag = Duration.ofSeconds(1);
  private long struck;

  public Quirks(RandomGenerator dice) {
    this.dice = dice;
  }

  /** Sets the share of its chances that a quirk takes. */
  public synchronized Quirks set(Quirk quirk, double rate) {
    rates.put(quirk, rate);
    return this;
  }

  public synchronized Quirks lag(Duration longest) {
    lag = longest;
    return this;
  }

  /** How often any has happened. */
  public synchronized long struck() {
    return struck;
  }

  synchronized boolean strikes(Quirk quirk) {
    double rate = rates.getOrDefault(quirk, 0.0);
    boolean strikes = rate > 0 && dice.nextDouble() < rate;
    struck += strikes ? 1 : 0;
    return strikes;
  }

  void mayThrottle() {
    if (strikes(Quirk.THROTTLING)) {
      throw new ServiceException(
          ServiceException.Kind.BUSY, "Throughput exceeds the capacity.", null);
    }
  }

  /** Zero unless the quirk strikes. */
  synchronized Duration lateness(Quirk quirk) {
    Duration longest = quirk == Quirk.LATE_EXPIRY ? LATEST_EXPIRY : lag;
    return strikes(quirk)
        ? Duration.ofMillis(dice.nextLong(longest.toMillis()) + 1)
        : Duration.ZERO;
  }

  /** All of so many, unless the quirk strikes, and then at least one. */
  synchronized int share(Quirk quirk, int all) {
    return all > 1 && strikes(quirk) ? dice.nextInt(1, all) : all;
  }
}

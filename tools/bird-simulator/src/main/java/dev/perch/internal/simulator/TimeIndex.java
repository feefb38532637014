package dev.perch.internal.simulator;

import java.time.Instant;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Rows in time order. A key is the millisecond plus a serial number, so it also makes a cursor. */
final class TimeIndex<T> {
  private static final int SERIAL_BITS = 20;
  private static final Instant HORIZON = Instant.parse("2200-01-01T00:00:00Z");

  private final NavigableMap<Long, T> rows = new ConcurrentSkipListMap<>();

  synchronized void add(Instant time, T row) {
    long first = key(time);
    Long last = rows.lowerKey(first + (1 << SERIAL_BITS));
    rows.put(last == null || last < first ? first : last + 1, row);
  }

  /** A live view, oldest first, that includes {@code from} and excludes {@code to}. */
  NavigableMap<Long, T> between(Instant from, Instant to) {
    return rows.subMap(key(from), true, Math.max(key(from), key(to)), false);
  }

  void forgetBefore(Instant time) {
    rows.headMap(key(time)).clear();
  }

  private static long key(Instant time) {
    Instant bounded =
        time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time.isAfter(HORIZON) ? HORIZON : time;
    return bounded.plusNanos(999_999).toEpochMilli() << SERIAL_BITS;
  }
}

package dev.perch.internal.core.inbox;

import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.provider.Provider;
import java.time.Instant;

/** A test event that Perch sends to its own worker, to see it come through. It runs no handler. */
public final class Probe {
  /** How a probe's error starts if the worker got no answer from a service. */
  public static final String UNREACHED = "It got no answer";

  private static final String PREFIX = "perch:probe:";
  private static final String BODY = "{\"type\":\"perch.probe\",\"test\":true}";

  private Probe() {}

  public static String id(String name) {
    return PREFIX + name;
  }

  public static boolean is(String rowId) {
    return rowId.startsWith(PREFIX);
  }

  public static Row row(Provider bird, String id, Instant now) {
    // A test event arrives finished. Redriving it leaves that to the worker.
    return Row.arriving(bird, id, Source.RECONCILER, Delivery.of(BODY), now)
        .redriven(false, null, now);
  }
}

package dev.perch.internal.simulator;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks what a replay sends again, and keeps the organization's daily quota. */
final class Replays {
  private static final int PER_DAY = 20;
  private static final int MOST_EVENTS = 10_000;
  private static final Duration DEFAULT_WINDOW = Duration.ofHours(24);

  private final Dispatcher dispatcher;
  private final List<Replay> accepted = new ArrayList<>();
  private final Map<Instant, Integer> usedByDay = new HashMap<>();

  Replays(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  synchronized void request(
      Endpoint endpoint, @Nullable Instant since, @Nullable Instant until, Instant now) {
    if (usedByDay.merge(now.truncatedTo(ChronoUnit.DAYS), 1, Integer::sum) > PER_DAY) {
      throw new ApiError(
          429, "E99999", "WebhookReplayQuotaExceeded", "Today's replays are used up.");
    }
    Instant from = since == null ? now.minus(DEFAULT_WINDOW) : since;
    Instant to = (until == null ? now : until).plusNanos(1);
    Collection<Event> matched =
        endpoint.paused() ? List.of() : undelivered(endpoint.attempts(from, to, now).values());
    matched.stream().limit(MOST_EVENTS).forEach(event -> dispatcher.redeliver(endpoint, event));
    accepted.add(new Replay(since, until, now, matched.size()));
  }

  /** A success outside the window does not count, so repeating an old window sends it all again. */
  private static Collection<Event> undelivered(Collection<Endpoint.Attempt> window) {
    Map<Long, Event> events = new LinkedHashMap<>();
    window.forEach(attempt -> events.putIfAbsent(attempt.event().key(), attempt.event()));
    window.stream()
        .filter(attempt -> attempt.reply().acknowledged())
        .forEach(attempt -> events.remove(attempt.event().key()));
    return events.values();
  }

  synchronized void spendQuota(Instant now) {
    usedByDay.put(now.truncatedTo(ChronoUnit.DAYS), PER_DAY);
  }

  synchronized List<Replay> accepted() {
    return List.copyOf(accepted);
  }
}

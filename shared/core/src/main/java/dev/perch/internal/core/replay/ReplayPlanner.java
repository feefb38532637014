package dev.perch.internal.core.replay;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.perch.internal.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chooses which windows to ask Bird to replay. An organization gets only 20 requests a day. */
public final class ReplayPlanner {
  /** Bird replays this many events of a window, and drops the rest without a word. */
  public static final int MOST_EVENTS = 10_000;

  /** How long Bird keeps attempts, and so how far back a replay reaches. */
  public static final Duration REACH = Duration.ofDays(3);

  private static final int MOST_REPLAYS = 2;
  private static final Duration TO_TAKE_EFFECT = Duration.ofHours(1);

  /** What is to be done about one event. */
  public enum Standing {
    /** A later attempt succeeded. */
    DELIVERED,
    /** Bird's own retries may yet succeed. */
    RETRYING,
    /** A replay was requested, and no attempt has come of it so far. */
    AWAITED,
    DUE,
    /** It has had its replays, or is out of reach. */
    GIVEN_UP
  }

  private record Failure(Instant at, String eventId) {}

  private final List<ReplayWindow> past;
  private final Instant now;
  private final Duration quietFor;

  /** An event is due once it has gone {@code quietFor} without an attempt. */
  public ReplayPlanner(List<ReplayWindow> past, Instant now, Duration quietFor) {
    this.past = List.copyOf(past);
    this.now = now;
    this.quietFor = quietFor;
  }

  public Standing standing(FailedDelivery delivery) {
    if (delivery.delivered()) {
      return Standing.DELIVERED;
    }
    Instant last = delivery.lastFailure();
    List<Instant> replays =
        past.stream()
            .filter(window -> window.covers(delivery))
            .map(ReplayWindow::requestedAt)
            .toList();
    if (replays.stream()
        .anyMatch(at -> !at.isBefore(last) && now.isBefore(at.plus(TO_TAKE_EFFECT)))) {
      return Standing.AWAITED;
    }
    if (replays.size() >= MOST_REPLAYS || last.isBefore(now.minus(REACH))) {
      return Standing.GIVEN_UP;
    }
    return last.plus(quietFor).isAfter(now) ? Standing.RETRYING : Standing.DUE;
  }

  /**
   * The fewest windows, oldest first, that hold the last failure of each wanted event that is due.
   * Every event with a failure in a window counts towards its cap, wanted or not: Bird skips a
   * delivered one only if the success is in the window too.
   */
  public List<ReplayWindow> plan(Collection<FailedDelivery> all, Predicate<FailedDelivery> wanted) {
    NavigableMap<Instant, List<String>> failures =
        all.stream()
            .flatMap(event -> event.failures().stream().map(at -> new Failure(at, event.eventId())))
            .collect(
                groupingBy(
                    Failure::at,
                    TreeMap::new,
                    Collectors.mapping(Failure::eventId, Collectors.toList())));
    List<FailedDelivery> uncovered =
        all.stream()
            .filter(wanted.and(event -> standing(event) == Standing.DUE))
            .sorted(comparing(FailedDelivery::lastFailure))
            .toList();
    List<ReplayWindow> windows = new ArrayList<>();
    while (!uncovered.isEmpty()) {
      Instant since = uncovered.get(0).lastFailure();
      Instant furthest = furthestUnderCap(failures.tailMap(since, true));
      Instant until =
          uncovered.stream()
              .map(FailedDelivery::lastFailure)
              .takeWhile(last -> !last.isAfter(furthest))
              .reduce(since, Times::max);
      ReplayWindow window = new ReplayWindow(since, until, now);
      windows.add(window);
      uncovered = uncovered.stream().filter(event -> !window.covers(event)).toList();
    }
    return windows;
  }

  /** One instant cannot be split, so the first is taken even if it alone is over the cap. */
  private static Instant furthestUnderCap(NavigableMap<Instant, List<String>> failures) {
    Set<String> events = new HashSet<>();
    Instant furthest = failures.firstKey();
    for (var atOneTime : failures.entrySet()) {
      events.addAll(atOneTime.getValue());
      if (events.size() > MOST_EVENTS) {
        break;
      }
      furthest = atOneTime.getKey();
    }
    return furthest;
  }
}

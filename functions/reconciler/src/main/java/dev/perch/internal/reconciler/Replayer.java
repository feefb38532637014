package dev.perch.internal.reconciler;

import dev.perch.internal.bird.BirdException;
import dev.perch.internal.bird.Webhooks;
import dev.perch.internal.bird.Webhooks.Endpoint;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.replay.FailedDelivery;
import dev.perch.internal.core.replay.ReplayPlanner;
import dev.perch.internal.core.replay.ReplayPlanner.Standing;
import dev.perch.internal.core.replay.ReplayWindow;
import dev.perch.internal.reconciler.Report.Count;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows Bird's attempts log, and asks for replays of what Bird's own retries did not deliver. */
final class Replayer {
  private static final Duration QUIET_FOR = Duration.ofHours(1);
  private static final int MOST_IN_A_SLICE = 10_000;
  private static final Duration SHORTEST_SLICE = Duration.ofSeconds(1);
  // An attempt is logged as pending until it has succeeded or failed.
  private static final Duration IN_FLIGHT = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofSeconds(5);

  private final Run run;
  private final Webhooks webhooks;
  private final Endpoint endpoint;
  private final FailureLog log;
  private final int budget;
  private final Clock clock;
  private final Map<String, FailedDelivery> failures;
  private Instant readTo = Instant.EPOCH;
  private boolean ranOutOfTime;

  Replayer(Run run, Webhooks webhooks, Endpoint endpoint, FailureLog log, int budget, Clock clock) {
    this.run = run;
    this.webhooks = webhooks;
    this.endpoint = endpoint;
    this.log = log;
    this.budget = budget;
    this.clock = clock;
    failures = log.since(reach());
    run.progress()
        .replays
        .removeIf(window -> window.requestedAt().isBefore(reach().minus(ReplayPlanner.REACH)));
  }

  boolean knowsOfFailures() {
    ReplayPlanner planner = planner();
    return failures.values().stream().map(planner::standing).anyMatch(Replayer::isOpen);
  }

  boolean ranOutOfTime() {
    return ranOutOfTime;
  }

  /** Requests nothing unless the log has been read to its end by a time. */
  void replay(Instant stopBy) {
    Instant since = run.scope().since();
    Progress progress = run.progress();
    if (since != null) {
      readFrom(Times.max(since, reach()));
    } else {
      readTo = Stream.of(reach(), endpoint.createdAt()).reduce(progress.attemptsReadTo, Times::max);
      Instant end = clock.instant().minus(IN_FLIGHT);
      while (readTo.isBefore(end)) {
        ranOutOfTime = clock.instant().isAfter(stopBy);
        if (ranOutOfTime) {
          return;
        }
        progress.attemptsSlice = readSlice(progress.attemptsSlice, end);
        progress.attemptsReadTo = readTo;
        run.save().run();
      }
    }
    request(planner().plan(failures.values(), this::isInScope));
    tally();
    Instant waitUntil = clock.instant().plus(run.scope().replayWait());
    while (isAwaitingReplay() && clock.instant().isBefore(waitUntil)) {
      run.say()
          .accept(
              "Waiting for Bird to redeliver "
                  + run.report().count(Count.FAILURES_OPEN)
                  + " events");
      run.pace().pause(POLL);
      confirm();
    }
  }

  /** A 202 proves nothing; only later attempts do. A scheduled run leaves them to the next. */
  void confirm() {
    if (run.scope().since() != null && isAwaitingReplay()) {
      readFrom(readTo.minus(IN_FLIGHT));
      tally();
    }
  }

  private boolean isAwaitingReplay() {
    return !run.scope().dryRun()
        && run.report().count(Count.REPLAYS_REQUESTED) > 0
        && run.report().count(Count.FAILURES_OPEN) > 0;
  }

  private void readFrom(Instant start) {
    Instant end = clock.instant().plusMillis(1);
    readTo = start;
    for (Duration slice = ReplayPlanner.REACH; readTo.isBefore(end); ) {
      slice = readSlice(slice, end);
    }
  }

  /**
   * Reads on from {@code readTo}, and returns how long the next slice should be. A slice counts
   * whole or not at all, because a success is listed before its failures. One that proves too
   * crowded for a run's calls or memory is dropped, to be read again in shorter pieces.
   */
  private Duration readSlice(Duration length, Instant end) {
    run.say().accept("Reading Bird's attempts log from " + readTo);
    Instant to = Times.min(readTo.plus(length), end);
    Duration actual = Duration.between(readTo, to);
    int most = actual.compareTo(SHORTEST_SLICE) > 0 ? MOST_IN_A_SLICE : Integer.MAX_VALUE;
    List<Webhooks.DeliveryAttempt> attempts = webhooks.attempts(endpoint.id(), readTo, to, most);
    if (attempts.size() > most) {
      return Times.max(actual.dividedBy(8).truncatedTo(ChronoUnit.SECONDS), SHORTEST_SLICE);
    }
    note(attempts);
    readTo = to;
    return attempts.size() < MOST_IN_A_SLICE / 4
        ? Times.min(length.multipliedBy(2), ReplayPlanner.REACH)
        : length;
  }

  private void note(List<Webhooks.DeliveryAttempt> attempts) {
    Map<String, FailedDelivery> seen = new HashMap<>();
    Set<String> delivered = new HashSet<>();
    for (Webhooks.DeliveryAttempt attempt : attempts) {
      String id = Keys.bounded(attempt.eventId());
      if (attempt.status().equals("delivered")) {
        delivered.add(id);
      } else if (attempt.status().equals("failed")) {
        seen.merge(id, new FailedDelivery(id, List.of(attempt.at()), false), FailedDelivery::merge);
      }
    }
    failures.values().stream()
        .filter(known -> delivered.contains(known.eventId()))
        .forEach(known -> seen.putIfAbsent(known.eventId(), known));
    for (FailedDelivery news : seen.values()) {
      FailedDelivery known = failures.get(news.eventId());
      FailedDelivery merged = known == null ? news : known.merge(news);
      merged = delivered.contains(news.eventId()) ? merged.confirmed() : merged;
      if (!merged.equals(known) && !run.scope().dryRun()) {
        run.pace().checkpoint();
        log.save(merged);
      }
      failures.put(merged.eventId(), merged);
    }
  }

  private void request(List<ReplayWindow> windows) {
    Optional<String> obstacle = windows.isEmpty() ? Optional.empty() : obstacle();
    if (obstacle.isPresent()) {
      run.report().notes.add("No replay was requested: " + obstacle.get() + ".");
      return;
    }
    for (ReplayWindow window : windows) {
      if (replaysLeft() == 0) {
        run.report().notes.add("No replays are left until the next UTC day.");
        return;
      }
      // Counted before it is asked for: after a crash, one replay too few is the smaller harm.
      run.progress().replays.add(window);
      run.save().run();
      try {
        if (!run.scope().dryRun()) {
          run.say().accept("Replaying failures from " + window.since() + " to " + window.until());
          webhooks.replay(endpoint.id(), window);
        }
        run.report().add(Count.REPLAYS_REQUESTED, 1);
      } catch (BirdException e) {
        if (e.status() / 100 == 4) {
          run.progress().replays.remove(window);
        }
        if (!e.isReplayQuota()) {
          throw e;
        }
        run.progress().quotaSpentAt = clock.instant();
        run.report().notes.add("The organization's replay quota is spent until the next UTC day.");
        return;
      }
    }
  }

  /** Each of these would waste a request. */
  private Optional<String> obstacle() {
    if (endpoint.isPaused()) {
      return Optional.of("the endpoint is paused");
    }
    if (run.scope().dryRun() || replaysLeft() == 0) {
      return Optional.empty();
    }
    Webhooks.Tested test = webhooks.test(endpoint.id());
    return test.delivered()
        ? Optional.empty()
        : Optional.of("a test delivery failed, as " + test.describe());
  }

  private void tally() {
    ReplayPlanner planner = planner();
    List<Standing> standings =
        failures.values().stream().filter(this::isInScope).map(planner::standing).toList();
    run.report()
        .set(Count.FAILURES_DELIVERED, Collections.frequency(standings, Standing.DELIVERED));
    run.report().set(Count.FAILURES_GIVEN_UP, Collections.frequency(standings, Standing.GIVEN_UP));
    run.report()
        .set(Count.FAILURES_OPEN, (int) standings.stream().filter(Replayer::isOpen).count());
    run.report().set(Count.REPLAYS_LEFT, replaysLeft());
  }

  private static boolean isOpen(Standing standing) {
    return standing != Standing.DELIVERED && standing != Standing.GIVEN_UP;
  }

  private boolean isInScope(FailedDelivery delivery) {
    return run.scope().since() == null || !delivery.lastFailure().isBefore(run.scope().since());
  }

  private ReplayPlanner planner() {
    return new ReplayPlanner(
        run.progress().replays,
        clock.instant(),
        run.scope().since() == null ? QUIET_FOR : Duration.ZERO);
  }

  private int replaysLeft() {
    return run.progress().replaysLeft(budget, clock.instant());
  }

  private Instant reach() {
    return clock.instant().minus(ReplayPlanner.REACH);
  }
}

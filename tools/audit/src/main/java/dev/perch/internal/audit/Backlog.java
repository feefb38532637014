package dev.perch.internal.audit;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** How long each event waited for its handlers. */
record Backlog(List<Wait> waits) {
  /** From its arrival until the first of its handlers had it, and until the last was done. */
  record Wait(Instant arrived, Instant first, Instant last) {}

  static Backlog of(Diary diary, Terms terms) {
    return new Backlog(
        diary.messageIds().stream()
            .flatMap(id -> waitsOn(diary.page(id), terms.shortestLife()))
            .toList());
  }

  /** How many events had arrived by a time, and had been with no handler. */
  long sizeAt(Instant time) {
    return waits.stream()
        .filter(wait -> wait.arrived().isBefore(time) && !wait.first().isBefore(time))
        .count();
  }

  /** Whether some handler was owed an event all the time between two times. */
  boolean wasOwed(Instant from, Instant to) {
    return waits.stream()
        .anyMatch(wait -> wait.arrived().isBefore(from) && !wait.last().isBefore(to));
  }

  private static Stream<Wait> waitsOn(Page page, Duration life) {
    return page.runs.stream()
        .sorted(comparing(Run::start))
        .collect(groupingBy(Run::event))
        .entrySet()
        .stream()
        .flatMap(
            event ->
                page.arrived(event.getKey()).stream()
                    .map(at -> waitOf(at, event.getValue(), life)));
  }

  private static Wait waitOf(Moment arrived, List<Run> runs, Duration life) {
    Instant first = runs.get(0).start().time();
    Instant last =
        runs.stream().collect(groupingBy(Run::handler)).values().stream()
            .map(tries -> owedUntil(tries, arrived.time().plus(life)))
            .reduce(first, Patience::max);
    return new Wait(arrived.time(), first, last);
  }

  /** One handler's last call that cannot be a redrive, before which the event was dead. */
  private static Instant owedUntil(List<Run> tries, Instant mayBeDead) {
    Instant last = tries.get(0).start().time();
    for (Run run : tries) {
      if (run.start().time().isBefore(mayBeDead)) {
        last = run.start().time();
      }
      if (run.ending() == Run.Ending.REFUSED) {
        break;
      }
    }
    return last;
  }
}

package dev.perch.internal.audit;

import static java.util.Comparator.naturalOrder;

import dev.perch.internal.audit.Diary.Moment;
import dev.perch.internal.audit.Diary.Name;
import dev.perch.internal.audit.Diary.Run;
import dev.perch.internal.simulator.Fact;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Judges one handler's runs for one message. It works out the order, {@code late}, {@code missing}
 * and {@code attempt} that each should have had from what arrived and when.
 */
final class HandlerAudit {
  /** More than the functions' clocks are apart in a storm. */
  private static final Duration SKEW = Duration.ofSeconds(5);

  private final List<Fact> facts;
  private final List<Name> happened;
  private final Diary.Page page;
  private final Duration hold;
  private final List<Finding> findings = new ArrayList<>();

  private HandlerAudit(List<Fact> facts, Diary.Page page, Duration hold) {
    this.facts = facts;
    this.page = page;
    this.hold = hold;
    happened = facts.stream().map(Name::of).toList();
  }

  /** Takes the facts in the order in which they happened, and the runs as they began. */
  static List<Finding> of(List<Fact> facts, List<Run> runs, Diary.Page page, Duration hold) {
    HandlerAudit audit = new HandlerAudit(facts, page, hold);
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      audit.check(
          run,
          runs.subList(0, i).stream()
              .filter(other -> other.event().subject().equals(run.event().subject()))
              .toList());
    }
    return audit.findings;
  }

  /**
   * Only the check that no event comes again without a cause. Takes a test of whether a run's
   * record may have been lost.
   */
  static List<Finding> repeats(List<Run> runs, Predicate<Run> forgotten) {
    Map<Name, Run> last = new HashMap<>();
    List<Finding> findings = new ArrayList<>();
    for (Run run : runs) {
      Run before = last.put(run.event(), run);
      if (before != null
          && before.succeeded()
          && !before.invocation().hadTrouble()
          && !forgotten.test(before)) {
        findings.add(Finding.wrong(5, say(run, "again, though the stack had its outcome")));
      }
    }
    return findings;
  }

  private void check(Run run, List<Run> earlier) {
    if (page.mayHaveArrived(run.event()).isEmpty() || !happened.contains(run.event())) {
      findings.add(Finding.wrong(1, say(run, "which was never sent")));
      return;
    }
    Fact fact = facts.get(happened.indexOf(run.event()));
    if (run.source().equals("webhook")
        ? run.body() != fact.body().hashCode()
        : !page.rebuilt.containsKey(run.event())) {
      findings.add(Finding.wrong(5, say(run, "with a body or a source that it did not have")));
    }
    if (earlier.stream().anyMatch(other -> run.start().isBefore(other.end()))) {
      findings.add(Finding.misordered(5, say(run, "while it still ran for that subject")));
    }
    checkRepeat(run, fact, earlier);
    checkOrder(run, earlier);
    checkOldestFirst(run, earlier);
    checkLate(run, earlier);
  }

  private void checkRepeat(Run run, Fact fact, List<Run> earlier) {
    List<Run> tries = earlier.stream().filter(other -> other.event().equals(run.event())).toList();
    int lastAttempt = 0;
    if (!tries.isEmpty()) {
      Run last = tries.get(tries.size() - 1);
      lastAttempt = last.attempt();
      if (last.succeeded() && !last.invocation().mayHaveForgotten(fact.webhookId(), last.key())) {
        findings.add(
            Finding.wrong(
                5,
                say(
                    run,
                    "again, with no failure or crash before it"
                        + last.invocation().otherFailures())));
      }
    }
    // A crash is an attempt even if it came just before the handler was called.
    long most = tries.size() + 1 + page.troublesBefore(run.start());
    if (run.attempt() <= lastAttempt || run.attempt() > most) {
      String claim = "as attempt " + run.attempt() + ", after " + tries.size() + " of its own";
      findings.add(Finding.wrong(8, say(run, claim)));
    }
  }

  private void checkOrder(Run run, List<Run> earlier) {
    List<String> before = Lifecycles.before(run.event().type());
    List<String> lacking =
        before.stream().filter(type -> ofType(type, earlier).noneMatch(Run::succeeded)).toList();
    if (!lacking.equals(run.missing())) {
      findings.add(
          Finding.misordered(6, say(run, "with missing " + run.missing() + ", not " + lacking)));
    }
    lacking.stream()
        .filter(type -> ofType(type, earlier).findAny().isPresent())
        .forEach(
            type ->
                findings.add(Finding.misordered(6, say(run, "while " + type + " was retried"))));
    String predecessor = before.isEmpty() ? "" : before.get(before.size() - 1);
    if (!lacking.contains(predecessor)) {
      return;
    }
    Instant holdEnd = earliestHoldStart(run.event()).plus(hold).minus(SKEW);
    if (run.start().time().isBefore(holdEnd)) {
      findings.add(Finding.misordered(6, say(run, "before " + predecessor + ", without a hold")));
    } else if (ofSubject(run.event())
        .filter(event -> event.type().equals(predecessor))
        .flatMap(event -> page.arrived(event).stream())
        .anyMatch(arrival -> arrival.time().isBefore(holdEnd))) {
      findings.add(
          Finding.misordered(6, say(run, "before " + predecessor + ", which had come in time")));
    }
  }

  /** When a hold runs out, it also ends those of the events that it waits for. */
  private Instant earliestHoldStart(Name event) {
    return ofSubject(event)
        .filter(
            other -> other.equals(event) || Lifecycles.before(other.type()).contains(event.type()))
        .flatMap(other -> page.mayHaveArrived(other).stream())
        .map(Moment::time)
        .min(naturalOrder())
        .orElseThrow();
  }

  /** An older event that the handler has been tried with is surely stored, and so goes first. */
  private void checkOldestFirst(Run run, List<Run> earlier) {
    earlier.stream()
        .map(Run::event)
        .distinct()
        .filter(other -> happened.indexOf(other) < happened.indexOf(run.event()))
        .filter(other -> Lifecycles.compete(run.event().type(), other.type()))
        .filter(
            other ->
                earlier.stream()
                    .noneMatch(tried -> tried.event().equals(other) && tried.succeeded()))
        .forEach(
            other -> findings.add(Finding.misordered(6, say(run, "ahead of the older " + other))));
  }

  private void checkLate(Run run, List<Run> earlier) {
    List<Name> rivals =
        ofSubject(run.event())
            .filter(other -> happened.indexOf(other) > happened.indexOf(run.event()))
            .filter(other -> Lifecycles.compete(other.type(), run.event().type()))
            .toList();
    boolean overtaken = earlier.stream().anyMatch(other -> rivals.contains(other.event()));
    // After a crash Perch cannot know whether a handler had begun, and must assume that it had.
    boolean doubtful =
        page.troublesBefore(run.start()) > 0
            && rivals.stream()
                .flatMap(rival -> page.mayHaveArrived(rival).stream())
                .anyMatch(arrival -> arrival.isBefore(run.start()));
    if (overtaken && !run.late()) {
      findings.add(Finding.misordered(6, say(run, "after a newer event, and not flagged late")));
    } else if (run.late() && !overtaken && !doubtful) {
      findings.add(Finding.misordered(6, say(run, "flagged late, though nothing overtook it")));
    }
  }

  private Stream<Name> ofSubject(Name event) {
    return happened.stream().filter(other -> other.subject().equals(event.subject()));
  }

  private static Stream<Run> ofType(String type, List<Run> runs) {
    return runs.stream().filter(run -> run.event().type().equals(type));
  }

  private static String say(Run run, String how) {
    return run.handler() + " got " + run.event() + " " + how;
  }
}

package dev.perch.internal.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One run, with what the audit works out about its place among a handler's runs for its subject or
 * payment.
 *
 * @param earlier those that began before it
 * @param linked its subject, and the objects that surely share its line by now
 */
record Turn(Case of, Run run, Happening event, List<Run> earlier, Set<String> linked) {
  /** A handler's runs for a message, but for any of an event that never happened. */
  static List<Turn> all(Case of, String handler) {
    List<Turn> turns = new ArrayList<>();
    Map<String, List<Run>> bySubject = new HashMap<>();
    for (Run run : of.runs(handler)) {
      List<Run> earlier =
          bySubject.computeIfAbsent(
              of.payment().isPresent() ? of.id() : run.given().subject(),
              first -> new ArrayList<>());
      String subject = run.given().subject();
      Set<String> linked =
          of.payment().isEmpty()
              ? Set.of(subject)
              : of.linkedTo(subject, other -> !run.start().isBefore(other.start())).objects();
      of.find(run.event())
          .ifPresent(event -> turns.add(new Turn(of, run, event, List.copyOf(earlier), linked)));
      earlier.add(run);
    }
    return turns;
  }

  Instant time() {
    return run.start().time();
  }

  Stream<Happening> ofSubject() {
    return of.of(event.name().subject());
  }

  /** Those of the events that surely share its line which end a wait for a type. */
  Stream<Happening> ofType(String type) {
    return perhapsOfType(type).filter(each -> linked.contains(each.subject()));
  }

  /** The same, of all that may share it. */
  Stream<Happening> perhapsOfType(String type) {
    return perhapsInLine().filter(each -> each.awaitedAs().equals(type));
  }

  Stream<Happening> perhapsInLine() {
    return of.payment().isPresent() ? of.happened().stream() : ofSubject();
  }

  Stream<Run> earlierInLine() {
    return earlier.stream().filter(other -> linked.contains(other.given().subject()));
  }

  boolean wants(String type) {
    return of.terms().wants(run.handler(), type);
  }

  List<Run> triesOf(Happening other) {
    return earlier.stream().filter(each -> each.event().equals(other.name())).toList();
  }

  /** The handler's latest run for this event before this one. */
  Optional<Run> lastTry() {
    return triesOf(event).stream().reduce((older, newer) -> newer);
  }

  /** Whether the worker may have failed to record each of an event's successes. */
  boolean isForgotten(Happening other) {
    return triesOf(other).stream().filter(Run::succeeded).allMatch(of.page()::mayHaveForgotten);
  }

  boolean wasGiven(Happening other) {
    return !triesOf(other).isEmpty();
  }

  boolean isDone(Happening other) {
    return triesOf(other).stream().anyMatch(Run::succeeded);
  }

  /** A success that was forgotten is no success to Perch, which may then give the event up. */
  boolean mayBeDead(Happening other) {
    List<Run> tries = triesOf(other);
    boolean hasFailed = !tries.isEmpty() || of.page().failuresBefore(run.start()) > 0;
    boolean isOld =
        of.page()
            .mayHaveArrived(other.name())
            .filter(at -> !at.time().plus(of.terms().shortestLife()).isAfter(time()))
            .isPresent();
    return tries.stream().anyMatch(each -> each.ending() == Run.Ending.REFUSED)
        || (hasFailed && isOld);
  }
}

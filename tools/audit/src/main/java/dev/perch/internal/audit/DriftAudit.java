package dev.perch.internal.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Judges what the checks against a provider repaired, and the alarms (P7, P11).
 *
 * @param misbooked the payments that a handler's books are wrong about
 */
record DriftAudit(Cases cases, Set<String> misbooked, Diary diary, Terms terms) {
  /** Sooner than any check calls a webhook missed. */
  private static final Duration ON_TIME = Duration.ofMinutes(9);

  void checkAlarms(Consumer<Finding> found) {
    Patience patience = Patience.of(diary, terms);
    Predicate<Alarms.Raised> mayDrift =
        drift ->
            cases.erased.contains(drift.messageId())
                || cases
                    .of(drift.messageId(), patience)
                    .filter(
                        of ->
                            drift.handler().isEmpty()
                                ? of.changedSilently() || wasMissed(of)
                                : misbooked.contains(of.id())
                                    || mayHaveADeadEvent(of, drift.handler()))
                    .isPresent();
    diary
        .alarms()
        .findings(
            each ->
                each.alarm() == Alarm.DRIFT
                    ? mayDrift.test(each)
                    : wasBehind(each, patience.backlog()))
        .forEach(found);
    for (String id : misbooked) {
      if (diary
          .alarms()
          .raised(Alarm.DRIFT)
          .noneMatch(drift -> drift.messageId().equals(id) && !drift.handler().isEmpty())) {
        found.accept(
            Finding.wrong(
                Alarms.PROMISE,
                "books that were wrong by a cent about " + id + " raised no alarm"));
      }
    }
  }

  void checkRepairs(Case of, Consumer<Finding> found) {
    for (Page.Write write : of.page().rebuilt().toList()) {
      if (of.page()
          .acknowledged(write.event())
          .filter(at -> of.patience().seenBy(at.time()).isBefore(write.since().time()))
          .isPresent()) {
        found.accept(
            Finding.wrong(7, "Compare rebuilt " + write.event() + ", which was delivered"));
      }
      Stream<Alarms.Raised> drift = diary.alarms().raised(Alarm.DRIFT);
      boolean isDrift =
          of.provider().equals("bird")
              || (of.changedSilently()
                  && write.event().isOfARecord()
                  && of.page().troubles.isEmpty());
      if (isDrift
          && drift.noneMatch(
              each ->
                  of.happened().stream()
                      .anyMatch(own -> own.fact().messageId().equals(each.messageId())))) {
        String text = "Compare rebuilt " + write.event() + ", and raised no alarm";
        found.accept(Finding.wrong(Alarms.PROMISE, text));
      }
    }
  }

  /** What a handler could not do is rightly missing from its books. */
  private static boolean mayHaveADeadEvent(Case of, String handler) {
    return Turn.all(of, handler).stream()
        .anyMatch(turn -> turn.run().given().attempt() > 2 && turn.mayBeDead(turn.event()));
  }

  private static boolean wasMissed(Case of) {
    return of.happened().stream()
        .filter(each -> !each.name().isOfARecord())
        .anyMatch(
            each ->
                of.page().deliveries.stream()
                    .noneMatch(
                        sent ->
                            sent.acknowledged()
                                && sent.fact().webhookId().equals(each.fact().webhookId())
                                && sent.at().time().isBefore(each.fact().time().plus(ON_TIME))));
  }

  /** After an outage or a restore, a handler can truly be owed an event for hours. */
  private boolean wasBehind(Alarms.Raised raised, Backlog backlog) {
    Instant since = raised.at().minusSeconds(raised.alarm().threshold).plus(terms.margin());
    return raised.alarm() == Alarm.HANDLER_BEHIND && backlog.wasOwed(since, raised.at());
  }
}

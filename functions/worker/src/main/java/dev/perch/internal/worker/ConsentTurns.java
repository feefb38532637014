package dev.perch.internal.worker;

import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.consent.Question;
import dev.perch.internal.core.consent.Rivals;
import dev.perch.internal.core.consent.Statements;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.people.ConsentReader;
import dev.perch.internal.people.Person;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps one person's consent events in step, though each record is a subject of its own.
 *
 * <p>An event is recorded and then looks for its rivals' leases; a rival takes its lease and then
 * reads the records. So either the event waits until that call is over, or the rival knows of it,
 * and is {@code late} if it should be.
 */
record ConsentTurns(
    ConsentReader consent, Inbox inbox, Ledger ledger, WakeQueue queue, Clock clock) {
  private static final Duration POLL = Duration.ofSeconds(1);

  /**
   * Whether a row has to wait, in which case it is woken again. Call it once its record is stored.
   */
  boolean postpone(Row row) {
    boolean waits =
        !row.isSilent()
            && Statements.of(row)
                .filter(
                    own ->
                        recordsBeside(own).stream()
                            .anyMatch(
                                other -> !other.id().equals(own.id()) && isWithAHandler(other)))
                .isPresent();
    if (waits) {
      queue.wakeAt(row.id(), clock.instant().plus(POLL));
    }
    return waits;
  }

  boolean isOverruled(Row row, Predicate<String> wants) {
    return Statements.of(row)
        .filter(
            own ->
                new Rivals(
                        recordsBeside(own),
                        Person::isSameSender,
                        this::isHandedOver,
                        consent.checkedAt(new Question(own.channel().orElse(null), true, null)))
                    .overrule(row, wants))
        .isPresent();
  }

  private List<ConsentRecord> recordsBeside(ConsentRecord own) {
    return consent.records(Person.at(own.address().orElseThrow()));
  }

  private boolean isWithAHandler(ConsentRecord record) {
    Head head = ledger.head(Subject.of(record.id()));
    List<Row> open =
        inbox
            .findAll(List.copyOf(head.listed().keySet()))
            .filter(row -> row.status().isOpen())
            .toList();
    return Stream.concat(
                head.lines().own().keySet().stream(),
                open.stream().flatMap(row -> row.attempts().own().keySet().stream()))
            .anyMatch(name -> isRunning(head.lines().of(name), open, attempts -> attempts.of(name)))
        || isRunning(head.lines().shared(), open, PerHandler::shared);
  }

  private boolean isRunning(
      Line line, List<Row> open, Function<PerHandler<Attempts>, Attempts> ofHandler) {
    Lease lease = line.lease();
    return lease != null
        && lease.isLive(clock.instant())
        && lease.remaining(
                id ->
                    open.stream()
                        .filter(row -> row.id().equals(id))
                        .findAny()
                        .map(Row::attempts)
                        .map(ofHandler))
            != null;
  }

  private boolean isHandedOver(ConsentRecord record) {
    return ledger.reader().message(record.id()).timeline().stream()
        .flatMap(entry -> Stream.ofNullable(entry.ownerId()))
        // Only a finished row expires.
        .anyMatch(id -> inbox.find(id).map(row -> row.mostAttempts() > 0).orElse(true));
  }
}

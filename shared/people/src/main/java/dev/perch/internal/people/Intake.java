package dev.perch.internal.people;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.aws.table.Item;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.consent.Statements;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.state.Entry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Takes in the opt-outs of events that were counted before the stack kept consent. It scans the
 * ledger once, in steps.
 */
public record Intake(Table table, Ledger ledger, Inbox inbox, People people, Platform platform) {
  public static Intake of(Platform platform, DynamoDbClient dynamoDb) {
    Table table = platform.ledgerTable(dynamoDb);
    return new Intake(
        table,
        platform.ledger(dynamoDb),
        platform.inbox(dynamoDb),
        People.of(platform, table),
        platform);
  }

  /** Goes on for about this long, and returns whether it is done. Two at once do no harm. */
  public boolean advance(ConsentChecks known, Instant now, Duration time) {
    PersonKeys.takeOver(
        table, platform.settings().text(People.KEY_ARN), platform.aws().secretsManager());
    if (known.takenIn()) {
      return true;
    }
    // An application can ask nothing until the ledger says where the key is.
    var unused = people.consent().keys().confirm();
    Clock clock = platform.clock();
    Instant end = clock.instant().plus(time);
    Instant startedAt = requireNonNullElse(known.startedAt(), now);
    Item reached = known.takenInTo();
    do {
      Table.Page<Entry> page = ledger.reader().scanEntries(Statements.TYPES, reached);
      takeIn(page.items().stream());
      reached = page.next();
      ConsentChecks.noteIntake(table, startedAt, reached);
    } while (reached != null && clock.instant().isBefore(end));
    return reached == null;
  }

  /** For a subject that is about to lose its address, and that the scan may not have reached. */
  public void takeIn(Subject subject) {
    takeIn(
        ledger.reader().message(subject.messageId()).timeline().stream()
            .filter(entry -> entry.subject().equals(subject)));
  }

  private void takeIn(Stream<Entry> entries) {
    people
        .consent()
        .add(
            entries
                .filter(
                    entry ->
                        Ids.isBirds(entry.subject().messageId())
                            && Statements.TYPES.contains(entry.type()))
                .flatMap(entry -> recordOf(entry).stream())
                .toList());
  }

  private Optional<ConsentRecord> recordOf(Entry entry) {
    return inbox
        .findAll(entry.rowIds())
        .flatMap(row -> Statements.of(row).stream())
        .reduce(ConsentRecord::merge)
        .or(
            () ->
                Optional.ofNullable(ledger.head(entry.subject()).state().labels().address())
                    .flatMap(address -> Statements.of(entry, address)));
  }
}

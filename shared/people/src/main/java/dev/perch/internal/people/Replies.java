package dev.perch.internal.people;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.perch.internal.aws.ledger.ConsentFormat;
import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.core.consent.ConsentList;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The people whose records the next check reads again, because they wrote in while they were opted
 * out. Any reply may be a START: Bird's keywords vary by country and workspace, and it sends no
 * webhook when one ends a block.
 */
public record Replies(ConsentLedger consent, Clock clock) {
  private static final Set<String> TYPES = Set.of("sms.received", "whatsapp.received");
  private static final String AT = "at";

  /** Bird may send a reply's webhook before it acts on the keyword. */
  private static final Duration TIME_TO_ACT = Duration.ofMinutes(2);

  /** A STOP's webhook that took longer may have been overtaken by its START's. */
  private static final Duration PROMPT = Duration.ofSeconds(30);

  /** For a stack that has no API key, and so no check. */
  private static final Duration KEPT = Duration.ofDays(2);

  /** One person's reply. */
  public record Reply(String hash, Instant at) {}

  void note(Row row, ProviderEvent event, ConsentReader reader) {
    boolean mayBeOvertaken =
        event.type().equals("sms_suppression.created")
            && row.source() == Source.WEBHOOK
            && row.receivedAt().isAfter(event.occurredAt().plus(PROMPT));
    if (row.isSilent() || !(TYPES.contains(event.type()) || mayBeOvertaken)) {
      return;
    }
    event
        .address()
        .map(Person::at)
        .filter(person -> reader.records(person).stream().anyMatch(Replies::blocks))
        .ifPresent(
            person -> {
              Reply reply = new Reply(consent.keys().hash(person.address()), clock.instant());
              consent
                  .ledger()
                  .put(
                      key(reply).millis(AT, reply.at()).expiresAt(reply.at().plus(KEPT)),
                      new Expression());
            });
  }

  /** Oldest first. They are fetched as the stream is read. */
  public Stream<Reply> all() {
    return consent
        .ledger()
        .query(new Expression().whereEqual(partition()))
        .map(item -> new Reply(item.text(LedgerKeys.SORT).split("#", 2)[1], item.time(AT)));
  }

  /** Where the records are that keep a reply's person from being messaged, by list. */
  public Map<ConsentList, List<ConsentLedger.Located>> blocksOf(Reply reply) {
    Dossier own = Dossier.of(consent.ledger(), Stream.of(reply.hash()));
    return Stream.of(own, Dossier.of(consent.ledger(), Traces.linkedHashes(own)))
        .flatMap(dossier -> dossier.under(ConsentFormat.PREFIX))
        .filter(item -> blocks(ConsentFormat.read(item)))
        .collect(
            groupingBy(
                item -> requireNonNull(ConsentFormat.read(item).list()),
                mapping(ConsentLedger.Located::of, toList())));
  }

  /**
   * Its person's records were read at a time. If that was too soon, the next check reads them too.
   */
  public void checked(Reply reply, Instant at) {
    if (at.isAfter(reply.at().plus(TIME_TO_ACT))) {
      consent.ledger().delete(key(reply));
    }
  }

  private static boolean blocks(ConsentRecord record) {
    return record.isInForce() && record.latest().standing().denies();
  }

  private static Item key(Reply reply) {
    return partition().text(LedgerKeys.SORT, reply.at().toEpochMilli() + "#" + reply.hash());
  }

  private static Item partition() {
    return LedgerKeys.ownPartition("replied");
  }
}

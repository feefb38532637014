package dev.perch.internal.operations;

import dev.perch.internal.aws.ledger.LedgerReader;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Subject;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds messages by key or index, never by a scan. */
public final class MessageLookup {
  private static final int RECENT_DAYS = 31;

  private final Deployment deployment;
  private final LedgerReader ledger;

  public MessageLookup(Deployment deployment) {
    this.deployment = deployment;
    ledger = deployment.ledger().reader();
  }

  public Optional<MessageView> byId(String id) {
    // Bird's ids are lower case, however a ticket or a spreadsheet has spelt them.
    return Stream.of(id.strip(), id.strip().toLowerCase(Locale.ROOT))
        .distinct()
        .map(ledger::message)
        .filter(message -> !message.isEmpty())
        .findFirst()
        .map(MessageView::of);
  }

  /** Newest first. */
  public List<MessageView> byReference(String reference, int limit) {
    return views(ledger.byReference(reference), limit);
  }

  /** Newest first. */
  public List<MessageView> byAddress(String address, int limit) {
    return views(ledger.byAddress(address), limit);
  }

  /** The newest messages of the last month, after skipping some. */
  public List<MessageView> recent(int skip, int limit) {
    LocalDate today = Times.utcDay(deployment.now());
    // An email has a subject for each recipient.
    int subjects = 5 * (skip + limit);
    Stream<Subject> newest =
        Stream.iterate(today, day -> day.minusDays(1))
            .limit(RECENT_DAYS)
            .flatMap(day -> ledger.newestOn(day, subjects))
            .map(subject -> Subject.of(subject.messageId()))
            .distinct()
            .skip(skip);
    return views(newest, limit);
  }

  private List<MessageView> views(Stream<Subject> subjects, int limit) {
    return ledger.messages(subjects, limit).stream().map(MessageView::of).toList();
  }
}

package dev.perch.internal.operations;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.OwnTypes;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.Namesake;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.people.PeopleRestorer;
import dev.perch.internal.engine.people.Person;
import dev.perch.internal.engine.reader.Views;
import dev.perch.internal.engine.worker.Recounter;
import dev.perch.internal.operations.Restoration.Count;
import dev.perch.internal.ports.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Brings back the inbox's rows from a copy, and makes the inbox and the ledger agree, whichever is
 * the newer.
 */
final class InboxRestorer {
  private static final Duration TIME_TO_RECOVER = Duration.ofHours(1);

  private final Restoration restoration;
  private final Deployment deployment;
  private final Inbox inbox;
  private final Ledger ledger;

  InboxRestorer(Restoration restoration) {
    this.restoration = restoration;
    deployment = restoration.deployment;
    inbox = deployment.inbox();
    ledger = deployment.ledger();
  }

  /** A row that the inbox has is never touched, since it is the newer. */
  void restore(Inbox copy) {
    restoration.forEachRow(
        "Restoring the inbox",
        copy,
        row -> {
          if (row.read().orElse(null) instanceof Payload.Batch batch
              && (row.status().isOpen() || inbox.find(row.id()).filter(Row::isBatch).isPresent())) {
            restoreMembers(row, batch, copy);
          } else {
            restore(row);
          }
        });
  }

  /**
   * The inbox may have the batch's emptied row and have lost its members, and some of those may
   * have been erased since. One that the copy has by itself comes back as it stood there.
   */
  private void restoreMembers(Row row, Payload.Batch batch, Inbox copy) {
    Provider provider = deployment.providers().named(row.provider());
    for (Row member : row.members(provider, batch)) {
      Row own = copy.hasAnother(provider, member) ? Namesake.of(provider, member) : member;
      if (copy.find(own.id()).isEmpty()) {
        restore(own);
      }
    }
  }

  private void restore(Row row) {
    Instant oldest = deployment.now().minus(deployment.settings().inboxRetention());
    if (row.status().isFinished() && row.dueAt().isBefore(oldest)) {
      return;
    }
    if (inbox.find(row.id()).isPresent()) {
      keepIfAnother(row);
      return;
    }
    Row allowed = isToBeErased(row) ? row.erased(deployment.now()) : postponed(row);
    restoration.count(Count.EVENTS_RESTORED);
    inbox.add(allowed);
    if (allowed.status().isOpen()) {
      restoration.count(Count.EVENTS_REOPENED);
      deployment.queue().wake(row.id());
    }
  }

  /** Another event may have taken an unfinished one's id while that was lost. */
  private void keepIfAnother(Row row) {
    Provider provider = deployment.providers().find(row.provider()).orElse(null);
    if (provider != null
        && row.source() == Source.WEBHOOK
        && !row.status().isFinished()
        && inbox.hasAnother(provider, row)
        && !isToBeErased(row)) {
      Row aside = Namesake.of(provider, row);
      if (inbox.find(aside.id()).isEmpty()) {
        restoration.count(Count.EVENTS_RESTORED);
        inbox.add(aside);
      }
    }
  }

  /** A deadline's outcome may be among what was lost, and has yet to be recovered. */
  private Row postponed(Row row) {
    return row.status() == Status.DEADLINE
        ? row.with(Status.DEADLINE, Times.max(row.dueAt(), deployment.now().plus(TIME_TO_RECOVER)))
        : row;
  }

  /** Runs no handler. A row that the worker has yet to count is left to it. */
  void recount() {
    Recounter recounter = new Recounter(deployment.platform(), ledger, deployment.people());
    Set<Subject> erased = ConcurrentHashMap.newKeySet();
    Map<String, Instant> firstHeard = new ConcurrentSkipListMap<>();
    restoration.forEachRow(
        "Rebuilding the ledger from the inbox",
        inbox,
        row -> {
          if (row.place() == null) {
            return;
          }
          if (row.source() == Source.WEBHOOK) {
            firstHeard.merge(row.provider(), row.receivedAt(), Times::min);
          }
          if (row.body() == null) {
            if (showsErasure(row, row.place().subject())) {
              erased.add(row.place().subject());
            }
          } else if (recounter.recount(row)) {
            restoration.count(Count.EVENTS_RECOUNTED);
          }
          if (row.body() != null && isToBeErased(row)) {
            restoration.count(Count.ERASURES_REAPPLIED);
            inbox.update(row, current -> current.erased(deployment.now()));
          }
        });
    firstHeard.forEach(
        (provider, time) -> {
          if (deployment.providers().find(provider).filter(Provider::hasApi).isPresent()) {
            restoration.step(
                provider + "'s progress",
                () -> deployment.progressStore(provider).noteFirstWebhook(time));
          }
        });
    erased.forEach(
        subject ->
            restoration.step(Views.named(subject.messageId()), () -> reapplyErasure(subject)));
  }

  /**
   * Where the row that ran an entry's handlers is in neither inbox, a handler may never have had
   * the event.
   */
  void findLost(Inbox copy) {
    Instant oldest = deployment.now().minus(deployment.settings().inboxRetention());
    Set<Entry> lost = Collections.synchronizedSet(new LinkedHashSet<>());
    Predicate<Entry> isLost =
        entry ->
            entry.ownerId() != null && entry.receivedAt().isAfter(oldest) && isLost(entry, copy);
    scanLedger(
        "Looking for events that neither inbox has",
        item ->
            ledger
                .reader()
                .entriesIn(item)
                .filter(isLost)
                // One that a head holds may have become an item since, with more rows.
                .flatMap(entry -> ledger.entries().find(entry.subject(), entry.key()).stream())
                .filter(isLost)
                .forEach(lost::add));
    // A record is stored under its person, whom an entry does not name.
    Set<String> ids =
        lost.stream()
            .filter(deployment.providers()::bearsOnConsent)
            .map(entry -> entry.subject().messageId())
            .collect(toSet());
    Map<String, ConsentRecord> records = new ConcurrentHashMap<>();
    if (!ids.isEmpty()) {
      scanLedger(
          "Looking for the opt-outs among them",
          item ->
              PeopleRestorer.asRecord(item)
                  .filter(record -> ids.contains(record.id()))
                  .ifPresent(record -> records.put(record.id(), record)));
    }
    for (Entry entry : lost) {
      String id = entry.subject().messageId();
      restoration.step(
          Views.named(id), () -> bringBack(entry, Optional.ofNullable(records.get(id))));
    }
  }

  private void scanLedger(String doing, Consumer<Item> visitor) {
    restoration.forEachItem(doing, deployment.ledgerTable(), visitor);
  }

  /** What was sent again since the loss has the lost row's id, and was taken for a duplicate. */
  private boolean isLost(Entry entry, Inbox copy) {
    String owner = requireNonNull(entry.ownerId());
    return inbox
        .find(owner)
        .map(
            row ->
                row.status() == Status.DONE
                    && row.mostAttempts() == 0
                    && !row.receivedAt().equals(entry.receivedAt())
                    && entry.rowIds().size() == 1
                    && copy.find(owner).filter(first -> first.status().isFinished()).isEmpty())
        .orElseGet(() -> !restoration.dryRun || copy.find(owner).isEmpty());
  }

  private void bringBack(Entry entry, Optional<ConsentRecord> record) {
    if (ledger.head(entry.subject()).state().erased()) {
      return;
    }
    Row other =
        inbox.findAll(entry.rowIds()).filter(row -> row.body() != null).findAny().orElse(null);
    if (other == null) {
      recover(entry, record);
      return;
    }
    restoration.count(Count.EVENTS_REOPENED);
    inbox.update(other, row -> row.redriven(true, null, deployment.now()));
    if (!other.id().equals(entry.ownerId())) {
      ledger.entries().forget(entry);
    }
    deployment.queue().wake(other.id());
  }

  private void recover(Entry entry, Optional<ConsentRecord> record) {
    Optional<Provider> provider = deployment.providers().find(entry.subject().provider());
    boolean isListed = provider.filter(known -> known.isListed(entry.type())).isPresent();
    if (entry.type().equals(OwnTypes.OVERDUE) || (record.isEmpty() && !isListed)) {
      restoration.count(Count.EVENTS_LOST);
      restoration.problem(
          entry.type()
              + " of "
              + Views.named(entry.subject().messageId())
              + " is counted, but its body is lost, and a handler may not have had it.");
      return;
    }
    restoration.count(Count.EVENTS_TO_RECOVER);
    ledger.entries().forget(entry);
    // A walk would find nothing new, since the ledger has the record.
    if (record.isPresent() && record.get().type().equals(entry.type())) {
      Delivery delivery = Delivery.of(requireNonNull(record.get().list()).eventOf(record.get()));
      String id = "perch:" + entry.key();
      Row row =
          Row.arriving(provider.orElseThrow(), id, Source.RECONCILER, delivery, deployment.now());
      inbox.add(row);
      deployment.queue().wake(row.id());
    }
  }

  /** An opt-out keeps its body until handlers have had it, as in any erasure. */
  private boolean isToBeErased(Row row) {
    if (row.body() != null && ledger.wasErasedAlone(row.id())) {
      return true;
    }
    if (Question.in(row).stream()
        .flatMap(question -> question.objects().stream())
        .anyMatch(object -> ledger.head(object).state().erased())) {
      return true;
    }
    ProviderEvent event = row.event().orElse(null);
    if (event == null || (!row.status().isFinished() && row.consent().isPresent())) {
      return false;
    }
    Head head = ledger.head(Events.subjectOf(row).orElseThrow());
    return head.state().erased()
        || (head.version() == 0 && deployment.people().predatesErasure(row, event))
        || deployment.people().namesTheErased(event);
  }

  /**
   * A row with no body shows that its subject was erased, even if the ledger's copy is from before
   * that. A group's receipt shows nothing of the group.
   */
  private boolean showsErasure(Row row, Subject subject) {
    return !ledger.head(subject).state().erased()
        && !ledger.wasErasedAlone(row.id())
        && ledger.entries().of(row).filter(entry -> !entry.participant().isEmpty()).isEmpty();
  }

  /** An erasure of a subject leaves none of its finished events a body. */
  private void reapplyErasure(Subject subject) {
    if (inbox
        .findAll(PersonalData.rowsOf(deployment, subject))
        .anyMatch(row -> row.body() != null && row.status().isFinished())) {
      return;
    }
    Head head = ledger.head(subject);
    restoration.count(Count.ERASURES_REAPPLIED);
    Optional.ofNullable(head.state().labels().address())
        .ifPresent(address -> deployment.people().consent().erase(Person.at(address)));
    ledger.mend(head, current -> current.with(current.state().erase()));
    inbox
        .findAll(PersonalData.rowsOf(deployment, subject))
        .filter(other -> other.body() != null && isToBeErased(other))
        .forEach(other -> inbox.update(other, current -> current.erased(deployment.now())));
  }
}

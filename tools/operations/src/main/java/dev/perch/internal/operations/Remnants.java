package dev.perch.internal.operations;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Kind;
import dev.perch.internal.engine.ledger.LedgerKeys;
import dev.perch.internal.engine.ledger.LedgerReader;
import dev.perch.internal.engine.people.Mention;
import dev.perch.internal.ports.Item;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What still names a person once their bodies and subjects are erased: keys, ids and sums that were
 * made from their address.
 */
record Remnants(Deployment deployment, PersonalData found) {
  /** A tombstone's subject, where its own was an address. */
  private static final String NO_SUBJECT = "perch:erased";

  /**
   * Leaves the subjects that are still to be erased, and returns the keys of the other items that
   * it cannot remove.
   */
  List<String> remove(Set<Subject> later) {
    Inbox inbox = deployment.inbox();
    inbox
        .findAll(List.copyOf(found.rowIds))
        .filter(row -> row.body() == null)
        .forEach(this::anonymise);
    for (Entry receipt : found.receipts) {
      // The rows first: once the entry is gone, a second try could not find them.
      inbox.findAll(receipt.rowIds()).forEach(row -> dropKey(row, receipt));
      deployment.ledger().entries().forget(receipt);
    }
    if (found.inTags.get()) {
      deployment.ledger().reopenDays();
    }
    return found.items.stream()
        .flatMap(key -> deployment.ledgerTable().get(key).stream())
        .filter(
            item ->
                found.isNamedIn(Naming.in(item))
                    && subjectOf(item).filter(later::contains).isEmpty())
        .filter(item -> !remove(item))
        .map(item -> item.text(LedgerKeys.PARTITION))
        .toList();
  }

  private void anonymise(Row row) {
    if (names(row.id())) {
      deployment.inbox().delete(row.id());
    } else if (row.place() != null && names(row.place().subject().toString())) {
      place(row, Subject.of(row.provider(), NO_SUBJECT));
    }
  }

  /** A receipt that Perch rebuilt has the key in its id. */
  private void dropKey(Row row, Entry receipt) {
    if (row.id().contains(receipt.key())) {
      deployment.inbox().delete(row.id());
    } else {
      place(row, receipt.subject());
    }
  }

  private void place(Row row, Subject subject) {
    deployment
        .inbox()
        .update(
            row,
            current -> current.placed(new Row.Place(subject, null, current.receivedAt(), false)));
  }

  private boolean remove(Item item) {

    Head head = deployment.ledger().reader().asHead(item).orElse(null);
    if (head != null && !names(head.subject().toString())) {
      // One that still has their number is another holder's.
      return found.isIndexedUnderThem(head) || unlist(head);
    }
    if (Kind.TOTALS.has(item)) {
      deployment.ledger().reopenDays();
    } else if (Kind.of(item).isEmpty() || Kind.DRIFT.has(item)) {
      deployment.ledgerTable().delete(LedgerKeys.of(item));
    } else {
      return false;
    }
    return true;
  }

  /** A head keeps its status and money, and has the ids of rows in its entries and its list. */
  private boolean unlist(Head known) {
    Head changed =
        deployment
            .ledger()
            .update(
                known,
                head ->
                    unlistedIfIdle(head)
                        .with(head.entries().without(entry -> names(entry.toString()))));
    return !listsThem(changed) && !names(changed.state().toString());
  }

  private Head unlistedIfIdle(Head head) {
    List<String> listed = List.copyOf(head.listed().keySet());
    if (!listsThem(head)
        || deployment.inbox().findAll(listed).anyMatch(row -> row.status().isOpen())) {
      return head;
    }
    PerHandler<Line> none = PerHandler.all(Line.EMPTY);
    return head.listing(Map.of()).with(none);
  }

  private boolean listsThem(Head head) {
    return names(head.listed() + " " + head.lines());
  }

  private Optional<Subject> subjectOf(Item item) {
    LedgerReader ledger = deployment.ledger().reader();
    return ledger
        .asHead(item)
        .map(Head::subject)
        .or(() -> ledger.asEntry(item).map(Entry::subject));
  }

  private boolean names(String id) {
    return found.isNamedIn(new Mention.Text(id));
  }
}

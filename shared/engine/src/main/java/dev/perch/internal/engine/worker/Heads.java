package dev.perch.internal.engine.worker;

import static java.util.Comparator.comparing;

import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.people.People;
import java.util.Collection;

/** What counting an event does to heads, whether it is new or is counted again. */
record Heads(Ledger ledger, People people) {
  /**
   * A subject's head. A new one starts erased if its events are from before their person's erasure.
   * A record erases an old one too, which no erasure could find once its bodies had expired.
   */
  Head of(Subject subject, Collection<Row> rows) {
    return of(ledger.head(subject), rows);
  }

  /** The same for a head that has been read. */
  Head of(Head head, Collection<Row> rows) {
    boolean erased =
        head.version() == 0
            && rows.stream()
                .filter(row -> row.event().isPresent())
                .min(comparing(row -> row.event().orElseThrow().occurredAt()))
                .filter(row -> people.predatesErasure(row, row.event().orElseThrow()))
                .isPresent();
    boolean comesBack =
        rows.stream()
            .anyMatch(
                row ->
                    row.event()
                        .filter(event -> event.isRecord() && people.predatesErasure(row, event))
                        .isPresent());
    return erased || comesBack ? head.with(head.state().erase()) : head;
  }

  /** The subject whose head hands a counted row over: its own, or its payment's lead. */
  Subject lineOf(Row row) {
    boolean isAMessage = row.event().flatMap(ProviderEvent::channel).isPresent();
    return isAMessage || Ids.isOfDefault(row.id())
        ? row.subject()
        : ledger.payments().leadListing(ledger.head(row.subject())).subject();
  }
}

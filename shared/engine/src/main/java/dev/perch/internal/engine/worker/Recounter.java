package dev.perch.internal.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.people.People;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Puts back into the ledger what it lacks of rows that were counted before. It changes no row. */
public record Recounter(Platform platform, Ledger ledger, People people) {
  /** Returns whether the ledger lacked anything. */
  public boolean recount(Row row) {
    Heads heads = new Heads(ledger, people);
    Head stored = heads.of(requireNonNull(row.place()).subject(), List.of(row));
    Payload payload = row.read().orElseThrow();
    if (payload instanceof CostSnapshot snapshot) {
      boolean lacks = !stored.state().with(snapshot).equals(stored.state());
      if (lacks) {
        ledger.mend(stored, head -> head.with(head.state().with(snapshot)));
      }
      return lacks;
    }
    if (!(payload instanceof ProviderEvent event)) {
      return false;
    }
    boolean lacksEntry =
        ledger.entries().of(row).filter(entry -> entry.rowIds().contains(row.id())).isEmpty();
    boolean lacks = lacksEntry || !stored.state().with(event).equals(stored.state());
    var unused = people.note(row, event);

    UnaryOperator<Head> ifItLeads =
        head -> head.joined().to() == null ? head.with(linesWith(row, event, head)) : head;
    Head written =
        lacks
            ? ledger.mend(stored, head -> ifItLeads.apply(head.with(head.state().with(event))))
            : stored;
    if (lacksEntry) {
      ledger.entries().reclaim(row, event, written);
    }
    PaymentCounter.of(platform, heads).recount(event, stored);
    // Another row may have joined it to a payment since it was read, and that one to another.
    while (lacks && written.joined().to() != null) {
      written = ledger.mend(ledger.payments().leadOf(written), ifItLeads);
    }
    return lacks;
  }

  /** A row that no handler was to get keeps nothing waiting, as when it was first counted. */
  private static PerHandler<Line> linesWith(Row row, ProviderEvent event, Head head) {
    if (row.status() == Status.DONE && row.mostAttempts() == 0) {
      return head.lines().map(line -> line.countingAsHandled(event.rank()));
    }
    Rank rank = head.rankOf(row);
    Map<String, Line> own = new HashMap<>();
    Stream.concat(head.lines().own().keySet().stream(), row.attempts().own().keySet().stream())
        .forEach(
            name -> own.put(name, head.lines().of(name).having(rank, row.attempts().of(name))));
    return new PerHandler<>(head.lines().shared().having(rank, row.attempts().shared()), own);
  }
}

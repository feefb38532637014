package dev.perch.internal.operations;

import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Head;
import java.util.List;

/**
 * The handlers that a redrive gives an event for the first time. Its row has one story for them and
 * for those that were deployed when it came, and only its entry tells the two apart.
 */
record Newcomers(Deployment deployment, Row row, List<String> names) {
  static Newcomers among(List<String> handlers, Row row, Deployment deployment) {
    List<String> unnamed =
        handlers.stream()
            .filter(name -> !row.attempts().own().containsKey(name))
            .filter(name -> row.attempts().of(name).hasSucceeded())
            .toList();
    List<String> had =
        unnamed.isEmpty() ? List.of() : deployment.ledger().entries().handlersOf(row);
    return new Newcomers(
        deployment, row, unnamed.stream().filter(name -> !had.contains(name)).toList());
  }

  /** The redriven row, with no attempts of theirs. */
  Row startingAfresh(Row redriven) {
    PerHandler<Attempts> attempts = redriven.attempts();
    for (String name : names) {
      attempts = attempts.with(name, Attempts.NONE);
    }
    return redriven.with(attempts);
  }

  /**
   * A head goes on saying that its last event is leased, and only the row's count shows that this
   * is over. For a handler that starts afresh, it would look like a crash.
   */
  void endLeases() {
    Row.Place place = row.place();
    if (place != null && !names.isEmpty()) {
      Head head = deployment.ledger().head(place.subject());
      if (!withoutLeases(head).equals(head)) {
        deployment.ledger().update(head, this::withoutLeases);
      }
    }
  }

  private Head withoutLeases(Head head) {
    PerHandler<Line> lines = head.lines();
    for (String name : names) {
      Lease lease = lines.of(name).lease();
      if (lease != null && lease.covers(row.id())) {
        Lease left =
            lease.remaining(
                id -> deployment.inbox().find(id).map(each -> each.attempts().of(name)));
        lines = lines.with(name, lines.of(name).leased(left));
      }
    }
    return head.with(lines);
  }
}

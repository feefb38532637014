package dev.perch.internal.operations;

import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Entry;

/**
 * An event as handlers know it.
 *
 * @param row the row whose body they will get
 * @param history the row that has their attempts so far, which is another if its twin came first
 */
record Twins(Row row, Row history) {
  static Twins of(Deployment deployment, Row row) {
    boolean mayHaveTwin =
        row.source() != Source.WEBHOOK
            || (row.status() == Status.DONE && row.mostAttempts() == 0)
            // A redrive may have been interrupted between the two rows.
            || (!Redrive.isDead(row)
                && row.event().filter(event -> event.origin().twinKey() != null).isPresent());
    Entry entry = mayHaveTwin ? deployment.ledger().entries().of(row).orElse(null) : null;
    if (entry != null && entry.duplicateIds().contains(row.id())) {
      // The same event under a second id stands for the first.
      return deployment
          .inbox()
          .find(entry.rowIds().get(0))
          .map(first -> of(deployment, first))
          .orElse(new Twins(row, row));
    }
    if (entry == null || entry.webhookId() == null || entry.recoveredId() == null) {
      return new Twins(row, row);
    }
    Row webhook = deployment.inbox().find(entry.webhookId()).orElse(row);
    Row rebuilt = deployment.inbox().find(entry.recoveredId()).orElse(row);
    boolean neverRan = webhook.status() == Status.DONE && webhook.mostAttempts() == 0;
    return new Twins(webhook, neverRan || Redrive.isDead(rebuilt) ? rebuilt : webhook);
  }

  Row merged() {
    PerHandler<Attempts> attempts = history.attempts();
    // An interrupted redrive may have run the row, and a count only grows.
    for (var own : row.attempts().own().entrySet()) {
      Attempts earlier = attempts.of(own.getKey());
      if (own.getValue().count() > earlier.count()) {
        attempts = attempts.with(own.getKey(), own.getValue().becoming(earlier.state()));
      }
    }
    return row.with(attempts).with(history.status(), history.dueAt());
  }
}

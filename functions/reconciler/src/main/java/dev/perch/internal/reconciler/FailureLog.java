package dev.perch.internal.reconciler;

import static java.util.stream.Collectors.toMap;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Expression;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.replay.FailedDelivery;
import dev.perch.internal.core.replay.ReplayPlanner;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * The events that Bird failed to deliver, kept so that each run reads only the new part of Bird's
 * attempts log. It is empty while deliveries succeed.
 */
final class FailureLog {
  private static final String PARTITION = "failed";
  private static final String FAILURES = "failures";
  private static final String DELIVERED = "delivered";

  private final Table table;

  FailureLog(Table table) {
    this.table = table;
  }

  /** By event id, those with a failure since a time. */
  Map<String, FailedDelivery> since(Instant time) {
    return table
        .query(
            new Expression().whereEqual(LedgerKeys.ownPartition(PARTITION)),
            query -> query.consistentRead(true))
        .map(
            item ->
                new FailedDelivery(
                    item.text(LedgerKeys.SORT),
                    item.texts(FAILURES).stream().map(Instant::parse).toList(),
                    item.flag(DELIVERED)))
        .filter(delivery -> !delivery.lastFailure().isBefore(time))
        .collect(
            toMap(
                FailedDelivery::eventId,
                delivery -> delivery,
                FailedDelivery::merge,
                HashMap::new));
  }

  void save(FailedDelivery delivery) {
    table.put(
        LedgerKeys.own(PARTITION, delivery.eventId())
            .texts(FAILURES, delivery.failures().stream().map(Instant::toString).toList())
            .flag(DELIVERED, delivery.delivered())
            .expiresAt(delivery.lastFailure().plus(ReplayPlanner.REACH)),
        new Expression());
  }
}

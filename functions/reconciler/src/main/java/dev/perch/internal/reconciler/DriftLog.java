package dev.perch.internal.reconciler;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Expression;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A record of each difference that Compare has found, repaired or not. It holds no address. */
public final class DriftLog {
  private static final String PARTITION = "drift";
  private static final String MESSAGE = "message";
  private static final String FOUND_AT = "foundAt";
  private static final String DIFFERENCES = "differences";
  private static final String ROWS = "rows";
  private static final String REPAIRABLE = "repairable";
  private static final int MOST_ROWS = 100;

  /**
   * One message's differences.
   *
   * @param rowIds the inbox rows that were fed in to repair it
   */
  public record Drift(
      String messageId,
      Instant foundAt,
      List<String> differences,
      List<String> rowIds,
      boolean repairable) {}

  private final Table table;
  private final Duration retention;

  public DriftLog(Table table, Duration retention) {
    this.table = table;
    this.retention = retention;
  }

  /** Finding the same differences again on the same day adds nothing. */
  void add(Drift drift) {
    String sort =
        Times.utcDay(drift.foundAt())
            + "#"
            + Keys.hash(drift.messageId(), drift.differences().toString());
    table.put(
        LedgerKeys.own(PARTITION, sort)
            .text(MESSAGE, drift.messageId())
            .millis(FOUND_AT, drift.foundAt())
            .texts(DIFFERENCES, drift.differences())
            .texts(ROWS, drift.rowIds().stream().limit(MOST_ROWS).toList())
            .flag(REPAIRABLE, drift.repairable())
            .expiresAt(drift.foundAt().plus(retention)),
        new Expression().whereAbsent(MESSAGE));
  }

  /** What was found since a time, the latest day first. */
  public Stream<Drift> since(Instant time) {
    Expression keys =
        new Expression()
            .whereEqual(LedgerKeys.ownPartition(PARTITION))
            .whereAtLeast(LedgerKeys.SORT, Times.utcDay(time).toString());
    return table
        .query(keys, query -> query.consistentRead(true).scanIndexForward(false))
        .map(
            item ->
                new Drift(
                    item.text(MESSAGE),
                    item.time(FOUND_AT),
                    item.texts(DIFFERENCES),
                    item.texts(ROWS),
                    item.flag(REPAIRABLE)))
        .filter(drift -> !drift.foundAt().isBefore(time));
  }
}

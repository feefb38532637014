package dev.perch.internal.reconciler;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Query;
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
  private static final String CLOSED = "closed";
  private static final int MOST_ROWS = 100;

  /**
   * One message's differences.
   *
   * @param rowIds the inbox rows that were fed in to repair it
   * @param repairable false while it needs a person
   * @param closed it could not be repaired, and has since gone
   */
  public record Drift(
      String messageId,
      Instant foundAt,
      List<String> differences,
      List<String> rowIds,
      boolean repairable,
      boolean closed) {
    String key() {
      return Times.utcDay(foundAt) + "#" + hashOf(messageId, differences);
    }
  }

  private final Table table;
  private final Duration retention;

  public DriftLog(Table table, Duration retention) {
    this.table = table;
    this.retention = retention;
  }

  static String hashOf(String messageId, List<String> differences) {
    return Keys.hash(messageId, differences.toString());
  }

  /** Finding the same differences again on the same day adds nothing, unless they were closed. */
  void add(Drift drift) {
    Item item =
        LedgerKeys.own(PARTITION, drift.key())
            .text(MESSAGE, drift.messageId())
            .millis(FOUND_AT, drift.foundAt())
            .texts(DIFFERENCES, drift.differences())
            .texts(ROWS, drift.rowIds().stream().limit(MOST_ROWS).toList())
            .flag(REPAIRABLE, drift.repairable())
            .expiresAt(drift.foundAt().plus(retention));
    if (!table.put(item, new Expression().whereAbsent(MESSAGE)) && !drift.repairable()) {
      table.put(item, new Expression().whereEqual(new Item().flag(CLOSED, true)));
    }
  }

  void close(String key, String messageId) {
    table.update(
        LedgerKeys.own(PARTITION, key),
        new Expression()
            .whereEqual(new Item().text(MESSAGE, messageId))
            .set(new Item().flag(REPAIRABLE, true).flag(CLOSED, true)));
  }

  /** What was found since a time, the latest day first. */
  public Stream<Drift> since(Instant time) {
    Expression keys =
        new Expression()
            .whereEqual(LedgerKeys.ownPartition(PARTITION))
            .whereAtLeast(LedgerKeys.SORT, Times.utcDay(time).toString());
    return table
        .query(Query.of(keys).backwards())
        .map(
            item ->
                new Drift(
                    item.text(MESSAGE),
                    item.time(FOUND_AT),
                    item.texts(DIFFERENCES),
                    item.texts(ROWS),
                    item.flag(REPAIRABLE),
                    item.flag(CLOSED)))
        .filter(drift -> !drift.foundAt().isBefore(time));
  }
}

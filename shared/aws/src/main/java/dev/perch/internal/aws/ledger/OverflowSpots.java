package dev.perch.internal.aws.ledger;

import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Overflow;
import dev.perch.internal.core.handover.Overflow.Spot;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Query;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/**
 * The spots of each subject's {@link Overflow}, in order. All handlers share them, so none is
 * deleted: they expire like the head. A waiting row stores its spot again whenever it is woken, so
 * a restore may bring them back or not.
 */
public record OverflowSpots(Table ledger, Duration retention, Clock clock) {
  private static final String ROW = "row";

  public void add(Subject subject, List<Spot> spots) {
    ledger
        .machine()
        .forEach(
            spots,
            spot ->
                ledger.put(
                    partition(subject, spot.contest())
                        .text(LedgerKeys.SORT, spot.key())
                        .text(ROW, spot.rowId())
                        .expiresAt(clock.instant().plus(retention)),
                    new Expression()));
  }

  /** The first spots from a start on. */
  public List<Spot> from(Subject subject, String contest, String start) {
    return ledger
        .query(
            Query.of(
                    new Expression()
                        .whereEqual(partition(subject, contest))
                        .whereAtLeast(LedgerKeys.SORT, start))
                .inPagesOf(Overflow.TO_READ))
        .limit(Overflow.TO_READ)
        .map(item -> new Spot(contest, item.text(LedgerKeys.SORT), item.text(ROW)))
        .toList();
  }

  private static Item partition(Subject subject, String contest) {
    return LedgerKeys.ownPartition(
        "overflow#" + Keys.hash(subject.messageId(), subject.part(), contest));
  }
}

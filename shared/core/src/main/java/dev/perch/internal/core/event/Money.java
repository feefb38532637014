package dev.perch.internal.core.event;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What events say about the money of one object, in minor units. An amount is ranked as a status
 * is, since the greatest is not always the last.
 *
 * @param amount what is asked for, or what the object is otherwise about
 * @param refunded a charge's own figure, which may include what was released
 * @param released the part of a hold that was never captured, where the provider calls that a
 *     refund
 * @param refundsUnsent whether {@code types} left out all that would tell of a refund
 */
public record Money(
    Changeable currency,
    Changeable amount,
    Latest received,
    Latest refunded,
    Changeable released,
    @Nullable Refund refund,
    boolean refundsUnsent,
    List<Milestone> milestones) {

  public static final Money NONE = of(Changeable.NONE, Changeable.NONE);

  /** The phase of an amount received once the payment or the charge has ended. */
  public static final int SETTLED = 2;

  /** A refund's event and its charge's are not always dated to the same second. */
  public static final Duration TOGETHER = Duration.ofMinutes(1);

  /**
   * A refund, as its own events have it.
   *
   * @param charge empty if they name none
   * @param createdAt the epoch if only its failure is known, and that does not say
   * @param failedAt null unless it failed or was cancelled
   */
  public record Refund(String charge, long amount, Instant createdAt, @Nullable Instant failedAt) {
    /** The least stands: only its fate can change, and a failure is final. */
    private static final Comparator<Refund> ORDER =
        comparing(Refund::failedAt, nullsLast(naturalOrder()))
            .thenComparingLong(Refund::amount)
            .thenComparing(Refund::charge);

    /** Whether it has failed, and a charge's newest word on what was refunded still has it in. */
    public boolean isWronglyIn(Latest refunded) {
      Instant failed = failedAt;
      return failed != null
          && !refunded.tied().isEmpty()
          && refunded.tied().stream()
              .allMatch(
                  report ->
                      !report.occurredAt().isBefore(createdAt)
                          && !report.occurredAt().isAfter(failed)
                          && !tookItOut(report, failed));
    }

    private boolean tookItOut(Rank report, Instant failed) {
      long before = Long.parseLong(String.valueOf(report.previous()));
      long after = Long.parseLong(String.valueOf(report.status()));
      boolean fell =
          before - after >= amount && !report.occurredAt().isBefore(failed.minus(TOGETHER));
      // In the failure's own second, only a rise from a figure that had room for it came first.
      boolean cameAfter =
          report.occurredAt().equals(failed)
              && createdAt.isBefore(failed)
              && (after <= before || before < amount);
      return fell || cameAfter;
    }

    private Refund merge(Refund other) {
      Refund least = ORDER.compare(this, other) <= 0 ? this : other;
      Instant made =
          Stream.of(createdAt, other.createdAt)
              .filter(at -> !at.equals(Instant.EPOCH))
              .min(naturalOrder())
              .orElse(Instant.EPOCH);
      return new Refund(least.charge, least.amount, made, least.failedAt);
    }
  }

  /** One event's word on an amount, and on what it was before. */
  public static Latest figure(int phase, Instant at, long value, long previous) {
    Rank word =
        new Rank("amount", at, Long.toString(value), phase, 0, Long.toString(previous), null, null);
    return new Latest(List.of(word), null);
  }

  /** Empty until an event has given it. */
  public static Optional<Long> valueOf(Latest amount) {
    return amount.value().map(Long::parseLong);
  }

  /** That of an object which tells of no money that has moved. */
  public static Money of(Changeable currency, Changeable amount) {
    return new Money(
        currency, amount, Latest.NONE, Latest.NONE, Changeable.NONE, null, false, List.of());
  }

  public Optional<Long> asked() {
    return amount.value().map(Long::parseLong);
  }

  /** Those of one figure, the surest first. */
  public Stream<Milestone> milestonesOf(Milestone.Figure figure) {
    return milestones.stream().filter(each -> each.figure() == figure);
  }

  public long amountReleased() {
    return released.value().map(Long::parseLong).orElse(0L);
  }

  public Money with(Collection<Milestone> more) {
    return new Money(
        currency,
        amount,
        received,
        refunded,
        released,
        refund,
        refundsUnsent,
        Milestone.merge(milestones, more));
  }

  public Money merge(Money arrived) {
    return new Money(
        currency.merge(arrived.currency),
        amount.merge(arrived.amount),
        received.merge(arrived.received),
        refunded.merge(arrived.refunded),
        released.merge(arrived.released),
        refund == null || arrived.refund == null
            ? (refund == null ? arrived.refund : refund)
            : refund.merge(arrived.refund),
        refundsUnsent || arrived.refundsUnsent,
        arrived.milestones.isEmpty()
            ? milestones
            : Milestone.merge(milestones, arrived.milestones));
  }
}

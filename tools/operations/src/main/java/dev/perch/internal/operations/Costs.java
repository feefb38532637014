package dev.perch.internal.operations;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Channel;
import dev.perch.internal.core.event.Charge.Component;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.Price;
import dev.perch.internal.core.state.Prices;
import dev.perch.internal.core.state.SubjectState;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What SMS and WhatsApp messages cost, by the time of their first event. Bird gives no cost for
 * email. Amounts are exact decimals, written as strings.
 *
 * @param rows for each group, one for each currency, and one with no currency for unpriced messages
 * @param totals one for each currency
 */
public record Costs(
    Instant since, Instant until, String by, List<Sum> rows, List<Sum> totals, long unpriced) {
  private static final String NONE = "(none)";

  /** The messages of one group in one currency. */
  public record Sum(
      String group,
      @Nullable String currencyCode,
      long messages,
      @Nullable String transactionAmount,
      @Nullable String passthroughAmount,
      @Nullable String amount) {}

  private record Key(String group, String currency) {}

  private record Tally(long messages, BigDecimal transaction, BigDecimal passthrough) {
    Tally plus(Tally other) {
      return new Tally(
          messages + other.messages,
          transaction.add(other.transaction),
          passthrough.add(other.passthrough));
    }

    Sum as(Key key) {
      return key.currency().isEmpty()
          ? new Sum(key.group(), null, messages, null, null, null)
          : new Sum(
              key.group(),
              key.currency(),
              messages,
              transaction.toPlainString(),
              passthrough.toPlainString(),
              transaction.add(passthrough).toPlainString());
    }
  }

  /**
   * Adds up from one time up to, but not at, another.
   *
   * @param by {@code day}, {@code country}, {@code tag} for every tag, or {@code tag:NAME} for one
   */
  public static Costs of(Deployment deployment, Instant since, Instant until, String by) {
    Function<SubjectState, List<String>> groups = grouping(by);
    // A range wider than the retention is mostly days that have expired or are still to come.
    Duration kept = deployment.settings().ledgerRetention().plusDays(1);
    boolean wide = Duration.between(since, until).compareTo(kept) > 0;
    Instant to = wide ? Times.min(until, deployment.now().plus(Duration.ofDays(1))) : until;
    Instant from = wide ? Times.min(to, Times.max(since, deployment.now().minus(kept))) : since;
    Map<Key, Tally> rows = new ConcurrentHashMap<>();
    Map<Key, Tally> totals = new ConcurrentHashMap<>();
    Consumer<Head> add =
        head -> {
          SubjectState state = head.state();
          Instant first = requireNonNull(state.firstAt());
          if (state.labels().channel() != Channel.EMAIL
              && !first.isBefore(from)
              && first.isBefore(to)) {
            tallies(state.prices())
                .forEach(
                    (currency, tally) -> {
                      totals.merge(new Key("total", currency), tally, Tally::plus);
                      groups
                          .apply(state)
                          .forEach(
                              group -> rows.merge(new Key(group, currency), tally, Tally::plus));
                    });
          }
        };
    Times.utcDay(from)
        .datesUntil(Times.utcDay(to).plusDays(1))
        .parallel()
        .forEach(day -> deployment.ledger().reader().forEachHeadOn(day, add));
    Tally unpriced = totals.remove(new Key("total", ""));
    return new Costs(
        from, to, by, sums(rows), sums(totals), unpriced == null ? 0 : unpriced.messages());
  }

  private static Function<SubjectState, List<String>> grouping(String by) {
    String[] parts = by.strip().split("\\s*[:=]\\s*", 2);
    return switch (parts[0].toLowerCase(Locale.ROOT)) {
      case "day" -> state -> List.of(Times.utcDay(requireNonNull(state.firstAt())).toString());
      case "country" -> state -> List.of(requireNonNullElse(state.labels().country(), NONE));
      case "tag" ->
          state -> {
            List<String> tags =
                state.labels().tags().entrySet().stream()
                    .filter(tag -> parts.length == 1 || tag.getKey().equalsIgnoreCase(parts[1]))
                    .map(tag -> tag.getKey() + "=" + tag.getValue())
                    .toList();
            return tags.isEmpty() ? List.of(NONE) : tags;
          };
      default ->
          throw new IllegalArgumentException(
              "Costs go by day, country, tag or tag:NAME, not by '" + by + "'.");
    };
  }

  /** Each component counts in its own currency, so no money is left out. */
  private static Map<String, Tally> tallies(Prices prices) {
    if (prices.components().isEmpty()) {
      return Map.of("", new Tally(1, BigDecimal.ZERO, BigDecimal.ZERO));
    }
    return prices.components().values().stream()
        .map(Price::currency)
        .distinct()
        .collect(
            toMap(
                currency -> currency,
                currency ->
                    new Tally(
                        1,
                        prices.in(currency, Component.TRANSACTION).orElse(BigDecimal.ZERO),
                        prices.in(currency, Component.PASSTHROUGH).orElse(BigDecimal.ZERO))));
  }

  private static List<Sum> sums(Map<Key, Tally> tallies) {
    return tallies.entrySet().stream()
        .sorted(
            Map.Entry.comparingByKey(
                comparing(Key::group)
                    .thenComparing(key -> key.currency().isEmpty())
                    .thenComparing(Key::currency)))
        .map(entry -> entry.getValue().as(entry.getKey()))
        .toList();
  }
}

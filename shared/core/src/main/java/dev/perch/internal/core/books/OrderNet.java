package dev.perch.internal.core.books;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.perch.api.Books;
import dev.perch.internal.core.payment.Currencies;
import dev.perch.internal.core.payment.PaymentState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * The ledger's side of an order: what all the payments with its reference come to.
 *
 * @param nets by currency, without those that come to nothing
 */
public record OrderNet(Map<String, Long> nets) {

  /** Empty if an amount is unknown. Test payments count only where there is no live one. */
  public static Optional<OrderNet> of(List<PaymentState> all) {
    boolean isTest = all.stream().allMatch(PaymentState::isTest);
    List<PaymentState> payments = all.stream().filter(each -> each.isTest() == isTest).toList();
    if (!payments.stream().allMatch(OrderNet::isKnown)) {
      return Optional.empty();
    }
    Map<String, Long> nets = new TreeMap<>();
    withoutTwins(payments).stream()
        .filter(each -> each.amountReceived() != 0)
        .forEach(each -> nets.merge(each.currency(), each.net(), Long::sum));
    nets.values().removeIf(net -> net == 0);
    return Optional.of(new OrderNet(nets));
  }

  /** How a handler's answer differs, in words that follow "the books". */
  public Optional<String> differenceFrom(
      Books.Answer answer, String reference, ToIntFunction<String> decimals) {
    Books.Net booked = answer instanceof Books.Net net ? net : null;
    Map<String, Long> held =
        booked == null || booked.net() == 0 ? Map.of() : Map.of(booked.currency(), booked.net());
    if (answer.equals(Books.NOT_MINE) || held.equals(nets)) {
      return Optional.empty();
    }
    String own = nets.isEmpty() ? "nothing" : describe(nets, decimals);
    return Optional.of(
        booked == null
            ? "have no %s, but the ledger has %s".formatted(reference, own)
            : "have %s for %s, but the ledger has %s"
                .formatted(
                    describe(Map.of(booked.currency(), booked.net()), decimals), reference, own));
  }

  /** Money that has gone back before any came shows that an event is still to come. */
  private static boolean isKnown(PaymentState payment) {
    if (payment.received() == null) {
      return false;
    }
    return payment.amountReceived() == 0
        ? requireNonNullElse(payment.refunded(), 0L) == 0 && payment.amountDisputed() == 0
        : payment.refunded() != null;
  }

  /** An intent stands for one invoice of its amount that no event has tied to any. */
  private static List<PaymentState> withoutTwins(List<PaymentState> payments) {
    List<PaymentState> kept = new ArrayList<>(payments);
    for (PaymentState intent : payments.stream().filter(each -> !each.mayHaveTwin()).toList()) {
      kept.stream()
          .filter(
              each ->
                  each.mayHaveTwin()
                      && each.currency().equals(intent.currency())
                      && Objects.equals(each.received(), intent.received()))
          .findFirst()
          .ifPresent(kept::remove);
    }
    return kept;
  }

  private static String describe(Map<String, Long> nets, ToIntFunction<String> decimals) {
    return nets.entrySet().stream()
        .map(
            net ->
                Currencies.describe(
                    net.getValue(), net.getKey(), decimals.applyAsInt(net.getKey())))
        .collect(joining(" and "));
  }
}

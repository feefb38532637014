package dev.perch.internal.audit;

import static java.util.stream.Collectors.toSet;

import dev.perch.internal.simulator.PaymentTruth;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a payment's state may be while some of its events are still to come. It has all that the
 * known ones say, and nothing that only a later one does.
 *
 * @param all the payment's events, in their true order
 * @param possible those that may have arrived
 */
record Bounds(PaymentTruth truth, List<Happening> all, Linked known, List<Happening> possible) {
  private static final String NONE = "none";

  /** Each way in which a state is out of them. */
  List<String> faultsOf(Optional<Figures> state) {
    if (state.isEmpty()) {
      return anyKnown(each -> each.received().isPresent()) ? List.of("no payment") : List.of();
    }
    Figures found = state.get();
    Linked whole = Linked.around(known.objects().first(), all);
    if (known.events().size() == whole.events().size()) {
      Figures expected = whole.figures(truth, all);
      return found.equals(expected) ? List.of() : List.of(found + ", not " + expected);
    }
    return Stream.of(
            among("currency", found.currency(), Set.of(truth.currency())),
            status(found.status()),
            received(found.received()),
            refunded(found.refunded()),
            among("disputed", Long.toString(found.disputed()), disputed()),
            among("reference", found.reference(), references()),
            among("customer", found.customer(), told(each -> each.text("/customer"))))
        .flatMap(Optional::stream)
        .toList();
  }

  /** An intent that pays a part of an invoice has succeeded, and the payment has not. */
  private Optional<String> status(String found) {
    Set<String> intents =
        all.stream().filter(Happening::isOfAnIntent).map(Happening::subject).collect(toSet());
    Predicate<Happening> showsMoney = each -> each.received().orElse(0L) > 0;
    Predicate<Happening> showsItPaid =
        each -> each.status().equals(Optional.of("paid")) && each.received().isPresent();
    Predicate<Happening> either = showsMoney.or(showsItPaid);
    if (anyKnown(intents.size() > 1 ? showsItPaid : either)) {
      return among("status", found, Set.of(Figures.SUCCEEDED));
    }
    if (found.equals(Figures.SUCCEEDED)) {
      return Optional.of("status succeeded, though nothing said so")
          .filter(any -> possible.stream().noneMatch(either));
    }
    return intents.size() == 1 && anyKnown(Happening::isOfAnIntent)
        ? among(
            "status",
            found,
            sinceNewest(Happening::isOfAnIntent)
                .map(each -> each.status().orElseThrow())
                .collect(toSet()))
        : Optional.empty();
  }

  private Optional<String> received(long found) {
    long least =
        known.events().stream().mapToLong(each -> each.received().orElse(0L)).max().orElse(0);
    boolean mayBePaid = possible.stream().anyMatch(each -> each.received().orElse(0L) > 0);
    return within("received", found, least, mayBePaid ? truth.received() : 0);
  }

  /**
   * Only its intent's end tells the release of a hold from a refund. A charge's event comes just
   * before its refund's. One of the same second as a refund that has failed may or may not have it
   * in.
   */
  private Optional<String> refunded(long found) {
    long byRefunds = 0;
    long byCharge = 0;
    long most = 0;
    long doubt = 0;
    for (Happening made :
        all.stream().filter(each -> each.type().equals("refund.created")).toList()) {
      Predicate<Happening> isOwn = each -> each.subject().equals(made.subject());
      Predicate<Happening> showsIt =
          each ->
              each.subject().equals(made.text("/charge").orElseThrow())
                  && each.place() >= made.place() - 1
                  && each.object().path("amount_refunded").asLong() > 0;
      Predicate<Happening> endsIt =
          moved(PaymentTruth.Kind.REFUNDED, made)
              ? isOwn.and(
                  each ->
                      moved(PaymentTruth.Kind.REFUND_FAILED, made) && each.place() > made.place())
              : each -> Lifecycles.isOutcome(each.type());
      boolean mayBeOver = anyKnown(endsIt) || possible.stream().anyMatch(endsIt);
      boolean lasts =
          moved(PaymentTruth.Kind.REFUNDED, made) && !moved(PaymentTruth.Kind.REFUND_FAILED, made);
      long amount = made.object().path("amount").asLong();
      byRefunds += lasts && anyKnown(isOwn) ? amount : 0;
      byCharge += lasts && anyKnown(showsIt) ? amount : 0;
      Predicate<Happening> seemsToShowIt =
          each ->
              each.subject().equals(made.text("/charge").orElseThrow())
                  && each.name().second() >= made.object().path("created").asLong();
      doubt += mayBeOver && anyKnown(seemsToShowIt) && !anyKnown(showsIt) ? amount : 0;
      most += !anyKnown(endsIt) && possible.stream().anyMatch(isOwn.or(showsIt)) ? amount : 0;
    }
    return within("refunded", found, Math.max(byRefunds, byCharge - doubt), most);
  }

  /** A dispute that is won may count as given back a moment before it is. */
  private Set<String> disputed() {
    Predicate<Happening> isDispute = each -> each.kind().equals("dispute");
    Set<String> allowed = new HashSet<>(anyKnown(isDispute) ? Set.of() : Set.of("0"));
    for (Happening each : sinceNewest(isDispute).toList()) {
      boolean isOut =
          each.object().path("balance_transactions").size() == 1
              && !each.status().equals(Optional.of("won"));
      allowed.add(isOut ? each.object().path("amount").asText() : "0");
    }
    return allowed;
  }

  private Set<String> references() {
    return known.events().stream()
        .filter(Happening::isOfAnIntent)
        .flatMap(each -> each.reference().stream())
        .findAny()
        .map(Set::of)
        .orElseGet(() -> told(Happening::reference));
  }

  private Set<String> told(Function<Happening, Optional<String>> fact) {
    Set<String> allowed =
        new HashSet<>(anyKnown(each -> fact.apply(each).isPresent()) ? Set.of() : Set.of(NONE));
    possible.forEach(each -> fact.apply(each).ifPresent(allowed::add));
    return allowed;
  }

  /** The newest known event of some, and any newer one that may have arrived. */
  private Stream<Happening> sinceNewest(Predicate<Happening> some) {
    int newest = known.events().stream().filter(some).mapToInt(Happening::place).max().orElse(0);
    return possible.stream().filter(some).filter(each -> each.place() >= newest);
  }

  private boolean moved(PaymentTruth.Kind kind, Happening by) {
    return truth.movements().stream()
        .anyMatch(each -> each.kind() == kind && each.object().equals(by.subject()));
  }

  private boolean anyKnown(Predicate<Happening> test) {
    return known.events().stream().anyMatch(test);
  }

  private static Optional<String> among(String what, @Nullable String found, Set<String> allowed) {
    return allowed.contains(found == null ? NONE : found)
        ? Optional.empty()
        : Optional.of(what + " " + found + ", not one of " + new TreeSet<>(allowed));
  }

  private static Optional<String> within(String what, long found, long least, long most) {
    return least <= found && found <= most
        ? Optional.empty()
        : Optional.of("%s %s, not from %s to %s".formatted(what, found, least, most));
  }
}

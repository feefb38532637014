package dev.perch.internal.audit;

import static java.util.Comparator.comparingInt;

import dev.perch.internal.simulator.PaymentTruth;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Judges the state that came with an event. It must take in all that the handler has been given and
 * all that the worker must have seen, and nothing that had not arrived.
 *
 * @param atProvider the amounts that the provider's API has, which a check may have brought in
 */
record StateAudit(Turn turn, Map<String, BigDecimal> atProvider, Consumer<Finding> findings) {

  private static final List<String> COSTS = List.of(Happening.TRANSACTION, Happening.PASSTHROUGH);

  void check() {
    Given given = turn.run().given();
    Predicate<Happening> isIn =
        each ->
            each.place() == turn.event().place()
                || turn.wasGiven(each)
                || turn.of().wasSeenBy(each, turn.time());
    List<Happening> known = turn.ofSubject().filter(isIn).toList();
    require("status", given.status(), allowed(known, Happening::status, Happening.NO_STATUS));
    for (String component : turn.of().provider().equals("stripe") ? List.<String>of() : COSTS) {
      // A rebuilt event has no cost.
      Set<String> allowed =
          allowed(
              known.stream().filter(each -> !turn.of().page().wasRebuilt(each.name())).toList(),
              each -> Optional.ofNullable(each.amounts().get(component)).map(LedgerAudit::plain),
              LedgerAudit.UNPRICED);
      Optional.ofNullable(atProvider.get(component))
          .map(LedgerAudit::plain)
          .filter(amount -> mayHaveSnapshot())
          .ifPresent(allowed::add);
      require(component, LedgerAudit.plain(given.amounts().get(component)), allowed);
    }
    String plan = given.subscription().map(Object::toString).orElse(Happening.NO_STATUS);
    if (turn.event().kind().equals("subscription")) {
      require(
          "subscription",
          plan,
          allowed(
              known,
              each -> Plans.atStripe(each.object()).map(Object::toString),
              Happening.NO_STATUS));
    }
    turn.of()
        .payment()
        .filter(any -> !turn.of().changedSilently())
        .ifPresent(truth -> checkPayment(truth, isIn));
    if (turn.earlierInLine()
        .anyMatch(other -> other.given().version() >= given.version() && isOfOneState(other))) {
      findings.accept(Finding.wrong(4, turn.run().did("with an old version of its state")));
    }
  }

  /** A lease from before two payments were tied goes on with the versions of its own. */
  private boolean isOfOneState(Run earlier) {
    Given given = turn.run().given();
    return earlier.given().payment().map(Figures::id).equals(given.payment().map(Figures::id))
        || turn.of()
            .linkedTo(
                given.subject(), run -> run.equals(turn.run()) || turn.earlier().contains(run))
            .has(earlier.given().subject());
  }

  private void checkPayment(PaymentTruth truth, Predicate<Happening> isIn) {
    Given given = turn.run().given();
    List<Happening> all = turn.of().happened();
    Linked known = Linked.around(given.subject(), all.stream().filter(isIn).toList());
    List<Happening> possible =
        all.stream()
            .filter(each -> turn.of().mayHaveArrivedBefore(each, turn.run().start()))
            .toList();
    for (String fault : new Bounds(truth, all, known, possible).faultsOf(given.payment())) {
      findings.accept(Finding.wrong(4, turn.run().did("with " + fault + ", in its state")));
    }
    turn.event()
        .reference()
        .or(() -> given.payment().map(Figures::reference))
        .ifPresent(
            reference ->
                require(
                    "reference", given.reference().orElse(Happening.NO_STATUS), Set.of(reference)));
  }

  /** What the newest of the known events says, or any newer one that may have arrived. */
  private Set<String> allowed(
      Collection<Happening> known, Function<Happening, Optional<String>> value, String none) {
    Happening newest =
        known.stream()
            .filter(each -> value.apply(each).isPresent())
            .max(comparingInt(Happening::place))
            .orElse(null);
    Set<String> allowed = new TreeSet<>(newest == null ? Set.of(none) : Set.of());
    turn.ofSubject()
        .filter(
            each ->
                newest == null
                    || each.place() >= newest.place()
                    || turn.of().areUnlinked(each, newest, known::contains))
        .filter(each -> turn.of().mayHaveArrivedBefore(each, turn.run().start()))
        .forEach(each -> value.apply(each).ifPresent(allowed::add));
    return allowed;
  }

  private boolean mayHaveSnapshot() {
    return turn.of().page().writes.stream()
        .anyMatch(
            write ->
                write.event().type().equals("perch.cost_snapshot")
                    && write.at().isBefore(turn.run().start()));
  }

  private void require(String what, String found, Set<String> allowed) {
    if (!allowed.contains(found)) {
      String how = "with " + what + " " + found + " in its state, not one of " + allowed;
      findings.accept(Finding.wrong(4, turn.run().did(how)));
    }
  }
}

package dev.perch.internal.operations;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.people.PeopleRestorer;
import dev.perch.internal.people.Person;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Merges a copy of the ledger into the stack's own. State merges as events do, so nothing newer is
 * overwritten.
 */
record LedgerRestorer(Restoration restoration) {
  /** What is made anew, or belongs to a run that is long over. */
  private static final Set<String> LEFT_BEHIND =
      Set.of("totals", "days", "consent-walk", "person-key", "replied");

  private static final String INSTALLED_AT = "installedAt";

  void restore(Table copy) {
    Deployment deployment = restoration.deployment;
    PeopleRestorer people = new PeopleRestorer(deployment.people());
    restoration.forEachItem(
        "Restoring the ledger",
        copy,
        item -> {
          String kind = LedgerKeys.kindOf(item).orElse("");
          boolean expired =
              item.flag(Item.EXPIRES_AT)
                  && item.number(Item.EXPIRES_AT) < deployment.now().getEpochSecond();
          if (!expired
              && !LEFT_BEHIND.contains(kind)
              && (kind.equals(PeopleRestorer.KIND)
                  ? people.restore(item, restoration.dryRun)
                  : deployment
                      .ledger()
                      .reader()
                      .asHead(item)
                      .map(this::restore)
                      .orElseGet(() -> restore(item)))) {
            restoration.count(Restoration.Count.LEDGER_ITEMS_RESTORED);
          }
        });
  }

  private boolean restore(Head copied) {
    Deployment deployment = restoration.deployment;
    SubjectState state = copied.state();
    String address = state.labels().address();
    boolean erased =
        address != null
            && deployment
                .people()
                .tombstones()
                .isErasedSince(Person.at(address), requireNonNull(state.start()).at());
    SubjectState allowed = erased ? state.erase() : state;
    UnaryOperator<Head> merge =
        live ->
            live.version() == 0
                ? new Head(
                    live.subject(),
                    0,
                    live.state().merge(allowed),
                    copied.listed(),
                    copied.lines(),
                    0)
                : live.with(live.state().merge(allowed));
    Head live = deployment.ledger().head(copied.subject());
    boolean lacks = live.version() == 0 || !merge.apply(live).equals(live);
    if (lacks) {
      restoration.change(() -> deployment.ledger().mend(live, merge));
    }
    return lacks;
  }

  /**
   * Any other item stands if it is there. Only a reconciler that has started over gets its older
   * progress back, which has the day of installation.
   */
  private boolean restore(Item copied) {
    Table ledger = restoration.deployment.ledgerTable();
    Optional<Item> live = ledger.get(LedgerKeys.of(copied));
    boolean startedOver =
        copied.flag(INSTALLED_AT)
            && live.filter(item -> item.time(INSTALLED_AT).isAfter(copied.time(INSTALLED_AT)))
                .isPresent();
    if (live.isEmpty() || startedOver) {
      restoration.change(
          () ->
              ledger.put(
                  copied,
                  startedOver ? new Expression() : new Expression().whereAbsent(LedgerKeys.SORT)));
    }
    return live.isEmpty() || startedOver;
  }
}

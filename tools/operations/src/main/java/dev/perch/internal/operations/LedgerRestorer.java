package dev.perch.internal.operations;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.engine.ledger.Kind;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.ledger.LedgerKeys;
import dev.perch.internal.engine.people.PeopleRestorer;
import dev.perch.internal.engine.people.Person;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Merges a copy of the ledger into the stack's own. State merges as events do, so nothing newer is
 * overwritten.
 */
record LedgerRestorer(Restoration restoration) {
  private static final String INSTALLED_AT = "installedAt";

  void restore(Table copy) {
    Deployment deployment = restoration.deployment;
    PeopleRestorer people = new PeopleRestorer(deployment.people());
    restoration.forEachItem(
        "Restoring the ledger",
        copy,
        item -> {
          boolean expired =
              item.flag(Item.EXPIRES_AT)
                  && item.number(Item.EXPIRES_AT) < deployment.now().getEpochSecond();
          if (!expired && restore(item, people)) {
            restoration.count(Restoration.Count.LEDGER_ITEMS_RESTORED);
          }
        });
  }

  /** Returns whether the ledger lacked anything of it. */
  private boolean restore(Item item, PeopleRestorer people) {
    return switch (Kind.of(item).map(Kind::restore).orElse(Kind.Restore.KEPT)) {
      case LEFT_BEHIND -> false;
      case OF_A_PERSON -> people.restore(item);
      case EARLIEST -> keep(item, true);
      case KEPT ->
          restoration
              .deployment
              .ledger()
              .reader()
              .asHead(item)
              .map(this::restore)
              .orElseGet(() -> !isCountedAnew(item) && keep(item, false));
    };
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
                ? live.with(live.state().merge(allowed))
                    .listing(copied.listed())
                    .with(copied.lines())
                    .with(copied.entries())
                : live.with(live.state().merge(allowed))
                    .with(live.entries().merge(copied.entries()));
    Head live = deployment.ledger().head(copied.subject());
    boolean lacks = live.version() == 0 || !merge.apply(live).equals(live);
    if (lacks) {
      deployment.ledger().mend(live, merge);
    }
    return lacks;
  }

  /** An entry that a head has got since the loss stands, as an item would. */
  private boolean isCountedAnew(Item item) {
    Ledger ledger = restoration.deployment.ledger();
    return ledger.reader().asEntry(item).stream()
        .anyMatch(
            copied ->
                ledger.head(copied.subject()).entries().find(copied.key()).stream()
                    .anyMatch(live -> !live.beganAs(copied)));
  }

  /**
   * Any other item stands if it is there. Only a reconciler that has started over gets its older
   * progress back, which has the day of installation.
   */
  private boolean keep(Item copied, boolean earliest) {
    Table ledger = restoration.deployment.ledgerTable();
    Optional<Item> live = ledger.get(LedgerKeys.of(copied));
    boolean startedOver =
        earliest
            && copied.flag(INSTALLED_AT)
            && live.filter(item -> item.time(INSTALLED_AT).isAfter(copied.time(INSTALLED_AT)))
                .isPresent();
    if (live.isEmpty() || startedOver) {
      ledger.put(
          copied, startedOver ? new Expression() : new Expression().whereAbsent(LedgerKeys.SORT));
    }
    return live.isEmpty() || startedOver;
  }
}

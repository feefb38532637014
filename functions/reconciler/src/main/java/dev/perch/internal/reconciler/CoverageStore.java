package dev.perch.internal.reconciler;

import static java.util.stream.Collectors.toMap;

import dev.perch.internal.aws.Settings;
import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.compare.Coverage;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Clock;
import java.util.Optional;

/**
 * Remembers when {@code SubscribedTypes} and {@code RecoverInbound} first took in each type. It is
 * apart from {@link Progress} so that the sweep, which holds no lease, can date a change to the
 * minute.
 */
final class CoverageStore {
  private static final String TYPES = "types";
  private static final String TYPE = "type";
  private static final String SINCE = "since";

  private final Table table;
  private final Settings settings;
  private final Clock clock;

  CoverageStore(Table table, Settings settings, Clock clock) {
    this.table = table;
    this.settings = settings;
    this.clock = clock;
  }

  /** What the parameters ask for, whenever they began to. */
  Coverage asked() {
    return Coverage.of(settings.subscription(), recoverInbound());
  }

  /** What the parameters ask for, and since when. It writes nothing. */
  Coverage peek() {
    return following(stored());
  }

  /** As {@link #peek}, and stores a change. */
  Coverage update() {
    Optional<Coverage> stored = stored();
    Coverage coverage = following(stored);
    if (!stored.equals(Optional.of(coverage))) {
      table.put(
          key()
              .children(
                  TYPES,
                  coverage.since().entrySet().stream()
                      .map(
                          type ->
                              new Item().text(TYPE, type.getKey()).millis(SINCE, type.getValue()))
                      .toList()),
          new Expression());
    }
    return coverage;
  }

  private Coverage following(Optional<Coverage> stored) {
    return stored
        .map(earlier -> asked().following(earlier, clock.instant()))
        .orElseGet(this::asked);
  }

  private Optional<Coverage> stored() {
    return table
        .get(key())
        .map(
            item ->
                item.children(TYPES)
                    .collect(toMap(type -> type.text(TYPE), type -> type.time(SINCE))))
        .map(Coverage::new);
  }

  private String recoverInbound() {
    try {
      return settings.text("RecoverInbound");
    } catch (IllegalStateException stackIsOlderThanTheCli) {
      return "all";
    }
  }

  private static Item key() {
    return LedgerKeys.own("reconciler", "coverage");
  }
}

package dev.perch.internal.aws.ledger;

import static java.util.stream.Collectors.toMap;

import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.handover.HandlerState;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * The {@link HandlerState} of every handler, in one item that each invocation of the worker reads.
 * While all handlers are healthy, no one writes it.
 */
public final class HandlerStates {
  private static final String VERSION = "version";
  private static final String HANDLERS = "handlers";
  private static final String PAUSED = "paused";
  private static final String FAILING = "failing";
  private static final String RESTING_SINCE = "restingSince";
  private static final String PROBE_AT = "probeAt";
  private static final String SLOWEST = "slowest";
  private static final String SLOWEST_AT = "slowestAt";

  /** The item as it was read. */
  public record Snapshot(long version, Map<String, HandlerState> byName) {
    public HandlerState of(String handler) {
      return byName.getOrDefault(handler, HandlerState.HEALTHY);
    }
  }

  private final Table table;

  public HandlerStates(Table table) {
    this.table = table;
  }

  public Snapshot read() {
    Item item = table.get(key()).orElseGet(Item::new);
    Item handlers = item.child(HANDLERS).orElseGet(Item::new);
    return new Snapshot(
        item.number(VERSION),
        handlers.names().stream()
            .collect(toMap(name -> name, name -> state(handlers.child(name).orElseThrow()))));
  }

  /** Changes one handler's state, and returns all of them; empty if another writer came first. */
  public Optional<Snapshot> save(Snapshot known, String handler, HandlerState state) {
    Map<String, HandlerState> all = new HashMap<>(known.byName());
    all.put(handler, state);
    all.values().removeIf(HandlerState.HEALTHY::equals);
    Item handlers = new Item();
    all.forEach((name, each) -> handlers.child(name, state(each)));
    Item item = key().number(VERSION, known.version() + 1).child(HANDLERS, handlers);
    return table.put(item, new Expression().whereVersion(VERSION, known.version()))
        ? Optional.of(new Snapshot(known.version() + 1, all))
        : Optional.empty();
  }

  /** Applies a change, again whenever another writer came first, and writes only if it differs. */
  public Snapshot update(Snapshot known, String handler, UnaryOperator<HandlerState> change) {
    for (Snapshot states = known; ; states = read()) {
      HandlerState changed = change.apply(states.of(handler));
      Optional<Snapshot> saved =
          changed.equals(states.of(handler)) ? Optional.of(states) : save(states, handler, changed);
      if (saved.isPresent()) {
        return saved.get();
      }
    }
  }

  private static Item key() {
    return LedgerKeys.own(HANDLERS, "states");
  }

  private static Item state(HandlerState state) {
    return new Item()
        .flag(PAUSED, state.paused())
        .texts(FAILING, state.failing())
        .millis(RESTING_SINCE, state.restingSince())
        .millis(PROBE_AT, state.probeAt())
        .number(SLOWEST, state.slowest().toMillis())
        .millis(SLOWEST_AT, state.slowestAt());
  }

  private static HandlerState state(Item item) {
    return new HandlerState(
        item.flag(PAUSED),
        new TreeSet<>(item.texts(FAILING)),
        item.timeOrNull(RESTING_SINCE),
        item.timeOrNull(PROBE_AT),
        Duration.ofMillis(item.number(SLOWEST)),
        item.time(SLOWEST_AT));
  }
}

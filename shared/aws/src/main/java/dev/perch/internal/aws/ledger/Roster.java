package dev.perch.internal.aws.ledger;

import static java.util.stream.Collectors.toMap;

import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The handlers that are deployed. Only the worker can know them, so it notes them for the others.
 *
 * @param providers every one that the stack has ever had
 */
public record Roster(Map<String, Wishes> handlers, Set<String> providers, Instant notedAt) {
  /**
   * What one handler is called for.
   *
   * @param unwanted the known types of its providers that it passes over, as {@link Ids} has them
   * @param skipsRepeats whether it does nothing for an event that it has done before
   */
  public record Wishes(Set<String> providers, Set<String> unwanted, boolean skipsRepeats) {}

  /** A wake-up with this id has the worker note its handlers afresh. */
  public static final String WAKE_UP = "perch:roster";

  private static final String HANDLERS = "handlers";
  private static final String NAME = "name";
  private static final String UNWANTED = "unwanted";
  private static final String SKIPS_REPEATS = "skipsRepeats";
  private static final String PROVIDERS = "providers";
  private static final String NOTED_AT = "notedAt";

  /** Empty until a worker has run. */
  public static Optional<Roster> read(Table ledger) {
    return ledger
        .get(key())
        .map(
            item ->
                new Roster(
                    item.children(HANDLERS).collect(toMap(h -> h.text(NAME), Roster::wishes)),
                    Set.copyOf(item.texts(PROVIDERS)),
                    item.time(NOTED_AT)));
  }

  public void write(Table ledger) {
    List<Item> items = new ArrayList<>();
    handlers.forEach(
        (name, wishes) ->
            items.add(
                new Item()
                    .text(NAME, name)
                    .texts(PROVIDERS, wishes.providers())
                    .texts(UNWANTED, wishes.unwanted())
                    .flag(SKIPS_REPEATS, wishes.skipsRepeats())));
    ledger.put(
        key().children(HANDLERS, items).texts(PROVIDERS, providers).millis(NOTED_AT, notedAt),
        new Expression());
  }

  public List<String> names() {
    return handlers.keySet().stream().sorted().toList();
  }

  /** A type that Perch does not know may be wanted by any of its provider's handlers. */
  public boolean mayWant(String handler, Row row) {
    Wishes wishes = handlers.get(handler);
    return wishes != null
        && Providers.isAmong(row.provider(), wishes.providers())
        && !wishes.unwanted().contains(Ids.of(row.provider(), String.valueOf(row.type())));
  }

  public boolean skipsRepeats(String handler) {
    Wishes wishes = handlers.get(handler);
    return wishes != null && wishes.skipsRepeats();
  }

  private static Wishes wishes(Item handler) {
    List<String> providers = handler.texts(PROVIDERS);
    return new Wishes(
        providers.isEmpty() ? Set.of(Ids.BIRD) : Set.copyOf(providers),
        Set.copyOf(handler.texts(UNWANTED)),
        handler.flag(SKIPS_REPEATS));
  }

  private static Item key() {
    return LedgerKeys.own(HANDLERS, "roster");
  }
}

package dev.perch.internal.engine.table;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Store} as Perch uses it: every item says its format, and lists go on to their end. */
public final class Table {
  public static final String FORMAT = "format";

  /** Every item is written in this format, and read in it or any earlier one. */
  public static final int CURRENT_FORMAT = 5;

  private static final int SEGMENTS = 8;
  private static final long FIRST_BACKOFF_MILLIS = 50;
  private static final long LONGEST_BACKOFF_MILLIS = 1000;

  /** An item is of a later release. */
  public static final class NewerFormatException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    NewerFormatException(long format) {
      super(
          "an item has stored format %s, which needs a newer Perch; an application needs the newer perch-client"
              .formatted(format));
    }
  }

  private final Store store;
  private final Machine machine;

  public Table(Store store, Machine machine) {
    this.store = store;
    this.machine = machine;
  }

  public String name() {
    return store.name();
  }

  /** For making many calls at once. */
  public Machine machine() {
    return machine;
  }

  public Optional<Item> get(Item key) {
    return store.get(key).map(this::readable);
  }

  /** The items that exist, in no order. */
  public List<Item> getAll(List<Item> keys) {
    return getAllAsStored(keys).stream().map(this::readable).toList();
  }

  /** The same, for a caller that passes each through {@link #readable} itself. */
  public List<Item> getAllAsStored(List<Item> wanted) {
    // An index can list an item twice while it moves, and DynamoDB refuses a batch with a repeat.
    List<Item> keys = wanted.stream().distinct().toList();
    if (keys.size() == 1) {
      return store.get(keys.get(0)).stream().toList();
    }
    List<Item> items = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += Store.MOST_KEYS) {
      Store.Batch batch =
          store.getAll(keys.subList(from, Math.min(from + Store.MOST_KEYS, keys.size())));
      items.addAll(batch.items());
      // A throttled batch succeeds in part, so the SDK's own backoff never applies.
      for (long wait = FIRST_BACKOFF_MILLIS;
          !batch.unprocessed().isEmpty();
          wait = Math.min(2 * wait, LONGEST_BACKOFF_MILLIS)) {
        machine.pause(Duration.ofMillis(machine.dice().nextLong(wait / 2, wait)));
        batch = store.getAll(batch.unprocessed());
        items.addAll(batch.items());
      }
    }
    return items;
  }

  /** False if the condition did not hold. That includes a retry of a put whose answer was lost. */
  public boolean put(Item item, Expression condition) {
    return store.put(item.flag(FORMAT) ? item : item.number(FORMAT, CURRENT_FORMAT), condition);
  }

  /** Writes the item whatever is there. */
  public boolean put(Item item) {
    return put(item, new Expression());
  }

  public void delete(Item key) {
    store.delete(key);
  }

  /** False if the condition did not hold. */
  public boolean update(Item key, Expression change) {
    return store.update(key, change);
  }

  /** Updates or creates an item, and returns it; empty if the condition did not hold. */
  public Optional<Item> upsert(Item key, Expression change) {
    return store
        .updateAndGet(key, change.set(new Item().number(FORMAT, CURRENT_FORMAT)))
        .map(this::readable);
  }

  /** Pages are fetched as the stream is read. */
  public Stream<Item> query(Query query) {
    return all(after -> store.query(query, after.orElse(null))).map(this::readable);
  }

  public Stream<Item> query(Expression keys) {
    return query(Query.of(keys));
  }

  /** The items with that partition key, and that sort key if it has one. */
  public Stream<Item> query(Item key) {
    return query(new Expression().whereEqual(key));
  }

  public Stream<Item> scan() {
    return segment(0, 1).map(this::readable);
  }

  /**
   * Reads the whole table in parts, side by side. The visitor is called from several threads.
   *
   * @param failed is given each item that cannot be read or visited, and throws to end the scan
   */
  public void scan(Consumer<Item> visitor, BiConsumer<Item, RuntimeException> failed) {
    machine.forEach(
        IntStream.range(0, SEGMENTS).boxed().toList(),
        segment ->
            segment(segment, SEGMENTS)
                .forEach(
                    item -> {
                      try {
                        visitor.accept(readable(item));
                      } catch (RuntimeException e) {
                        failed.accept(item, e);
                      }
                    }));
  }

  /** Reads up to a megabyte, from the start or from after a key, and keeps what passes a filter. */
  public Page<Item> scan(Expression filter, @Nullable Item after) {
    Page<Item> page = store.scan(filter, 0, 1, after);
    return new Page<>(page.items().stream().map(this::readable).toList(), page.next());
  }

  /** Refusing a newer item is safer than rewriting it without what is new. */
  public Item readable(Item item) {
    if (item.number(FORMAT) > CURRENT_FORMAT) {
      throw new NewerFormatException(item.number(FORMAT));
    }
    return Packing.unpack(item);
  }

  private Stream<Item> segment(int segment, int segments) {
    return all(after -> store.scan(new Expression(), segment, segments, after.orElse(null)));
  }

  private static Stream<Item> all(Function<Optional<Item>, Page<Item>> pageAfter) {
    return Stream.iterate(
            Optional.of(pageAfter.apply(Optional.empty())),
            Optional::isPresent,
            page -> page.map(Page::next).map(Optional::of).map(pageAfter))
        .flatMap(page -> page.orElseThrow().items().stream());
  }
}

package dev.perch.internal.ports;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One table. Each method is one call, whose write is to one item and whose reads are consistent,
 * unless they are of an index.
 *
 * <p>A call may be made twice if its answer is lost, so a write can fail the condition that it has
 * itself just undone. One that throws a {@link ServiceException} may have taken effect.
 */
public interface Store {
  /** The most that {@link #getAll} takes. */
  int MOST_KEYS = 100;

  /** The items that exist, in no order, and the keys that must be asked for again. */
  record Batch(List<Item> items, List<Item> unprocessed) {}

  String name();

  Optional<Item> get(Item key);

  Batch getAll(List<Item> keys);

  /** False if the condition did not hold. */
  boolean put(Item item, Expression condition);

  /** Updates or creates an item. False if the condition did not hold. */
  boolean update(Item key, Expression change);

  /** The same, with the item as it then is. */
  Optional<Item> updateAndGet(Item key, Expression change);

  void delete(Item key);

  Page<Item> query(Query query, @Nullable Item after);

  /** Reads on through one of some equal parts of the table, and keeps what passes a filter. */
  Page<Item> scan(Expression filter, int segment, int segments, @Nullable Item after);
}

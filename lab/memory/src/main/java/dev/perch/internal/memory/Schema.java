package dev.perch.internal.memory;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.ServiceException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's keys and its indexes', which hold nothing but keys.
 *
 * @param numbers the key attributes that are numbers. The others are text
 * @param expires whether the table has a time to live
 */
public record Schema(Key key, Map<String, Key> indexes, Set<String> numbers, boolean expires) {
  private static final int LONGEST_PARTITION = 2048;
  private static final int LONGEST_SORT = 1024;
  private static final int DEEPEST = 32;

  /** The names of a key's attributes. */
  public record Key(String partition, @Nullable String sort) {
    List<String> names() {
      return sort == null ? List.of(partition) : List.of(partition, sort);
    }
  }

  /** Refuses what DynamoDB would not take as a key of the table. */
  void checkKey(Item given) {
    require(
        given.names().equals(Set.copyOf(key.names())),
        "The provided key element does not match the schema");
    check(key, given);
  }

  /** The same for an item. */
  void checkItem(Item item) {
    require(item.names().containsAll(key.names()), "Missing a key in the item");
    check(key, item);
    indexes.values().forEach(index -> check(index, item));
    require(
        Values.size(item) <= Values.LARGEST_ITEM,
        "Item size has exceeded the maximum allowed size");
    require(Values.depth(item) <= DEEPEST, "Nesting levels have exceeded supported limits");
  }

  /** The same for the values that a query compares the keys of a table or an index with. */
  void checkCompared(Key one, List<Expression.Condition> conditions) {
    conditions.forEach(each -> each.values().forEach(value -> check(one, each.attribute(), value)));
  }

  /** The same for the key that a page of a table or an index goes on from. */
  void checkStart(Key one, @Nullable Item after) {
    if (after != null) {
      Set<String> names = new HashSet<>(key.names());
      names.addAll(one.names());
      require(after.names().equals(names), "The provided starting key is invalid");
      check(key, after);
      check(one, after);
    }
  }

  private void check(Key one, Item item) {
    for (String name : one.names()) {
      Object value = item.attributes().get(name);
      if (value != null) {
        check(one, name, value);
      }
    }
  }

  private void check(Key one, String name, Object value) {
    require(
        numbers.contains(name) ? value instanceof Long : value instanceof String,
        "Type mismatch for a key");
    int size = Values.size(value);
    require(size > 0, "A key attribute cannot contain an empty string value");
    require(
        size <= (name.equals(one.partition()) ? LONGEST_PARTITION : LONGEST_SORT),
        "A key is too long");
  }

  static void require(boolean valid, String otherwise) {
    if (!valid) {
      throw new ServiceException(ServiceException.Kind.INVALID, otherwise, null);
    }
  }
}

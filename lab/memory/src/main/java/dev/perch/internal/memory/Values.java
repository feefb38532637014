package dev.perch.internal.memory;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Expression.Condition;
import dev.perch.internal.ports.Item;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** DynamoDB's rules for an item's values: their size, their order and what a condition says. */
final class Values {
  static final int LARGEST_ITEM = 400 * 1024;

  private Values() {}

  static int size(Object value) {
    if (value instanceof String text) {
      return sizeInUtf8(text);
    } else if (value instanceof Long number) {
      return (significantDigits(number) + 1) / 2 + 1;
    } else if (value instanceof ByteBuffer bytes) {
      return bytes.remaining();
    }
    int size = 0;
    if (value instanceof Item item) {
      for (var each : item.attributes().entrySet()) {
        size += size(each.getKey()) + nested(each.getValue());
      }
    } else if (value instanceof List<?> list) {
      for (Object each : list) {
        size += nested(each);
      }
    } else {
      size = 1;
    }
    return size;
  }

  private static int sizeInUtf8(String text) {
    int size = text.length();
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      size += each < 0x80 ? 0 : each < 0x800 || Character.isSurrogate(each) ? 1 : 2;
    }
    return size;
  }

  private static int significantDigits(long number) {
    int digits = 0;
    for (long rest = number; rest != 0; rest /= 10) {
      digits += digits > 0 || rest % 10 != 0 ? 1 : 0;
    }
    return digits;
  }

  /** How many maps and lists are within each other, itself included. */
  static int depth(Object value) {
    Collection<?> members =
        value instanceof Item item
            ? item.attributes().values()
            : value instanceof List<?> list ? list : null;
    if (members == null) {
      return 0;
    }
    int deepest = 0;
    for (Object each : members) {
      deepest = Math.max(deepest, depth(each));
    }
    return deepest + 1;
  }

  /** A map or a list takes three bytes, and one more for each member. */
  private static int nested(Object value) {
    int members =
        value instanceof Item item
            ? item.names().size()
            : value instanceof List<?> list ? list.size() : -3;
    return size(value) + 3 + members;
  }

  /** Shares nothing that can be changed. */
  static Item copy(Item item) {
    Map<String, Object> attributes = new HashMap<>(item.attributes());
    attributes.replaceAll((name, value) -> copyOf(value));
    return new Item(attributes);
  }

  static Object copyOf(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Values::copyOf).toList();
    }
    return value instanceof Item item ? copy(item) : value;
  }

  /** Two numbers, or two texts by their bytes in UTF-8, which is the order of their code points. */
  static int compare(Object one, Object other) {
    if (one instanceof Long number) {
      return number.compareTo((Long) other);
    }
    String a = (String) one;
    String b = (String) other;
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return a.length() - b.length();
  }

  static boolean holds(List<Condition> conditions, @Nullable Item item) {
    for (Condition condition : conditions) {
      if (!holds(condition, item == null ? null : item.attributes().get(condition.attribute()))) {
        return false;
      }
    }
    return true;
  }

  private static boolean holds(Condition condition, @Nullable Object value) {
    List<?> given = condition.values();
    return switch (condition.operator()) {
      case ABSENT -> value == null;
      case EQUAL, AMONG -> value != null && given.contains(value);
      case ABSENT_OR_EQUAL -> value == null || given.contains(value);
      case AT_MOST -> isAtMost(value, given.get(0));
      case AT_LEAST -> isAtMost(given.get(0), value);
      case BETWEEN -> isAtMost(given.get(0), value) && isAtMost(value, given.get(1));
      case STARTS_WITH -> value instanceof String text && text.startsWith((String) given.get(0));
    };
  }

  /** For a call that takes conditions and no changes. */
  static List<Condition> conditionsOf(Expression expression) {
    Schema.require(
        expression.sets().isEmpty()
            && expression.setsIfAbsent().isEmpty()
            && expression.removes().isEmpty(),
        "Only an update changes attributes");
    check(expression.conditions());
    return expression.conditions();
  }

  static void check(List<Condition> conditions) {
    for (Condition condition : conditions) {
      List<?> given = condition.values();
      Schema.require(
          switch (condition.operator()) {
            case BETWEEN -> isAtMost(given.get(0), given.get(1));
            case AMONG -> !given.isEmpty() && given.size() <= 100;
            default -> true;
          },
          "Invalid condition");
    }
  }

  private static boolean isAtMost(@Nullable Object one, @Nullable Object other) {
    return one != null
        && other != null
        && one.getClass() == other.getClass()
        && compare(one, other) <= 0;
  }
}

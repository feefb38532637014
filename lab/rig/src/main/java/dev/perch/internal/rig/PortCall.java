package dev.perch.internal.rig;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call on a port, in the words of the AWS API that carries it.
 *
 * @param service {@code dynamodb}, {@code sqs} or {@code secretsmanager}, as IAM calls them
 * @param operation such as {@code PutItem}
 * @param resource a table or its index, a queue's URL, or a secret
 */
public record PortCall(
    String service,
    String operation,
    String resource,
    List<?> arguments,
    Supplier<@Nullable Object> sender) {
  /** Lets it take effect, and returns the port's answer. */
  public @Nullable Object send() {
    return sender.get();
  }

  /** Its argument of a type, such as the item or the key of a write. */
  public <T> Optional<T> argument(Class<T> type) {
    return arguments.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** An attribute of its item or key, or empty text. */
  public String attribute(String name) {
    return argument(Item.class).map(item -> item.textOrNull(name)).orElse("");
  }

  /** Whether its resource or any of its arguments has this text. */
  public boolean mentions(String text) {
    return resource.contains(text)
        || arguments.stream().anyMatch(each -> textOf(each).contains(text));
  }

  private static String textOf(@Nullable Object argument) {
    if (argument instanceof Expression each) {
      return List.of(each.conditions(), each.sets(), each.setsIfAbsent(), each.removes())
          .toString();
    }
    return argument instanceof Query query ? textOf(query.keys()) : String.valueOf(argument);
  }
}

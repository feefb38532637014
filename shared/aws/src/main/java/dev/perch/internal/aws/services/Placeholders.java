package dev.perch.internal.aws.services;

import static java.util.stream.Collectors.joining;

import dev.perch.internal.ports.Expression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * An {@link Expression} in DynamoDB's language. Every name and value goes through a placeholder, so
 * no text from outside can become part of it.
 */
final class Placeholders {
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, AttributeValue> values = new HashMap<>();
  private final String condition;
  private final String update;

  Placeholders(Expression expression) {
    condition = expression.conditions().stream().map(this::write).collect(joining(" AND "));
    StringJoiner sets = new StringJoiner(", ", "SET ", "").setEmptyValue("");
    expression
        .sets()
        .forEach((attribute, value) -> sets.add(name(attribute) + " = " + value(value)));
    expression
        .setsIfAbsent()
        .forEach(
            (attribute, value) ->
                sets.add(
                    name(attribute)
                        + " = if_not_exists("
                        + name(attribute)
                        + ", "
                        + value(value)
                        + ")"));
    StringJoiner removes = new StringJoiner(", ", " REMOVE ", "").setEmptyValue("");
    expression.removes().forEach(attribute -> removes.add(name(attribute)));
    update = sets.toString() + removes;
  }

  // DynamoDB refuses any of these if it is empty.

  @Nullable String condition() {
    return condition.isEmpty() ? null : condition;
  }

  @Nullable String update() {
    return update.isEmpty() ? null : update;
  }

  @Nullable Map<String, String> names() {
    return names.isEmpty() ? null : names;
  }

  @Nullable Map<String, AttributeValue> values() {
    return values.isEmpty() ? null : values;
  }

  private String write(Expression.Condition each) {
    String name = name(each.attribute());
    List<String> given = each.values().stream().map(this::value).toList();
    return switch (each.operator()) {
      case ABSENT -> "attribute_not_exists(" + name + ")";
      case EQUAL -> name + " = " + given.get(0);
      case ABSENT_OR_EQUAL ->
          "(attribute_not_exists(" + name + ") OR " + name + " = " + given.get(0) + ")";
      case AT_MOST -> name + " <= " + given.get(0);
      case AT_LEAST -> name + " >= " + given.get(0);
      case BETWEEN -> name + " BETWEEN " + given.get(0) + " AND " + given.get(1);
      case STARTS_WITH -> "begins_with(" + name + ", " + given.get(0) + ")";
      case AMONG -> name + " IN (" + String.join(", ", given) + ")";
    };
  }

  private String name(String attribute) {
    String placeholder = "#n" + names.size();
    names.put(placeholder, attribute);
    return placeholder;
  }

  private String value(Object value) {
    String placeholder = ":v" + values.size();
    values.put(placeholder, Attributes.value(value));
    return placeholder;
  }
}

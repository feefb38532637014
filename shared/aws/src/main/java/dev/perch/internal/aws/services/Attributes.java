package dev.perch.internal.aws.services;

import dev.perch.internal.ports.Item;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Converts between {@link Item}s and the SDK's types. */
final class Attributes {
  private Attributes() {}

  static Map<String, AttributeValue> of(Item item) {
    Map<String, AttributeValue> attributes = new HashMap<>();
    item.attributes().forEach((name, value) -> attributes.put(name, value(value)));
    return attributes;
  }

  static AttributeValue value(Object value) {
    if (value instanceof String text) {
      return AttributeValue.fromS(text);
    } else if (value instanceof Long number) {
      return AttributeValue.fromN(number.toString());
    } else if (value instanceof Boolean flag) {
      return AttributeValue.fromBool(flag);
    } else if (value instanceof ByteBuffer bytes) {
      return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(Item.whole(bytes)));
    } else if (value instanceof Item item) {
      return AttributeValue.fromM(of(item));
    } else if (value instanceof List<?> list) {
      return AttributeValue.fromL(list.stream().map(Attributes::value).toList());
    }
    return (AttributeValue) value;
  }

  static Item item(Map<String, AttributeValue> attributes) {
    Map<String, Object> plain = new HashMap<>();
    attributes.forEach((name, value) -> plain.put(name, plain(value)));
    return new Item(plain);
  }

  /** What Perch never writes, such as a set or a fraction, stays in the SDK's type. */
  private static Object plain(AttributeValue value) {
    return switch (value.type()) {
      case S -> value.s();
      case N -> number(value);
      case BOOL -> value.bool();
      case B -> ByteBuffer.wrap(value.b().asByteArrayUnsafe());
      case M -> item(value.m());
      case L -> value.l().stream().map(Attributes::plain).toList();
      default -> value;
    };
  }

  private static Object number(AttributeValue value) {
    try {
      return Long.valueOf(value.n());
    } catch (NumberFormatException notOurs) {
      return value;
    }
  }
}

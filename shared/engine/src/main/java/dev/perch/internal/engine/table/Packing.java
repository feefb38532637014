package dev.perch.internal.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.ports.Item;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a large item's attributes in one, as gzipped JSON, since a write pays for each kilobyte.
 * {@link Table} unpacks all that it reads.
 */
public final class Packing {
  private static final String PACKED = "gzipped";

  /** Of JSON. With its keys, such an item still fits one write unit. */
  private static final int LONGEST_PLAIN = 800;

  private Packing() {}

  /** Takes the attributes that DynamoDB must see: those of a key, a condition or the expiry. */
  public static Item pack(Item item, Set<String> plain) {
    Map<String, Object> rest = members(item);
    rest.keySet().removeAll(plain);
    byte[] json = Json.writePlain(rest).getBytes(UTF_8);
    if (json.length <= LONGEST_PLAIN) {
      return item;
    }
    Item packed = new Item(new HashMap<>(item.attributes()));
    packed.names().retainAll(plain);
    return packed.bytes(PACKED, Gzip.compress(json));
  }

  static Item unpack(Item item) {
    byte[] gzipped = item.bytes(PACKED).orElse(null);
    if (gzipped == null) {
      return item;
    }
    Item whole = item(Json.parse(new String(Gzip.expand(gzipped), UTF_8)).orElseThrow());
    whole.attributes().putAll(item.attributes());
    whole.names().remove(PACKED);
    return whole;
  }

  private static Map<String, Object> members(Item item) {
    Map<String, Object> members = new HashMap<>(item.attributes());
    members.replaceAll((name, value) -> toJson(value));
    return members;
  }

  private static Object toJson(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Packing::toJson).toList();
    }
    return value instanceof Item item ? members(item) : value;
  }

  private static Item item(JsonNode json) {
    Item item = new Item();
    json.forEachEntry((name, value) -> item.attributes().put(name, fromJson(value)));
    return item;
  }

  private static Object fromJson(JsonNode json) {
    return switch (json.getNodeType()) {
      case OBJECT -> item(json);
      case ARRAY -> json.valueStream().map(Packing::fromJson).toList();
      case STRING -> json.asText();
      case BOOLEAN -> true;
      default -> Long.valueOf(json.asText());
    };
  }
}

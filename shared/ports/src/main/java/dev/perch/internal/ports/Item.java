package dev.perch.internal.ports;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An item of a table, or a map within one. Null, false and empty lists are left out. */
public final class Item {
  public static final String EXPIRES_AT = "expiresAt";

  private final Map<String, Object> attributes;

  public Item() {
    this(new HashMap<>());
  }

  /**
   * For a {@link Store}. A value is a {@code String}, a {@code Long}, {@code true}, a {@code
   * ByteBuffer}, an item or a list of values. Any other is the store's own, and is kept as it is.
   */
  public Item(Map<String, Object> attributes) {
    this.attributes = attributes;
  }

  /** For a {@link Store}. */
  public Map<String, Object> attributes() {
    return attributes;
  }

  public Item text(String name, @Nullable String value) {
    return put(name, value);
  }

  /** An enum's constant, in lower case. */
  public Item word(String name, @Nullable Enum<?> value) {
    return text(name, value == null ? null : value.name().toLowerCase(Locale.ROOT));
  }

  public Item number(String name, long value) {
    return put(name, value);
  }

  /** One of Perch's own times, as epoch milliseconds. */
  public Item millis(String name, @Nullable Instant value) {
    return value == null ? this : number(name, value.toEpochMilli());
  }

  /**
   * One of a provider's times, with every digit. Milliseconds are shorter and quicker than text.
   */
  public Item time(String name, @Nullable Instant value) {
    return value == null || value.equals(value.truncatedTo(ChronoUnit.MILLIS))
        ? millis(name, value)
        : text(name, value.toString());
  }

  public Item flag(String name, boolean value) {
    return put(name, value ? true : null);
  }

  /** The bytes are not copied, here or when they are read, so no one may change them. */
  public Item bytes(String name, byte[] value) {
    return put(name, ByteBuffer.wrap(value));
  }

  public Item child(String name, @Nullable Item value) {
    return put(name, value);
  }

  public Item texts(String name, Collection<String> values) {
    return put(name, values.isEmpty() ? null : List.copyOf(values));
  }

  public Item children(String name, List<Item> values) {
    return put(name, values.isEmpty() ? null : List.copyOf(values));
  }

  /** Sets the time to live, which DynamoDB reads only as epoch seconds. */
  public Item expiresAt(Instant time) {
    return number(EXPIRES_AT, time.getEpochSecond());
  }

  public Set<String> names() {
    return attributes.keySet();
  }

  public String text(String name) {
    return requireNonNull(textOrNull(name), name);
  }

  public @Nullable String textOrNull(String name) {
    return attributes.get(name) instanceof String text ? text : null;
  }

  public <E extends Enum<E>> Optional<E> word(String name, Class<E> type) {
    return flag(name)
        ? Optional.of(Enum.valueOf(type, text(name).toUpperCase(Locale.ROOT)))
        : Optional.empty();
  }

  /** 0 when absent. */
  public long number(String name) {
    return (Long) attributes.getOrDefault(name, 0L);
  }

  /** Reads what {@link #millis} or {@link #time(String, Instant)} wrote. */
  public Instant time(String name) {
    return requireNonNull(timeOrNull(name), name);
  }

  public @Nullable Instant timeOrNull(String name) {
    if (attributes.get(name) instanceof Long millis) {
      return Instant.ofEpochMilli(millis);
    }
    return flag(name) ? Instant.parse(text(name)) : null;
  }

  public boolean flag(String name) {
    return attributes.containsKey(name);
  }

  public Optional<byte[]> bytes(String name) {
    return attributes.get(name) instanceof ByteBuffer bytes
        ? Optional.of(whole(bytes))
        : Optional.empty();
  }

  public Optional<Item> child(String name) {
    return Optional.ofNullable((Item) attributes.get(name));
  }

  public List<String> texts(String name) {
    return list(name).map(String.class::cast).toList();
  }

  public Stream<Item> children(String name) {
    return list(name).map(Item.class::cast);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Item item && attributes.equals(item.attributes);
  }

  @Override
  public int hashCode() {
    return attributes.hashCode();
  }

  /** Shows no bytes. */
  @Override
  public String toString() {
    return new TreeMap<>(attributes).toString();
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each wraps an array, only for its equals.
  public static byte[] whole(ByteBuffer bytes) {
    return bytes.array();
  }

  private Stream<?> list(String name) {
    return ((List<?>) attributes.getOrDefault(name, List.of())).stream();
  }

  private Item put(String name, @Nullable Object value) {
    if (value != null) {
      attributes.put(name, value);
    }
    return this;
  }
}

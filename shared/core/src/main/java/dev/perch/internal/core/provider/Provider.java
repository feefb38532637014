package dev.perch.internal.core.provider;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Mode;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.signature.Scheme;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A sender of webhooks: how it signs them, and what they mean. */
public interface Provider {
  /** As in {@code /webhooks/{provider}}. */
  String name();

  Scheme scheme();

  /** Where a delivery has its id. */
  Pointer id();

  /** An authentic body that names no id is still kept, under its hash, and is unreadable. */
  default String idOf(Delivery delivery) {
    return id().in(delivery)
        .orElseGet(
            () -> "no-id:" + Keys.hash(Base64.getEncoder().encodeToString(delivery.bytes())));
  }

  /**
   * Whether it is known to give each event an id of its own. Its retries may then differ in any
   * member, as Stripe's do between API versions.
   */
  default boolean hasEventIds() {
    return true;
  }

  /** The headers that {@link #read} needs, which are stored with the body. */
  default Set<String> headers() {
    return Set.of();
  }

  /**
   * Reads an authentic delivery, as leniently as its meaning allows.
   *
   * @param storedAs the id that the inbox has it under, without the provider's name
   */
  Payload read(String storedAs, Source source, Delivery delivery, Instant receivedAt);

  /** A stored event with all that this release makes of its body, under the same subject. */
  default ProviderEvent reread(ProviderEvent stored) {
    return stored;
  }

  /** A stored event's rank by today's lifecycle; empty if its type alone does not say. */
  default Optional<Rank> rank(String type, Instant occurredAt, boolean hasStatus) {
    return Optional.empty();
  }

  /** Whether an event with this rank ends the wait of a deadline that another type started. */
  boolean isOutcome(Rank rank, String startedBy);

  /** The types that it is known to send. It may send any other. */
  List<String> types();

  /** The mode that {@code perch.yaml} gives it. */
  default Optional<Mode> mode() {
    return Optional.empty();
  }

  /** Whether the reconciler can check it, given an API key. */
  default boolean hasApi() {
    return false;
  }
}

package dev.perch.internal.core.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Catalog;
import dev.perch.internal.core.event.Channel;
import dev.perch.internal.core.event.Envelope;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subscription;
import dev.perch.internal.core.state.LedgerMessage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A message as Bird's API lists it, from which its webhooks can be rebuilt. Rebuilt events carry no
 * cost, since Bird does not say which event priced what.
 */
public abstract sealed class Listing permits SmsListing, EmailListing, WhatsAppListing {
  final Json record;
  private final Channel channel;
  private final String id;
  private final Instant createdAt;

  Listing(Channel channel, Json record) {
    this.channel = channel;
    this.record = record;
    id =
        record
            .word("id")
            .orElseThrow(() -> new IllegalArgumentException("a listed message has no id"));
    createdAt =
        record
            .time("created_at")
            .orElseThrow(
                () -> new IllegalArgumentException(Keys.bounded(id) + " has no created_at"));
  }

  /**
   * Reads one item of a list.
   *
   * @throws IllegalArgumentException if it has no id or creation time
   */
  public static Listing of(Channel channel, Json record) {
    return switch (channel) {
      case SMS -> new SmsListing(record);
      case EMAIL -> new EmailListing(record);
      case WHATSAPP -> new WhatsAppListing(record);
    };
  }

  public Channel channel() {
    return channel;
  }

  public String id() {
    return id;
  }

  public Instant createdAt() {
    return createdAt;
  }

  /** False where Bird sends the message's events somewhere else. */
  public boolean raisesWebhooks() {
    return true;
  }

  /** The events whose times the record itself gives. */
  abstract List<BirdEvent> events();

  /** Whether the record hints at events that the ledger lacks and {@link #events} cannot give. */
  abstract boolean needsTimeline(LedgerMessage ledger, Subscription subscription);

  /** The {@code data} of the webhook for one timeline entry; empty if it would have none. */
  abstract Optional<Map<String, Object>> data(
      String type, Json entry, Supplier<List<Json>> recipients);

  /** Bird's status, where the subscribed events should lead the ledger to the same one. */
  Optional<String> status(Subscription subscription) {
    return record
        .word("status")
        .filter(status -> Catalog.step(channel.type(status)).status() != null)
        .filter(status -> subscription.includesAllOf(channel));
  }

  /** The newest event time in the record. */
  Instant newestTime() {
    return Stream.of("sent_at", "delivered_at", "read_at", "last_error.occurred_at")
        .flatMap(path -> record.time(path.split("\\.")).stream())
        .reduce(createdAt, Times::max);
  }

  Optional<BirdEvent> event(String type, Optional<Instant> time, Map<String, Object> data) {
    return time.map(
            at ->
                Envelope.read(
                    id, Source.RECONCILER, Envelope.write(type, at, data).getBytes(UTF_8)))
        .filter(BirdEvent.class::isInstance)
        .map(BirdEvent.class::cast);
  }

  /** Starts an event's {@code data} with what every webhook of the message has. */
  Map<String, Object> commonData() {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put(channel.word() + "_id", id);
    data.put("tags", record.at("tags"));
    data.put("metadata", record.at("metadata"));
    return copy(record, data, "reference");
  }

  /** Copies the named members, separated by spaces, where the source has them. */
  static Map<String, Object> copy(Json source, Map<String, Object> data, String names) {
    for (String name : names.split(" ", -1)) {
      if (source.members().containsKey(name)) {
        data.put(name, source.at(name));
      }
    }
    return data;
  }

  /** A rejected message may or may not have been accepted first. Only its timeline says. */
  boolean isRejectedWithGaps(LedgerMessage ledger, Subscription subscription) {
    return record.text("status").filter("rejected"::equals).isPresent()
        && Stream.of(channel.type("accepted"), channel.type("rejected"))
            .anyMatch(type -> subscription.includes(type) && lacks(ledger, type));
  }

  static boolean lacks(LedgerMessage ledger, String type) {
    return ledger.timeline().stream().noneMatch(entry -> entry.type().equals(type));
  }
}

package dev.perch.internal.engine.inbox;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.deadline.Overdue;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.Body;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.Namesake;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.provider.SpareHeaders;
import dev.perch.internal.engine.ledger.RankFormat;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a {@link Row} is stored. */
record RowFormat(Duration retention, Providers providers, UnaryOperator<Payload> keyed) {
  static final String ID = "id";
  static final String LANE = "lane";
  static final String DUE_AT = "dueAt";
  static final String VERSION = "v";
  static final String STATUS = "status";

  private static final String SOURCE = "source";
  private static final String RECEIVED_AT = "receivedAt";
  private static final String DIGEST = "digest";
  private static final String HEADERS = "headers";
  private static final String EVENT = "event";
  private static final String TYPE = "type";
  private static final String MESSAGE = "message";
  private static final String PART = "part";
  private static final String KEY = "key";
  private static final String SEEN_AT = "seenAt";
  private static final String HELD = "held";
  private static final String NAMES_THE_ERASED = "namesErased";

  static String lane(Status status, int shard) {
    return status.name().toLowerCase(Locale.ROOT) + "#" + shard;
  }

  Item write(Row row) {
    Item item = changeable(row);
    Body body = row.body();
    if (body != null) {
      BodyFormat.write(body.bytes(), item);
      providers
          .find(row.provider())
          .ifPresent(known -> writeHeaders(row, known, body.delivery(), item));
    }
    return item.text(ID, row.id())
        .text(SOURCE, row.source().word())
        .millis(RECEIVED_AT, row.receivedAt())
        .text(DIGEST, providers.digestOf(row).orElse(null));
  }

  /** Whether a delivery is not the event that an item holds under its id. */
  boolean differs(Item stored, Provider provider, Row again) {
    return Namesake.differs(provider, read(stored), stored.textOrNull(DIGEST), again);
  }

  /** Never sends the body again. */
  Expression change(Row before, Row after, boolean listed) {
    Item changed = changeable(after);
    if (!listed) {
      changed.names().remove(LANE);
    }
    Set<String> gone = new TreeSet<>(changeable(before).names());
    if (before.version() == 0 && !before.attempts().equals(PerHandler.all(Attempts.NONE))) {
      gone.addAll(AttemptsFormat.ALL_OF_FORMAT_1);
    }
    if (after.body() == null) {
      gone.addAll(BodyFormat.ATTRIBUTES);
      gone.addAll(List.of(HEADERS, EVENT));
    }
    gone.removeAll(changed.names());
    return new Expression().set(changed).remove(gone);
  }

  /** Writes a small row whole, over another or over nothing. */
  Expression replacing(@Nullable Row before, Row after) {
    Item item = write(after);
    if (after.status().isFinished()) {
      item.names().remove(LANE);
    }
    Set<String> gone = new TreeSet<>(before == null ? Set.of() : write(before).names());
    gone.removeAll(item.names());
    item.names().remove(ID);
    return new Expression().set(item).remove(gone);
  }

  Row read(Item item) {
    String message = item.textOrNull(MESSAGE);

    Status status = item.word(STATUS, Status.class).orElseThrow();
    return new Row(
        item.text(ID),
        Source.of(item.text(SOURCE)),
        item.time(RECEIVED_AT),
        BodyFormat.read(item).map(bytes -> body(item, bytes)).orElse(null),
        item.textOrNull(TYPE),
        status,
        item.time(DUE_AT),
        message == null
            ? null
            : new Row.Place(
                new Subject(message, requireNonNullElse(item.textOrNull(PART), "")),
                item.textOrNull(KEY),
                item.time(SEEN_AT),
                item.flag(HELD),
                item.flag(NAMES_THE_ERASED),
                null),
        AttemptsFormat.read(item, status),
        item.number(VERSION));
  }

  private Body body(Item row, Supplier<byte[]> bytes) {
    Map<String, String> headers = new HashMap<>();
    row.child(HEADERS)
        .ifPresent(kept -> kept.names().forEach(name -> headers.put(name, kept.text(name))));
    Delivery delivery = new Delivery(headers, bytes);
    String id = row.text(ID);
    Instant receivedAt = row.time(RECEIVED_AT);
    Source source = Source.of(row.text(SOURCE));
    Supplier<Payload> payload =
        () -> {
          Item event = row.child(EVENT).orElse(null);
          if (event != null) {
            return EventFormat.read(event, ranks(Ids.providerOf(id)), source, delivery, receivedAt);
          }
          return source == Source.DEADLINE
              ? Overdue.read(id, delivery, receivedAt)
              : providers.read(id, source, delivery, receivedAt);
        };
    return new Body(delivery, () -> keyed.apply(payload.get()));
  }

  /** A subject's unseen rows share a shard, so that one query finds them. */
  private static String shardedBy(Row row) {
    if (row.status() == Status.NEW && row.isBatch()) {
      return shardedBy(Payload.Batch.subjectOf(row.provider()));
    }
    return row.status() == Status.NEW
        ? row.event().map(event -> shardedBy(event.subject())).orElse(row.id())
        : row.id();
  }

  /** The receiver knows another provider's recipient by another part than the worker does. */
  static String shardedBy(Subject subject) {
    return Ids.isOfDefault(subject.messageId()) ? subject.toString() : subject.messageId();
  }

  private static void writeHeaders(Row row, Provider provider, Delivery delivery, Item item) {
    List<String> names = new ArrayList<>(provider.headers());
    if (row.status() == Status.UNREADABLE && !provider.hasEventIds()) {
      names.addAll(SpareHeaders.of(delivery));
    }
    Item headers = new Item();
    for (String name : names) {
      Optional.ofNullable(delivery.headers().get(name))
          .map(String::strip)
          .filter(value -> !value.isEmpty())
          .ifPresent(value -> headers.text(name, Keys.bounded(value)));
    }
    item.child(HEADERS, headers.names().isEmpty() ? null : headers);
  }

  private RankFormat ranks(String provider) {
    return new RankFormat(providers, provider);
  }

  private Item changeable(Row row) {
    Item item =
        new Item()
            .number(Table.FORMAT, Table.CURRENT_FORMAT)
            .text(TYPE, row.type())
            .word(STATUS, row.status())
            .millis(DUE_AT, row.dueAt());
    AttemptsFormat.write(row, item);
    if (!Ids.isOfDefault(row.id())) {

      // What cannot be read is read afresh by a redrive, since the file may have been mended.
      row.event()
          .filter(event -> row.source() != Source.DEADLINE)
          .ifPresent(event -> item.child(EVENT, EventFormat.write(event, ranks(row.provider()))));
    }
    if (row.version() > 0) {
      item.number(VERSION, row.version());
    }
    item.text(LANE, lane(row.status(), Keys.shard(shardedBy(row), row.status().shards())));
    if (row.status().isFinished()) {
      // An ended question has no duplicates to turn away.
      item.expiresAt(Question.is(row) ? row.dueAt() : row.dueAt().plus(retention));
    }
    Row.Place place = row.place();
    if (place != null) {
      item.text(MESSAGE, place.subject().messageId())
          .text(PART, place.subject().part().isEmpty() ? null : place.subject().part())
          .text(KEY, place.key())
          .millis(SEEN_AT, place.seenAt())
          .flag(HELD, place.held())
          .flag(NAMES_THE_ERASED, place.namesTheErased());
    }
    return item;
  }
}

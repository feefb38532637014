package dev.perch.internal.engine.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** How an {@link Entry} is stored and claimed. */
final class EntryFormat {
  private static final String PART = "part";
  private static final String TYPE = "type";
  private static final String PARTICIPANT = "participant";
  private static final String AT = "at";
  private static final String POSITION = "position";
  private static final String SOURCE = "source";
  private static final String RECEIVED_AT = "receivedAt";
  private static final String WEBHOOK = "webhook";
  private static final String RECOVERED = "recovered";
  private static final String IMPORTED = "imported";
  private static final String OWNER = "owner";

  /** Starts the name of each attribute with a duplicate's id, so that no write needs a read. */
  private static final String DUPLICATE = "also";

  private static final String DIGEST = "digest";

  /** Kept here, where there is room, since a row's size decides the price of each of its writes. */
  private static final String HANDLERS = "handlers";

  private EntryFormat() {}

  /** For one that nothing has been added to. */
  static Item write(Entry entry) {
    return new Item()
        .text(PART, entry.subject().part().isEmpty() ? null : entry.subject().part())
        .text(TYPE, entry.type())
        .text(PARTICIPANT, entry.participant().isEmpty() ? null : entry.participant())
        .time(AT, entry.timestamp())
        .number(POSITION, entry.position())
        .text(SOURCE, entry.source())
        .millis(RECEIVED_AT, entry.receivedAt())
        .text(WEBHOOK, entry.webhookId())
        .text(RECOVERED, entry.recoveredId())
        .text(IMPORTED, entry.importedId())
        .text(OWNER, entry.ownerId())
        .texts(HANDLERS, entry.handlers())
        .text(DIGEST, entry.digest());
  }

  /**
   * Fills the slot for the row's source. For an event that can both repeat and have a twin, it must
   * be empty or already the row's own. Any other has just one entry.
   */
  static Expression claim(Row row, ProviderEvent event, Entry first, Instant expiresAt) {
    Item ifAbsent = write(first).expiresAt(expiresAt);
    // Only a redrive sets the handlers. A twin must not name later ones, which never got the event.
    Item always = new Item().texts(HANDLERS, row.place() == null ? List.of() : first.handlers());
    Expression claim = new Expression();
    if (event.origin().twinKey() != null && !event.happensOnce()) {
      String slot =
          first.webhookId() != null ? WEBHOOK : first.importedId() != null ? IMPORTED : RECOVERED;
      always.text(slot, row.id());
      claim.whereAbsentOr(slot, row.id());
    }
    ifAbsent.names().removeAll(always.names());
    return claim.set(always).setIfAbsent(ifAbsent);
  }

  static Expression duplicate(Row row) {
    return new Expression().set(new Item().text(DUPLICATE + Keys.hash(row.id()), row.id()));
  }

  static Expression ofTypes(Collection<String> types) {
    return new Expression().whereAmong(TYPE, types);
  }

  static Entry read(Item item, Providers providers) {
    return read(item, LedgerKeys.messageId(item), LedgerKeys.key(item), providers);
  }

  static Entry read(Item item, String messageId, String key, Providers providers) {
    int position =
        providers
            .find(Ids.providerOf(messageId))
            .flatMap(provider -> provider.rank(item.text(TYPE), item.time(AT), true))
            .map(Rank::position)
            .orElse((int) item.number(POSITION));
    return new Entry(
        key,
        new Subject(messageId, requireNonNullElse(item.textOrNull(PART), "")),
        item.text(TYPE),
        requireNonNullElse(item.textOrNull(PARTICIPANT), ""),
        item.time(AT),
        position,
        item.text(SOURCE),
        item.time(RECEIVED_AT),
        item.textOrNull(WEBHOOK),
        item.textOrNull(RECOVERED),
        item.textOrNull(IMPORTED),
        item.textOrNull(OWNER),
        item.names().stream()
            .filter(name -> name.startsWith(DUPLICATE))
            .map(item::text)
            .sorted()
            .toList(),
        item.texts(HANDLERS),
        item.textOrNull(DIGEST));
  }
}

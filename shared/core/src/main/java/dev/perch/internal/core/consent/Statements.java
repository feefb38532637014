package dev.perch.internal.core.consent;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.bird.Bird;
import dev.perch.internal.core.consent.Statement.Basis;
import dev.perch.internal.core.consent.Statement.Standing;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.OwnTypes;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Entry;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Between Bird's events and listings on one side, and {@link ConsentRecord}s on the other. */
public final class Statements {
  static final String COMPLAINED = "email.complained";

  private static final List<String> OF_EMAILS =
      List.of("email.unsubscribed", "email.list_unsubscribed", COMPLAINED);

  /** Every type of Bird's that bears on consent. */
  public static final List<String> TYPES =
      Stream.concat(
              OF_EMAILS.stream(),
              Stream.of(ConsentList.values()).flatMap(list -> list.types().stream()))
          .toList();

  private static final int LONGEST_DATA = 2000;

  private Statements() {}

  /** What a row's event says, if it bears on consent and still has its body. */
  public static Optional<ConsentRecord> of(Row row) {
    return row.event().flatMap(event -> of(event, row.source()));
  }

  /** Empty unless the event bears on consent and says whose. */
  public static Optional<ConsentRecord> of(ProviderEvent event, Source source) {
    boolean isEnd = event.type().equals(OwnTypes.SUPPRESSION_ENDED) && source != Source.WEBHOOK;
    if (!event.provider().equals(Ids.BIRD) || !(isEnd || TYPES.contains(event.type()))) {
      return Optional.empty();
    }
    ConsentList list =
        isEnd
            ? ConsentList.ofSuppression(event.data())
            : ConsentList.raising(event.type()).orElse(null);
    String id = list == null ? event.type() : event.subject().messageId();
    String whole = Json.write(event.data());
    String data =
        list != null && whole.length() <= LONGEST_DATA
            ? whole
            : Json.write(data(id, list, event.data()));
    Basis basis = source == Source.WEBHOOK ? Basis.WEBHOOK : Basis.REBUILT;
    return named(
        ConsentRecord.of(
            id,
            list,
            new Statement(standingOf(event.type()), event.occurredAt(), basis, data),
            null));
  }

  /**
   * For an event of one of the {@link #TYPES} whose body is gone. With no sender or breadth known,
   * it denies all that it may have.
   */
  public static Optional<ConsentRecord> of(Entry entry, String address) {
    ConsentList list = ConsentList.raising(entry.type()).orElse(null);
    String id = list == null ? entry.type() : entry.subject().messageId();
    JsonNode known =
        JsonNodeFactory.instance
            .objectNode()
            .put(list == null ? ConsentRecord.RECIPIENT : list.address, address);
    return named(
        ConsentRecord.of(
            id,
            list,
            new Statement(
                standingOf(entry.type()),
                entry.timestamp(),
                Basis.ENTRY,
                Json.write(data(id, list, known))),
            null));
  }

  /**
   * One row of a list, or the same read by its id. Empty unless it has an id and an address, and a
   * time if it is a preference.
   */
  public static Optional<ConsentRecord> of(ConsentList list, JsonNode listed) {
    String id = idOf(listed).orElse(null);
    Instant at =
        Json.time(listed, "effective_at")
            .or(() -> Json.time(listed, "created_at"))
            .orElse(list == ConsentList.PREFERENCES ? null : Instant.EPOCH);
    if (id == null || at == null) {
      return Optional.empty();
    }
    ObjectNode data = data(id, list, listed);
    Json.word(listed, "scope", "id")
        .filter(scope -> scope.startsWith("ws_"))
        .ifPresent(workspace -> data.put("workspace_id", Keys.bounded(workspace)));
    boolean isPreference = list == ConsentList.PREFERENCES;
    Standing stated =
        Json.text(listed, "status").filter("granted"::equals).isPresent()
            ? Standing.GRANTED
            : Standing.REVOKED;
    return named(
        ConsentRecord.of(
            id,
            list,
            new Statement(
                isPreference ? stated : Standing.SUPPRESSED, at, Basis.LISTING, Json.write(data)),
            isPreference ? null : Json.word(listed, "applies_to").map(Keys::bounded).orElse(null)));
  }

  public static Optional<String> idOf(JsonNode listed) {
    return Json.word(listed, "id").map(id -> Subject.of(Ids.BIRD, id).messageId());
  }

  /** The type of the event that tells handlers of a listed record's latest statement. */
  public static String typeOf(ConsentRecord record) {
    return switch (record.latest().standing()) {
      case GRANTED -> ConsentList.GRANTED;
      case REVOKED -> ConsentList.REVOKED;
      case DELETED -> ConsentList.DELETED;
      case ENDED -> OwnTypes.SUPPRESSION_ENDED;
      case SUPPRESSED -> requireNonNull(record.list()).types().get(0);
    };
  }

  /** That event, as Bird would have sent it. */
  public static String eventOf(ConsentRecord record) {
    Map<String, JsonNode> data = new LinkedHashMap<>();
    record.latest().json().forEachEntry(data::put);
    if (record.latest().standing().isOver()) {
      data.remove("transition_id");
    }
    return Bird.envelope(typeOf(record), record.latest().at(), data);
  }

  static Standing standingOf(String type) {
    return switch (type) {
      case ConsentList.GRANTED -> Standing.GRANTED;
      case ConsentList.DELETED -> Standing.DELETED;
      case OwnTypes.SUPPRESSION_ENDED -> Standing.ENDED;
      default -> type.endsWith("_suppression.created") ? Standing.SUPPRESSED : Standing.REVOKED;
    };
  }

  private static ObjectNode data(String id, @Nullable ConsentList list, JsonNode from) {
    ObjectNode data = JsonNodeFactory.instance.objectNode();
    if (list != null) {
      data.put(list.idMember(), id);
    }
    for (String member : list == null ? List.of(ConsentRecord.RECIPIENT) : list.members()) {
      data.put(
          member,
          Json.word(from, member).map(text -> Keys.bounded(text, LONGEST_DATA)).orElse(null));
    }
    return data;
  }

  private static Optional<ConsentRecord> named(ConsentRecord record) {
    return record.address().map(address -> record);
  }
}

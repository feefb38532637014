package dev.perch.internal.core.state;

import dev.perch.api.Message;
import dev.perch.internal.core.event.EntryKey;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One counted event. It holds no address or text, only pointers to inbox rows: that of the webhook,
 * that of its twin from the provider's API, that of an import, or several.
 *
 * @param source how it first came, as {@code timestamp} and {@code receivedAt} are from the first
 * @param ownerId the row that runs the handlers, if any does
 * @param duplicateIds the rows in which it came again, under other ids
 * @param handlers those that wanted it, or that it was redriven for
 * @param digest what the first body said, for a provider that may give its id to another event
 */
public record Entry(
    String key,
    Subject subject,
    String type,
    String participant,
    Instant timestamp,
    int position,
    String source,
    Instant receivedAt,
    @Nullable String webhookId,
    @Nullable String recoveredId,
    @Nullable String importedId,
    @Nullable String ownerId,
    List<String> duplicateIds,
    List<String> handlers,
    @Nullable String digest)
    implements Message.TimelineItem {

  /** What a row makes of an entry that it is the first to claim. */
  public static Entry first(
      Row row, ProviderEvent event, String key, List<String> handlers, @Nullable String digest) {
    EntryKey twinKey = event.origin().twinKey();
    Source source = row.source();
    return new Entry(
        key,
        event.subject(),
        event.type(),
        twinKey == null ? "" : twinKey.participant(),
        event.occurredAt(),
        twinKey == null ? event.rank().position() : 0,
        source.word(),
        row.receivedAt(),
        source == Source.WEBHOOK ? row.id() : null,
        source == Source.WEBHOOK || source == Source.IMPORT ? null : row.id(),
        source == Source.IMPORT ? row.id() : null,
        // A silent backfill leaves the handlers to the real webhook, should it still come.
        row.isSilent() && row.mostAttempts() == 0 ? null : row.id(),
        List.of(),
        handlers,
        digest);
  }

  /** Whether both were begun by one arrival, whatever has been added to either since. */
  public boolean beganAs(Entry other) {
    return key.equals(other.key)
        && Objects.equals(ownerId, other.ownerId)
        && receivedAt.equals(other.receivedAt);
  }

  /** One from before digests were kept has only its type to go by. */
  public boolean differsFrom(String otherType, String otherDigest) {
    return !type.equals(otherType) || (digest != null && !digest.equals(otherDigest));
  }

  @Override
  public String messageId() {
    return Ids.bare(subject.messageId());
  }

  public List<String> rowIds() {
    return Stream.concat(Stream.of(webhookId, recoveredId, importedId), duplicateIds.stream())
        .filter(Objects::nonNull)
        .toList();
  }
}

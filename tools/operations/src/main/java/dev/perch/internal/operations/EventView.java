package dev.perch.internal.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.core.event.Subject;
import java.time.Instant;
import java.util.Base64;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An inbox row for people and scripts.
 *
 * @param dueAt when an unfinished event needs the worker next
 * @param endedAt when any other got its status
 * @param wasHeld whether it has had to wait for a predecessor
 * @param bodyBase64 the bytes as they came; left out of lists, and empty once erased
 */
public record EventView(
    String id,
    @Nullable String type,
    String status,
    String source,
    Instant receivedAt,
    @Nullable Instant dueAt,
    @Nullable Instant endedAt,
    boolean wasHeld,
    @Nullable String messageId,
    @Nullable String key,
    int attempts,
    Set<String> finishedHandlers,
    Set<String> failedHandlers,
    @Nullable String lastError,
    boolean erased,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String bodyBase64) {

  static EventView of(Row row, boolean withBody) {
    Row.Place place = row.place();
    boolean open = row.status().isOpen();
    byte[] body = row.body() == null ? new byte[0] : row.body().asByteArrayUnsafe();
    return new EventView(
        row.id(),
        row.type(),
        row.status().shown(),
        row.source().word(),
        row.receivedAt(),
        open ? row.dueAt() : null,
        open ? null : row.dueAt(),
        place != null && place.held(),
        Events.subjectOf(row).map(Subject::messageId).orElse(null),
        place == null ? null : place.key(),
        row.attempts().count(),
        row.attempts().finished(),
        row.attempts().failed(),
        row.attempts().lastError(),
        row.body() == null,
        withBody ? Base64.getEncoder().encodeToString(body) : null);
  }

  /** The body as text, in which a byte that is not UTF-8 shows as U+FFFD. */
  public String bodyText() {
    return new String(Base64.getDecoder().decode(requireNonNullElse(bodyBase64, "")), UTF_8);
  }
}

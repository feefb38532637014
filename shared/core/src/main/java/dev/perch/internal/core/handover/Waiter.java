package dev.perch.internal.core.handover;

import dev.perch.internal.core.event.Stage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event in its subject's line: held, queued, running or between attempts.
 *
 * @param id its inbox row
 * @param after the types that should go before it, earliest first
 */
public record Waiter(
    String id, Stage stage, List<String> after, Instant holdUntil, @Nullable Instant retryAt) {

  boolean follows(Waiter other) {
    return after.contains(other.stage.type());
  }

  Waiter retryingAt(@Nullable Instant time) {
    return new Waiter(id, stage, after, holdUntil, time);
  }
}

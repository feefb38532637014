package dev.perch.internal.core.handover;

import dev.perch.internal.core.inbox.Attempts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The right to run one handler for a subject. It outlasts the invocation that took it, unless the
 * rows show that it is over. So giving it up takes no write.
 *
 * @param token names that invocation
 * @param attempts the attempts to make, in order; never empty. Each is recorded before the next
 *     begins, so a crash is charged to the first alone
 */
public record Lease(String token, Instant until, List<Attempt> attempts) {
  /** The nth attempt at the event in a row. */
  public record Attempt(String rowId, int number) {
    boolean isRecordedIn(Attempts attempts) {
      return attempts.count() >= number;
    }
  }

  Attempt first() {
    return attempts.get(0);
  }

  public boolean isLive(Instant now) {
    return now.isBefore(until);
  }

  public boolean covers(String rowId) {
    return attempts.stream().anyMatch(attempt -> attempt.rowId().equals(rowId));
  }

  /** What is left of the lease, given one handler's attempts at each row that still exists. */
  public @Nullable Lease remaining(Function<String, Optional<Attempts>> recorded) {
    Optional<Attempts> made = recorded.apply(first().rowId());
    // A later attempt was another lease's, which may have gone on to this one's next event.
    if (made.isPresent() && made.get().count() > first().number()) {
      return null;
    }
    // Only finished rows expire.
    if (made.isEmpty() || (first().isRecordedIn(made.get()) && made.get().hasSucceeded())) {
      return attempts.size() == 1
          ? null
          : new Lease(token, until, attempts.subList(1, attempts.size())).remaining(recorded);
    }
    // A holder stops at its first failure. A stuck handler is still running.
    boolean failed = first().isRecordedIn(made.get()) && made.get().last() != Attempts.Ending.STUCK;
    return failed ? null : this;
  }
}

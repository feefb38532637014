package dev.perch.internal.aws.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What handlers have made of an event so far.
 *
 * @param count only grows, even across redrives
 * @param waited the sum of the delays between attempts since the last redrive
 * @param only the handlers that the event is for, or null for all
 * @param crashed whether the last attempt took its worker down
 */
public record Attempts(
    int count,
    Duration waited,
    @Nullable Instant retryAt,
    @Nullable Set<String> only,
    Set<String> finished,
    Set<String> failed,
    @Nullable String lastError,
    boolean crashed) {

  public static final Attempts NONE =
      new Attempts(0, Duration.ZERO, null, null, Set.of(), Set.of(), null, false);

  // With a 400,000-byte body, a row has about 9,000 bytes left of DynamoDB's limit.
  private static final int LONGEST_ERROR = 1000;

  public boolean isSilent() {
    return only != null && only.isEmpty();
  }

  /** Whether the last attempt did. An erased or dismissed event can be done without that. */
  public boolean hasSucceeded() {
    return count > 0 && failed.isEmpty() && !crashed;
  }

  public boolean isOwedTo(String handler) {
    return !finished.contains(handler) && (only == null || only.contains(handler));
  }

  /** Adds handlers that finished, without counting an attempt. */
  public Attempts finishing(Set<String> handlers) {
    Set<String> all = new TreeSet<>(finished);
    all.addAll(handlers);
    return new Attempts(count, waited, retryAt, only, all, failed, lastError, crashed);
  }

  public Attempts succeeded() {
    return new Attempts(count + 1, waited, null, only, finished, Set.of(), lastError, false);
  }

  public Attempts failed(Set<String> handlers, String error, boolean crash) {
    String cut = error.substring(0, Math.min(error.length(), LONGEST_ERROR));
    // Encoding replaces half of a surrogate pair, which DynamoDB would refuse.
    String kept = new String(cut.getBytes(UTF_8), UTF_8);
    return new Attempts(count + 1, waited, null, only, finished, handlers, kept, crash);
  }

  Attempts retryingIn(Duration delay, Instant now) {
    return new Attempts(
        count, waited.plus(delay), now.plus(delay), only, finished, failed, lastError, crashed);
  }

  /** Opens a new retry window, in which the given handlers (null for all) are owed the event. */
  Attempts restarted(@Nullable Set<String> audience, Set<String> stillFinished) {
    return new Attempts(
        count, Duration.ZERO, null, audience, stillFinished, failed, lastError, crashed);
  }

  Attempts withError(@Nullable String error) {
    return new Attempts(count, waited, null, only, finished, failed, error, crashed);
  }
}

package dev.perch.internal.simulator;

import static dev.perch.internal.simulator.ApiError.require;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Remembers the answer to a successful write, so that repeating its key does nothing new. */
final class Idempotency {
  private static final Duration KEPT = Duration.ofHours(3);

  private record Call(String request, Instant at, CompletableFuture<JsonNode> answer) {}

  private final Map<String, Call> calls = new ConcurrentHashMap<>();

  JsonNode once(
      String key,
      String request,
      Instant now,
      Map<String, String> response,
      Supplier<JsonNode> write) {
    require(key.length() <= 255, "Idempotency-Key", "At most 255 characters.");
    calls.values().removeIf(call -> !call.at().plus(KEPT).isAfter(now));
    var call = new Call(request, now, new CompletableFuture<>());
    Call earlier = calls.putIfAbsent(key, call);
    if (earlier == null) {
      try {
        call.answer().complete(write.get());
        return call.answer().join();
      } catch (RuntimeException e) {
        calls.remove(key);
        throw e;
      }
    } else if (!earlier.request().equals(request)) {
      throw new ApiError(409, "E01005", "IdempotencyKeyReuse", "The key belongs to another call.");
    } else if (!earlier.answer().isDone()) {
      throw new ApiError(409, "E01004", "RequestInProgress", "The first call is still running.");
    }
    response.put("Idempotency-Replay", "true");
    return earlier.answer().join();
  }
}

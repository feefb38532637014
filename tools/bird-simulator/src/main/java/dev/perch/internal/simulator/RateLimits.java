package dev.perch.internal.simulator;

import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Counts calls by kind in each minute of the clock. */
final class RateLimits {
  enum Policy {
    LIST,
    READ,
    WRITE
  }

  private final Map<Policy, Integer> used = new EnumMap<>(Policy.class);
  private Map<Policy, Integer> quotas =
      Map.of(Policy.LIST, 150, Policy.READ, 500, Policy.WRITE, 60);
  private long minute;

  synchronized void set(int lists, int reads, int writes) {
    quotas = Map.of(Policy.LIST, lists, Policy.READ, reads, Policy.WRITE, writes);
  }

  synchronized void admit(
      Policy policy, boolean throttled, Instant now, Map<String, String> response) {
    if (minute != now.getEpochSecond() / 60) {
      minute = now.getEpochSecond() / 60;
      used.clear();
    }
    int quota = quotas.getOrDefault(policy, 0);
    int left = throttled ? -1 : quota - used.merge(policy, 1, Integer::sum);
    long reset = 60 - now.getEpochSecond() % 60;
    String name = '"' + policy.name().toLowerCase(Locale.ROOT) + '"';
    response.put("RateLimit", name + ";r=" + Math.max(left, 0) + ";t=" + reset);
    response.put("RateLimit-Policy", name + ";q=" + quota + ";w=60");
    if (left < 0) {
      response.put("Retry-After", Long.toString(reset));
      throw new ApiError(429, "E99429", "RateLimitExceeded", "Too many requests.");
    }
  }
}

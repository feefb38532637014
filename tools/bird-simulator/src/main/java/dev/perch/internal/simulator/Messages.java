package dev.perch.internal.simulator;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Every published story, by id and by family in order of creation. */
final class Messages {
  private static final Duration RETENTION = Duration.ofDays(30);

  private final Map<String, Story> byId = new ConcurrentHashMap<>();
  private final Map<Class<?>, TimeIndex<Story>> byFamily = new ConcurrentHashMap<>();

  void add(Story story) {
    byId.put(story.id, story);
    family(story.getClass()).add(story.createdAt, story);
  }

  boolean has(String id) {
    return byId.containsKey(id);
  }

  Story get(String id) {
    return Optional.ofNullable(byId.get(id))
        .orElseThrow(() -> new IllegalArgumentException("No message has the id " + id));
  }

  <T extends Story> Optional<T> readable(Class<T> family, String id, Instant now) {
    return Optional.ofNullable(byId.get(id))
        .filter(family::isInstance)
        .map(family::cast)
        .filter(story -> !story.createdAt.isAfter(now))
        .filter(story -> !story.createdAt.isBefore(now.minus(RETENTION)));
  }

  /** Newest first. A window that reaches past retention is cut short without a word. */
  NavigableMap<Long, Story> readable(
      Class<? extends Story> family, Instant from, Instant to, Instant now) {
    Instant oldest = Collections.max(List.of(from, now.minus(RETENTION)));
    Instant end = Collections.min(List.of(to, now.plusNanos(1)));
    return family(family).between(oldest, end).descendingMap();
  }

  private TimeIndex<Story> family(Class<?> family) {
    return byFamily.computeIfAbsent(family, unused -> new TimeIndex<>());
  }
}

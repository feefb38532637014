package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A webhook endpoint: its settings, secrets, health and log of attempts. */
final class Endpoint {
  private static final Duration ROTATION_OVERLAP = Duration.ofHours(24);
  private static final Duration PAUSE_AFTER = Duration.ofDays(5);
  private static final Duration ATTEMPTS_KEPT = Duration.ofDays(3);
  private static final int MOST_SECRETS = 5;

  record Attempt(long key, Event event, URI url, Instant at, Wire.Reply reply) {}

  private record Secret(String value, Instant expires) {}

  final String id;
  private final ObjectNode settings;
  private final TimeIndex<Attempt> attempts = new TimeIndex<>();
  private final List<Secret> secrets = new ArrayList<>();
  private final Set<String> subscribed = new LinkedHashSet<>();
  private URI url;
  private boolean paused;
  private @Nullable Instant failingSince;

  Endpoint(String id, ObjectNode request, String secret, Instant now) {
    this.id = id;
    url = URI.create(request.path("url").asText());
    settings = Json.object().put("id", id).putNull("filter").put("created_at", now.toString());
    settings.putObject("destination").put("type", "webhook");
    secrets.add(new Secret(secret, Instant.MAX));
    update(request, now);
  }

  synchronized void update(ObjectNode changes, Instant now) {
    settings.put("updated_at", now.toString()).setAll(changes);
    subscribed.clear();
    settings.path("events").forEach(type -> subscribed.add(type.asText()));
    URI target = URI.create(settings.path("url").asText());
    boolean pause =
        changes.has("status") ? changes.path("status").asText().equals("paused") : paused;
    // Writing "active" lifts a pause, but does not cure a degraded endpoint.
    if (!target.equals(url) || (paused && !pause)) {
      failingSince = null;
    }
    url = target;
    paused = pause;
  }

  synchronized ObjectNode view() {
    return settings.deepCopy().put("status", status());
  }

  synchronized URI url() {
    return url;
  }

  synchronized boolean paused() {
    return paused;
  }

  synchronized boolean wants(String type) {
    return !paused && subscribed.contains(type);
  }

  /** Bird does not say how many failures degrade an endpoint; here one is enough. */
  synchronized String status() {
    return paused ? "paused" : failingSince == null ? "active" : "degraded";
  }

  synchronized void succeeded() {
    failingSince = null;
  }

  synchronized void failed(Instant now) {
    if (failingSince == null) {
      failingSince = now;
    }
    paused |= !now.isBefore(failingSince.plus(PAUSE_AFTER));
  }

  /** Oldest first. */
  synchronized List<String> secrets(Instant now) {
    secrets.removeIf(secret -> !secret.expires().isAfter(now));
    return secrets.stream().map(Secret::value).toList();
  }

  synchronized boolean rotate(String secret, Instant now) {
    if (secrets(now).size() == MOST_SECRETS) {
      return false;
    }
    Secret outgoing = secrets.remove(secrets.size() - 1);
    secrets.add(new Secret(outgoing.value(), now.plus(ROTATION_OVERLAP)));
    secrets.add(new Secret(secret, Instant.MAX));
    return true;
  }

  void log(Attempt attempt) {
    attempts.add(attempt.at(), attempt);
  }

  /** Oldest first, including {@code from} and excluding {@code to}. */
  NavigableMap<Long, Attempt> attempts(Instant from, Instant to, Instant now) {
    attempts.forgetBefore(now.minus(ATTEMPTS_KEPT));
    return attempts.between(from, to);
  }
}

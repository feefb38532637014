package dev.perch.internal.storm;

import static java.util.Objects.requireNonNullElse;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A handler that notes what it is given, and every way in which that breaks a promise. */
public final class Witness implements Handler {
  // Written out again here, so that a mistake in Perch's own table shows.
  private static final Map<String, String> PREDECESSORS =
      Map.ofEntries(
          Map.entry("sms.sent", "sms.accepted"),
          Map.entry("sms.delivered", "sms.sent"),
          Map.entry("sms.undelivered", "sms.sent"),
          Map.entry("sms.failed", "sms.sent"),
          Map.entry("sms.expired", "sms.sent"),
          Map.entry("whatsapp.sent", "whatsapp.accepted"),
          Map.entry("whatsapp.delivered", "whatsapp.sent"),
          Map.entry("whatsapp.failed", "whatsapp.sent"),
          Map.entry("whatsapp.read", "whatsapp.delivered"),
          Map.entry("email.processed", "email.accepted"),
          Map.entry("email.deferred", "email.processed"),
          Map.entry("email.delivered", "email.processed"),
          Map.entry("email.bounced", "email.processed"),
          Map.entry("email.opened", "email.delivered"),
          Map.entry("email.clicked", "email.delivered"));

  /** One run that succeeded. */
  public record Handled(
      String key,
      String type,
      String subject,
      String source,
      int attempt,
      boolean late,
      List<String> missing) {}

  private final Map<String, List<Handled>> byMessage = new ConcurrentHashMap<>();
  private final Map<String, Integer> lastAttempt = new ConcurrentHashMap<>();
  private final Map<String, Long> lastVersion = new ConcurrentHashMap<>();
  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private final List<String> violations = new CopyOnWriteArrayList<>();
  private volatile Behaviour behaviour = event -> {};

  /** What the handler does before it succeeds. */
  @FunctionalInterface
  public interface Behaviour {
    void on(Event event) throws Exception;
  }

  public void behave(Behaviour next) {
    behaviour = next;
  }

  @Override
  public String name() {
    return "witness";
  }

  @Override
  public void handle(Event event) throws Exception {
    require(running.add(event.subject()), event, "ran beside another event of its subject");
    try {
      int previous = requireNonNullElse(lastAttempt.put(event.key(), event.attempt()), 0);
      require(event.attempt() > previous, event, "ran again with no failure, crash or redrive");
      long version = event.state().version();
      require(
          version > requireNonNullElse(lastVersion.put(event.subject(), version), 0L),
          event,
          "came with an old version");
      String predecessor = PREDECESSORS.get(event.type());
      require(
          predecessor == null
              || event.missing().contains(predecessor)
              || handled(event.messageId()).stream()
                  .anyMatch(
                      had ->
                          had.type().equals(predecessor) && had.subject().equals(event.subject())),
          event,
          "came before its predecessor, and was not flagged");
      behaviour.on(event);
      byMessage
          .computeIfAbsent(event.messageId(), id -> new CopyOnWriteArrayList<>())
          .add(
              new Handled(
                  event.key(),
                  event.type(),
                  event.subject(),
                  event.source(),
                  event.attempt(),
                  event.late(),
                  event.missing()));
    } finally {
      running.remove(event.subject());
    }
  }

  /** In the order in which they ran. */
  public List<Handled> handled(String messageId) {
    return List.copyOf(byMessage.getOrDefault(messageId, List.of()));
  }

  public List<String> types(String messageId) {
    return handled(messageId).stream().map(Handled::type).toList();
  }

  public List<String> violations() {
    return List.copyOf(violations);
  }

  private void require(boolean promise, Event event, String otherwise) {
    if (!promise) {
      violations.add(event + " " + otherwise);
    }
  }
}

package dev.perch.internal.core.handover;

import dev.perch.api.Cost;
import dev.perch.api.EmailEvent;
import dev.perch.api.Event;
import dev.perch.api.SmsEvent;
import dev.perch.api.State;
import dev.perch.api.WhatsAppEvent;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** An event as a handler sees it. */
public class HandedEvent implements Event {

  /** What Perch knows about one attempt, beyond what Bird sent. */
  public record Attempt(String key, Source source, int number, Head head, Turn.Go turn) {}

  private final BirdEvent event;
  private final Attempt attempt;

  private HandedEvent(BirdEvent event, Attempt attempt) {
    this.event = event;
    this.attempt = attempt;
  }

  public static Event of(BirdEvent event, Attempt attempt) {
    return event
        .channel()
        .map(
            channel ->
                switch (channel) {
                  case SMS -> new Sms(event, attempt);
                  case EMAIL -> new Email(event, attempt);
                  case WHATSAPP -> (HandedEvent) new WhatsApp(event, attempt);
                })
        .orElseGet(() -> new HandedEvent(event, attempt));
  }

  @Override
  public String key() {
    return attempt.key();
  }

  @Override
  public String type() {
    return event.type();
  }

  @Override
  public Instant timestamp() {
    return event.occurredAt();
  }

  @Override
  public String messageId() {
    return event.subject().messageId();
  }

  @Override
  public String subject() {
    return event.subject().toString();
  }

  @Override
  public String json() {
    return event.json();
  }

  @Override
  public Optional<String> data(String... path) {
    return event.data().text(path);
  }

  @Override
  public State state() {
    SubjectState state = attempt.head().state();
    return new CurrentState(
        attempt.head().version(),
        state.status(),
        state.prices().cost(),
        Optional.ofNullable(state.labels().reference()),
        Optional.ofNullable(state.readAt()));
  }

  @Override
  public String source() {
    return attempt.source().word();
  }

  @Override
  public int attempt() {
    return attempt.number();
  }

  @Override
  public boolean late() {
    return attempt.turn().late();
  }

  @Override
  public List<String> missing() {
    return attempt.turn().missing();
  }

  /** Safe to log: it leaves the payload out. */
  @Override
  public String toString() {
    return type() + " of " + subject() + ", key " + key();
  }

  private record CurrentState(
      long version,
      Optional<String> status,
      Optional<Cost> cost,
      Optional<String> reference,
      Optional<Instant> readAt)
      implements State {}

  private static final class Sms extends HandedEvent implements SmsEvent {
    Sms(BirdEvent event, Attempt attempt) {
      super(event, attempt);
    }
  }

  private static final class Email extends HandedEvent implements EmailEvent {
    Email(BirdEvent event, Attempt attempt) {
      super(event, attempt);
    }
  }

  private static final class WhatsApp extends HandedEvent implements WhatsAppEvent {
    WhatsApp(BirdEvent event, Attempt attempt) {
      super(event, attempt);
    }
  }
}

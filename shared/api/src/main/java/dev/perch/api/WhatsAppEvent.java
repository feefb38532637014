package dev.perch.api;

import java.util.Optional;

/** A {@code whatsapp.*} event about a message. Phone numbers are absent where users hide them. */
public interface WhatsAppEvent extends Event {

  default Optional<String> to() {
    return data("to", "phone_number");
  }

  default Optional<String> from() {
    return data("from", "phone_number");
  }

  /** What an inbound text message says. */
  default Optional<String> text() {
    return data("text", "body");
  }

  /** Why it was not delivered, such as {@code undeliverable}. */
  default Optional<String> errorCode() {
    return data("error", "code");
  }
}

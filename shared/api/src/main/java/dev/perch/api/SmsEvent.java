package dev.perch.api;

import java.util.Optional;

/** An {@code sms.*} event. */
public interface SmsEvent extends Event {

  default Optional<String> to() {
    return data("to");
  }

  default Optional<String> from() {
    return data("from");
  }

  /** What an inbound message says. */
  default Optional<String> text() {
    return data("text");
  }

  /** Why it was not delivered, such as {@code unreachable}. */
  default Optional<String> errorCode() {
    return data("error", "code");
  }
}

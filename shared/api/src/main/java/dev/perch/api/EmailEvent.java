package dev.perch.api;

import java.util.Optional;

/** An {@code email.*} event. Scheduled, canceled and inbound mail has no recipient. */
public interface EmailEvent extends Event {

  default Optional<String> recipientId() {
    return data("recipient_id");
  }

  /** The recipient's address. */
  default Optional<String> recipient() {
    return data("recipient");
  }

  /** For a bounce or a deferral: {@code hard}, {@code soft} and so on. */
  default Optional<String> bounceType() {
    return data("bounce_type");
  }

  /** The link that was clicked. */
  default Optional<String> url() {
    return data("url");
  }
}

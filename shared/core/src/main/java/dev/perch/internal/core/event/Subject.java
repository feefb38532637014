package dev.perch.internal.core.event;

import dev.perch.internal.core.Keys;

/**
 * What Perch keeps state and order for.
 *
 * @param messageId Bird's id of the message, or of the thing that another family's event is about
 * @param part a recipient's id for email; otherwise nearly always empty
 */
public record Subject(String messageId, String part) {
  public Subject {
    messageId = Keys.bounded(messageId);
    part = Keys.bounded(part);
  }

  public static Subject of(String messageId) {
    return new Subject(messageId, "");
  }

  @Override
  public String toString() {
    return part.isEmpty() ? messageId : messageId + "/" + part;
  }
}

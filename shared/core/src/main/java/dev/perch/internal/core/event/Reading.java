package dev.perch.internal.core.event;

/** What an authentic body turns out to be. See {@link Envelope#read}. */
public sealed interface Reading permits BirdEvent, CostSnapshot, Reading.Ping, Reading.Unreadable {

  /** Bird's test delivery. */
  record Ping(String type) implements Reading {}

  /** Not an event. The reason never quotes the body. */
  record Unreadable(String reason) implements Reading {}
}

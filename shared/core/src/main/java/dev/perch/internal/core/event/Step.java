package dev.perch.internal.core.event;

import org.jspecify.annotations.Nullable;

/**
 * What an event type means for its subject.
 *
 * @param status the status that it stands for, or null if it leaves the status alone
 * @param phase outranks time, where there is a status
 * @param waitsFor the type that handlers should get first
 * @param repeats whether one subject can have it many times
 */
public record Step(
    String type, @Nullable String status, int phase, @Nullable String waitsFor, boolean repeats) {

  /** A step of a lifecycle, whose status is the last word of its type. */
  static Step phase(int phase, String type) {
    return new Step(type, type.substring(type.lastIndexOf('.') + 1), phase, null, false);
  }

  /** An event that is recorded and leaves the status alone. */
  static Step note(String type) {
    return new Step(type, null, 0, null, false);
  }

  Step after(String predecessor) {
    return new Step(type, status, phase, predecessor, repeats);
  }

  Step repeating() {
    return new Step(type, status, phase, waitsFor, true);
  }

  Step countingAs(@Nullable String otherStatus) {
    return new Step(type, otherStatus, phase, waitsFor, repeats);
  }
}

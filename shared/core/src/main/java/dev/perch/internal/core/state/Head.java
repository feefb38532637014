package dev.perch.internal.core.state;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;

/**
 * The one small, versioned item of a subject. Every change to it is a pure function of it.
 *
 * @param version 0 until it is first stored
 */
public record Head(Subject subject, long version, SubjectState state, Line line) {

  public static Head empty(Subject subject) {
    return new Head(subject, 0, SubjectState.EMPTY, Line.EMPTY);
  }

  public Head with(SubjectState changed) {
    return new Head(subject, version, changed, line);
  }

  public Head with(Line changed) {
    return new Head(subject, version, state, changed);
  }

  public Head nextVersion() {
    return new Head(subject, version + 1, state, line);
  }
}

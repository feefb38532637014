package dev.perch.internal.core.state;

import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.payment.Joined;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The one small, versioned item of a subject. Every change to it is a pure function of it.
 *
 * @param version 0 until it is first stored
 * @param listed its unfinished events by row id, and any that have finished since it was written
 * @param joined how it stands with the other objects of its payment
 * @param referenceShard where the index by reference has it; 0 unless the reference was busy
 */
public record Head(
    Subject subject,
    long version,
    SubjectState state,
    Map<String, Rank> listed,
    PerHandler<Line> lines,
    Joined joined,
    FirstEntries entries,
    int referenceShard) {

  public static Head empty(Subject subject) {
    return new Head(
        subject,
        0,
        SubjectState.EMPTY,
        Map.of(),
        PerHandler.all(Line.EMPTY),
        Joined.NONE,
        FirstEntries.NONE,
        0);
  }

  public Head with(SubjectState changed) {
    return new Head(subject, version, changed, listed, lines, joined, entries, referenceShard);
  }

  public Head with(PerHandler<Line> changed) {
    return new Head(subject, version, state, listed, changed, joined, entries, referenceShard);
  }

  public Head with(Joined changed) {
    return new Head(subject, version, state, listed, lines, changed, entries, referenceShard);
  }

  public Head with(FirstEntries changed) {
    return new Head(subject, version, state, listed, lines, joined, changed, referenceShard);
  }

  public Head listing(Map<String, Rank> changed) {
    return new Head(subject, version, state, changed, lines, joined, entries, referenceShard);
  }

  /** The provider's own. */
  public String id() {
    return Ids.bare(subject.messageId());
  }

  /** How its line knows an event of a subject, which is this one or an object of its payment. */
  public Rank rankOf(Subject of, Rank event) {
    return of.equals(subject) ? event : event.about(Ids.bare(of.messageId()));
  }

  public Rank rankOf(Row row) {
    return rankOf(row.subject(), row.event().orElseThrow().rank());
  }

  /** Leaves a version for each leased attempt, so that a handler never sees the same one twice. */
  public Head nextVersion(long above) {
    int steps =
        lines
            .values()
            .mapToInt(line -> line.lease() == null ? 1 : line.lease().attempts().size())
            .max()
            .orElseThrow();
    return new Head(
        subject,
        Math.max(version, above) + steps,
        state,
        listed,
        lines,
        joined,
        entries.asStored(),
        referenceShard);
  }

  /** When the index by day has it. Under the default provider's ids, that lists only messages. */
  public Optional<Instant> listedAt() {
    return Optional.ofNullable(state.start())
        .map(Start::at)
        .filter(at -> state.labels().channel() != null || !Ids.isOfDefault(subject.messageId()));
  }
}

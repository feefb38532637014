package dev.perch.internal.core.handover;

import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Head;
import java.util.List;
import java.util.Set;

/** What {@link Handover} tells its caller to do next. */
public sealed interface Action {
  /**
   * Store the head if its version is still the one that was read. Then read its open rows again:
   * one may have finished before this write, in a worker that will not look at the head again.
   *
   * @param overflow to be stored first
   */
  record SaveHead(Head head, List<Overflow.Spot> overflow) implements Action {}

  /**
   * Read the first spots of a contest from a start on, and save {@link Overflow#refilled} as any
   * other head.
   */
  record Refill(Set<String> handlers, String contest, String start) implements Action {}

  /** Count rows whose entries the head cannot hold, since it is closed or is not their own. */
  record Claim(List<Row> rows) implements Action {}

  /** Store the row if its version is still the one that was read, and set its timer. */
  record SaveRow(Row before, Row after) implements Action {}

  /** Start a handler on an event, and bring its outcome back. */
  record Call(String handler, String rowId, HandedEvent event) implements Action {}

  /** Another worker has the subject, and may be about to finish. Read everything again shortly. */
  record Linger() implements Action {}

  /**
   * There is nothing to do but wait for any calls that are running. After recording an outcome,
   * read the head once more before believing this: an event may have been listed meanwhile.
   *
   * @param leftOver rows whose turn it is, for another invocation to be woken for
   */
  record Idle(Set<String> leftOver) implements Action {}
}

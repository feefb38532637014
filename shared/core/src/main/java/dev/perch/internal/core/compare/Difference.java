package dev.perch.internal.core.compare;

import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.CostSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How the ledger differs from Bird for one message.
 *
 * @param missing the types of the events that the ledger lacks
 * @param rebuilt the events to feed in, by inbox id. Where several look alike, it has them all, and
 *     the ledger pairs off those that it knows
 * @param drift what went wrong, in words that hold no address; empty for an expected snapshot
 * @param repairable whether feeding the events and the snapshot in will end all the drift
 */
public record Difference(
    List<String> missing,
    Map<String, BirdEvent> rebuilt,
    Optional<Priced> snapshot,
    List<String> drift,
    boolean repairable) {

  public static final Difference NONE =
      new Difference(List.of(), Map.of(), Optional.empty(), List.of(), true);

  /** A snapshot and its inbox id. */
  public record Priced(String id, CostSnapshot cost) {}
}

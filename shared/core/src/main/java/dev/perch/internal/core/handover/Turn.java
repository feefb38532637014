package dev.perch.internal.core.handover;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Line} tells an event to do. */
public sealed interface Turn {

  /** Run the handlers: the lease is yours. */
  record Go(List<String> missing, boolean late) implements Turn {}

  /**
   * Not yet. You will normally be woken; come back at {@code due} in case you are not.
   *
   * @param held whether the wait is for a predecessor
   * @param next an event whose turn it is, which may need waking
   */
  record Wait(Instant due, boolean held, @Nullable String next) implements Turn {}

  /** A worker died holding this lease. Settle its event, then ask again. */
  record Reclaim(Lease lease) implements Turn {}
}

package dev.perch.internal.simulator;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An accepted replay request, with its bounds as sent and the events it matched before the cap. */
public record Replay(
    @Nullable Instant since, @Nullable Instant until, Instant requestedAt, int matched) {}

package dev.perch.internal.simulator;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One event as its webhook tells it. Only an email's recipients have a {@code recipientId}. */
public record Fact(
    String webhookId,
    String messageId,
    @Nullable String recipientId,
    String type,
    Instant time,
    String body) {}

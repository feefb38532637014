package dev.perch.internal.simulator;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What really happened to a message so far: read from its script, not worked out from events. */
public record Truth(
    String id,
    String status,
    @Nullable String currency,
    @Nullable BigDecimal transactionAmount,
    @Nullable BigDecimal passthroughAmount,
    boolean costOnlyInApi,
    List<Recipient> recipients,
    List<String> eventTypes) {}

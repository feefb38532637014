package dev.perch.internal.simulation;

import dev.perch.internal.memory.Quirks;
import java.time.Duration;
import java.util.SortedMap;

/**
 * What AWS is like in one round.
 *
 * @param latency the most that a call takes
 * @param interleaving the share of calls that take any time, and so let other threads go first
 * @param lag the most that an index or a message is late by
 * @param batchWindow how long Lambda gathers messages before it invokes a worker
 * @param quirks the share of its chances that each takes
 */
record Conditions(
    Duration latency,
    double interleaving,
    Duration lag,
    Duration batchWindow,
    int concurrency,
    SortedMap<Quirks.Quirk, Double> quirks) {}

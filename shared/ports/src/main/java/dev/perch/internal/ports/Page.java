package dev.perch.internal.ports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list, and the key to go on from unless it is the last. One that is not the last may
 * be short, or empty.
 */
public record Page<T>(List<T> items, @Nullable Item next) {}

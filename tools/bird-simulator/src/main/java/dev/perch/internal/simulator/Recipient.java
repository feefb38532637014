package dev.perch.internal.simulator;

/** What really happened to one recipient of an email so far. */
public record Recipient(String id, String status, int opens, int clicks) {}

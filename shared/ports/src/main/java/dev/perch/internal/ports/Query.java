package dev.perch.internal.ports;

import org.jspecify.annotations.Nullable;

/**
 * Asks for the items of one partition, in the order of their sort keys. A table's answer is
 * consistent. An index's may be behind, and has only keys.
 *
 * @param keys one equal partition key, and at most one condition on the sort key
 * @param pageSize the most items that one call gets, or 0 for as many as fit
 */
public record Query(Expression keys, @Nullable String index, boolean isBackwards, int pageSize) {
  public static Query of(Expression keys) {
    return new Query(keys, null, false, 0);
  }

  public Query in(String anIndex) {
    return new Query(keys, anIndex, isBackwards, pageSize);
  }

  public Query backwards() {
    return new Query(keys, index, true, pageSize);
  }

  public Query inPagesOf(int items) {
    return new Query(keys, index, isBackwards, items);
  }
}

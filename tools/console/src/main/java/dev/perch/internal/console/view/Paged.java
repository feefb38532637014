package dev.perch.internal.console.view;

import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/** One page of a list. One item more than fits is read, to learn whether another page follows. */
public record Paged<T>(List<T> items, String link, int number, boolean hasNext) {
  private static final int SIZE = 25;

  /** For a source that takes how many items to skip, and how many to give. */
  public static <T> Paged<T> of(
      String link, int number, BiFunction<Integer, Integer, List<T>> source) {
    List<T> items = source.apply((number - 1) * SIZE, SIZE + 1);
    return new Paged<>(items.stream().limit(SIZE).toList(), link, number, items.size() > SIZE);
  }

  /** For a source that can only give its first so many items. */
  public static <T> Paged<T> ofFirst(String link, int number, IntFunction<Collection<T>> source) {
    return of(
        link, number, (skip, limit) -> source.apply(skip + limit).stream().skip(skip).toList());
  }

  public String linkTo(int page) {
    return Links.with(link, "page", page);
  }
}

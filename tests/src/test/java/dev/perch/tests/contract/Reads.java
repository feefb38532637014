package dev.perch.tests.contract;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads to the end, however the answers are cut up. */
final class Reads {
  private Reads() {}

  static List<Item> query(Store store, Query query) {
    return items(pages(after -> store.query(query, after)));
  }

  static List<Item> scan(Store store, Expression filter, int segment, int segments) {
    return items(pages(after -> store.scan(filter, segment, segments, after)));
  }

  static List<Item> getAll(Store store, List<Item> keys) {
    Store.Batch batch = store.getAll(keys);
    return batch.unprocessed().isEmpty()
        ? batch.items()
        : Stream.concat(batch.items().stream(), getAll(store, batch.unprocessed()).stream())
            .toList();
  }

  static List<Page<Item>> pages(Function<Item, Page<Item>> pageAfter) {
    List<Page<Item>> pages = new ArrayList<>(List.of(pageAfter.apply(null)));
    while (pages.get(pages.size() - 1).next() != null) {
      pages.add(pageAfter.apply(pages.get(pages.size() - 1).next()));
    }
    return pages;
  }

  static List<Item> items(List<Page<Item>> pages) {
    return pages.stream().flatMap(page -> page.items().stream()).toList();
  }

  /** The kind of a call's failure, or null if it succeeds. */
  static ServiceException.Kind failureOf(Runnable call) {
    try {
      call.run();
      return null;
    } catch (ServiceException e) {
      return e.kind();
    }
  }
}

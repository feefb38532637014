package dev.perch.internal.core.state;

import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.inbox.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The entries that a head holds itself. Most subjects have few events, and each is then counted by
 * the write that leases it.
 *
 * <p>Any other entry is an item of its own, and so is one of these once it changes. No such item is
 * written until the head is closed, and a head never opens again. So an open head has all the
 * entries of its subject, and the write that adds one knows that it is no duplicate.
 */
public record FirstEntries(List<Entry> all, boolean isOpen) {
  /** Those of a head that is not stored yet. */
  public static final FirstEntries NONE = new FirstEntries(List.of(), true);

  /** With more, a usual head would no longer fit one write unit. */
  private static final int MOST = 5;

  public Optional<Entry> find(String key) {
    return all.stream().filter(entry -> entry.key().equals(key)).findAny();
  }

  public boolean has(Entry entry) {
    return all.stream().anyMatch(entry::beganAs);
  }

  /** With the presumed entry of each row that is surely new. It closes at the first that is not. */
  public FirstEntries taking(List<Row> rows) {
    FirstEntries taken = this;
    for (Row row : rows) {
      Entry entry = row.presumed().orElse(null);
      if (entry != null && taken.isOpen && !taken.has(entry)) {
        taken =
            taken.mayHave(entry, row.event().orElseThrow()) ? taken.closed() : taken.adding(entry);
      }
    }
    return taken;
  }

  /** What happens once may be here under a key made of its id, from before that was known of it. */
  private boolean mayHave(Entry entry, ProviderEvent event) {
    return find(entry.key()).isPresent()
        || (event.happensOnce() && all.stream().anyMatch(each -> each.type().equals(entry.type())));
  }

  public FirstEntries closed() {
    return new FirstEntries(all, false);
  }

  public FirstEntries without(Predicate<Entry> unwanted) {
    return new FirstEntries(all.stream().filter(unwanted.negate()).toList(), false);
  }

  /** With those that only a backup has. */
  public FirstEntries merge(FirstEntries copied) {
    List<Entry> lost = copied.all.stream().filter(entry -> find(entry.key()).isEmpty()).toList();
    return new FirstEntries(
        Stream.concat(all.stream(), lost.stream()).toList(),
        isOpen && copied.isOpen && lost.isEmpty());
  }

  /** A head that begins with none is closed at once, which spares the write that would do it. */
  FirstEntries asStored() {
    return all.isEmpty() ? closed() : this;
  }

  private FirstEntries adding(Entry entry) {
    List<Entry> more = new ArrayList<>(all);
    more.add(entry);
    return new FirstEntries(List.copyOf(more), more.size() < MOST);
  }
}

package dev.perch.tests.contract;

import static dev.perch.internal.ports.ServiceException.Kind.INVALID;
import static dev.perch.tests.contract.Reads.failureOf;
import static dev.perch.tests.contract.Shorthand.always;
import static dev.perch.tests.contract.Shorthand.in;
import static dev.perch.tests.contract.Shorthand.key;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** How every {@link Store} answers a query or a scan. */
@ParameterizedClass
@EnumSource(Backend.Kind.class)
class QueryContractTest {
  @AutoClose private final Backend backend;
  private final Store store;

  QueryContractTest(Backend.Kind kind) throws IOException {
    backend = kind.open();
    store = backend.ledger();
  }

  private void put(Item item) {
    assertThat(store.put(item, always())).isTrue();
  }

  private List<String> sortKeys(Query query) {
    backend.catchUp();
    return Reads.query(store, query).stream().map(item -> item.text("sk")).toList();
  }

  private List<String> sortKeys(Expression keys) {
    return sortKeys(Query.of(keys));
  }

  @Test
  void a_query_has_one_partition_in_the_order_of_its_keys_bytes() {
    // In UTF-16, the emoji would come before the full-width letter.
    List<String> sorted = List.of("10", "9", "B", "a", "a#", "aa", "é", "Ａ", "🎉");
    sorted.stream().sorted(comparing(text -> text.hashCode() % 7)).forEach(sk -> put(key(sk)));
    put(key("pp", "a"));
    List<String> backwards = new ArrayList<>(sorted);
    Collections.reverse(backwards);

    assertThat(sortKeys(in("pk", "p"))).isEqualTo(sorted);
    assertThat(sortKeys(Query.of(in("pk", "p")).backwards().inPagesOf(2))).isEqualTo(backwards);
    assertThat(sortKeys(in("pk", "p").whereStartsWith("sk", "a"))).containsExactly("a", "a#", "aa");
    assertThat(sortKeys(in("pk", "p").whereAtLeast("sk", "é"))).containsExactly("é", "Ａ", "🎉");
    assertThat(sortKeys(always().whereEqual(key("a")))).containsExactly("a");
    assertThat(sortKeys(in("pk", "q"))).isEmpty();
  }

  @Test
  void a_prefix_finds_whatever_follows_it() {
    String last = "a" + Character.toString(Character.MAX_CODE_POINT) + "z";
    Stream.of("a", last, "b").forEach(sk -> put(key(sk)));

    assertThat(sortKeys(in("pk", "p").whereStartsWith("sk", "a"))).containsExactly("a", last);
  }

  @Test
  void a_query_that_is_not_of_one_partition_and_one_range_is_invalid() {
    assertThat(
            List.of(
                Query.of(always()),
                Query.of(in("sk", "a")),
                Query.of(always().whereStartsWith("pk", "p")),
                Query.of(in("pk", "p").whereAtLeast("other", 1)),
                Query.of(in("pk", "p").whereAmong("sk", List.of("a", "b"))),
                Query.of(in("pk", "p").whereAtLeast("sk", 1)),
                Query.of(always().whereVersion("pk", 1)),
                Query.of(in("pk", "p")).in("by-day"),
                Query.of(in("day", "d")).in("no-such-index"),
                Query.of(in("pk", "p")).inPagesOf(-1)))
        .map(query -> failureOf(() -> store.query(query, null)))
        .containsOnly(INVALID);
  }

  @Test
  void a_page_is_no_longer_than_was_asked_and_goes_on_after_a_key_that_has_gone() {
    Stream.of("a", "b", "c", "d", "e").forEach(sk -> put(key(sk)));
    Query query = Query.of(in("pk", "p")).inPagesOf(2);

    assertThat(Reads.pages(after -> store.query(query, after)))
        .allMatch(page -> page.items().size() <= 2);
    store.delete(key("b"));
    assertThat(store.query(query, key("b")).items()).startsWith(key("c"));
    assertThat(store.query(query.backwards(), key("b")).items()).containsExactly(key("a"));
    assertThat(store.query(query, key("e"))).isEqualTo(new Page<>(List.of(), null));
  }

  @Test
  void a_key_to_go_on_from_that_is_not_of_the_query_is_invalid() {
    Query fromC = Query.of(in("pk", "p").whereAtLeast("sk", "c"));

    assertThat(List.of(key("q", "d"), key("a"), new Item().text("pk", "p")))
        .map(after -> failureOf(() -> store.query(fromC, after)))
        .containsOnly(INVALID);
    assertThat(failureOf(() -> store.scan(always(), 0, 1, new Item().text("id", "a"))))
        .isEqualTo(INVALID);
  }

  @Test
  @Tag("large-bodies")
  void a_page_ends_at_a_megabyte_which_counts_what_a_filter_drops() {
    IntStream.range(0, 6).forEach(n -> put(key("k" + n).bytes("body", new byte[300_000])));

    List<Page<Item>> pages = Reads.pages(after -> store.query(Query.of(in("pk", "p")), after));
    assertThat(pages).allMatch(page -> page.items().size() <= 4);
    assertThat(Reads.items(pages)).hasSize(6);
    assertThat(Reads.pages(after -> store.scan(always().whereAbsent("body"), 0, 1, after)))
        .hasSizeGreaterThan(1)
        .allMatch(page -> page.items().isEmpty());
  }

  @Test
  void an_index_lists_the_keys_of_the_items_that_have_both_of_its_own_by_number() {
    Map.of("a", 10, "b", 9, "c", -1, "d", 100)
        .forEach(
            (sk, minute) ->
                put(key(sk).text("day", "d").number("minute", minute).text("other", "x")));
    put(key("no minute").text("day", "d"));
    put(key("no day").number("minute", 1));
    Query day = Query.of(in("day", "d")).in("by-day");

    assertThat(sortKeys(day)).containsExactly("c", "b", "a", "d");
    assertThat(Reads.query(store, day)).startsWith(key("c").text("day", "d").number("minute", -1));
    assertThat(
            sortKeys(
                Query.of(in("day", "d").whereBetween("minute", 9, 10)).in("by-day").backwards()))
        .containsExactly("a", "b");
    assertThat(sortKeys(Query.of(in("day", "d").whereAtMost("minute", 9)).in("by-day")))
        .containsExactly("c", "b");

    store.update(key("a"), always().remove(Set.of("day")));
    store.update(key("c"), always().set(new Item().number("minute", 101)));
    store.update(key("no day"), always().set(new Item().text("day", "d")));
    put(key("d").text("day", "another").number("minute", 100));
    store.delete(key("b"));
    assertThat(sortKeys(day)).containsExactly("no day", "c");
  }

  @Test
  void items_with_one_index_key_each_come_once_across_pages() {
    List<String> all = IntStream.range(0, 12).mapToObj(n -> "k" + n).toList();
    all.forEach(sk -> put(key("p" + sk.length(), sk).text("day", "d").number("minute", 1)));
    Query query = Query.of(in("day", "d")).in("by-day").inPagesOf(5);

    assertThat(sortKeys(query)).containsExactlyInAnyOrderElementsOf(all);
    assertThat(sortKeys(query.backwards())).containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  void the_segments_of_a_scan_have_every_item_once_between_them() {
    List<Item> all =
        IntStream.range(0, 40).mapToObj(n -> key("p" + n / 2, "k" + n).number("n", n)).toList();
    all.forEach(this::put);

    List<List<Item>> segments =
        IntStream.range(0, 3).mapToObj(n -> Reads.scan(store, always(), n, 3)).toList();
    assertThat(segments)
        .noneMatch(List::isEmpty)
        .flatMap(segment -> segment)
        .containsExactlyInAnyOrderElementsOf(all);
    assertThat(Reads.scan(store, always().whereAtMost("n", 4), 0, 1))
        .containsExactlyInAnyOrderElementsOf(all.subList(0, 5));
    assertThat(failureOf(() -> store.scan(always(), 3, 3, null))).isEqualTo(INVALID);
  }
}

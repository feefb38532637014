package dev.perch.tests.contract;

import static dev.perch.internal.ports.ServiceException.Kind.INVALID;
import static dev.perch.internal.ports.ServiceException.Kind.MISSING;
import static dev.perch.tests.contract.Reads.failureOf;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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

/** What every {@link Store} does. */
@ParameterizedClass
@EnumSource(Backend.Kind.class)
class StoreContractTest {
  private static final int LARGEST_ITEM = 400 * 1024;

  @AutoClose private final Backend backend;
  private final Store store;

  StoreContractTest(Backend.Kind kind) throws IOException {
    backend = kind.open();
    store = backend.ledger();
  }

  private static Item key(String pk, String sk) {
    return new Item().text("pk", pk).text("sk", sk);
  }

  private static Item key(String sk) {
    return key("p", sk);
  }

  private static Expression always() {
    return new Expression();
  }

  private static Expression in(String name, String partition) {
    return new Expression().whereEqual(new Item().text(name, partition));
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

  private static Item everyType() {
    return key("a")
        .text("text", "Çağrı 🎉 \u0000")
        .text("empty", "")
        .number("least", Long.MIN_VALUE)
        .number("most", Long.MAX_VALUE)
        .number("zero", 0)
        .flag("flag", true)
        .bytes("bytes", new byte[] {0, -1})
        .texts("texts", List.of("b", "a", "b"))
        .children(
            "children",
            List.of(new Item(), new Item().child("child", new Item().number("n", -1000))));
  }

  @Test
  void an_item_comes_back_whole_until_it_is_replaced_or_deleted() {
    assertThat(store.get(key("a"))).isEmpty();
    put(everyType());
    assertThat(store.get(key("a"))).contains(everyType());

    put(key("a").number("n", 1));
    assertThat(store.get(key("a"))).contains(key("a").number("n", 1));

    store.delete(key("a"));
    store.delete(key("a"));
    assertThat(store.get(key("a"))).isEmpty();
  }

  @Test
  void changing_an_item_that_was_written_or_read_changes_nothing_stored() {
    Item child = new Item();
    Item written = key("a").child("child", child).children("list", List.of(child));
    put(written);
    written.text("more", "x");
    child.text("more", "x");
    Stream.of(
            store.get(key("a")).orElseThrow(),
            Reads.query(store, Query.of(in("pk", "p"))).get(0),
            Reads.getAll(store, List.of(key("a"))).get(0),
            store.updateAndGet(key("a"), always().remove(Set.of("none"))).orElseThrow())
        .forEach(read -> read.child("child").orElseThrow().text("more", "x"));

    assertThat(store.get(key("a")))
        .contains(key("a").child("child", new Item()).children("list", List.of(new Item())));
  }

  @Test
  void each_condition_holds_when_it_should_for_a_put_an_update_and_a_scan() {
    Item stored = key("a").text("text", "mm").number("n", 10).flag("flag", true);
    List<Expression> holding =
        List.of(
            always().whereAbsent("none"),
            always().whereEqual(stored),
            always().whereAbsentOr("none", "x"),
            always().whereAbsentOr("text", "mm"),
            always().whereVersion("none", 0),
            always().whereVersion("n", 10),
            always().whereAtMost("n", 10),
            always().whereAtLeast("n", 10),
            always().whereAtLeast("n", 9),
            always().whereAtLeast("text", "m"),
            always().whereBetween("n", 10, 10),
            always().whereBetween("n", -100, 100),
            always().whereStartsWith("text", "mm"),
            always().whereAmong("text", List.of("x", "mm")));
    List<Expression> failing =
        List.of(
            always().whereAbsent("n"),
            always().whereEqual(new Item().text("n", "10")),
            always().whereEqual(new Item().text("none", "x")),
            always().whereAbsentOr("text", "m"),
            always().whereVersion("n", 0),
            always().whereVersion("n", 9),
            always().whereAtMost("n", 9),
            always().whereAtMost("none", 9),
            always().whereAtMost("text", 9),
            always().whereAtLeast("n", 11),
            always().whereAtLeast("text", "mma"),
            always().whereAtLeast("n", "1"),
            always().whereBetween("n", 11, 12),
            always().whereBetween("n", 8, 9),
            always().whereStartsWith("text", "mmm"),
            always().whereStartsWith("n", "1"),
            always().whereAmong("text", List.of("m")),
            always().whereAmong("none", List.of("m")),
            always().whereAbsent("none").whereAbsent("n"));

    for (Expression condition : Stream.concat(holding.stream(), failing.stream()).toList()) {
      boolean holds = holding.contains(condition);
      Item changed = new Item(new HashMap<>(stored.attributes())).number("changed", 1);
      String why = condition.conditions().toString();
      put(stored);
      assertThat(Reads.scan(store, condition, 0, 1)).as(why).hasSize(holds ? 1 : 0);
      assertThat(store.put(changed, condition)).as(why).isEqualTo(holds);
      assertThat(store.get(key("a"))).as(why).contains(holds ? changed : stored);
      put(stored);
      assertThat(store.update(key("a"), condition.set(new Item().number("changed", 1))))
          .as(why)
          .isEqualTo(holds);
      assertThat(store.get(key("a"))).as(why).contains(holds ? changed : stored);
    }
  }

  @Test
  void an_item_that_is_not_there_has_no_attributes_and_a_failed_write_creates_none() {
    Item n = new Item().number("n", 1);

    assertThat(store.put(key("a"), in("pk", "p"))).isFalse();
    assertThat(store.update(key("a"), in("pk", "p").set(n))).isFalse();
    assertThat(store.updateAndGet(key("a"), always().whereAtLeast("n", 0).set(n))).isEmpty();
    assertThat(store.get(key("a"))).isEmpty();
    assertThat(store.put(key("a"), always().whereAbsent("pk"))).isTrue();
    assertThat(store.put(key("a"), always().whereAbsent("pk"))).isFalse();
  }

  @Test
  @Tag("races")
  void of_many_writers_with_one_condition_exactly_one_wins() {
    List<Boolean> won =
        Machine.REAL.map(
            IntStream.range(0, 16).boxed().toList(),
            n ->
                store.update(
                    key("a"),
                    always()
                        .whereVersion("version", 0)
                        .set(new Item().number("version", 1).number("by", n))));

    assertThat(won).containsOnlyOnce(true);
    assertThat(store.get(key("a")).orElseThrow().number("by")).isEqualTo(won.indexOf(true));
  }

  @Test
  void an_update_creates_sets_keeps_and_removes() {
    assertThat(
            store.updateAndGet(
                key("a"),
                always()
                    .set(new Item().text("old", "x").text("gone", "x").text("other", "x"))
                    .setIfAbsent(new Item().number("first", 1))))
        .contains(
            key("a").text("old", "x").text("gone", "x").text("other", "x").number("first", 1));

    Expression change =
        always()
            .set(new Item().number("old", 2))
            .setIfAbsent(new Item().number("first", 2).number("second", 2))
            .remove(Set.of("gone", "never"));
    Item after =
        key("a").number("old", 2).text("other", "x").number("first", 1).number("second", 2);
    assertThat(store.updateAndGet(key("a"), change)).contains(after);
    assertThat(store.get(key("a"))).contains(after);
  }

  @Test
  void any_text_can_name_an_attribute() {
    Item odd = new Item().text("status", "reserved").text("a-b.c[0]", "x").text("ü #:", "y");

    assertThat(store.update(key("a"), always().whereAbsent("a-b.c[0]").set(odd))).isTrue();
    assertThat(store.updateAndGet(key("a"), always().whereEqual(odd).remove(odd.names())))
        .contains(key("a"));
  }

  @Test
  void an_expression_that_makes_no_sense_is_invalid() {
    Item n = new Item().number("n", 1);
    List<String> many = IntStream.range(0, 100).mapToObj(i -> "t" + i).toList();

    assertThat(
            List.of(
                always().set(new Item().text("sk", "b")),
                always().remove(Set.of("pk")),
                always().set(n).remove(Set.of("n")),
                always().set(n).setIfAbsent(n),
                always().whereBetween("n", 2, 1).set(n),
                always().whereAmong("n", List.of()).set(n)))
        .map(change -> failureOf(() -> store.update(key("a"), change)))
        .containsOnly(INVALID);
    assertThat(failureOf(() -> store.put(key("a"), always().set(n)))).isEqualTo(INVALID);
    assertThat(store.update(key("a"), always().whereAmong("n", many).set(n))).isFalse();
  }

  @Test
  void a_key_has_the_tables_attributes_alone_and_is_neither_empty_nor_too_long() {
    put(key("p".repeat(2048), "s".repeat(1024)));

    for (Item bad :
        List.of(
            new Item().text("pk", "p"),
            new Item().text("pk", "p").number("sk", 1),
            key("", "s"),
            key("p", ""),
            key("p".repeat(2049), "s"),
            key("p", "s".repeat(1025)))) {
      assertThat(
              List.<Runnable>of(
                  () -> store.get(bad),
                  () -> store.put(bad, always()),
                  () -> store.update(bad, always().set(new Item().number("n", 1))),
                  () -> store.delete(bad),
                  () -> store.getAll(List.of(key("a"), key("b"), bad))))
          .as(bad.toString())
          .map(Reads::failureOf)
          .containsOnly(INVALID);
    }
    assertThat(failureOf(() -> store.get(key("a").text("more", "x")))).isEqualTo(INVALID);
    assertThat(failureOf(() -> backend.inbox().get(key("a")))).isEqualTo(INVALID);
  }

  @Test
  void an_index_key_of_another_type_is_invalid() {
    Item wrong = new Item().text("minute", "1");

    assertThat(failureOf(() -> store.put(key("a").text("minute", "1"), always())))
        .isEqualTo(INVALID);
    assertThat(failureOf(() -> store.update(key("a"), always().set(wrong)))).isEqualTo(INVALID);
    assertThat(store.get(key("a"))).isEmpty();
  }

  @Test
  @Tag("large-bodies")
  void an_item_has_at_most_400_kb_with_its_names() {
    int room = LARGEST_ITEM - "pk p sk a body".replace(" ", "").length();
    put(key("a").bytes("body", new byte[room]));

    assertThat(failureOf(() -> store.put(key("a").bytes("body", new byte[room + 1]), always())))
        .isEqualTo(INVALID);
    assertThat(failureOf(() -> store.update(key("a"), always().set(new Item().flag("f", true)))))
        .isEqualTo(INVALID);
    assertThat(store.get(key("a")).orElseThrow().names()).containsOnly("pk", "sk", "body");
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
  void a_batch_has_up_to_100_different_keys_and_finds_those_that_exist() {
    List<Item> keys = IntStream.range(0, Store.MOST_KEYS + 1).mapToObj(n -> key("k" + n)).toList();
    List<Item> stored = Stream.of("k0", "k50", "k99").map(sk -> key(sk).number("n", 1)).toList();
    stored.forEach(this::put);

    assertThat(Reads.getAll(store, keys.subList(0, Store.MOST_KEYS)))
        .containsExactlyInAnyOrderElementsOf(stored);
    assertThat(List.<List<Item>>of(keys, List.of(), List.of(key("a"), key("a"))))
        .map(bad -> failureOf(() -> store.getAll(bad)))
        .containsOnly(INVALID);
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

  @Test
  void a_table_that_is_not_there_has_a_name_and_fails_each_call() {
    Store none = backend.services().table("nowhere");

    assertThat(none.name()).isEqualTo("nowhere");
    assertThat(
            List.<Runnable>of(
                () -> none.get(key("a")),
                () -> none.getAll(List.of(key("a"))),
                () -> none.put(key("a"), always()),
                () -> none.update(key("a"), always().remove(Set.of("n"))),
                () -> none.delete(key("a")),
                () -> none.query(Query.of(in("pk", "p")), null),
                () -> none.scan(always(), 0, 1, null)))
        .map(Reads::failureOf)
        .containsOnly(MISSING);
  }
}

package dev.perch.tests.contract;

import static dev.perch.internal.ports.ServiceException.Kind.INVALID;
import static dev.perch.internal.ports.ServiceException.Kind.MISSING;
import static dev.perch.tests.contract.Reads.failureOf;
import static dev.perch.tests.contract.Shorthand.always;
import static dev.perch.tests.contract.Shorthand.in;
import static dev.perch.tests.contract.Shorthand.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** How every {@link Store} writes and reads items by their keys. */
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

  private void put(Item item) {
    assertThat(store.put(item, always())).isTrue();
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

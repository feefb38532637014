package dev.perch.internal.memory;

import static dev.perch.internal.ports.ServiceException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.MessageQueue.Outgoing;
import dev.perch.internal.ports.MessageQueue.Received;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What AWS documents and the local servers do not hold to, so that the contract cannot have it. */
class LimitsTest extends Fixture {
  @Test
  void sizes_are_of_bytes_in_utf_8_and_of_significant_digits() {
    assertThat(Values.size("aé€🎉")).isEqualTo(10);
    assertThat(List.of(7L, 1_000_000L, 12_345L, -12_345_000L, 101L))
        .map(Values::size)
        .containsExactly(2, 2, 4, 4, 3);
    assertThat(
            Values.size(
                new Item().child("m", new Item().flag("f", true)).texts("l", List.of("ab"))))
        .isEqualTo((1 + 3 + 1 + 1 + 1) + (1 + 3 + 1 + 2));
    assertThat(failureOf(() -> put(key(0).text("t", "é".repeat(205_000))))).isEqualTo(INVALID);
    assertThat(failureOf(() -> put(key(0).text("sk", "é".repeat(513))))).isEqualTo(INVALID);
  }

  @Test
  void an_index_key_and_what_a_query_compares_with_are_neither_empty_nor_too_long() {
    assertThat(
            List.<Runnable>of(
                () -> put(key(0).text("lane", "")),
                () -> put(key(0).text("lane", "l".repeat(2049))),
                () ->
                    table.query(
                        Query.of(
                            new Expression().whereEqual(new Item().text("pk", "p".repeat(2049)))),
                        null),
                () ->
                    table.query(
                        Query.of(
                            new Expression()
                                .whereEqual(new Item().text("pk", "p"))
                                .whereStartsWith("sk", "")),
                        null)))
        .map(Fixture::failureOf)
        .containsOnly(INVALID);
  }

  @Test
  void a_condition_compares_whole_lists_and_maps() {
    Item stored = key(0).texts("l", List.of("a", "b")).child("m", new Item().number("n", 1));
    put(stored);

    assertThat(table.put(stored, new Expression().whereEqual(stored))).isTrue();
    assertThat(
            table.put(
                stored, new Expression().whereEqual(new Item().texts("l", List.of("b", "a")))))
        .isFalse();
  }

  @Test
  void maps_nest_32_deep_and_in_takes_100_values() {
    List<Item> nested =
        Stream.iterate(new Item(), inner -> new Item().child("m", inner)).limit(32).toList();
    put(key(0).child("m", nested.get(30)));

    assertThat(failureOf(() -> put(key(0).child("m", nested.get(31))))).isEqualTo(INVALID);
    assertThat(
            failureOf(
                () ->
                    table.put(
                        key(0), new Expression().whereAmong("t", Collections.nCopies(101, "a")))))
        .isEqualTo(INVALID);
  }

  @Test
  void a_batch_of_items_ends_at_16_mb() {
    byte[] body = new byte[400_000];
    keys(50).forEach(key -> put(key.bytes("body", body)));

    Store.Batch batch = table.getAll(keys(50));

    assertThat(batch.items()).hasSize(41);
    assertThat(batch.unprocessed()).isEqualTo(keys(50).subList(41, 50));
  }

  @Test
  void a_batch_of_messages_has_from_one_to_ten_and_a_megabyte_in_all() {
    Outgoing large = new Outgoing("a".repeat(600_000), 0);

    assertThat(
            List.<Runnable>of(
                () -> queue.sendAll(List.of(large, large)),
                () -> queue.sendAll(List.of()),
                () -> queue.delete(List.of()),
                () -> queue.send(new Outgoing("\ud800", 0))))
        .map(Fixture::failureOf)
        .containsOnly(INVALID);
    assertThat(queue.nextAt()).isEmpty();
  }

  @Test
  void a_receipt_that_a_later_receive_has_outdated_deletes_nothing() {
    queue.send(new Outgoing("a", 0));
    List<Received> first = queue.receive(1, 0);
    pass(Duration.ofMinutes(12));
    List<Received> second = queue.receive(1, 0);

    queue.delete(first);
    assertThat(queue.depth()).isOne();
    queue.delete(second);
    assertThat(queue.depth()).isZero();
  }

  @Test
  void a_secret_has_at_most_64_kb() {
    services.secret("s").write("a".repeat(65_536));

    assertThat(failureOf(() -> services.secret("s").write("a".repeat(65_537)))).isEqualTo(INVALID);
  }
}

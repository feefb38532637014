package dev.perch.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.memory.Quirks.Quirk;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.MessageQueue.Outgoing;
import dev.perch.internal.ports.MessageQueue.Received;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each quirk happens when it is on, within its bounds, and not otherwise. */
class QuirksTest extends Fixture {
  private List<String> received() {
    return Stream.generate(() -> queue.receive(10, 0))
        .takeWhile(batch -> !batch.isEmpty())
        .flatMap(List::stream)
        .map(Received::body)
        .toList();
  }

  private List<Long> listed() {
    return table.query(LANE, null).items().stream().map(item -> item.number("due")).toList();
  }

  private static List<Outgoing> messages(int count) {
    return IntStream.range(0, count).mapToObj(n -> new Outgoing("m" + n, 0)).toList();
  }

  @Test
  void a_stale_index_lacks_what_is_there_and_lists_what_is_gone_until_the_lag_is_over() {
    put(key(0).text("lane", "l").number("due", 0));
    assertThat(listed()).containsExactly(0L);
    quirks.set(Quirk.STALE_INDEX, 1);

    table.delete(key(0));
    put(key(1).text("lane", "l").number("due", 1));

    assertThat(listed()).containsExactly(0L);
    assertThat(table.query(ALL, null).items()).map(item -> item.number("due")).containsExactly(1L);
    pass(LAG);
    assertThat(listed()).containsExactly(1L);
  }

  @Test
  void a_stale_index_has_an_items_writes_in_their_order() {
    quirks.set(Quirk.STALE_INDEX, 0.5);
    List<Long> seen = new ArrayList<>();
    for (int step = 0; step < 200; step++) {
      put(key(0).text("lane", "l").number("due", Math.min(step, 100)));
      pass(LAG.dividedBy(10));
      assertThat(listed()).hasSizeLessThanOrEqualTo(1);
      seen.addAll(listed());
    }

    assertThat(seen).isSorted().endsWith(100L);
    assertThat(Set.copyOf(seen)).hasSizeBetween(5, 95);
  }

  @Test
  void a_throttled_call_is_busy_and_has_no_effect() {
    put(key(0));
    quirks.set(Quirk.THROTTLING, 1);
    Expression change = new Expression().set(new Item().number("n", 1));

    assertThat(
            List.<Runnable>of(
                () -> put(key(1)),
                () -> table.update(key(0), change),
                () -> table.updateAndGet(key(0), change),
                () -> table.delete(key(0)),
                () -> table.get(key(0)),
                () -> table.getAll(keys(1)),
                () -> table.query(ALL, null),
                () -> table.scan(new Expression(), 0, 1, null),
                () -> queue.send(new Outgoing("a", 0)),
                () -> queue.sendAll(messages(2)),
                queue::depth))
        .map(Fixture::failureOf)
        .containsOnly(ServiceException.Kind.BUSY);

    assertThat(quirks.struck()).isEqualTo(11);
    assertThat(table.items()).containsExactly(key(0));
    assertThat(queue.nextAt()).isEmpty();
  }

  @Test
  void a_batch_is_carried_out_in_part_and_says_what_is_left() {
    keys(10).forEach(this::put);
    assertThat(table.getAll(keys(10)).unprocessed()).isEmpty();
    quirks.set(Quirk.UNPROCESSED_KEYS, 1);

    Store.Batch batch = table.getAll(keys(10));
    List<Outgoing> left = queue.sendAll(messages(10));

    assertThat(List.of(batch.items(), batch.unprocessed(), left))
        .allMatch(part -> !part.isEmpty() && part.size() < 10);
    assertThat(Stream.concat(batch.items().stream(), batch.unprocessed().stream()))
        .containsExactlyInAnyOrderElementsOf(keys(10));
    assertThat(Stream.concat(received().stream().map(body -> new Outgoing(body, 0)), left.stream()))
        .containsExactlyInAnyOrderElementsOf(messages(10));
  }

  @Test
  void a_short_page_says_where_to_go_on_and_may_be_empty_under_a_filter() {
    keys(20).forEach(this::put);
    queue.sendAll(messages(10));
    assertThat(table.query(ALL, null)).isEqualTo(new Page<>(keys(20), null));
    quirks.set(Quirk.SHORT_PAGES, 1);

    Page<Item> page = table.query(ALL, null);
    Page<Item> filtered = table.scan(new Expression().whereAbsent("pk"), 0, 1, null);

    assertThat(page.items()).hasSizeBetween(1, 7).endsWith(page.next());
    assertThat(filtered.items()).isEmpty();
    assertThat(filtered.next()).isNotNull();
    assertThat(queue.receive(10, 0)).hasSizeBetween(1, 9);
  }

  @Test
  void an_item_goes_within_an_hour_of_its_expiry_and_out_of_the_index_too() {
    put(key(0).text("lane", "l").number("due", 0).expiresAt(START.plusSeconds(7200)));
    put(key(1));
    put(key(2).text(Item.EXPIRES_AT, "1"));

    pass(Duration.ofHours(2));
    assertThat(table.get(key(0))).isPresent();
    pass(Duration.ofHours(1));
    assertThat(table.items()).map(item -> item.text("sk")).containsExactly("k101", "k102");
    assertThat(listed()).isEmpty();
  }

  @Test
  void a_late_expiry_leaves_an_item_for_up_to_two_days_in_which_a_write_can_save_it() {
    quirks.set(Quirk.LATE_EXPIRY, 1);
    keys(100).forEach(key -> put(key.expiresAt(START)));

    for (int hour = 0; hour < 24; hour++) {
      pass(Duration.ofHours(1));
      table.get(key(0));
    }
    assertThat(table.items()).hasSizeBetween(30, 70);
    Item saved = table.items().get(0).expiresAt(START.plus(Duration.ofDays(9)));
    put(saved);

    pass(Duration.ofHours(25));
    assertThat(table.items()).containsExactly(saved);
  }

  @Test
  void a_doubled_message_comes_again_after_it_was_deleted() {
    quirks.set(Quirk.DOUBLED_MESSAGES, 1);
    queue.send(new Outgoing("a", 0));

    queue.delete(queue.receive(1, 0));

    assertThat(received()).containsExactly("a");
  }

  @Test
  void late_messages_come_out_of_order_after_their_delay_and_within_the_lag() {
    List<String> sent = messages(10).stream().map(Outgoing::body).toList();
    queue.sendAll(messages(10));
    assertThat(received()).isEqualTo(sent);
    quirks.set(Quirk.LATE_MESSAGES, 1);

    sent.forEach(body -> queue.send(new Outgoing(body, 60)));

    pass(Duration.ofSeconds(60));
    assertThat(received()).isEmpty();
    pass(LAG);
    assertThat(received()).isNotEqualTo(sent).containsExactlyInAnyOrderElementsOf(sent);
  }

  @Test
  void the_dice_alone_decide_what_happens() {
    assertThat(storyOf(7)).isEqualTo(storyOf(7)).isNotEqualTo(storyOf(8));
  }

  private static List<Object> storyOf(long seed) {
    Fixture run = new Fixture(seed) {};
    Stream.of(Quirk.values()).forEach(quirk -> run.quirks.set(quirk, 0.2));
    List<Object> story = new ArrayList<>();
    for (int n = 0; n < 100; n++) {
      try {
        run.put(key(n % 20).text("lane", "l").number("due", n).expiresAt(run.now));
        story.addAll(
            List.of(
                run.table.query(LANE, null),
                run.table.getAll(keys(5)),
                run.queue.sendAll(messages(3)),
                run.queue.receive(10, 0)));
      } catch (ServiceException e) {
        story.add(e.kind());
      }
      run.pass(Duration.ofMinutes(20));
    }
    return story;
  }
}

package dev.perch.tests.contract;

import static dev.perch.internal.ports.ServiceException.Kind.INVALID;
import static dev.perch.internal.ports.ServiceException.Kind.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.MessageQueue;
import dev.perch.internal.ports.MessageQueue.Outgoing;
import dev.perch.internal.ports.MessageQueue.Received;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every {@link MessageQueue} does. A message may come twice, so none of this counts copies.
 */
@ParameterizedClass
@EnumSource(Backend.Kind.class)
class QueueContractTest {
  private static final int MOST_LOOKS = 3000;

  @AutoClose private final Backend backend;
  private MessageQueue queue;

  QueueContractTest(Backend.Kind kind) throws IOException {
    backend = kind.open();
    queue = backend.services().queue(backend.createQueue(600, null));
  }

  /** The first that comes and is wanted. */
  private Received next(MessageQueue from, Predicate<Received> wanted) {
    for (int look = 0; look < MOST_LOOKS; look++) {
      Optional<Received> found = from.receive(1, 0).stream().filter(wanted).findAny();
      if (found.isPresent()) {
        return found.get();
      }
      backend.tick();
    }
    throw new AssertionError("No message came.");
  }

  private Received next() {
    return next(queue, any -> true);
  }

  /** All that has been sent without a delay, and is not hidden. */
  private List<Received> all() {
    backend.catchUp();
    return Stream.generate(() -> queue.receive(3, 0))
        .takeWhile(batch -> !batch.isEmpty())
        .flatMap(
            batch -> {
              assertThat(batch).hasSizeLessThanOrEqualTo(3);
              return batch.stream();
            })
        .toList();
  }

  private static List<Outgoing> batchOf(int size) {
    return IntStream.range(0, size).mapToObj(n -> new Outgoing("m" + n, 0)).toList();
  }

  @Test
  void every_message_comes_as_it_was_sent_and_is_then_hidden() {
    String odd = " <a&b>\t\"Çağrı\" 🎉\n";
    queue.send(new Outgoing(odd, 0));
    for (List<Outgoing> left = batchOf(10); !left.isEmpty(); ) {
      left = queue.sendAll(left);
    }

    assertThat(all())
        .map(Received::body)
        .containsOnly(
            Stream.concat(Stream.of(odd), batchOf(10).stream().map(Outgoing::body))
                .toArray(String[]::new));
    assertThat(all()).isEmpty();
  }

  @Test
  void a_released_message_comes_again_under_its_id_and_a_deleted_one_does_not() {
    queue.send(new Outgoing("kept", 0));
    queue.send(new Outgoing("deleted", 0));
    List<Received> first = all();
    List<Received> kept = first.stream().filter(each -> each.body().equals("kept")).toList();

    queue.delete(first.stream().filter(each -> !kept.contains(each)).toList());
    kept.forEach(queue::release);

    List<Received> again = all();
    assertThat(again)
        .map(Received::id)
        .containsExactlyInAnyOrderElementsOf(kept.stream().map(Received::id).toList());
    queue.delete(again);
    assertThat(queue.depth()).isZero();
  }

  @Test
  void the_depth_counts_what_waits_or_is_in_hand_and_not_what_is_delayed() {
    queue.send(new Outgoing("later", 900));
    batchOf(3).forEach(queue::send);
    backend.catchUp();
    int waiting = queue.depth();

    assertThat(all()).hasSize(waiting).map(Received::body).containsOnly("m0", "m1", "m2");
    assertThat(queue.depth()).isEqualTo(waiting);
  }

  @Test
  void a_message_never_comes_before_its_delay_is_over_nor_again_before_its_time_has_run_out() {
    queue = backend.services().queue(backend.createQueue(1, null));
    long sent = backend.clock().millis();
    queue.send(new Outgoing("alone", 1));
    assertThat(queue.sendAll(List.of(new Outgoing("in a batch", 1)))).isEmpty();

    Received first = next();
    assertThat(backend.clock().millis() - sent).isGreaterThanOrEqualTo(1000);
    Received second = next(queue, each -> each.id().equals(first.id()));
    assertThat(backend.clock().millis() - sent).isGreaterThanOrEqualTo(2000);
    assertThat(second.receipt()).isNotEqualTo(first.receipt());
  }

  @Test
  void a_message_that_keeps_failing_goes_to_the_dead_letters() {
    String deadUrl = backend.createQueue(600, null);
    queue = backend.services().queue(backend.createQueue(600, deadUrl));
    queue.send(new Outgoing("poison", 0));

    for (int receives = 0; receives < 2; receives++) {
      assertThat(all()).isNotEmpty().allSatisfy(queue::release);
    }

    assertThat(all()).isEmpty();
    assertThat(next(backend.services().queue(deadUrl), any -> true).body()).isEqualTo("poison");
  }

  @Test
  void what_is_beyond_the_limits_is_invalid() {
    assertThat(
            List.<Runnable>of(
                () -> queue.send(new Outgoing("", 0)),
                () -> queue.send(new Outgoing("a\u0000", 0)),
                () -> queue.send(new Outgoing("a", 901)),
                () -> queue.send(new Outgoing("a", -1)),
                () -> queue.send(new Outgoing("a".repeat(1024 * 1024 + 1), 0)),
                () -> queue.sendAll(batchOf(11)),
                () -> queue.receive(11, 0),
                () -> queue.receive(0, 0),
                () -> queue.receive(1, 21)))
        .map(Reads::failureOf)
        .containsOnly(INVALID);
    assertThat(all()).isEmpty();
  }

  @Test
  void an_invalid_entry_of_a_batch_is_not_taken_and_the_others_are() {
    Outgoing bad = new Outgoing("a\u0000", 0);
    List<Outgoing> left = List.of(new Outgoing("a", 0), bad, new Outgoing("b", 0));
    for (int tries = 0; tries < 20 && left.size() > 1; tries++) {
      left = queue.sendAll(left);
    }

    assertThat(left).containsExactly(bad);
    assertThat(all()).map(Received::body).containsOnly("a", "b");
  }

  @Test
  void a_queue_that_is_not_there_fails_each_call() {
    MessageQueue none = backend.services().queue(backend.createQueue(1, null) + "-not");

    assertThat(
            List.<Runnable>of(
                () -> none.send(new Outgoing("a", 0)),
                () -> none.sendAll(batchOf(1)),
                none::depth,
                () -> none.receive(1, 0)))
        .map(Reads::failureOf)
        .containsOnly(MISSING);
  }
}

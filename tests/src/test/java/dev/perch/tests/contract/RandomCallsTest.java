package dev.perch.tests.contract;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.MessageQueue;
import dev.perch.internal.ports.MessageQueue.Outgoing;
import dev.perch.internal.ports.MessageQueue.Received;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same random calls get the same answers from the servers and from memory. */
class RandomCallsTest {
  private static final int CALLS = Integer.getInteger("perch.calls", 500);
  private static final List<String> TEXTS = List.of("a", "a#", "ab", "b", "é", "10", "9");
  private static final List<String> NAMES = List.of("x", "y", "day", "minute");

  private record Step(String what, Function<Store, Object> call) {}

  @AutoClose private final Backend servers = Backend.Kind.SERVERS.open();
  @AutoClose private final Backend memory = Backend.Kind.MEMORY.open();
  @AutoClose private final Backend quirky = Backend.Kind.MEMORY_WITH_EVERY_QUIRK.open();
  private Random dice;

  RandomCallsTest() throws IOException {}

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void of_a_table(long seed) {
    dice = new Random(seed);
    Set<Object> seen = new HashSet<>();
    for (int n = 0; n < CALLS; n++) {
      Step step = step();
      Object expected = answer(servers, step);
      assertThat(List.of(answer(memory, step), answer(quirky, step)))
          .as("seed %d, call %d: %s", seed, n, step.what())
          .containsOnly(expected);
      seen.add(expected);
    }
    assertThat(seen).hasSizeGreaterThan(50).contains(true, false, ServiceException.Kind.INVALID);
  }

  /** A queue's order is its own, so each step takes all that there is. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void of_a_queue(long seed) {
    List<Object> expected = queueStory(servers, new Random(seed));

    assertThat(queueStory(memory, new Random(seed))).isEqualTo(expected);
    assertThat(Set.copyOf(expected)).hasSizeGreaterThan(15);
  }

  private static List<Object> queueStory(Backend backend, Random dice) {
    String deadUrl = backend.createQueue(600, null);
    MessageQueue queue = backend.services().queue(backend.createQueue(600, deadUrl));
    List<Object> story = new ArrayList<>();
    for (int round = 0; round < 25; round++) {
      String prefix = round + "/";
      story.add(
          queue.sendAll(
              IntStream.range(0, dice.nextInt(1, 5))
                  .mapToObj(n -> new Outgoing(prefix + n, dice.nextInt(4) == 0 ? 900 : 0))
                  .toList()));
      List<Received> received =
          Stream.generate(() -> queue.receive(10, 0))
              .takeWhile(batch -> !batch.isEmpty())
              .flatMap(List::stream)
              .sorted(comparing(Received::body))
              .toList();
      story.add(received.stream().map(Received::body).toList());
      for (Received message : received) {
        switch (dice.nextInt(4)) {
          case 0 -> queue.delete(List.of(message));
          case 1, 2 -> queue.release(message);
          default -> story.add("kept " + message.body());
        }
      }
      story.add(queue.depth());
    }
    return story;
  }

  private static Object answer(Backend backend, Step step) {
    backend.catchUp();
    try {
      return step.call().apply(backend.ledger());
    } catch (ServiceException e) {
      return e.kind();
    }
  }

  private Step step() {
    Item key = key();
    Expression condition = condition();
    Item values = values();
    String what = key + " " + condition.conditions() + " " + values;
    return switch (dice.nextInt(10)) {
      case 0, 1 -> {
        values.attributes().putAll(key.attributes());
        yield new Step("put " + what, store -> store.put(values, condition));
      }
      case 2, 3, 4 -> {
        condition.set(values.number("n", number())).setIfAbsent(new Item().text("first", text()));
        condition.remove(dice.nextBoolean() ? Set.of() : Set.of(any(NAMES)));
        yield new Step(
            "update " + what + " without " + condition.removes(),
            store -> store.updateAndGet(key, condition));
      }
      case 5 ->
          dice.nextBoolean()
              ? new Step("get " + key, store -> store.get(key))
              : new Step(
                  "delete " + key,
                  store -> Optional.ofNullable(Reads.failureOf(() -> store.delete(key))));
      case 6 -> {
        List<Item> keys = Stream.generate(this::key).limit(dice.nextInt(1, 6)).toList();
        yield new Step("get " + keys, store -> sorted(Reads.getAll(store, keys)));
      }
      case 7 -> {
        int segments = dice.nextInt(1, 4);
        yield new Step(
            "scan " + what,
            store ->
                sorted(
                    IntStream.range(0, segments)
                        .boxed()
                        .flatMap(n -> Reads.scan(store, condition, n, segments).stream())
                        .toList()));
      }
      default -> query(dice.nextBoolean());
    };
  }

  private Step query(boolean ofIndex) {
    Expression keys =
        new Expression()
            .whereEqual(
                ofIndex ? new Item().text("day", partition()) : new Item().text("pk", partition()));
    switch (dice.nextInt(3) + (ofIndex ? 2 : 0)) {
      case 0 -> keys.whereStartsWith("sk", text());
      case 1 -> keys.whereAtLeast("sk", text());
      case 3 -> keys.whereBetween("minute", number(), number());
      case 4 -> keys.whereAtMost("minute", number());
      default -> {}
    }
    Query query = new Query(keys, ofIndex ? "by-day" : null, dice.nextBoolean(), dice.nextInt(4));
    return new Step(
        query + " " + keys.conditions(),
        store -> {
          List<Item> found = Reads.query(store, query);
          // Items with one index key are in no order.
          return ofIndex
              ? List.of(found.stream().map(item -> item.number("minute")).toList(), sorted(found))
              : found;
        });
  }

  private Expression condition() {
    Expression condition = new Expression();
    for (String name :
        Stream.generate(() -> any(NAMES)).limit(dice.nextInt(3)).distinct().toList()) {
      switch (dice.nextInt(9)) {
        case 0 -> condition.whereAbsent(name);
        case 1 -> condition.whereAbsentOr(name, text());
        case 2 -> condition.whereVersion(name, number());
        case 3 -> condition.whereAtMost(name, number());
        case 4 -> condition.whereAtLeast(name, number());
        case 5 -> condition.whereAtLeast(name, text());
        case 6 -> condition.whereBetween(name, number(), number());
        case 7 -> condition.whereStartsWith(name, text());
        default -> condition.whereAmong(name, List.of(text(), text(), text()));
      }
    }
    return condition;
  }

  private Item values() {
    Item item = new Item();
    for (String name : List.of("x", "y")) {
      switch (dice.nextInt(8)) {
        case 0, 1 -> item.text(name, text());
        case 2, 3 -> item.number(name, number());
        case 4 ->
            item.child(
                name, new Item().texts("list", List.of(text())).flag("flag", dice.nextBoolean()));
        default -> {}
      }
    }
    item.text("day", dice.nextInt(3) == 0 ? null : partition());
    return dice.nextInt(3) == 0 ? item : item.number("minute", number());
  }

  private Item key() {
    return new Item().text("pk", partition()).text("sk", dice.nextInt(40) == 0 ? "" : text());
  }

  private String partition() {
    return any(List.of("p", "pp", "q"));
  }

  private String text() {
    return any(TEXTS);
  }

  private long number() {
    return any(List.of(-10L, -1L, 0L, 2L, 9L, 10L, 1_793_700_000_000L));
  }

  private <T> T any(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }

  private static List<Item> sorted(List<Item> items) {
    return items.stream().sorted(comparing(Item::toString)).toList();
  }
}

package dev.perch.internal.memory;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.JdkHttp;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.ServiceException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** A table with one index and a queue, on a clock that a test moves. */
abstract class Fixture {
  static final Instant START = Instant.parse("2026-11-03T10:00:00Z");
  static final Duration LAG = Duration.ofSeconds(10);
  static final Query ALL = Query.of(new Expression().whereEqual(new Item().text("pk", "p")));
  static final Query LANE =
      Query.of(new Expression().whereEqual(new Item().text("lane", "l"))).in("by-lane");

  Instant now = START;
  final Quirks quirks;
  final MemoryServices services;
  final MemoryTable table;
  final MemoryQueue queue;

  Fixture() {
    this(1);
  }

  Fixture(long seed) {
    InstantSource time = () -> now;
    quirks = new Quirks(new Random(seed)).lag(LAG);
    services = new MemoryServices(time.withZone(ZoneOffset.UTC), quirks, JdkHttp::new);
    table =
        services.createTable(
            "t",
            new Schema(
                new Schema.Key("pk", "sk"),
                Map.of("by-lane", new Schema.Key("lane", "due")),
                Set.of("due"),
                true));
    queue = services.createQueue("q", Duration.ofMinutes(12), null);
  }

  static Item key(int n) {
    return new Item().text("pk", "p").text("sk", "k" + (100 + n));
  }

  static List<Item> keys(int count) {
    return IntStream.range(0, count).mapToObj(Fixture::key).toList();
  }

  void put(Item item) {
    table.put(item, new Expression());
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  static ServiceException.Kind failureOf(Runnable call) {
    return catchThrowableOfType(ServiceException.class, call::run).kind();
  }
}

package dev.perch.internal.simulator;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Raises events when their time comes, and tries each delivery on Bird's schedule. */
final class Dispatcher {
  private static final List<Duration> WAITS =
      Stream.of("PT5S", "PT5M", "PT30M", "PT2H", "PT5H", "PT10H", "PT10H")
          .map(Duration::parse)
          .toList();
  private static final int IN_PARALLEL = 4;

  /** Attempts are logged a batch at a time, so that on a real clock the log keeps up. */
  private static final int BATCH = 64;

  /** A duplicate or a replay is an {@code extra}: one attempt, whose failure does no harm. */
  private record Delivery(Endpoint to, Event event, Instant due, int failures, boolean extra) {}

  volatile BiConsumer<Fact, Boolean> observer = (fact, acknowledged) -> {};

  private final Clock clock;
  private final Dice dice;
  private final Faults faults;
  private final Courier courier;
  private final Executor threads;
  private final Object oneRoundAtATime = new Object();
  private final List<Endpoint> endpoints = new CopyOnWriteArrayList<>();
  private final Queue<Event> upcoming = new PriorityQueue<>(comparing(Event::raisedAt));
  private final Queue<Delivery> pending = new PriorityQueue<>(comparing(Delivery::due));
  private int expected;

  Dispatcher(Clock clock, Dice dice, Faults faults, Courier courier, Executor threads) {
    this.clock = clock;
    this.dice = dice;
    this.faults = faults;
    this.courier = courier;
    this.threads = threads;
  }

  /** Oldest first. */
  List<Endpoint> endpoints() {
    return List.copyOf(endpoints);
  }

  Optional<Endpoint> endpoint(String id) {
    return endpoints.stream().filter(endpoint -> endpoint.id.equals(id)).findAny();
  }

  synchronized Endpoint create(ObjectNode settings, String secret) {
    raise();
    var endpoint = new Endpoint(dice.id("whk"), settings, secret, clock.instant());
    endpoints.add(endpoint);
    return endpoint;
  }

  /** Events that have already happened meet the endpoint as it was, however late they are sent. */
  synchronized void update(Endpoint endpoint, ObjectNode changes) {
    raise();
    endpoint.update(changes, clock.instant());
  }

  synchronized void delete(Endpoint endpoint) {
    endpoints.remove(endpoint);
    pending.removeIf(delivery -> delivery.to().equals(endpoint));
  }

  synchronized void expect(List<Event> events) {
    upcoming.addAll(events);
    expected += events.size();
  }

  synchronized int expected() {
    return expected;
  }

  /** Each settles as soon as it has its reply. */
  List<Runnable> dueOneByOne() {
    return takeDue(clock.instant()).stream()
        .<Runnable>map(
            delivery ->
                () -> {
                  Instant now = clock.instant();
                  if (isAttempted(delivery)) {
                    settle(delivery, send(delivery), now);
                  }
                })
        .toList();
  }

  synchronized void redeliver(Endpoint to, Event event) {
    pending.add(new Delivery(to, event, clock.instant(), 0, true));
  }

  synchronized Optional<Instant> nextDue() {
    return Stream.concat(
            Stream.ofNullable(upcoming.peek()).map(Event::raisedAt),
            Stream.ofNullable(pending.peek()).map(Delivery::due))
        .min(naturalOrder());
  }

  /** The state is not locked while a request is out, so a receiver may call the API. */
  int deliverDue() {
    synchronized (oneRoundAtATime) {
      Instant now = clock.instant();
      int attempts = 0;
      for (List<Delivery> due = takeDue(now); !due.isEmpty(); due = takeDue(now)) {
        for (int from = 0; from < due.size(); from += BATCH) {
          attempts += attempt(due.subList(from, Math.min(from + BATCH, due.size())));
        }
      }
      return attempts;
    }
  }

  private synchronized void raise() {
    Instant now = clock.instant();
    while (!upcoming.isEmpty() && !upcoming.element().raisedAt().isAfter(now)) {
      Event event = upcoming.remove();
      for (Endpoint endpoint : endpoints) {
        if (endpoint.wants(event.type())) {
          pending.add(new Delivery(endpoint, event, delayed(event.raisedAt()), 0, false));
        }
      }
    }
  }

  private synchronized List<Delivery> takeDue(Instant now) {
    raise();
    List<Delivery> due = new ArrayList<>();
    while (!pending.isEmpty() && !pending.element().due().isAfter(now)) {
      due.add(pending.remove());
    }
    dice.shuffle(due);
    return due;
  }

  /** Bird does not say what a pause does to queued retries. Assume the worst: they are lost. */
  private boolean isAttempted(Delivery delivery) {
    return endpoints.contains(delivery.to())
        && !delivery.to().paused()
        && !faults.dropped.test(delivery.event());
  }

  private int attempt(List<Delivery> due) {
    List<Delivery> batch = due.stream().filter(this::isAttempted).toList();
    Instant now = clock.instant();
    var replies = new Wire.Reply[batch.size()];
    var next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int i = next.getAndIncrement(); i < replies.length; i = next.getAndIncrement()) {
            replies[i] = send(batch.get(i));
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(worker, threads))
        .limit(Math.min(IN_PARALLEL, batch.size()))
        .toList()
        .forEach(CompletableFuture::join);
    // Settled in the batch's order, not the replies', so that a seed always rolls the same jitter.
    for (int i = 0; i < replies.length; i++) {
      settle(batch.get(i), replies[i], now);
    }
    return batch.size();
  }

  private Wire.Reply send(Delivery delivery) {
    Event event = delivery.event();
    if (faults.receiverDown || faults.failing.test(event)) {
      return Wire.Reply.NONE;
    }
    return send(delivery.to(), event.story(), event.fact());
  }

  Wire.Reply send(Endpoint to, Story story, Fact fact) {
    Wire.Reply reply = courier.deliver(to, fact, clock.instant());
    observer.accept(fact, reply.acknowledged());
    if (reply.acknowledged()) {
      story.arrivals.add(fact.type());
    }
    return reply;
  }

  Wire.Reply ping(Endpoint to, String id, String body) {
    Wire.Reply reply =
        faults.receiverDown ? Wire.Reply.NONE : courier.ping(to, id, body, clock.instant());
    if (reply.acknowledged()) {
      to.succeeded();
    }
    return reply;
  }

  private synchronized void settle(Delivery delivery, Wire.Reply reply, Instant now) {
    Endpoint to = delivery.to();
    to.log(new Endpoint.Attempt(dice.key(), delivery.event(), to.url(), now, reply));
    if (reply.acknowledged()) {
      to.succeeded();
      if (!delivery.extra() && dice.chance(faults.duplicateRate)) {
        pending.add(new Delivery(to, delivery.event(), delayed(now), 0, true));
      }
    } else if (!delivery.extra()) {
      to.failed(now);
      if (delivery.failures() < WAITS.size()) {
        long nominal = WAITS.get(delivery.failures()).toMillis();
        long jittered = dice.between(nominal * 8 / 10, nominal * 12 / 10);
        Instant due = now.plusMillis(Math.max(jittered, reply.retryAfter().toMillis()));
        pending.add(new Delivery(to, delivery.event(), due, delivery.failures() + 1, false));
      }
    }
  }

  private Instant delayed(Instant time) {
    boolean isDelayed = faults.delayedShare == 1 || dice.chance(faults.delayedShare);
    return time.plusMillis(isDelayed ? dice.between(0, faults.maxDelay.toMillis()) : 0);
  }
}

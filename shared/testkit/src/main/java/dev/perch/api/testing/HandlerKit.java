package dev.perch.api.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.api.RetryLaterException;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Envelope;
import dev.perch.internal.core.event.Occurrence;
import dev.perch.internal.core.event.Reading;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.event.Subscription;
import dev.perch.internal.core.handover.HandedEvent;
import dev.perch.internal.core.handover.Lease;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.handover.Rules;
import dev.perch.internal.core.handover.Turn;
import dev.perch.internal.core.handover.Waiter;
import dev.perch.internal.core.state.Head;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Feeds Bird's events to a handler through Perch's own rules for state, order and retries, with no
 * AWS, server or waiting. Time stands still until you {@link #advance} it.
 *
 * <pre>{@code
 * var kit = HandlerKit.of(new MyHandler());
 * kit.deliver(delivered).deliver(accepted).deliver(delivered).deliver(sent);
 * assertEquals(List.of("sms.accepted", "sms.sent", "sms.delivered"), kit.handledTypes());
 * }</pre>
 */
public final class HandlerKit {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** An event that has been delivered and is neither done nor dead. */
  private static final class Pending {
    final String id;
    final BirdEvent event;
    final String key;
    Instant seenAt = Instant.EPOCH;
    int attempts;
    Duration waited = Duration.ZERO;
    @Nullable Instant retryAt;

    Pending(String id, BirdEvent event, String key) {
      this.id = id;
      this.event = event;
      this.key = key;
    }
  }

  private final Handler handler;
  private final Map<String, Pending> delivered = new LinkedHashMap<>();
  private final List<Pending> open = new ArrayList<>();
  private final Map<Subject, Head> heads = new HashMap<>();
  private final Map<Occurrence, Integer> occurrences = new HashMap<>();
  private final List<Event> handled = new ArrayList<>();
  private final List<Event> dead = new ArrayList<>();
  private final List<Exception> failures = new ArrayList<>();
  private Rules rules =
      new Rules(Duration.ofMinutes(7), Duration.ofHours(24), Subscription.ALL, "");
  private Instant now = Instant.EPOCH;

  private HandlerKit(Handler handler) {
    this.handler = handler;
  }

  /** A kit with the template's default parameters. */
  public static HandlerKit of(Handler handler) {
    return new HandlerKit(handler);
  }

  /** As the {@code Hold} parameter. */
  public HandlerKit hold(Duration hold) {
    rules = new Rules(hold, rules.retryFor(), rules.subscription(), rules.referenceMember());
    return this;
  }

  /** As the {@code SubscribedTypes} parameter. */
  public HandlerKit subscribedTypes(String types) {
    rules =
        new Rules(
            rules.hold(), rules.retryFor(), Subscription.parse(types), rules.referenceMember());
    return this;
  }

  /** As the {@code ReferenceMember} parameter. */
  public HandlerKit referenceMember(String member) {
    rules = new Rules(rules.hold(), rules.retryFor(), rules.subscription(), member);
    return this;
  }

  /** Delivers an envelope. The same text again is a duplicate. */
  public HandlerKit deliver(String json) {
    return deliver(Keys.hash(json), json);
  }

  /**
   * Delivers an envelope under a {@code webhook-id}.
   *
   * @throws IllegalArgumentException if Perch would find it unreadable
   */
  public HandlerKit deliver(String webhookId, String json) {
    Reading reading = Envelope.read(webhookId, Source.WEBHOOK, json.getBytes(UTF_8));
    if (reading instanceof Reading.Unreadable unreadable) {
      throw new IllegalArgumentException("unreadable: " + unreadable.reason());
    }
    if (reading instanceof BirdEvent event && !delivered.containsKey(webhookId)) {
      int n = occurrences.merge(event.occurrence(), 1, Integer::sum) - 1;
      Pending pending = new Pending(webhookId, event, event.occurrence().key(n));
      delivered.put(webhookId, pending);
      reopen(pending);
      settle();
    }
    return this;
  }

  /** Delivers each envelope twice, in an order that the seed decides. */
  public HandlerKit deliverShuffled(long seed, List<String> envelopes) {
    List<String> deliveries = new ArrayList<>(envelopes);
    deliveries.addAll(envelopes);
    Collections.shuffle(deliveries, new Random(seed));
    deliveries.forEach(this::deliver);
    return this;
  }

  /** Lets holds run out and retries come due. */
  public HandlerKit advance(Duration time) {
    Instant end = now.plus(time);
    while (now.isBefore(end)) {
      now = open.isEmpty() ? end : Times.min(now.plus(TICK), end);
      settle();
    }
    return this;
  }

  /** Hands every event over again, as a crash or {@code redrive --include-done} can. */
  public HandlerKit redriveAll() {
    dead.clear();
    open.clear();
    delivered.values().forEach(this::reopen);
    settle();
    return this;
  }

  /** The events that the handler took without failing, in order. */
  public List<Event> handled() {
    return List.copyOf(handled);
  }

  public List<String> handledTypes() {
    return handled.stream().map(Event::type).toList();
  }

  /** What the handler threw, in order. */
  public List<Exception> failures() {
    return List.copyOf(failures);
  }

  /** The events that failed for the whole retry window. */
  public List<Event> dead() {
    return List.copyOf(dead);
  }

  private void reopen(Pending pending) {
    pending.seenAt = now;
    pending.waited = Duration.ZERO;
    pending.retryAt = null;
    open.add(pending);
  }

  /** Offers each open event its turn until a whole round changes nothing. */
  private void settle() {
    Map<Subject, Head> before;
    do {
      before = Map.copyOf(heads);
      List.copyOf(open).forEach(this::offerTurn);
    } while (!heads.equals(before));
  }

  private void offerTurn(Pending pending) {
    Subject subject = pending.event.subject();
    Head known = heads.getOrDefault(subject, Head.empty(subject));
    Waiter waiter = rules.waiter(pending.id, pending.event, pending.seenAt, pending.retryAt);
    Lease lease = new Lease(pending.id, pending.id, Instant.MAX, pending.attempts);
    Head head =
        known
            .with(known.state().with(pending.event, rules.referenceMember()))
            .with(known.line().join(waiter, lease, now));
    head = head.equals(known) ? head : head.nextVersion();
    if (head.line().turnOf(waiter, lease, now) instanceof Turn.Go go) {
      var attempt =
          new HandedEvent.Attempt(pending.key, Source.WEBHOOK, ++pending.attempts, head, go);
      head = head.with(run(pending, HandedEvent.of(pending.event, attempt), head.line()));
    }
    heads.put(subject, head);
  }

  private Line run(Pending pending, Event event, Line line) {
    try {
      if (handler.wants(event.type())) {
        handler.handle(event);
        handled.add(event);
      }
      open.remove(pending);
      return line.done(pending.id, event.type());
    } catch (Exception failure) {
      failures.add(failure);
      Duration asked = failure instanceof RetryLaterException later ? later.delay() : Duration.ZERO;
      Optional<Duration> delay = rules.retryDelay(pending.waited, asked, 0);
      if (delay.isEmpty()) {
        open.remove(pending);
        dead.add(event);
        return line.leave(pending.id);
      }
      pending.waited = pending.waited.plus(delay.get());
      pending.retryAt = now.plus(delay.get());
      return line.retrying(pending.id, pending.retryAt);
    }
  }
}

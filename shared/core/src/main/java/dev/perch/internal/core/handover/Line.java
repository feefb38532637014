package dev.perch.internal.core.handover;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.partitioningBy;

import dev.perch.internal.core.event.Catalog;
import dev.perch.internal.core.event.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the order in which a subject's events reach handlers, one at a time.
 *
 * @param handled the awaited types that handlers have finished
 * @param given the few events given to handlers that could make another one late
 */
public record Line(
    @Nullable Lease lease, List<Waiter> waiters, Set<String> handled, List<Stage> given) {

  public static final Line EMPTY = new Line(null, List.of(), Set.of(), List.of());

  /** Keeps the head small. An event that finds no room asks again instead of being woken. */
  static final int CAPACITY = 12;

  private static final Duration WHILE_OTHERS_GO = Duration.ofSeconds(30);
  private static final Duration WHILE_PREDECESSOR_RETRIES = Duration.ofMinutes(15);
  private static final Comparator<Waiter> OLDEST_FIRST =
      comparing((Waiter waiter) -> waiter.stage().occurredAt())
          .thenComparingInt(waiter -> waiter.stage().position())
          .thenComparing(Waiter::id);

  /** Gives the event the offered lease if it is its turn, and otherwise a place to wait. */
  public Line join(Waiter event, Lease offer, Instant now) {
    Line joined = listing(event);
    if (lease == null && joined.next(now).filter(event::equals).isPresent()) {
      return new Line(offer, joined.waiters, handled, givenWith(event.stage()));
    }
    return lists(event.id()) || hasRoomFor(event) ? joined : this;
  }

  /** Reads the answer off the line that {@link #join} returned. */
  public Turn turnOf(Waiter event, Lease offer, Instant now) {
    if (lease != null && lease.token().equals(offer.token())) {
      return new Turn.Go(
          event.after().stream().filter(type -> !handled.contains(type)).toList(),
          given.stream().anyMatch(stage -> stage.outranks(event.stage())));
    }
    if (lease != null && !lease.isLive(now)) {
      return new Turn.Reclaim(lease);
    }
    Line joined = listing(event);
    String next = joined.next(now).map(Waiter::id).orElse(null);
    if (event.retryAt() != null && now.isBefore(event.retryAt())) {
      return new Turn.Wait(event.retryAt(), false, next);
    }
    boolean held = !joined.isReleased(event, now);
    Instant due;
    if (held && now.isBefore(event.holdUntil())) {
      due = event.holdUntil();
    } else if (lease != null) {
      due = lease.until();
    } else {
      due = now.plus(next != null ? WHILE_OTHERS_GO : WHILE_PREDECESSOR_RETRIES);
    }
    return new Turn.Wait(due, held, next);
  }

  /** The event whose turn it is, if any is ready and none is running. */
  public Optional<Waiter> next(Instant now) {
    if (lease != null) {
      return Optional.empty();
    }
    List<Waiter> ready =
        waiters.stream()
            .filter(waiter -> waiter.retryAt() == null || !now.isBefore(waiter.retryAt()))
            .filter(waiter -> isReleased(waiter, now))
            .toList();
    return ready.stream()
        .filter(waiter -> ready.stream().noneMatch(other -> isLaterPhase(waiter, other)))
        .min(OLDEST_FIRST);
  }

  /** The line once an event's handlers have all finished. */
  public Line done(String id, String type) {
    return leave(id).countingAsHandled(type);
  }

  /** The line with an event that keeps its place until its next attempt. */
  public Line retrying(String id, @Nullable Instant retryAt) {
    Line rest = leave(id);
    return waiters.stream()
        .filter(waiter -> waiter.id().equals(id) && rest.hasRoomFor(waiter))
        .map(waiter -> rest.listing(waiter.retryingAt(retryAt)))
        .findFirst()
        .orElse(rest);
  }

  /** The line without an event, and without its lease. To those behind, a dead event is missing. */
  public Line leave(String id) {
    return new Line(
        lease != null && lease.eventId().equals(id) ? null : lease,
        waiters.stream().filter(waiter -> !waiter.id().equals(id)).toList(),
        handled,
        given);
  }

  /** The line in which nothing waits for this type any more. */
  public Line countingAsHandled(String type) {
    if (!Catalog.isAwaited(type)) {
      return this;
    }
    Set<String> more = new TreeSet<>(handled);
    more.add(type);
    return new Line(lease, waiters, more, given);
  }

  public boolean lists(String id) {
    return waiters.stream().anyMatch(waiter -> waiter.id().equals(id));
  }

  private boolean isReleased(Waiter event, Instant now) {
    if (event.after().isEmpty() || handled.contains(event.after().get(event.after().size() - 1))) {
      return true;
    }
    // A predecessor that is here goes first however long it takes. When a hold runs out, it also
    // ends those of the events that it waits for.
    return waiters.stream().noneMatch(event::follows)
        && waiters.stream()
            .filter(waiter -> waiter.equals(event) || waiter.follows(event))
            .anyMatch(waiter -> !now.isBefore(waiter.holdUntil()));
  }

  private static boolean isLaterPhase(Waiter waiter, Waiter other) {
    return waiter.stage().ranked()
        && other.stage().ranked()
        && waiter.stage().phase() > other.stage().phase();
  }

  /** A crowd of opens must not keep out the delivery that they wait for. */
  private boolean hasRoomFor(Waiter event) {
    String type = event.stage().type();
    return waiters.size() < CAPACITY
        || (Catalog.isAwaited(type)
            && waiters.stream().noneMatch(w -> w.stage().type().equals(type)));
  }

  private Line listing(Waiter event) {
    List<Waiter> listed = new ArrayList<>(waiters);
    listed.removeIf(waiter -> waiter.id().equals(event.id()));
    listed.add(event);
    listed.sort(OLDEST_FIRST);
    return new Line(lease, List.copyOf(listed), handled, given);
  }

  /**
   * Keeps the highest stage, and the newest with and without a phase. An attempt counts from its
   * start, because one that fails or crashes may still have had its effect.
   */
  private List<Stage> givenWith(Stage stage) {
    Map<Boolean, List<Stage>> byRanked =
        Stream.concat(given.stream(), Stream.of(stage)).collect(partitioningBy(Stage::ranked));
    List<Stage> ranked = byRanked.getOrDefault(true, List.of());
    List<Stage> unranked = byRanked.getOrDefault(false, List.of());
    return Stream.of(
            ranked.stream().max(Stage.PRECEDENCE),
            ranked.stream().max(comparing(Stage::occurredAt)),
            unranked.stream().max(comparing(Stage::occurredAt)))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }
}

package dev.perch.internal.core.inbox;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Attempts.State;
import dev.perch.internal.core.provider.Namesake;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.state.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One delivery in the inbox. Its methods say what the row becomes, and the inbox stores that.
 *
 * @param id as {@link Ids} has it
 * @param body null once erased
 * @param dueAt when an open row needs the worker next; for any other, when it got its status
 * @param place null until the worker has counted it
 * @param version how often it has been changed since it arrived
 */
public record Row(
    String id,
    Source source,
    Instant receivedAt,
    @Nullable Body body,
    @Nullable String type,
    Status status,
    Instant dueAt,
    @Nullable Place place,
    PerHandler<Attempts> attempts,
    long version) {

  /**
   * Where an event is in the ledger. Its subject and key stay, however later releases read it.
   *
   * @param key its entry's key, or null for a cost snapshot
   * @param seenAt when the worker first saw it, or it was redriven, which starts its hold
   * @param held whether it has had to wait for a predecessor
   * @param namesTheErased whether its body must go once it is done, though its subject stays
   * @param presumed the entry that it has if it is no duplicate, until the ledger has settled that.
   *     It is never stored with the row
   */
  public record Place(
      Subject subject,
      @Nullable String key,
      Instant seenAt,
      boolean held,
      boolean namesTheErased,
      @Nullable Entry presumed) {
    public Place(Subject subject, @Nullable String key, Instant seenAt, boolean held) {
      this(subject, key, seenAt, held, false, null);
    }
  }

  /** Takes the provider's own id for the delivery. */
  public static Row arriving(
      Provider provider, String id, Source source, Delivery delivery, Instant now) {
    Body body = new Body(delivery, () -> provider.read(id, source, delivery, now));
    return unseen(Ids.of(provider.name(), id), source, body, null, now).readAs(body.read(), now);
  }

  /** One that the worker has yet to see. */
  public static Row unseen(
      String id, Source source, Body body, @Nullable String type, Instant now) {
    PerHandler<Attempts> untried = PerHandler.all(Attempts.NONE);
    return new Row(id, source, now, body, type, Status.NEW, now, null, untried, 0);
  }

  /**
   * A batch's members, each as if it had come alone. They come a millisecond apart, so that those
   * with no time of their own keep their order.
   */
  public List<Row> members(Provider provider, Payload.Batch batch) {
    List<Delivery> members = batch.members().get();
    return IntStream.range(0, members.size())
        .mapToObj(
            n ->
                arriving(
                    provider,
                    idOfMember(provider, members.get(n)),
                    source,
                    members.get(n),
                    receivedAt.minusMillis(members.size() - 1L - n)))
        .toList();
  }

  public String provider() {
    return Ids.providerOf(id);
  }

  /** For a row that is counted, or that has an event. */
  public Subject subject() {
    return place == null ? event().orElseThrow().subject() : place.subject();
  }

  /** Empty once erased. */
  public Optional<Payload> read() {
    return Optional.ofNullable(body).map(Body::read);
  }

  public Optional<ProviderEvent> event() {
    return read().filter(ProviderEvent.class::isInstance).map(ProviderEvent.class::cast);
  }

  /** What its event says of a person's consent, while it has its body. */
  public Optional<ConsentRecord> consent() {
    return event().map(event -> event.facts().consent());
  }

  /** The same row, without the cost of parsing what an earlier read of it has parsed. */
  public Row rereading(@Nullable Row earlier) {
    return earlier == null
            || body == null
            || earlier.event().isEmpty()
            || !earlier.receivedAt.equals(receivedAt)
        ? this
        : new Row(
            id, source, receivedAt, earlier.body, type, status, dueAt, place, attempts, version);
  }

  public Row readThrough(UnaryOperator<Payload> change) {
    Body plain = body;
    Body changed =
        plain == null ? null : new Body(plain.delivery(), () -> change.apply(plain.read()));
    return new Row(id, source, receivedAt, changed, type, status, dueAt, place, attempts, version);
  }

  /** See {@link Place}. */
  public Optional<Entry> presumed() {
    return Optional.ofNullable(place).map(Place::presumed);
  }

  public boolean isBatch() {
    return Payload.Batch.TYPE.equals(type);
  }

  public boolean isOwedTo(String handler) {
    return status.isOpen() && attempts.of(handler).isOwed();
  }

  /** Whether it is to update state and run no handler. */
  public boolean isSilent() {
    return attempts.values().noneMatch(Attempts::isOwed);
  }

  /** Whether it may be what killed a worker. */
  public boolean isSuspect() {
    return attempts.values().anyMatch(a -> a.isOwed() && a.last() == Attempts.Ending.CRASHED);
  }

  /** The most attempts that any handler has had. */
  public int mostAttempts() {
    return attempts.values().mapToInt(Attempts::count).max().orElseThrow();
  }

  /** Notes the type, and ends the row if there is nothing for the worker to do. */
  public Row readAs(Payload payload, Instant now) {
    if (payload instanceof Payload.Unreadable unreadable) {
      return with(Status.UNREADABLE, now)
          .with(new PerHandler<>(attempts.shared().withError(unreadable.reason()), attempts.own()));
    }
    if (payload instanceof Payload.Ping ping) {
      return typed(ping.type()).with(Status.TEST, now);
    }
    if (payload instanceof Payload.Batch) {
      return typed(Payload.Batch.TYPE);
    }
    return typed(payload instanceof ProviderEvent event ? event.type() : CostSnapshot.TYPE);
  }

  public Row silent() {
    return with(attempts.map(each -> each.becoming(State.DONE)));
  }

  public Row placed(@Nullable Place newPlace) {
    return new Row(id, source, receivedAt, body, type, status, dueAt, newPlace, attempts, version);
  }

  public Row with(PerHandler<Attempts> changed) {
    return new Row(id, source, receivedAt, body, type, status, dueAt, place, changed, version);
  }

  public Row with(Status newStatus, Instant newDueAt) {
    Place at =
        place == null || newStatus != Status.HELD
            ? place
            : new Place(
                place.subject(), place.key(), place.seenAt(), true, place.namesTheErased(), null);
    return new Row(id, source, receivedAt, body, type, newStatus, newDueAt, at, attempts, version);
  }

  /** The row as it is once stored over this version. */
  public Row nextVersion() {
    return atVersion(version + 1);
  }

  public Row atVersion(long other) {
    return new Row(id, source, receivedAt, body, type, status, dueAt, place, attempts, other);
  }

  /** Done, whatever handlers have made of it. */
  public Row done(Instant now) {
    return place != null && place.namesTheErased() ? erased(now) : ended(now);
  }

  private Row ended(Instant now) {
    return silent().with(Status.DONE, status == Status.DONE ? dueAt : now);
  }

  /**
   * Gives up on the event for one handler for which it is dead, or for all. The others carry on.
   */
  public Row dismissed(@Nullable String handler, Instant now) {
    UnaryOperator<Attempts> giveUp = each -> each.isDead() ? each.becoming(State.DONE) : each;
    Row row =
        with(
            handler == null
                ? attempts.map(giveUp)
                : attempts.with(handler, giveUp.apply(attempts.of(handler))));
    if (row.attempts.values().anyMatch(Attempts::isDead)) {
      return row;
    }
    return status == Status.PARTLY_DEAD ? row.with(Status.WAITING, dueAt) : row.done(now);
  }

  /**
   * Gives the event another go.
   *
   * @param again whether a handler that is done with it gets it too
   * @param handler the only one to get it, or null for all
   */
  public Row redriven(boolean again, @Nullable String handler, Instant now) {
    // A redrive of what is dead leaves alone the wait that another handler has asked for.
    boolean onlyTheDead = handler == null && attempts.values().anyMatch(Attempts::isDead);
    UnaryOperator<Attempts> restart =
        each ->
            again || each.isDead() || (each.isOwed() && !onlyTheDead)
                ? each.becoming(State.OWED)
                : each;
    Row reopened =
        with(Status.NEW, now)
            .with(
                handler == null || status == Status.UNREADABLE
                    ? attempts.map(restart)
                    : attempts.with(handler, restart.apply(attempts.of(handler))));
    return place == null
        ? reopened
        : reopened.placed(
            new Place(
                place.subject(), place.key(), now, place.held(), place.namesTheErased(), null));
  }

  /** A tombstone, which still turns duplicates away. A handler's error may quote the body. */
  public Row erased(Instant now) {
    Row done = ended(now);
    PerHandler<Attempts> mute = done.attempts.map(each -> each.withError(null));
    return new Row(
        id, source, receivedAt, null, type, Status.DONE, done.dueAt, place, mute, version);
  }

  public Row renamed(String other) {
    return new Row(other, source, receivedAt, body, type, status, dueAt, place, attempts, version);
  }

  /** A batch that was first read as one event is stored under the id of one of its members. */
  private String idOfMember(Provider provider, Delivery member) {
    String own = Keys.bounded(provider.idOf(member));
    return own.equals(Ids.bare(id)) ? Namesake.aside(own, member.hash()) : own;
  }

  private Row typed(String known) {
    return new Row(id, source, receivedAt, body, known, status, dueAt, place, attempts, version);
  }
}

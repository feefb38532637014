package dev.perch.internal.core.payment;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.core.event.Billing;
import dev.perch.internal.core.event.ObjectId;
import dev.perch.internal.core.event.ObjectKind;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Makes one payment of the objects that name each other, in any order and across crashes.
 *
 * <p>Each object keeps its own head, with its own state. The least of them is the payment's
 * <i>lead</i>: its head lists the others, and its lines hand over the events of all, so a handler
 * gets them one at a time. Every other head points towards the lead.
 *
 * <p>A link can come late, as an invoice's to its intent does, and then two leads meet. The greater
 * is first pointed at the lesser, in a write that a lease would have lost or stopped. The lesser
 * then takes in its objects and its lines. Whoever passes a head that points and is not listed
 * takes that second step, so a crash between the two loses nothing.
 */
public record Joining(Store store) {
  /** The heads, wherever they are kept. */
  public interface Store {
    Head head(Subject subject);

    /** Those that exist, in no order. */
    List<Head> heads(Collection<Subject> subjects);

    /** Empty if another writer came first. The result's version is above the given one. */
    Optional<Head> save(Head before, Head changed, long versionAbove);
  }

  /** How an attempt to join has ended. */
  private sealed interface Result {
    record Done(Head lead) implements Result {}

    record Overtaken() implements Result {}

    record Busy() implements Result {}
  }

  /**
   * Changes an object's state, and joins it to every object that its state names. It can be
   * repeated.
   *
   * @param isWithAHandler whether a head's lines are in use, and so cannot be given up yet
   * @return the lead's head, or nothing if it has to be tried again later
   */
  public Optional<Head> join(
      Subject subject, UnaryOperator<SubjectState> change, Predicate<Head> isWithAHandler) {
    Result result;
    do {
      result = attempt(store.head(subject), change, isWithAHandler);
    } while (result instanceof Result.Overtaken);
    return result instanceof Result.Done done ? Optional.of(done.lead()) : Optional.empty();
  }

  /**
   * The head whose lines hand a subject's events over. That is its own, unless it has joined
   * another.
   */
  public Head leadOf(Head head) {
    Head lead = head;
    for (ObjectId next = lead.joined().to(); next != null; next = lead.joined().to()) {
      lead = headOf(head.subject().provider(), next);
    }
    return lead;
  }

  /** The same for handing an event over, which needs the lead to have the subject and its lines. */
  public Head leadListing(Head head) {
    Optional<Head> listing;
    do {
      Map<String, Head> met = new LinkedHashMap<>();
      Head lead = follow(head, met);
      met.remove(lead.id());
      listing = takeIn(lead, lead, met.values());
    } while (listing.isEmpty());
    return listing.get();
  }

  /** A lead's head, and those of the objects that have joined it. */
  public List<Head> objectsOf(Head lead) {
    List<Subject> others =
        lead.joined().objects().stream()
            .map(id -> Subject.of(lead.subject().provider(), id))
            .toList();
    return Stream.concat(
            Stream.of(lead), others.isEmpty() ? Stream.empty() : store.heads(others).stream())
        .toList();
  }

  public static ObjectId idOf(Head head) {
    return new ObjectId(
        requireNonNullElse(head.state().billing().kind(), ObjectKind.OTHER), head.id());
  }

  private Result attempt(
      Head own, UnaryOperator<SubjectState> change, Predicate<Head> isWithAHandler) {
    Head changed = own.with(change.apply(own.state()));
    Map<String, Head> met = new LinkedHashMap<>();
    Head lead = follow(changed, met);
    for (ObjectId link : changed.state().billing().links()) {
      if (!met.containsKey(link.id()) && !lead.joined().objects().contains(link.id())) {
        lead = least(lead, follow(headOf(own.subject().provider(), link), met));
      }
    }
    String leadId = lead.id();
    List<Head> others = met.values().stream().filter(head -> !head.id().equals(leadId)).toList();
    if (others.stream().anyMatch(head -> head.joined().to() == null && isWithAHandler.test(head))) {
      return new Result.Busy();
    }
    List<Head> pointed = new ArrayList<>();
    for (Head other : others) {
      Head before = other.id().equals(own.id()) ? own : other;
      Head after = pointing(other, lead);
      if (!after.equals(before) && store.save(before, after, 0).isEmpty()) {
        return new Result.Overtaken();
      }
      pointed.add(after);
    }
    return takeIn(leadId.equals(own.id()) ? own : lead, lead, pointed)
        .<Result>map(Result.Done::new)
        .orElseGet(Result.Overtaken::new);
  }

  /** The second step, for heads that point. Empty if another writer came first. */
  private Optional<Head> takeIn(Head stored, Head lead, Collection<Head> pointing) {
    Head wanted = lead;
    long versionAbove = 0;
    for (Head other : pointing) {
      if (!wanted.joined().objects().contains(other.id())
          || !wanted.joined().objects().containsAll(other.joined().objects())) {
        wanted = takingIn(wanted, other);
        versionAbove = Math.max(versionAbove, other.version());
      }
    }
    return wanted.equals(stored) ? Optional.of(stored) : store.save(stored, wanted, versionAbove);
  }

  /** Returns the lead that a head points to, and notes every head on the way. */
  private Head follow(Head first, Map<String, Head> met) {
    Head head = met.computeIfAbsent(first.id(), any -> first);
    for (ObjectId next = head.joined().to(); next != null; next = head.joined().to()) {
      head =
          met.containsKey(next.id())
              ? met.get(next.id())
              : headOf(first.subject().provider(), next);
      met.put(head.id(), head);
    }
    return head;
  }

  /** An object that has had no event yet is of the kind that it is named as. */
  private Head headOf(String provider, ObjectId object) {
    Head head = store.head(Subject.of(provider, object.id()));
    return head.state().billing().kind() != null
        ? head
        : head.with(head.state().with(Billing.of(object.kind()), null));
  }

  /** An erasure takes the whole payment, with the objects that come after it. */
  private static Head pointing(Head head, Head lead) {
    Joined joined = head.joined();
    Head erased = lead.state().erased() ? head.with(head.state().erase()) : head;
    return joined.to() != null
        ? erased
        : erased.with(new Joined(idOf(lead), joined.objects(), joined.days()));
  }

  /** An event that waited in the other's overflow is left to its timer. */
  private static Head takingIn(Head lead, Head other) {
    Set<String> objects = new TreeSet<>(lead.joined().objects());
    objects.add(other.id());
    objects.addAll(other.joined().objects());
    UnaryOperator<Rank> inLead =
        rank -> rank.object().isEmpty() ? lead.rankOf(other.subject(), rank) : rank;
    Map<String, Rank> listed = new HashMap<>(lead.listed());
    other.listed().forEach((id, rank) -> listed.putIfAbsent(id, inLead.apply(rank)));
    Map<String, Line> own = new HashMap<>();
    Stream.concat(lead.lines().own().keySet().stream(), other.lines().own().keySet().stream())
        .forEach(
            name -> own.put(name, lead.lines().of(name).takingIn(other.lines().of(name), inLead)));
    Map<LocalDate, String> days = new TreeMap<>(lead.joined().days());
    other.joined().days().keySet().forEach(day -> days.put(day, ""));
    return lead.with(other.state().erased() ? lead.state().erase() : lead.state())
        .listing(listed)
        .with(new PerHandler<>(lead.lines().shared().takingIn(other.lines().shared(), inLead), own))
        .with(new Joined(null, objects, days));
  }

  private static Head least(Head one, Head other) {
    return idOf(one).compareTo(idOf(other)) <= 0 ? one : other;
  }
}

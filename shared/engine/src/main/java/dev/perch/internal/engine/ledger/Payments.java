package dev.perch.internal.engine.ledger;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.payment.Joining;
import dev.perch.internal.core.payment.Takings;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.engine.table.CompareAndSwap;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps the ledger's payments joined, and their money where reports look for it. */
public final class Payments {
  private static final Duration POLL = Duration.ofSeconds(1);

  private final Ledger ledger;
  private final MoneyDays days;
  private final Joining joining;

  Payments(Ledger ledger, MoneyDays days) {
    this.ledger = ledger;
    this.days = days;
    joining = joining(ledger::head);
  }

  private Joining joining(Function<Subject, Head> heads) {
    return new Joining(
        new Joining.Store() {
          @Override
          public Head head(Subject subject) {
            return heads.apply(subject);
          }

          @Override
          public List<Head> heads(Collection<Subject> subjects) {
            return ledger.byDay().heads(subjects);
          }

          @Override
          public Optional<Head> save(Head before, Head changed, long versionAbove) {
            return ledger.save(before, changed, versionAbove);
          }
        });
  }

  public Head leadOf(Head head) {
    return joining.leadOf(head);
  }

  public Head leadListing(Head head) {
    return joining.leadListing(head);
  }

  /** The heads of all the objects of a head's payment, the lead's first. */
  public List<Head> objectsOf(Head head) {
    return joining.objectsOf(leadOf(head));
  }

  /**
   * As {@link Joining#join}, and returns the heads of all the payment's objects. Each writer reads
   * them after its own write, so of two at once, one at least tells reports of what both did.
   *
   * @param recount adds all that an object's stored events say to its state. It is for those that
   *     {@link FormerParts} tell of, which join the payment with its next event
   */
  public Optional<List<Head>> join(
      Subject object,
      UnaryOperator<SubjectState> change,
      Predicate<Head> isWithAHandler,
      BiFunction<Subject, SubjectState, SubjectState> recount) {
    Queue<Head> parts = new ArrayDeque<>();
    Joining noting = joining(subject -> headBeside(subject, parts));
    Optional<Head> lead = noting.join(object, change, isWithAHandler);
    while (lead.isPresent() && !parts.isEmpty()) {
      Head part = parts.remove();
      Subject former = FormerParts.objectOf(part);
      if (!lead.get().subject().equals(former)
          && !lead.get().joined().objects().contains(part.subject().part())) {
        lead =
            noting.join(
                former,
                state -> recount.apply(former, state.merge(FormerParts.stateIn(part))),
                isWithAHandler);
      }
    }
    return lead.map(this::tellDays);
  }

  /** One read gives an object's head and the former parts that are under its id. */
  private Head headBeside(Subject object, Queue<Head> parts) {
    List<Head> heads = ledger.reader().headsUnder(object);
    heads.stream().filter(FormerParts::isPart).forEach(parts::add);
    return heads.stream()
        .filter(head -> head.subject().equals(object))
        .findAny()
        .orElseGet(() -> Head.empty(object));
  }

  /**
   * For a reader that has seen a change of which a day had not been told. The day is opened even if
   * the change has been undone since.
   */
  public void retell(Head lead, LocalDate day) {
    var unused = tellDays(lead);
    days.open(lead.subject().provider(), day);
  }

  /** Returns the heads of the payment's objects. */
  private List<Head> tellDays(Head lead) {
    return CompareAndSwap.untilStored(
        lead, () -> leadOf(ledger.head(lead.subject())), this::noteDays);
  }

  /**
   * The same for an operator, who waits for the handlers and recounts every row. Every lease runs
   * out.
   */
  public List<Head> joinWhenFree(
      Subject object, UnaryOperator<SubjectState> change, Predicate<Head> isWithAHandler) {
    Supplier<Optional<List<Head>>> attempt =
        () -> join(object, change, isWithAHandler, (any, state) -> state);
    Optional<List<Head>> joined = attempt.get();
    for (; joined.isEmpty(); joined = attempt.get()) {
      days.table().machine().pause(POLL);
    }
    return joined.get();
  }

  /**
   * Joins a stored head to its payment, after a restore or an upgrade. Any other head is left
   * alone.
   *
   * @param isTest whether its provider is in test mode, which stored formats 2 to 4 do not say
   */
  public void rejoin(Head head, boolean isTest, Predicate<Head> isWithAHandler) {
    UnaryOperator<SubjectState> mode =
        state -> isTest ? state.with(state.billing().inTestMode(), null) : state;
    if (FormerParts.isPart(head)) {
      var unused =
          joinWhenFree(
              FormerParts.objectOf(head),
              state -> mode.apply(state.merge(FormerParts.stateIn(head))),
              isWithAHandler);
    } else if (head.state().billing().isOfAPayment()) {
      List<Head> objects = joinWhenFree(head.subject(), mode, isWithAHandler);
      // A head can outlast the notes that it says were made.
      Takings.of(objects)
          .filter(any -> objects.get(0).subject().equals(head.subject()))
          .ifPresent(
              takings ->
                  takings
                      .days()
                      .forEach(day -> days.note(head.subject(), day, MoneyDays.payerOf(takings))));
    }
  }

  /** The notes come first, so a crash leaves only one too many. */
  private Optional<List<Head>> noteDays(Head lead) {
    List<Head> objects = joining.objectsOf(lead);
    Map<LocalDate, String> told = lead.joined().days();
    Optional<Takings> takings = Takings.of(objects);
    Map<LocalDate, String> moved = new TreeMap<>();
    takings.ifPresent(all -> all.days().forEach(day -> moved.put(day, MoneyDays.toldOf(all, day))));
    if (moved.equals(told)) {
      return Optional.of(objects);
    }
    String payer = takings.map(MoneyDays::payerOf).orElseGet(() -> MoneyDays.payer(lead.id()));
    Stream.concat(told.keySet().stream(), moved.keySet().stream())
        .distinct()
        .filter(day -> !Objects.equals(told.get(day), moved.get(day)))
        .forEach(day -> days.note(lead.subject(), day, payer));
    return ledger
        .save(lead, lead.with(lead.joined().withDays(moved)))
        .map(saved -> Stream.concat(Stream.of(saved), objects.stream().skip(1)).toList());
  }
}

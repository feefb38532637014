package dev.perch.internal.operations;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Roster;
import dev.perch.internal.engine.reader.Cursor;
import dev.perch.internal.engine.reader.Views;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the inbox for an operator, and tells someone how a long search is going. */
public record Events(Deployment deployment, Consumer<String> say) {
  public Events(Deployment deployment) {
    this(deployment, text -> {});
  }

  /** Here and below, an id is as {@link Ids} has it. */
  public Optional<EventView> find(String id) {
    return deployment.inbox().find(id).map(row -> view(row, true));
  }

  /** With what operators have done to it. */
  public EventView show(String id) {
    Row row = deployment.row(id);
    return EventView.of(
        row, deployment.ledger().entries().handlersOf(row), true, new Acts(deployment).on(id));
  }

  /**
   * An event's id as the inbox has it. Where no provider is named, it is that of the one that has
   * such an event, or the default provider's if that is among them.
   */
  public String locate(@Nullable String provider, String id) {
    if (provider != null) {
      return Ids.of(provider, id);
    }
    String usual = Ids.of(Ids.DEFAULT, id);
    List<String> found =
        deployment.providersEver().stream()
            .map(name -> Ids.of(name, id))
            .filter(each -> deployment.inbox().find(each).isPresent())
            .toList();
    if (found.size() > 1 && !found.contains(usual)) {
      throw new IllegalArgumentException(
          "Several providers have an event %s. Name one of them: %s."
              .formatted(id, found.stream().map(Ids::providerOf).collect(joining(", "))));
    }
    return found.size() == 1 ? found.get(0) : usual;
  }

  /**
   * Which rows a handler's figures count: those that are dead for it, or else those that it is
   * owed.
   */
  public Predicate<Row> countedFor(String handler, boolean dead) {
    Roster roster =
        Roster.read(deployment.ledgerTable())
            .filter(deployed -> deployed.names().contains(handler))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "No handler or destination is called '" + handler + "'."));
    return row ->
        roster.mayWant(handler, row)
            && (dead ? row.attempts().of(handler).isDead() : row.isOwedTo(handler));
  }

  /** The newest matches, newest first, that are older than a cursor if there is one. */
  public List<EventView> list(EventFilter filter, @Nullable Cursor after, int limit) {
    Instant end =
        Stream.of(filter.until(), after == null ? null : Instant.ofEpochMilli(after.time() + 1))
            .filter(Objects::nonNull)
            .reduce(Times::min)
            .orElse(null);
    // The newest are usually all in the last few minutes, which spares a scan.
    List<EventFilter> tries =
        Stream.of(Duration.ofMinutes(10), Duration.ofHours(3), Duration.ofDays(2))
            .map(
                back ->
                    Times.min(requireNonNullElse(end, Instant.MAX), deployment.now()).minus(back))
            .filter(
                from ->
                    filter.allows(Status.DONE)
                        && from.isAfter(requireNonNullElse(filter.since(), Instant.MIN)))
            .map(from -> filter.between(from, end))
            .takeWhile(narrower -> !search().needsScan(narrower))
            .collect(toCollection(ArrayList::new));
    tries.add(filter.between(filter.since(), end));

    NavigableSet<Cursor> newest = new TreeSet<>();
    for (int i = 0; i < tries.size() && newest.size() < limit; i++) {
      search()
          .forEach(
              tries.get(i),
              row -> {
                Cursor place = Cursor.of(row.receivedAt(), row.id());
                synchronized (newest) {
                  if ((after == null || place.compareTo(after) < 0)
                      && newest.add(place)
                      && newest.size() > limit) {
                    newest.pollFirst();
                  }
                }
              });
    }
    List<Row> rows =
        deployment
            .inbox()
            .findAll(newest.stream().map(Cursor::id).toList())
            .sorted(comparing((Row row) -> Cursor.of(row.receivedAt(), row.id())).reversed())
            .toList();
    return deployment.platform().machine().map(rows, row -> view(row, false));
  }

  /** Gives up on a dead or unreadable event, so that its alarm clears and it expires in time. */
  public EventView dismiss(String id) {
    Row row = deployment.row(id);
    if (!needsAPerson(row)) {
      throw new Refusal(
          "Event %s is %s. Only a dead or unreadable event can be dismissed."
              .formatted(Views.named(id), row.status().shown()));
    }
    Recording recording = new Recording(deployment, Act.Verb.DISMISSED, inWords(row));
    Row dismissed = dismiss(recording.deployment().inbox(), row, null);
    recording.finish();
    return view(dismissed, false);
  }

  /** Gives up on all that is dead for a handler, which need not be deployed. Returns how many. */
  public int dismissAll(String handler, @Nullable String provider) {
    List<String> ids =
        collect(
            new EventFilter(Set.copyOf(Status.ANY_DEAD), List.of(), null, null, null, provider),
            row ->
                Optional.of(row.id())
                    .filter(
                        id ->
                            row.attempts().own().containsKey(handler)
                                && row.attempts().of(handler).isDead()));
    if (ids.isEmpty()) {
      throw new Refusal("No event is dead for a handler called " + handler + ".");
    }
    Recording recording =
        new Recording(
            deployment, Act.Verb.DISMISSED, Views.count(ids.size(), "event") + " for " + handler);
    Inbox inbox = recording.deployment().inbox();
    inbox.findAll(ids).forEach(row -> dismiss(inbox, row, handler));
    recording.finish();
    return ids.size();
  }

  private Row dismiss(Inbox inbox, Row row, @Nullable String handler) {
    boolean erased =
        subjectOf(row)
            .filter(subject -> deployment.ledger().head(subject).state().erased())
            .isPresent();
    UnaryOperator<Row> dismiss =
        current -> {
          // It may have been redriven meanwhile.

          Row ended =
              needsAPerson(current) ? current.dismissed(handler, deployment.now()) : current;
          return erased && ended.status() == Status.DONE ? ended.erased(deployment.now()) : ended;
        };
    return inbox.update(row, dismiss).orElse(row);
  }

  private static boolean needsAPerson(Row row) {
    return Status.ANY_DEAD.contains(row.status()) || row.status() == Status.UNREADABLE;
  }

  private RowSearch search() {
    return new RowSearch(deployment, say);
  }

  private EventView view(Row row, boolean withBody) {
    return EventView.of(row, deployment.ledger().entries().handlersOf(row), withBody, null);
  }

  /** What some rows become, in no order. */
  <T> List<T> collect(EventFilter filter, Function<Row, Optional<T>> result) {
    Queue<T> results = new ConcurrentLinkedQueue<>();
    search().forEach(filter, row -> result.apply(row).ifPresent(results::add));
    return List.copyOf(results);
  }

  /** Tells an {@link Act}'s reader which event is meant, without its id. */
  static String inWords(Row row) {
    return "the event of " + row.provider() + " that arrived at " + row.receivedAt();
  }

  static Optional<Subject> subjectOf(Row row) {
    return Optional.ofNullable(row.place())
        .map(Row.Place::subject)
        .or(() -> row.event().map(ProviderEvent::subject));
  }
}

package dev.perch.internal.operations;

import static java.util.Comparator.comparing;

import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.handover.ForwardedJson;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.engine.reader.Views;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes events that still have their bodies, each on one line, as a destination would get it. */
public final class EventExport {
  private final Deployment deployment;
  private final Consumer<String> say;
  private final Consumer<String> sink;
  private long count;

  /** The sink is never called from two threads at once. */
  public EventExport(Deployment deployment, Consumer<String> say, Consumer<String> sink) {
    this.deployment = deployment;
    this.say = say;
    this.sink = sink;
  }

  public synchronized long count() {
    return count;
  }

  /** In no order. What is no event for handlers is left out, unless its status is asked for. */
  public void matching(EventFilter filter) {
    new RowSearch(deployment, say)
        .forEach(
            filter.withBatches(),
            found ->
                eventsIn(found)
                    .filter(filter::matches)
                    .filter(row -> isAnEvent(row) ? isBestOfItsTwins(row) : isAskedFor(row, filter))
                    .forEach(this::write));
  }

  /** Takes an id as the inbox has it. */
  public void event(String id) {
    Row row = deployment.row(id);
    if (row.body() == null) {
      throw new Refusal(
          "Event "
              + Views.named(id)
              + (row.isBatch()
                  ? " was a batch. Its events have ids of their own."
                  : " has been erased."));
    }
    eventsIn(row).forEach(this::write);
  }

  /**
   * Those of a subject that match, in the order of their arrival. A payment has the events of all
   * its objects, whichever of them is named.
   */
  public void subject(String id, EventFilter filter) {
    List<String> providers =
        filter.provider() == null
            ? List.copyOf(deployment.providersEver())
            : List.of(filter.provider());
    Set<String> subjects = new HashSet<>();
    List<Entry> entries = new ArrayList<>();
    for (String provider : providers) {
      String spelt = deployment.lookup().byId(provider, id).map(found -> found.id()).orElse(id);
      LedgerMessage whole = deployment.ledger().reader().whole(Ids.of(provider, spelt));
      subjects.add(whole.storedId());
      whole.heads().forEach(head -> subjects.add(head.subject().messageId()));
      entries.addAll(whole.timeline());
    }
    List<Row> rows = new ArrayList<>(uncounted(subjects));
    int gone = 0;
    for (Entry entry : entries) {
      List<Row> kept =
          deployment.inbox().findAll(entry.rowIds()).filter(row -> row.body() != null).toList();
      gone += kept.isEmpty() ? 1 : 0;
      rows.addAll(kept);
    }
    String kept =
        "Finished events are kept for "
            + deployment.settings().inboxRetention().toDays()
            + " days.";
    if (rows.isEmpty()) {
      throw new Refusal(
          gone == 0
              ? "There is no subject " + id + "."
              : "Every event of " + id + " has expired or been erased. " + kept);
    }
    if (gone > 0) {
      say.accept(
          "Left out: " + Views.count(gone, "event") + " that expired or had been erased. " + kept);
    }
    Set<String> seen = new HashSet<>();
    rows.stream()
        .filter(row -> seen.add(row.id()) && filter.matches(row) && isBestOfItsTwins(row))
        .sorted(comparing(Row::receivedAt).thenComparing(Row::id))
        .forEach(this::write);
  }

  /** The ledger does not lead to these. */
  private List<Row> uncounted(Set<String> subjects) {
    return new Events(deployment)
            .collect(
                EventFilter.of(Status.NEW, Status.UNREADABLE),
                row -> Optional.of(eventsIn(row).filter(each -> isAbout(each, subjects)).toList()))
            .stream()
            .flatMap(List::stream)
            .toList();
  }

  private static boolean isAbout(Row row, Set<String> subjects) {
    return row.event().filter(event -> subjects.contains(event.subject().messageId())).isPresent();
  }

  private void write(Row row) {
    List<Head> heads =
        Events.subjectOf(row)
            .map(deployment.ledger()::head)
            .map(deployment.ledger().payments()::objectsOf)
            .orElse(List.of());
    String line = ForwardedJson.exported(row, heads);
    synchronized (this) {
      sink.accept(line);
      count++;
    }
  }

  private static boolean isAnEvent(Row row) {
    Payload payload = row.read().orElse(null);
    return row.status() != Status.DEADLINE
        && row.status() != Status.TEST
        && (payload instanceof ProviderEvent || payload instanceof CostSnapshot);
  }

  private static boolean isAskedFor(Row row, EventFilter filter) {
    return row.body() != null
        && row.status() != Status.DONE
        && filter.statuses().contains(row.status());
  }

  /** A batch that waits for the worker stands for those of its members that have no row yet. */
  private Stream<Row> eventsIn(Row row) {
    return row.read().orElse(null) instanceof Payload.Batch batch && row.status().isOpen()
        ? row.members(deployment.providers().named(row.provider()), batch).stream()
            .filter(member -> deployment.inbox().find(member.id()).isEmpty())
        : Stream.of(row);
  }

  /** A webhook says more than its twin from Bird's API, which has no cost. */
  private boolean isBestOfItsTwins(Row row) {
    Entry entry =
        row.source() == Source.WEBHOOK ? null : deployment.ledger().entries().of(row).orElse(null);
    return entry == null
        || Stream.of(entry.webhookId(), entry.importedId(), entry.recoveredId())
            .filter(Objects::nonNull)
            .filter(id -> deployment.inbox().find(id).map(Row::body).isPresent())
            .findFirst()
            .map(row.id()::equals)
            .orElse(true);
  }
}

package dev.perch.internal.engine.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.reconciler.Report.Count;
import dev.perch.internal.engine.table.Damaged;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Repairs by a provider's list of events, each of which is as its webhook was.
 *
 * @param owedFrom handlers are owed what came after it, even if it is a backfill that finds it
 */
public record MissedEvents(Repairs repairs, Instant owedFrom) {
  /** Feeds in each that was never stored. */
  public void recover(List<JsonNode> listed) {
    recover(listed, true, stored -> {}, fed -> {});
  }

  /**
   * The same, and tells of each row that was there and each event that was not.
   *
   * @param areOverdue false for events so new that their webhooks may be on their way, which are no
   *     drift and are not counted as checked
   */
  public void recover(
      List<JsonNode> listed, boolean areOverdue, Consumer<Row> stored, Consumer<JsonNode> missing) {
    Run run = repairs.run();
    run.report().add(Count.EVENTS_CHECKED, areOverdue ? listed.size() : 0);
    Map<String, Row> rows = new LinkedHashMap<>();
    for (JsonNode event : listed) {
      Delivery body = Delivery.of(Json.write(event));
      Row row = repairs.row(Keys.bounded(run.provider().idOf(body)), body);
      rows.put(row.id(), row);
    }
    for (Row found : repairs.inbox().findReadable(List.copyOf(rows.keySet())).toList()) {
      rows.remove(found.id());
      repairs.secondLooks().settle(found.id());
      stored.accept(found);
    }
    Ledger ledger = run.platform().ledger();
    for (Row row : rows.values()) {
      if (!isCounted(row, ledger)) {
        missing.accept(requireNonNull(row.body()).delivery().json());
        feed(row, areOverdue);
      }
    }
    String name = run.provider().name();
    int checked = run.report().count(Count.EVENTS_CHECKED);
    int fed = run.report().count(Count.EVENTS_RECOVERED);
    run.say().accept("Comparing %s: %d events checked, %d missing".formatted(name, checked, fed));
  }

  /** Where the ledger cannot say, the event is kept, and the worker's alarm names it. */
  private static boolean isCounted(Row row, Ledger ledger) {
    try {
      return Damaged.orRead(() -> row.event().filter(ledger.entries()::hasCounted).isPresent());
    } catch (Damaged e) {
      return false;
    }
  }

  private void feed(Row row, boolean isOverdue) {
    Run run = repairs.run();
    run.pace().checkpoint();
    Optional<ProviderEvent> event = row.event();
    String subject = event.map(found -> found.subject().messageId()).orElse(row.id());
    String type = requireNonNullElse(row.type(), "an unreadable event");
    if (!Inbox.fits(requireNonNull(row.body()).bytes())) {
      repairs.make(row.id(), List.of(type + " is too large to store"), List.of(), false);
      return;
    }
    boolean isHistory =
        run.scope().task() == Scope.Task.BACKFILL
            && event
                .filter(found -> found.occurredAt().getEpochSecond() < owedFrom.getEpochSecond())
                .isPresent();
    run.report().add(Count.EVENTS_RECOVERED, 1);
    repairs.make(
        subject,
        isOverdue ? List.of("missing " + type) : List.of(),
        List.of(isHistory ? row.silent() : row),
        true);
  }
}

package dev.perch.internal.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.bird.BirdException;
import dev.perch.internal.bird.BirdHttp;
import dev.perch.internal.bird.ConsentLists;
import dev.perch.internal.bird.Pace;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.consent.ConsentList;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.consent.Statements;
import dev.perch.internal.people.ConsentChecks.Checked;
import dev.perch.internal.people.ConsentLedger;
import dev.perch.internal.reconciler.Report.Count;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One run's work on one of Bird's lists of suppressions or preferences. */
final class ConsentWalk {
  private final ConsentList list;
  private final ConsentLists bird;
  private final ConsentRepairer repairer;
  private final Runnable beforeLifting;
  private final Run run;
  private final Table table;
  private final Clock clock;
  private Checked checked;

  /** Takes a step that throws if this key may not be for this stack's workspace. */
  ConsentWalk(
      ConsentList list,
      Checked checked,
      ConsentLists bird,
      ConsentRepairer repairer,
      Runnable beforeLifting) {
    this.list = list;
    this.checked = checked;
    this.bird = bird;
    this.repairer = repairer;
    this.beforeLifting = beforeLifting;
    run = repairer.repairs().run();
    table = repairer.ledger().ledger();
    clock = repairer.repairs().clock();
  }

  ConsentList list() {
    return list;
  }

  Checked checked() {
    return checked;
  }

  WalkNotes begin() {
    return WalkNotes.begin(table, list, clock.instant(), run.scope().dryRun());
  }

  Optional<WalkNotes> unfinished() {
    return WalkNotes.unfinished(table, list, run.scope().dryRun());
  }

  /**
   * Compares the first page. Returns whether all of it was news, so that there may be more behind
   * it.
   */
  boolean lookAtNewest() {
    BirdHttp.Page page = bird.page(list, null);
    return compare(page.items()) == page.items().size() && page.next() != null;
  }

  /** Goes on with a walk, to its end or until a time. */
  void walk(WalkNotes notes, Instant until) {
    try {
      while (notes.endsFrom == null) {
        requireTime(until);
        readPage(notes);
      }
      repairer
          .ledger()
          .inForce(list, notes.endsFrom)
          .filter(where -> !notes.hasSeen(where.id()))
          .forEach(
              where -> {
                requireTime(until);
                notes.endsFrom = where.place();
                checkForEnd(where, notes.startedAt);
              });
    } catch (BirdException | Pace.OutOfTimeException | IllegalArgumentException e) {
      notes.save();
      throw e;
    }
    note(new Checked(false, checked.firstAt(), notes.startedAt, null));
    notes.drop();
  }

  void note(Checked changed) {
    if (!changed.equals(checked) && !run.scope().dryRun()) {
      changed.write(table, list);
    }
    checked = changed;
  }

  private void readPage(WalkNotes notes) {
    BirdHttp.Page page;
    try {
      page = bird.page(list, notes.page);
    } catch (BirdException e) {
      if (e.mayBeBadCursor()) {
        notes.drop();
      }
      throw e;
    }
    if (checked.firstAt() == null) {
      note(new Checked(false, notes.startedAt, null, null));
    }
    compare(page.items());
    notes.turn(
        page.items().stream()
            .filter(ConsentRepairer::isInForce)
            .flatMap(row -> Statements.idOf(row).stream())
            .toList(),
        page.next());
    run.say()
        .accept(
            "Comparing "
                + list.noun()
                + ": "
                + run.report().count(Count.CONSENT_CHECKED)
                + " records checked");
  }

  private int compare(List<JsonNode> rows) {
    // The clock's own millisecond belongs to history.
    Instant firstAt = checked.firstAt();
    Instant importBefore =
        checked.completeAt() == null && firstAt != null ? firstAt.plusMillis(1) : Instant.MIN;
    return repairer.compare(
        list, rows.stream().filter(ConsentRepairer::isInForce).toList(), importBefore);
  }

  /**
   * Reads a record by its id, unless it has changed since a time. A list is no snapshot, and may
   * lag, so its silence is only a reason to ask.
   */
  void checkForEnd(ConsentLedger.Located where, Instant since) {
    ConsentRecord known;
    try {
      known = repairer.ledger().get(where).orElse(null);
    } catch (RuntimeException damaged) {
      repairer.noteDamaged(where.id(), damaged);
      return;
    }
    if (known == null || !known.isInForce() || known.latest().at().isAfter(since)) {
      return;
    }
    beforeLifting.run();
    JsonNode record = bird.record(list, where.id()).orElse(null);
    if (record != null && ConsentRepairer.isInForce(record)) {
      compare(List.of(record));
    } else if (record != null) {
      repairer.end(where, known, Json.time(record, "ended_at").orElse(clock.instant()));
    } else if (list.forgetsWhatEnds()) {
      repairer.end(where, known, clock.instant());
    } else {
      run.report()
          .noteOnce(
              "Bird does not know some of the "
                  + list.noun()
                  + " that it sent. They stay in force.");
    }
  }

  private void requireTime(Instant until) {
    if (clock.instant().isAfter(until)) {
      throw new Pace.OutOfTimeException();
    }
  }
}

package dev.perch.internal.reconciler;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.bird.BirdException;
import dev.perch.internal.bird.BirdHttp;
import dev.perch.internal.bird.Bookmark;
import dev.perch.internal.bird.Messages;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.compare.Coverage;
import dev.perch.internal.core.compare.MessageList;
import dev.perch.internal.reconciler.Progress.Cursor;
import dev.perch.internal.reconciler.Report.Count;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks Bird's message lists by creation time, a page at a time, and has each message checked. */
final class Compare {
  /** Bird's lists cannot be filtered by change, so each message is checked at these two ages. */
  static final Map<String, Duration> PASSES =
      Map.of("first", Duration.ofHours(1), "second", Duration.ofDays(3));

  /** An event is missed once Bird's fourth attempt, at 35 minutes give or take a fifth, is past. */
  static final Duration ON_ITS_WAY = Duration.ofMinutes(45);

  private record Pass(String name, MessageList list, Duration age) {}

  private final Run run;
  private final Messages messages;
  private final Repairer repairer;
  private final Backlog backlog;
  private final Coverage coverage;
  private final Duration retention;
  private final Clock clock;

  Compare(
      Run run,
      Messages messages,
      Repairer repairer,
      Backlog backlog,
      Coverage coverage,
      Duration retention,
      Clock clock) {
    this.run = run;
    this.messages = messages;
    this.repairer = repairer;
    this.backlog = backlog;
    this.coverage = coverage;
    this.retention = retention;
    this.clock = clock;
  }

  /** Goes on from the cursors. Nothing from before the start was ever due to be delivered. */
  void onwardFrom(Instant start) {
    Instant now = clock.instant();
    backlog.findStuck();
    Instant asOf = backlog.oldestUnseen(now).orElse(now);
    if (backlog.isBehind(asOf)) {
      backlog.noteBehind(asOf);
    }
    // Before the walk, which can use up the run.
    repairer.secondLook(asOf.minus(ON_ITS_WAY));
    Function<Pass, Cursor> cursor = pass -> cursorOf(pass, start);
    lists()
        .flatMap(
            list ->
                PASSES.entrySet().stream()
                    .map(p -> new Pass(list.word() + "/" + p.getKey(), list, p.getValue())))
        // The furthest behind goes first, so that a busy channel starves no other.
        .sorted(
            comparing((Pass pass) -> cursor.apply(pass).checkedTo().plus(pass.age()))
                .thenComparing(Pass::name))
        .toList()
        .forEach(
            pass ->
                run.step(
                    "The check of " + pass.list().word(),
                    () -> advance(pass, cursor.apply(pass), asOf)));
    repairer.reportDoubts();
  }

  /** Covers everything since a time, settled or not. */
  void since(Instant since) {
    Instant started = clock.instant();
    backlog.findStuck();
    // What the worker has not seen yet would look missed.
    Optional<Instant> unseen = backlog.awaitWorker(started);
    unseen.ifPresent(backlog::noteBehind);
    Instant horizon = unseen.map(time -> time.minus(ON_ITS_WAY)).orElse(Instant.MAX);
    lists()
        .forEach(
            list -> run.step("The check of " + list.word(), () -> checkAll(list, since, horizon)));
    if (!run.scope().isBackfill()) {
      repairer.secondLook(horizon);
    }
    repairer.reportDoubts();
  }

  private void checkAll(MessageList list, Instant since, Instant horizon) {
    Instant from = withinRetention(withinCoverage(list, since));
    Bookmark page = null;
    do {
      page = checkPage(list, messages.list(list, from, null, page), horizon);
    } while (page != null);
  }

  private Cursor cursorOf(Pass pass, Instant start) {
    Cursor stored = run.progress().cursors.getOrDefault(pass.name(), new Cursor(start, null, null));
    Instant from = withinCoverage(pass.list(), stored.checkedTo());
    return from.equals(stored.checkedTo()) ? stored : new Cursor(from, null, null);
  }

  private void advance(Pass pass, Cursor stored, Instant asOf) {
    Instant target = asOf.minus(pass.age());
    Cursor cursor = stored;
    while (cursor.page() != null || cursor.checkedTo().isBefore(target)) {
      Instant from =
          cursor.page() == null ? withinRetention(cursor.checkedTo()) : cursor.checkedTo();
      Instant end = requireNonNullElse(cursor.windowEnd(), target);
      BirdHttp.Page page;
      try {
        page = messages.list(pass.list(), from, end, cursor.page());
      } catch (BirdException e) {
        if (cursor.page() != null && e.mayBeBadCursor()) {
          // The window starts over next time.
          run.progress().cursors.put(pass.name(), new Cursor(from, null, null));
        }
        throw e;
      }
      Bookmark next = checkPage(pass.list(), page, asOf.minus(ON_ITS_WAY));
      cursor = next == null ? new Cursor(end, null, null) : new Cursor(from, end, next);
      run.progress().cursors.put(pass.name(), cursor);
      run.save().run();
    }
  }

  /** Returns where the next page is. */
  private @Nullable Bookmark checkPage(MessageList list, BirdHttp.Page page, Instant horizon) {
    page.items().forEach(record -> repairer.check(list.channel(), record, horizon));
    run.say()
        .accept(
            "Comparing "
                + list.word()
                + ": "
                + run.report().count(Count.MESSAGES_CHECKED)
                + " messages checked, "
                + run.report().count(Count.EVENTS_RECOVERED)
                + " events missing");
    return page.next();
  }

  private Stream<MessageList> lists() {
    return Stream.of(MessageList.values()).filter(list -> coverage.startOf(list).isPresent());
  }

  private Instant withinCoverage(MessageList list, Instant time) {
    return Times.max(time, coverage.startOf(list).orElseThrow());
  }

  /** What the ledger has let expire must not be found missing. */
  private Instant withinRetention(Instant time) {
    return Times.max(time, clock.instant().minus(retention));
  }
}

package dev.perch.internal.core.handover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.DoNotRetryException;
import dev.perch.api.RetryLaterException;
import dev.perch.internal.core.handover.WorkerView.Mode;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.payment.Joined;
import dev.perch.internal.core.state.FirstEntries;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.providers.bird.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandoverTest {
  private static final Outcome FAILURE = Outcome.threw(new IllegalStateException("down"));

  private final Interleaving world = new Interleaving(1, "a", "b");
  private final Instant start = world.now;

  private Row row(String id) {
    return world.rows.get(id);
  }

  private void failing(String handler, Outcome outcome) {
    world.behaviour = run -> run.handler.equals(handler) ? outcome : Outcome.SUCCESS;
  }

  @Test
  void ready_statuses_go_by_phase_though_a_carriers_clock_is_behind() {
    world.rules = new Rules(Duration.ZERO, Duration.ZERO);
    world.bird = new Bird(Subscription.parse("sms.sent,sms.rejected"), "");
    world.modes.put("a", Mode.PAUSED);
    world.deliver("sms.rejected", 1).deliver("sms.sent", 2).drain();

    world.modes.clear();
    world.pass(Duration.ofMinutes(15));

    assertThat(world.got("a")).containsExactly("sms.sent", "sms.rejected");
  }

  @Test
  void a_hold_does_not_end_while_the_predecessor_may_be_in_the_backlog() {
    world.seenUpTo = time -> false;
    world.deliver("sms.sent", 1).pass(Duration.ofHours(1));
    assertThat(world.runs).isEmpty();
    assertThat(row("sms.sent@1").status()).isEqualTo(Status.HELD);
    assertThat(world.rowWrites).as("it asks less and less often").isBetween(15, 45);

    world.seenUpTo = time -> true;
    world.pass(Duration.ofMinutes(5));

    assertThat(world.last("a").event.missing()).containsExactly("sms.accepted");
  }

  @Test
  void a_hold_that_ends_also_ends_those_of_the_events_that_it_waits_for() {
    world.deliver("sms.delivered", 2).pass(Duration.ofMinutes(6));
    world.deliver("sms.sent", 1).pass(Duration.ofMinutes(1));

    assertThat(world.got("a")).containsExactly("sms.sent", "sms.delivered");
  }

  @Test
  void waits_double_until_retry_for_is_used_up_and_a_dead_predecessor_is_then_missing() {
    world.rules = new Rules(Duration.ZERO, Duration.ofSeconds(32));
    world.behaviour =
        run ->
            run.handler.equals("b") && run.rowId.contains("accepted") ? FAILURE : Outcome.SUCCESS;

    world.deliver("sms.accepted", 0).deliver("sms.sent", 1).pass(Duration.ofHours(1));

    assertThat(world.runsOf("b").stream().map(run -> Duration.between(start, run.at).toSeconds()))
        .containsExactly(0L, 4L, 8L, 16L, 32L, 32L);
    assertThat(world.last("b").event.missing()).containsExactly("sms.accepted");
    assertThat(world.last("a").event.missing()).isEmpty();
    assertThat(world.rows.values())
        .extracting(Row::status)
        .containsExactly(Status.DEAD, Status.DONE);
  }

  @Test
  void jitter_shortens_a_retry_by_up_to_a_quarter_and_a_rest_by_up_to_half() {
    Attempts old = Attempts.NONE.waiting(Duration.ofSeconds(80), false, start);

    assertThat(world.rules.after(old, FAILURE, 1, start).retryAt())
        .isEqualTo(start.plusSeconds(60));
    assertThat(world.rules.rested(old, 1, start).retryAt()).isEqualTo(start.plusSeconds(20));
    assertThat(world.rules.rested(old, 0, start).retryAt()).isEqualTo(start.plusSeconds(40));
    assertThat(world.rules.rested(Attempts.NONE, 0, start).retryAt())
        .isEqualTo(start.plusSeconds(20));
  }

  @Test
  void a_handler_can_ask_for_a_longer_wait_or_for_no_retry() {
    world.behaviour =
        run ->
            Outcome.threw(
                run.handler.equals("a")
                    ? new RetryLaterException("busy", Duration.ofDays(9))
                    : new DoNotRetryException("gone", new IOException("410")));

    world.deliver("sms.accepted", 0).drain();

    Row row = row("sms.accepted@0");
    assertThat(row.status()).isEqualTo(Status.PARTLY_DEAD);
    assertThat(row.dueAt()).isEqualTo(start.plus(Duration.ofHours(24)));
    assertThat(row.attempts().of("b").error())
        .contains("gone", "caused by java.io.IOException: 410", "HandoverTest");
    assertThat(row.dismissed(null, start).status()).isEqualTo(Status.WAITING);
    assertThat(row.dismissed("b", start).attempts().own().values())
        .extracting(Attempts::isOwed)
        .containsExactly(true, false);
  }

  @Test
  void a_rest_uses_up_retry_for_but_kills_only_what_has_been_tried() {
    world.rules = new Rules(Interleaving.HOLD, Duration.ofHours(1));
    world.modes.put("b", Mode.PAUSED);
    failing("a", FAILURE);
    world.deliver("sms.accepted", 0).deliver("sms.sent", 1).drain();
    world.modes.put("a", Mode.RESTING);

    world.pass(Duration.ofMinutes(59));
    assertThat(world.rows.values()).allMatch(row -> row.isOwedTo("a"));
    world.pass(Duration.ofHours(3));

    assertThat(world.runs).hasSize(1);
    assertThat(world.rows.values())
        .allMatch(row -> row.isOwedTo("b"))
        .extracting(row -> row.attempts().of("a").state())
        .containsExactly(Attempts.State.DEAD, Attempts.State.OWED);
  }

  @Test
  void a_probe_is_one_event_that_the_handler_wants() {
    world.handlers.put("a", type -> !type.equals("sms.accepted"));
    world.modes.put("a", Mode.PROBING);
    world.behaviour =
        run -> {
          world.modes.put("a", run.handler.equals("a") ? Mode.RESTING : world.modes.get("a"));
          return Outcome.SUCCESS;
        };

    world
        .deliver("sms.delivered", 2)
        .deliver("sms.sent", 1)
        .drain()
        .deliver("sms.accepted", 0)
        .drain();

    assertThat(world.got("a")).containsExactly("sms.sent");
  }

  @Test
  void an_event_is_done_without_a_paused_handler_that_does_not_want_it_and_order_is_kept() {
    world.handlers.put("b", type -> !type.equals("sms.sent"));
    world.modes.put("b", Mode.PAUSED);
    world
        .deliver("sms.accepted", 0)
        .drain()
        .deliver("sms.sent", 1)
        .drain()
        .deliver("sms.delivered", 2)
        .drain();
    assertThat(world.rows.values())
        .extracting(Row::status)
        .containsExactly(Status.WAITING, Status.DONE, Status.HELD);

    world.modes.clear();
    world.deliver("sms.delivered", 2).drain();

    assertThat(world.got("b")).containsExactly("sms.accepted", "sms.delivered");
  }

  @Test
  void a_stuck_handler_keeps_its_lease_to_the_end() {
    Row counted = world.deliver("sms.accepted", 0).rows.get("sms.accepted@0");
    Attempts stuck =
        world.rules.after(Attempts.NONE, Outcome.timedOut(Duration.ofSeconds(3), true), 0, start);
    Lease lease =
        new Lease(
            "gone", start.plus(Interleaving.LEASE), List.of(new Lease.Attempt(counted.id(), 1)));
    world.rows.put(counted.id(), counted.with(counted.attempts().with("b", stuck)));
    world.head =
        new Head(
            world.head.subject(),
            1,
            world.head.state(),
            Map.of(counted.id(), counted.event().orElseThrow().rank()),
            world.head.lines().with("b", Line.EMPTY.leased(lease)),
            Joined.NONE,
            FirstEntries.NONE,
            0);

    world.pass(Duration.ofMinutes(5));

    assertThat(world.last("a").at).isEqualTo(start);
    assertThat(world.last("b").at).isEqualTo(lease.until());
    assertThat(world.last("b").event.attempt()).isEqualTo(2);
    assertThat(stuck.error()).isEqualTo("timed out after 3 s, and ignored its interruption");
  }

  @Test
  void a_predecessor_whose_row_has_expired_still_counts() {
    world.deliver("sms.accepted", 0).drain().deliver("sms.sent", 1).drain();
    world.rows.clear();
    world.pass(Duration.ofDays(40));

    world.deliver("sms.delivered", 2).drain();

    assertThat(world.last("a").event.type()).isEqualTo("sms.delivered");
    assertThat(world.last("a").event.missing()).isEmpty();
  }

  @Test
  void a_crowd_of_opens_keeps_the_head_small_and_does_not_keep_out_the_delivery() {
    world.deliver("email.accepted", 0).drain();
    IntStream.range(10, 50).forEach(second -> world.deliver("email.opened", second));
    world.drain().deliver("email.delivered", 2).drain();
    assertThat(world.head.listed()).hasSize(17).containsKey("email.delivered@2");

    world.deliver("email.processed", 1).pass(Duration.ofSeconds(10));

    assertThat(world.got("a"))
        .hasSize(43)
        .startsWith("email.accepted", "email.processed", "email.delivered");
  }

  @Test
  void a_redrive_for_one_handler_leaves_the_other_alone_and_the_count_grows() {
    world.deliver("sms.accepted", 0).drain();
    world.rows.replaceAll((id, row) -> row.redriven(true, "b", start));

    world.deliver("sms.accepted", 0).drain();

    assertThat(world.runs)
        .extracting(run -> run.handler + run.event.attempt())
        .containsExactly("a1", "b1", "b2");
    assertThat(row("sms.accepted@0").mostAttempts()).isEqualTo(2);
  }

  @Test
  void what_is_owed_to_a_handler_that_is_no_longer_deployed_is_dead() {
    failing("b", FAILURE);
    world.deliver("sms.accepted", 0).drain();

    world.handlers.remove("b");
    world.pass(Duration.ofMinutes(1));

    assertThat(row("sms.accepted@0").status()).isEqualTo(Status.DEAD);
    assertThat(row("sms.accepted@0").attempts().of("b").error()).contains("no longer deployed");
  }

  @Test
  void a_paused_handlers_backlog_neither_grows_the_head_nor_holds_up_the_other() {
    world.rules = new Rules(Duration.ZERO, Duration.ZERO);
    world.modes.put("b", Mode.PAUSED);

    IntStream.range(10, 60).forEach(second -> world.deliver("email.opened", second).drain());

    assertThat(world.got("a")).hasSize(50);
    assertThat(world.head.listed())
        .hasSizeLessThan(18)
        .containsKeys("email.opened@10", "email.opened@25");
    world.modes.clear();
    assertThat(world.pass(Duration.ofMinutes(20)).got("b")).hasSize(50);
  }

  @Test
  void a_row_that_was_dead_for_all_is_done_once_those_that_want_it_are() {
    world.handlers.put("b", type -> false);
    world.deliver("sms.accepted", 0);
    world.rows.replaceAll(
        (id, row) ->
            row.with(PerHandler.all(Attempts.NONE.becoming(Attempts.State.DEAD)))
                .redriven(false, "a", start));

    world.drain();

    assertThat(row("sms.accepted@0").status()).isEqualTo(Status.DONE);
  }

  @Test
  void an_erased_persons_event_is_handed_over_and_not_kept() {
    world.deliver("preference.granted", 0).drain();
    world.head = world.head.with(world.head.state().erase());
    world.behaviour = run -> run.event.attempt() == 1 ? FAILURE : Outcome.SUCCESS;

    world.deliver("preference.revoked", 1).pass(Duration.ofMinutes(1));

    assertThat(world.got("a")).containsExactly("preference.granted", "preference.revoked");
    assertThat(world.rows.values())
        .allMatch(
            row ->
                row.body() == null
                    && row.attempts().values().allMatch(each -> each.error() == null));
  }

  @Test
  void an_invocation_without_time_leaves_the_event_to_another() {
    Row row = world.deliver("sms.accepted", 0).rows.get("sms.accepted@0");

    assertThat(lastAction(row, Mode.OUT_OF_TIME, false))
        .isEqualTo(new Action.Idle(Set.of(row.id())));
    assertThat(lastAction(row, Mode.PAUSED, false)).isEqualTo(new Action.Idle(Set.of()));
  }

  @Test
  void a_patient_worker_waits_for_another_that_has_the_subject_and_writes_nothing() {
    world.rules = new Rules(Duration.ZERO, Duration.ZERO);
    world.behaviour = run -> null;
    world.deliver("email.opened", 1).drain().deliver("email.opened", 2);
    long version = world.head.version();

    assertThat(lastAction(row("email.opened@2"), Mode.READY, true)).isEqualTo(new Action.Linger());
    assertThat(world.head.version()).isEqualTo(version);
    assertThat(lastAction(row("email.opened@1"), Mode.READY, true)).isEqualTo(new Action.Linger());
    assertThat(lastAction(row("email.opened@2"), Mode.RESTING, true))
        .isInstanceOf(Action.Idle.class);
  }

  /** What one worker with one handler ends on, once it has made the writes that it is told to. */
  private Action lastAction(Row woken, Mode mode, boolean patient) {
    var handler = new WorkerView.HandlerView("a", type -> true, mode, null, null);
    var view =
        new WorkerView(
            "t",
            Instant.MAX,
            Set.of(woken.id()),
            Set.of(),
            List.of(handler),
            false,
            patient,
            time -> true,
            (row, wants) -> false,
            List::of,
            () -> 0);
    Map<String, Row> rows = new HashMap<>(world.rows);
    while (true) {
      Action action = Handover.next(world.rules, world.head, rows, view, start);
      if (action instanceof Action.SaveHead save) {
        world.head = save.head().nextVersion(0);
      } else if (action instanceof Action.SaveRow save) {
        rows.put(save.after().id(), save.after());
      } else {
        return action;
      }
    }
  }
}

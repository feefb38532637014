package dev.perch.internal.worker;

import static dev.perch.internal.rig.TestHandlers.handler;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.perch.api.RetryLaterException;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.rig.EngineRig;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.rig.Witness;
import dev.perch.internal.template.Deployed;
import dev.perch.worker.WorkerFunction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** P5 and P6, against the real servers. */
class HandingOverTest {
  private static final List<String> LIFECYCLE =
      List.of("sms.accepted", "sms.sent", "sms.delivered");

  @AutoClose private EngineRig rig;

  @Test
  void a_hold_whose_look_at_the_backlog_fails_ends_moments_later() throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    rig.deliver("m", "sms.sent");
    rig.drain();
    rig.clock.advance(Duration.ofMinutes(7).plusSeconds(1));
    rig.failCalls(Deployed.WORKER, call -> call.operation().equals("Query"));
    assertThat(rig.work("m/sms.sent").getBatchItemFailures()).isEmpty();
    assertThat(rig.witness.types("m")).isEmpty();

    rig.stopIntercepting();
    rig.clock.advance(Duration.ofSeconds(2));
    rig.drain();

    assertThat(rig.witness.types("m")).containsExactly("sms.sent");
  }

  @Test
  @Tag("races")
  void all_six_orders_sent_twice_and_raced_reach_the_handler_in_order_once_each()
      throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    List<String> orders = List.of("012", "021", "102", "120", "201", "210");
    AtomicBoolean sending = new AtomicBoolean(true);
    CompletableFuture<Void> racing =
        CompletableFuture.runAsync(
            () -> {
              while (sending.get()) {
                rig.functions.drain(4);
              }
            },
            work -> new Thread(work).start());
    for (String order : orders) {
      (order + order).chars().forEach(digit -> rig.deliver(order, LIFECYCLE.get(digit - '0')));
    }
    sending.set(false);
    racing.join();
    rig.functions.drain(4);

    assertThat(orders)
        .allSatisfy(
            order ->
                assertThat(rig.witness.handled(order))
                    .allMatch(run -> run.attempt() == 1 && !run.late() && run.missing().isEmpty())
                    .extracting(Witness.Handled::type)
                    .isEqualTo(LIFECYCLE));
  }

  @Test
  void with_accepted_missing_the_rest_go_in_order_when_the_hold_ends_and_accepted_is_then_late()
      throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    rig.deliver("m", "sms.delivered");
    rig.drain();
    rig.clock.advance(Duration.ofMinutes(6));
    rig.deliver("m", "sms.sent");
    rig.drain();
    assertThat(rig.row("m/sms.delivered").status()).isEqualTo(Status.HELD);
    assertThat(rig.message("m").status()).contains("delivered");
    assertThat(rig.witness.handled("m")).isEmpty();

    rig.settle(Duration.ofMinutes(2));
    rig.deliver("m", "sms.accepted");
    rig.drain();

    assertThat(rig.witness.handled("m"))
        .extracting(
            Witness.Handled::type,
            Witness.Handled::missing,
            Witness.Handled::late,
            Witness.Handled::attempt)
        .containsExactly(
            tuple("sms.sent", List.of("sms.accepted"), false, 1),
            tuple("sms.delivered", List.of("sms.accepted"), false, 1),
            tuple("sms.accepted", List.of(), true, 1));
  }

  @Test
  void a_backlog_a_stopped_worker_and_repeated_wake_ups_use_up_no_attempts() throws IOException {
    rig = new EngineRig(WorkerFunction::new, "RetryFor=0");
    rig.deliver("m", "sms.delivered");
    rig.clock.advance(Duration.ofDays(3));
    for (int i = 0; i < 12; i++) {
      rig.deliver("m", "sms.delivered");
      rig.drain();
    }
    assertThat(rig.row("m/sms.delivered").status()).isEqualTo(Status.HELD);

    rig.deliver("m", "sms.sent", "sms.accepted");
    rig.drain();

    assertThat(rig.witness.handled("m"))
        .extracting(Witness.Handled::attempt)
        .containsExactly(1, 1, 1);
    assertThat(rig.logs).filteredOn(line -> line.contains("\"held\"")).hasSize(1);
    assertThat(rig.deadLetters()).isZero();
  }

  @ParameterizedTest(name = "with {0} other events unseen")
  @ValueSource(ints = {0, 40})
  void a_hold_does_not_run_out_while_the_predecessor_is_in_the_backlog(int others)
      throws IOException {
    rig = new EngineRig(WorkerFunction::new, "Hold=20s");
    rig.deliver("m", "sms.sent");
    rig.deliver("lone", "sms.sent");
    rig.drain();
    IntStream.range(0, others).forEach(n -> rig.deliver("other" + n, "sms.accepted"));
    rig.clock.advance(Duration.ofSeconds(1));
    rig.deliver("m", "sms.accepted");

    rig.clock.advance(Duration.ofHours(3));
    rig.work("m/sms.sent", "lone/sms.sent");

    assertThat(rig.witness.handled("m")).isEmpty();
    assertThat(rig.witness.handled("lone")).as("stuck rows stop no other subject").hasSize(1);
    rig.settle();
    assertThat(rig.witness.handled("m"))
        .allMatch(run -> run.missing().isEmpty() && !run.late())
        .extracting(Witness.Handled::type)
        .containsExactly("sms.accepted", "sms.sent");
    assertThat(rig.witness.handled("lone"))
        .extracting(Witness.Handled::missing)
        .containsExactly(List.of("sms.accepted"));
  }

  @Test
  void a_whatsapp_failure_that_comes_before_sending_waits_only_for_accepted() throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    rig.post(
        "a",
        Payloads.about("m", "whatsapp.failed").replace("undeliverable", "service_window_expired"));
    rig.deliver("m", "whatsapp.accepted");
    rig.deliver("sent", "whatsapp.accepted", "whatsapp.failed");

    rig.drain();

    assertThat(rig.witness.handled("m"))
        .extracting(Witness.Handled::type, Witness.Handled::missing)
        .containsExactly(
            tuple("whatsapp.accepted", List.of()), tuple("whatsapp.failed", List.of()));
    assertThat(rig.row("sent/whatsapp.failed").status()).isEqualTo(Status.HELD);
  }

  @Test
  void a_success_is_recorded_over_a_changed_row_while_the_ledger_is_down() throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    rig.witness.behave(
        event -> {
          Row row = rig.row("m/sms.accepted");
          rig.inbox.save(row, row.with(Status.WAITING, rig.clock.instant()));
          rig.failCalls(Deployed.WORKER, call -> call.mentions("LedgerTable"));
        });
    rig.deliver("m", "sms.accepted");
    rig.drain();
    rig.witness.behave(event -> {});
    rig.stopIntercepting();
    rig.settle();

    assertThat(rig.witness.types("m")).containsExactly("sms.accepted");
  }

  @Test
  void a_busy_subject_keeps_other_workers_out_and_costs_their_events_no_attempt()
      throws IOException {
    rig = new EngineRig(WorkerFunction::new, "RetryFor=0");
    String[] ids = IntStream.range(0, 15).mapToObj(i -> "r" + i).toArray(String[]::new);
    Stream.of(ids).forEach(id -> rig.post(id, Payloads.about("m", "whatsapp.reacted")));
    AtomicBoolean first = new AtomicBoolean(true);
    rig.witness.behave(
        event -> {
          if (first.getAndSet(false)) {
            assertThat(rig.work(ids).getBatchItemFailures()).isEmpty();
            assertThat(rig.witness.handled("m")).isEmpty();
          }
        });

    rig.work(ids[0]);
    rig.settle();

    assertThat(rig.witness.handled("m")).hasSize(15).allMatch(run -> run.attempt() == 1);
    assertThat(rig.deadLetters()).isZero();
  }

  @Test
  void an_event_does_not_wait_for_a_wake_up_that_is_stuck_in_the_backlog() throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    rig.deliver("m", "sms.accepted", "sms.sent", "sms.delivered");

    Stream.of("m/sms.sent", "m/sms.accepted", "m/sms.delivered").forEach(rig::work);

    assertThat(rig.witness.types("m")).isEqualTo(LIFECYCLE);
  }

  @Test
  void the_subjects_of_one_batch_run_side_by_side() throws IOException {
    rig = new EngineRig(WorkerFunction::new, "RetryFor=0");
    CyclicBarrier allTenAtOnce = new CyclicBarrier(10);
    rig.witness.behave(event -> allTenAtOnce.await());
    List<String> ids = IntStream.range(0, 10).mapToObj(i -> "m" + i).toList();
    ids.forEach(id -> rig.post(id, Payloads.about(id, "sms.accepted")));

    rig.work(ids.toArray(String[]::new));

    assertThat(ids).allSatisfy(id -> assertThat(rig.row(id).status()).isEqualTo(Status.DONE));
  }

  @Test
  void no_handler_starts_without_its_whole_time_out_left() throws IOException {
    rig = new EngineRig(WorkerFunction::new);
    rig.witness.behave(event -> rig.clock.advance(Duration.ofSeconds(110)));
    rig.deliver("m", "sms.accepted", "sms.sent");

    rig.work("m/sms.accepted", "m/sms.sent");
    assertThat(rig.witness.types("m")).containsExactly("sms.accepted");
    rig.drain();

    assertThat(rig.witness.handled("m"))
        .extracting(Witness.Handled::type, Witness.Handled::attempt)
        .containsExactly(tuple("sms.accepted", 1), tuple("sms.sent", 1));
  }

  @Test
  void two_handlers_with_one_name_are_refused_at_start_up() throws IOException {
    rig = new EngineRig(WorkerFunction::new);

    assertThatThrownBy(() -> rig.deployWith(handler("witness", event -> {})))
        .hasMessageContaining("needs a name of its own");
  }

  @Test
  void a_hold_that_is_longer_than_the_queues_delay_ends_on_time_with_no_sweep() {
    rig = new EngineRig(WorkerFunction::new, "Hold=20m");
    rig.deliver("m", "sms.sent");
    rig.drain();
    for (int seconds = 0; seconds <= 20 * 60 + 2; seconds += 2) {
      rig.clock.advance(Duration.ofSeconds(2));
      rig.drain();
    }

    assertThat(rig.witness.types("m")).containsExactly("sms.sent");
  }

  @Test
  void a_timer_that_comes_a_moment_early_is_set_again() {
    rig = new EngineRig(WorkerFunction::new, "Hold=1m");
    rig.deliver("m", "sms.sent");
    rig.intercept(Deployed.WORKER, call -> call.service().equals("sqs") ? null : call.send());
    rig.drain();
    rig.stopIntercepting();
    rig.clock.advance(Duration.ofSeconds(58));

    rig.work("m/sms.sent");
    rig.clock.advance(Duration.ofSeconds(4));
    rig.drain();

    assertThat(rig.witness.types("m")).containsExactly("sms.sent");
  }

  @Test
  void a_retry_gets_its_timer_though_a_faster_clock_dated_the_row_to_that_very_time() {
    rig = new EngineRig(WorkerFunction::new);
    Duration ahead = Duration.ofSeconds(5);
    rig.intercept(Deployed.RECEIVER, call -> call.service().equals("sqs") ? null : call.send());
    rig.deliver("m", "sms.accepted");
    rig.stopIntercepting();
    rig.inbox.update(
        rig.inbox.find("m/sms.accepted").orElseThrow(),
        row -> row.with(Status.NEW, row.dueAt().plus(ahead)));
    rig.witness.behave(
        event -> {
          if (event.attempt() == 1) {
            throw new RetryLaterException("busy", ahead);
          }
        });
    rig.work("m/sms.accepted");
    assertThat(rig.witness.types("m")).isEmpty();

    rig.clock.advance(ahead.plusSeconds(1));
    rig.drain();

    assertThat(rig.witness.types("m")).containsExactly("sms.accepted");
  }

  @Test
  void a_predecessor_whose_read_was_interrupted_still_keeps_a_hold_from_running_out() {
    rig = new EngineRig(WorkerFunction::new, "Hold=20s");
    rig.deliver("m", "sms.sent");
    rig.drain();
    rig.deliver("m", "sms.accepted");
    rig.clock.advance(Duration.ofMinutes(1));
    rig.intercept(
        Deployed.WORKER,
        call -> {
          if (call.mentions("m/sms.accepted")) {
            throw Machine.interrupted(new InterruptedException());
          }
          return call.send();
        });
    rig.work("m/sms.sent");
    var unused = Thread.interrupted();
    rig.stopIntercepting();

    rig.work("m/sms.sent");

    assertThat(rig.witness.handled("m")).isEmpty();
  }
}

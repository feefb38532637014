package dev.perch.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.EngineRig;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.rig.PortCall;
import dev.perch.internal.template.Deployed;
import dev.perch.worker.WorkerFunction;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** P3, for the entries that a head holds itself. */
class FirstEntriesTest {
  private static final String ACCEPTED = Payloads.about("m", "sms.accepted");

  @AutoClose private final EngineRig rig = new EngineRig(WorkerFunction::new);

  private long itemsOf(String messageId) {
    return rig.items("LedgerTable").stream()
        .filter(item -> item.text("pk").equals("m#" + messageId))
        .count();
  }

  private void open(String id, int second) {
    Instant time = rig.clock.instant().minusSeconds(100 - second);
    rig.post(id, Payloads.at(time, "m", "email.opened", ""));
  }

  private void rebuild(String id, String body) {
    rig.inbox.add(
        Row.arriving(Bird.USUAL, id, Source.RECONCILER, Delivery.of(body), rig.clock.instant()));
  }

  /** Runs something once, just before the worker's first write of a head. */
  private void beforeTheFirstHead(Runnable meanwhile) {
    AtomicBoolean done = new AtomicBoolean();
    rig.intercept(
        Deployed.WORKER,
        call -> {
          if (writesAHead(call) && !done.getAndSet(true)) {
            meanwhile.run();
          }
          return call.send();
        });
  }

  private static boolean writesAHead(PortCall call) {
    return call.operation().equals("PutItem") && call.attribute("sk").startsWith("head#");
  }

  @Test
  void a_short_message_is_one_item_with_its_whole_timeline() {
    for (String type : List.of("sms.accepted", "sms.sent", "sms.delivered")) {
      rig.deliver("m", type);
      rig.drain();
    }

    assertThat(itemsOf("m")).isEqualTo(1);
    assertThat(rig.message("m").timeline())
        .map(Entry::webhookId)
        .containsExactly("m/sms.accepted", "m/sms.sent", "m/sms.delivered");
    assertThat(rig.ledger.entries().handlersOf(rig.row("m/sms.sent")))
        .containsExactly(rig.witness.name());
  }

  @Test
  void later_entries_are_items_whether_they_come_alone_or_together() {
    for (int n = 0; n < 3; n++) {
      open("open" + n, n);
      rig.settle();
    }
    IntStream.range(3, 9).forEach(n -> open("open" + n, n));
    rig.settle();
    open("open9", 9);
    rig.settle();

    assertThat(itemsOf("m")).isEqualTo(1 + 5);
    assertThat(rig.message("m").timeline())
        .map(Entry::webhookId)
        .isEqualTo(IntStream.range(0, 10).mapToObj(n -> "open" + n).toList());
    assertThat(rig.witness.handled("m")).hasSize(10);
  }

  @Test
  void a_twin_joins_the_entry_that_the_head_holds_and_runs_no_handler() {
    rig.post("webhook", ACCEPTED);
    rig.drain();
    rebuild("twin", ACCEPTED);
    rig.work("twin");

    assertThat(rig.message("m").timeline())
        .singleElement()
        .extracting(Entry::rowIds, Entry::ownerId)
        .containsExactly(List.of("webhook", "twin"), "webhook");
    assertThat(rig.witness.handled("m")).hasSize(1);
  }

  @Test
  void a_twin_that_is_counted_while_its_event_is_presumed_new_is_the_only_one_handed_over() {
    rig.post("webhook", ACCEPTED);
    rebuild("twin", ACCEPTED);
    beforeTheFirstHead(() -> rig.work("twin"));

    rig.work("webhook");

    assertThat(rig.message("m").timeline()).map(Entry::ownerId).containsExactly("twin");
    assertThat(rig.witness.handled("m")).hasSize(1);
    assertThat(rig.row("webhook").status().isFinished()).isTrue();
  }

  @Test
  void an_entry_that_became_an_item_while_the_head_had_room_is_not_counted_again() {
    rig.post("accepted", ACCEPTED);
    rig.drain();
    String sent = Payloads.about("m", "sms.sent");
    rig.inbox.add(
        Row.arriving(Bird.USUAL, "silent", Source.IMPORT, Delivery.of(sent), rig.clock.instant())
            .silent());
    rig.work("silent");
    rig.post("webhook", sent);
    rig.drain();

    assertThat(rig.message("m").timeline())
        .map(Entry::rowIds)
        .containsExactly(List.of("accepted"), List.of("webhook", "silent"));
  }

  @Test
  void two_opens_of_one_second_in_one_batch_count_twice_under_two_keys() {
    open("one", 1);
    open("two", 1);
    rig.work("one", "two");
    rig.settle();

    assertThat(rig.message("m").timeline()).map(Entry::webhookId).containsOnly("one", "two");
    assertThat(List.of(rig.row("one").place().key(), rig.row("two").place().key()))
        .doesNotHaveDuplicates();
  }

  @Test
  void an_event_whose_entry_cannot_be_written_fails_alone() {
    for (int n = 0; n < 5; n++) {
      open("open" + n, n);
    }
    rig.settle();
    open("bad", 10);
    open("good", 11);
    rig.failCalls(
        Deployed.WORKER, call -> call.attribute("sk").startsWith("entry#") && call.mentions("bad"));

    assertThat(rig.work("bad", "good").getBatchItemFailures())
        .map(failure -> failure.getItemIdentifier())
        .containsExactly(EngineRig.wakeUps("bad", "good").getRecords().get(0).getMessageId());
    assertThat(rig.row("good").place()).isNotNull();
  }

  @Test
  void the_write_that_closes_a_new_head_leaves_it_a_state() {
    rig.inbox.add(
        Row.arriving(Bird.USUAL, "old", Source.IMPORT, Delivery.of(ACCEPTED), rig.clock.instant())
            .silent());
    rig.failCalls(Deployed.WORKER, call -> call.attribute("sk").startsWith("entry#"));

    rig.work("old");

    assertThat(rig.message("m").status()).contains("accepted");
  }

  @Test
  void a_forgotten_entry_is_gone_from_the_head_and_from_its_item() {
    rig.deliver("m", "sms.accepted", "sms.sent");
    rig.drain();
    rebuild("twin", ACCEPTED);
    rig.work("twin");

    rig.ledger.entries().forget(rig.message("m").timeline().get(0));

    assertThat(rig.message("m").timeline()).map(Entry::type).containsExactly("sms.sent");
  }
}

package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.DoNotRetryException;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a restore makes of all that came after its backup. */
class RestoringTest {
  private static final String TO = "+15550100002";
  private static final String INBOX = "InboxTable";
  private static final String LEDGER = "LedgerTable";

  @AutoClose private final Rig rig;
  private final Tables tables;

  RestoringTest() throws IOException {
    rig = new Rig();
    tables = new Tables(rig);
    rig.functions.sweep();
  }

  @Test
  void nothing_newer_is_overwritten_and_a_dry_run_or_a_second_run_changes_nothing() {
    rig.deliver("m", "sms.accepted", "sms.sent");
    rig.deliver("p", "preference.revoked");
    rig.deliver("gone", "sms.accepted");
    rig.drain();
    String[] restore = {
      "restore", "--inbox", tables.copy(INBOX), "--ledger", tables.copy(LEDGER), "--json"
    };
    rig.deliver("m", "sms.delivered");
    rig.post(
        "granted",
        Payloads.at(rig.clock.instant(), "p", "preference.revoked", "")
            .replace("revoked", "granted"));
    rig.drain();
    tables.delete(LEDGER, item -> item.text("pk").equals("m#gone"));
    String damaged = rig.everythingStored();

    assertThat(
            rig.succeeds(
                    Stream.concat(Stream.of(restore), Stream.of("--dry-run"))
                        .toArray(String[]::new))
                .json()
                .at("/counts/ledger_items_restored")
                .asInt())
        .isEqualTo(1);
    assertThat(rig.everythingStored()).isEqualTo(damaged);
    rig.succeeds(restore);
    rig.settle();

    assertThat(List.of(rig.message("m").status(), rig.message("gone").status()))
        .containsExactly(Optional.of("delivered"), Optional.of("accepted"));
    assertThat(rig.succeeds("consent", TO).out()).contains("granted");
    assertThat(rig.succeeds(restore).json().path("counts")).allMatch(count -> count.asInt() == 0);
    assertThat(rig.handled()).isEqualTo(6);
  }

  @ParameterizedTest
  @ValueSource(strings = {INBOX, LEDGER})
  void an_erasure_after_the_backup_stands_if_either_table_has_survived(String lost) {
    rig.deliver("m", "sms.accepted", "preference.revoked");
    rig.deliver("held", "sms.delivered");
    rig.drain();
    String copy = tables.copy(lost);
    rig.succeeds("erase", "--to", TO, "--yes");
    tables.empty(lost);

    rig.succeeds("restore", lost.equals(INBOX) ? "--inbox" : "--ledger", copy);
    rig.settle();

    assertThat(rig.everythingStored()).doesNotContain(TO);
    assertThat(rig.message("m").cost()).isPresent();
    assertThat(rig.succeeds("consent", TO).out()).contains("denied");
    assertThat(rig.witness.types("held")).isEmpty();
  }

  @Test
  void a_rebuilt_ledger_has_the_same_keys_runs_no_handler_and_carries_on_with_greater_versions() {
    BirdSimulator bird = rig.connectBird();
    List<String> ids = bird.traffic(12);
    bird.runFor(Duration.ofMinutes(11));
    rig.deliver("m", "sms.accepted", "sms.sent");
    rig.settle();
    rig.clock.advance(Duration.ofHours(2));
    rig.functions.check();
    rig.settle();
    int handled = rig.handled();
    tables.empty(LEDGER);

    rig.succeeds("rebuild");
    rig.succeeds("reconcile", "--since", "1d");
    rig.settle();

    rig.assertMatchesBird(ids);
    assertThat(rig.handled()).isEqualTo(handled);
    rig.deliver("m", "sms.delivered");
    rig.drain();
    assertThat(rig.witness.types("m")).containsExactly("sms.accepted", "sms.sent", "sms.delivered");
  }

  @Test
  void a_settled_days_totals_do_not_count_a_restored_message_twice() {
    rig.deliver(Duration.ofDays(1), "m", "sms.accepted", "");
    rig.drain();
    for (int i = 0; i < 2; i++) {
      rig.functions.sweep();
      rig.clock.advance(Duration.ofMinutes(6));
    }
    tables.delete(LEDGER, item -> item.text("pk").equals("m#m"));

    rig.succeeds("rebuild");

    assertThat(rig.succeeds("costs", "--json").json().at("/totals/0/amount").asText())
        .isEqualTo("0.00650");
  }

  @Test
  void a_wrong_table_or_another_stacks_key_is_refused_until_the_key_is_copied() throws IOException {
    try (Rig old = rig.neighbour()) {
      old.deliver("p", "preference.revoked");
      old.drain();
      String ledger = old.stack.settings().text(LEDGER);

      assertThat(rig.perch("restore", "--inbox", ledger).err()).contains("not a copy of the inbox");
      assertThat(rig.perch("restore", "--ledger", "nowhere").err())
          .contains("There is no table nowhere");
      assertThat(rig.perch("restore", "--ledger", rig.stack.settings().text(LEDGER)).err())
          .contains("stack's own");
      assertThat(rig.perch("restore", "--ledger", ledger).err())
          .contains("another key", old.stack.settings().text("PersonKeyArn"));

      rig.deployment
          .platform()
          .secret("PersonKeyArn")
          .write(old.deployment.platform().secret("PersonKeyArn").read());
      rig.succeeds("restore", "--ledger", ledger);
      assertThat(rig.succeeds("consent", TO).out()).contains("denied");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {INBOX, LEDGER})
  void the_erasure_of_one_body_is_neither_undone_nor_widened(String lost) {
    rig.post("first", Payloads.about("m", "sms.accepted"));
    rig.post("second", Payloads.about("m", "sms.sent"));
    rig.drain();
    String copy = tables.copy(lost);
    rig.succeeds("erase", "--event", "first", "--yes");
    tables.empty(lost);
    String flag = lost.equals(INBOX) ? "--inbox" : "--ledger";

    rig.succeeds("restore", flag, copy, "--dry-run");
    rig.succeeds("restore", flag, copy);
    rig.succeeds("rebuild");

    assertThat(rig.row("first").body()).isNull();
    assertThat(rig.row("second").body()).isNotNull();
  }

  @Test
  void after_a_rebuild_the_checks_go_on_covering_the_messages_from_before_it() {
    BirdSimulator bird = rig.connectBird();
    String id = bird.sms(TO);
    bird.runFor(Duration.ofHours(2));
    rig.settle();
    tables.empty(LEDGER);
    rig.functions.sweep();

    rig.succeeds("rebuild");
    bird.chargeSilently(id, "0.07770");
    rig.clock.advance(Duration.ofDays(3));
    rig.functions.check();
    rig.settle();

    rig.assertMatchesBird(List.of(id));
  }

  @Test
  void an_opt_out_that_was_recorded_and_not_yet_counted_when_the_inbox_was_lost_reaches_handlers() {
    BirdSimulator bird = rig.connectBird();
    rig.functions.check();
    String copy = tables.copy(INBOX);
    rig.clock.advance(Duration.ofMinutes(1));
    String stop = bird.optOuts().prefer("sms", TO, null, "revoked", false);
    bird.deliverDue();
    rig.failCalls(
        Deployed.WORKER, call -> call.mentions("head#") && call.operation().equals("PutItem"));
    rig.drain();
    rig.stopIntercepting();
    tables.empty(INBOX);

    rig.succeeds("restore", "--inbox", copy);
    rig.succeeds("recover", "--since", "1d", "--wait", "0");
    rig.settle();

    assertThat(rig.witness.types(stop)).containsExactly("preference.revoked");
  }

  @Test
  void a_handlers_alarms_rise_again_after_a_rebuild_with_no_new_worker() {
    rig.deliver("before", "sms.accepted");
    rig.drain();
    new Tables(rig).empty("LedgerTable");
    rig.succeeds("rebuild");
    rig.witness.behave(
        event -> {
          throw new DoNotRetryException("refused");
        });
    rig.deliver("after", "sms.accepted");
    rig.drain();

    rig.functions.sweep();

    assertThat(rig.metric("HandlerDead")).endsWith(1);
  }
}

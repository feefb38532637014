package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.client.PerchClient;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A stack that was connected before the old one's person key was copied in. */
class ReplacementStackTest {
  @AutoClose private final Rig old;
  @AutoClose private final Rig rig;

  ReplacementStackTest() throws IOException {
    old = new Rig();
    rig = old.neighbour();
    revoke(old, "+15550100001");
    old.drain();
    rig.functions.sweep();
  }

  private static void revoke(Rig stack, String number) {
    stack.deliver(
        Duration.ZERO,
        "p" + number.substring(1),
        "preference.revoked",
        "'handle':'" + number + "'");
  }

  private void copyKey() {
    rig.deployment
        .platform()
        .secret("PersonKeyArn")
        .write(old.deployment.platform().secret("PersonKeyArn").read());
  }

  private Ran restore() {
    return rig.perch("restore", "--ledger", old.stack.settings().text("LedgerTable"));
  }

  private String decision(String number) {
    return rig.succeeds("consent", number, "--json").json().path("decision").asText();
  }

  @Test
  void warm_workers_and_clients_lose_no_opt_out_before_during_or_after_the_change() {
    PerchClient client = rig.client();
    revoke(rig, "+15550100002");
    rig.drain();
    assertThat(client.consent("+15550100002").decision()).isEqualTo("denied");
    // As for a record that a walk imported, there is no body to count again.
    new Tables(rig).empty("InboxTable");
    copyKey();
    revoke(rig, "+15550100003");
    rig.drain();

    assertThat(restore().code()).isZero();
    revoke(rig, "+15550100004");
    rig.drain();

    assertThat(List.of("+15550100001", "+15550100002", "+15550100003", "+15550100004"))
        .allSatisfy(
            number ->
                assertThat(List.of(decision(number), client.consent(number).decision()))
                    .as(number)
                    .containsOnly("denied"));
    assertThat(
            rig.deployment
                .ledgerTable()
                .scan()
                .filter(item -> item.text("sk").startsWith("record#")))
        .hasSize(4);
  }

  @Test
  void an_opt_out_that_is_being_written_during_the_restore_is_written_again() {
    revoke(rig, "+15550100002");
    copyKeyJustBeforeTheWorkersWrite();

    rig.drain();

    assertThat(decision("+15550100002")).isEqualTo("denied");
  }

  private void copyKeyJustBeforeTheWorkersWrite() {
    AtomicBoolean done = new AtomicBoolean();
    rig.intercept(
        Deployed.WORKER,
        call -> {
          if (call.operation().equals("PutItem")
              && call.attribute("sk").startsWith("record#")
              && !done.getAndSet(true)) {
            copyKey();
            assertThat(restore().code()).isZero();
          }
          return call.send();
        });
  }

  @Test
  void an_erasure_under_the_discarded_key_is_reported() {
    revoke(rig, "+15550100002");
    rig.drain();
    rig.succeeds("erase", "--to", "+15550100002", "--yes");
    copyKey();

    Ran ran = restore();

    assertThat(ran.code()).isEqualTo(1);
    assertThat(ran.out()).contains("erase them again");
  }
}

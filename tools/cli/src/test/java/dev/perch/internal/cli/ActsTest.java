package dev.perch.internal.cli;

import static dev.perch.internal.rig.TestHandlers.failIf;
import static dev.perch.internal.rig.TestHandlers.handler;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.core.Keys;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.Settings;
import dev.perch.internal.engine.ledger.Kind;
import dev.perch.internal.operations.Act;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.Events;
import dev.perch.internal.operations.WorkerSwitch;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.rig.Tap;
import dev.perch.internal.template.Endpoints;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The record of who acted. */
class ActsTest {
  private static final String ME = System.getProperty("user.name");
  private static final String TO = "+15550100002";

  @AutoClose private final Rig rig = new Rig("RetryFor=0");
  @TempDir Path directory;

  ActsTest() throws IOException {
    rig.deployWith(handler("crm", event -> failIf(event.messageId().equals("dead"))));
    rig.deliver("dead", "sms.accepted");
    rig.deliver("fine", "sms.accepted");
    rig.drain();
  }

  private void run(String command) {
    rig.clock.advance(Duration.ofSeconds(1));
    rig.succeeds(command.split(" "));
    rig.drain();
  }

  private List<String> listed(String... options) {
    String[] args =
        Stream.concat(Stream.of("acts", "--json"), Stream.of(options)).toArray(String[]::new);
    return rig.succeeds(args)
        .json()
        .valueStream()
        .map(act -> act.path("did").asText() + " " + act.path("what").asText())
        .toList();
  }

  private String history() throws IOException {
    return Files.writeString(directory.resolve("history"), Payloads.about("old", "sms.sent"))
        .toString();
  }

  @Test
  void every_act_is_listed_with_who_did_it_and_when() throws IOException {
    String event = "the event of bird that arrived at 2026-11-03T10:00:00Z";
    for (String command :
        List.of(
            "pause",
            "resume",
            "pause --handler crm",
            "resume --handler crm",
            "redrive --status dead",
            "events dismiss --handler crm --yes",
            "import " + history(),
            "restore --inbox " + new Tables(rig).copy("InboxTable"),
            "rebuild",
            "erase --yes --to " + TO)) {
      run(command);
    }

    assertThat(listed())
        .containsExactly(
            "erased a person, in 3 events",
            "rebuilt the ledger",
            "restored the inbox",
            "imported 1 event",
            "dismissed 1 event for crm",
            "redrove " + event,
            "resumed the handler crm",
            "paused the handler crm",
            "resumed the worker",
            "paused the worker");
    assertThat(listed("--since", "2026-11-03T10:00:09Z")).hasSize(2);
    assertThat(listed("--limit", "3")).hasSize(3);
    assertThat(rig.succeeds("acts").out())
        .containsPattern("2026-11-03 10:00:01.000Z +" + ME + " +paused the worker\\R");
    assertThat(rig.everythingStored()).doesNotContain(TO.substring(1));
  }

  @Test
  void an_event_shows_the_acts_that_changed_it_and_no_others() {
    run("redrive --status dead");
    run("events dismiss dead/sms.accepted --yes");
    assertThat(rig.event("fine/sms.accepted").acts()).isEmpty();
    run("erase --yes --to " + TO);

    JsonNode shown = rig.succeeds("events", "show", "dead/sms.accepted", "--json").json();
    assertThat(shown.path("acts").findValuesAsText("did"))
        .containsExactly("redrove", "dismissed", "erased");
    assertThat(shown.path("acts").findValuesAsText("who")).containsOnly(ME);
    assertThat(rig.succeeds("events", "show", "fine/sms.accepted").out())
        .contains(ME, "erased a person")
        .doesNotContain("redrove");
  }

  @Test
  void a_dry_run_or_a_refused_command_leaves_no_record() throws IOException {
    for (String command :
        List.of(
            "redrive --status dead --dry-run",
            "import --dry-run " + history(),
            "rebuild --dry-run",
            "erase --dry-run --to " + TO)) {
      run(command);
    }
    assertThat(rig.perch("events", "dismiss", "fine/sms.accepted", "--yes").code()).isOne();

    assertThat(listed()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pause",
        "pause --handler crm",
        "redrive --status dead",
        "erase --yes --subject fine"
      })
  void what_cannot_be_recorded_is_not_done(String command) {
    String before = rig.everythingStored();
    rig.commandTap =
        Optional.of(
            Tap.failing(ServiceException.Kind.REFUSED, call -> call.mentions("perch#acts")));

    assertThat(rig.perch(command.split(" ")).code()).isOne();

    assertThat(rig.everythingStored()).isEqualTo(before);
    assertThat(new WorkerSwitch(rig.deployment).isPaused()).isFalse();
  }

  @Test
  void not_even_a_hash_stays_of_an_id_that_is_an_erased_address() {
    String id = "to:" + TO;
    rig.post(id, Payloads.about("dead", "sms.sent"));
    rig.settle();
    run("events dismiss --yes " + id);
    assertThat(rig.everythingStored()).contains(Keys.hash(id));

    run("erase --yes --to " + TO);

    assertThat(rig.everythingStored()).doesNotContain(Keys.hash(id), TO.substring(1));
    assertThat(listed()).hasSize(2);
  }

  @Test
  void a_restore_brings_the_record_back_and_it_expires_with_the_ledger() {
    run("events dismiss dead/sms.accepted --yes");
    long expiry = rig.clock.instant().plus(Duration.ofDays(400)).getEpochSecond();
    assertThat(rig.items("LedgerTable"))
        .filteredOn(Kind.ACTS::has)
        .map(item -> item.number(Item.EXPIRES_AT))
        .containsExactly(expiry, expiry);
    Tables tables = new Tables(rig);
    String copy = tables.copy("LedgerTable");
    tables.empty("LedgerTable");

    run("restore --ledger " + copy);

    assertThat(listed()).hasSize(2);
    assertThat(rig.event("dead/sms.accepted").acts()).map(Act::did).containsExactly("dismissed");
  }

  @Test
  void on_aws_it_is_the_callers_identity_without_the_domain_of_their_address() {
    String role = "arn:aws:sts::123456789012:assumed-role/OnCall/ana";
    HttpServer sts =
        Loopback.serve(
            exchange ->
                Loopback.respond(
                    exchange,
                    200,
                    "text/xml",
                    "<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>"
                        + role
                        + "@example.com</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>"));
    try {
      Map<String, String> values = new HashMap<>(rig.stack.template().parameters());
      values.putAll(rig.stack.template().outputs());
      values.put("PersonKeyArn", "arn:aws:secretsmanager:us-east-1:123456789012:secret:key");
      URI url = Loopback.url(sts);
      Platform deployed =
          new Platform(
              Settings.ofStack(values),
              rig.platform.services(),
              rig.machine,
              rig.clock,
              time -> {},
              line -> {});

      var unused =
          new Events(Deployment.of(deployed, new Endpoints(url, url, url, url).aws()))
              .dismiss("dead/sms.accepted");
    } finally {
      sts.stop(0);
    }

    assertThat(rig.event("dead/sms.accepted").acts()).map(Act::who).containsExactly(role);
  }
}

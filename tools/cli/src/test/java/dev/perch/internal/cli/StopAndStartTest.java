package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.perch.api.Event;
import dev.perch.api.client.PerchClient;
import dev.perch.internal.console.ConsoleServer;
import dev.perch.internal.console.view.Links;
import dev.perch.internal.engine.reader.ReadApi;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.rig.Witness;
import dev.perch.internal.simulator.OptOuts;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** One person's opt-outs, as they come and go: what is answered meanwhile, and where a CRM ends. */
class StopAndStartTest extends Incidents {
  private static final String SHOP = OptOuts.SENDERS.get(0);
  private static final String ENDED = "perch.suppression_ended";

  private final OptOuts optOuts = bird.optOuts();
  private final AtomicBoolean subscribed = new AtomicBoolean(true);

  StopAndStartTest() throws IOException {
    rig.witness.behave(this::applyToCrm);
  }

  private void applyToCrm(Event event) {
    if (!event.late() && !event.type().startsWith("sms.")) {
      subscribed.set(event.type().matches(ENDED + "|preference.(granted|deleted)"));
    }
  }

  private String stop() {
    return optOuts.suppress("sms", TO, SHOP, "keyword_stop");
  }

  private String decision() {
    return rig.succeeds("consent", TO, "--json").json().path("decision").asText();
  }

  private long readsOf(String id) {
    return bird.requests().stream().filter(request -> request.contains(id)).count();
  }

  @Test
  void the_end_of_a_first_stop_is_late_after_a_second() {
    String first = stop();
    after(Duration.ofMinutes(1));
    optOuts.remove(first);
    bird.runFor(Duration.ofMinutes(1));
    String second = stop();

    after(hours(25));

    assertThat(rig.witness.handled(first))
        .extracting(Witness.Handled::type, Witness.Handled::late)
        .containsExactly(tuple("sms_suppression.created", false), tuple(ENDED, true));
    assertThat(subscribed).isFalse();

    optOuts.remove(second);
    after(hours(25));

    assertThat(subscribed).isTrue();
  }

  @Test
  void a_stop_waits_for_an_opt_in_that_is_with_the_handler() {
    rig.witness.behave(
        event -> {
          if (event.type().equals("preference.granted")) {
            rig.deliver("stop", "sms_suppression.created");
            rig.work("stop/sms_suppression.created");
          }
          applyToCrm(event);
        });
    rig.post(
        "grant",
        Payloads.at(rig.clock.instant(), "p", "preference.revoked", "'channel':'sms'")
            .replace("revoked", "granted"));

    rig.settle();

    assertThat(rig.handled()).isEqualTo(2);
    assertThat(subscribed).isFalse();
  }

  @Test
  void a_stop_counts_everywhere_before_the_worker_has_seen_it() throws Exception {
    optOuts.prefer("sms", TO, null, "granted", false);
    after(Duration.ofMinutes(1));
    assertThat(decision()).isEqualTo("granted");
    PerchClient client = rig.client();
    rig.front.servePages(new ConsoleServer(rig.deployment, "--local=/data"));

    String stop = stop();
    bird.runFor(Duration.ofMinutes(1));

    assertThat(rig.witness.types(stop)).isEmpty();
    assertThat(decision()).isEqualTo("denied");
    assertThat(client.consent(TO).decision()).isEqualTo("denied");
    assertThat(client.consent(TO, "sms", null, OptOuts.SENDERS.get(1)).decision())
        .isEqualTo("granted");
    assertThat(
            ReadApi.of(rig.deployment.platform())
                .answer("GET", "/api/consent", "address=%2B" + TO.substring(1))
                .body())
        .contains("denied", stop);
    assertThat(
            Rig.HTTP
                .send(
                    HttpRequest.newBuilder(rig.front.url().resolve(Links.search(TO))).build(),
                    HttpResponse.BodyHandlers.ofString())
                .body())
        .contains(stop);

    rig.settle();
    bird.deliverNow(bird.facts(stop).get(0));

    assertThat(decision()).isEqualTo("denied");
    assertThat(rig.everythingStored()).doesNotContain("perch#unseen");
  }

  @Test
  void a_stop_that_the_ledger_refuses_is_acknowledged_and_counts_from_the_next_sweep() {
    rig.failCalls(
        Deployed.RECEIVER,
        call -> call.operation().equals("PutItem") && call.mentions("LedgerTable"));
    rig.deliver(Duration.ZERO, "s", "sms_suppression.created", "'destination':'" + TO + "'");
    assertThat(decision()).isEqualTo("no_record");
    rig.clock.advance(Duration.ofMinutes(1));

    rig.functions.sweep();

    assertThat(decision()).isEqualTo("denied");
  }

  @Test
  void the_check_after_a_start_lifts_the_block_and_a_later_one_reads_nothing() {
    String stop = stop();
    String others = optOuts.suppress("sms", "+15550100078", SHOP, "keyword_stop");
    after(Duration.ofMinutes(1));
    bird.inboundSms(TO, "START");
    bird.inboundSms("+15550100078", "Why no more texts?");
    bird.inboundSms("+15550100079", "Hello");
    after(Duration.ofSeconds(20));
    assertThat(decision()).as("before Bird has acted").isEqualTo("denied");
    optOuts.remove(stop);

    after(Duration.ofMinutes(15));

    assertThat(decision()).isEqualTo("no_record");
    assertThat(rig.witness.types(stop)).endsWith(ENDED);
    assertThat(rig.witness.types(others)).doesNotContain(ENDED);
    long reads = readsOf(others);
    after(Duration.ofMinutes(15));
    assertThat(readsOf(others)).isEqualTo(reads).isPositive();
  }

  @Test
  void a_start_that_overtook_its_stop_or_met_a_failing_api_is_still_checked() {
    after(Duration.ofMinutes(1));
    bird.drop(fact -> fact.type().equals("sms_suppression.created"));
    String stop = stop();
    bird.inboundSms(TO, "START");
    optOuts.remove(stop);
    after(Duration.ofMinutes(5));
    bird.deliverNow(bird.facts(stop).get(0));
    rig.settle();
    bird.refuse(500, path -> path.contains(stop));
    after(Duration.ofMinutes(15));
    assertThat(decision()).isEqualTo("denied");

    bird.refuse(0, path -> false);
    after(Duration.ofMinutes(15));

    assertThat(decision()).isEqualTo("no_record");
  }
}

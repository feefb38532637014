package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.stripe.net.Webhook;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.Witness;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Stripe's webhooks, and the commands that set them up. */
class StripeReceivingTest {
  @AutoClose private Rig rig;
  private StripeSimulator stripe;

  private void deploy(String yaml, String... parameters) throws IOException {
    rig = new Rig(Config.parse(yaml), parameters);
    stripe = rig.connectStripe();
  }

  private void deploy() throws IOException {
    deploy("providers: {stripe: {preset: stripe}}");
  }

  private void deliver() {
    rig.clock.advance(Duration.ofMinutes(1));
    stripe.deliverDue();
    rig.drain();
  }

  private JsonNode view(String id) {
    return rig.succeeds("subject", id, "--provider", "stripe", "--json").json();
  }

  @Test
  void a_payment_that_arrives_backwards_and_twice_has_its_exact_money() throws IOException {
    deploy();
    String id =
        stripe
            .payment(5000, "jpy", "o-1")
            .fails()
            .after(1)
            .succeeds()
            .after(1)
            .isRefunded(1200)
            .after(1)
            .isRefunded(300)
            .after(1)
            .hasItsRefundFail(false)
            .id();
    rig.clock.advance(Duration.ofMinutes(1));
    List<Fact> facts = new ArrayList<>(stripe.story(id));
    Collections.reverse(facts);

    for (Fact fact : facts) {
      assertThat(stripe.deliverNow(fact)).isTrue();
      assertThat(stripe.deliverNow(fact)).as("its duplicate").isTrue();
      rig.drain();
    }

    assertThat(
            Stream.of("status", "reference", "currency", "amount_received", "amount_refunded")
                .map(view(id)::path)
                .map(JsonNode::toString))
        .containsExactly("\"succeeded\"", "\"o-1\"", "\"jpy\"", "5000", "1200");
    assertThat(rig.succeeds("message", "--reference", "o-1").out())
        .contains("5000 JPY", "1200 JPY");
    assertThat(rig.witness.types(id))
        .containsExactly(
            "payment_intent.created", "payment_intent.payment_failed", "payment_intent.succeeded");
    assertThat(stripe.forge(3)).containsExactly(401, 401, 401);
    assertThat(rig.deployment.inbox().scan()).hasSameSizeAs(facts);
  }

  @Test
  void stripes_sdk_verifies_a_forwarded_event_and_forward_url_gets_none() throws Exception {
    Map<String, String> signatures = new ConcurrentHashMap<>();
    List<String> paths = new CopyOnWriteArrayList<>();
    HttpServer downstream =
        Loopback.serve(
            exchange -> {
              paths.add(exchange.getRequestURI().getPath());
              signatures.put(
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                  exchange.getRequestHeaders().getFirst("Stripe-Signature"));
              exchange.sendResponseHeaders(204, -1);
            });
    deploy(
        """
        providers: {stripe: {preset: stripe}}
        destinations:
          billing: {url: "HERE/billing", providers: [stripe], types: [payment_intent.succeeded]}
          crm: {url: "HERE/crm", providers: [bird]}
        """
            .replace("HERE", Loopback.url(downstream).toString()),
        "ForwardUrl=" + Loopback.url(downstream) + "/old");
    String id = stripe.payment(1999, "usd", "o-1").succeeds().id();
    deliver();
    downstream.stop(0);

    assertThat(paths).containsExactly("/billing");
    String body = signatures.keySet().iterator().next();
    String secret = rig.deployment.platform().secret("DestinationBillingSecretArn").read();
    assertThat(Webhook.constructEvent(body, signatures.get(body), secret, 300, rig.clock).getId())
        .isEqualTo(stripe.facts(id).get(1).webhookId());
    assertThat(
            Stream.of("provider", "type", "subject")
                .map(Json.parse(body).orElseThrow().path("perch")::path)
                .map(JsonNode::asText))
        .containsExactly("stripe", "payment_intent.succeeded", id);
  }

  @Test
  void a_test_event_at_a_live_stack_reaches_no_handler_and_no_total() throws IOException {
    deploy();

    String id =
        rig.succeeds("send", "payment_intent.succeeded", "--provider", "stripe", "--json")
            .json()
            .path("id")
            .asText();
    rig.settle();

    assertThat(rig.event("stripe::" + id).status()).isEqualTo("test");
    assertThat(rig.witness.types("pi_3Sample000000001")).isEmpty();
    assertThat(rig.message("stripe::pi_3Sample000000001").heads()).isEmpty();
    rig.functions.sweep();
    assertThat(rig.metric("UnreadableEvents")).containsOnly(0);
  }

  @Test
  void a_live_event_in_test_mode_raises_an_alarm_and_is_redriven_once_the_mode_is_mended()
      throws IOException {
    rig = new Rig(Config.parse("providers: {stripe: {preset: stripe, mode: test}}"));
    rig.connect("stripe", "whsec_1");
    stripe = rig.stripe = new StripeSimulator(rig.clock, 1);
    stripe.register(rig.routeOf("stripe"), "whsec_1", null);
    String id = stripe.payment(1, "usd", "o").id();
    deliver();

    assertThat(rig.witness.types(id)).isEmpty();
    rig.functions.sweep();
    assertThat(rig.metric("UnreadableEvents")).containsExactly(1);
    assertThat(rig.event("stripe::" + stripe.facts(id).get(0).webhookId()).lastError())
        .contains("live event");
    rig.close();

    rig = rig.redeployed(Config.parse("providers: {stripe: {preset: stripe, mode: live}}"));
    rig.succeeds("redrive", stripe.facts(id).get(0).webhookId());
    rig.drain();
    assertThat(rig.witness.types(id)).containsExactly("payment_intent.created");
  }

  @Test
  void connect_is_harmless_twice_mends_the_endpoint_and_warns_of_another_api_version()
      throws IOException {
    deploy("providers: {stripe: {preset: stripe, types: [refund.*]}}");
    ObjectNode endpoint = stripe.endpoints().values().iterator().next();
    assertThat(Json.texts(endpoint, "enabled_events"))
        .containsExactly("refund.created", "refund.failed", "refund.updated");
    endpoint.put("status", "disabled").put("api_version", "2020-08-27");
    stripe.payment(1, "usd", "o");

    assertThat(rig.perch("status").out()).contains("stripe: Its endpoint is disabled");
    Ran again = rig.succeeds("connect", "--provider", "stripe");

    assertThat(again.out())
        .contains("sends API version 2020-08-27")
        .doesNotContain("whsec_", stripe.apiKey());
    assertThat(stripe.endpoints().values()).containsExactly(endpoint);
    assertThat(endpoint.path("status").asText()).isEqualTo("enabled");
  }

  @Test
  void a_key_that_stripe_refuses_does_not_replace_one_that_works() throws IOException {
    deploy();
    rig.operator.environment.put("STRIPE_API_KEY", "rk_test_wrong");

    assertThat(rig.perch("connect", "--provider", "stripe").err())
        .contains("401")
        .doesNotContain("rk_test_wrong");
    assertThat(rig.functions.check()).isTrue();
  }

  @Test
  void a_rotation_replaces_the_endpoint_and_loses_none_of_the_old_ones_retries()
      throws IOException {
    deploy();
    String old = stripe.endpoints().keySet().iterator().next();
    String before = stripe.payment(1, "usd", "o").id();
    stripe.drop(fact -> fact.messageId().equals(before));
    rig.clock.advance(Duration.ofMinutes(1));

    rig.succeeds("rotate-secret", "--provider", "stripe");
    String after = stripe.payment(1, "usd", "o").id();
    deliver();
    rig.clock.advance(Duration.ofMinutes(15));
    rig.functions.check();
    rig.drain();

    assertThat(stripe.endpoints()).hasSize(1).doesNotContainKey(old);
    assertThat(Stream.of(before, after).flatMap(id -> rig.witness.handled(id).stream()))
        .map(Witness.Handled::source)
        .containsExactly("reconciler", "webhook");

    rig.succeeds("disconnect", "--provider", "stripe", "--yes");
    assertThat(stripe.endpoints()).isEmpty();
    assertThat(rig.perch("status").out()).contains("stripe has no signing secret");
  }

  @Test
  void erasing_a_payment_takes_its_charges_with_it_and_keeps_its_money() throws IOException {
    deploy();
    String id = stripe.payment(900, "usd", "o-1").succeeds().after(200).isRefunded(100).id();
    deliver();

    rig.succeeds("erase", "--provider", "stripe", "--subject", id, "--yes");
    rig.clock.advance(Duration.ofMinutes(5));
    deliver();
    rig.succeeds("reconcile", "--since", "1h");

    assertThat(
            rig.deployment
                .inbox()
                .scan()
                .filter(row -> row.body() != null)
                .map(row -> row.body().delivery().text()))
        .noneMatch(body -> body.contains("payer@example.com") || body.contains("o-1"));
    assertThat(view(id).path("amount_refunded").asLong()).isEqualTo(100);
    assertThat(rig.perch("message", "--reference", "o-1").out()).contains("No message matches");
  }

  @Test
  void a_team_that_does_not_use_bird_hears_nothing_of_it() throws IOException {
    deploy();
    rig.deployment.signingSecret(Bird.USUAL).write("");
    rig.clock.advance(Duration.ofHours(4));

    assertThat(rig.functions.check()).isTrue();
    rig.functions.sweep();

    assertThat(rig.succeeds("status").out()).contains("Nothing needs you");
    assertThat(rig.metric("EndpointProblems")).containsOnly(0);
    assertThat(rig.metric("CheckAge")).last().isEqualTo(0);
  }
}

package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.perch.api.Handler;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.template.Deployed;
import dev.perch.internal.template.Loopback;
import dev.perch.internal.worker.forward.Forwarders;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The HTTP destinations of {@code perch.yaml}. */
class DestinationsTest {
  private record Request(String path, Headers headers, String body) {
    String type() {
      return Json.text(Json.parse(body).orElseThrow(), "type").orElseThrow();
    }
  }

  private final String secretName = "crm/" + UUID.randomUUID();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final HttpServer downstream =
      Loopback.serve(
          exchange -> {
            requests.add(
                new Request(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            exchange.sendResponseHeaders(204, -1);
          });

  @AutoClose private Rig rig;

  @AfterEach
  void stop() {
    downstream.stop(0);
  }

  private void deploy(String destinations, String... parameters) throws IOException {
    String text =
        destinations
            .replace("HERE", Loopback.url(downstream).toString())
            .replace("TOKEN", secretName);
    rig = new Rig(Config.parse("destinations:\n" + text.indent(2)), parameters);
  }

  private List<Request> at(String path) {
    return requests.stream().filter(request -> request.path().equals(path)).toList();
  }

  private Secret storeSecret(String value) {
    Secret secret = rig.platform.services().secret(secretName);
    secret.write(value);
    return secret;
  }

  @Test
  void each_destination_gets_the_types_that_it_wants_in_order() throws IOException {
    deploy(
        """
        crm: {url: HERE/crm, types: [sms.received, "*_suppression.created"]}
        outcomes: {url: HERE/outcomes, types: [sms.accepted, sms.delivered], providers: bird}
        everything: {url: HERE/everything}
        """);
    rig.deliver("m", "sms.delivered", "sms.sent", "sms.accepted");
    rig.settle();
    rig.deliver("n", "sms.received", "sms_suppression.created", "email_suppression.created");
    rig.settle();

    assertThat(at("/crm"))
        .map(Request::type)
        .containsExactlyInAnyOrder(
            "sms.received", "sms_suppression.created", "email_suppression.created");
    assertThat(at("/outcomes")).map(Request::type).containsExactly("sms.accepted", "sms.delivered");
    assertThat(at("/everything")).hasSize(6);
    assertThat(rig.row("m/sms.sent").status()).isEqualTo(Status.DONE);
  }

  @Test
  void each_destination_signs_the_same_json_with_the_secret_in_its_own_output() throws Exception {
    deploy(
        "crm: {url: HERE/DestinationCrmSecretArn}\nBilling-EU: {url: HERE/DestinationBillingEuSecretArn}",
        "ForwardUrl=" + Loopback.url(downstream) + "/ForwardSecretArn");
    rig.deliver("m", "sms.accepted");
    rig.drain();

    assertThat(requests).hasSize(3).map(Request::body).containsOnly(requests.get(0).body());
    assertThat(requests)
        .map(request -> request.headers().getFirst("webhook-signature"))
        .doesNotHaveDuplicates();
    for (Request request : requests) {
      Headers headers = request.headers();
      assertThat(headers.getFirst("webhook-signature"))
          .isEqualTo(
              new Webhook(rig.deployment.platform().secret(request.path().substring(1)).read())
                  .sign(
                      headers.getFirst("webhook-id"),
                      Long.parseLong(headers.getFirst("webhook-timestamp")),
                      request.body()));
    }
  }

  @Test
  void a_url_reaches_its_server_as_it_was_written() throws IOException {
    deploy("crm:\n  url: HERE/it's/é?a=$1&b=!Sub:%2F,*");
    rig.deliver("m", "sms.accepted");
    rig.drain();

    assertThat(requests).map(Request::path).containsExactly("/it's/%C3%A9?a=$1&b=!Sub:%2F,*");
  }

  @Test
  void a_destinations_time_out_is_its_handlers() throws IOException {
    deploy(
        "slow: {url: HERE, timeout: 1m}\nbus: {eventBus: default, timeout: 2s}\nusual: {url: HERE}");

    assertThat(Forwarders.of(rig.platformOf(Deployed.WORKER), rig.aws))
        .map(Handler::timeout)
        .containsExactly(
            Optional.of(Duration.ofMinutes(1)),
            Optional.of(Duration.ofSeconds(2)),
            Optional.empty());
  }

  @Test
  void a_header_follows_its_secret_outlasts_an_outage_and_goes_to_no_other_destination()
      throws IOException {
    deploy(
        "crm: {url: HERE/crm, headers: {Authorization: {secret: TOKEN}}}\nother: {url: HERE/other}");
    Secret secret = storeSecret("Bearer one\n");
    rig.deliver("first", "sms.accepted");
    rig.drain();
    secret.write("Bearer two");
    rig.deliver("cached", "sms.accepted");
    rig.drain();
    rig.clock.advance(Duration.ofMinutes(1));
    rig.deliver("rotated", "sms.accepted");
    rig.drain();
    rig.clock.advance(Duration.ofMinutes(1));
    rig.failCalls(Deployed.WORKER, call -> call.service().equals("secretsmanager"));
    rig.deliver("outage", "sms.accepted");
    rig.drain();

    assertThat(at("/crm"))
        .map(request -> request.headers().getFirst("Authorization"))
        .containsExactly("Bearer one", "Bearer one", "Bearer two", "Bearer two");
    assertThat(at("/other")).hasSize(4).noneMatch(r -> r.headers().containsKey("Authorization"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "' '|does not exist or is empty",
        "hunter2|is not a JSON object with the key apiKey",
        "{\"other\": \"hunter2\"}|is not a JSON object with the key apiKey",
        "{\"apiKey\": \"hunter2\\r\\nX-More: 1\"}|is not one line of ASCII"
      })
  void nothing_is_sent_until_a_headers_secret_is_usable(String value, String cause)
      throws IOException {
    deploy("crm: {url: HERE, headers: {X-Api-Key: {secret: TOKEN, key: apiKey}}}");
    Secret secret = storeSecret(value);
    rig.deliver("m", "sms.accepted");
    rig.drain();
    assertThat(requests).isEmpty();
    assertThat(rig.perch("events", "show", "m/sms.accepted", "--json").out() + rig.logs)
        .contains(secretName, cause)
        .doesNotContain("hunter");

    secret.write("{\"apiKey\": \"k1\"}");
    rig.settle();

    assertThat(requests).map(r -> r.headers().getFirst("X-Api-Key")).containsExactly("k1");
    assertThat(rig.row("m/sms.accepted").status()).isEqualTo(Status.DONE);
  }
}

package dev.perch.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.cli.Ran;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.worker.Worker;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.template.Loopback;
import dev.perch.internal.worker.forward.Forwarders;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

class ForwardingTest {
  private static final String ODD_DATA =
      Payloads.with(
          Payloads.about("m", "sms.accepted"),
          "metadata",
          "{ \"big\": 123456789012345678901234567890.10, \"e\": 1E+400, \"t\": \"Çağrı 🎉 \\u00e9\\/\" }");

  private record Request(String path, Map<String, List<String>> headers, String body) {}

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile HttpHandler answer = exchange -> exchange.sendResponseHeaders(204, -1);

  private final HttpServer downstream =
      Loopback.serve(
          exchange -> {
            Map<String, List<String>> headers = new HashMap<>();
            exchange
                .getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            requests.add(
                new Request(
                    exchange.getRequestURI().getPath(),
                    headers,
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            answer.handle(exchange);
          });

  @AutoClose private ServerRig rig;

  @AfterEach
  void stop() {
    downstream.stop(0);
  }

  private String forwardUrl() {
    return "ForwardUrl=" + Loopback.url(downstream) + "/bird";
  }

  private JsonNode shown() {
    return rig.perch("events", "show", "a", "--json").json();
  }

  private String lastError() {
    return Json.text(shown(), "last_error").orElseThrow();
  }

  private static String queue(String name) throws IOException {
    Map<QueueAttributeName, String> attributes =
        name.endsWith(".fifo") ? Map.of(QueueAttributeName.FIFO_QUEUE, "true") : Map.of();
    return Servers.shared()
        .endpoints()
        .aws()
        .sqs()
        .createQueue(create -> create.queueName(name).attributes(attributes))
        .queueUrl();
  }

  private static String arnOf(String queueUrl) {
    return "ForwardQueueArn=arn:aws:sqs:us-east-1:000000000000:" + queueUrl.replaceFirst(".*/", "");
  }

  private List<Message> receive(String queueUrl) {
    return rig.local
        .endpoints()
        .aws()
        .sqs()
        .receiveMessage(
            receive ->
                receive
                    .queueUrl(queueUrl)
                    .maxNumberOfMessages(10)
                    .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
        .messages();
  }

  @Test
  void a_bodys_own_perch_member_is_kept_under_another_name() throws IOException {
    rig = new ServerRig(forwardUrl());
    rig.post("a", Payloads.about("m", "sms.accepted").replaceFirst("\\{", "{\"perch\":1.50,"));
    rig.drain();

    assertThat(requests.get(0).body())
        .containsOnlyOnce("\"perch\":")
        .contains("\"perch_original\":1.50");
  }

  @Test
  void the_official_library_verifies_birds_own_envelope_with_one_more_member() throws Exception {
    rig = new ServerRig(forwardUrl());
    // The library checks the timestamp against the system clock.
    Platform worker = rig.platformOf(LocalStack.WORKER);
    rig.post("a", ODD_DATA + "\n");
    new Worker(
            worker,
            Forwarders.of(rig.aws.inRealTime(worker.settings(), line -> {}), rig.aws),
            () -> {})
        .work(Set.of("a"), Duration.ofMinutes(2));

    Request request = requests.get(0);
    new Webhook(rig.deployment.platform().secret("ForwardSecretArn").read())
        .verify(request.body(), HttpHeaders.of(request.headers(), (a, b) -> true));
    String key = rig.message("m").timeline().get(0).key();
    assertThat(request.headers().get("webhook-id")).containsExactly(key);
    assertThat(request.body())
        .isEqualTo(
            ODD_DATA.substring(0, ODD_DATA.length() - 1)
                + """
                ,"perch":{"key":"%s","source":"webhook","attempt":1,"late":false,"missing":[],"state":{"version":1,\
                "status":"accepted","cost":{"amount":"0.00650","currency_code":"USD","transaction_amount":"0.00650",\
                "passthrough_amount":null},"reference":null},"provider":"bird","type":"sms.accepted","subject":"m",\
                "webhook_id":"a"}}"""
                    .formatted(key));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7200|2026-11-03T12:00:00Z",
        "Tue, 03 Nov 2026 11:30:00 GMT|2026-11-03T11:30:00Z",
        "999999999|2026-11-04T10:00:00Z"
      })
  void retry_after_is_respected_up_to_the_retry_window(String header, Instant due)
      throws IOException {
    rig = new ServerRig(forwardUrl());
    answer =
        exchange -> {
          exchange.getResponseHeaders().set("Retry-After", header);
          exchange.sendResponseHeaders(requests.size() == 1 ? 429 : 200, -1);
        };
    rig.post("a", ODD_DATA);
    rig.drain();
    assertThat(rig.row("a").dueAt()).isEqualTo(due);
    rig.clock.advanceTo(due.minusSeconds(1));
    rig.work("a");
    assertThat(requests).hasSize(1);

    rig.settle();

    assertThat(requests).hasSize(2);
    assertThat(rig.row("a").status()).isEqualTo(Status.DONE);
  }

  @Test
  void a_redirect_is_a_failure_and_is_not_followed() throws IOException {
    rig = new ServerRig(forwardUrl());
    answer =
        exchange -> {
          exchange.getResponseHeaders().set("Location", "/elsewhere");
          exchange.sendResponseHeaders(307, -1);
        };
    rig.post("a", ODD_DATA);
    rig.drain();

    assertThat(requests).extracting(Request::path).containsExactly("/bird");
    assertThat(lastError()).contains("forward-http", "answered 307");
  }

  @Test
  void an_answer_that_never_comes_times_out_without_halting_the_worker() throws IOException {
    rig = new ServerRig(forwardUrl(), "HandlerTimeout=1s");
    CompletableFuture<Void> over = new CompletableFuture<>();
    answer = exchange -> over.join();
    rig.post("a", ODD_DATA);
    rig.drain();
    over.complete(null);

    assertThat(lastError()).contains("timed out after 1 s");
    assertThat(rig.halts).isZero();
  }

  @Test
  @Tag("large-bodies")
  void the_largest_body_with_a_character_that_sqs_forbids_reaches_every_forwarder()
      throws IOException {
    String queue = queue("forwarded-" + UUID.randomUUID());
    rig = new ServerRig(forwardUrl(), arnOf(queue));
    String body = Payloads.ofSize("m", "a\uFFFFb", 400_000);
    rig.post("a", body);
    rig.drain();

    assertThat(Ran.finishedHandlers(shown()))
        .containsExactlyInAnyOrder("forward-http", "forward-sqs", "witness");
    Function<String, String> data = json -> Json.write(Json.parse(json).orElseThrow().path("data"));
    assertThat(List.of(requests.get(0).body(), receive(queue).get(0).body()))
        .allMatch(json -> data.apply(json).equals(data.apply(body)));
  }

  @Test
  void a_fifo_queue_gets_each_subjects_events_as_one_group_in_order() throws IOException {
    String queue = queue("forwarded-" + UUID.randomUUID() + ".fifo");
    rig = new ServerRig(arnOf(queue));
    rig.deliver("m", "email.delivered", "email.processed", "email.accepted");
    rig.drain();

    assertThat(receive(queue))
        .allMatch(
            message ->
                message
                    .attributes()
                    .get(MessageSystemAttributeName.MESSAGE_GROUP_ID)
                    .equals("m/er_01m3test000000000000000001"))
        .extracting(
            message -> Json.text(Json.parse(message.body()).orElseThrow(), "type").orElseThrow())
        .containsExactly("email.accepted", "email.processed", "email.delivered");
  }
}

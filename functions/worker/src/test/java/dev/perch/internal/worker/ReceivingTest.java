package dev.perch.internal.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.core.signature.StandardWebhooks;
import dev.perch.internal.receiver.Gateway;
import dev.perch.internal.rig.EngineRig;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.template.Deployed;
import dev.perch.internal.template.GatewayEvent;
import dev.perch.worker.WorkerFunction;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** P1 and P2: what the receiver answers, and what it stores. */
class ReceivingTest {
  private static final String ACCEPTED = Payloads.about("m", "sms.accepted");

  @AutoClose private final EngineRig rig;

  ReceivingTest() throws IOException {
    rig = new EngineRig(WorkerFunction::new);
  }

  private Map<String, String> signed(String id, byte[] body, String secret) {
    return new HashMap<>(
        StandardWebhooks.SCHEME.sign(
            id, rig.clock.instant(), body, List.of(SigningSecret.parse(secret))));
  }

  private String answer(Gateway gateway, String event) {
    JsonNode response = Json.parse(gateway.answer(event)).orElseThrow();
    return (Json.count(response, "statusCode") + " " + Json.text(response, "body").orElse(""))
        .strip();
  }

  private Gateway gateway() {
    return new Gateway(rig.platformOf(Deployed.RECEIVER));
  }

  @Test
  void a_forgery_gets_a_reason_and_nothing_is_stored() {
    byte[] body = ACCEPTED.getBytes(UTF_8);
    Map<String, String> stale = signed("a", body, EngineRig.SECRET);
    rig.clock.advance(Duration.ofSeconds(301));
    Gateway gateway = gateway();

    assertThat(answer(gateway, GatewayEvent.of("bird", Map.of(), body)))
        .isEqualTo("401 {\"error\":\"missing_header\"}");
    assertThat(answer(gateway, GatewayEvent.of("bird", stale, body)))
        .contains("401", "stale_timestamp");
    assertThat(
            answer(
                gateway,
                GatewayEvent.of(
                    "bird", signed("a", body, SigningSecret.generate().reveal()), body)))
        .contains("401", "wrong_signature");
    assertThat(
            answer(
                gateway,
                GatewayEvent.of(
                    "bird", signed("a", body, EngineRig.SECRET), (ACCEPTED + " ").getBytes(UTF_8))))
        .contains("401");
    assertThat(rig.inbox.scan()).isEmpty();
  }

  @Test
  void both_payload_formats_are_read_with_headers_in_any_case_and_joined_signatures() {
    assertThat(Locale.getDefault().getLanguage()).isEqualTo("tr");
    String body = Payloads.about("m", "sms.received").replace("Thanks", "Çağrı 🎉");
    Map<String, String> good = signed("a", body.getBytes(UTF_8), EngineRig.SECRET);
    Map<String, List<String>> repeated =
        Map.of(
            "WEBHOOK-ID", List.of("a"),
            "Webhook-Timestamp", List.of(good.get("webhook-timestamp")),
            "Webhook-Signature", List.of(good.get("webhook-signature"), "v1,AAAA"));
    Gateway gateway = gateway();

    assertThat(
            answer(
                gateway,
                Json.write(
                    Map.of(
                        "headers",
                        Map.of("Webhook-Signature", "v1,AAAA"),
                        "multiValueHeaders",
                        repeated,
                        "body",
                        body))))
        .isEqualTo("204");
    good.put("webhook-signature", "v1,AAAA," + good.get("webhook-signature"));
    assertThat(
            answer(
                gateway,
                Json.write(
                    Map.of(
                        "version",
                        "2.0",
                        "headers",
                        good,
                        "body",
                        body,
                        "isBase64Encoded",
                        false))))
        .isEqualTo("204");
    assertThat(rig.row("a").body().delivery().text()).isEqualTo(body);
  }

  @Test
  void a_base64_body_is_verified_and_stored_as_its_bytes() {
    byte[] body =
        Payloads.about("m", "sms.received").replace("Thanks", "café").getBytes(ISO_8859_1);

    assertThat(
            answer(gateway(), GatewayEvent.of("bird", signed("a", body, EngineRig.SECRET), body)))
        .isEqualTo("204");
    rig.drain();

    assertThat(rig.row("a").body().bytes()).isEqualTo(body).contains((byte) 0xE9);
    assertThat(rig.row("a").status()).isEqualTo(Status.DONE);
  }

  @ParameterizedTest
  @CsvSource({
    "application/json,401",
    "Application/JSON; charset=latin1,401",
    "text/plain,401",
    "application/octet-stream,204"
  })
  void a_body_that_is_not_utf_8_survives_the_gateway_only_under_a_binary_content_type(
      String type, String status) {
    byte[] body = "\"café\"".getBytes(ISO_8859_1);
    Map<String, String> headers = signed("a", body, EngineRig.SECRET);
    headers.put("content-type", type);

    assertThat(answer(gateway(), GatewayEvent.of("bird", headers, body))).startsWith(status);
  }

  @Test
  void pings_unknown_types_and_unreadable_bodies_are_all_acknowledged() {
    Map<String, String> bodies =
        Map.of(
            "ping",
            Payloads.sample("_test-ping"),
            "empty",
            "",
            "new",
            "{\"type\":\"fax.sent\",\"timestamp\":\"2026-11-03T09:00:00Z\",\"data\":null}");
    bodies.forEach((id, body) -> assertThat(rig.post(id, body)).isEqualTo(204));
    rig.drain();
    rig.functions.sweep();

    assertThat(Stream.of("ping", "empty", "new").map(id -> rig.row(id).status()))
        .containsExactly(Status.TEST, Status.UNREADABLE, Status.DONE);
    assertThat(rig.metric("UnreadableEvents")).containsExactly(1);
    assertThat(rig.metric("Handled")).containsExactly(1);
  }

  @Test
  @Tag("large-bodies")
  void the_limits_are_400000_bytes_of_compressed_body_and_256_of_id() {
    assertThat(rig.post("i".repeat(256), Payloads.ofSize("m", "", 400_000))).isEqualTo(204);
    assertThat(rig.post("big", Payloads.ofSize("n", Payloads.noise(410_000), 600_000)))
        .isEqualTo(413);
    assertThat(rig.post("i".repeat(257), ACCEPTED)).isEqualTo(400);
    rig.witness.behave(
        event -> {
          if (event.attempt() == 1) {
            throw new IOException("🎉".repeat(100_000));
          }
        });
    rig.settle();

    assertThat(rig.witness.types("m")).containsExactly("sms.received");
    assertThat(rig.metric("Oversized")).hasSize(2);
    assertThat(rig.inbox.scan()).hasSize(1);
  }

  @Test
  @Tag("large-bodies")
  void deep_nesting_absurd_numbers_and_enormous_fields_are_handled_in_a_small_heap() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L << 20);
    String big = "\"" + "é".repeat(40_000) + "\"";
    List<String> bodies =
        List.of(
            Payloads.with(ACCEPTED, "metadata", "[".repeat(190_000) + "]".repeat(190_000)),
            Payloads.with(ACCEPTED, "metadata", "[1e2147483647," + "9".repeat(390_000) + "]"),
            Payloads.with(
                ACCEPTED,
                "tags",
                IntStream.range(0, 12_000)
                    .mapToObj(i -> "{\"name\":\"" + i + "\",\"value\":\"\"}")
                    .collect(joining(",", "[", "]"))),
            Payloads.with(
                Payloads.with(Payloads.with(ACCEPTED, "sms_id", big), "to", big),
                "reference",
                "\"\\ud800\""));
    IntStream.range(0, bodies.size())
        .forEach(i -> assertThat(rig.post("e" + i, bodies.get(i))).isEqualTo(204));
    rig.drain();

    assertThat(rig.inbox.scan().map(Row::status)).hasSize(4).containsOnly(Status.DONE);
  }

  @Test
  void an_event_whose_wake_up_failed_is_acknowledged_and_finishes_whether_or_not_bird_retries() {
    rig.failCalls(Deployed.RECEIVER, call -> call.service().equals("sqs"));
    rig.deliver("retried", "sms.accepted");
    rig.deliver("swept", "sms.accepted");
    rig.stopIntercepting();
    rig.deliver("retried", "sms.accepted");
    rig.drain();
    assertThat(rig.witness.handled("retried")).hasSize(1);
    assertThat(rig.witness.handled("swept")).isEmpty();

    rig.clock.advance(Duration.ofMinutes(1));
    assertThat(rig.functions.sweep()).isEqualTo(1);
    rig.drain();

    assertThat(rig.witness.handled("swept")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "whsec_QQ=="})
  void without_a_usable_secret_the_answer_is_503_until_there_is_one(String stored) {
    rig.signingSecret("bird").write(stored);
    assertThat(rig.post("a", ACCEPTED)).isEqualTo(503);

    rig.signingSecret("bird").write(EngineRig.SECRET + "\n");
    rig.clock.advance(Duration.ofSeconds(2));

    assertThat(rig.post("a", ACCEPTED)).isEqualTo(204);
    assertThat(String.join("", rig.logs)).doesNotContain("QQ==");
  }

  @Test
  void a_mismatch_rereads_the_secrets_at_a_bounded_rate() {
    AtomicInteger reads = new AtomicInteger();
    rig.failCalls(
        Deployed.RECEIVER,
        call -> call.service().equals("secretsmanager") && reads.incrementAndGet() < 0);
    rig.signingSecret("bird").write(SigningSecret.generate().reveal());
    IntStream.range(0, 20).forEach(i -> assertThat(rig.post("a", ACCEPTED)).isEqualTo(401));
    assertThat(reads).hasValue(1);

    rig.signingSecret("bird").write(EngineRig.SECRET);
    rig.clock.advance(Duration.ofSeconds(2));

    assertThat(rig.post("a", ACCEPTED)).isEqualTo(204);
  }

  @Test
  void a_cached_secret_outlasts_an_outage_of_secrets_manager() {
    rig.deliver("m", "sms.accepted");
    rig.failCalls(Deployed.RECEIVER, call -> call.service().equals("secretsmanager"));
    rig.clock.advance(Duration.ofHours(1));

    assertThat(rig.post("b", ACCEPTED)).isEqualTo(204);
  }
}

package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.perch.internal.audit.LedgerAudit;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.handover.ForwardedJson;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.operations.Importer;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.rig.Tap;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.PaymentStory;
import dev.perch.internal.simulator.StripeSimulator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Moving in: history from a file, and its overlap with live webhooks. */
class ImportingTest {
  private static final String TO = "+15550100002";
  private static final Config PROVIDERS = Config.parse("providers: {stripe: {preset: stripe}}");

  @TempDir Path directory;
  @AutoClose private final Rig rig;

  ImportingTest() throws IOException {
    rig = new Rig(PROVIDERS);
  }

  private String file(String... lines) throws IOException {
    return Files.writeString(
            Files.createTempFile(directory, "events", ".jsonl"), String.join("\r\n", lines))
        .toString();
  }

  @Test
  void what_one_stack_exports_gives_an_empty_one_the_same_statuses_money_and_keys()
      throws IOException {
    BirdSimulator bird = rig.connectBird();
    StripeSimulator stripe = rig.connectStripe();
    bird.drop(fact -> fact.type().equals("sms.sent"));
    List<String> messages = bird.traffic(30);
    List<String> payments = stripe.improvise(5).payments().stream().map(PaymentStory::id).toList();
    bird.runFor(Duration.ofHours(2));
    stripe.deliverDue();
    rig.settle();
    rig.functions.check();
    rig.settle();
    messages.stream().limit(10).flatMap(id -> bird.facts(id).stream()).forEach(bird::deliverNow);
    rig.settle();
    Path zipped = directory.resolve("events.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      out.write(rig.succeeds("export", "events").out().getBytes(UTF_8));
    }

    try (Rig empty = new Rig(PROVIDERS)) {
      empty.clock.advanceTo(rig.clock.instant());
      empty.succeeds("import", zipped.toString());
      empty.settle();

      for (String id :
          Stream.concat(messages.stream(), payments.stream().map(payment -> "stripe::" + payment))
              .toList()) {
        Function<LedgerMessage, List<?>> facts =
            message ->
                List.of(
                    message.status(),
                    message.cost(),
                    message.payment(),
                    message.recipients(),
                    message.timeline().stream().map(Entry::key).toList());
        assertThat(facts.apply(empty.message(id))).as(id).isEqualTo(facts.apply(rig.message(id)));
      }
      assertThat(messages)
          .allSatisfy(
              id ->
                  assertThat(
                          LedgerAudit.differences(
                              bird.truth(id), Optional.of(empty.message(id)), 7))
                      .isEmpty());
      assertThat(empty.metric("Handled")).isEmpty();
      assertThat(
              empty.succeeds("import", zipped.toString(), "--json").json().path("imported").asInt())
          .isZero();
    }
  }

  @Test
  void each_bad_line_is_reported_by_its_number_and_stops_no_other() throws IOException {
    Ran ran =
        rig.perch(
            "import",
            file(
                "\uFEFF" + Payloads.about("a", "sms.accepted"),
                "",
                "{cut short, " + TO,
                "[1]",
                "{\"data\": {}}",
                Payloads.ofSize("n", Payloads.noise(410_000), 600_000),
                Payloads.sample("_test-ping"),
                "{\"type\":\"a\",\"perch\":{\"source\":\"webhook\",\"provider\":\"github\"}}",
                Payloads.about("p", "preference.revoked")),
            "--json");

    assertThat(ran.code()).isEqualTo(1);
    assertThat(ran.json().path("bad_lines").findValuesAsText("line"))
        .containsExactly("3", "4", "5", "6", "8");
    assertThat(ran.err())
        .contains("line 5: it is no event of bird's: there is no type", "400,000", "github")
        .doesNotContain(TO);
    assertThat(ran.out()).contains("\"imported\":2", "\"skipped\":1");
    assertThat(rig.succeeds("consent", TO).out()).contains("denied");
  }

  @Test
  void an_imported_event_and_its_real_webhook_are_one_fact_in_either_order() throws IOException {
    StripeSimulator stripe = rig.connectStripe();
    String payment = stripe.payment(700, "eur", "o").id();
    rig.deliver("m", "sms.accepted");
    rig.drain();
    rig.succeeds(
        "import", file(Payloads.about("m", "sms.accepted"), Payloads.about("m", "sms.sent")));
    rig.succeeds(
        "import",
        file(Json.write(Json.parse(stripe.facts(payment).get(0).body()).orElseThrow())),
        "--provider",
        "stripe");
    rig.deliver("m", "sms.sent");
    stripe.deliverDue();
    rig.settle();

    assertThat(rig.message("m").timeline()).hasSize(2);
    assertThat(rig.message("stripe::" + payment).timeline()).hasSize(1);
    assertThat(rig.witness.types("m")).containsExactly("sms.accepted", "sms.sent");
    assertThat(rig.witness.types(payment)).containsExactly("payment_intent.created");
  }

  @Test
  void handlers_run_when_asked_even_after_a_silent_import_with_the_old_id_and_only_once()
      throws IOException {
    Queue<String> forwarded = new ConcurrentLinkedQueue<>();
    rig.witness.behave(
        event ->
            forwarded.add(
                Json.parse(ForwardedJson.of(event))
                    .orElseThrow()
                    .at("/perch/webhook_id")
                    .asText()));
    String file =
        file("{\"webhook_id\":\"msg_old\"," + Payloads.about("m", "sms.accepted").substring(1));
    rig.succeeds("import", file);
    for (int i = 0; i < 2; i++) {
      rig.succeeds("import", file, "--run-handlers");
      rig.settle();
    }
    rig.deliver("m", "sms.accepted", "sms.sent");
    rig.settle();

    assertThat(forwarded).containsExactly("msg_old", "m/sms.sent");
  }

  @Test
  void an_import_that_was_cut_off_is_finished_by_the_next_and_brings_no_erased_person_back()
      throws IOException {
    rig.deliver("first", "sms.accepted");
    rig.succeeds("erase", "--to", TO, "--yes");
    String file =
        file(
            Payloads.about("m", "sms.accepted"),
            Payloads.about("m", "sms.delivered"),
            Payloads.about("p", "preference.revoked"));
    Tap failing =
        Tap.failing(
            ServiceException.Kind.REFUSED,
            call -> call.mentions("head#") && call.operation().equals("PutItem"));
    Importer cutOff = new Importer(rig.deploymentThrough(failing), Importer.Handing.NONE, false);
    try (var lines = Files.newInputStream(Path.of(file))) {
      assertThatThrownBy(() -> cutOff.run(lines, Bird.USUAL, bad -> {}, text -> {}))
          .isInstanceOf(ServiceException.class);
    }

    rig.succeeds("import", file);

    assertThat(rig.message("m").cost().orElseThrow().amount()).isEqualTo("0.00950");
    assertThat(rig.everythingStored()).doesNotContain(TO);
    assertThat(rig.succeeds("consent", TO).out()).contains("denied");
  }

  @Test
  void a_line_is_one_event_with_or_without_its_id_and_after_its_row_has_expired()
      throws IOException {
    String bare = Payloads.about("m", "sms.accepted");
    rig.succeeds("import", file(bare), "--run-handlers");
    rig.settle();
    String named = file("{\"webhook_id\":\"whe_1\"," + bare.substring(1));

    rig.succeeds("import", named, "--run-handlers");
    rig.settle();
    new Tables(rig).empty("InboxTable");
    Ran again = rig.succeeds("import", file(bare), "--run-handlers", "--json");
    rig.settle();

    assertThat(again.out()).contains("\"known\":1");
    assertThat(rig.message("m").timeline()).hasSize(1);
    assertThat(rig.handled()).isEqualTo(1);
  }

  @Test
  void handlers_get_nothing_of_an_erased_person() throws IOException {
    rig.deliver("known", "sms.accepted");
    rig.drain();
    rig.succeeds("erase", "--to", TO, "--yes");

    rig.succeeds(
        "import",
        file(Payloads.about("old", "sms.accepted"), Payloads.about("known", "sms.sent")),
        "--run-handlers");
    rig.settle();

    assertThat(rig.handled()).isEqualTo(1);
    assertThat(rig.everythingStored()).doesNotContain(TO);
  }

  @Test
  void a_line_in_another_encoding_is_a_bad_line() throws IOException {
    Path latin =
        Files.writeString(
            directory.resolve("latin"),
            Payloads.at(rig.clock.instant(), "m", "sms.sent", "'carrier':'Telefónica'"),
            StandardCharsets.ISO_8859_1);

    assertThat(rig.perch("import", latin.toString()).err()).contains("line 1: it is not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[EVENT]", "[\n  EVENT,\n  EVENT\n]", "\uFEFF[EVENT,\nEVENT]"})
  void a_json_array_is_refused_once_with_the_way_to_make_lines_of_it(String array)
      throws IOException {
    Ran ran = rig.perch("import", file(array.replace("EVENT", Payloads.about("m", "sms.sent"))));

    assertThat(ran.code()).isOne();
    assertThat(ran.err())
        .containsOnlyOnce("JSON array")
        .contains("jq -c '.[]'")
        .doesNotContain("line 1");
    assertThat(rig.inbox.scan()).isEmpty();
  }
}

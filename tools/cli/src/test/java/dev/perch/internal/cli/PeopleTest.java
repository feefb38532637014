package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.api.DoNotRetryException;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One person under every spelling, for lookup, export and erasure. */
class PeopleTest {
  private static final String TO = "+15550100002";

  @AutoClose private final Rig rig;

  PeopleTest() throws IOException {
    rig = new Rig();
  }

  private void post(String id, String type, String member, String json) {
    JsonNode event = Json.parse(Payloads.about(id, type)).orElseThrow();
    event.withObjectProperty("data").set(member, Json.parse(json.replace('\'', '"')).orElseThrow());
    assertThat(rig.post(id, Json.write(event))).isEqualTo(204);
  }

  private List<String> messagesTo(String... address) {
    return rig.perch(
            Stream.concat(Stream.of("message", "--json", "--to"), Stream.of(address))
                .toArray(String[]::new))
        .json()
        .valueStream()
        .map(message -> message.path("id").asText())
        .toList();
  }

  private String decision(String address) {
    return rig.succeeds("consent", address, "--json").json().path("decision").asText();
  }

  @ParameterizedTest
  @CsvSource({
    "+5511987654321, +551187654321",
    "+5215512345678, +525512345678",
    "+541123456789, +5491123456789"
  })
  void both_forms_of_a_number_are_found_and_erased_and_its_neighbour_stays(
      String one, String other) {
    post("sms", "sms.accepted", "to", "'" + one + "'");
    post("chat", "whatsapp.received", "from", "{'phone_number':'" + other + "'}");
    post("stop", "sms_suppression.created", "destination", "'" + other + "'");
    post("landline", "sms.accepted", "to", "'+551132654321'");
    rig.drain();
    assertThat(messagesTo(one)).hasSize(3).containsExactlyInAnyOrderElementsOf(messagesTo(other));

    rig.succeeds("erase", "--to", one, "--yes");

    assertThat(rig.everythingStored())
        .doesNotContain(one.substring(1), other.substring(1), Keys.hash(one), Keys.hash(other))
        .contains("+551132654321");
    assertThat(List.of(decision(one), decision(other))).containsOnly("denied");
  }

  @Test
  void a_whatsapp_id_leads_to_its_number_and_no_further() {
    post("both", "whatsapp.received", "from", "{'phone_number':'" + TO + "','bsuid':'US.1001'}");
    post("alone", "whatsapp.received", "from", "{'bsuid':'US.1001'}");
    post("stop", "whatsapp_suppression.created", "address", "'US.1001'");
    post("other", "whatsapp.received", "from", "{'phone_number':'+15550100003','bsuid':'US.1002'}");
    rig.drain();
    assertThat(messagesTo(TO)).contains("both", "alone").doesNotContain("other");

    rig.succeeds("erase", "--to", TO, "--yes");
    post("late", "whatsapp.received", "from", "{'bsuid':'US.1001'}");
    post("later", "whatsapp.received", "from", "{'phone_number':'" + TO + "','bsuid':'US.1001'}");
    rig.drain();

    assertThat(rig.everythingStored())
        .doesNotContainIgnoringCase("US.1001", TO)
        .contains("US.1002");
    assertThat(decision(TO)).isEqualTo("denied");
  }

  @Test
  void a_second_erasure_follows_an_erased_link_to_what_has_come_since() {
    post("both", "whatsapp.received", "from", "{'phone_number':'" + TO + "','bsuid':'US.1001'}");
    rig.drain();
    rig.succeeds("erase", "--to", TO, "--yes");
    rig.clock.advance(Duration.ofHours(2));
    rig.post(
        "new",
        Payloads.about("new", "whatsapp.received")
            .replace("T09:", "T11:")
            .replace("\"phone_number\":\"" + TO + "\",", "")
            .replace("US.1000000000000001", "US.1001"));
    rig.drain();

    rig.succeeds("erase", "--to", TO, "--yes");

    assertThat(rig.everythingStored()).doesNotContainIgnoringCase("US.1001");
  }

  @Test
  void asked_for_by_whatsapps_id_a_person_is_not_the_next_holder_of_their_number() {
    post("ana", "whatsapp.received", "from", "{'phone_number':'" + TO + "','bsuid':'US.1001'}");
    post("ben", "whatsapp.received", "from", "{'phone_number':'" + TO + "','bsuid':'US.1002'}");
    rig.drain();

    assertThat(rig.succeeds("export", "--to", "US.1001").out())
        .contains("US.1001")
        .doesNotContainIgnoringCase("US.1002");
    rig.succeeds("erase", "--to", "US.1001", "--yes");
    assertThat(rig.row("ana").body()).isNull();
    assertThat(rig.row("ben").body()).isNotNull();
  }

  @Test
  void one_scan_takes_many_addresses_and_a_dry_run_changes_nothing(@TempDir Path directory)
      throws IOException {
    rig.deliver("sms", "sms.accepted");
    rig.deliver("mail", "email.accepted");
    rig.post("junk", "broken, about cy@example.com");
    rig.settle();
    rig.succeeds("events", "dismiss", "junk", "--yes");
    String file =
        Files.writeString(
                directory.resolve("people.txt"), "\uFEFFAna@example.com\r\n\r\ncy@example.com\r\n")
            .toString();
    String before = rig.everythingStored();

    assertThat(rig.succeeds("erase", "--to", TO, "--to-file", file, "--dry-run").out())
        .contains("Would erase 3 events of 2 messages");
    assertThat(rig.everythingStored()).isEqualTo(before);
    Ran ran =
        rig.perch("erase", "--to", TO, "--to", "nobody@example.com", "--to-file", file, "--yes");

    assertThat(ran.code()).isEqualTo(1);
    assertThat(ran.out())
        .contains("Erased 3 events of 2 messages", "Nothing is stored about nobody@");
    assertThat(ran.err()).containsOnlyOnce("Reading the whole inbox");
    assertThat(rig.everythingStored()).doesNotContain(TO, "ana@", "cy@");
  }

  @Test
  void a_national_number_needs_a_country_from_the_command_or_the_stack() throws IOException {
    post("sms", "sms.accepted", "to", "'+447700900123'");
    rig.drain();

    assertThat(messagesTo("07700 900123", "--country", "GB")).containsExactly("sms");
    for (String command : List.of("message", "export", "erase -y")) {
      Ran ran = rig.perch((command + " --to 07700900123").split(" "));
      assertThat(ran.code()).isEqualTo(1);
      assertThat(ran.err()).contains("Which country", "--country");
    }
    try (Rig british = rig.redeployed(Config.NONE, "DefaultCountry=GB")) {
      assertThat(british.succeeds("erase", "--to", "07700 900123", "--yes").out())
          .contains("1 event");
    }
  }

  @Test
  void an_unreadable_event_is_erased_under_any_spelling_or_listed_as_left() {
    rig.post("sure", "broken: +44 (0)7700 900123");
    rig.post("doubtful", "broken: 07700 900123");

    Ran ran = rig.perch("erase", "--to", "+447700900123", "--yes", "--json");

    assertThat(ran.code()).isEqualTo(1);
    assertThat(ran.json().path("left").findValuesAsText("id")).containsExactly("doubtful");
    assertThat(rig.row("sure").body()).isNull();
    rig.succeeds("erase", "--event", "doubtful", "--yes");
    assertThat(rig.everythingStored()).doesNotContain("900123");
  }

  @Test
  void a_receipt_in_a_group_is_erased_and_the_groups_others_stay() {
    for (String member : List.of("+15550100077", "+15550100078")) {
      rig.post(
          "receipt" + member.substring(10),
          Payloads.with(
              Payloads.about("group", "whatsapp.delivered"),
              "recipient",
              "{\"phone_number\":\"" + member + "\"}"));
    }
    rig.settle();

    rig.succeeds("erase", "--to", "+15550100077", "--yes");

    assertThat(rig.everythingStored()).doesNotContain("5550100077").contains("5550100078");
  }

  @Test
  void a_queued_opt_out_takes_effect_reaches_its_handler_and_then_loses_its_address() {
    Queue<String> got = new ConcurrentLinkedQueue<>();
    rig.witness.behave(event -> got.add(event.data("handle").orElseThrow()));
    rig.deliver("p", "preference.revoked");

    Ran early = rig.perch("erase", "--to", TO, "--yes");
    assertThat(early.code()).isEqualTo(1);
    assertThat(early.out()).contains("as soon as handlers have had it");
    assertThat(decision(TO)).isEqualTo("denied");
    rig.settle();

    assertThat(got).containsExactly(TO);
    assertThat(rig.everythingStored()).doesNotContain(TO);
    rig.succeeds("erase", "--to", TO, "--yes");
    assertThat(rig.everythingStored()).doesNotContain(TO);
    assertThat(decision(TO)).isEqualTo("denied");
  }

  @Test
  void a_dead_opt_out_is_left_until_a_person_has_seen_to_it() {
    rig.witness.behave(
        event -> {
          throw new DoNotRetryException("no such customer");
        });
    rig.deliver("p", "preference.revoked");
    rig.drain();

    Ran ran = rig.perch("erase", "--to", TO, "--yes");
    assertThat(ran.code()).isEqualTo(1);
    assertThat(ran.out()).contains("p/preference.revoked is left");

    rig.witness.behave(event -> {});
    rig.succeeds("redrive", "--status", "dead");
    rig.settle();
    assertThat(rig.witness.types("p")).containsExactly("preference.revoked");
    assertThat(rig.everythingStored()).doesNotContain(TO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sms.accepted", "preference.revoked", "whatsapp.received"})
  void nothing_comes_back_whichever_call_of_the_worker_an_erasure_comes_before(String type) {
    AtomicInteger calls = new AtomicInteger();
    for (int before = 1; before == 1 || calls.get() >= before; before++) {
      int at = before;
      String number = "+155501002" + (10 + at);
      calls.set(0);
      rig.intercept(
          Deployed.WORKER,
          call -> {
            if (calls.incrementAndGet() == at) {
              assertThat(rig.perch("erase", "--to", number, "--yes").out()).startsWith("Erased");
            }
            return call.send();
          });
      rig.post(
          "e" + at,
          Payloads.about("m" + at, type)
              .replace(TO, number)
              .replace("US.1000000000000001", "US.77" + at));
      rig.work("e" + at);
      rig.stopIntercepting();
      rig.settle();

      if (calls.get() >= at) {
        assertThat(rig.everythingStored())
            .as("before call " + at)
            .doesNotContainIgnoringCase(number, "US.77" + at + "\"", "US.77" + at + ")");
        assertThat(decision(number))
            .isEqualTo(type.startsWith("preference") ? "denied" : "no_record");
      }
    }
  }

  @Test
  void a_late_webhook_from_before_an_erasure_is_handled_and_erased_and_a_new_message_is_kept() {
    rig.deliver("first", "sms.accepted");
    rig.succeeds("erase", "--to", TO, "--yes");
    rig.deliver("late", "sms.accepted");
    rig.drain();
    assertThat(rig.witness.types("late")).containsExactly("sms.accepted");
    assertThat(rig.everythingStored()).doesNotContain(TO);

    rig.clock.advance(Duration.ofHours(1));
    rig.post("new", Payloads.about("new", "sms.accepted").replace("T09:", "T11:"));
    rig.drain();
    assertThat(messagesTo(TO)).containsExactly("new");
  }

  @Test
  void no_walk_brings_an_erased_persons_address_back_and_the_end_of_their_block_still_counts() {
    BirdSimulator bird = rig.connectBird();
    String known = bird.optOuts().suppress("sms", TO, "shop", "manual");
    bird.runFor(Duration.ofMinutes(1));
    bird.drop(fact -> true);
    String unknown = bird.optOuts().prefer("sms", TO, null, "revoked", true);
    rig.settle();
    rig.succeeds("erase", "--to", TO, "--yes");
    rig.succeeds("reconcile", "--consent", "--run-handlers");
    bird.optOuts().remove(known);
    bird.runFor(Duration.ofMinutes(1));
    rig.succeeds("reconcile", "--consent");
    rig.settle();

    assertThat(rig.everythingStored()).doesNotContain(TO);
    assertThat(rig.succeeds("consent", TO).out()).contains("denied", unknown).doesNotContain(known);
    assertThat(rig.witness.types(known))
        .containsExactly("sms_suppression.created", "perch.suppression_ended");
  }

  @Test
  void an_export_has_all_of_a_persons_part_and_after_erasure_only_their_opt_outs() {
    BirdSimulator bird = rig.connectBird();
    String shared = bird.email("ana@bücher.example", "ben@example.com");
    bird.inboundEmail("ana@xn--bcher-kva.example", "private words");
    String bounce = bird.optOuts().suppress("email", "ana@bücher.example", null, "hard_bounce");
    bird.runFor(Duration.ofMinutes(10));
    rig.settle();
    rig.post("junk", "broken, about ana@bu\u0308cher.example");

    Ran before = rig.succeeds("export", "--to", "ana@bücher.example (Ana)");
    rig.succeeds("erase", "--to", "ana@xn--bcher-kva.example", "--yes");
    JsonNode after = rig.succeeds("export", "--to", "ana@bücher.example").json();

    assertThat(before.out())
        .contains(shared, "private words", "broken, about")
        .doesNotContain("ben@");
    assertThat(before.json().path("events")).hasSize(7);
    assertThat(Json.texts(before.json(), "addresses"))
        .containsExactly("ana@bücher.example", "ana@xn--bcher-kva.example");
    assertThat(after.path("consent")).isEqualTo(before.json().path("consent"));
    assertThat(after.path("consent").findValuesAsText("id")).containsExactly(bounce);
    assertThat(after.properties())
        .filteredOn(member -> !member.getValue().isArray() || !member.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .containsExactly("consent", "erased_at");
    assertThat(rig.everythingStored()).doesNotContain("ana@").contains("ben@");
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 2048})
  void a_long_reference_reaches_handlers_whole_and_finds_its_message(int length) {
    String reference = "r".repeat(length);
    Queue<String> got = new ConcurrentLinkedQueue<>();
    rig.witness.behave(event -> got.add(event.state().reference().orElseThrow()));
    post("m", "sms.accepted", "reference", "'" + reference + "'");
    rig.drain();

    assertThat(got).containsExactly(reference);
    assertThat(
            rig.succeeds("message", "--reference", reference, "--json")
                .json()
                .at("/0/reference")
                .asText())
        .isEqualTo(reference);
  }
}

package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.api.DoNotRetryException;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.StripeSimulator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An erasure by address, of what no index of addresses leads to. */
class ErasingEverywhereTest {
  private static final String ANA = "ana@example.com";
  private static final String PAYER = "payer@example.com";
  private static final String NUMBER = "+15550100077";
  private static final String YAML =
      """
      providers:
        stripe: {preset: stripe}
        desk:
          verify: {scheme: standard-webhooks}
          type: /type
          time: /timestamp
          subjects:
            ticket: {types: [ticket.*], id: /ticket, reference: /reference}
      """;

  @AutoClose private final Rig rig;

  ErasingEverywhereTest() throws IOException {
    rig = new Rig(Config.parse(YAML), "ReferenceMember=order_id");
    rig.connect("desk", Rig.SECRET);
  }

  private void fromDesk(String id, String members) {
    fromDesk(id, rig.clock.instant(), members);
  }

  private void fromDesk(String id, Instant at, String members) {
    String body =
        "{'type':'ticket.noted','timestamp':'%s',%s}".formatted(at, members).replace('\'', '"');
    assertThat(rig.post("desk", id, body)).isEqualTo(204);
  }

  private String pay() throws IOException {
    StripeSimulator stripe = rig.connectStripe();
    String id = stripe.payment(900, "usd", "o-1").succeeds().after(1).isRefunded(100).id();
    rig.clock.advance(Duration.ofMinutes(1));
    stripe.deliverDue();
    return id;
  }

  private Ran erase(String address) {
    return rig.perch("erase", "--to", address, "--yes");
  }

  @Test
  void an_event_id_that_names_a_person_takes_no_other_event_of_a_shared_subject_with_it() {
    for (String id : List.of("joined:" + ANA, "second", "third")) {
      fromDesk(id, "'ticket':'shared'");
      rig.drain();
    }

    assertThat(erase(ANA).code()).isZero();

    assertThat(rig.everythingStored()).doesNotContain(ANA);
    assertThat(rig.row("desk::third").body()).isNotNull();
    assertThat(rig.message("desk::shared").timeline()).hasSize(2);
  }

  @Test
  void every_providers_bodies_references_and_ids_are_exported_and_then_gone() throws IOException {
    String payment = pay();
    rig.deliver(Duration.ZERO, "mail", "email.accepted", "'recipient':'" + PAYER + "'");
    rig.deliver(
        Duration.ZERO, "sms", "sms.accepted", "'metadata':{'order_id':'Payer@example.com'}");
    rig.deliver(
        Duration.ZERO,
        "bystander",
        "sms.accepted",
        "'metadata':{'order_id':'taxpayer@example.com'}");
    fromDesk("hers", "'ticket':'shared','text':'From <PAYER\\u0040example.com>'");
    fromDesk("his", "'ticket':'shared','text':'From ben@example.com'");
    fromDesk("expired", "'ticket':'old','reference':'" + PAYER + "'");
    fromDesk("keyed", "'ticket':'" + PAYER + "'");
    fromDesk(PAYER + ":1", "'ticket':'t'");
    rig.settle();
    new Tables(rig).delete("InboxTable", item -> item.text("id").equals("desk::expired"));

    JsonNode export = rig.succeeds("export", "--to", PAYER).json();
    Ran erased = erase(PAYER);

    assertThat(export.path("events").valueStream().map(event -> event.path("id").asText()))
        .contains("mail/email.accepted", "sms/sms.accepted", "desk::hers", "desk::keyed")
        .doesNotContain("desk::his", "bystander/sms.accepted")
        .anyMatch(id -> id.startsWith("stripe::"));
    assertThat(Json.texts(export, "addresses")).containsExactly(PAYER);
    assertThat(erased.code()).as(erased.out() + erased.err()).isZero();
    assertThat(rig.everythingStored().lines())
        .filteredOn(item -> item.matches("(?i).*(\\bpayer[@\\\\]|\\bo-1\\b).*"))
        .isEmpty();
    assertThat(rig.message(Ids.of("stripe", payment)).payment()).isPresent();
    rig.succeeds("rebuild");
    assertThat(Stream.of("desk::his", "bystander/sms.accepted").map(rig::row))
        .allMatch(row -> row.body() != null);
  }

  @Test
  void a_dead_event_loses_its_body_and_its_handlers_error_and_is_named() {
    rig.witness.behave(
        event -> {
          throw new DoNotRetryException("no customer " + ANA);
        });
    rig.deliver("mail", "email.accepted");
    fromDesk("dead", "'ticket':'t','by':'" + ANA + "'");
    fromDesk("quoted", "'ticket':'u'");
    rig.drain();
    assertThat(rig.row("desk::dead").status()).isEqualTo(Status.DEAD);

    Ran erased = erase(ANA);

    assertThat(erased.code()).as(erased.out()).isZero();
    assertThat(erased.out()).contains("desk::dead will never reach");
    assertThat(rig.everythingStored()).doesNotContain(ANA);
  }

  @Test
  void a_payment_that_handlers_are_owed_is_left_whole_until_they_have_had_it() throws IOException {
    Queue<String> credited = new ConcurrentLinkedQueue<>();
    rig.witness.behave(
        event -> {
          if (event.type().equals("payment_intent.succeeded")) {
            credited.add(event.state().reference().orElse("nobody"));
          }
        });
    pay();

    Ran early = erase(PAYER);
    rig.settle();

    assertThat(early.code()).isEqualTo(1);
    assertThat(early.out()).contains("Erase again");
    assertThat(credited).containsExactly("o-1");
    assertThat(erase(PAYER).code()).isZero();
    assertThat(rig.everythingStored()).doesNotContain(PAYER);
  }

  @Test
  void what_was_on_its_way_is_handed_over_and_not_kept() {
    Instant before = rig.clock.instant();
    rig.deliver("mail", "email.accepted");
    rig.succeeds("erase", "--to", ANA, "--yes");
    rig.clock.advance(Duration.ofMinutes(10));

    fromDesk("late", before, "'ticket':'t','by':'" + ANA + "'");
    rig.deliver(Duration.ofHours(1), "sms", "sms.accepted", "'metadata':{'email':'" + ANA + "'}");
    rig.settle();

    assertThat(rig.handled()).isEqualTo(2);
    assertThat(rig.everythingStored()).doesNotContain(ANA);
  }

  @Test
  void a_group_keeps_no_hash_of_a_member_and_takes_no_later_receipt() {
    String group = "'to':{'group_id':'g'}";
    String member = group + ",'recipient':{'phone_number':'%s'}";
    rig.deliver(Duration.ZERO, "group", "whatsapp.accepted", group);
    rig.deliver(Duration.ZERO, "group", "whatsapp.delivered", member.formatted(NUMBER));
    rig.settle();
    String key = rig.row("group/whatsapp.delivered").place().key();

    assertThat(erase(NUMBER).code()).isZero();
    rig.clock.advance(Duration.ofHours(1));
    rig.deliver(Duration.ZERO, "group", "whatsapp.read", member.formatted(NUMBER));
    rig.post(
        "other",
        Payloads.at(
            rig.clock.instant(), "group", "whatsapp.read", member.formatted("+15550100078")));
    rig.settle();

    assertThat(rig.everythingStored())
        .doesNotContain(NUMBER, Keys.hash("group", NUMBER), key)
        .contains("+15550100078");
  }

  @Test
  void a_number_goes_from_tags_and_day_totals_and_an_apple_id_from_its_messages() {
    rig.functions.sweep();
    rig.deliver(
        Duration.ofDays(1),
        "m",
        "sms.accepted",
        "'tags':[{'name':'flow','value':'receipt'},{'name':'user','value':'15550100077'}]");
    rig.post(
        "apple",
        Bird.envelope(
            "amb.received",
            rig.clock.instant(),
            Map.of("message", Map.of("id", "amb_1", "from", "OpaqueAna"))));
    rig.drain();
    for (int i = 0; i < 2; i++) {
      rig.functions.sweep();
      rig.clock.advance(Duration.ofMinutes(6));
    }
    assertThat(rig.everythingStored().lines().filter(item -> item.contains("perch#totals")))
        .anyMatch(item -> item.contains("15550100077"));

    rig.succeeds("erase", "--to", NUMBER, "--to", "OpaqueAna", "--yes");

    assertThat(rig.everythingStored())
        .doesNotContain("15550100077", "OpaqueAna")
        .contains("receipt");
  }

  @Test
  void the_senders_own_number_a_word_or_a_national_number_erases_nothing_and_is_no_success() {
    rig.deliver("m", "sms.accepted", "sms_suppression.created");
    fromDesk("national", "'ticket':'t','phone':'(555) 010-0077'");
    rig.drain();

    assertThat(Stream.of("+15550100001", "receipt", NUMBER).map(this::erase))
        .allMatch(ran -> ran.code() == 1);

    assertThat(rig.deployment.inbox().scan()).hasSize(3).allMatch(row -> row.body() != null);
  }

  @Test
  void a_reference_that_may_have_been_made_from_the_address_is_named() {
    rig.deliver("mail", "email.accepted");
    rig.deliver(
        Duration.ZERO,
        "marys",
        "email.accepted",
        "'recipient':'mary_" + ANA + "','metadata':{'order_id':'mary_" + ANA + "'}");
    fromDesk("referred", "'ticket':'t','reference':'welcome-" + ANA + "'");
    rig.deliver(Duration.ZERO, "sms", "sms.accepted", "'metadata':{'order_id':'user_" + ANA + "'}");
    rig.settle();

    Ran first = erase(ANA);

    assertThat(first.code()).isEqualTo(1);
    assertThat(first.out().lines())
        .filteredOn(line -> line.contains("is left"))
        .hasSize(2)
        .anyMatch(line -> line.contains("--provider desk --subject t."))
        .anyMatch(line -> line.contains("user_" + ANA));
    assertThat(rig.row("desk::referred").body()).isNotNull();

    rig.succeeds("erase", "--provider", "desk", "--subject", "t", "--yes");
    rig.succeeds(
        "erase",
        "--message",
        rig.row("sms/sms.accepted").event().orElseThrow().subject().messageId(),
        "--yes");

    assertThat(erase(ANA).code()).isZero();
  }

  @Test
  void a_list_is_erased_whole_or_refused_in_a_sentence(@TempDir Path directory) throws IOException {
    rig.deliver("mail", "email.accepted");
    fromDesk("his", "'ticket':'t','by':'ben@example.com'");
    rig.drain();
    String both = "Ana <" + ANA + ">; Bén <ben@example.com>";
    Path file = directory.resolve("people.txt");
    Supplier<Ran> erase = () -> rig.perch("erase", "--to-file", file.toString(), "--yes");

    assertThat(erase.get().err()).startsWith("There is no file");
    Files.writeString(file, both, StandardCharsets.UTF_16);
    assertThat(erase.get().err()).contains("is not text in UTF-8");
    Files.writeString(file, both + "\nand Cy");
    assertThat(erase.get().err()).contains("line 2");
    assertThat(rig.everythingStored()).contains(ANA);
    Files.writeString(file, both);

    assertThat(erase.get().code()).isZero();
    assertThat(rig.everythingStored()).doesNotContain(ANA, "ben@");
  }
}

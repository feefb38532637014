package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.BirdSimulator;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What erasure removes, and that nothing brings it back. */
class ErasingTest {
  private static final String TO = "+15550100077";

  @AutoClose private final Rig rig;

  ErasingTest() throws IOException {
    rig = new Rig();
  }

  @Test
  void an_erased_person_is_gone_and_neither_a_duplicate_nor_compare_brings_them_back() {
    BirdSimulator bird = rig.connectBird();
    String known = bird.sms(TO);
    String shared = bird.email("Ana@example.com", "ben@example.com");
    bird.runFor(Duration.ofMinutes(10));
    rig.settle();
    bird.drop(fact -> fact.type().equals("sms.received"));
    String neverSeen = bird.inboundSms(TO, "private words");
    bird.sms(TO);
    bird.runFor(Duration.ofMinutes(1));
    rig.post("junk", "broken, about " + TO);

    assertThat(rig.perch("erase", "--to", TO).code()).isEqualTo(2);
    assertThat(rig.succeeds("erase", "--to", "+1 555-010-0077", "--yes").out())
        .contains("7 events of 2 messages");
    rig.succeeds("erase", "--to", "ana@EXAMPLE.com", "--yes");
    bird.facts(known).forEach(bird::deliverNow);
    rig.post("later", Payloads.with(Payloads.about(known, "sms.failed"), "to", "\"" + TO + "\""));
    bird.runFor(Duration.ofHours(2));
    rig.settle();
    rig.perch("reconcile", "--since", "1d", "--every-timeline");
    rig.settle();

    assertThat(rig.everythingStored())
        .doesNotContainIgnoringCase("ana@")
        .doesNotContain("5550100077", "private words")
        .contains("ben@example.com");
    assertThat(rig.message(neverSeen).isEmpty()).isTrue();
    assertThat(rig.message(known).cost()).isPresent();
    assertThat(rig.witness.types(known))
        .containsExactly("sms.accepted", "sms.sent", "sms.delivered", "sms.failed");
    assertThat(rig.perch("redrive", "later", "--include-done").err()).contains("erased");

    rig.succeeds("erase", "--message", shared, "--yes");
    assertThat(rig.everythingStored()).doesNotContain("ben@example.com");
    assertThat(rig.perch("erase", "--message", "nope", "--yes").code()).isEqualTo(1);
  }

  @Test
  void an_email_erased_while_it_is_scheduled_stays_erased_when_it_is_sent() {
    rig.deliver("m", "email.scheduled");
    rig.drain();
    rig.succeeds("erase", "--message", "m", "--yes");

    rig.deliver("m", "email.accepted");
    rig.drain();

    assertThat(rig.message("m").status()).contains("accepted");
    assertThat(rig.everythingStored()).doesNotContain("ana@");
  }

  @Test
  void erase_says_when_it_found_nothing_and_finds_what_is_not_indexed() {
    rig.post(
        "receipt",
        Payloads.with(
            Payloads.about("group", "whatsapp.delivered"),
            "recipient",
            "{\"phone_number\":\"" + TO + "\"}"));
    rig.post("junk", "broken, about " + TO);
    rig.settle();
    rig.succeeds("events", "dismiss", "junk", "--yes");
    assertThat(rig.perch("erase", "--to", "(555) 010-0077", "--yes").err())
        .contains("country code");
    assertThat(rig.perch("erase", "--to", "+15550100001", "--yes").code())
        .as("the sender")
        .isEqualTo(1);

    assertThat(rig.succeeds("erase", "--to", TO, "--yes").out()).contains("2 events");

    assertThat(rig.everythingStored()).doesNotContain(TO);
  }

  @Test
  void erasing_an_event_in_mid_line_does_not_block_its_subject() {
    rig.deliver("m", "sms.sent");
    rig.drain();
    rig.succeeds("erase", "--message", "m", "--yes");

    rig.deliver("m", "sms.accepted", "sms.delivered");
    rig.settle();

    assertThat(Stream.of("m/sms.accepted", "m/sms.delivered").map(rig::row))
        .allMatch(row -> row.status() == Status.DONE && row.body() == null);
    assertThat(rig.witness.types("m")).containsExactly("sms.accepted", "sms.delivered");
  }

  @Test
  void a_later_complaint_about_an_erased_email_counts_and_brings_no_address_back() {
    String address = "cleo@example.com";
    String members = "\"recipient\":\"" + address + "\"";
    rig.deliver(Duration.ofMinutes(1), "mail", "email.accepted", members);
    rig.drain();
    rig.succeeds("erase", "--to", address, "--yes");
    rig.clock.advance(Duration.ofHours(1));

    rig.deliver(Duration.ZERO, "mail", "email.complained", members);
    rig.settle();

    assertThat(rig.everythingStored()).doesNotContain(address);
    assertThat(rig.succeeds("consent", address).out()).contains("denied");
  }
}

package dev.perch.internal.core.consent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Samples;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.providers.bird.consent.BirdList;
import dev.perch.internal.providers.bird.consent.Statements;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsentTest {
  private static final Instant NINE = Samples.NINE;

  private static ProviderEvent event(String type, int second, String data) {
    return Samples.event(type, NINE.plusSeconds(second), data);
  }

  private static ConsentRecord record(String type, int second, String data) {
    return event(type, second, data).facts().consent();
  }

  private static ConsentRecord preference(String word, int second, String more) {
    return record("preference." + word, second, "'handle':'a','channel':'email'" + more);
  }

  private static ConsentRecord suppression(String reason) {
    return record(
        "email_suppression.created",
        0,
        "'suppression_id':'s','email':'a','reason':'" + reason + "'");
  }

  private static ConsentRecord listed(BirdList list, String members) {
    return Statements.of(
            list,
            Json.parse(("{'created_at':'" + NINE + "'," + members + "}").replace('\'', '"'))
                .orElseThrow())
        .orElseThrow();
  }

  private static List<ConsentRecord> sample(String file, BirdList list) throws IOException {
    try (InputStream page =
        ConsentTest.class.getResourceAsStream("/bird-lists/" + file + ".json")) {
      return Json.items(Json.parse(new String(page.readAllBytes(), UTF_8)).orElseThrow(), "data")
          .stream()
          .map(row -> Statements.of(list, row).orElseThrow())
          .toList();
    }
  }

  private static String decide(
      String channel, String category, String sender, ConsentRecord... records) {
    return Decision.of(
            Question.of(channel, category, sender),
            List.of(records),
            String::equals,
            Optional.empty())
        .decision();
  }

  @ParameterizedTest
  @CsvSource({
    "listSuppressions, EMAIL, email_suppression.created",
    "listSMSSuppressions, SMS, sms_suppression.created",
    "listWhatsAppSuppressions, WHATSAPP, whatsapp_suppression.created",
    "listAMBSuppressions, AMB, amb_suppression.created",
    "listPreferences, PREFERENCES, preference.revoked"
  })
  void a_listed_record_becomes_the_event_that_bird_would_have_sent(
      String file, BirdList list, String type) throws IOException {
    ProviderEvent real = Samples.sample(type);
    ConsentRecord listed =
        sample(file, list).stream()
            .filter(each -> each.id().equals(real.subject().messageId()))
            .findAny()
            .orElseThrow();
    ProviderEvent rebuilt = (ProviderEvent) Samples.read(listed.list().eventOf(listed));

    assertThat(rebuilt.entryKey()).isEqualTo(real.entryKey());
    ObjectNode expected = real.data().deepCopy();
    // No list has a transition, and only email's has the workspace.
    expected.remove(list == BirdList.EMAIL ? List.of() : List.of("transition_id", "workspace_id"));
    assertThat(rebuilt.data()).isEqualTo(expected);
    assertThat(listed.isNewsAfter(real.facts().consent())).isFalse();
  }

  @Test
  void only_a_record_that_a_list_should_still_have_is_in_force() {
    assertThat(suppression("hard_bounce").isInForce()).isTrue();
    assertThat(preference("granted", 0, "").isInForce()).isTrue();
    assertThat(preference("deleted", 0, "").isInForce()).isFalse();
    assertThat(suppression("hard_bounce").gone(NINE).isInForce()).isFalse();
    assertThat(record("email.unsubscribed", 0, "'recipient':'a'").isInForce()).isFalse();
  }

  @Test
  void a_preference_is_news_when_its_time_or_its_coverage_changes() {
    ConsentRecord narrow = preference("revoked", 0, ",'coverage':'non_transactional'");

    assertThat(narrow.isNewsAfter(narrow)).isFalse();
    assertThat(preference("revoked", 1, ",'coverage':'non_transactional'").isNewsAfter(narrow))
        .isTrue();
    assertThat(preference("revoked", 0, ",'coverage':'all'").isNewsAfter(narrow)).isTrue();
  }

  @Test
  void an_answer_shows_each_record_with_its_kind_and_newest_first() {
    assertThat(
            Decision.Shown.all(
                List.of(
                    suppression("hard_bounce"),
                    record("email.unsubscribed", 2, "'recipient':'a'"),
                    preference("revoked", 1, ",'coverage':'all'"))))
        .map(shown -> shown.kind() + " " + shown.status() + " " + shown.appliesTo())
        .containsExactly(
            "event revoked non_transactional",
            "preference revoked all",
            "suppression suppressed all");
  }

  @Property(seed = "9", tries = 300)
  void what_a_record_says_depends_only_on_the_set_of_its_statements(
      @ForAll @Size(min = 1, max = 7) List<@IntRange(max = 71) Integer> picks,
      @ForAll Random random) {
    List<ConsentRecord> statements = new ArrayList<>();
    for (int pick : picks) {
      String coverage = pick / 9 % 2 == 0 ? "all" : "non_transactional";
      String word = List.of("granted", "revoked", "deleted").get(pick % 3);
      ConsentRecord record =
          pick / 18 == 0
              ? listed(
                  BirdList.PREFERENCES,
                  "'id':'m','handle':'a','channel':'email','status':'"
                      + word
                      + "','coverage':'"
                      + coverage
                      + "'")
              : preference(word, pick / 3 % 3, ",'coverage':'" + coverage + "'");
      statements.add(pick >= 66 ? record.erase() : record);
    }
    ConsentRecord inOrder = statements.stream().reduce(ConsentRecord::merge).orElseThrow();
    statements.addAll(List.copyOf(statements));
    Collections.shuffle(statements, random);

    assertThat(statements.stream().reduce(ConsentRecord::merge).orElseThrow())
        .usingRecursiveComparison()
        .ignoringFields("pairedAt")
        .isEqualTo(inOrder);
  }

  @Test
  void on_equal_times_a_revocation_wins_and_the_broader_of_two() {
    ConsentRecord merged =
        preference("granted", 5, "")
            .merge(preference("revoked", 5, ",'coverage':'all'"))
            .merge(preference("deleted", 5, ""))
            .merge(preference("revoked", 5, ",'coverage':'non_transactional'"));

    assertThat(decide("email", "transactional", null, merged)).isEqualTo("denied");
    assertThat(decide("email", null, null, merged.merge(preference("granted", 6, ""))))
        .isEqualTo("granted");
    assertThat(decide("email", null, null, merged.merge(preference("deleted", 6, ""))))
        .isEqualTo("no_record");
  }

  @ParameterizedTest
  @CsvSource({
    "hard_bounce,, denied",
    "complaint,, no_record",
    "unsubscribe,, no_record",
    "novel,, denied",
    "complaint, all, denied",
    "manual, non_transactional, no_record",
    "complaint, category, denied"
  })
  void a_listing_knows_the_breadth_and_an_unknown_one_denies_everything(
      String reason, String appliesTo, String transactional) {
    ConsentRecord record =
        appliesTo == null
            ? suppression(reason)
            : suppression(reason)
                .merge(
                    listed(
                        BirdList.EMAIL,
                        "'id':'s','email':'a','reason':'"
                            + reason
                            + "','applies_to':'"
                            + appliesTo
                            + "'"));

    assertThat(decide("email", "Marketing ", null, record)).isEqualTo("denied");
    assertThat(decide("email", "transactional", null, record)).isEqualTo(transactional);
    assertThat(decide("email", "transactional", null, record.erase())).isEqualTo(transactional);
    assertThat(decide("sms", null, null, record)).isEqualTo("no_record");
  }

  @Test
  void a_block_counts_for_its_own_sender_and_for_a_question_that_names_none() {
    ConsentRecord stop =
        record(
            "sms_suppression.created",
            0,
            "'suppression_id':'s','destination':'a','originator':'shop'");
    ConsentRecord grant = record("preference.granted", 9, "'handle':'a','channel':'sms'");

    assertThat(
            Stream.of("shop", null, "bank").map(sender -> decide("SMS", null, sender, stop, grant)))
        .containsExactly("denied", "denied", "granted");
    assertThat(decide(null, null, "shop", stop.erase())).isEqualTo("denied");
    assertThat(decide(null, null, "bank", stop.erase())).isEqualTo("no_record");
    assertThat(decide(null, null, "shop", stop.gone(NINE), grant)).isEqualTo("granted");
  }

  @Test
  void an_unsubscribe_denies_marketing_until_a_later_grant() {
    ConsentRecord unsubscribed = record("email.unsubscribed", 5, "'recipient':'a'");

    assertThat(decide("email", null, null, unsubscribed, preference("granted", 5, "")))
        .isEqualTo("denied");
    assertThat(decide("email", "transactional", null, unsubscribed)).isEqualTo("no_record");
    assertThat(decide("email", null, null, unsubscribed, preference("granted", 6, "")))
        .isEqualTo("granted");
    assertThat(
            decide(
                null,
                null,
                null,
                unsubscribed,
                record("preference.granted", 6, "'handle':'a','channel':'sms'")))
        .isEqualTo("denied");
    assertThat(
            decide(
                "email",
                null,
                null,
                unsubscribed,
                suppression("complaint").gone(NINE.plusSeconds(9))))
        .isEqualTo("denied");
  }

  @Test
  void a_complaint_ends_with_its_suppression_and_a_grant_lifts_it_only_if_a_walk_has_found_none() {
    ConsentRecord complained = record("email.complained", 0, "'recipient':'a'");
    ConsentRecord grant = preference("granted", 6, "");

    assertThat(decide("email", null, null, complained, grant)).isEqualTo("denied");
    assertThat(
            decide(
                "email",
                null,
                null,
                complained,
                suppression("hard_bounce").gone(NINE.plusSeconds(9))))
        .isEqualTo("denied");
    assertThat(
            decide(
                "email",
                null,
                null,
                complained,
                suppression("complaint").gone(NINE.plusSeconds(9))))
        .isEqualTo("no_record");
    assertThat(
            Decision.of(
                    Question.of("email", null, null),
                    List.of(complained, grant),
                    String::equals,
                    Optional.of(NINE.plusSeconds(1)))
                .decision())
        .isEqualTo("granted");
  }

  @Test
  void an_old_unsubscribe_that_leaves_the_list_is_no_opt_in() {
    ConsentRecord moved = suppression("unsubscribe").gone(NINE.plusSeconds(60));

    assertThat(moved.isNewsAfter(suppression("unsubscribe"))).isFalse();
    assertThat(moved.isInForce()).isFalse();
    assertThat(decide("email", null, null, moved)).isEqualTo("denied");
    assertThat(decide("email", null, null, moved, preference("granted", 6, "")))
        .isEqualTo("granted");
  }

  @Test
  void a_listing_overrules_an_end_that_perch_inferred_and_not_one_that_bird_announced() {
    ConsentRecord listed =
        listed(BirdList.PREFERENCES, "'id':'m','handle':'a','channel':'email','status':'revoked'");
    ConsentRecord inferred = listed.gone(NINE.plusSeconds(5));
    ConsentRecord announced = listed.merge(preference("deleted", 5, ""));

    assertThat(decide("email", null, null, inferred.merge(inferred.relisted(listed, NINE))))
        .isEqualTo("denied");
    assertThat(announced.merge(announced.relisted(listed, NINE.plusSeconds(9))))
        .isEqualTo(announced);
  }

  @Test
  void twins_that_differ_in_time_are_one_fact_and_two_statements_are_not() {
    ConsentRecord first = listed(BirdList.EMAIL, "'id':'s','email':'a'");
    ProviderEvent webhook =
        event("email_suppression.created", 2, "'suppression_id':'s','email':'a'");
    ConsentRecord both = first.merge(webhook.facts().consent());
    ProviderEvent revoked = event("preference.revoked", 1, "'handle':'a','channel':'email'");

    assertThat(both.paired(webhook).entryKey())
        .isEqualTo(((ProviderEvent) Samples.read(first.list().eventOf(first))).entryKey());
    assertThat(preference("deleted", 5, "").paired(revoked)).isEqualTo(revoked);
  }

  @Test
  void an_event_of_which_only_the_address_is_left_denies_all_that_it_may_have_and_grants_nothing() {
    Function<String, ConsentRecord> vague =
        type ->
            Statements.of(
                    new Entry(
                        "k",
                        Subject.of("m"),
                        type,
                        "",
                        NINE,
                        0,
                        "webhook",
                        NINE,
                        "w",
                        null,
                        null,
                        "w",
                        List.of(),
                        List.of(),
                        null),
                    "a")
                .orElseThrow();

    assertThat(decide("whatsapp", "transactional", "shop", vague.apply("preference.revoked")))
        .isEqualTo("denied");
    assertThat(decide("whatsapp", null, null, vague.apply("preference.granted")))
        .isEqualTo("no_record");
    assertThat(
            decide(
                "whatsapp",
                null,
                null,
                vague
                    .apply("preference.revoked")
                    .merge(preference("revoked", 0, ",'coverage':'non_transactional'"))))
        .isEqualTo("no_record");
  }

  @Test
  void a_word_that_is_not_known_is_refused_with_those_that_are() {
    assertThatThrownBy(() -> Question.of("fax", null, null)).hasMessageContaining("email, sms");
    assertThatThrownBy(() -> Question.of(null, "service", null))
        .hasMessageContaining("marketing, transactional");
    assertThatThrownBy(() -> ConsentList.parse("sms,fax")).hasMessageContaining("'sms,fax'");
    assertThat(ConsentList.parse(" Preferences , SMS"))
        .containsExactly(BirdList.SMS, BirdList.PREFERENCES);
    assertThat(ConsentList.parse("none")).isEmpty();
  }

  @Test
  void what_is_in_doubt_denies() {
    ConsentRecord grant =
        listed(BirdList.PREFERENCES, "'id':'m','handle':'a','channel':'email','status':'granted'");
    ConsentRecord missed = grant.gone(NINE.plusSeconds(5));
    ConsentRecord revoked =
        listed(BirdList.PREFERENCES, "'id':'m','handle':'a','channel':'email','status':'revoked'");
    ConsentRecord relisted = missed.merge(missed.relisted(grant, NINE.plusSeconds(9)));

    assertThat(
            decide(
                "email",
                null,
                null,
                relisted.merge(relisted.relisted(revoked, NINE.plusSeconds(10)))))
        .as("a revocation after a false end")
        .isEqualTo("denied");
    assertThat(
            decide("email", null, null, missed, record("email.unsubscribed", 1, "'recipient':'a'")))
        .as("an unsubscribe and an undated deletion")
        .isEqualTo("denied");
    assertThat(
            decide(
                "whatsapp",
                null,
                "+15550100001",
                record(
                    "whatsapp_suppression.created",
                    0,
                    "'suppression_id':'s','address':'a','waba':'1001'")))
        .as("a number for a business account")
        .isEqualTo("denied");
    assertThat(
            decide(
                "sms",
                null,
                null,
                listed(BirdList.SMS, "'id':'s','destination':'a','created_at':'last week'")))
        .as("no time")
        .isEqualTo("denied");
  }
}

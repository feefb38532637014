package dev.perch.internal.providers.bird.messages;

import static dev.perch.internal.core.Samples.NINE;
import static dev.perch.internal.core.Samples.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Samples;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.providers.bird.Channel;
import dev.perch.internal.providers.bird.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a record alone says happened, and when its timeline is worth a call. */
class ListingTest extends Comparing {
  private static final String ERROR = "'last_error':{'occurred_at':'2026-11-03T09:00:02Z'}";
  private static final String READ = DELIVERED + ",'read_at':'2026-11-03T09:00:09Z'";

  private static Listing listing(Channel channel, String record) {
    return Listing.of(
        channel, json("{'id':'m','created_at':'2026-11-03T09:00:00Z'," + record + "}"));
  }

  private static List<String> typesIn(Channel channel, String record) {
    return listing(channel, record).events().stream()
        .map(event -> event.type().replace(channel.type(""), ""))
        .toList();
  }

  private static boolean needsTimeline(
      Channel channel, String record, Set<String> subscribed, String... inLedger) {
    List<Entry> entries =
        Stream.of(inLedger)
            .map(
                type ->
                    new Entry(
                        type,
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
                        null))
            .toList();
    return listing(channel, record)
        .needsTimeline(new LedgerMessage("m", List.of(), entries), subscribed);
  }

  private static boolean needsTimeline(Channel channel, String record, String... inLedger) {
    return needsTimeline(channel, record, Subscription.ALL.types(), inLedger);
  }

  @ParameterizedTest
  @EnumSource(names = {"SMS", "WHATSAPP"})
  void a_failure_is_rebuilt_only_while_it_is_the_status(Channel channel) {
    assertThat(typesIn(channel, "'status':'failed'," + ERROR))
        .containsExactly("accepted", "failed");
    assertThat(typesIn(channel, "'status':'rejected'," + ERROR)).containsExactly("rejected");
    assertThat(typesIn(channel, DELIVERED + "," + ERROR))
        .containsExactly("accepted", "sent", "delivered");
    assertThat(typesIn(channel, "'status':'scheduled'")).isEmpty();
  }

  @Test
  void a_whatsapp_echo_was_never_accepted_and_a_groups_receipts_are_not_in_its_record() {
    assertThat(typesIn(Channel.WHATSAPP, READ + ",'origin':'app'"))
        .containsExactly("sent", "delivered", "read");
    for (String group : List.of(",'to':{'group_id':'g'}", ",'recipient_count':1")) {
      assertThat(typesIn(Channel.WHATSAPP, READ + group)).containsExactly("accepted", "sent");
    }
  }

  @Test
  void a_groups_timeline_is_read_while_the_ledger_has_fewer_receipts_than_bird() {
    String counts = DELIVERED + ",'delivered_count':1,'read_count':1";
    String group = counts + ",'recipient_count':2";

    assertThat(needsTimeline(Channel.WHATSAPP, group, "whatsapp.delivered")).isTrue();
    assertThat(needsTimeline(Channel.WHATSAPP, group, "whatsapp.delivered", "whatsapp.read"))
        .isFalse();
    assertThat(needsTimeline(Channel.WHATSAPP, group, Set.of("whatsapp.sent"))).isFalse();
    assertThat(needsTimeline(Channel.WHATSAPP, counts)).isFalse();
  }

  @Test
  void an_sms_timeline_is_read_for_a_replaced_failure_or_a_rejection_that_the_ledger_lacks() {
    String recovered = DELIVERED + "," + ERROR;
    String rejected = "'status':'rejected'," + ERROR;

    assertThat(needsTimeline(Channel.SMS, recovered, "sms.sent")).isTrue();
    assertThat(needsTimeline(Channel.SMS, recovered, "sms.failed")).isFalse();
    assertThat(needsTimeline(Channel.SMS, rejected, "sms.rejected")).isTrue();
    assertThat(needsTimeline(Channel.SMS, rejected, "sms.rejected", "sms.accepted")).isFalse();
    assertThat(needsTimeline(Channel.SMS, rejected, Set.of("sms.rejected"), "sms.rejected"))
        .isFalse();
  }

  @Test
  void a_record_without_an_id_or_a_time_is_refused() {
    assertThatThrownBy(() -> Listing.of(Channel.SMS, json("{}"))).hasMessageContaining("no id");
    assertThatThrownBy(() -> Listing.of(Channel.SMS, json("{'id':'m'}")))
        .hasMessage("m has no created_at");
  }

  @Test
  void a_deferral_and_a_bounce_each_get_their_own_name_for_the_reason() {
    JsonNode entry = json("{'bounce_description':'full'}");
    Listing email = listing(Channel.EMAIL, "'status':'bounced'");

    assertThat(email.data("email.deferred", entry, List::of)).containsKey("defer_reason");
    assertThat(email.data("email.bounced", entry, List::of)).containsKey("bounce_description");
  }

  @Test
  void a_cost_that_no_webhook_carried_is_drift_for_sms_and_expected_for_whatsapp() {
    String priced = "'status':'accepted'," + Samples.cost("USD", "0.004", null);

    assertThat(compare(Channel.SMS, priced, event("sms.accepted", 0)).drift())
        .containsExactly("cost unpriced, but 0.004 USD at Bird");
    assertThat(compare(Channel.WHATSAPP, priced, event("whatsapp.accepted", 0)).drift()).isEmpty();
  }

  @Test
  void nothing_is_rebuilt_for_a_person_who_was_erased_since() {
    Difference difference =
        new MessageComparison(
                Coverage.of(Subscription.ALL, "all"),
                Instant.MAX,
                false,
                (address, since) -> address.equals("+15550100002"))
            .of(
                listing(Channel.SMS, DELIVERED + ",'to':'+15550100002'"),
                new LedgerMessage("m", List.of(), List.of()),
                details(),
                now);

    assertThat(difference).isEqualTo(Difference.NONE);
  }

  @Test
  void an_event_too_large_to_store_is_given_up_and_said_to_be() {
    Difference found = compare(Channel.SMS, "'status':'accepted'");
    int size = found.rebuilt().values().iterator().next().json().length();

    assertThat(found.keepingOnly(body -> body.length <= size)).isEqualTo(found);
    Difference less = found.keepingOnly(body -> body.length < size);
    assertThat(less.rebuilt()).isEmpty();
    assertThat(less.drift()).endsWith("sms.accepted is too large to store");
    assertThat(less.repairable()).isFalse();
  }

  @Test
  void a_type_is_looked_for_only_from_when_it_was_added() {
    Coverage before = Coverage.of(Subscription.parse("sms.sent"), "all");
    Coverage after =
        Coverage.of(Subscription.parse("sms.sent,email.received"), "all").following(before, NINE);

    assertThat(after.typesAt(NINE.minusSeconds(1))).containsExactly("sms.sent");
    assertThat(Stream.of(MessageList.values()).map(after::startOf))
        .containsExactly(
            Optional.of(Instant.EPOCH), Optional.empty(), Optional.of(NINE), Optional.empty());
    assertThat(Coverage.statusTypesOf(Channel.WHATSAPP))
        .contains("whatsapp.read")
        .doesNotContain("whatsapp.received", "whatsapp.reacted");
    assertThatThrownBy(() -> Coverage.of(Subscription.ALL, "sms,fax"))
        .hasMessageContaining("'fax'");
  }
}

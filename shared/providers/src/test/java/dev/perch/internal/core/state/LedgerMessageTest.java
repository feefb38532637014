package dev.perch.internal.core.state;

import static dev.perch.internal.core.Samples.NINE;
import static dev.perch.internal.core.Samples.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.core.Samples;
import dev.perch.internal.core.event.ProviderEvent;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerMessageTest {
  private static Head head(ProviderEvent event) {
    return Head.empty(event.subject()).with(SubjectState.EMPTY.with(event));
  }

  private static Entry entry(
      String key, ProviderEvent event, String webhookId, String recoveredId) {
    return new Entry(
        key,
        event.subject(),
        event.type(),
        "",
        event.occurredAt(),
        event.rank().position(),
        "webhook",
        NINE,
        webhookId,
        recoveredId,
        null,
        webhookId,
        List.of(),
        List.of(),
        null);
  }

  private static LedgerMessage of(Head... heads) {
    return new LedgerMessage("m", List.of(heads), List.of());
  }

  @Test
  void an_sms_has_the_cost_and_reference_of_its_one_subject_and_no_recipients() {
    LedgerMessage sms =
        of(head(event("sms.sent", NINE, "'reference':'a'," + Samples.cost("USD", "2", "1"))));

    assertThat(sms.cost().orElseThrow().amount()).isEqualTo("3");
    assertThat(sms.reference()).contains("a");
    assertThat(sms.recipients()).isEmpty();
    assertThat(sms.isEmpty()).isFalse();
    assertThat(of().isEmpty()).isTrue();
  }

  @Test
  void an_emails_recipients_are_neither_the_email_itself_nor_its_copy_in_a_mailbox() {
    LedgerMessage email =
        of(
            head(event("email_mailbox.message_sent", NINE, "'message_id':'m'")),
            head(event("email.delivered", 9)),
            head(event("email.scheduled", 0)));

    assertThat(email.recipients())
        .extracting(LedgerMessage.EmailRecipient::id)
        .containsExactly("r");
    assertThat(email.state().status()).contains("scheduled");
    assertThat(email.status()).contains("delivered");
  }

  @Test
  void erasing_one_recipient_leaves_the_others() {
    Head gone = head(event("email.delivered", 0));
    Head kept = head(event("email.delivered", NINE, "'recipient_id':'other'"));
    LedgerMessage email = of(gone.with(gone.state().erase()), kept);

    assertThat(email.isErased(gone.subject())).isTrue();
    assertThat(email.isErased(kept.subject())).isFalse();
  }

  @Test
  void the_timeline_goes_by_time_and_then_by_lifecycle() {
    Entry delivered = entry("a", event("sms.delivered", 4), "1", null);
    Entry sent = entry("b", event("sms.sent", 4), "2", null);
    Entry accepted = entry("c", event("sms.accepted", 0), "3", null);

    assertThat(new LedgerMessage("m", List.of(), List.of(delivered, sent, accepted)).timeline())
        .containsExactly(accepted, sent, delivered);
  }

  @Test
  void an_entry_leads_to_the_row_of_each_twin_that_has_come() {
    assertThat(entry("k", event("sms.sent", 0), "hook", "api").rowIds())
        .containsExactly("hook", "api");
    assertThat(entry("k", event("sms.sent", 0), null, "api").rowIds()).containsExactly("api");
  }
}

package dev.perch.internal.simulator;

import static java.util.Collections.frequency;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life of an email, in which each recipient goes its own way. */
final class EmailStory extends Story {
  private static final List<String> STATUSES =
      List.of(
          "accepted", "processed", "deferred", "delivered", "bounced", "rejected", "complained");

  private record Mailbox(String id, String address, String role) {}

  private final List<Mailbox> mailboxes = new ArrayList<>();

  EmailStory(Dice dice, Instant createdAt) {
    super("em", dice, createdAt);
  }

  EmailStory opened(List<String> addresses) {
    for (String address : addresses) {
      String recipient = accept(address, "to", createdAt);
      step("email.processed", recipient, "processed", Json.object());
      pass(2000, 3000);
      report("email.delivered", recipient, "delivered", Json.object());
      pass(2000, 4000);
      report("email.opened", recipient, null, reader());
    }
    return this;
  }

  /** Opened once a second for a while, and reported all at once. */
  EmailStory openedInABurst() {
    opened(List.of("list" + dice.between(1, 99_999) + "@example.com"));
    long opens = dice.between(20, 70);
    pen = pen.plusSeconds(opens);
    for (long ago = opens - 1; ago >= 0; ago--) {
      Instant time = wholeSecond().minusSeconds(ago);
      String recipient = mailboxes.get(0).id();
      script.add(new Event(this, dice.key(), "email.opened", pen, time, recipient, null, reader()));
    }
    return this;
  }

  EmailStory improvised() {
    vary();
    if (dice.chance(0.12)) {
      Instant sendAt = wholeSecond().plusSeconds(90);
      step(
          "email.scheduled",
          null,
          "scheduled",
          Json.object().put("scheduled_at", sendAt.toString()));
      if (dice.chance(0.6)) {
        pass(1000, 60_000);
        step("email.canceled", null, "canceled", Json.object());
        return this;
      }
      pen = sendAt;
    }
    Instant start = pen;
    for (long left = dice.chance(0.6) ? 1 : dice.between(2, 3); left > 0; left--) {
      String role = mailboxes.isEmpty() ? "to" : dice.pick("to", "cc", "bcc");
      send(accept("customer" + dice.between(1, 9999) + left + "@example.com", role, start));
    }
    return this;
  }

  private String accept(String address, String role, Instant at) {
    var mailbox = new Mailbox(dice.id("er"), address, role);
    mailboxes.add(mailbox);
    pen = at;
    step("email.accepted", mailbox.id(), "accepted", Json.object());
    pass(100, 500);
    return mailbox.id();
  }

  private void send(String recipient) {
    if (dice.chance(0.07)) {
      step(
          "email.rejected",
          recipient,
          "rejected",
          Json.object().put("rejection_reason", "recipient_suppressed"));
      return;
    }
    step("email.processed", recipient, "processed", Json.object());
    pass(100, 3000);
    for (int i = 0; i < 2 && dice.chance(0.2); i++) {
      report(
          "email.deferred",
          recipient,
          "deferred",
          refusal("soft", 21).put("defer_reason", "Mailbox busy"));
      pass(5000, 60_000);
    }
    if (dice.chance(0.1)) {
      report("email.bounced", recipient, "bounced", bounce());
      return;
    }
    report("email.delivered", recipient, "delivered", Json.object());
    if (dice.chance(0.03)) {
      later("email.out_of_band_bounce", recipient, null, bounce());
    } else {
      engage(recipient);
    }
  }

  private void engage(String recipient) {
    for (int opens = 0; opens < 3 && dice.chance(0.5); opens++) {
      later("email.opened", recipient, null, reader());
      for (int clicks = 0; clicks < 2 && dice.chance(0.3); clicks++) {
        later("email.clicked", recipient, null, reader().put("url", "https://example.com/pay"));
      }
    }
    if (dice.chance(0.07)) {
      later(
          dice.pick("email.unsubscribed", "email.list_unsubscribed"),
          recipient,
          null,
          Json.object());
    } else if (dice.chance(0.06)) {
      later(
          "email.complained", recipient, "complained", Json.object().put("feedback_type", "abuse"));
    }
  }

  private void later(String type, String recipient, @Nullable String status, ObjectNode details) {
    pass(1000, 25_000);
    report(type, recipient, status, details);
  }

  private static ObjectNode reader() {
    return Json.object().put("ip_address", "198.51.100.7").put("user_agent", "ExampleMail/3.1");
  }

  private static ObjectNode refusal(String type, int bounceClass) {
    ObjectNode details = Json.object().put("sending_ip", "192.0.2.25");
    return details.put("bounce_type", type).put("bounce_class", bounceClass);
  }

  private static ObjectNode bounce() {
    return refusal("hard", 10).put("bounce_code", "550").put("bounce_description", "Unknown user");
  }

  @Override
  List<Recipient> recipients(Instant now) {
    List<Recipient> recipients = new ArrayList<>();
    for (Mailbox mailbox : mailboxes) {
      List<Event> events = eventsOf(mailbox.id(), now);
      List<String> types = events.stream().map(Event::type).toList();
      int opens = frequency(types, "email.opened");
      int clicks = frequency(types, "email.clicked");
      events.stream()
          .flatMap(event -> Stream.ofNullable(event.status()))
          .reduce((earlier, later) -> later)
          .ifPresent(status -> recipients.add(new Recipient(mailbox.id(), status, opens, clicks)));
    }
    return List.copyOf(recipients);
  }

  /** Bird's summary of the recipients; until there are any, the mail is scheduled or canceled. */
  @Override
  String status(Instant now) {
    Set<String> seen = recipients(now).stream().map(Recipient::status).collect(toSet());
    if (seen.size() <= 1) {
      return seen.stream().findAny().orElseGet(() -> super.status(now));
    } else if (seen.contains("complained")) {
      return "complained";
    } else if (seen.equals(Set.of("bounced", "rejected"))) {
      return "bounced";
    } else if (seen.contains("bounced") || seen.contains("rejected")) {
      return "partial_failure";
    }
    return seen.contains("deferred") ? "deferred" : "processed";
  }

  @Override
  ObjectNode webhookData(Event event) {
    ObjectNode data = Json.object().put("email_id", id);
    if (event.recipientId() != null) {
      Mailbox mailbox = mailbox(event.recipientId());
      data.put("recipient_id", mailbox.id()).put("recipient", mailbox.address());
      data.put("recipient_role", mailbox.role()).putNull("broadcast_id");
    }
    return data.setAll(labels(true));
  }

  @Override
  ObjectNode view(Instant now) {
    ObjectNode view = Json.object().put("id", id).put("status", status(now));
    view.putObject("from").put("email", "billing@example.com").put("name", "Billing");
    mailboxes.forEach(
        box -> view.withArrayProperty(box.role()).addObject().put("email", box.address()));
    if (mailboxes.isEmpty()) { // Canceled mail was addressed, but never got a recipient record.
      view.putArray("to").addObject().put("email", "customer@example.com");
    }
    List<Recipient> recipients = recipients(now);
    List<String> statuses = recipients.stream().map(Recipient::status).toList();
    STATUSES.forEach(status -> view.put(status + "_count", frequency(statuses, status)));
    view.put("open_count", recipients.stream().mapToInt(Recipient::opens).sum());
    view.put("click_count", recipients.stream().mapToInt(Recipient::clicks).sum());
    view.put("subject", "Your invoice").put("category", "transactional");
    view.put("track_opens", true).put("track_clicks", true).put("created_at", createdAt.toString());
    boolean allHaveIt =
        !statuses.isEmpty() && Set.of("delivered", "complained").containsAll(statuses);
    view.put("delivered_at", allHaveIt ? timeOf("email.delivered", now) : null);
    view.setAll(script.get(0).details().deepCopy().retain("scheduled_at"));
    return view.setAll(labels(false));
  }

  ObjectNode view(Recipient recipient, Instant now) {
    Mailbox mailbox = mailbox(recipient.id());
    ObjectNode view = Json.object().put("id", mailbox.id()).put("parent_id", id);
    view.put("role", mailbox.role()).put("recipient", mailbox.address());
    view.put("status", recipient.status()).putNull("processed_at").putNull("delivered_at");
    for (Event event : eventsOf(mailbox.id(), now)) {
      switch (event.type()) {
        case "email.processed" -> view.put("processed_at", event.time().toString());
        case "email.delivered" -> view.put("delivered_at", event.time().toString());
        case "email.bounced", "email.rejected" -> view.setAll(event.details());
        default -> {}
      }
    }
    view.remove(List.of("bounce_class", "sending_ip"));
    return view.put("open_count", recipient.opens()).put("click_count", recipient.clicks());
  }

  @Override
  ObjectNode timelineEntry(Event event) {
    ObjectNode entry = event.timelineEntry("ev").put("recipient_id", event.recipientId());
    if (entry.has("defer_reason")) { // The timeline has another name for it.
      entry.set("bounce_description", entry.remove("defer_reason"));
    }
    return entry.remove(List.of("feedback_type", "scheduled_at"));
  }

  private List<Event> eventsOf(String recipientId, Instant now) {
    return past(now).stream().filter(event -> recipientId.equals(event.recipientId())).toList();
  }

  private Mailbox mailbox(String recipientId) {
    return mailboxes.stream().filter(box -> box.id().equals(recipientId)).findAny().orElseThrow();
  }
}

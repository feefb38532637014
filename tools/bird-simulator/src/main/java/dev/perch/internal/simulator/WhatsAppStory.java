package dev.perch.internal.simulator;

import static java.util.Collections.frequency;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;

/** The life of a WhatsApp message. Its cost is in the read API only. */
final class WhatsAppStory extends Story {
  private final ObjectNode contact;
  private int participants;
  private boolean inbound;

  WhatsAppStory(Dice dice, Instant createdAt, String phone) {
    super("wam", dice, createdAt);
    contact = address(phone);
  }

  WhatsAppStory read() {
    send();
    pass(1000, 2000);
    report("whatsapp.delivered", null, "delivered", Json.object());
    pass(2000, 4000);
    report("whatsapp.read", null, null, Json.object());
    return this;
  }

  /** A participant's receipt says nothing of the others, so it leaves the status alone. */
  WhatsAppStory readByGroup(int size) {
    participants = size;
    contact.removeAll().put("group_id", dice.id("wag"));
    send();
    Instant sent = pen;
    for (int i = 0; i < size; i++) {
      ObjectNode details = Json.object("recipient", address("+1555010" + (2000 + i)));
      pen = sent;
      pass(1000, 3000);
      report("whatsapp.delivered", null, null, details);
      pass(2000, 4000);
      report("whatsapp.read", null, null, details);
    }
    return this;
  }

  WhatsAppStory improvised() {
    vary();
    if (dice.chance(0.15)) {
      inbound = true;
      report("whatsapp.received", null, "received", text());
    } else if (dice.chance(0.05)) {
      step("whatsapp.accepted", null, "accepted", Json.object());
      pass(0, 200);
      step(
          "whatsapp.rejected",
          null,
          "rejected",
          failure("recipient_suppressed", "The address is suppressed", pen));
    } else {
      send();
      pass(1, dice.chance(0.4) ? 200 : 5000);
      improviseOutcome();
    }
    return this;
  }

  private void improviseOutcome() {
    if (dice.chance(0.12)) {
      report(
          "whatsapp.failed",
          null,
          "failed",
          failure("undeliverable", "The number is not on WhatsApp", wholeSecond()));
    } else if (dice.chance(0.08)) { // An open chat can skip the delivery receipt.
      report("whatsapp.read", null, "delivered", Json.object());
    } else {
      report("whatsapp.delivered", null, "delivered", Json.object());
      if (dice.chance(0.7)) {
        pass(1, 240_000);
        report("whatsapp.read", null, null, Json.object());
      }
    }
  }

  private void send() {
    step("whatsapp.accepted", null, "accepted", Json.object());
    pass(1000, 1900);
    report("whatsapp.sent", null, "sent", Json.object());
    charge(pen, "transaction", "0.00400", true);
  }

  private static ObjectNode failure(String code, String description, Instant time) {
    ObjectNode error = Json.object().put("code", code).put("description", description);
    return Json.object(
        "error", error.putNull("meta_error_code").put("occurred_at", time.toString()));
  }

  private static ObjectNode address(String phone) {
    return Json.object().put("phone_number", phone);
  }

  private ObjectNode text() {
    return Json.object(
        "text", Json.object().put("body", inbound ? "Got it" : "Your invoice is ready"));
  }

  @Override
  ObjectNode webhookData(Event event) {
    return common(Json.object().put("whatsapp_id", id), true);
  }

  @Override
  ObjectNode view(Instant now) {
    ObjectNode view = Json.object().put("id", id).put("status", status(now)).setAll(text());
    view.put("created_at", createdAt.toString()).put("sent_at", timeOf("whatsapp.sent", now));
    List<String> types = past(now).stream().map(Event::type).toList();
    int delivered = frequency(types, "whatsapp.delivered");
    int read = frequency(types, "whatsapp.read");
    view.put("delivered_at", delivered < participants ? null : timeOf("whatsapp.delivered", now));
    view.put("read_at", read < participants ? null : timeOf("whatsapp.read", now));
    if (participants > 0) {
      view.put("status", delivered == participants ? "delivered" : status(now));
      view.put("recipient_count", participants).put("delivered_count", delivered);
      view.put("read_count", read);
    }
    lastError(now).ifPresent(error -> view.set("last_error", error));
    return common(view.set("cost", cost(now)), false);
  }

  @Override
  ObjectNode timelineEntry(Event event) {
    return event.timelineEntry("ev").without("text");
  }

  private ObjectNode common(ObjectNode node, boolean inWebhook) {
    node.put("direction", inbound ? "inbound" : "outbound");
    node.set(inbound ? "to" : "from", address(OUR_NUMBER));
    node.set(inbound ? "from" : "to", contact);
    return inbound ? node : node.setAll(labels(inWebhook));
  }
}

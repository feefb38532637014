package dev.perch.internal.simulator;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Posts webhooks that a receiver must refuse, each with one thing wrong. */
final class Forger {
  private final Dice dice;
  private final Courier courier;
  private final List<String> claimed = new CopyOnWriteArrayList<>();

  Forger(Dice dice, Courier courier) {
    this.dice = dice;
    this.courier = courier;
  }

  synchronized int post(Endpoint to, Instant now) {
    Fact fact = new SmsStory(dice, now, dice.phone()).delivered().script.get(0).fact();
    String id = fact.webhookId();
    String body = fact.body();
    List<String> secrets = to.secrets(now);
    var headers = new HashMap<>(Courier.headers(secrets, id, now, body));
    switch (claimed.size() % 4) {
      case 0 -> headers.putAll(Courier.headers(List.of(dice.secret()), id, now, body));
      case 1 -> body = body.replace("sms.accepted", "sms.delivered");
      case 2 -> headers.putAll(Courier.headers(secrets, id, now.minusSeconds(600), body));
      default -> headers.remove(dice.pick("webhook-id", "webhook-timestamp", "webhook-signature"));
    }
    claimed.add(fact.messageId());
    return courier.post(to.url(), headers, body).status();
  }

  List<String> claimedIds() {
    return List.copyOf(claimed);
  }
}

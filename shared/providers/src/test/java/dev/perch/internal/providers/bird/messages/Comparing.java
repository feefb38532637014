package dev.perch.internal.providers.bird.messages;

import static dev.perch.internal.core.Samples.NINE;
import static dev.perch.internal.core.Samples.event;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.providers.bird.Channel;
import dev.perch.internal.providers.bird.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the tests of one message's comparison share: a record, a timeline and a ledger. */
abstract class Comparing {
  static final String DELIVERED =
      "'status':'delivered','sent_at':'2026-11-03T09:00:01Z','delivered_at':'2026-11-03T09:00:04Z'";

  final List<JsonNode> timeline = new ArrayList<>();
  Subscription subscription = Subscription.ALL;
  Instant horizon = Instant.MAX;
  String recoverInbound = "all";
  Instant now = NINE.plusSeconds(3600);
  Duration betweenArrivals = Duration.ZERO;
  int timelineCalls;
  int recipientCalls;

  static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"')).orElseThrow();
  }

  void atBird(String type, String time) {
    timeline.add(
        json(
            "{'type':'"
                + type
                + "','recipient_id':'r','occurred_at':'2026-11-03T09:00:"
                + time
                + "Z'}"));
  }

  Difference compare(Channel channel, String record, ProviderEvent... inLedger) {
    Map<Subject, Head> heads = new HashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (ProviderEvent event : inLedger) {
      Head head = heads.getOrDefault(event.subject(), Head.empty(event.subject()));
      heads.put(event.subject(), head.with(head.state().with(event)));
      entries.add(
          new Entry(
              "k" + entries.size(),
              event.subject(),
              event.type(),
              "",
              event.occurredAt(),
              event.rank().position(),
              "webhook",
              NINE.plus(betweenArrivals.multipliedBy(entries.size())),
              "w",
              null,
              null,
              "w",
              List.of(),
              List.of(),
              null));
    }
    return new MessageComparison(
            Coverage.of(subscription, recoverInbound), horizon, false, (address, since) -> false)
        .of(
            Listing.of(
                channel, json("{'id':'m','created_at':'2026-11-03T09:00:00Z'," + record + "}")),
            new LedgerMessage("m", List.copyOf(heads.values()), entries),
            details(),
            now);
  }

  MessageComparison.Details details() {
    return new MessageComparison.Details() {
      @Override
      public List<JsonNode> timeline() {
        timelineCalls++;
        return timeline;
      }

      @Override
      public List<JsonNode> recipients() {
        recipientCalls++;
        return List.of(json("{'id':'r','recipient':'ana@example.com','role':'to'}"));
      }
    };
  }
}

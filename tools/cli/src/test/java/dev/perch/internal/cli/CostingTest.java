package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.perch.api.Cost;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** No money goes missing in silence, and every view of a cost gives the same figure. */
class CostingTest {
  private final List<JsonNode> forwarded = new CopyOnWriteArrayList<>();
  private final HttpServer downstream =
      Loopback.serve(
          exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            forwarded.add(Json.parse(body).orElseThrow().path("perch").path("state").path("cost"));
            exchange.sendResponseHeaders(204, -1);
          });

  @AutoClose private final Rig rig;

  CostingTest() throws IOException {
    rig = new Rig("ForwardUrl=" + Loopback.url(downstream));
  }

  @AfterEach
  void stop() {
    downstream.stop(0);
  }

  private void dated(String messageId, String type, String time) {
    rig.post(
        messageId + "/" + type,
        Payloads.about(messageId, type).replaceFirst("(?<=\"timestamp\":\")[^\"]+", time));
  }

  /** Delivers an event of message {@code m}, with the members of its cost in single quotes. */
  private void priced(String type, String members) {
    String cost = ("{'currency_code':'USD'," + members + "}").replace('\'', '"');
    rig.post(type, Payloads.with(Payloads.about("m", type), "cost", cost));
    rig.settle();
  }

  private JsonNode costsOn(String day) {
    JsonNode costs = rig.succeeds("costs", "--since", day, "--until", day, "--json").json();
    assertThat(Json.items(costs, "totals")).as("totals on " + day).hasSize(1);
    return Json.items(costs, "totals").get(0);
  }

  private Cost clientsCost() {
    return rig.client().message("m").orElseThrow().cost().orElseThrow();
  }

  private JsonNode lastForwarded() {
    return forwarded.get(forwarded.size() - 1);
  }

  private void assertEveryViewSays(String total) {
    assertThat(Json.text(lastForwarded(), "amount")).contains(total);
    assertThat(Json.write(rig.succeeds("message", "m", "--json").json().path("cost")))
        .isEqualTo(Json.write(lastForwarded()));
    assertThat(Json.text(costsOn("2026-11-03"), "amount")).contains(total);
    assertThat(clientsCost().amount()).isEqualTo(total);
  }

  private static Item headOf(String messageId) {
    return new Item().text("pk", "m#" + messageId).text("sk", "head#");
  }

  @Test
  void a_receipt_with_a_wrong_date_counts_on_the_day_of_its_other_events() {
    for (String year : List.of("1970-01-01", "2025-11-03", "2026-11-01", "2099-01-01")) {
      dated(year, "sms.delivered", year + "T00:00:00Z");
      rig.drain();
      dated(year, "sms.accepted", "2026-11-02T23:00:00Z");
    }
    rig.settle();

    assertThat(Json.text(costsOn("2026-11-02"), "amount")).contains("0.03800");
  }

  @Test
  void with_no_other_event_it_counts_on_the_day_that_it_arrived() {
    dated("past", "sms.delivered", "1970-01-01T00:00:00Z");
    dated("future", "sms.delivered", "2099-01-01T00:00:00Z");
    rig.clock.advance(Duration.ofDays(1));
    rig.settle();

    assertThat(Json.text(costsOn("2026-11-03"), "amount")).contains("0.00600");
  }

  @Test
  void a_head_that_an_earlier_release_dated_1970_moves_with_its_next_event() {
    rig.deliver("m", "sms.accepted");
    rig.drain();
    rig.store("LedgerTable")
        .update(headOf("m"), new Expression().set(new Item().number("firstAt", 0)));

    rig.deliver("m", "sms.delivered");
    rig.settle();

    assertEveryViewSays("0.00950");
  }

  @Test
  void a_new_component_is_merged_and_summed_like_the_others() {
    priced(
        "sms.accepted",
        "'amount':'0.00750','transaction_amount':'0.00650','surcharge_amount':'0.00100'");
    priced("sms.sent", "'amount':'0.00300','passthrough_amount':'0.00300'");

    assertEveryViewSays("0.01050");
    assertThat(clientsCost().otherAmounts()).containsOnlyKeys("surcharge_amount");
    assertThat(Json.text(lastForwarded(), "surcharge_amount")).contains("0.00100");
    assertThat(Json.text(costsOn("2026-11-03"), "other_amount")).contains("0.00100");
    assertThat(rig.succeeds("message", "m").out()).containsPattern("surcharge_amount +0.00100 USD");
  }

  @Test
  void a_head_with_a_new_component_and_a_flag_still_takes_one_write_unit() {
    priced(
        "sms.accepted",
        "'amount':'0.00750','transaction_amount':'0.00650','surcharge_amount':'0.00100'");
    priced("sms.sent", "'amount':'0.00400','passthrough_amount':'0.00300'");
    priced("sms.delivered", "'amount':'0'");

    Item head = rig.store("LedgerTable").get(headOf("m")).orElseThrow();
    assertThat(rig.ledger.head(Subject.of("m")).state().prices().components()).hasSize(4);
    assertThat(size(head)).isLessThan(1024);
  }

  /** At least the size that DynamoDB bills, for ASCII. */
  private static int size(Object value) {
    if (value instanceof Item item) {
      return 3
          + item.attributes().entrySet().stream()
              .mapToInt(e -> 1 + e.getKey().length() + size(e.getValue()))
              .sum();
    } else if (value instanceof ByteBuffer bytes) {
      return bytes.remaining();
    } else if (value instanceof List<?> list) {
      return 3 + list.stream().mapToInt(item -> 1 + size(item)).sum();
    }
    return value instanceof Boolean
        ? 1
        : value.toString().length() + (value instanceof Long ? 1 : 0);
  }

  @Test
  void a_bare_amount_counts_until_components_take_its_place() {
    priced(
        "sms.accepted", "'amount':'0.00950','transaction_amount':null,'passthrough_amount':null");
    assertEveryViewSays("0.00950");

    priced(
        "sms.sent",
        "'amount':'0.00900','transaction_amount':'0.00600','passthrough_amount':'0.00300'");
    assertEveryViewSays("0.00900");
    assertThat(Json.text(costsOn("2026-11-03"), "unexplained")).contains("0");
  }

  @Test
  void an_amount_that_the_components_do_not_explain_is_flagged_in_every_view() {
    priced("sms.accepted", "'amount':'0.00750','transaction_amount':'0.00650','fees':['0.00100']");

    assertEveryViewSays("0.00650");
    assertThat(Json.text(lastForwarded(), "unexplained_total")).contains("0.00750");
    assertThat(rig.succeeds("message", "m").out()).contains("0.00750 USD", "do not explain");
    assertThat(rig.succeeds("costs").out()).contains("1 message with a total");
  }
}

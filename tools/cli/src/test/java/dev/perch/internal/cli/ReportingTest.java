package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.api.Message;
import dev.perch.internal.core.Json;
import dev.perch.internal.operations.Costs;
import dev.perch.internal.operations.EventFilter;
import dev.perch.internal.operations.Events;
import dev.perch.internal.operations.Span;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.template.Home;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A message's facts, and the reports and exports that are made of them. */
class ReportingTest {
  private static final Duration NOW = Duration.ZERO;

  @AutoClose private final Rig rig;

  ReportingTest() throws IOException {
    rig = new Rig("Hold=0");
    rig.functions.sweep();
  }

  private void sms(
      String id, Duration ago, String carrier, String outcome, int seconds, String more) {
    rig.deliver(ago, id, "sms.accepted", more);
    rig.deliver(
        ago.minusSeconds(seconds),
        id,
        "sms." + outcome,
        "'carrier':'" + carrier + "'" + (more.isEmpty() ? "" : "," + more));
  }

  private JsonNode json(String command) {
    return rig.succeeds((command + " --json").split(" ")).json();
  }

  private List<JsonNode> lines(String command) {
    return rig.succeeds(command.split(" "))
        .out()
        .lines()
        .map(line -> Json.parse(line).orElseThrow())
        .toList();
  }

  private void closeDays() {
    for (int i = 0; i < 6; i++) {
      rig.functions.sweep();
      rig.clock.advance(Duration.ofMinutes(6));
    }
  }

  @Test
  void a_failure_keeps_its_facts_in_any_order_and_erasure_takes_only_its_free_text() {
    rig.deliver(NOW, "m", "sms.failed", "");
    rig.drain();
    rig.deliver(Duration.ofSeconds(5), "m", "sms.sent", "'carrier':'Before Porting'");
    rig.deliver(Duration.ofMillis(6500), "m", "sms.accepted", "");
    rig.deliver(NOW, "mail", "email.bounced", "'bounce_description':'No mailbox ben@example.com'");
    rig.drain();
    Message ours = rig.client().message("m").orElseThrow();

    assertThat(rig.succeeds("message", "m", "--json").out())
        .contains(
            """
        "error":{"code":"blocked_by_carrier","description":"Filtered by the network"},"carrier":"Example Mobile","country":"US","segments":1,"tags":{"flow":"receipt"},"took_seconds":6.5""");
    assertThat(List.of(ours.error().orElseThrow().code(), ours.carrier(), ours.took()))
        .containsExactly(
            "blocked_by_carrier",
            Optional.of("Example Mobile"),
            Optional.of(Duration.ofMillis(6500)));
    assertThat(rig.succeeds("message", "mail").out()).contains("550: No mailbox ben@example.com");
    rig.succeeds("erase", "--to", "ben@example.com", "--yes");
    assertThat(json("message mail").at("/recipients/0/error").toString())
        .isEqualTo("{\"code\":\"550\",\"description\":null}");
    assertThat(rig.everythingStored()).doesNotContain("ben@");
  }

  @Test
  void a_delivery_ends_an_earlier_failure_and_not_a_later_bounce() {
    sms("m", Duration.ofMinutes(1), "A", "undelivered", 5, "");
    rig.deliver(NOW, "m", "sms.delivered", "");
    rig.deliver(NOW, "mail", "email.out_of_band_bounce", "'recipient_id':'r'");
    rig.deliver(NOW, "mail", "email.delivered", "'recipient_id':'r'");
    rig.drain();

    assertThat(rig.message("m").error()).isEmpty();
    assertThat(rig.message("mail").error()).isPresent();
  }

  @Test
  void a_failing_carrier_shows_in_the_report_the_status_and_the_metrics() {
    for (int i = 0; i < 20; i++) {
      sms(
          "bad" + i,
          Duration.ofMinutes(10),
          "=Slow, Mobile",
          i < 6 ? "failed" : "delivered",
          i == 19 ? 200 : 150,
          "'country_code':'GB'");
    }
    sms("good", Duration.ofMinutes(10), "Quick", "delivered", 2, "");
    sms("old", Duration.ofMinutes(61), "Quick", "failed", 2, "");
    rig.deliver(NOW, "waiting", "sms.accepted", "");
    rig.deliver(NOW, "inbound", "sms.received", "");
    rig.drain();

    assertThat(json("delivery --since 1h --by Country,carrier").at("/groups/0").toString())
        .isEqualTo(
            """
        {"key":{"country":"GB","carrier":"=Slow, Mobile"},"messages":20,"delivered":14,"failed":6,"pending":0,"delivery_rate":0.7000,"p50_seconds":150,"p95_seconds":200}""");
    assertThat(rig.succeeds("delivery", "--by", "carrier", "--csv").out().lines())
        .containsExactly(
            "carrier,messages,delivered,failed,pending,delivery_rate,p50_seconds,p95_seconds",
            "\"\",1,0,0,1,,,",
            "\"'=Slow, Mobile\",20,14,6,0,0.7000,150,200",
            "Quick,1,1,0,0,1.0000,2,2");
    assertThat(rig.succeeds("delivery", "--by", "error,tag:flow").out())
        .containsPattern("blocked_by_carrier / flow=receipt +6 +0 +6");
    assertThat(rig.perch("status").out())
        .contains("6 of 20 recent sms messages through =Slow, Mobile have failed");
    assertThat(rig.metric("Failed")).hasSize(22).filteredOn(value -> value == 1).hasSize(7);
    assertThat(rig.metric("TimeToDeliver")).contains(150_000, 2000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tag:a,b", "flow", "tag:", "day,", "country:US"})
  void a_grouping_that_is_not_known_is_refused(String by) {
    assertThat(Stream.of("costs", "delivery").map(command -> rig.perch(command, "--by", by)))
        .allMatch(ran -> ran.code() == 2 && ran.err().contains("tag:NAME"));
  }

  @Test
  void an_export_has_a_row_for_each_message_and_adds_up_to_the_costs() throws IOException {
    BirdSimulator bird = rig.connectBird();
    bird.traffic(40);
    bird.runFor(Duration.ofMinutes(11));
    sms("euro", NOW, "A", "delivered", 0, "'reference':'=1+1'");
    rig.deliver(
        NOW, "euro", "sms.sent", "'cost':{'currency_code':'EUR','surcharge_amount':'-0.5'}");
    rig.drain();

    JsonNode costs = json("costs --by channel");
    List<CSVRecord> rows =
        CSVFormat.RFC4180
            .builder()
            .setHeader()
            .get()
            .parse(new StringReader(rig.succeeds("export", "messages", "--csv").out()))
            .getRecords();

    assertThat(rows)
        .hasSize(costs.path("rows").findValues("messages").stream().mapToInt(JsonNode::asInt).sum())
        .hasSameSizeAs(lines("export messages"));
    assertThat(rows)
        .filteredOn(row -> row.get("channel").equals("email"))
        .hasSize(costs.path("emails").asInt())
        .isNotEmpty();
    assertThat(costs.path("totals"))
        .hasSize(2)
        .allSatisfy(
            total -> {
              for (String column :
                  List.of("amount", "transaction_amount", "passthrough_amount", "other_amount")) {
                assertThat(
                        rows.stream()
                            .filter(
                                row ->
                                    row.get("currency_code")
                                            .equals(total.path("currency_code").asText())
                                        && !row.get(column).isEmpty())
                            .map(row -> new BigDecimal(row.get(column)))
                            .reduce(BigDecimal.ZERO, BigDecimal::add))
                    .isEqualByComparingTo(total.path(column).asText());
              }
            });
    assertThat(rows)
        .filteredOn(row -> row.get("id").equals("euro"))
        .map(row -> row.get("reference"))
        .containsExactly("'=1+1", "'=1+1");
  }

  @Test
  void a_settled_day_is_read_from_its_totals_and_no_late_change_goes_missing() {
    Duration yesterday = Duration.ofHours(24);
    IntStream.range(0, 8)
        .forEach(i -> sms("m" + i, yesterday.plusMinutes(20L * i), "A", "delivered", 3, ""));
    rig.deliver(yesterday, "late", "sms.accepted", "");
    rig.deliver(yesterday, "moved", "sms.sent", "");
    rig.drain();
    String day = "--since 2026-11-02 --until 2026-11-02";
    JsonNode before = json("costs --by tag,carrier " + day);
    closeDays();

    assertThat(json("costs --by tag,carrier " + day)).isEqualTo(before);
    Span span =
        new Span(Instant.parse("2026-11-02T00:00:00Z"), Instant.parse("2026-11-03T00:00:00Z"));
    assertThat(
            rig.callsOf(deployment -> Costs.of(deployment, span, "day", Span.Progress.UNWATCHED)))
        .containsExactly("Query", "Query");

    rig.deliver(NOW, "late", "sms.delivered", "");
    rig.deliver(Duration.ofDays(2), "moved", "sms.accepted", "");
    sms("new", yesterday, "B", "failed", 3, "");
    rig.drain();
    closeDays();
    for (String range :
        List.of(
            day,
            "--since 2026-11-02T08:30:00Z --until 2026-11-02T10:20:00Z",
            "--since 2026-11-01")) {
      List<JsonNode> rows = lines("export messages " + range);
      assertThat(new BigDecimal(json("costs " + range).at("/totals/0/amount").asText()))
          .isEqualByComparingTo(
              rows.stream()
                  .map(row -> new BigDecimal(row.path("amount").asText("0")))
                  .reduce(BigDecimal.ZERO, BigDecimal::add));
      assertThat(json("delivery " + range).at("/total/messages").asInt()).isEqualTo(rows.size());
    }
    assertThat(json("costs " + day).at("/totals/0/amount").asText()).isEqualTo("0.09200");
  }

  @Test
  void a_change_between_a_days_closing_and_its_adding_up_counts_once() {
    rig.deliver(Duration.ofHours(24), "m", "sms.accepted", "");
    rig.drain();
    rig.functions.sweep();
    rig.deliver(NOW, "m", "sms.delivered", "");
    rig.drain();
    closeDays();

    assertThat(json("costs").at("/totals/0").toString())
        .contains("\"messages\":1", "\"amount\":\"0.00950\"");
  }

  @Test
  void every_recent_event_is_found_without_a_scan() {
    rig.deliver(Duration.ofDays(3), "old", "email.delivered", "");
    rig.drain();
    rig.clock.advance(Duration.ofHours(1));
    rig.deliver(NOW, "usual", "sms.accepted", "");
    rig.deliver(NOW, "old", "email.opened", "");
    rig.deliver(NOW, "domain", "domain.failed", "");
    rig.deliver(NOW, "redated", "sms.delivered", "");
    rig.post("junk", "junk");
    rig.drain();
    rig.succeeds("events", "dismiss", "junk", "--yes");
    rig.clock.advance(Duration.ofSeconds(1));
    rig.deliver(Duration.ofDays(2), "redated", "sms.accepted", "");
    rig.drain();
    rig.deliver(NOW, "unseen", "sms.accepted", "");
    List<String> found = new ArrayList<>();
    EventFilter recent =
        new EventFilter(
            Set.of(), List.of(), rig.clock.instant().minusSeconds(60), null, null, null);

    assertThat(
            rig.callsOf(
                deployment ->
                    new Events(deployment)
                        .list(recent, null, 50)
                        .forEach(event -> found.add(event.id()))))
        .doesNotContain("Scan");
    assertThat(found)
        .containsExactlyInAnyOrder(
            "usual/sms.accepted",
            "old/email.opened",
            "domain/domain.failed",
            "redated/sms.delivered",
            "redated/sms.accepted",
            "junk",
            "unseen/sms.accepted");
    assertThat(rig.callsOf(deployment -> new Events(deployment).list(EventFilter.of(), null, 5)))
        .doesNotContain("Scan");
    assertThat(rig.succeeds("redrive", "--include-done", "--since", "1m", "--dry-run").err())
        .doesNotContain("whole inbox");
  }

  @Test
  void an_exported_event_is_on_one_line_in_the_forwarded_shape() throws IOException {
    rig.post("pretty", Files.readString(Home.resolve("events/bird/sms.accepted.json")));
    rig.post("junk", "junk");
    rig.drain();

    assertThat(lines("export events --since 1h"))
        .singleElement()
        .satisfies(
            line -> {
              assertThat(line.path("data"))
                  .isEqualTo(
                      Json.parse(Payloads.sample("sms.accepted")).orElseThrow().path("data"));
              assertThat(
                      Stream.of("/perch/key", "/perch/webhook_id", "/perch/state/status")
                          .map(path -> line.at(path).asText()))
                  .containsExactly(rig.event("pretty").key(), "pretty", "accepted");
            });
  }
}

package dev.perch.internal.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ApiTest extends Fixture {
  @Test
  void a_wrong_key_and_anything_undeclared_are_refused() {
    assertThat(call("GET", webhook, "", "Authorization", "Bearer bk_us1_other").status())
        .isEqualTo(401);
    assertThat(call("POST", webhook + "/replay", "{'limit':5}").status()).isEqualTo(422);
    assertThat(call("PATCH", webhook, "{'events':['sms.*']}").status()).isEqualTo(422);
    assertThat(call("PATCH", webhook, "{'url':'http://example.com'}").status()).isEqualTo(422);
    assertThat(get("/v1/sms/messages?limit=101").status()).isEqualTo(422);
    assertThat(get("/v1/email/messages?status=bounced&status=rejected").status()).isEqualTo(422);
    assertThat(get("/v1/sms/messages?updated_after=x").json().at("/error/details/0/param").asText())
        .isEqualTo("updated_after");
    assertThat(bird.requests()).endsWith("GET /v1/sms/messages?updated_after=x -> 422");
  }

  @Test
  void a_repeated_idempotency_key_creates_one_endpoint() {
    String body = "{'url':'" + receiverUrl + "/2','events':['sms.sent']}";
    Answer first = call("POST", "/v1/webhooks", body, "Idempotency-Key", "k");
    Answer again = call("POST", "/v1/webhooks", body, "Idempotency-Key", "k");
    Answer other = call("DELETE", webhook, "", "Idempotency-Key", "k");

    assertThat(again.status()).isEqualTo(201);
    assertThat(again.json()).isEqualTo(first.json());
    assertThat(again.headers().firstValue("Idempotency-Replay")).contains("true");
    assertThat(other.json().at("/error/code").asText()).isEqualTo("E01005");
    assertThat(column(get("/v1/webhooks?url=" + receiverUrl + "/2"), "id"))
        .containsExactly(first.json().path("id").asText());
  }

  @Test
  void deleting_an_endpoint_ends_its_retries() {
    bird.receiverDown(true);
    oneEvent();

    assertThat(call("DELETE", webhook, "").status()).isEqualTo(204);
    assertThat(bird.nextDue()).isEmpty();
    assertThat(get(webhook).status()).isEqualTo(404);
  }

  @Test
  void a_spent_limit_answers_429_until_the_next_minute() {
    bird.rateLimits(1, 500, 60);
    clock.advance(Duration.ofSeconds(20));

    assertThat(get("/v1/webhooks").headers().firstValue("RateLimit")).contains("\"list\";r=0;t=40");
    assertThat(get("/v1/webhooks").headers().firstValue("Retry-After")).contains("40");
    assertThat(get(webhook).status()).isEqualTo(200);
    clock.advance(Duration.ofSeconds(40));
    assertThat(get("/v1/webhooks").status()).isEqualTo(200);
  }

  @Test
  void cursors_reach_every_attempt_in_one_millisecond_and_old_paging_cannot() {
    for (int i = 0; i < 7; i++) {
      oneEvent();
    }
    String attempts = webhook + "/attempts?limit=3";
    assertThat(everyPage(attempts, "id")).hasSize(7).doesNotHaveDuplicates();

    bird.oldPaging(true);

    assertThat(get(attempts).json().has("next_cursor")).isFalse();
    assertThat(get(attempts + "&starting_after=MA").status()).isEqualTo(422);
    assertThat(column(get(attempts + "&before=" + START), "id")).isEmpty();
    assertThat(column(get(attempts + "&after=" + START), "id")).isEmpty();
    assertThat(column(get(attempts + "&before=" + START.plusMillis(1)), "id")).hasSize(3);
  }

  @Test
  void messages_are_listed_newest_first_for_thirty_days() {
    String first = bird.sms(PHONE);
    String refresh = get("/v1/sms/messages").json().path("refresh_cursor").asText();
    clock.advance(Duration.ofDays(1));
    String second = bird.sms(PHONE);
    String third = bird.sms(PHONE);

    assertThat(everyPage("/v1/sms/messages?limit=2&created_after=" + START, "id"))
        .containsExactly(third, second, first);
    assertThat(column(get("/v1/sms/messages?ending_before=" + refresh), "id"))
        .containsExactly(third, second);
    assertThat(column(get("/v1/sms/messages?status=delivered&tag=flow"), "id"))
        .containsExactly(first);
    clock.advance(Duration.ofDays(30));
    assertThat(column(get("/v1/sms/messages"), "id")).containsExactly(third, second);
    assertThat(get("/v1/sms/messages/" + first).status()).isEqualTo(404);
  }

  @Test
  void the_read_api_shows_only_what_the_clock_has_reached() {
    String email = "/v1/email/messages/" + bird.email("one@example.com", "two@example.com");
    assertThat(column(get(email + "/events"), "type"))
        .containsExactly("email.accepted", "email.accepted");

    clock.advance(Duration.ofSeconds(10));

    assertThat(everyPage(email + "/events?limit=3", "id")).hasSize(8).doesNotHaveDuplicates();
    assertThat(column(get(email + "/recipients"), "status"))
        .containsExactly("delivered", "delivered");
    assertThat(get(email).json().path("open_count").asInt()).isEqualTo(2);
  }

  @Test
  void some_things_are_known_only_to_the_read_api() {
    String hidden = bird.smsWithCallbackUrl(PHONE);
    String charged = bird.sms(PHONE);
    String group = bird.whatsAppGroup(3);
    bird.runFor(Duration.ofSeconds(10));
    assertThat(bird.truth(charged).costOnlyInApi()).isFalse();
    bird.chargeSilently(charged, "0.01000");

    assertThat(bird.arrivals(hidden)).isEmpty();
    assertThat(column(get("/v1/sms/messages/" + hidden + "/events"), "type"))
        .containsExactly("sms.accepted", "sms.sent", "sms.delivered");
    assertThat(get("/v1/sms/messages/" + charged).json().at("/cost/amount").asText())
        .isEqualTo("0.01650");
    assertThat(bird.truth(charged).costOnlyInApi()).isTrue();
    assertThat(bird.truth(group).status()).isEqualTo("sent");
    assertThat(get("/v1/whatsapp/messages/" + group).json().path("status").asText())
        .isEqualTo("delivered");
  }

  @Test
  void traffic_is_readable_varied_and_over_in_ten_minutes() {
    List<String> ids = bird.traffic(1000);
    bird.receiverDown(true);
    bird.pause(endpoint);
    bird.runFor(Duration.ofMinutes(10));
    List<List<Fact>> stories = ids.stream().map(bird::facts).toList();

    assertThat(bird.nextDue()).isEmpty();
    assertThat(
            Stream.of("sms", "email", "whatsapp")
                .flatMap(
                    family -> everyPage("/v1/" + family + "/messages?limit=100", "id").stream())
                .sorted()
                .toList())
        .isEqualTo(ids.stream().sorted().toList());
    assertThat(stories.stream().flatMap(List::stream).map(Fact::type).distinct())
        .hasSize(29)
        .isSubsetOf(EventTypes.ALL);
    assertThat(stories)
        .anyMatch(facts -> facts.size() == 3 && facts.get(2).time().isBefore(facts.get(1).time()));
  }

  @Test
  void the_same_seed_tells_the_same_stories() {
    try (BirdSimulator twin = BirdSimulator.start(clock, 7)) {
      List<String> ids = bird.traffic(50);
      assertThat(twin.traffic(50)).isEqualTo(ids);
      clock.advance(Duration.ofMinutes(10));

      assertThat(ids).allSatisfy(id -> assertThat(twin.facts(id)).isEqualTo(bird.facts(id)));
    }
  }
}

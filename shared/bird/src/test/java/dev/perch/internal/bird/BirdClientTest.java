package dev.perch.internal.bird;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.core.event.Channel;
import dev.perch.internal.core.replay.ReplayWindow;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against scripted answers, for what a well-behaved simulator never says. */
class BirdClientTest {
  private static final String KEY = "bk_eu1_verysecret";
  private static final Instant NOW = Instant.parse("2026-11-03T10:00:00Z");

  private record Scripted(int status, String body, Map<String, String> headers) {}

  private final Queue<Scripted> script = new ConcurrentLinkedQueue<>();
  private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
  private final List<Duration> waits = new ArrayList<>();
  private final Pace pace = Pace.unhurried(Clock.fixed(NOW, ZoneOffset.UTC), waits::add);
  private HttpServer server;
  private BirdAccount account;
  private BirdHttp http;
  private Webhooks webhooks;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange);
            Scripted next = script.remove();
            next.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(next.status(), 0);
            exchange.getResponseBody().write(next.body().getBytes(UTF_8));
          }
        });
    server.start();
    account = BirdAccount.of(KEY, "http://127.0.0.1:" + server.getAddress().getPort() + "/", null);
    http = new BirdHttp(account, pace);
    webhooks = new Webhooks(http);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(int status, String body) {
    script.add(new Scripted(status, body, Map.of()));
  }

  private static String sample(String name) throws IOException {
    try (InputStream json = BirdClientTest.class.getResourceAsStream("/" + name + ".json")) {
      return new String(json.readAllBytes(), UTF_8);
    }
  }

  @Test
  void the_host_comes_from_the_keys_region_and_no_error_shows_the_key() {
    assertThat(BirdAccount.fromSecret(" " + KEY + "\n").orElseThrow().url())
        .hasToString("https://eu1.platform.bird.com");
    assertThat(BirdAccount.of(KEY, null, null).toString()).doesNotContain("verysecret");
    assertThatThrownBy(() -> BirdAccount.of("bk_eu1_very\nsecret", null, null))
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> BirdAccount.of("bm_eu1_x", null, null))
        .hasMessageContaining("workspace key");
    assertThatThrownBy(() -> BirdAccount.of(KEY, "http://example.com", null))
        .hasMessageContaining("https");
    answer(401, "{\"name\":\"Unauthorized\",\"message\":\"" + KEY + " is revoked\"}");
    assertThatThrownBy(() -> webhooks.find("whk", ""))
        .hasMessageContaining("<key> is revoked Check the API key")
        .hasMessageNotContaining("verysecret");
  }

  @Test
  void throttling_and_a_proxys_html_are_retried_under_one_idempotency_key() throws IOException {
    script.add(
        new Scripted(429, "{\"error\":{\"name\":\"RateLimited\"}}", Map.of("Retry-After", "7")));
    answer(502, "<html>Bad gateway</html>");
    answer(201, sample("createWebhook"));

    Webhooks.Created created =
        webhooks.create("https://example.com/hooks/bird", Set.of("sms.delivered"), "Perch");

    assertThat(created.secret().reveal()).isEqualTo("whsec_c2FtcGxlLXNlY3JldC1udW1iZXItb25l");
    assertThat(waits).hasSize(2).startsWith(Duration.ofSeconds(7));
    assertThat(
            requests.stream()
                .map(request -> request.getRequestHeaders().getFirst("Idempotency-Key"))
                .distinct())
        .singleElement()
        .isNotNull();
  }

  @Test
  void the_replay_quota_and_the_wrong_region_are_not_retried() throws IOException {
    answer(429, sample("error.replay-quota"));
    answer(421, sample("error.misdirected"));

    assertThatThrownBy(() -> webhooks.replay("whk", new ReplayWindow(NOW, NOW, NOW)))
        .matches(e -> ((BirdException) e).isReplayQuota());
    assertThatThrownBy(() -> webhooks.find("whk", ""))
        .hasMessageContaining("Use eu1.platform.bird.com");
    assertThat(waits).isEmpty();
  }

  @Test
  void a_server_that_is_gone_is_an_error_after_three_tries() {
    server.stop(0);

    assertThatThrownBy(() -> webhooks.find("whk", ""))
        .isInstanceOf(BirdException.class)
        .hasMessageContaining("no answer");
    assertThat(waits).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(60)
  void an_answer_that_stalls_before_or_after_its_headers_is_given_up(boolean sendsHeaders) {
    server.createContext(
        "/stalling",
        exchange -> {
          if (sendsHeaders) {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
          }
        });
    BirdHttp impatient = new BirdHttp(account, pace, Duration.ofMillis(300));

    assertThatThrownBy(() -> impatient.read("/stalling"))
        .isInstanceOf(BirdException.class)
        .hasMessageContainingAll("no answer", "Timeout");
    assertThat(waits).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{}",
        "<html>Sign in</html>",
        "{\"data\":null}",
        "{\"data\":[],\"next_cursor\":\"same\"}"
      })
  void a_200_that_is_not_a_page_is_never_taken_for_the_end_of_the_list(String body) {
    answer(200, body);

    assertThatThrownBy(() -> new Messages(http).list(Channel.SMS, NOW, null, "same"))
        .isInstanceOf(BirdException.class);
  }

  @Test
  void birds_samples_are_read_and_a_cursor_is_followed() throws IOException {
    answer(200, sample("getWebhook"));
    answer(200, sample("listSMSMessages"));
    answer(200, sample("listWebhookAttempts"));
    answer(200, "{\"data\":[],\"next_cursor\":null}");

    assertThat(webhooks.find("whk", "").orElseThrow().status()).isEqualTo("degraded");
    assertThat(new Messages(http).list(Channel.SMS, NOW, null, null).items()).hasSize(2);
    List<Webhooks.DeliveryAttempt> attempts =
        webhooks.attempts("whk", NOW.minusSeconds(3600), NOW, 1000);

    assertThat(attempts)
        .extracting(Webhooks.DeliveryAttempt::status)
        .containsExactly("failed", "delivered", "failed");
    assertThat(requests.get(3).getRequestURI().getQuery())
        .isEqualTo(
            "after=2026-11-03T08:59:59.999Z&before=2026-11-03T10:00:00Z&limit=100&starting_after=opaque-next-1");
  }

  @Test
  void paging_by_time_keeps_the_rows_that_share_the_boundary_millisecond() {
    Function<IntStream, String> page =
        ids ->
            ids.mapToObj(
                    i ->
                        "{\"id\":\"a%d\",\"status\":\"failed\",\"attempted_at\":\"%s\"}"
                            .formatted(i, NOW.minusMillis(1 + i / 7)))
                .collect(joining(",", "{\"data\":[", "]}"));
    answer(200, page.apply(IntStream.range(0, 100)));
    answer(200, page.apply(IntStream.range(98, 120)));

    List<Webhooks.DeliveryAttempt> seen = webhooks.attempts("whk", NOW.minusSeconds(1), NOW, 1000);

    assertThat(seen).hasSize(120).doesNotHaveDuplicates();
    assertThat(requests.get(1).getRequestURI().getQuery())
        .contains("before=" + NOW.minusMillis(14))
        .doesNotContain("starting_after");
  }
}

package dev.perch.internal.console;

import static dev.perch.internal.rig.TestHandlers.handler;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.DoNotRetryException;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Attempts;
import dev.perch.internal.core.inbox.PerHandler;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.engine.ledger.Roster;
import dev.perch.internal.operations.Erasure;
import dev.perch.internal.operations.Events;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.Tap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lists of events, and what the buttons on an event's page do and say. */
class EventPagesTest {
  private static final String BY_ME =
      " by " + System.getProperty("user.name") + " at 2026-11-03 09:00:";

  @AutoClose
  private final Scene scene =
      new Scene(Config.parse("providers: {stripe: {preset: stripe, mode: test}}"));

  private String words(String path) throws Exception {
    return scene
        .get(path)
        .body()
        .replaceAll("(?s)<style.*</style>", "")
        .replaceAll("(<[^>]*>|\\s)+", " ");
  }

  /** Returns the page that it leads to. */
  private String press(String path) throws Exception {
    return words(scene.call("POST", path).headers().firstValue("Location").orElseThrow());
  }

  /**
   * Makes an event that is dead for {@code gone}, which got a 410, and that {@code busy} has put
   * off.
   */
  private void deadAndRetrying() throws Exception {
    scene.deadSms("e", "m");
    scene.deployWith(
        handler(
            "gone",
            event -> {
              throw new DoNotRetryException("410");
            }),
        handler("busy", event -> {}));
    Attempts failed = Attempts.NONE.failed(Attempts.Ending.FAILED, "410");
    Instant now = scene.clock.instant();
    scene.inbox.update(
        scene.row("e"),
        row ->
            row.with(Status.PARTLY_DEAD, now.plusSeconds(600))
                .with(
                    PerHandler.all(Attempts.DONE_AT_ONCE)
                        .with("gone", failed.becoming(Attempts.State.DEAD))
                        .with("busy", failed.waiting(Duration.ofMinutes(10), false, now))));
  }

  /** The worker runs as soon as a button has woken it. */
  private void withAQuickWorker() {
    Tap quick =
        call -> {
          Object answer = call.send();
          if (call.operation().equals("SendMessage")) {
            scene.drain();
          }
          return answer;
        };
    scene.front.servePages(new ConsoleServer(scene.deploymentThrough(quick), ""));
  }

  @Test
  void a_double_click_redrives_once_and_says_so() throws Exception {
    scene.deadSms("e", "m");
    withAQuickWorker();

    press("/redrive/e");

    assertThat(press("/redrive/e"))
        .contains("Redriven" + BY_ME, "witness has finished it.")
        .doesNotContain("Nothing was done");
    assertThat(new Events(scene.deployment).show("e").acts()).hasSize(1);
  }

  @Test
  void a_redrive_tells_of_each_handler_and_runs_once_though_it_fails_between_two_clicks()
      throws Exception {
    deadAndRetrying();
    withAQuickWorker();
    assertThat(words("/events/e")).doesNotContain("run out", "Redriven");

    press("/redrive/e");

    assertThat(press("/redrive/e"))
        .contains(
            "busy is tried again at 2026-11-03 09:10:01. gone has failed, and is not tried again.");
    assertThat(scene.row("e").attempts().of("gone").count()).isEqualTo(2);
    scene.clock.advance(Duration.ofSeconds(3));
    press("/redrive/e");
    assertThat(scene.row("e").attempts().of("gone").count()).isEqualTo(3);
  }

  @Test
  void a_dismissal_says_that_another_handler_goes_on_and_looking_again_says_the_same()
      throws Exception {
    deadAndRetrying();

    assertThat(press("/dismiss/e"))
        .contains(
            "Dismissed" + BY_ME, "busy is tried again at", "gone will not get it.", "Who acted");

    assertThat(scene.get("/events/e").body()).contains("<a href=\"/events/e\">Look again");
    assertThat(press("/redrive/e"))
        .contains("Nothing was done", "Dismissed" + BY_ME, "Look again")
        .doesNotContain("Redriven");
  }

  @Test
  void a_live_event_at_a_provider_in_test_mode_is_found_by_its_id_alone_and_ends_dismissed()
      throws Exception {
    scene.charge("evt_live", 0, "usd", 100, 0, true);
    assertThat(words("/events/evt_live")).contains("evt_live unreadable", "stripe is in test mode");

    assertThat(press("/dismiss/evt_live")).contains("evt_live dismissed", "Dismissed" + BY_ME);

    assertThat(words("/events?status=done")).contains("evt_live dismissed stripe");
    assertThat(words("/events?status=dismissed")).contains("evt_live dismissed stripe");
    assertThat(scene.get("/api/events/evt_live").body())
        .contains("\"dismissed\":true", "\"did\":\"dismissed\"");
    assertThat(scene.get("/events/evt_live?provider=bird").statusCode()).isEqualTo(404);
  }

  @Test
  void a_list_shows_the_provider_and_can_be_narrowed_to_one() throws Exception {
    scene.charge("evt_live", 0, "usd", 100, 0, true);
    scene.deadSms("whd_dead", "m");

    assertThat(words("/events")).contains("evt_live unreadable stripe", "whd_dead dead bird");
    assertThat(scene.get("/events?provider=stripe").body())
        .contains("evt_live", "/events?provider=stripe&amp;status=dead")
        .doesNotContain("whd_dead");
    assertThat(words("/events?provider=bird")).contains("whd_dead").doesNotContain("evt_live");
    assertThat(scene.get("/events?provider=nope").statusCode()).isEqualTo(400);
  }

  @Test
  void a_handlers_figures_lead_to_its_own_events() throws Exception {
    deadAndRetrying();

    assertThat(scene.get("/").body())
        .contains(
            "/events?handler=busy&amp;status=waiting\">1<",
            "/events?handler=busy&amp;status=dead\">0<")
        .contains(
            "/events?handler=gone&amp;status=waiting\">0<",
            "/events?handler=gone&amp;status=dead\">1<");
    for (String one : List.of("busy&status=waiting", "gone&status=dead")) {
      assertThat(scene.get("/events?handler=" + one).body()).contains("href=\"/events/e\"");
    }
    for (String none : List.of("busy&status=dead", "gone&status=waiting")) {
      assertThat(words("/events?handler=" + none)).contains("No such events");
    }
    assertThat(words("/events?handler=nope")).contains("No handler or destination is called");
  }

  @Test
  void the_backlog_lists_a_retry_once_it_is_due_as_its_figure_counts_it() throws Exception {
    deadAndRetrying();
    assertThat(words("/events?status=backlog")).contains("No such events");

    scene.clock.advance(Duration.ofMinutes(11));

    assertThat(scene.get("/events?status=backlog").body()).contains("href=\"/events/e\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {"/costs?days=7% 400 7%", "/search?q=a|b{c}^ 200 a|b{c}^"})
  void a_url_as_a_browser_sends_it_gets_the_consoles_own_page(
      String url, String status, String shown) throws IOException {
    try (Socket browser =
        new Socket(InetAddress.getLoopbackAddress(), scene.front.url().getPort())) {
      browser.setSoTimeout(60_000);
      browser
          .getOutputStream()
          .write(("GET " + url + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8));

      assertThat(new String(browser.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status)
          .contains("Overview", shown);
    }
  }

  @Test
  void a_search_finds_the_event_of_a_provider_that_has_left_the_file() throws Exception {
    Instant now = scene.deployment.now();
    new Roster(List.of(), Set.of("shop"), now).write(scene.deployment.ledgerTable());
    Delivery body = Delivery.of("{}");
    scene
        .deployment
        .inbox()
        .add(Row.arriving(Bird.USUAL, "old", Source.WEBHOOK, body, now).renamed("shop::old"));

    assertThat(scene.call("GET", "/search?q=old").headers().firstValue("Location"))
        .contains("/events/old?provider=shop");
  }

  @Test
  void a_dead_event_that_is_erased_is_not_shown_as_done() throws Exception {
    scene.deadSms("e", "m");

    new Erasure(scene.deployment, false).event("e");

    assertThat(words("/events/e")).contains("e erased");
    assertThat(words("/events?status=dismissed")).contains("No such events");
  }
}

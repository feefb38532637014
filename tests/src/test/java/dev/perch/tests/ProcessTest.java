package dev.perch.tests;

import static dev.perch.tests.Processes.eventually;
import static dev.perch.tests.Processes.kill;
import static dev.perch.tests.Processes.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.cli.Ran;
import dev.perch.internal.cli.Rig;
import dev.perch.internal.core.Json;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.template.Home;
import dev.perch.internal.template.Loopback;
import dev.perch.tests.Processes.Served;
import java.io.IOException;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as real processes, in real time. */
class ProcessTest {
  @TempDir Path directory;
  private Processes processes;

  @BeforeEach
  void open() throws IOException {
    processes = new Processes(directory);
  }

  @AfterEach
  void stop() {
    processes.close();
  }

  @Test
  void after_kill_9_under_load_every_acknowledged_event_finishes_once() throws Exception {
    Served first = processes.dev("--hold", "2s");
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    AtomicInteger next = new AtomicInteger();
    List<String> types = List.of("sms.sent", "sms.accepted", "sms.delivered");
    ExecutorService senders = Executors.newFixedThreadPool(8);
    for (int i = 0; i < 8; i++) {
      var unused =
          senders.submit(
              () -> {
                while (true) {
                  int n = next.getAndIncrement();
                  String id = "m" + n / 3 + "-" + types.get(n % 3);
                  if (first.post(id, Payloads.about("m" + n / 3, types.get(n % 3))) == 204) {
                    acknowledged.add(id);
                  }
                }
              });
    }
    eventually().until(() -> acknowledged.size() > 300);
    processes.close();
    senders.shutdown();
    assertThat(senders.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

    Served second = processes.dev("--hold", "2s");

    for (String id : acknowledged) {
      eventually().pollDelay(Duration.ZERO).until(() -> second.status(id).equals("done"));
      String[] parts = id.split("-", 2);
      assertThat(Json.items(second.get("/api/messages/" + parts[0]), "timeline"))
          .map(item -> Json.text(item, "type").orElseThrow())
          .containsOnlyOnce(parts[1]);
    }
    assertThat(run(processes.perch("status", "--local")).out()).contains("Nothing needs you");
  }

  @Test
  void a_handler_that_kills_the_real_worker_ends_dead_and_finishes_after_a_fix() throws Exception {
    Path bug = Files.createFile(directory.resolve("bug"));
    Served dev =
        processes.dev(
            "--parameter",
            "RetryFor=0",
            "--parameter",
            "HandlerTimeout=1s",
            "--parameter",
            "EnableExampleHandler=true");
    dev.post(
        "poison",
        Payloads.with(
            Payloads.about("p", "preference.revoked"),
            "metadata",
            Json.write(Map.of("halt_while", bug.toString()))));
    eventually().until(() -> dev.status("poison").equals("dead"));

    Files.delete(bug);
    assertThat(run(processes.perch("redrive", "--local", "poison")).code()).isZero();

    eventually().until(() -> dev.status("poison").equals("done"));
    assertThat(Ran.finishedHandlers(dev.get("/api/events/poison")))
        .containsExactly("opt-out-log", "saboteur");
  }

  @Test
  void dev_forwards_to_every_kind_of_destination_with_given_and_kept_secrets() throws Exception {
    Map<String, String> heard = new ConcurrentHashMap<>();
    HttpServer downstream =
        Loopback.serve(
            exchange -> {
              String path = exchange.getRequestURI().getPath();
              String secret =
                  path.equals("/given")
                      ? Rig.SECRET
                      : Files.readString(directory.resolve(".perch" + path)).strip();
              try {
                new Webhook(secret)
                    .verify(
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                        HttpHeaders.of(exchange.getRequestHeaders(), (a, b) -> true));
                heard.put(path, "" + exchange.getRequestHeaders().getFirst("Authorization"));
                exchange.sendResponseHeaders(204, -1);
              } catch (Exception forged) {
                exchange.sendResponseHeaders(401, -1);
              }
            });
    Files.writeString(
        directory.resolve("local.yaml"),
        """
        destinations:
          crm: {url: "HERE/given", timeout: 30s, headers: {Authorization: {secret: crm/token}}}
          billing: {url: "HERE/destination-secret-billing"}
          archive: {queue: "arn:aws:sqs:eu-west-1:123456789012:archive.fifo"}
          bus: {eventBus: default}
        """
            .replace("HERE", Loopback.url(downstream).toString()));
    Served dev =
        processes.dev(
            "--config=local.yaml",
            "--destination-secret=CRM=" + Rig.SECRET,
            "--header-secret=crm/token=Bearer a=",
            "--forward-url=" + Loopback.url(downstream) + "/forward-secret");

    dev.post("e", Payloads.about("m", "sms.accepted"));

    eventually().until(() -> dev.status("e").equals("done"));
    downstream.stop(0);
    assertThat(heard)
        .isEqualTo(
            Map.of(
                "/given",
                "Bearer a=",
                "/destination-secret-billing",
                "null",
                "/forward-secret",
                "null"));
    assertThat(Ran.finishedHandlers(dev.get("/api/events/e")))
        .contains("crm", "billing", "archive", "bus", "forward-http");
  }

  @Test
  void dev_receives_a_payment_and_finds_its_missed_success_in_the_given_api() throws Exception {
    Files.writeString(directory.resolve("local.yaml"), "providers: {stripe: {preset: stripe}}");
    try (StripeSimulator stripe = new StripeSimulator(Clock.systemUTC(), 1)) {
      Served dev =
          processes.dev(
              "--config=local.yaml",
              "--provider-secret=Stripe=whsec_another",
              "--provider-secret=stripe=whsec_signs",
              "--provider-key=stripe=" + stripe.apiKey(),
              "--provider-url=stripe=" + stripe.url());
      stripe.register(dev.url().resolve("/webhooks/stripe"), "whsec_signs", null);
      String id = stripe.payment(500, "jpy", "order-7").succeeds().id();
      eventually().until(() -> stripe.facts(id).size() == 2);
      assertThat(stripe.deliverNow(stripe.facts(id).get(0))).isTrue();

      Ran reconciled =
          run(processes.perch("reconcile", "--local", "--provider=stripe", "--since=1h"));

      assertThat(reconciled.code()).as(reconciled.out()).isZero();
      assertThat(dev.page("/api/subjects/stripe/" + id))
          .contains("\"status\":\"succeeded\"", "\"amount_received\":500", "order-7");
    }
  }

  @Test
  void dev_says_what_is_taken_and_leaves_no_process_behind_even_if_killed() throws Exception {
    Served dev = processes.dev();
    Ran samePort =
        run(processes.perch("dev", "--port", "" + dev.url().getPort(), "--data", "other"));
    assertThat(samePort.out())
        .contains("Port " + dev.url().getPort() + " is taken")
        .doesNotContain("Exception");
    assertThat(samePort.code()).isEqualTo(1);
    assertThat(run(processes.perch("dev", "--port", "0")).out()).contains("Another perch dev");
    List<ProcessHandle> children = dev.process().descendants().toList();
    assertThat(children).hasSize(2);

    kill(List.of(dev.process().toHandle()));

    eventually().until(() -> children.stream().noneMatch(Processes::isRunning));
    assertThat(run(processes.perch("status", "--local")).out()).contains("No perch dev is running");
  }

  @Test
  void a_deployed_stack_is_reached_through_its_outputs_secrets_and_event_source_mapping()
      throws Exception {
    try (ServerRig rig = new ServerRig()) {
      Function<String, ProcessBuilder> command =
          name -> {
            ProcessBuilder builder = processes.perch(name, "--stack", rig.stack.name(), "--json");
            rig.local.endpoints().applyTo(builder.environment());
            return builder;
          };

      Process status =
          command.apply("status").redirectOutput(directory.resolve("status").toFile()).start();
      // It waits for its probe to get through the worker.
      while (!status.waitFor(50, TimeUnit.MILLISECONDS)) {
        rig.drain();
      }
      assertThat(status.exitValue()).as(Files.readString(directory.resolve("status"))).isZero();
      assertThat(run(command.apply("pause")).code()).isZero();
      assertThat(rig.local.isWorkerEnabled()).isFalse();
      rig.deployment.signingSecret(Bird.USUAL).write("");
      assertThat(run(command.apply("status")).out())
          .contains("\"worker\":\"paused\"", "no signing secret");

      Files.copy(Home.resolve("samconfig.toml"), directory.resolve("samconfig.toml"));
      ProcessBuilder fromSamConfig = processes.perch("status", "--config-env", "production");
      rig.local.endpoints().applyTo(fromSamConfig.environment());
      assertThat(run(fromSamConfig).out()).contains("no stack called perch-production");
    }
  }

  @Test
  void the_console_shows_a_deployed_stack_only_to_whoever_has_its_token_and_takes_no_webhooks()
      throws Exception {
    try (ServerRig rig = new ServerRig()) {
      rig.post("e1", Payloads.about("m1", "sms.sent"));
      ProcessBuilder builder =
          processes.perch("console", "--stack", rig.stack.name(), "--port", "0");
      rig.local.endpoints().applyTo(builder.environment());

      Served console = processes.serve(builder);

      assertThat(console.url()).hasHost("127.0.0.1");
      HttpClient browser =
          HttpClient.newBuilder()
              .cookieHandler(new CookieManager())
              .followRedirects(HttpClient.Redirect.NORMAL)
              .build();
      assertThat(Served.page(browser, console.url())).contains(rig.stack.name());
      assertThat(Served.page(browser, console.url().resolve("/api/events/e1")))
          .contains("sms.sent");
      for (String path : List.of("/", "/api/events/e1", "/api/messages/m1", "/?token=guess")) {
        assertThat(console.page(path)).startsWith("Open the URL that perch console printed");
      }
      assertThat(console.post("e2", Payloads.about("m2", "sms.sent"))).isBetween(400, 499);
    }
  }

  @Test
  void dev_leaves_out_a_destination_beyond_this_machine_and_names_it() throws Exception {
    Files.writeString(
        directory.resolve("empty.yaml"),
        """
        destinations:
          crm: {url: 'https://crm.invalid/in', headers: {A: {secret: crm/token}}}
          mine: {url: 'http://127.0.0.1:9'}
        """);
    Process dev = processes.start(processes.perch("dev", "--port", "0"));

    assertThat(
            dev.inputReader(UTF_8).lines().takeWhile(line -> !line.startsWith("ready ")).toList())
        .anyMatch(line -> line.startsWith("holding back crm at https://crm.invalid/in"))
        .anyMatch(line -> line.startsWith("forwarding to mine"))
        .noneMatch(line -> line.startsWith("forwarding to crm"));
  }

  @Test
  void send_asks_before_it_posts_to_a_deployed_stack() throws Exception {
    try (ServerRig rig = new ServerRig()) {
      ProcessBuilder send = processes.perch("send", "sms.sent", "--stack", rig.stack.name());
      rig.local.endpoints().applyTo(send.environment());

      assertThat(run(send).out()).contains("deployed stack " + rig.stack.name(), "add --yes");
      assertThat(rig.deployment.inbox().scan()).isEmpty();

      send.command().add("--yes");
      // It is posted, and the receiver's simulated clock finds its signature out of date.
      assertThat(run(send).out()).contains("Refused with 401");
    }
  }

  @Test
  void the_demo_stays_up_with_a_dead_and_an_unreadable_event_to_look_at() throws Exception {
    Served demo =
        processes.serve(processes.perch("demo", "--messages", "5", "--serve", "--port", "0"));

    assertThat(demo.page("/")).contains("1 dead event", "1 unreadable event");
    assertThat(demo.status("whd_cut_short")).isEqualTo("unreadable");
  }

  @Test
  void the_launcher_says_when_java_or_node_is_missing() throws Exception {
    Path bin = Files.createDirectory(directory.resolve("bin"));
    for (String tool : List.of("dirname", "readlink")) {
      Files.createSymbolicLink(bin.resolve(tool), Path.of("/usr/bin", tool));
    }
    ProcessBuilder launcher =
        new ProcessBuilder("/bin/sh", Home.resolve("perch").toString(), "dev")
            .redirectErrorStream(true);
    launcher.environment().clear();
    launcher.environment().put("PATH", bin.toString());
    assertThat(run(launcher).out()).contains("needs a JDK");

    launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
    assertThat(run(launcher).out()).contains("needs Node.js 20");
  }
}

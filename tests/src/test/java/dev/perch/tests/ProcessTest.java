package dev.perch.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.cli.Perch;
import dev.perch.internal.cli.Ran;
import dev.perch.internal.cli.Rig;
import dev.perch.internal.core.Json;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.template.Home;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as real processes, in real time and a 256 MB heap. */
class ProcessTest {
  @TempDir Path directory;
  private final List<Process> started = new ArrayList<>();

  private record Served(Process process, URI url) {
    int post(String id, String body) {
      return Rig.post(url.resolve("/webhooks/bird"), id, body, Instant.now());
    }

    String page(String path) throws Exception {
      return page(Rig.HTTP, url.resolve(path));
    }

    static String page(HttpClient client, URI url) throws Exception {
      return client
          .send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString())
          .body();
    }

    JsonNode get(String path) throws Exception {
      return Json.parse(page(path)).orElseThrow();
    }

    String status(String id) throws Exception {
      return Json.text(get("/api/events/" + id), "status").orElse("unknown");
    }
  }

  @BeforeEach
  void haveNoDestinations() throws IOException {
    Files.createFile(directory.resolve("empty.yaml"));
  }

  @AfterEach
  void stop() {
    started.forEach(
        process ->
            kill(Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList()));
  }

  private static void kill(List<ProcessHandle> processes) {
    processes.forEach(ProcessHandle::destroyForcibly);
    eventually().until(() -> processes.stream().noneMatch(ProcessTest::isRunning));
  }

  /** A process that no one has reaped yet still counts as alive, but has no command line. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  /** The limit only keeps a broken test from hanging. */
  private static ConditionFactory eventually() {
    return await().atMost(Duration.ofMinutes(3));
  }

  private ProcessBuilder perch(String... args) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // Saves a fifth of each start. ArchiveIT runs the same classes verified.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Dperch.home=" + Home.resolve(""),
                "-cp",
                System.getProperty("java.class.path"),
                Perch.class.getName()));
    command.addAll(List.of(args));
    if (args[0].equals("dev")) {
      // The project's own perch.yaml names real servers.
      command.add("--config=" + directory.resolve("empty.yaml"));
    }
    return new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
  }

  private static Ran run(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ran(process.waitFor(), out, "");
  }

  private Served dev(String... more) throws IOException {
    ProcessBuilder builder = perch("dev", "--port", "0", "--secret", Rig.SECRET);
    if (Stream.of(more).anyMatch(flag -> flag.startsWith("--config"))) {
      builder.command().removeIf(flag -> flag.startsWith("--config"));
    }
    builder.command().addAll(List.of(more));
    return serve(builder);
  }

  /** Stops reading its output once it is ready, as a careless caller would. */
  private Served serve(ProcessBuilder builder) throws IOException {
    // Outside a project, the handlers are those on the tests' class path.
    builder.environment().remove("PERCH_CHECKOUT");
    Process process = builder.start();
    started.add(process);
    String ready =
        process
            .inputReader(UTF_8)
            .lines()
            .filter(line -> line.startsWith("ready "))
            .findFirst()
            .orElseThrow();
    return new Served(process, URI.create(ready.substring("ready ".length())));
  }

  @Test
  void after_kill_9_under_load_every_acknowledged_event_finishes_once() throws Exception {
    Served first = dev("--hold", "2s");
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
    stop();
    senders.shutdown();
    assertThat(senders.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

    Served second = dev("--hold", "2s");

    for (String id : acknowledged) {
      eventually().pollDelay(Duration.ZERO).until(() -> second.status(id).equals("done"));
      String[] parts = id.split("-", 2);
      assertThat(Json.items(second.get("/api/messages/" + parts[0]), "timeline"))
          .map(item -> Json.text(item, "type").orElseThrow())
          .containsOnlyOnce(parts[1]);
    }
    assertThat(run(perch("status", "--local")).out()).contains("Nothing needs you");
  }

  @Test
  void a_handler_that_kills_the_real_worker_ends_dead_and_finishes_after_a_fix() throws Exception {
    Path bug = Files.createFile(directory.resolve("bug"));
    Served dev =
        dev(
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
    assertThat(run(perch("redrive", "--local", "poison")).code()).isZero();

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
        dev(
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
          dev(
              "--config=local.yaml",
              "--provider-secret=Stripe=whsec_another",
              "--provider-secret=stripe=whsec_signs",
              "--provider-key=stripe=" + stripe.apiKey(),
              "--provider-url=stripe=" + stripe.url());
      stripe.register(dev.url().resolve("/webhooks/stripe"), "whsec_signs", null);
      String id = stripe.payment(500, "jpy", "order-7").succeeds().id();
      eventually().until(() -> stripe.facts(id).size() == 2);
      assertThat(stripe.deliverNow(stripe.facts(id).get(0))).isTrue();

      Ran reconciled = run(perch("reconcile", "--local", "--provider=stripe", "--since=1h"));

      assertThat(reconciled.code()).as(reconciled.out()).isZero();
      assertThat(dev.page("/api/subjects/stripe/" + id))
          .contains("\"status\":\"succeeded\"", "\"amount_received\":500", "order-7");
    }
  }

  @Test
  void dev_says_what_is_taken_and_leaves_no_process_behind_even_if_killed() throws Exception {
    Served dev = dev();
    Ran samePort = run(perch("dev", "--port", "" + dev.url().getPort(), "--data", "other"));
    assertThat(samePort.out())
        .contains("Port " + dev.url().getPort() + " is taken")
        .doesNotContain("Exception");
    assertThat(samePort.code()).isEqualTo(1);
    assertThat(run(perch("dev", "--port", "0")).out()).contains("Another perch dev");
    List<ProcessHandle> children = dev.process().descendants().toList();
    assertThat(children).hasSize(2);

    kill(List.of(dev.process().toHandle()));

    eventually().until(() -> children.stream().noneMatch(ProcessTest::isRunning));
    assertThat(run(perch("status", "--local")).out()).contains("No perch dev is running");
  }

  @Test
  void a_deployed_stack_is_reached_through_its_outputs_secrets_and_event_source_mapping()
      throws Exception {
    try (ServerRig rig = new ServerRig()) {
      Function<String, ProcessBuilder> command =
          name -> {
            ProcessBuilder builder = perch(name, "--stack", rig.stack.name(), "--json");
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
      ProcessBuilder fromSamConfig = perch("status", "--config-env", "production");
      rig.local.endpoints().applyTo(fromSamConfig.environment());
      assertThat(run(fromSamConfig).out()).contains("no stack called perch-production");
    }
  }

  @Test
  void the_console_shows_a_deployed_stack_only_to_whoever_has_its_token_and_takes_no_webhooks()
      throws Exception {
    try (ServerRig rig = new ServerRig()) {
      rig.post("e1", Payloads.about("m1", "sms.sent"));
      ProcessBuilder builder = perch("console", "--stack", rig.stack.name(), "--port", "0");
      rig.local.endpoints().applyTo(builder.environment());

      Served console = serve(builder);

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
    Process dev = perch("dev", "--port", "0").start();
    started.add(dev);

    assertThat(
            dev.inputReader(UTF_8).lines().takeWhile(line -> !line.startsWith("ready ")).toList())
        .anyMatch(line -> line.startsWith("holding back crm at https://crm.invalid/in"))
        .anyMatch(line -> line.startsWith("forwarding to mine"))
        .noneMatch(line -> line.startsWith("forwarding to crm"));
  }

  @Test
  void send_asks_before_it_posts_to_a_deployed_stack() throws Exception {
    try (ServerRig rig = new ServerRig()) {
      ProcessBuilder send = perch("send", "sms.sent", "--stack", rig.stack.name());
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
    Served demo = serve(perch("demo", "--messages", "5", "--serve", "--port", "0"));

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

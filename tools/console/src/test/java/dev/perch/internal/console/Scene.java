package dev.perch.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.engine.ledger.Kind;
import dev.perch.internal.engine.ledger.ProviderNotes;
import dev.perch.internal.engine.reconciler.DriftLog;
import dev.perch.internal.engine.table.Items;
import dev.perch.internal.local.ControlPlane;
import dev.perch.internal.local.Front;
import dev.perch.internal.memory.MemoryServices;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.rig.EngineRig;
import dev.perch.internal.rig.MemoryStack;
import dev.perch.internal.rig.Site;
import dev.perch.internal.rig.Tap;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.simulator.PaymentStory;
import dev.perch.internal.simulator.SimulatedClock;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.simulator.StripeStories;
import dev.perch.internal.template.Endpoints;
import dev.perch.internal.template.Loopback;
import dev.perch.worker.WorkerFunction;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stack in memory behind the console, in which an event is dead at its first failure. */
final class Scene extends EngineRig {
  static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
  static final Instant START = Instant.parse("2026-11-03T09:00:00Z");

  private static final ControlPlane CONTROL = new ControlPlane();
  private static final URI AWS = Loopback.url(Loopback.serve(CONTROL));

  final Deployment deployment = Deployment.of(platform, aws);
  final Front front;

  private final HttpClient http = HttpClient.newHttpClient();
  private @Nullable StripeSimulator stripe;
  private int events;

  Scene() {
    this(Config.NONE);
  }

  Scene(Config config) {
    this(new Front(0), config);
  }

  private Scene(Front front, Config config) {
    super(WorkerFunction::new, siteBehind(front, config), () -> true);
    this.front = front;
    CONTROL.add(stack);
    functions.sweep();
    front.serveWebhooks(this::receive);
    front.servePages(new ConsoleServer(deployment, "--local=/data"));
  }

  private static Site siteBehind(Front front, Config config) {
    SimulatedClock clock = new SimulatedClock(START);
    MemoryServices services = Site.calmServices(clock);
    return new Site(
        new MemoryStack("console", Map.of("RetryFor", "0"), config, front.url(), services),
        clock,
        services,
        new Endpoints(AWS, AWS, AWS, AWS).aws());
  }

  Deployment deploymentThrough(Tap tap) {
    return Deployment.of(platform.with(tap.on(platform.services())), aws);
  }

  /** Delivers a priced SMS event a second from now, and lets the worker see it. */
  void sms(String webhookId, String messageId, String type, int second, String reference)
      throws Exception {
    Map<String, Object> data =
        Map.of(
            "sms_id",
            messageId,
            "to",
            "+15550100002",
            "reference",
            reference,
            "cost",
            Map.of("currency_code", "USD", "transaction_amount", "0.00650"));
    deliverBody(
        webhookId,
        Json.write(Map.of("type", type, "timestamp", START.plusSeconds(second), "data", data)));
  }

  static Scene withPayments() {
    Scene scene =
        new Scene(
            Config.parse(
                "providers: {stripe: {preset: stripe}, paddle: {preset: paddle}, twilio: {preset: twilio}}"));
    new ProviderNotes(scene.deployment.ledgerTable(), "stripe").noteTakesBothModes();
    return scene;
  }

  /** Lets Stripe's simulator tell some stories, which take at most a minute, and counts them. */
  <T> T atStripe(Function<StripeStories, T> stories) {
    if (stripe == null) {
      stripe = new StripeSimulator(clock, 1);
      signingSecret("stripe").write(SECRET);
      stripe.register(front.url().resolve("/webhooks/stripe"), SECRET, null);
    }
    T told = stories.apply(stripe.stories());
    clock.advance(Duration.ofMinutes(1));
    stripe.deliverDue();
    functions.drain(1);
    return told;
  }

  /** The same for a payment whose events come shuffled, a second apart. */
  String shuffledAtStripe(Random dice, Function<StripeStories, PaymentStory> story) {
    String id =
        atStripe(
                stories -> {
                  stripe.drop(any -> true);
                  return story.apply(stories);
                })
            .id();
    List<Fact> facts = new ArrayList<>(stripe.story(id));
    Collections.shuffle(facts, dice);
    for (Fact fact : facts) {
      clock.advance(Duration.ofSeconds(1));
      assertThat(stripe.deliverNow(fact)).isTrue();
      functions.drain(1);
    }
    return id;
  }

  /** Stores a body as a provider's, a second from now, and lets the worker see it. */
  void from(String provider, String id, Object body) {
    clock.advance(Duration.ofSeconds(1));
    Row row =
        Row.arriving(
            deployment.providers().named(provider),
            id,
            Source.WEBHOOK,
            Delivery.of(Json.write(body)),
            clock.instant());
    inbox.add(row);
    work(row.id());
  }

  /** An event of Bird's, with names and values for its data. */
  void bird(String type, Instant at, Object... data) {
    Map<Object, Object> members = new HashMap<>();
    for (int n = 0; n < data.length; n += 2) {
      members.put(data[n], data[n + 1]);
    }
    from("bird", "whd_of_" + ++events, Map.of("type", type, "timestamp", at, "data", members));
  }

  /** An SMS that is delivered, or fails with an error unless that is empty. */
  void through(String carrier, Instant at, String error) {
    String id = "sms_" + ++events;
    bird("sms.accepted", at, "sms_id", id, "to", "+15550100003");
    bird(
        error.isEmpty() ? "sms.delivered" : "sms.undelivered",
        at.plusSeconds(2),
        "sms_id",
        id,
        "carrier",
        carrier,
        "error",
        error.isEmpty() ? Map.of() : Map.of("code", error));
  }

  /** An email that Ann got, and that bounced for Bob. */
  void bouncedEmail(String id) {
    bird(
        "email.delivered",
        START,
        "email_id",
        id,
        "recipient_id",
        "r_ann",
        "recipient",
        "ann@example.com");
    bird(
        "email.bounced",
        START,
        "email_id",
        id,
        "recipient_id",
        "r_bob",
        "recipient",
        "bob@example.com",
        "bounce_type",
        "hard",
        "bounce_description",
        "No such mailbox");
    settle();
  }

  void paddle(String id, String status, long amount) {
    from(
        "paddle",
        id + status,
        Map.of(
            "event_id",
            id + status,
            "event_type",
            "transaction." + status,
            "occurred_at",
            clock.instant(),
            "data",
            Map.of(
                "id",
                id,
                "status",
                status,
                "customer_id",
                "ctm_1",
                "currency_code",
                "EUR",
                "details",
                Map.of("totals", Map.of("grand_total", Long.toString(amount))))));
  }

  void twilio(String id, String status, String error) {
    from(
        "twilio",
        id + status,
        Map.of(
            "MessageSid", id, "To", "+15550100077", "MessageStatus", status, "ErrorCode", error));
  }

  /** Records a difference, as a check does. */
  void drift(String storedId, String difference, boolean repairable) {
    deployment
        .ledgerTable()
        .put(
            Items.write(
                Kind.DRIFT.key(Times.utcDay(clock.instant()) + "#" + storedId),
                new DriftLog.Drift(
                    storedId, clock.instant(), List.of(difference), List.of(), repairable, false)));
  }

  /** A page that must be there. */
  Page page(String path) throws Exception {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode())
        .as(path + ": " + new Page(response.body()).words())
        .isEqualTo(200);
    return new Page(response.body());
  }

  /** The rows of a list's first page and of all that follow. */
  List<Page> rows(String path) throws Exception {
    List<Page> rows = new ArrayList<>();
    Optional<String> next = Optional.of(path);
    for (int pages = 0; next.isPresent(); pages++) {
      assertThat(pages).isLessThan(20);
      Page page = page(next.get());
      rows.addAll(page.rows());
      next = page.all("rel=\"next\" href=\"([^\"]*)").stream().findFirst();
    }
    return rows;
  }

  /** Counts a charge of some days ago, of which a part was refunded at once. */
  void charge(String id, int daysAgo, String currency, long amount, long refunded, boolean isLive) {
    long at = START.minus(Duration.ofDays(daysAgo)).getEpochSecond();
    Map<String, Object> charge =
        Map.of(
            "id",
            id,
            "status",
            "succeeded",
            "currency",
            currency,
            "amount",
            amount,
            "amount_refunded",
            refunded);
    from(
        "stripe",
        id,
        Map.of(
            "id",
            id,
            "type",
            "charge.succeeded",
            "created",
            at,
            "livemode",
            isLive,
            "data",
            Map.of("object", charge)));
  }

  void failedSms(String id) throws Exception {
    Map<String, Object> data =
        Map.of(
            "sms_id",
            id,
            "to",
            "+15550100002",
            "carrier",
            "Slow Mobile",
            "error",
            Map.of("code", "unreachable", "description", MARKUP));
    deliverBody(id, Json.write(Map.of("type", "sms.rejected", "timestamp", START, "data", data)));
  }

  void deadSms(String webhookId, String messageId) throws Exception {
    witness.behave(
        event -> {
          throw new IOException("no database " + MARKUP);
        });
    sms(webhookId, messageId, "sms.accepted", 0, MARKUP);
    witness.behave(event -> {});
  }

  void deliverBody(String webhookId, String body) throws Exception {
    clock.advance(Duration.ofSeconds(1));
    assertThat(post(webhookId, body)).isEqualTo(204);
    functions.drain(1);
  }

  HttpResponse<String> call(String method, String path, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(front.url() + path))
            .method(method, HttpRequest.BodyPublishers.noBody());
    return http.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path) throws Exception {
    return call("GET", path);
  }

  @Override
  public void close() throws IOException {
    front.close();
    if (stripe != null) {
      stripe.close();
    }
    CONTROL.remove(stack);
    super.close();
  }
}

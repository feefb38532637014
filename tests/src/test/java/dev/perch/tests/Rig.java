package dev.perch.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.standardwebhooks.Webhook;
import dev.perch.api.Handler;
import dev.perch.internal.audit.LedgerAudit;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Roster;
import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.inbox.Probe;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.StandIn;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.local.SteppedStack;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.EventView;
import dev.perch.internal.operations.Events;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.SimulatedClock;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.storm.Interceptor;
import dev.perch.internal.storm.Witness;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * A stack of its own for one test, on a clock that the test moves. Closing it checks what must hold
 * in every test: that the roles allow each call, and that handlers saw no promise broken.
 */
final class Rig implements AutoCloseable {
  static final String SECRET = "whsec_c2FtcGxlLXNlY3JldC1udW1iZXItb25l";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final SimulatedClock clock = new SimulatedClock(Instant.parse("2026-11-03T10:00:00Z"));
  final Witness witness = new Witness();
  final Queue<String> logs = new ConcurrentLinkedQueue<>();
  final LocalStack stack;
  final Deployment deployment;
  final Roles roles;
  final Operator operator;
  SteppedStack functions;
  BirdSimulator bird;
  StripeSimulator stripe;
  String endpoint;
  int halts;

  private final Map<String, Interceptor> interceptors = new ConcurrentHashMap<>();

  /** Takes template parameters as {@code Name=value}. */
  Rig(String... parameters) throws IOException {
    this(Config.NONE, parameters);
  }

  Rig(Config config, String... parameters) throws IOException {
    this("t" + UUID.randomUUID().toString().substring(0, 8), config, List.of(parameters));
  }

  /** Under the name of an earlier stack, it has that one's tables, queues and secrets. */
  Rig(String name, Config config, List<String> parameters) throws IOException {
    Map<String, String> overrides =
        parameters.stream().map(p -> p.split("=", 2)).collect(toMap(p -> p[0], p -> p[1]));
    stack = new LocalStack(Servers.shared(), name, overrides, config, 0);
    roles = new Roles(stack);
    deployment =
        Deployment.of(
            new Platform(
                stack.settings(), stack.endpoints().aws(), clock, clock::advance, line -> {}));
    deployment.signingSecret().write(SECRET);
    deployWith();
    operator = new Operator(stack, clock);
  }

  /** Starts the functions afresh, with the witness and these handlers. */
  void deployWith(Handler... handlers) {
    functions =
        new SteppedStack(
            stack,
            this::platformOf,
            Stream.concat(Stream.of(witness), Stream.of(handlers)).toList(),
            () -> {
              halts++;
              throw new IllegalStateException("halted");
            });
    if (handlers.length > 0) {
      // A command would ask for this, but here no worker runs while a command waits.
      work(Roster.WAKE_UP);
    }
  }

  Platform platformOf(String function) {
    Interceptor checked =
        call -> {
          roles.note(function, call);
          return interceptors.getOrDefault(function, Interceptor.Call::send).intercept(call);
        };
    return new Platform(
        stack.settingsOf(function),
        stack.endpoints().aws().through(checked::wrap),
        clock,
        clock::advance,
        logs::add);
  }

  void intercept(String function, Interceptor interceptor) {
    interceptors.put(function, interceptor);
  }

  void stopIntercepting() {
    interceptors.clear();
  }

  /** Makes a function's matching calls fail, past the SDK's retries. */
  void failCalls(String function, Predicate<Interceptor.Call> which) {
    intercept(
        function,
        call -> {
          if (which.test(call)) {
            throw SdkClientException.create("injected");
          }
          return call.send();
        });
  }

  /** Starts the simulator with this stack as its endpoint, and marks the installation. */
  BirdSimulator connectBird() {
    bird = BirdSimulator.start(clock, 1);
    endpoint = bird.register(stack.webhookUrl(), SECRET);
    deployment
        .birdSecret()
        .write(BirdAccount.of(bird.apiKey(), bird.url().toString(), endpoint).toSecret());
    functions.sweep();
    clock.advance(Duration.ofSeconds(1));
    return bird;
  }

  /** Starts Stripe's simulator, and has {@code perch connect} register this stack with it. */
  StripeSimulator connectStripe() throws IOException {
    stripe = new StripeSimulator(clock, 1);
    deployment
        .keySecret(deployment.providers().named("stripe"))
        .write(StandIn.alone(Optional.of(stripe.url().toString())));
    operator.environment.put("STRIPE_API_KEY", stripe.apiKey());
    succeeds("connect", "--provider", "stripe");
    operator.environment.remove("STRIPE_API_KEY");
    functions.sweep();
    clock.advance(Duration.ofSeconds(1));
    return stripe;
  }

  /** Gives a provider of {@code perch.yaml} its signing secret, as a person would. */
  void connect(String provider, String secret) {
    operator.environment.put("PERCH_SIGNING_SECRET", secret);
    succeeds("connect", "--provider", provider);
    operator.environment.remove("PERCH_SIGNING_SECRET");
  }

  URI routeOf(String provider) {
    return stack.url().resolve("/webhooks/" + provider);
  }

  /** Posts a body with these names and values of headers. */
  int postTo(String provider, String body, String... headers) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(routeOf(provider))
            .headers(headers)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
  }

  static int post(URI url, String id, String body, Instant now) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(url)
              .header("Webhook-Id", id)
              .header("Webhook-Timestamp", "" + now.getEpochSecond())
              .header("Webhook-Signature", new Webhook(SECRET).sign(id, now.getEpochSecond(), body))
              .POST(HttpRequest.BodyPublishers.ofString(body))
              .build();
      return HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  int post(String id, String body) {
    return post(stack.webhookUrl(), id, body, clock.instant());
  }

  /** Delivers samples about a message, each under the id {@code message/type}. */
  void deliver(String messageId, String... types) {
    for (String type : types) {
      assertThat(post(messageId + "/" + type, Payloads.about(messageId, type))).isEqualTo(204);
    }
  }

  /** Delivers one such sample, dated so long before now and with some members of its own. */
  void deliver(Duration ago, String messageId, String type, String members) {
    assertThat(
            post(
                messageId + "/" + type,
                Payloads.at(clock.instant().minus(ago), messageId, type, members)))
        .isEqualTo(204);
  }

  /** One invocation of the worker, whatever the queue holds. */
  SQSBatchResponse work(String... ids) {
    return functions.work(wakeUps(ids));
  }

  static SQSEvent wakeUps(String... ids) {
    SQSEvent batch = new SQSEvent();
    batch.setRecords(new ArrayList<>());
    for (String id : ids) {
      SQSEvent.SQSMessage message = new SQSEvent.SQSMessage();
      message.setMessageId("for " + id);
      message.setBody(URLEncoder.encode(id, UTF_8));
      batch.getRecords().add(message);
    }
    return batch;
  }

  void drain() {
    functions.drain(1);
  }

  /** Lets time pass until nothing is open, for at most this long. */
  void settle(Duration limit) {
    functions.settle(limit, 1);
  }

  void settle() {
    settle(Duration.ofHours(1));
  }

  Row row(String id) {
    return deployment.inbox().find(id).orElseThrow(() -> new AssertionError("no row " + id));
  }

  EventView event(String id) {
    return new Events(deployment).show(id);
  }

  LedgerMessage message(String id) {
    return deployment.ledger().reader().message(id);
  }

  /** Both tables as text, bodies included. */
  String everythingStored() {
    DynamoDbClient dynamoDb = stack.endpoints().aws().dynamoDb();
    return Stream.of("InboxTable", "LedgerTable")
        .flatMap(
            table ->
                dynamoDb
                    .scanPaginator(scan -> scan.tableName(stack.settings().text(table)))
                    .items()
                    .stream())
        .map(item -> item + (item.containsKey("body") ? item.get("body").b().asUtf8String() : ""))
        .collect(joining("\n"));
  }

  /** Runs a command's code as the operator, and returns the operations of its calls to DynamoDB. */
  List<String> callsOf(Consumer<Deployment> command) {
    Queue<String> calls = new ConcurrentLinkedQueue<>();
    Interceptor noting =
        call -> {
          calls.add(call.operation());
          return call.send();
        };
    command.accept(
        Deployment.of(deployment.platform().with(stack.endpoints().aws().through(noting::wrap))));
    return List.copyOf(calls);
  }

  int deadLetters() {
    return deployment.platform().queue("DeadLetterQueueUrl").depth();
  }

  /** The values that the functions have emitted for a metric, oldest first. */
  List<Integer> metric(String name) {
    return logs.stream()
        .map(line -> Json.parse(line).orElseThrow())
        .filter(line -> line.hasNonNull(name))
        .map(line -> Json.count(line, name))
        .toList();
  }

  /** The ledger equals the simulator's truth, and each fact was handled exactly once. */
  void assertMatchesBird(List<String> messageIds) {
    for (String id : messageIds) {
      assertThat(LedgerAudit.differences(bird.truth(id), Optional.of(message(id)), 7)).isEmpty();
      assertThat(witness.handled(id))
          .extracting(Witness.Handled::key, Witness.Handled::type)
          .containsExactlyInAnyOrderElementsOf(
              message(id).timeline().stream().map(item -> tuple(item.key(), item.type())).toList());
    }
  }

  /**
   * Runs {@code perch} on this stack, with a worker running meanwhile if the command waits for one.
   */
  Ran perch(String... args) {
    boolean waits = Set.of("reconcile", "recover", "backfill").contains(args[0]);
    Consumer<Duration> sleep = waits && bird != null ? bird::runFor : clock::advance;
    CompletableFuture<Ran> command =
        operator.start(
            time -> {
              if (!Set.of("connect", "status").contains(args[0]) || !answerProbe()) {
                sleep.accept(time);
              }
            },
            args);
    while (waits && !command.isDone()) {
      drain();
      Machine.REAL.pause(Duration.ofMillis(50));
    }
    return command.join();
  }

  /** Runs the worker on a command's probe alone. Returns whether there was one. */
  private boolean answerProbe() {
    String[] probes =
        deployment
            .inbox()
            .all(Status.NEW)
            .map(Inbox.Listed::id)
            .filter(Probe::is)
            .toArray(String[]::new);
    return probes.length > 0 && work(probes).getBatchItemFailures().isEmpty();
  }

  /** As {@link #perch}, for a command that must exit 0. */
  Ran succeeds(String... args) {
    Ran ran = perch(args);
    assertThat(ran.code()).as(ran.out() + ran.err()).isZero();
    return ran;
  }

  @Override
  public void close() throws IOException {
    operator.close();
    stack.close();
    if (bird != null) {
      bird.close();
    }
    if (stripe != null) {
      stripe.close();
    }
    assertThat(roles.used()).isSubsetOf(roles.granted());
    assertThat(witness.violations()).isEmpty();
  }
}

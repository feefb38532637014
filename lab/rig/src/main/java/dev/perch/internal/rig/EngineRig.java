package dev.perch.internal.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.perch.api.Handler;
import dev.perch.internal.aws.Aws;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.ProviderSettings;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Ledger;
import dev.perch.internal.engine.ledger.Roster;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Store;
import dev.perch.internal.reconciler.ScheduledTask;
import dev.perch.internal.simulator.SimulatedClock;
import dev.perch.internal.template.Deployed;
import dev.perch.internal.template.GatewayEvent;
import dev.perch.internal.template.LocalContext;
import dev.perch.internal.template.Stepper;
import dev.perch.receiver.ReceiverFunction;
import dev.perch.reconciler.ReconcilerFunction;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * A stack of its own for one test, on a clock that the test moves. Closing it checks what must hold
 * in every test: that the roles allow each call, and that handlers saw no promise broken.
 */
public class EngineRig implements AutoCloseable {
  public static final String SECRET = "whsec_c2FtcGxlLXNlY3JldC1udW1iZXItb25l";

  /** The worker's constructor, which is passed in so that the worker's own module can use a rig. */
  @FunctionalInterface
  public interface Workers {
    RequestHandler<SQSEvent, SQSBatchResponse> start(
        Platform platform, Aws aws, List<Handler> handlers, Runnable halt);
  }

  public final Witness witness = new Witness();
  public final Queue<String> logs = new ConcurrentLinkedQueue<>();
  public final HurriedMachine machine = new HurriedMachine();
  public final SimulatedClock clock;
  public final Deployed stack;
  public final Roles roles;

  /** An operator's, whose calls no role limits and no tap sees. */
  public final Platform platform;

  /** For what has no port. */
  public final Aws aws;

  public final Inbox inbox;
  public final Ledger ledger;
  public Stepper functions;
  public int halts;

  private final Map<String, Tap> taps = new ConcurrentHashMap<>();
  private final Site site;
  private final Workers workers;
  private final BooleanSupplier workerEnabled;
  private final LocalContext receiverContext;
  private volatile ReceiverFunction receiver;

  /** In memory. Takes template parameters as {@code Name=value}. */
  public EngineRig(Workers workers, String... parameters) {
    this(workers, Config.NONE, parameters);
  }

  public EngineRig(Workers workers, Config config, String... parameters) {
    this(workers, Site.inMemory(config, parameters), () -> true);
  }

  protected EngineRig(Workers workers, Site site, BooleanSupplier workerEnabled) {
    this.workers = workers;
    this.site = site;
    this.workerEnabled = workerEnabled;
    clock = site.clock();
    stack = site.stack();
    roles = new Roles(stack);
    platform = site.platform(machine);
    aws = site.aws();
    inbox = platform.inbox();
    ledger = platform.ledger();
    receiverContext = stack.contextOf(Deployed.RECEIVER);
    signingSecret("bird").write(SECRET);
    deployOnly(List.of(witness));
  }

  /** Starts the functions afresh, with the witness and these handlers. */
  public final void deployWith(Handler... handlers) {
    deployOnly(Stream.concat(Stream.of(witness), Stream.of(handlers)).toList());
    if (handlers.length > 0) {
      // A command would ask for this, but here no worker runs while a command waits.
      work(Roster.WAKE_UP);
    }
  }

  /** The same, without the witness. */
  public final void deployOnly(List<Handler> handlers) {
    Runnable halt =
        () -> {
          halts++;
          throw new IllegalStateException("halted");
        };
    var worker = workers.start(platformOf(Deployed.WORKER), awsOf(Deployed.WORKER), handlers, halt);
    var reconciler = new ReconcilerFunction(platformOf(Deployed.RECONCILER));
    receiver = new ReceiverFunction(platformOf(Deployed.RECEIVER));
    functions =
        new Stepper(
            stack,
            platform,
            worker,
            (task, context) -> reconciler.handleRequest(ScheduledTask.named(task), context),
            workerEnabled);
  }

  /** A function's platform, whose calls are held to its role and go through its tap. */
  public final Platform platformOf(String function) {
    Tap checked =
        call -> {
          roles.note(function, call.service(), call.operation(), call.resource());
          return taps.getOrDefault(function, PortCall::send).intercept(call);
        };
    Platform own = site.platformOf(function, machine, logs::add);
    return own.with(checked.on(own.services()));
  }

  /** A function's, for what has no port. */
  public final Aws awsOf(String function) {
    return site.awsOf(function);
  }

  public final void intercept(String function, Tap tap) {
    taps.put(function, tap);
  }

  public final void stopIntercepting() {
    taps.clear();
  }

  /** Makes a function's matching calls fail, as if no answer came. */
  public final void failCalls(String function, Predicate<PortCall> which) {
    intercept(function, Tap.failing(ServiceException.Kind.UNREACHED, which));
  }

  public final Secret signingSecret(String provider) {
    return platform.secret(new ProviderSettings(provider).signingSecretArn());
  }

  /** The table whose name a setting holds, with no regard for its items' formats. */
  public final Store store(String setting) {
    return platform.services().table(stack.settings().text(setting));
  }

  /** Gives the receiver an event of API Gateway's, and returns its response. */
  public final String receive(String event) {
    return receiverContext.invoke(receiver, event);
  }

  /** Posts a body with these names and values of headers. */
  public final int postTo(String provider, String body, String... headers) {
    Map<String, String> named = new HashMap<>();
    for (int i = 0; i < headers.length; i += 2) {
      named.merge(headers[i].toLowerCase(Locale.ROOT), headers[i + 1], (a, b) -> a + "," + b);
    }
    String response = receive(GatewayEvent.of(provider, named, body.getBytes(UTF_8)));
    return Json.count(Json.parse(response).orElseThrow(), "statusCode");
  }

  /** Posts a body that is signed with {@link #SECRET}, as Standard Webhooks has it. */
  public final int post(String provider, String id, String body) {
    return postTo(provider, body, signed(id, body, clock.instant()));
  }

  /** As Bird. */
  public final int post(String id, String body) {
    return post("bird", id, body);
  }

  /** The names and values of the headers for such a post. */
  public static String[] signed(String id, String body, Instant now) {
    long second = now.getEpochSecond();
    try {
      return new String[] {
        "Webhook-Id",
        id,
        "Webhook-Timestamp",
        Long.toString(second),
        "Webhook-Signature",
        new Webhook(SECRET).sign(id, second, body)
      };
    } catch (WebhookSigningException | EmptyWebhookSecretException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Delivers samples about a message, each under the id {@code message/type}. */
  public void deliver(String messageId, String... types) {
    for (String type : types) {
      assertThat(post(messageId + "/" + type, Payloads.about(messageId, type))).isEqualTo(204);
    }
  }

  /** Delivers one such sample, dated so long before now and with some members of its own. */
  public void deliver(Duration ago, String messageId, String type, String members) {
    assertThat(
            post(
                messageId + "/" + type,
                Payloads.at(clock.instant().minus(ago), messageId, type, members)))
        .isEqualTo(204);
  }

  /** One invocation of the worker, whatever the queue holds. */
  public SQSBatchResponse work(String... ids) {
    return functions.work(wakeUps(ids));
  }

  public static SQSEvent wakeUps(String... ids) {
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

  public void drain() {
    functions.drain(1);
  }

  /** Lets time pass until nothing is open, for at most this long. */
  public void settle(Duration limit) {
    functions.settle(limit, 1);
  }

  public void settle() {
    settle(Duration.ofHours(1));
  }

  public Row row(String id) {
    return inbox.find(id).orElseThrow(() -> new AssertionError("no row " + id));
  }

  public LedgerMessage message(String id) {
    return ledger.reader().whole(id);
  }

  public int deadLetters() {
    return platform.queue("DeadLetterQueueUrl").depth();
  }

  /** The values that the functions have emitted for a metric, oldest first. */
  public List<Integer> metric(String name) {
    return logs.stream()
        .map(line -> Json.parse(line).orElseThrow())
        .filter(line -> line.hasNonNull(name))
        .map(line -> Json.count(line, name))
        .toList();
  }

  public int handled() {
    return metric("Handled").stream().mapToInt(Integer::intValue).sum();
  }

  /** Every item of the table whose name a setting holds. */
  public List<Item> items(String setting) {
    List<Item> items = new ArrayList<>();
    Item after = null;
    do {
      Page<Item> page = store(setting).scan(new Expression(), 0, 1, after);
      items.addAll(page.items());
      after = page.next();
    } while (after != null);
    return items;
  }

  /** Both tables as text, bodies included. */
  public String everythingStored() {
    return Stream.of("InboxTable", "LedgerTable")
        .flatMap(table -> items(table).stream())
        .map(
            item ->
                item
                    + item.bytes("body")
                        .or(() -> item.bytes("gzippedBody").map(EngineRig::expanded))
                        .or(() -> item.bytes("gzipped").map(EngineRig::expanded))
                        .map(body -> new String(body, UTF_8))
                        .orElse(""))
        .collect(joining("\n"));
  }

  private static byte[] expanded(byte[] gzipped) {
    try (InputStream body = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
      return body.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    assertThat(roles.used()).isSubsetOf(roles.granted());
    assertThat(witness.violations()).isEmpty();
  }
}

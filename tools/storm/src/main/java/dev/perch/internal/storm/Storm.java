package dev.perch.internal.storm;

import dev.perch.api.client.PerchClient;
import dev.perch.internal.audit.Audit;
import dev.perch.internal.audit.ConsentAudit;
import dev.perch.internal.audit.Diary;
import dev.perch.internal.audit.Finding;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.ProviderSettings;
import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.local.LocalServers;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.local.SteppedStack;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.simulator.SimulatedClock;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.stripe.StripeAccount;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Everything going wrong at once, on a simulated clock: duplicates, disorder, forgeries, webhooks
 * that come very late or never, a failing handler, killed workers, failing AWS calls, skewed
 * clocks, an outage and a pause. The seed fixes the traffic and the dice; how threads interleave
 * still varies.
 */
public final class Storm implements AutoCloseable {
  private static final Config WITH_STRIPE = Config.parse("providers: {stripe: {preset: stripe}}");
  private static final int WORKERS = 4;
  private static final int WAVE = 1000;
  private static final int SMALL_WAVE = 200;
  private static final int FORGERIES = 20;
  private static final double FAULT_RATE = 0.01;
  private static final double LEAST_KILL_RATE = 0.0005;
  private static final double MOST_KILL_RATE = 0.004;
  private static final double DUPLICATE_RATE = 0.2;
  private static final Duration HOLD = Duration.ofMinutes(7);
  private static final Duration OUTAGE = Duration.ofHours(4);
  private static final Duration STEP = Duration.ofSeconds(20);
  private static final int STEPS_BETWEEN_SWEEPS = 15;
  private static final Duration MID_WAVE = Duration.ofMinutes(2);
  private static final Duration LIFECYCLE = Duration.ofMinutes(15);

  /** Bird's lists give no sign of some missed events, such as an unsubscribe. These they show. */
  private static final Set<String> DROPPABLE =
      Set.of(
          "sms.accepted",
          "sms.sent",
          "sms.delivered",
          "sms.received",
          "email.delivered",
          "email.opened",
          "whatsapp.read");

  private final SimulatedClock clock;
  private final BirdSimulator bird;
  private final StripeSimulator stripe;
  private final LocalStack stack;
  private final SteppedStack functions;
  private final RandomFaults faults;
  private final Workers workers;
  private final Platform operator;
  private final Diary diary;
  private final Witness steady;
  private final Witness flaky;
  private final Audit audit;
  private final ConsentAudit consentAudit;
  private final String endpoint;
  private final List<String> messageIds = new ArrayList<>();
  private final List<String> paymentIds = new ArrayList<>();
  private final AtomicInteger handlerFailures = new AtomicInteger();
  private final long seed;
  private volatile boolean flakyIsDown;
  private double killRate;
  private double paymentsPerMessage;
  private int forgeriesRefused;

  public Storm(LocalServers servers, long seed, int port, Build build) throws IOException {
    this.seed = seed;
    // Far enough back that a short storm ends at about the real time.
    clock =
        new SimulatedClock(
            Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(OUTAGE).minus(Duration.ofHours(5)));
    diary = new Diary(clock);
    steady = new Witness("steady", diary);
    flaky = new Witness("flaky", diary);
    bird = BirdSimulator.start(clock, seed);
    bird.onDelivery(diary::delivered);
    stripe = new StripeSimulator(clock, seed);
    stripe.onDelivery(diary::delivered);
    faults = new RandomFaults(seed);
    stack =
        new LocalStack(
            servers,
            "storm-" + UUID.randomUUID().toString().substring(0, 8),
            build.parameters(),
            WITH_STRIPE,
            port);
    operator =
        new Platform(stack.settings(), stack.endpoints().aws(), clock, clock::advance, line -> {});
    Platforms platforms = new Platforms(stack, clock, faults, build, diary);
    workers =
        new Workers(platforms.of(LocalStack.WORKER), List.of(steady, flaky), build, diary, ~seed);
    functions = new SteppedStack(stack, platforms::of, workers);

    DynamoDbClient dynamoDb = operator.aws().dynamoDb();
    PerchClient ledger =
        PerchClient.create(
            stack.settings().text("LedgerTable"), dynamoDb, operator.aws().secretsManager());
    consentAudit =
        new ConsentAudit(bird, diary, List.of(steady.name(), flaky.name()), ledger::consent);
    audit =
        new Audit(
            bird,
            stripe,
            diary,
            new Audit.Stack(
                dynamoDb,
                stack.settings().text("InboxTable"),
                id ->
                    id.matches("(pi|ch|re)_.*") ? ledger.subject("stripe", id) : ledger.message(id),
                List.of(steady.name(), flaky.name()),
                HOLD));

    String secret = SigningSecret.generate().reveal();
    endpoint = bird.register(stack.webhookUrl(), secret);
    operator.secret("SigningSecretArn").write(secret);
    operator
        .secret("BirdSecretArn")
        .write(BirdAccount.of(bird.apiKey(), bird.url().toString(), endpoint).toSecret());
    connectStripe();
    functions.sweep();
  }

  private void connectStripe() {
    ProviderSettings names = new ProviderSettings("stripe");
    String secret = SigningSecret.generate().reveal();
    String atStripe = stripe.register(URI.create(names.webhookUrl(stack.settings())), secret, null);
    operator.secret(names.signingSecretArn()).write(secret);
    operator
        .secret(names.keySecretArn())
        .write(StripeAccount.of(stripe.apiKey(), stripe.url().toString(), atStripe).toSecret());
  }

  /**
   * Sends messages and payments through the weather, lets it clear, and returns what went wrong.
   */
  public List<Finding> run(int messages, int payments, Consumer<String> say) {
    return run(messages, payments, say, finding -> false);
  }

  /** The same, but it ends after the first check that has a certain finding. */
  public List<Finding> run(
      int messages, int payments, Consumer<String> say, Predicate<Finding> enough) {
    OptOutWeather optOuts = begin(messages, payments);
    int small = Math.min((messages + 9) / 10, SMALL_WAVE);
    say.accept("Taking one of two handlers down, during " + small + " messages");
    optOuts.stir(small);
    takeHandlerDown(small);
    if (audit.findings().stream().anyMatch(enough)) {
      return audit.findings();
    }

    while (messageIds.size() < messages - small) {
      int wave = Math.min(WAVE, messages - small - messageIds.size());
      optOuts.stir(wave);
      start(wave);
      say.accept(
          "Delivering %d of %d messages: shuffled, duplicated, some dropped, workers dying"
              .formatted(messageIds.size(), messages));
      letPass(LIFECYCLE);
    }

    say.accept(
        "Taking the receiver down for %d simulated hours, during %d more messages"
            .formatted(OUTAGE.toHours(), small));
    bird.receiverDown(true);
    stripe.receiverDown(true);
    optOuts.stir(small);
    start(messages - messageIds.size());
    deliverFor(OUTAGE);
    bird.receiverDown(false);
    stripe.receiverDown(false);
    mend();

    say.accept("Checking what the webhooks alone should have left");
    audit.checkBeforeCompare(subjects());
    if (audit.findings().stream().anyMatch(enough)) {
      return audit.findings();
    }

    say.accept("Letting the reconciler replay, compare and repair");
    reconcile(messages);

    say.accept("Checking every message, payment and handler run against the simulators' truth");
    audit.checkAtEnd(subjects());
    if (audit.findings().stream().anyMatch(enough)) {
      return audit.findings();
    }

    say.accept(
        "Pausing the endpoint while people opt out and in, and then checking each one's answer");
    optOuts.pause(functions::check);
    breakThings(true);
    reconcile(messages);
    return Stream.concat(
            Stream.concat(audit.findings().stream(), consentAudit.findings().stream()),
            Stream.of(steady, flaky)
                .flatMap(witness -> witness.violations().stream())
                .map(text -> new Finding(5, Finding.Kind.WRONG, text)))
        .toList();
  }

  /**
   * Sends messages and payments through the weather, with a disaster half way, and returns what
   * went wrong.
   */
  public List<Finding> drill(int messages, int payments, Disaster disaster) {
    OptOutWeather optOuts = begin(messages, payments);
    Diary.Moment backup = diary.now();
    for (int time = 0; time < 2; time++) {
      optOuts.stir(messages / 3);
      start(messages / 3);
      letPass(MID_WAVE);
      backup = time == 0 ? diary.now() : backup;
      disaster.backUp(time);
      letPass(MID_WAVE);
    }
    optOuts.stir(messages / 3);
    start(messages - messageIds.size());
    letPass(MID_WAVE);
    disaster.strike();
    letPass(MID_WAVE);

    breakThings(false);
    CompletableFuture<Void> restoring =
        CompletableFuture.runAsync(disaster::restore, work -> new Thread(work).start());
    while (!restoring.isDone()) {
      functions.drain(WORKERS);
      Machine.REAL.pause(Duration.ofMillis(50));
    }
    restoring.join();
    Diary.Moment restored = diary.now();
    deliverFor(OUTAGE);
    mend();
    optOuts.pause(functions::check);
    reconcile(messages);
    audit.checkAfterDisaster(subjects(), backup, restored, disaster.losesRows());
    List<Finding> consent =
        disaster.losesRows()
            ? consentAudit.findingsAfterLosingAllSince(backup)
            : consentAudit.findings();
    return Stream.concat(audit.findings().stream(), consent.stream()).toList();
  }

  private OptOutWeather begin(int messages, int payments) {
    paymentsPerMessage = (double) payments / messages;
    // Even a short storm should kill some workers.
    killRate = Math.min(Math.max(0.5 / messages, LEAST_KILL_RATE), MOST_KILL_RATE);
    OptOutWeather optOuts = new OptOutWeather(bird, endpoint, messages);
    // The first walk imports what there is, so that all that follows is owed to handlers.
    functions.check();
    brew();
    breakThings(true);
    return optOuts;
  }

  /** Starts some messages, and their share of the payments. */
  private void start(int messages) {
    messageIds.addAll(bird.traffic(messages));
    paymentIds.addAll(
        stripe.traffic(
            (int) Math.round(messageIds.size() * paymentsPerMessage) - paymentIds.size()));
  }

  /** Every message and payment, and each payment's charges and refunds. */
  private List<String> subjects() {
    return Stream.concat(
            messageIds.stream(),
            paymentIds.stream()
                .flatMap(id -> stripe.story(id).stream())
                .map(Fact::messageId)
                .distinct())
        .toList();
  }

  private void deliverFor(Duration time) {
    bird.runFor(time);
    stripe.deliverDue();
  }

  private void brew() {
    clock.advance(STEP);

    bird.disorder(DUPLICATE_RATE, Duration.ofSeconds(90));
    bird.drop(
        fact ->
            OptOutWeather.isAbout(fact)
                ? oneIn(5, "dropped" + fact.webhookId())
                : DROPPABLE.contains(fact.type()) && oneIn(50, "dropped" + fact.webhookId()));
    stripe.disorder(DUPLICATE_RATE, Duration.ofSeconds(90));
    stripe.drop(fact -> oneIn(20, "dropped" + fact.webhookId()));
    // These outlast a hold, and come with a later attempt.
    Predicate<Fact> straggles =
        fact ->
            oneIn(25, "straggling" + fact.webhookId())
                && clock.instant().isBefore(fact.time().plus(LIFECYCLE));
    bird.failAlways(straggles);
    stripe.failAlways(straggles);
    flaky.behave(
        event -> {
          if (flakyIsDown || oneIn(20, event.key() + event.attempt())) {
            handlerFailures.incrementAndGet();
            throw new IOException("injected");
          }
        });
    forgeriesRefused = Collections.frequency(bird.forge(FORGERIES), 401) + stripe.forge();
  }

  private void takeHandlerDown(int messages) {
    flakyIsDown = true;
    start(messages);
    letPass(LIFECYCLE);
    Instant delivered = clock.instant();
    // With nothing else going wrong, every hold, lease and timer ends within this time.
    breakThings(false);
    letPass(LIFECYCLE.multipliedBy(2));
    audit.checkUndelayed(steady.name(), subjects(), delivered);
    flakyIsDown = false;
    breakThings(true);
  }

  private void breakThings(boolean on) {
    faults.setRate(on ? FAULT_RATE : 0);
    workers.setKillRate(on ? killRate : 0);
  }

  private void reconcile(int messages) {
    for (int round = 0; round < 2; round++) {
      try {
        functions.check();
      } catch (ServiceException injected) {
        // The next run resumes from the cursors.
      }
      mend();
      faults.setRate(0);
    }
    for (int runs = 0; runs < 10 + messages / 100 && !functions.check(); runs++) {
      mend();
    }
    mend();
  }

  private void letPass(Duration time) {
    for (long step = 1; step <= time.dividedBy(STEP); step++) {
      deliverFor(STEP);
      if (step % STEPS_BETWEEN_SWEEPS == 0) {
        functions.trySweep();
      }
      functions.drain(WORKERS);
    }
  }

  private void mend() {
    deliverFor(Duration.ofMinutes(15));
    functions.settle(Duration.ofHours(3), STEP.multipliedBy(STEPS_BETWEEN_SWEEPS), WORKERS);
  }

  private boolean oneIn(int n, String id) {
    return Keys.shard(Keys.hash(Long.toString(seed), id), n) == 0;
  }

  /** How many events the providers raised. */
  public int events() {
    return messageIds.stream().mapToInt(id -> bird.truth(id).eventTypes().size()).sum()
        + paymentIds.stream().mapToInt(id -> stripe.story(id).size()).sum()
        + bird.optOuts().records().stream()
            .mapToInt(record -> bird.facts(record.id()).size())
            .sum();
  }

  /** AWS calls that were broken, and handler runs that were failed. */
  public int faults() {
    return faults.injected() + handlerFailures.get();
  }

  public int workerKills() {
    return workers.kills();
  }

  public int forgeriesRefused() {
    return forgeriesRefused;
  }

  public List<String> messageIds() {
    return List.copyOf(messageIds);
  }

  /** How many events reached a handler only through a provider's API. */
  public long recovered() {
    return subjects().stream()
        .flatMap(id -> steady.handled(id).stream())
        .filter(handled -> handled.source().equals("reconciler"))
        .map(Witness.Handled::key)
        .distinct()
        .count();
  }

  public List<String> paymentIds() {
    return List.copyOf(paymentIds);
  }

  public BirdSimulator bird() {
    return bird;
  }

  public SimulatedClock clock() {
    return clock;
  }

  public LocalStack stack() {
    return stack;
  }

  /** The handler that never fails by itself. */
  public Witness witness() {
    return steady;
  }

  /** The stack as an operator sees it, with no faults. */
  public Platform operator() {
    return operator;
  }

  @Override
  public void close() {
    bird.close();
    stripe.close();
    stack.close();
  }
}

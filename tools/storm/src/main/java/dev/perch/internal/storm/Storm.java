package dev.perch.internal.storm;

import dev.perch.internal.aws.Aws;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.local.LocalServers;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.local.SteppedStack;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.SimulatedClock;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Everything going wrong at once, on a simulated clock: duplicates, disorder, forgeries, webhooks
 * that never come, failing handlers, failing AWS calls, skewed clocks and an outage. The seed fixes
 * the traffic and the dice; how threads interleave still varies.
 */
public final class Storm implements AutoCloseable {
  private static final int WORKERS = 4;
  private static final int WAVE = 1000;
  private static final int FORGERIES = 20;
  private static final double FAULT_RATE = 0.01;
  private static final double DUPLICATE_RATE = 0.2;
  private static final Duration OUTAGE = Duration.ofHours(4);
  private static final Duration STEP = Duration.ofSeconds(20);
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
  private final LocalStack stack;
  private final SteppedStack functions;
  private final RandomFaults faults;
  private final Platform operator;
  private final Witness witness = new Witness();
  private final List<String> messageIds = new ArrayList<>();
  private final AtomicInteger handlerFailures = new AtomicInteger();
  private final long seed;
  private int forgeriesRefused;

  public Storm(LocalServers servers, long seed, int port) throws IOException {
    this.seed = seed;
    // Far enough back that the storm ends at about the real time.
    clock =
        new SimulatedClock(
            Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(OUTAGE).minus(Duration.ofHours(3)));
    bird = BirdSimulator.start(clock, seed);
    faults = new RandomFaults(seed);
    stack = new LocalStack(servers, "storm-" + UUID.randomUUID(), Map.of(), port);
    Aws aws = servers.endpoints().aws();
    operator = new Platform(stack.settings(), aws, clock, clock::advance, line -> {});
    Map<String, Integer> skewSeconds =
        Map.of(LocalStack.RECEIVER, 2, LocalStack.WORKER, -1, LocalStack.RECONCILER, 1);
    Function<String, Platform> platforms =
        function ->
            new Platform(
                stack.settingsOf(function),
                aws.through(faults::wrap),
                Clock.offset(clock, Duration.ofSeconds(skewSeconds.getOrDefault(function, 0))),
                clock::advance,
                line -> {});
    functions = new SteppedStack(stack, platforms, List.of(witness), () -> {});
    String secret = SigningSecret.generate().reveal();
    String endpoint = bird.register(stack.webhookUrl(), secret);
    operator.secret("SigningSecretArn").write(secret);
    operator
        .secret("BirdSecretArn")
        .write(BirdAccount.of(bird.apiKey(), bird.url().toString(), endpoint).toSecret());
    functions.sweep();
  }

  /** Sends this many messages through the weather, lets it clear, and audits the result. */
  public Audit run(int messages, Consumer<String> say) {
    clock.advance(STEP);
    faults.setRate(FAULT_RATE);
    bird.disorder(DUPLICATE_RATE, Duration.ofSeconds(90));
    bird.drop(fact -> DROPPABLE.contains(fact.type()) && oneIn(50, fact.webhookId()));
    witness.behave(
        event -> {
          if (event.attempt() == 1 && oneIn(30, event.key())) {
            handlerFailures.incrementAndGet();
            throw new IOException("injected");
          }
        });
    forgeriesRefused = Collections.frequency(bird.forge(FORGERIES), 401);

    int duringOutage = Math.min(messages / 5, WAVE);
    while (messageIds.size() < messages - duringOutage) {
      messageIds.addAll(bird.traffic(Math.min(WAVE, messages - duringOutage - messageIds.size())));
      say.accept(
          "Delivering "
              + messageIds.size()
              + " of "
              + messages
              + " messages: shuffled, duplicated, some dropped, AWS calls failing");
      for (Duration passed = Duration.ZERO;
          passed.compareTo(LIFECYCLE) < 0;
          passed = passed.plus(STEP)) {
        bird.runFor(STEP);
        functions.drain(WORKERS);
      }
      functions.settle(Duration.ofMinutes(5), WORKERS);
    }
    say.accept(
        "Taking the receiver down for "
            + OUTAGE.toHours()
            + " simulated hours, during "
            + duringOutage
            + " more messages");
    bird.receiverDown(true);
    messageIds.addAll(bird.traffic(duringOutage));
    bird.runFor(OUTAGE);
    bird.receiverDown(false);

    say.accept("Letting the reconciler replay, compare and repair");
    for (int round = 0; round < 2; round++) {
      try {
        functions.check();
      } catch (SdkException injected) {
        // The next run resumes from the cursors.
      }
      mend();
      faults.setRate(0);
    }
    for (int runs = 0; runs < 10 + messages / 100 && !functions.check(); runs++) {
      mend();
    }
    mend();
    say.accept("Checking every message against the simulator's truth");
    return Audit.of(bird, messageIds, operator.ledger(operator.aws().dynamoDb()).reader(), witness);
  }

  private void mend() {
    bird.runFor(Duration.ofMinutes(15));
    functions.settle(Duration.ofHours(1), WORKERS);
  }

  private boolean oneIn(int n, String id) {
    return Keys.shard(Keys.hash(Long.toString(seed), id), n) == 0;
  }

  /** AWS calls that were broken, and handler runs that were failed. */
  public int faults() {
    return faults.injected() + handlerFailures.get();
  }

  public int forgeriesRefused() {
    return forgeriesRefused;
  }

  public List<String> messageIds() {
    return List.copyOf(messageIds);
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

  public SteppedStack functions() {
    return functions;
  }

  public Witness witness() {
    return witness;
  }

  /** The stack as an operator sees it, with no faults. */
  public Platform operator() {
    return operator;
  }

  @Override
  public void close() {
    bird.close();
    stack.close();
  }
}

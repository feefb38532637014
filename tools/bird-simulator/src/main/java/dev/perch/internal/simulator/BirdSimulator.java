package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Bird on loopback: its traffic, its webhooks, its API and its faults. Nothing is delivered until
 * the caller asks, and all chance comes from the seed. Every method is thread-safe.
 *
 * <p>Start the JVM with {@code -Dsun.net.httpserver.nodelay=true}, or each call takes about 40 ms.
 */
public final class BirdSimulator implements SimulatedProvider, AutoCloseable {
  private final Clock callersClock;
  private final Clock clock;
  private final Dice dice;
  private final Faults faults = new Faults();
  private final Messages messages = new Messages();
  private final ExecutorService threads = Executors.newCachedThreadPool(BirdSimulator::daemon);
  private final Dispatcher dispatcher;
  private final Replays replays;
  private final Courier courier;
  private final Forger forger;
  private final OptOuts optOuts;
  private final ApiHandler api;
  private final ApiServer server;

  public BirdSimulator(Clock callersClock, long seed, Wire wire) {
    this.callersClock = callersClock;
    clock = Clock.tick(callersClock, Duration.ofMillis(1));
    var seeds = new Dice(seed);
    courier = new Courier(wire);
    dice = new Dice(seeds.key());
    dispatcher = new Dispatcher(clock, new Dice(seeds.key()), faults, courier, threads);
    replays = new Replays(dispatcher);
    forger = new Forger(new Dice(seeds.key()), courier);
    List<Route> routes = new ArrayList<>(new MessageApi(messages).routes());
    routes.addAll(new WebhookApi(dispatcher, replays, faults, new Dice(seeds.key())).routes());
    Dice ofApi = new Dice(seeds.key());
    optOuts = new OptOuts(clock, new Dice(seeds.key()), messages, dispatcher);
    routes.addAll(optOuts.routes());
    api = new ApiHandler(clock, ofApi, faults, routes);
    server = new ApiServer(api, threads);
  }

  public static BirdSimulator start(Clock clock, long seed) {
    return new BirdSimulator(clock, seed, Wire.loopback());
  }

  public URI url() {
    return server.url();
  }

  /** What {@link #url} serves. */
  public Api api() {
    return api;
  }

  @Override
  public String name() {
    return "bird";
  }

  @Override
  public boolean knows(String id) {
    return messages.has(id);
  }

  @Override
  public int events() {
    return dispatcher.expected();
  }

  @Override
  public List<Runnable> takeDue() {
    return dispatcher.dueOneByOne();
  }

  public String apiKey() {
    return api.apiKey;
  }

  /** Creates an endpoint that is subscribed to every type, and returns its id. */
  public String register(URI url, String secret) {
    ObjectNode settings = Json.object().put("url", url.toString());
    EventTypes.ALL.forEach(settings.putArray("events")::add);
    return dispatcher.create(settings, secret).id;
  }

  public List<String> endpointIds() {
    return dispatcher.endpoints().stream().map(endpoint -> endpoint.id).toList();
  }

  public String endpointStatus(String id) {
    return endpoint(id).status();
  }

  public void pause(String id) {
    dispatcher.update(endpoint(id), Json.object().put("status", "paused"));
  }

  public void resume(String id) {
    dispatcher.update(endpoint(id), Json.object().put("status", "active"));
  }

  public OptOuts optOuts() {
    return optOuts;
  }

  /** The secrets that sign now, oldest first. */
  public List<String> secrets(String id) {
    return endpoint(id).secrets(clock.instant());
  }

  /** Starts mixed messages over the next minute. All of them are finished in ten. */
  public synchronized List<String> traffic(int messages) {
    Instant now = clock.instant();
    return Stream.generate(() -> publish(Story.improvise(dice, now))).limit(messages).toList();
  }

  /** Accepted, sent and delivered within ten seconds; the carrier's fee comes with the receipt. */
  public synchronized String sms(String to) {
    return publish(new SmsStory(dice, clock.instant(), to).delivered());
  }

  /** Like {@link #sms}, through a carrier that fails it or takes up to three minutes over it. */
  public synchronized String smsThrough(String carrier, String to, boolean fails) {
    return publish(new SmsStory(dice, clock.instant(), to).through(carrier, fails));
  }

  /** Like {@link #sms}, but its events go elsewhere: only the read API knows of it. */
  public synchronized String smsWithCallbackUrl(String to) {
    return publish(new SmsStory(dice, clock.instant(), to).deliveredToCallbackUrl());
  }

  public synchronized String inboundSms(String from, String text) {
    return publish(new SmsStory(dice, clock.instant(), from).received(text));
  }

  /** Accepted, processed, delivered and opened for each recipient, within ten seconds. */
  public synchronized String email(String... recipients) {
    if (recipients.length == 0) {
      throw new IllegalArgumentException("An email needs a recipient");
    }
    return publish(new EmailStory(dice, clock.instant()).opened(List.of(recipients)));
  }

  /** An email with dozens of opens, whose webhooks are all due at one moment. */
  public synchronized String burst() {
    return publish(new EmailStory(dice, clock.instant()).openedInABurst());
  }

  public synchronized String inboundEmail(String from, String subject) {
    return publish(new InboundEmailStory(dice, clock.instant(), from, subject));
  }

  /** Accepted, sent, delivered and read within ten seconds. */
  public synchronized String whatsApp(String to) {
    return publish(new WhatsAppStory(dice, clock.instant(), to).read());
  }

  /** Accepted and sent, then delivered and read once for each participant, within ten seconds. */
  public synchronized String whatsAppGroup(int participants) {
    return publish(
        new WhatsAppStory(dice, clock.instant(), dice.phone()).readByGroup(participants));
  }

  /** Sets a carrier fee that no webhook carries. It replaces any other fee for good. */
  public void chargeSilently(String smsId, String passthroughAmount) {
    messages.get(smsId).charge(clock.instant(), "passthrough", passthroughAmount, true);
  }

  /** Makes every attempt that is due, in shuffled order, and returns how many there were. */
  public int deliverDue() {
    return dispatcher.deliverDue();
  }

  @Override
  public Optional<Instant> nextDue() {
    return dispatcher.nextDue();
  }

  /** Moves the clock and delivers. Steps grow with the run, from 100 ms to 1% of the time gone. */
  public void runFor(Duration duration) {
    if (!(callersClock instanceof SimulatedClock time)) {
      throw new IllegalStateException("Only a SimulatedClock can be moved");
    }
    Instant start = time.instant();
    Instant end = start.plus(duration);
    deliverDue();
    while (time.instant().isBefore(end)) {
      long step = Math.max(100, Duration.between(start, time.instant()).toMillis() / 100);
      Instant next =
          Collections.max(List.of(time.instant().plusMillis(step), nextDue().orElse(end)));
      time.advanceTo(next.isBefore(end) ? next : end);
      deliverDue();
    }
  }

  /** Delivers every 100 ms until the simulator is closed. */
  public void runInBackground() {
    threads.execute(
        () -> {
          try {
            while (!threads.isShutdown()) {
              deliverDue();
              Thread.sleep(100);
            }
          } catch (InterruptedException | RejectedExecutionException closed) {
            Thread.currentThread().interrupt();
          }
        });
  }

  @Override
  public void disorder(double duplicateRate, double delayedShare, Duration maxDelay) {
    faults.delayedShare = delayedShare;
    faults.duplicateRate = duplicateRate;
    faults.maxDelay = maxDelay;
  }

  @Override
  public void receiverDown(boolean down) {
    faults.receiverDown = down;
  }

  /** Matching events are neither attempted nor logged, so no replay finds them. */
  public void drop(Predicate<Fact> which) {
    faults.dropped = event -> which.test(event.fact());
  }

  @Override
  public void failAlways(Predicate<Fact> which) {
    faults.failing = event -> which.test(event.fact());
  }

  /** Signs and posts a body that is no event of any story, and tells no one. */
  public int post(Fact fact) {
    return courier.deliver(newestEndpoint(), fact, clock.instant()).status();
  }

  /** Posts to the newest endpoint, past all faults and unlogged. Gives 0 if nothing answers. */
  public int deliverNow(Fact fact) {
    return dispatcher.send(newestEndpoint(), messages.get(fact.messageId()), fact).status();
  }

  @Override
  public List<Integer> forge(int count) {
    return Stream.generate(() -> forger.post(newestEndpoint(), clock.instant()))
        .limit(count)
        .toList();
  }

  public List<String> forgedMessageIds() {
    return forger.claimedIds();
  }

  public void spendReplayQuota() {
    replays.spendQuota(clock.instant());
  }

  public void throttle(Predicate<String> pathAndQuery) {
    faults.throttled = pathAndQuery;
  }

  /** Answers matching calls with a status, such as the 403 of a key that lacks a scope. */
  public void refuse(int status, Predicate<String> pathAndQuery) {
    faults.refusal = request -> pathAndQuery.test(request) ? status : 0;
  }

  /** Rewrites the body of each answer from the API, given the call's path and query. */
  public void distort(BinaryOperator<String> pathAndBody) {
    faults.distorted = pathAndBody;
  }

  /** Calls allowed in each minute of the clock. */
  public void rateLimits(int lists, int reads, int writes) {
    api.limits.set(lists, reads, writes);
  }

  /** Serves the attempts list as it was before it had cursors. */
  public void oldPaging(boolean old) {
    faults.oldPaging = old;
  }

  @Override
  public List<Fact> facts(String messageId) {
    Story story = messages.get(messageId);
    return story.raisesWebhooks
        ? story.past(clock.instant()).stream().map(Event::fact).toList()
        : List.of();
  }

  public Truth truth(String messageId) {
    return messages.get(messageId).truth(clock.instant());
  }

  /** Event types in the order that the receiver acknowledged them, duplicates included. */
  public List<String> arrivals(String messageId) {
    return List.copyOf(messages.get(messageId).arrivals);
  }

  @Override
  public void onDelivery(BiConsumer<Fact, Boolean> observer) {
    dispatcher.observer = observer;
  }

  public List<Replay> replays() {
    return replays.accepted();
  }

  /** The latest API calls, oldest first, such as {@code GET /v1/webhooks?limit=5 -> 200}. */
  public List<String> requests() {
    return api.requests();
  }

  @Override
  public void close() {
    server.close();
    threads.shutdownNow();
  }

  private String publish(Story story) {
    messages.add(story);
    dispatcher.expect(story.raisesWebhooks ? story.script : List.of());
    return story.id;
  }

  private Endpoint endpoint(String id) {
    return dispatcher
        .endpoint(id)
        .orElseThrow(() -> new IllegalArgumentException("No endpoint " + id));
  }

  private Endpoint newestEndpoint() {
    return dispatcher.endpoints().stream()
        .reduce((older, newer) -> newer)
        .orElseThrow(() -> new IllegalStateException("No endpoint is registered"));
  }

  private static Thread daemon(Runnable work) {
    var thread = new Thread(work, "bird-simulator");
    thread.setDaemon(true);
    return thread;
  }
}

package dev.perch.internal.storm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.naturalOrder;

import dev.perch.internal.audit.Diary;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.ProviderSettings;
import dev.perch.internal.engine.api.ApiKey;
import dev.perch.internal.providers.bird.BirdConventions;
import dev.perch.internal.providers.stripe.StripeConventions;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.PaymentStory;
import dev.perch.internal.simulator.PaymentTruth;
import dev.perch.internal.simulator.ShopSimulator;
import dev.perch.internal.simulator.SimulatedProvider;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.simulator.StripeStories;
import dev.perch.internal.simulator.StripeVersion;
import dev.perch.internal.simulator.SubscriptionStory;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The three providers, connected to a stack, and what their customers do. */
public final class Traffic implements AutoCloseable {
  private static final Duration LIFECYCLE = Duration.ofMinutes(15);

  /** A wave of fewer messages would be mostly its burst. */
  private static final int LEAST_FOR_A_BURST = 50;

  /** Bird's lists give no sign of some missed events, such as an unsubscribe. These they show. */
  private static final Pattern DROPPABLE =
      Pattern.compile(
          "sms.(accepted|sent|delivered|received)|email.(delivered|opened)|whatsapp.read");

  private static final Pattern OF_CONSENT = Pattern.compile("preference\\..*|.*_suppression\\..*");

  final BirdSimulator bird;
  final StripeSimulator stripe;
  final ShopSimulator shop;
  final String endpoint;
  final List<String> messages = new ArrayList<>();
  final List<PaymentStory> payments = new ArrayList<>();

  /** While set, nothing is attempted, and so nothing fails either. */
  boolean isHushed;

  private final List<String> others = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private final List<SimulatedProvider> all;
  private final Plan plan;
  private final int crowd;
  private int newcomers;
  private int drawnPayments;

  Traffic(Stage stage, Plan plan, Diary diary) {
    this.plan = plan;
    Platform stack = stage.backstage();
    Clock clock = stack.clock();
    String secret =
        "whsec_"
            + Base64.getEncoder()
                .encodeToString(("the secret of storm " + plan.seed() + " alone").getBytes(UTF_8));
    Function<String, URI> route =
        provider -> {
          ProviderSettings names = new ProviderSettings(provider);
          stack.secret(names.signingSecretArn()).write(secret);
          return URI.create(names.webhookUrl(stack.settings()));
        };
    bird = new BirdSimulator(clock, plan.seed(), stage.wire());
    bird.rateLimits(1500, 5000, 60);
    endpoint = bird.register(route.apply("bird"), secret);
    String birdUrl = stage.serve(bird.api(), bird::url).toString();
    ApiKey birdKey = ApiKey.of(BirdConventions.API, bird.apiKey(), birdUrl, endpoint);
    stack.secret("BirdSecretArn").write(birdKey.toSecret());
    stripe = new StripeSimulator(clock, plan.seed(), stage.wire());
    String atStripe = stripe.register(route.apply("stripe"), secret, null);
    String stripeUrl = stage.serve(stripe.api(), stripe::url).toString();
    ApiKey stripeKey = ApiKey.of(StripeConventions.API, stripe.apiKey(), stripeUrl, atStripe);
    stack.secret(new ProviderSettings("stripe").keySecretArn()).write(stripeKey.toSecret());
    shop = new ShopSimulator(clock, plan.seed() + 1, stage.wire(), route.apply("shop"), secret);
    all = List.of(bird, stripe, shop);
    crowd = Math.min(10 + plan.volume().messages() / 20, 1000);
    List.of("email", "sms", "whatsapp", "amb")
        .forEach(channel -> history.addAll(bird.optOuts().history(channel, 2)));

    Plan.Weather weather = plan.weather();
    for (SimulatedProvider provider : all) {
      provider.onDelivery(
          (fact, acknowledged) -> diary.delivered(provider.name(), fact, acknowledged));
      provider.disorder(weather.duplicates(), weather.delayed(), weather.delay());
      if (weather.straggles()) {
        provider.failAlways(
            fact ->
                plan.chance(0.02, "straggling" + fact.webhookId())
                    && clock.instant().isBefore(fact.time().plus(LIFECYCLE)));
      }
    }
    if (weather.drops()) {
      bird.drop(
          fact ->
              plan.chance(
                  OF_CONSENT.matcher(fact.type()).matches()
                      ? 0.2
                      : DROPPABLE.matcher(fact.type()).matches() ? 0.02 : 0,
                  "dropped" + fact.webhookId()));
      // No check goes back for a story that is begun in the past.
      stripe.drop(
          fact ->
              plan.chance(0.05, "dropped" + fact.webhookId())
                  && clock.instant().isBefore(fact.time().plus(Duration.ofDays(1))));
    }
  }

  public Optional<Instant> nextDue() {
    return all.stream()
        .filter(provider -> !isHushed)
        .flatMap(provider -> provider.nextDue().stream())
        .min(naturalOrder());
  }

  /** The attempts that are due. Run each once. */
  public List<Runnable> takeDue() {
    return all.stream()
        .filter(provider -> !isHushed)
        .flatMap(provider -> provider.takeDue().stream())
        .toList();
  }

  /** Starts some messages, and their share of all else. */
  void wave(int count) {
    messages.addAll(bird.traffic(count));
    if (count >= LEAST_FOR_A_BURST) {
      messages.add(bird.burst());
    }
    Plan.Volume volume = plan.volume();
    long share = (long) messages.size() * volume.payments() / volume.messages();
    int owed = (int) Math.min(share, volume.payments()) - drawnPayments;
    if (owed > 0) {
      StripeSimulator.Drawn drawn = stripe.improvise(owed);
      payments.addAll(drawn.payments());
      drawnPayments += drawn.payments().size();
      drawn.customers().forEach(customer -> others.add(customer.id()));
      drawn.subscriptions().forEach(subscription -> others.add(subscription.id()));
      drawn.payments().stream()
          .map(PaymentStory::id)
          .filter(id -> plan.chance(plan.weather().duplicates() / 2, "twice " + id))
          .forEach(stripe::repeatSuccess);
      var unused = stripe.testPayment();
    }
    others.addAll(shop.traffic(2 + count / 20));
    bird.optOuts().stir(2 + count / 10, crowd);
    bird.optOuts().grantAndRevoke("sms", newcomer());
  }

  /** Begins a payment that is refunded hours later, which may be on the next day. */
  PaymentStory slowRefund(String order, Duration after) {
    PaymentStory payment =
        stripe.payment(1999, "usd", order).succeeds().after(after).isRefunded(500);
    payments.add(payment);
    return payment;
  }

  /** Begins stories whose last step raises no event, and returns their ids. */
  List<String> silentChanges() {
    StripeStories stories =
        stripe
            .stories()
            .in(plan.chance(0.5, "silent") ? StripeVersion.ACACIA : StripeVersion.CLOVER);
    List<PaymentStory> changed =
        List.of(
            stories
                .payment(2100, "eur", "order-debit")
                .beginsADebit()
                .after(30)
                .silently(PaymentStory::succeeds),
            stories
                .payment(2200, "eur", "order-refund")
                .succeeds()
                .after(30)
                .silently(story -> story.isRefunded(700)),
            stories
                .payment(2300, "eur", "order-dispute")
                .succeeds()
                .after(5)
                .isDisputed(2300)
                .after(30)
                .silently(PaymentStory::winsItsDispute));
    payments.addAll(changed);
    SubscriptionStory subscription =
        stories
            .subscription("eur", new SubscriptionStory.Item("price_basic", 1000, 1))
            .beginsATrial(Duration.ofSeconds(20))
            .after(Duration.ofSeconds(30))
            .silently(SubscriptionStory::isCanceled);
    payments.addAll(subscription.payments());
    others.add(subscription.id());
    return Stream.concat(changed.stream().map(PaymentStory::id), Stream.of(subscription.id()))
        .toList();
  }

  /**
   * Money moves for days that are closed: some old payments are refunded, and one is heard of only
   * now.
   */
  void lateMoney() {
    payments.stream()
        .filter(story -> story.ids("charge").size() == 1 && story.ids("dispute").isEmpty())
        .filter(story -> story.truthAt(Instant.MAX).orElseThrow().net() > 0)
        .limit(3)
        .forEach(story -> story.now().isRefunded(1));
    payments.add(
        stripe
            .stories()
            .at(plan.start().plus(LIFECYCLE))
            .payment(2400, "usd", "order-late")
            .succeeds());
  }

  /** The number of someone who has no record yet. */
  String newcomer() {
    return "+1555012" + (1000 + newcomers++);
  }

  /** People opt out and in, and half of the blocks from before Perch's time end. */
  void changeMinds() {
    for (int i = 0; i < history.size(); i += 2) {
      bird.optOuts().remove(history.get(i));
    }
    bird.optOuts().stir(2 * crowd, crowd);
  }

  void receiverDown(boolean down) {
    all.forEach(provider -> provider.receiverDown(down));
  }

  /** The receiver's answers to forgeries of every kind. */
  List<Integer> forge() {
    return Stream.of(bird.forge(20), stripe.forge(3), shop.forge(1)).flatMap(List::stream).toList();
  }

  /**
   * Every message, order, subscription and customer, and every object of a payment that has had an
   * event.
   */
  List<String> subjects() {
    Set<String> ids = new LinkedHashSet<>(messages);
    ids.addAll(others);
    for (PaymentStory payment : payments) {
      PaymentTruth truth = payment.truthAt(Instant.MAX).orElseThrow();
      Stream.concat(truth.objects().stream(), Stream.ofNullable(truth.customer()))
          .filter(stripe::knows)
          .forEach(ids::add);
    }
    return List.copyOf(ids);
  }

  int events() {
    return all.stream().mapToInt(SimulatedProvider::events).sum();
  }

  @Override
  public void close() {
    bird.close();
    stripe.close();
  }
}

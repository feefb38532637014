package dev.perch.internal.operations;

import static java.util.stream.Collectors.toSet;

import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.bird.Webhooks;
import dev.perch.internal.bird.Webhooks.Endpoint;
import dev.perch.internal.core.bird.Bird;
import dev.perch.internal.core.inbox.Probe;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.StandIn;
import dev.perch.internal.reconciler.EndpointHealth;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The stack's endpoint at Bird, and the secrets that go with it. */
public final class Connection {
  // The receiver re-reads its secrets at most every two seconds, and an index lags a little.
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final int TRIES = 5;

  /** The endpoint, once a test delivery to it is in the inbox. */
  public record Connected(
      String endpointId,
      String url,
      boolean created,
      int eventTypes,
      boolean paused,
      String testEventId) {}

  private final Deployment deployment;
  private final Consumer<String> say;
  private final String url;
  private final SigningSecretStore secrets;

  public Connection(Deployment deployment, Consumer<String> say) {
    this.deployment = deployment;
    this.say = say;
    secrets = new SigningSecretStore(deployment, Bird.USUAL);
    url = deployment.settings().text("WebhookUrl");
  }

  /** Does only what has not been done, so running it again is harmless, and mends a failed run. */
  public Connected connect(BirdAccount account) {
    Webhooks bird = deployment.webhooks(account);
    Set<String> types = deployment.settings().subscription().types();
    // A key that Bird refuses fails here, before it can replace one that works.
    Endpoint endpoint =
        bird.find(account.endpointId(), url)
            .or(() -> account.endpointId() == null ? Optional.empty() : bird.find(null, url))
            .orElse(null);
    boolean created = endpoint == null;
    secrets.proveItCanSave();
    deployment.birdSecret().write(account.toSecret());
    if (endpoint == null) {
      say.accept("Registering " + url);
      Webhooks.Created fresh =
          bird.create(url, types, "Perch " + deployment.settings().text("StackName"));
      secrets.save(fresh.secret());
      endpoint = fresh.endpoint();
    } else {
      Set<String> wanted = new TreeSet<>(types);
      wanted.addAll(
          endpoint.events().stream()
              .filter(deployment.settings().subscription()::includes)
              .toList());
      if (!endpoint.url().equals(url) || !endpoint.events().equals(wanted)) {
        say.accept("Updating the endpoint's URL and event types");
        bird.update(endpoint.id(), url, wanted);
      }
      if (deployment.signingSecrets().isEmpty()
          || bird.test(endpoint.id()).receiverStatus() == 401) {
        say.accept("The endpoint's secret is not stored here, so asking Bird for a new one");
        secrets.save(bird.rotateSecret(endpoint.id()));
      }
    }
    deployment.birdSecret().write(account.withEndpoint(endpoint.id()).toSecret());
    return new Connected(
        endpoint.id(),
        url,
        created,
        types.size(),
        endpoint.isPaused(),
        confirm(bird, endpoint.id()));
  }

  /** Bird signs with the old secret too for a day, so no delivery is refused meanwhile. */
  public Connected rotateSecret() {
    BirdAccount account = account();
    Webhooks bird = deployment.webhooks(account);
    Endpoint endpoint = endpoint(bird, account);
    secrets.proveItCanSave();
    say.accept("Asking Bird for a new secret");
    secrets.save(bird.rotateSecret(endpoint.id()));
    return new Connected(
        endpoint.id(),
        url,
        false,
        endpoint.events().size(),
        endpoint.isPaused(),
        confirm(bird, endpoint.id()));
  }

  /** Deletes the endpoint and forgets both secrets. Returns whether there was an endpoint. */
  public boolean disconnect() {
    Optional<Endpoint> endpoint = Optional.empty();
    BirdAccount account = deployment.birdAccount().orElse(null);
    if (account != null) {
      Webhooks bird = deployment.webhooks(account);
      endpoint = bird.find(account.endpointId(), url);
      endpoint.ifPresent(found -> bird.delete(found.id()));
    }
    deployment.signingSecret().write("");
    deployment.birdSecret().write(StandIn.alone(StandIn.in(deployment.birdSecret().read())));
    return endpoint.isPresent();
  }

  BirdAccount account() {
    return deployment
        .birdAccount()
        .orElseThrow(() -> new Refusal("This stack has no Bird key. Run perch connect."));
  }

  Endpoint endpoint(Webhooks bird, BirdAccount account) {
    return bird.find(account.endpointId(), url)
        .orElseThrow(() -> new Refusal(EndpointHealth.NOT_FOUND));
  }

  /** Returns the id of a test delivery that Bird has sent and the inbox has. */
  private String confirm(Webhooks bird, String endpointId) {
    say.accept("Sending a test delivery");
    Supplier<Stream<String>> pings =
        () -> deployment.inbox().all(Status.TEST).map(Inbox.Listed::id).filter(id -> !Probe.is(id));
    Set<String> before = pings.get().collect(toSet());
    Webhooks.Tested test = bird.test(endpointId);
    for (int i = 0; i < TRIES; i++) {
      Optional<String> stored = pings.get().filter(id -> !before.contains(id)).findAny();
      if (test.delivered() && stored.isPresent()) {
        return stored.get();
      }
      deployment.platform().sleep().accept(PAUSE);
      test = test.delivered() ? test : bird.test(endpointId);
    }
    throw new Refusal(
        test.delivered()
            ? "Bird's test delivery succeeded, but it is not in this stack's inbox. Check the endpoint's URL at Bird."
            : "Bird's test delivery failed: "
                + test.describe()
                + ". Look at the receiver's logs, then run perch connect.");
  }
}

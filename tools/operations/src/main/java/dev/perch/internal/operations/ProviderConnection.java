package dev.perch.internal.operations;

import dev.perch.internal.aws.ledger.ProviderNotes;
import dev.perch.internal.core.event.Mode;
import dev.perch.internal.core.preset.Stripe;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.StandIn;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.reconciler.ApiVersions;
import dev.perch.internal.stripe.StripeAccount;
import dev.perch.internal.stripe.StripeEndpoints;
import dev.perch.internal.stripe.StripeEndpoints.Endpoint;
import dev.perch.internal.stripe.StripeHttp;
import dev.perch.internal.stripe.StripeRecords;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The secrets of a provider in {@code perch.yaml}, and for Stripe the endpoint that goes with them.
 */
public final class ProviderConnection {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /**
   * How things stand afterwards.
   *
   * @param endpointId null where Perch did not register it
   */
  public record Connected(
      String provider,
      String url,
      @Nullable String endpointId,
      boolean created,
      @Nullable String mode,
      List<String> warnings) {}

  private final Deployment deployment;
  private final Provider provider;
  private final Consumer<String> say;
  private final SigningSecretStore secrets;
  private final String url;

  public ProviderConnection(Deployment deployment, Provider provider, Consumer<String> say) {
    this.deployment = deployment;
    this.provider = provider;
    this.say = say;
    secrets = new SigningSecretStore(deployment, provider);
    url = deployment.webhookUrl(provider);
  }

  /**
   * For an endpoint that a person registers, with any key to check it by. An older secret lasts
   * another day.
   */
  public Connected store(String secret, Optional<StripeAccount> account) {
    if (provider instanceof Stripe && !secret.strip().startsWith("whsec_")) {
      throw new IllegalArgumentException(
          "That is not a signing secret of Stripe's, which starts with whsec_. To have Perch register the endpoint, unset PERCH_SIGNING_SECRET.");
    }
    SigningSecret parsed = provider.scheme().secret(secret);
    account.ifPresent(
        key -> {
          stripe().requireMode(key.mode());
          deployment.keySecret(provider).write(key.toSecret());
          notes().noteModeOfKey(key.mode());
        });
    secrets.save(parsed);
    return new Connected(
        provider.name(),
        url,
        null,
        false,
        account.flatMap(StripeAccount::mode).map(Mode::word).orElse(null),
        List.of());
  }

  /** Does only what has not been done, so running it again is harmless, and mends a failed run. */
  public Connected connect(StripeAccount account) {
    return connect(account, deployment.signingSecrets(provider).isEmpty());
  }

  /** Stripe's API gives a new secret only with a new endpoint, which takes the old one's place. */
  public Connected rotateSecret() {
    return connect(
        account()
            .orElseThrow(
                () -> new Refusal(StripeEndpoints.advice(stripe(), "There is no API key."))),
        true);
  }

  /**
   * Deletes the endpoint, if there is a key to do so, and forgets the secrets. Returns whether it
   * did.
   */
  public boolean disconnect() {
    Optional<Endpoint> endpoint = Optional.empty();
    if (provider.hasApi()) {
      StripeAccount account = account().orElse(null);
      if (account != null) {
        StripeEndpoints endpoints = new StripeEndpoints(http(account, TIMEOUT));
        endpoint = endpoints.find(account.endpointId(), url);
        endpoint.ifPresent(found -> endpoints.delete(found.id()));
      }
      Secret key = deployment.keySecret(provider);
      key.write(StandIn.alone(StandIn.in(key.read())));
      notes().noteModeOfKey(Optional.empty());
    }
    deployment.signingSecret(provider).write("");
    return endpoint.isPresent();
  }

  /** What the operator has yet to say, if neither the file nor a key gives the provider a mode. */
  public Optional<String> questionOfMode() {
    return provider instanceof Stripe
            && provider.mode().or(notes()::modeOfKey).isEmpty()
            && !notes().takesBothModes()
        ? Optional.of(
            "Is "
                + provider.name()
                + " live or a test? Write mode: live or mode: test in its section of perch.yaml, run perch configure, and deploy. Until then, its test events are kept and reach no handler.")
        : Optional.empty();
  }

  public Optional<StripeAccount> account() {
    return provider.hasApi()
        ? StripeAccount.fromSecret(deployment.keySecret(provider).read())
        : Optional.empty();
  }

  StripeHttp http(StripeAccount account, Duration timeout) {
    return new StripeHttp(
        deployment.platform().services().http(), account, deployment.platform().sleep(), timeout);
  }

  private Connected connect(StripeAccount account, boolean needsSecret) {
    Stripe stripe = stripe();
    stripe.requireMode(account.mode());
    StripeHttp http = http(account, TIMEOUT);
    StripeEndpoints endpoints = new StripeEndpoints(http);
    // A key that Stripe refuses fails here, before it can replace one that works.
    Optional<Endpoint> old =
        endpoints.find(account.endpointId(), url).or(() -> endpoints.find(null, url));
    Optional<String> listedVersion = new StripeRecords(http).apiVersion();
    secrets.proveItCanSave();
    notes().noteModeOfKey(account.mode());
    old.ifPresent(first -> notes().noteEndpoint(first.createdAt()));

    Endpoint endpoint;
    boolean created = old.isEmpty() || needsSecret;
    if (created) {
      say.accept("Registering " + url);
      StripeEndpoints.Created fresh =
          endpoints.create(
              url,
              stripe,
              "Perch " + deployment.settings().text("StackName"),
              old.flatMap(Endpoint::apiVersion));
      endpoint = fresh.endpoint();
      try {
        secrets.save(fresh.secret());
      } catch (Refusal unsaved) {
        // Every delivery to it would be refused.
        endpoints.delete(endpoint.id());
        throw unsaved;
      }
    } else if (StripeEndpoints.problems(old, stripe, url).isEmpty()) {
      endpoint = old.get();
    } else {
      say.accept("Updating the endpoint's URL and event types, and enabling it");
      endpoint = endpoints.update(old.get().id(), url, stripe.subscribed());
    }
    deployment.keySecret(provider).write(account.withEndpoint(endpoint.id()).toSecret());
    if (created && old.isPresent()) {
      say.accept("Deleting the endpoint that it replaces");
      endpoints.delete(old.get().id());
    }

    return new Connected(
        provider.name(),
        url,
        endpoint.id(),
        created,
        stripe.mode().or(account::mode).map(Mode::word).orElse(null),
        ApiVersions.ifDifferent(endpoint.apiVersion(), listedVersion)
            .map(ApiVersions::advice)
            .stream()
            .toList());
  }

  private Stripe stripe() {
    return (Stripe) provider;
  }

  private ProviderNotes notes() {
    return new ProviderNotes(deployment.ledgerTable(), provider.name());
  }
}

package dev.perch.internal.operations;

import dev.perch.internal.aws.ledger.ProviderNotes;
import dev.perch.internal.core.event.Mode;
import dev.perch.internal.core.preset.Stripe;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.reader.Views;
import dev.perch.internal.reconciler.ApiVersions;
import dev.perch.internal.reconciler.Progress;
import dev.perch.internal.stripe.StripeAccount;
import dev.perch.internal.stripe.StripeEndpoints;
import dev.perch.internal.stripe.StripeEndpoints.Endpoint;
import dev.perch.internal.stripe.StripeException;
import dev.perch.internal.stripe.StripeHttp;
import dev.perch.internal.stripe.StripeRecords;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a provider of {@code perch.yaml} is doing.
 *
 * @param endpoint Stripe's status for it, or {@code not connected}, {@code missing} or {@code
 *     unknown}; {@code unchecked} if Perch has only its signing secret
 * @param apiVersions null unless the endpoint's differs from that of the events that Stripe lists
 * @param mode null if events of both modes count
 */
public record ProviderHealth(
    String name,
    String url,
    String endpoint,
    @Nullable String mode,
    @Nullable Instant lastCompleteCheck,
    @Nullable ApiVersions apiVersions) {

  private record AtStripe(Optional<String> endpoint, Optional<ApiVersions> versions) {
    static final AtStripe UNCHECKED = new AtStripe(Optional.empty(), Optional.empty());
  }

  /** Adds what needs a person to a list. */
  static ProviderHealth of(Deployment deployment, Provider provider, List<String> attention) {
    String name = provider.name();
    boolean hasSecret = !deployment.signingSecrets(provider).isEmpty();
    if (!hasSecret) {
      attention.add(
          name
              + " has no signing secret, so its deliveries are refused. Run perch connect --provider "
              + name
              + ".");
    }
    Progress progress = deployment.progress(name);
    AtStripe atStripe =
        provider instanceof Stripe stripe
            ? atStripe(deployment, stripe, progress, attention)
            : AtStripe.UNCHECKED;
    // Many endpoints are pinned on purpose. It needs a person once a handler has had both shapes.
    Optional<ApiVersions> recovered =
        progress
            .otherVersion()
            .filter(
                other -> other.recoveredAt().isAfter(deployment.now().minus(Duration.ofDays(1))))
            .map(Progress.OtherVersion::versions);
    recovered.ifPresent(
        versions ->
            attention.add(
                name + ": An event was recovered in the last 24 hours. " + versions.advice()));
    return new ProviderHealth(
        name,
        deployment.webhookUrl(provider),
        atStripe.endpoint().orElse(hasSecret ? "unchecked" : "not connected"),
        provider
            .mode()
            .or(new ProviderNotes(deployment.ledgerTable(), name)::modeOfKey)
            .map(Mode::word)
            .orElse(null),
        progress.lastCompleteAt().orElse(null),
        atStripe.versions().or(() -> recovered).orElse(null));
  }

  private static AtStripe atStripe(
      Deployment deployment, Stripe stripe, Progress progress, List<String> attention) {
    ProviderConnection connection = new ProviderConnection(deployment, stripe, text -> {});
    try {
      StripeAccount account = connection.account().orElse(null);
      if (account == null) {
        return AtStripe.UNCHECKED;
      }
      Duration unchecked = progress.checkAge(deployment.now());
      if (unchecked.compareTo(Health.UNCHECKED) > 0) {
        attention.add(
            "No check against %s has completed for %s. Run perch reconcile --provider %1$s to see why."
                .formatted(stripe.name(), Views.roughly(unchecked)));
      }
      stripe.requireMode(account.mode());
      String url = deployment.webhookUrl(stripe);
      StripeHttp http = connection.http(account, Health.API_TIMEOUT);
      if (account.endpointId() == null) {
        return new AtStripe(Optional.empty(), versionsOfOwnEndpoint(http, url));
      }
      Optional<Endpoint> endpoint = new StripeEndpoints(http).find(account.endpointId(), url);
      attention.addAll(StripeEndpoints.problems(endpoint, stripe, url));
      return new AtStripe(
          Optional.of(endpoint.map(Endpoint::status).orElse("missing")), versions(http, endpoint));
    } catch (StripeException | IllegalArgumentException e) {
      attention.add(stripe.name() + "'s endpoint could not be checked. " + e.getMessage());
      return new AtStripe(Optional.of("unknown"), Optional.empty());
    }
  }

  /** An endpoint that a person registered need not be open to the key. */
  private static Optional<ApiVersions> versionsOfOwnEndpoint(StripeHttp http, String url) {
    try {
      return versions(http, new StripeEndpoints(http).find(null, url));
    } catch (StripeException notOpen) {
      return Optional.empty();
    }
  }

  private static Optional<ApiVersions> versions(StripeHttp http, Optional<Endpoint> endpoint) {
    Optional<String> pinned = endpoint.flatMap(Endpoint::apiVersion);
    return ApiVersions.ifDifferent(
        pinned, pinned.flatMap(version -> new StripeRecords(http).apiVersion()));
  }
}

package dev.perch.internal.reconciler;

import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.ProviderSettings;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.ledger.ProviderNotes;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.preset.Stripe;
import dev.perch.internal.ports.Secret;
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
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The steps of a check against Stripe: its endpoint, and then the events and payments of each
 * account.
 */
record StripeCheck(Stripe stripe, Platform platform, WakeQueue queue, Secret secret)
    implements Consumer<Run> {
  /** Each takes three calls a run, and as many cursors. */
  private static final int MOST_CONNECTED = 50;

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  @Override
  public void accept(Run run) {
    Report report = run.report();
    Instant now = platform.clock().instant();
    ProviderNotes notes = new ProviderNotes(platform.ledgerTable(), stripe.name());
    StripeAccount account = StripeAccount.fromSecret(secret.read()).orElse(null);
    if (!run.scope().dryRun()) {
      notes.noteModeOfKey(Optional.ofNullable(account).flatMap(StripeAccount::mode));
    }
    if (account == null) {
      report.off = true;
      report.notes.add(
          StripeEndpoints.advice(stripe, "There is no API key, so it is not checked."));
      run.progress().lastWithoutKeyAt = now;
      return;
    }
    stripe.requireMode(account.mode());

    StripeHttp http =
        new StripeHttp(platform.services().http(), account, run.pace()::pause, TIMEOUT);
    Optional<Endpoint> endpoint = endpoint(http, account, report);
    Instant endpointAt =
        notes.firstEndpointAt().or(() -> endpoint.map(Endpoint::createdAt)).orElse(Instant.EPOCH);
    if (!run.scope().dryRun()) {
      notes.noteEndpoint(endpointAt);
    }
    Instant start = Times.max(run.progress().installedAt, endpointAt);
    Run owing = run.owingFrom(start, now);
    Backlog backlog = new Backlog(run, platform);
    backlog.findStuck();

    List<String> connected = notes.accounts(now).limit(MOST_CONNECTED + 1).toList();
    if (connected.size() > MOST_CONNECTED) {
      report.unfinished.add(
          "%s: More than %d connected accounts have had events. Those from %s on are unchecked."
              .formatted(stripe.name(), MOST_CONNECTED, connected.get(MOST_CONNECTED)));
    }
    List<String> accounts =
        // The platform's own events belong to another provider, and would be handled twice.
        Stream.concat(
                stripe.ofConnected() ? Stream.empty() : Stream.of(""),
                connected.stream().limit(MOST_CONNECTED))
            .toList();
    run.progress().cursors.keySet().removeIf(name -> !accounts.contains(Pages.accountOf(name)));
    Repairs repairs = Repairs.of(stripe.name(), owing, platform, queue);
    for (String each : accounts) {
      StripeCompare compare =
          new StripeCompare(
              stripe,
              endpoint,
              new StripeRecords(each.isEmpty() ? http : http.as(each)),
              new Pages(
                  owing, each, start, platform.settings().ledgerRetention(), platform.clock()),
              repairs,
              platform.ledger());
      String name = stripe.name() + (each.isEmpty() ? "" : "'s " + each);
      run.step(
          "The check against " + name,
          () -> {
            try {
              compare.run(backlog);
            } catch (StripeException e) {
              report.unfinished.add(name + " is unchecked. " + e.getMessage());
            }
          });
    }
    repairs.doubts().report();
  }

  /** One that {@code perch connect} did not make need not be there, nor open to this key. */
  private Optional<Endpoint> endpoint(StripeHttp http, StripeAccount account, Report report) {
    String url = new ProviderSettings(stripe.name()).webhookUrl(platform.settings());
    boolean isOurs = account.endpointId() != null;
    Optional<Endpoint> endpoint;
    try {
      endpoint = new StripeEndpoints(http).find(account.endpointId(), url);
    } catch (StripeException e) {
      (isOurs ? report.unfinished : report.notes)
          .add(stripe.name() + "'s endpoint is unchecked. " + e.getMessage());
      return Optional.empty();
    }
    if (isOurs || endpoint.isPresent()) {
      report.endpointStatus = endpoint.map(Endpoint::status).orElse("missing");
      report.endpointProblems.addAll(StripeEndpoints.problems(endpoint, stripe, url));
    }
    return endpoint;
  }
}

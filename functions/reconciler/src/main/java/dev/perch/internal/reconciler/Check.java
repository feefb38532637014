package dev.perch.internal.reconciler;

import dev.perch.internal.aws.Metric;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.ProviderSettings;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.bird.BirdException;
import dev.perch.internal.bird.Pace;
import dev.perch.internal.core.preset.Stripe;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.people.People;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.reconciler.Report.Count;
import dev.perch.internal.stripe.StripeException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Checks Perch against each provider that has an API. Each has a lease and cursors of its own. */
public final class Check {
  private static final Duration LEASE_POLL = Duration.ofSeconds(2);

  private record Checked(String provider, ProgressStore store, Consumer<Run> steps) {
    String failure(RuntimeException e) {
      return "The check against " + provider + " did not finish. " + Report.why(e);
    }
  }

  private final List<Checked> all = new ArrayList<>();
  private final Platform platform;
  private final Clock clock;

  public Check(Platform platform) {
    this.platform = platform;
    clock = platform.clock();
    WakeQueue queue = platform.queue();
    for (Provider provider : platform.settings().providers().withApi()) {
      Secret key = platform.secret(new ProviderSettings(provider.name()).keySecretArn());
      // Bird, which is listed first and can use any amount of time, goes last.
      all.add(
          0,
          new Checked(
              provider.name(),
              new ProgressStore(platform.ledgerTable(), provider.name(), clock),
              provider instanceof Stripe stripe
                  ? new StripeCheck(stripe, platform, queue, key)
                  : new BirdCheck(
                      platform, queue, key, People.of(platform, platform.ledgerTable()), clock)));
    }
  }

  /**
   * A scheduled run, which stops by a deadline and gives way to one that is under way. Each
   * provider may take an equal share of the time that is left.
   */
  public Report runUntil(Instant deadline) {
    List<Report> reports = new ArrayList<>();
    for (Checked checked : all) {
      Duration share =
          Duration.between(clock.instant(), deadline).dividedBy(all.size() - reports.size());
      Instant end = clock.instant().plus(share);
      Report report =
          alone(
              checked,
              () ->
                  checked
                      .store()
                      .acquire()
                      .map(progress -> run(checked, Scope.SCHEDULED, progress, end, text -> {}))
                      .orElseGet(() -> unfinished("Another run holds the lease.")));
      log(checked.provider(), report);
      reports.add(report);
    }
    return Report.together(reports);
  }

  /** An operator's run, which waits its turn and takes as long as it takes. */
  public Report run(Scope scope, Consumer<String> say) {
    return run(scope, Set.of(), say);
  }

  /** The same without some providers. */
  public Report run(Scope scope, Set<String> leftOut, Consumer<String> say) {
    return Report.together(
        all.stream()
            .filter(
                checked ->
                    scope.includes(checked.provider()) && !leftOut.contains(checked.provider()))
            .map(checked -> alone(checked, () -> run(checked, scope, say)))
            .toList());
  }

  /**
   * Whatever fails in one provider's check, its lease and its secret included, stops no other's.
   */
  private static Report alone(Checked checked, Supplier<Report> check) {
    try {
      return check.get();
    } catch (RuntimeException e) {
      return unfinished(checked.failure(e));
    }
  }

  private Report run(Checked checked, Scope scope, Consumer<String> say) {
    if (scope.dryRun()) {
      return run(checked, scope, checked.store().peek(), Instant.MAX, say);
    }
    while (true) {
      Optional<Progress> progress = checked.store().acquire();
      if (progress.isPresent()) {
        return run(checked, scope, progress.get(), Instant.MAX, say);
      }
      say.accept("Waiting for another run of the reconciler to end");
      platform.sleep().accept(LEASE_POLL);
    }
  }

  private Report run(
      Checked checked, Scope scope, Progress progress, Instant deadline, Consumer<String> say) {
    ProgressStore store = checked.store();
    Runnable nothing = () -> {};
    Runnable heartbeat = scope.dryRun() ? nothing : () -> store.keepAlive(progress);
    Pace pace =
        new Pace(
            clock,
            platform.sleep(),
            deadline,
            platform.settings().number("RateLimitShare"),
            heartbeat);
    Report report = new Report();
    Instant started = clock.instant();
    try {
      checked
          .steps()
          .accept(
              new Run(
                  scope,
                  progress,
                  scope.dryRun() ? nothing : () -> store.save(progress),
                  pace,
                  report,
                  say));
      if (report.isComplete() && scope.task() == Scope.Task.RECONCILE && scope.since() == null) {
        progress.lastCompleteAt = started;
      }
    } catch (BirdException
        | StripeException
        | Pace.OutOfTimeException
        | IllegalArgumentException e) {
      report.unfinished.add(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      report.unfinished.add(checked.failure(e));
    } finally {
      if (!scope.dryRun()) {
        progress.foundDrift = report.count(Count.DRIFT) > 0;
        store.release(progress);
      }
    }
    return report;
  }

  private void log(String provider, Report report) {
    var line =
        platform
            .telemetry()
            .line("checked")
            .with("provider", provider)
            .with("complete", report.isComplete());
    line.with("unfinished", report.unfinished())
        .with("problems", report.endpointProblems())
        .with("notes", report.notes());
    line.with("messages", report.count(Count.MESSAGES_CHECKED));
    // A run that did not get to look must not clear the alarm.
    if (report.isOff() || report.endpointStatus().isPresent()) {
      line.metric(Metric.ENDPOINT_PROBLEMS, report.endpointProblems().size());
    }
    line.metric(Metric.REPLAYS, report.count(Count.REPLAYS_REQUESTED)).emit();
  }

  private static Report unfinished(String why) {
    Report report = new Report();
    report.unfinished.add(why);
    return report;
  }
}

package dev.perch.internal.reconciler;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Settings;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.bird.BirdHttp;
import dev.perch.internal.bird.ConsentLists;
import dev.perch.internal.bird.Messages;
import dev.perch.internal.bird.Webhooks;
import dev.perch.internal.bird.Webhooks.Endpoint;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.compare.Coverage;
import dev.perch.internal.core.replay.ReplayPlanner;
import dev.perch.internal.people.People;
import dev.perch.internal.ports.Secret;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a check against Bird: the endpoint's health, failed deliveries, every message and
 * every opt-out.
 */
record BirdCheck(Platform platform, WakeQueue queue, Secret secret, People people, Clock clock)
    implements Consumer<Run> {
  private static final String OPT_OUTS = "The check of Bird's opt-outs";
  private static final String MESSAGES = "The check of Bird's messages";
  private static final String REPLAYS = "The replay of Bird's failed deliveries";
  private static final String NO_KEY =
      "There is no Bird key, so Bird is not checked. Run perch connect to turn that on.";

  @Override
  public void accept(Run run) {
    Report report = run.report();
    Settings settings = platform.settings();
    BirdAccount account = BirdAccount.fromSecret(secret.read()).orElse(null);
    if (account == null) {
      report.off = true;
      report.notes.add(NO_KEY);
      run.progress().lastWithoutKeyAt = clock.instant();
      return;
    }
    BirdHttp bird = new BirdHttp(platform.services().http(), account, run.pace());
    Webhooks webhooks = new Webhooks(bird);
    Supplier<Optional<Endpoint>> find =
        () -> webhooks.find(account.endpointId(), settings.text("WebhookUrl"));
    // An endpoint that perch connect did not make need not be where Perch looks for it.
    BooleanSupplier isOurs = () -> account.endpointId() == null || find.get().isPresent();
    if (run.scope().isBackfill()) {
      boolean silent = run.scope().task() == Scope.Task.BACKFILL;
      compare(run, bird, silent ? Instant.MAX : Instant.MIN)
          .since(requireNonNull(run.scope().since()));
      return;
    }
    if (run.scope().isConsent()) {
      consent(run, bird, isOurs).walkAll();
      return;
    }

    Endpoint endpoint = find.get().orElse(null);
    report.endpointStatus = endpoint == null ? "missing" : endpoint.status();
    report.endpointProblems.addAll(
        endpoint == null
            ? List.of(EndpointHealth.NOT_FOUND)
            : EndpointHealth.problems(endpoint, settings));
    run.progress().notePause(endpoint == null || endpoint.isPaused(), clock.instant());
    Instant start =
        Times.max(
            run.progress().installedAt, endpoint == null ? Instant.EPOCH : endpoint.createdAt());
    Run owing = run.owingFrom(start, clock.instant());
    boolean hasConsent = People.areKeptBy(settings);
    boolean recovers = run.scope().task() == Scope.Task.RECOVER;
    // Messages can use up every call, so on a schedule opt-outs go first, for up to half of the
    // time.
    if (hasConsent && !recovers) {
      run.step(OPT_OUTS, () -> consent(owing, bird, isOurs).asDue(run.pace().halfway()));
    }
    run.step(MESSAGES, () -> checkMessages(owing, bird, endpoint, start));
    if (hasConsent && recovers) {
      run.step(OPT_OUTS, () -> consent(owing, bird, isOurs).walkAll());
    }
  }

  private void checkMessages(Run run, BirdHttp bird, @Nullable Endpoint endpoint, Instant start) {
    Instant since = run.scope().since();
    Compare compare = compare(run, bird, start);
    Runnable comparing =
        since == null ? () -> compare.onwardFrom(start) : () -> compare.since(since);
    if (endpoint == null) {
      run.report().unfinished.add("Without an endpoint there is no attempts log to read.");
      comparing.run();
      return;
    }

    Replayer replayer =
        new Replayer(
            run,
            new Webhooks(bird),
            endpoint,
            platform.ledgerTable(),
            platform.settings().number("DailyReplayBudget"),
            clock);
    // The attempts log cannot be filtered for failures, so reading it can use up every call. It
    // goes first only if there are signs of some, and then for half of the time.
    boolean signsOfFailure =
        since != null
            || !endpoint.status().equals("active")
            || run.progress().foundDrift
            || run.progress().failuresOpen;
    if (signsOfFailure) {
      run.step(REPLAYS, () -> replayer.replay(run.pace().halfway()));
    }
    run.step(MESSAGES, comparing);
    if (!signsOfFailure || replayer.ranOutOfTime()) {
      replayer.replay(Instant.MAX);
    }
    replayer.confirm();
    if (since != null
        && since.isBefore(clock.instant().minus(ReplayPlanner.REACH))
        && run.scope().task() == Scope.Task.RECOVER) {
      run.report()
          .notes
          .add(
              "Bird replays only the last 3 days. From before that, only messages and opt-outs could come back.");
    }
  }

  private Compare compare(Run run, BirdHttp bird, Instant owedFrom) {
    Messages messages = new Messages(bird);
    Coverage coverage = coverage(run.scope());

    return new Compare(
        run,
        messages,
        new Repairer(
            Repairs.of(run, platform, queue),
            messages,
            coverage,
            owedFrom,
            platform.ledger(),
            people.tombstones()),
        new Backlog(run, platform),
        coverage,
        platform.settings().ledgerRetention(),
        clock);
  }

  private ConsentCheck consent(Run run, BirdHttp bird, BooleanSupplier hasEndpoint) {
    Settings settings = platform.settings();
    People.requireIn(settings);
    return new ConsentCheck(
        settings,
        new ConsentLists(bird),
        new ConsentRepairer(
            Repairs.of(run, platform, queue),
            people.consent(),
            platform.ledger().reader(),
            settings.subscription()),
        hasEndpoint);
  }

  /** A backfill is for history, which includes that of a type from before it was added. */
  private Coverage coverage(Scope scope) {
    CoverageStore stored = new CoverageStore(platform.ledgerTable(), platform.settings(), clock);
    if (scope.isBackfill()) {
      return stored.asked();
    }
    return scope.dryRun() ? stored.peek() : stored.update();
  }
}

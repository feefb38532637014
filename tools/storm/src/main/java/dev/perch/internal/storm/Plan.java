package dev.perch.internal.storm;

import static java.util.Map.entry;

import dev.perch.internal.audit.Terms;
import dev.perch.internal.config.Config;
import dev.perch.internal.simulator.ShopSimulator;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * All that a storm is to do, decided before it begins.
 *
 * @param incidents in the order in which they come, with a wave of traffic before each
 * @param hasNight whether nine days pass at the end, in which rows expire and days are closed
 */
public record Plan(
    long seed,
    Instant start,
    Volume volume,
    Setup setup,
    Weather weather,
    List<Incident> incidents,
    boolean hasNight) {

  static final Duration LEDGER_RETENTION = Duration.ofDays(400);

  /** How much traffic. More messages follow if these have fewer events than {@code leastEvents}. */
  public record Volume(int messages, int payments, int leastEvents) {}

  /**
   * How the stack is deployed.
   *
   * @param timeout that of the handler that fails
   * @param hasPicky whether a third handler wants only outcomes
   * @param forwards whether an HTTP destination gets some types
   * @param keepsBooks whether the steady handler is asked what it holds for each order
   * @param deadlines by the type that starts each
   * @param knowsMode whether the file gives Stripe's mode, or only its key does
   * @param checksFromStart if not, the webhooks are first audited alone
   */
  public record Setup(
      Duration hold,
      Duration retryFor,
      Duration timeout,
      boolean hasPicky,
      boolean forwards,
      boolean keepsBooks,
      Map<String, Duration> deadlines,
      boolean knowsMode,
      boolean checksFromStart) {

    Map<String, String> parameters() {
      return Map.ofEntries(
          entry("Hold", hold.toSeconds() + "s"),
          entry("RetryFor", retryFor.toSeconds() + "s"),
          entry("InboxRetentionDays", "7"),
          entry("LedgerRetentionDays", Long.toString(LEDGER_RETENTION.toDays())));
    }

    Config config(Optional<URI> downstream) {
      StringBuilder yaml = new StringBuilder("providers:\n");
      yaml.append("  stripe: {preset: stripe%s}\n".formatted(knowsMode ? ", mode: live" : ""));
      yaml.append(ShopSimulator.DESCRIPTION.indent(2));
      yaml.append(deadlines.isEmpty() ? "" : "deadlines:\n");
      for (var each : new TreeMap<>(deadlines).entrySet()) {
        String type = each.getKey();
        String provider = type.startsWith("sms.") ? "bird" : "stripe";
        String tags = type.startsWith("sms.") ? ", tags: {flow: " + Terms.FLOW + "}" : "";
        yaml.append(
            "  %s: {after: %ss, provider: %s, types: [%s]%s}\n"
                .formatted(
                    type.replace('.', '-'), each.getValue().toSeconds(), provider, type, tags));
      }
      downstream.ifPresent(
          url ->
              yaml.append(
                  "destinations:\n  %s: {url: '%s', providers: all, types: %s}\n"
                      .formatted(Downstream.NAME, url, Downstream.TYPES)));
      return Config.parse(yaml.toString());
    }
  }

  /**
   * What goes wrong all the time. Each number is a share.
   *
   * @param delay the most that a delayed webhook is late by
   * @param drops whether some webhooks never come
   * @param straggles whether some fail for a quarter of an hour, and so outlast a hold
   * @param hasSlowCalls whether a failing call may also take seconds, or take effect afterwards
   * @param kills of the writes and handler runs, each of which may be its process's last
   * @param handlerTime the most that a handler takes
   * @param skew the most that a function's clock is off
   */
  public record Weather(
      double duplicates,
      double delayed,
      Duration delay,
      boolean drops,
      boolean straggles,
      double failedCalls,
      boolean hasSlowCalls,
      double kills,
      double failedRuns,
      Duration handlerTime,
      Duration skew) {

    boolean breaksFunctions() {
      return failedCalls > 0 || kills > 0;
    }

    /** A sweep lists every shard of the index, so it makes many calls. */
    boolean failsMostSweeps() {
      return failedCalls >= 0.01;
    }
  }

  /** That of {@code perch demo}. It starts so long ago that it ends at about the real time. */
  public static Plan usual(long seed, int messages, int payments) {
    return new Plan(
        seed,
        Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofHours(16)),
        new Volume(messages, payments, 0),
        new Setup(
            Duration.ofMinutes(7),
            Duration.ofHours(24),
            Duration.ofSeconds(5),
            false,
            true,
            true,
            Map.of("sms.accepted", Duration.ofMinutes(2)),
            true,
            false),
        // Even a short storm should kill some workers.
        new Weather(
            0.2,
            1,
            Duration.ofSeconds(90),
            true,
            true,
            0.005,
            false,
            Math.min(Math.max(0.5 / messages, 0.0005), 0.004),
            0.05,
            Duration.ZERO,
            Duration.ofSeconds(2)),
        List.of(
            Incident.HANDLER_UNREACHABLE,
            Incident.POISON,
            Incident.HANDLER_PAUSED,
            Incident.ERASURE,
            Incident.OUTAGE),
        false);
  }

  public Plan with(Incident... others) {
    return new Plan(seed, start, volume, setup, weather, List.of(others), hasNight);
  }

  /** A restore is followed by a check, so the webhooks are never alone. */
  boolean checksFromStart() {
    return setup.checksFromStart() || incidents.stream().anyMatch(Incident::isLoss);
  }

  /** Whether nothing goes wrong, but for the forgeries and the pause that every storm has. */
  boolean isHealthy() {
    return incidents.isEmpty()
        && !hasNight
        && !weather.drops()
        && !weather.straggles()
        && !weather.breaksFunctions()
        && weather.failedRuns() == 0;
  }

  /** The same for one seed and one text, whichever thread asks and when. */
  boolean chance(double share, String text) {
    return new SplittableRandom(seed * 31 + text.hashCode()).nextDouble() < share;
  }
}

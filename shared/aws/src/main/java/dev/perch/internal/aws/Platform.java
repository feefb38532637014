package dev.perch.internal.aws;

import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.aws.services.AwsServices;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.ports.Services;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.function.Consumer;

/**
 * Everything that a function takes from the world, so that it runs the same on Lambda, under {@code
 * perch dev}, in a test and in the simulation.
 *
 * @param aws for what has no port: destinations in AWS, and the stack itself
 * @param sleep waits until the clock has moved
 */
public record Platform(
    Settings settings,
    Aws aws,
    Services services,
    Machine machine,
    Clock clock,
    Consumer<Duration> sleep,
    Consumer<String> log) {

  public Platform(
      Settings settings, Aws aws, Clock clock, Consumer<Duration> sleep, Consumer<String> log) {
    this(settings, aws, new AwsServices(aws), Machine.REAL, clock, sleep, log);
  }

  public static Platform lambda() {
    return inRealTime(Settings.ofEnvironment(System.getenv()), Aws.defaults(), System.out::println);
  }

  public static Platform inRealTime(Settings settings, Aws aws, Consumer<String> log) {
    return new Platform(settings, aws, Clock.tickMillis(ZoneOffset.UTC), Machine.REAL::pause, log);
  }

  public Platform with(Aws other) {
    return new Platform(settings, other, new AwsServices(other), machine, clock, sleep, log);
  }

  public Platform with(Services other) {
    return new Platform(settings, aws, other, machine, clock, sleep, log);
  }

  public Platform impatient() {
    return with(services.impatient());
  }

  public Table table(String name) {
    return new Table(services.table(name), machine);
  }

  public Inbox inbox() {
    return new Inbox(
        table(settings.text("InboxTable")), settings.inboxRetention(), settings.providers());
  }

  public Table ledgerTable() {
    return table(settings.text("LedgerTable"));
  }

  public Ledger ledger() {
    return new Ledger(ledgerTable(), settings.ledgerRetention(), clock, settings.providers());
  }

  public WakeQueue queue() {
    return queue("QueueUrl");
  }

  /** The queue whose URL a setting holds. */
  public WakeQueue queue(String setting) {
    return new WakeQueue(services.queue(settings.text(setting)), machine, clock);
  }

  /** The secret whose ARN a setting holds. */
  public Secret secret(String setting) {
    return services.secret(settings.text(setting));
  }

  public Telemetry telemetry() {
    return new Telemetry(settings.text("StackName"), clock, log);
  }
}

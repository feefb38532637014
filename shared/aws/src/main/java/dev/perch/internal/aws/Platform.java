package dev.perch.internal.aws;

import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.aws.table.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Everything that a function takes from the world, so that it runs the same on Lambda, under {@code
 * perch dev} and in a test.
 */
public record Platform(
    Settings settings, Aws aws, Clock clock, Consumer<Duration> sleep, Consumer<String> log) {

  public static Platform lambda() {
    return inRealTime(Settings.ofEnvironment(System.getenv()), Aws.defaults(), System.out::println);
  }

  public static Platform inRealTime(Settings settings, Aws aws, Consumer<String> log) {
    return new Platform(settings, aws, Clock.tickMillis(ZoneOffset.UTC), Platform::sleepFor, log);
  }

  /** Real waiting, whatever the clock. */
  public static void sleepFor(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  public Platform with(Aws other) {
    return new Platform(settings, other, clock, sleep, log);
  }

  public Inbox inbox(DynamoDbClient dynamoDb) {
    return new Inbox(
        new Table(dynamoDb, settings.text("InboxTable"), sleep),
        settings.inboxRetention(),
        settings.providers());
  }

  public Table ledgerTable(DynamoDbClient dynamoDb) {
    return new Table(dynamoDb, settings.text("LedgerTable"), sleep);
  }

  public Ledger ledger(DynamoDbClient dynamoDb) {
    return new Ledger(
        ledgerTable(dynamoDb), settings.ledgerRetention(), clock, settings.providers());
  }

  public WakeQueue queue() {
    return queue("QueueUrl");
  }

  /** The queue whose URL a setting holds. */
  public WakeQueue queue(String setting) {
    return new WakeQueue(aws.sqs(), settings.text(setting), clock);
  }

  /** The secret whose ARN a setting holds. */
  public Secret secret(String setting) {
    return new Secret(aws.secretsManager(), settings.text(setting));
  }

  public Telemetry telemetry() {
    return new Telemetry(settings.text("StackName"), clock, log);
  }
}

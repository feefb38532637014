package dev.perch.internal.operations;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.aws.Aws;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.ProviderSettings;
import dev.perch.internal.aws.Settings;
import dev.perch.internal.aws.WakeQueue;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.bird.BirdHttp;
import dev.perch.internal.bird.Pace;
import dev.perch.internal.bird.Webhooks;
import dev.perch.internal.core.bird.Bird;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.people.ConsentChecks;
import dev.perch.internal.people.Intake;
import dev.perch.internal.people.People;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.reader.MessageLookup;
import dev.perch.internal.reader.Views;
import dev.perch.internal.reconciler.DriftLog;
import dev.perch.internal.reconciler.Progress;
import dev.perch.internal.reconciler.ProgressStore;
import dev.perch.internal.worker.Counter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.Stack;

/** A stack as an operator reaches it: with their own credentials, through its outputs. */
public record Deployment(
    Platform platform,
    Inbox inbox,
    Ledger ledger,
    Table ledgerTable,
    WakeQueue queue,
    People people,
    Intake intake) {

  public static Deployment of(Platform platform) {
    return new Deployment(
        platform,
        platform.inbox(),
        platform.ledger(),
        platform.ledgerTable(),
        platform.queue(),
        People.of(platform, platform.ledgerTable()),
        Intake.of(platform));
  }

  /** Reads a stack's parameters and outputs from CloudFormation. */
  public static Settings describe(Aws aws, String stackName) {
    Stack stack;
    // Not closed, since that would close the credentials provider that every client shares.
    CloudFormationClient client =
        aws.client(CloudFormationClient.SERVICE_METADATA_ID, CloudFormationClient.builder());
    try {
      stack = client.describeStacks(describe -> describe.stackName(stackName)).stacks().get(0);
    } catch (CloudFormationException e) {
      if (!"ValidationError".equals(e.awsErrorDetails().errorCode())) {
        throw e;
      }
      throw new Refusal(
          "There is no stack called "
              + stackName
              + " in this account and region. Deploy it with `sam deploy`, name another with --stack, or add --local for perch dev.",
          e);
    }
    Map<String, String> values = new HashMap<>(Map.of("StackName", stackName));
    stack
        .parameters()
        .forEach(p -> values.put(p.parameterKey(), requireNonNullElse(p.parameterValue(), "")));
    stack.outputs().forEach(output -> values.put(output.outputKey(), output.outputValue()));
    if (!values.containsKey("InboxTable")) {
      throw new Refusal(
          FailedDeployment.is(stack)
              ? FailedDeployment.explain(client, stack)
              : stackName + " is not a Perch stack, or has not finished deploying.");
    }
    return Settings.ofStack(values);
  }

  public Settings settings() {
    return platform.settings();
  }

  public Instant now() {
    return platform.clock().instant();
  }

  Counter counter() {
    return Counter.outsideTheWorker(platform, inbox, ledger, people);
  }

  public MessageLookup lookup() {
    return new MessageLookup(ledger.reader(), people, settings());
  }

  /** False while the sweep is still taking in the opt-outs that an earlier release stored. */
  public boolean hasAllConsent() {
    return ConsentChecks.read(ledgerTable).takenIn();
  }

  public Providers providers() {
    return settings().providers();
  }

  /** Bird's. */
  public Secret signingSecret() {
    return signingSecret(Bird.USUAL);
  }

  public Secret signingSecret(Provider provider) {
    return platform.secret(new ProviderSettings(provider.name()).signingSecretArn());
  }

  public Secret keySecret(Provider provider) {
    return platform.secret(new ProviderSettings(provider.name()).keySecretArn());
  }

  public String webhookUrl(Provider provider) {
    return new ProviderSettings(provider.name()).webhookUrl(settings());
  }

  /** Bird's. */
  public List<SigningSecret> signingSecrets() {
    return signingSecrets(Bird.USUAL);
  }

  /** The secrets that the receiver accepts now, newest first. */
  public List<SigningSecret> signingSecrets(Provider provider) {
    return provider.scheme().secrets(signingSecret(provider).read(), problem -> {}).stream()
        .filter(secret -> secret.isValidAt(now()))
        .toList();
  }

  public Secret birdSecret() {
    return platform.secret("BirdSecretArn");
  }

  public Optional<BirdAccount> birdAccount() {
    return BirdAccount.fromSecret(birdSecret().read());
  }

  Webhooks webhooks(BirdAccount account) {
    return new Webhooks(new BirdHttp(platform.services().http(), account, pace()));
  }

  Webhooks webhooks(BirdAccount account, Duration timeout) {
    return new Webhooks(new BirdHttp(platform.services().http(), account, pace(), timeout));
  }

  private Pace pace() {
    return Pace.unhurried(platform.clock(), platform.sleep());
  }

  Row row(String id) {
    return inbox
        .find(id)
        .orElseThrow(
            () ->
                new Refusal(
                    "There is no event "
                        + Views.named(id)
                        + ". Finished events are kept for "
                        + settings().inboxRetention().toDays()
                        + " days."));
  }

  DriftLog driftLog() {
    return new DriftLog(ledgerTable, settings().ledgerRetention());
  }

  /** Bird's. */
  public Progress progress() {
    return progress(Ids.BIRD);
  }

  public Progress progress(String provider) {
    return progressStore(provider).peek();
  }

  ProgressStore progressStore(String provider) {
    return new ProgressStore(ledgerTable, provider, platform.clock());
  }
}

package dev.perch.internal.worker.forward;

import dev.perch.api.Handler;
import dev.perch.internal.aws.Aws;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Secret;
import dev.perch.internal.aws.SigningSecrets;
import dev.perch.internal.aws.destination.Destination;
import dev.perch.internal.aws.destination.Destinations;
import dev.perch.internal.core.event.OwnTypes;
import dev.perch.internal.core.provider.Globs;
import dev.perch.internal.core.signature.StandardWebhooks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** The built-in handlers, for teams that write no Java. */
public final class Forwarders {
  private final Platform platform;
  private final ExecutorService threads = Executors.newCachedThreadPool(Forwarders::daemon);
  private final Map<String, SecretsManagerClient> secretsByRegion = new HashMap<>();

  private Forwarders(Platform platform) {
    this.platform = platform;
  }

  /** One for each of the stack's destinations. */
  public static List<Handler> of(Platform platform) {
    Forwarders forwarders = new Forwarders(platform);
    return Destinations.of(platform.settings()).stream().map(forwarders::handler).toList();
  }

  private Handler handler(Destination destination) {
    return new Forwarder(
        destination.name(),
        Set.copyOf(destination.providers()),
        Globs.matcher(destination.types()),
        Globs.matcher(
            destination.types().stream().filter(glob -> glob.startsWith(OwnTypes.PREFIX)).toList()),
        destination.timeout(),
        sender(destination),
        threads);
  }

  private Sender sender(Destination destination) {
    if (destination.target() instanceof Destination.Queue queue) {
      return new SqsSender(awsFor(queue.arn()).sqs(), queue);
    }
    if (destination.target() instanceof Destination.EventBus bus) {
      String name = bus.nameOrArn();
      EventBridgeClient events =
          awsFor(name).client(EventBridgeClient.SERVICE_METADATA_ID, EventBridgeClient.builder());
      return new EventBridgeSender(
          events, name, new BusCheck(events, destination.name(), name, platform));
    }
    Destination.Http http = (Destination.Http) destination.target();
    Secret signing = secret(platform.settings().text(destination.secretSetting()));
    return new HttpSender(
        new HttpEndpoint(http.url(), threads),
        new SigningSecrets(
            signing, StandardWebhooks.SCHEME, platform.clock(), platform.telemetry()),
        http.headers().stream()
            .map(header -> new SecretHeader(header, secret(header.secret()), platform))
            .toList(),
        platform.settings().providers(),
        platform.clock());
  }

  private Secret secret(String nameOrArn) {
    return new Secret(
        secretsByRegion.computeIfAbsent(
            regionOf(nameOrArn), region -> awsFor(nameOrArn).secretsManager()),
        nameOrArn);
  }

  /** A client calls its own region, whichever one the request names. */
  private Aws awsFor(String nameOrArn) {
    String region = regionOf(nameOrArn);
    return region.isEmpty() ? platform.aws() : platform.aws().in(region);
  }

  private static String regionOf(String nameOrArn) {
    return nameOrArn.startsWith("arn:") ? nameOrArn.split(":", -1)[3] : "";
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "forward");
    thread.setDaemon(true);
    return thread;
  }
}

package dev.perch.internal.worker.forward;

import dev.perch.api.Handler;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.SigningSecrets;
import dev.perch.internal.aws.destination.Destination;
import dev.perch.internal.aws.destination.Destinations;
import dev.perch.internal.core.event.OwnTypes;
import dev.perch.internal.core.provider.Globs;
import dev.perch.internal.core.signature.StandardWebhooks;
import dev.perch.internal.ports.Secret;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;

/** The built-in handlers, for teams that write no Java. */
public final class Forwarders {
  private final Platform platform;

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
        platform.machine());
  }

  private Sender sender(Destination destination) {
    if (destination.target() instanceof Destination.Queue queue) {
      return new SqsSender(platform.aws().whereIs(queue.arn()).sqs(), queue);
    }
    if (destination.target() instanceof Destination.EventBus bus) {
      String name = bus.nameOrArn();
      EventBridgeClient events =
          platform
              .aws()
              .whereIs(name)
              .client(EventBridgeClient.SERVICE_METADATA_ID, EventBridgeClient.builder());
      return new EventBridgeSender(
          events, name, new BusCheck(events, destination.name(), name, platform));
    }
    Destination.Http http = (Destination.Http) destination.target();
    Secret signing = platform.secret(destination.secretSetting());
    return new HttpSender(
        new HttpEndpoint(http.url()),
        new SigningSecrets(
            signing, StandardWebhooks.SCHEME, platform.clock(), platform.telemetry()),
        http.headers().stream()
            .map(
                header ->
                    new SecretHeader(header, platform.services().secret(header.secret()), platform))
            .toList(),
        platform.settings().providers(),
        platform.clock());
  }
}

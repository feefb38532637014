package dev.perch.internal.worker.forward;

import dev.perch.api.Handler;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Settings;
import dev.perch.internal.aws.SigningSecrets;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The built-in handlers, for teams that write no Java. */
public final class Forwarders {
  private Forwarders() {}

  /** Those that the stack's parameters switch on. */
  public static List<Handler> of(Platform platform) {
    Settings settings = platform.settings();
    List<Handler> forwarders = new ArrayList<>();
    Optional<String> url = settings.optional("ForwardUrl");
    if (url.isPresent()) {
      var secrets =
          new SigningSecrets(
              platform.secret("ForwardSecretArn"), platform.clock(), platform.telemetry());
      forwarders.add(
          new HttpForwarder(
              URI.create(url.get()),
              secrets,
              settings.duration("HandlerTimeout"),
              platform.clock()));
    }
    settings
        .optional("ForwardQueueArn")
        .ifPresent(arn -> forwarders.add(new SqsForwarder(platform.aws().sqs(), arn)));
    return forwarders;
  }
}

package dev.perch.api.client;
import java.time.Clock;
import dev.perch.internal.client.Lookups;

import dev.perch.internal.aws.Platform;
/** Makes a client that needs no SDK. */
public final class Clients {
  private Clients() {}

  public static PerchClient on(Platform platform) {
    return new PerchClient(new Lookups(platform.ledgerTable(), platform.services()::secret, Clock.systemUTC()));
  }
}

package dev.perch.internal.cli;

import dev.perch.internal.bird.BirdAccount;
import dev.perch.internal.core.bird.Bird;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.StandIn;
import dev.perch.internal.operations.Connection;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.ProviderConnection;
import dev.perch.internal.operations.WorkerProbe;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perch connect}, {@code rotate-secret} and {@code disconnect}. */
final class ConnectionCommands {
  private static final String KEY_VARIABLE = "BIRD_API_KEY";

  private ConnectionCommands() {}

  @Command(
      name = "connect",
      description = {
        "Register the stack with Bird or Stripe, store the secrets, and test the worker.",
        "The API key comes from "
            + KEY_VARIABLE
            + " or "
            + ProviderConnecting.KEY_VARIABLE
            + ", else from the stack, else from a prompt. Running it again is harmless.",
        "For an endpoint that you register, it stores the signing secret in "
            + ProviderConnecting.SECRET_VARIABLE
            + ", or asks for it."
      },
      footer = {
        "  perch connect",
        "  perch connect --provider stripe",
        "  perch connect --config-env production"
      })
  static final class Connect extends StackCommand {
    @Option(
        names = "--bird-url",
        paramLabel = "URL",
        description = "Bird's API (default: from the key's region).")
    @Nullable String birdUrl;

    @Mixin ProviderOption providerOption = new ProviderOption();

    @Override
    public Integer call() throws IOException {
      Deployment deployment = deployment();
      Provider provider = providerOption.configured(deployment);
      int code =
          provider instanceof Bird
              ? connectBird(deployment)
              : new ProviderConnecting(this, deployment, provider).connect();
      Optional<String> problem = new WorkerProbe(deployment, terminal()::progress).problem();
      // Standard output holds one JSON value.
      Consumer<String> tell = json ? terminal()::progress : terminal()::line;
      tell.accept(problem.map(text -> "! " + text).orElse("A test event got through the worker."));
      return problem.isPresent() ? 1 : code;
    }

    private int connectBird(Deployment deployment) {
      Connection.Connected connected =
          new Connection(deployment, terminal()::progress).connect(account(deployment));
      print(
          connected,
          () -> {
            terminal()
                .fields(
                    "Endpoint",
                    connected.endpointId() + (connected.created() ? " (new)" : ""),
                    "URL",
                    connected.url(),
                    "Event types",
                    connected.eventTypes());
            terminal()
                .line(
                    "Connected: Bird's test delivery is stored as "
                        + connected.testEventId()
                        + ".");
            if (connected.paused()) {
              terminal().line("! The endpoint is paused. Run perch recover.");
            }
          });
      return connected.paused() ? 1 : 0;
    }

    private BirdAccount account(Deployment deployment) {
      String given = shell().environment().getOrDefault(KEY_VARIABLE, "").strip();
      String secret = deployment.birdSecret().read();
      String url = Optional.ofNullable(birdUrl).or(() -> StandIn.in(secret)).orElse(null);
      Optional<BirdAccount> stored;
      try {
        stored =
            BirdAccount.fromSecret(secret)
                .filter(account -> given.isEmpty() || given.equals(account.key()));
      } catch (IllegalArgumentException aboutToBeReplaced) {
        stored = Optional.empty();
      }
      return stored.isPresent()
          ? BirdAccount.of(stored.get().key(), url, stored.get().endpointId())
          : BirdAccount.of(
              given.isEmpty()
                  ? ProviderConnecting.ask(shell(), "Bird API key", KEY_VARIABLE)
                  : given,
              url,
              null);
    }
  }

  @Command(
      name = "rotate-secret",
      description =
          "Get a new signing secret, or store the one in PERCH_SIGNING_SECRET. No delivery is refused meanwhile.",
      footer = "  perch rotate-secret")
  static final class RotateSecret extends StackCommand {
    @Mixin ProviderOption providerOption = new ProviderOption();

    @Override
    public Integer call() throws IOException {
      Deployment deployment = deployment();
      Provider provider = providerOption.configured(deployment);
      if (!(provider instanceof Bird)) {
        return new ProviderConnecting(this, deployment, provider).rotateSecret();
      }
      Connection.Connected connected =
          new Connection(deployment, terminal()::progress).rotateSecret();
      print(
          connected,
          () ->
              terminal()
                  .line(
                      "Rotated, and a test delivery is stored. The old secret stops working in 25 hours."));
      return 0;
    }
  }

  @Command(
      name = "disconnect",
      description =
          "Delete the endpoint at Bird or Stripe, and forget the secrets. Stored events stay.",
      footer = "  perch disconnect --yes")
  static final class Disconnect extends StackCommand {
    @Option(
        names = {"-y", "--yes"},
        description = "Do not ask first.")
    boolean yes;

    @Mixin ProviderOption providerOption = new ProviderOption();

    @Override
    public Integer call() throws IOException {
      Deployment deployment = deployment();
      Provider provider = providerOption.configured(deployment);
      if (!yes) {
        terminal()
            .confirm(
                "Disconnect "
                    + deployment.settings().text("StackName")
                    + " from "
                    + provider.name()
                    + "? Its pending retries are dropped, and nothing more is received.");
      }
      boolean deleted =
          provider instanceof Bird
              ? new Connection(deployment, terminal()::progress).disconnect()
              : new ProviderConnection(deployment, provider, terminal()::progress).disconnect();
      print(
          Map.of("endpoint_deleted", deleted),
          () ->
              terminal()
                  .line(
                      deleted
                          ? "The endpoint is deleted, and the secrets are forgotten."
                          : "No endpoint was found to delete. The secrets are forgotten."));
      return 0;
    }
  }
}

package dev.perch.internal.cli;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.StandIn;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.ProviderConnection;
import dev.perch.internal.stripe.StripeAccount;
import java.io.Console;
import java.util.Optional;

/** {@code connect} and {@code rotate-secret} for a provider of {@code perch.yaml}. */
record ProviderConnecting(PerchCommand command, Deployment deployment, Provider provider) {
  static final String KEY_VARIABLE = "STRIPE_API_KEY";
  static final String SECRET_VARIABLE = "PERCH_SIGNING_SECRET";

  int connect() {
    if (!provider.hasApi() || given(SECRET_VARIABLE).isPresent()) {
      return storeSecret();
    }
    Optional<String> key = given(KEY_VARIABLE);
    Optional<StripeAccount> stored = key.isPresent() ? Optional.empty() : connection().account();
    return show(
        connection()
            .connect(
                stored.orElseGet(
                    () ->
                        accountOf(
                            key.orElseGet(
                                () -> ask(command.shell(), "Stripe API key", KEY_VARIABLE))))));
  }

  int rotateSecret() {
    return !provider.hasApi() || given(SECRET_VARIABLE).isPresent()
        ? storeSecret()
        : show(connection().rotateSecret());
  }

  /** A secret is never an argument, which other users of the machine could see. */
  static String ask(Shell shell, String what, String variable) {
    Console console = shell.console();
    if (console == null) {
      throw new IllegalArgumentException(
          "Put your "
              + what
              + " in "
              + variable
              + ", or run this in a terminal to be asked for it.");
    }
    return new String(requireNonNullElse(console.readPassword("%s: ", what), new char[0]));
  }

  private int storeSecret() {
    command
        .terminal()
        .progress("Register " + deployment.webhookUrl(provider) + " with " + provider.name() + ".");
    return show(
        connection()
            .store(
                given(SECRET_VARIABLE)
                    .orElseGet(() -> ask(command.shell(), "signing secret", SECRET_VARIABLE)),
                given(KEY_VARIABLE).filter(key -> provider.hasApi()).map(this::accountOf)));
  }

  private StripeAccount accountOf(String key) {
    return StripeAccount.of(
        key, StandIn.in(deployment.keySecret(provider).read()).orElse(null), null);
  }

  private int show(ProviderConnection.Connected connected) {
    Terminal terminal = command.terminal();
    command.print(
        connected,
        () -> {
          terminal.fields(
              "Endpoint",
              connected.created() ? connected.endpointId() + " (new)" : connected.endpointId(),
              "URL",
              connected.url(),
              "Mode",
              connected.mode());
          terminal.line("The signing secret is stored. Any older one stops working in 25 hours.");
          connected.warnings().forEach(warning -> terminal.line("! " + warning));
        });
    Optional<String> question = connection().questionOfMode();
    question.ifPresent(terminal::progress);
    return question.isPresent() ? 1 : 0;
  }

  private Optional<String> given(String variable) {
    return Optional.ofNullable(command.shell().environment().get(variable))
        .filter(value -> !value.isBlank());
  }

  private ProviderConnection connection() {
    return new ProviderConnection(deployment, provider, command.terminal()::progress);
  }
}

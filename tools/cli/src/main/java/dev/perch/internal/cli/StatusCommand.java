package dev.perch.internal.cli;

import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.Health;
import dev.perch.internal.operations.ProviderHealth;
import dev.perch.internal.operations.WorkerProbe;
import dev.perch.internal.reader.Views;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code perch status}. */
@Command(
    name = "status",
    description =
        "Show how the stack is doing, and send a test event through its worker. Exits 1 when something needs a person.",
    footer = "  perch status --config-env production")
final class StatusCommand extends StackCommand {
  @Override
  public Integer call() throws IOException {
    Deployment deployment = deployment();
    Health health =
        Health.of(deployment, new WorkerProbe(deployment, terminal()::progress)::problem);
    print(health, () -> show(health));
    return health.attention().isEmpty() ? 0 : 1;
  }

  private void show(Health health) {
    terminal()
        .fields(
            "Stack",
            health.stack(),
            "Endpoint",
            health.endpoint(),
            "Worker",
            health.worker(),
            "Backlog",
            health.backlog()
                + (health.backlog() == 0
                    ? ""
                    : ", the oldest for "
                        + Views.roughly(Duration.ofSeconds(health.backlogAgeSeconds()))),
            "Held",
            health.held(),
            "Retrying",
            health.retrying(),
            "Dead",
            health.dead(),
            "Unreadable",
            health.unreadable(),
            "Drift in 24 h",
            health.drift()
                + (health.drift() == 0 ? "" : ", " + health.driftUnrepairable() + " unrepairable"),
            "Last complete check",
            ago(health.lastCompleteCheck()),
            "Last walk of opt-outs",
            ago(health.consentCheckedAt()),
            "Replays left today",
            health.replaysLeft());
    if (!health.providers().isEmpty()) {
      terminal().line("");
      terminal()
          .table(
              "PROVIDER,ENDPOINT,MODE,LAST COMPLETE CHECK,URL",
              health.providers(),
              each ->
                  Terminal.row(
                      each.name(),
                      each.endpoint(),
                      each.mode(),
                      each.lastCompleteCheck(),
                      each.url()));
      for (ProviderHealth each : health.providers()) {
        if (each.apiVersions() != null) {
          terminal().line(each.name() + ": " + each.apiVersions().advice());
        }
      }
    }
    if (!health.handlers().isEmpty()) {
      terminal().line("");
      terminal()
          .table(
              "HANDLER,STATE,WAITING,OLDEST,DEAD,LAST ERROR",
              health.handlers(),
              handler ->
                  Terminal.row(
                      handler.name(),
                      handler.state(),
                      handler.waiting(),
                      handler.waiting() == 0
                          ? null
                          : Views.roughly(Duration.ofSeconds(handler.oldestSeconds())),
                      handler.dead(),
                      handler.lastError()));
    }
    terminal().line("");
    health.attention().forEach(advice -> terminal().line("! " + advice));
    if (health.attention().isEmpty()) {
      terminal().line("Nothing needs you.");
    }
  }

  private String ago(@Nullable Instant time) {
    return time == null ? "none yet" : Views.roughly(Duration.between(time, now())) + " ago";
  }
}

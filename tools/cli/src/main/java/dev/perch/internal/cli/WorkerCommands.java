package dev.perch.internal.cli;

import dev.perch.internal.operations.WorkerSwitch;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;

/** {@code ./perch pause} and {@code resume}. */
final class WorkerCommands {
  private WorkerCommands() {}

  @Command(
      name = "pause",
      description =
          "Stop the worker. Events are still received and stored, and use up no attempts.",
      footer = "  ./perch pause")
  static final class Pause extends StackCommand {
    @Override
    public Integer call() throws IOException {
      new WorkerSwitch(deployment()).setPaused(true);
      print(
          Map.of("worker_paused", true),
          () ->
              terminal()
                  .line(
                      "The worker is pausing, which on AWS can take a minute. Receiving goes on."));
      return 0;
    }
  }

  @Command(name = "resume", description = "Start the worker again.", footer = "  ./perch resume")
  static final class Resume extends StackCommand {
    @Override
    public Integer call() throws IOException {
      new WorkerSwitch(deployment()).setPaused(false);
      print(
          Map.of("worker_paused", false),
          () -> terminal().line("The worker is resuming. Follow its backlog with ./perch status."));
      return 0;
    }
  }
}

package dev.perch.internal.cli;

import dev.perch.internal.project.Project;
import dev.perch.internal.project.Release;
import dev.perch.internal.project.Upgrade;
import dev.perch.internal.project.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that put a release of Perch into a project. */
final class ReleaseCommands {
  private ReleaseCommands() {}

  @Command(
      name = "install",
      description = "Put Perch's jars in the project's vendor/perch, which a new clone lacks.",
      footer = "  perch install && ./mvnw verify")
  static final class Install extends PerchCommand {
    @Mixin ProjectOption project = new ProjectOption();

    @Override
    public Integer call() throws IOException {
      Path vendor = Vendor.install(project.require(shell()));
      print(
          Map.of("version", Release.VERSION, "directory", vendor.toString()),
          vendor + " has Perch " + Release.VERSION + ".");
      return 0;
    }
  }

  @Command(
      name = "upgrade",
      description =
          "Bring the project to this release of Perch, keeping your changes to its template.",
      footer = {"  perch upgrade", "  perch upgrade --base old-template.yaml"})
  static final class UpgradeProject extends PerchCommand {
    @Mixin ConfigOption config = new ConfigOption();

    @Option(
        names = "--base",
        paramLabel = "FILE",
        description = "Perch's template that yours began as (default: .perch-template.yaml).")
    @Nullable Path base;

    @Override
    public Integer call() throws IOException {
      Project project = config.project.require(shell());
      Upgrade upgrade = Upgrade.of(project, config.file(shell()), Optional.ofNullable(base));
      print(upgrade, () -> show(project, upgrade));
      return upgrade.conflicts().isEmpty() ? 0 : 1;
    }

    private void show(Project project, Upgrade upgrade) {
      line(
          "The project is on Perch "
              + upgrade.to()
              + (upgrade.changed()
                  ? ", and template.yaml has changed."
                  : ", and template.yaml is as it was."));
      upgrade.steps().forEach(this::line);
      if (!upgrade.conflicts().isEmpty()) {
        line(
            "You and Perch both changed these. Choose between the sides that template.yaml now marks with <<<<<<<:");
        upgrade.conflicts().forEach(entry -> line("  " + entry));
      }
      line("If applications use perch-client, deploy them with the new one before the stack.");
      line(
          "Next: "
              + (upgrade.conflicts().isEmpty() ? "" : "perch configure, ")
              + (project.hasJava() ? "./mvnw verify, " : "")
              + "perch check, sam deploy and perch connect.");
      if (!upgrade.afterwards().isEmpty()) {
        line("Then mend what is stored: " + String.join(", ", upgrade.afterwards()) + ".");
      }
    }
  }
}

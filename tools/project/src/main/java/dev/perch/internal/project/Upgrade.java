package dev.perch.internal.project;

import dev.perch.internal.config.Config;
import dev.perch.internal.config.Environments;
import dev.perch.internal.config.Layer;
import dev.perch.internal.config.TemplateBlocks;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.template.TemplateFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What {@code perch upgrade} did.
 *
 * @param from the release that the project was on, if it said
 * @param conflicts the template's entries that both the team and Perch changed
 * @param steps what it did to the project's other files
 * @param afterwards the commands to run once the stack is deployed
 */
public record Upgrade(
    Optional<String> from,
    String to,
    boolean changed,
    List<String> conflicts,
    List<String> steps,
    List<String> afterwards) {
  private static final Pattern VERSION_IN_POM = Pattern.compile("(?<=<perch\\.version>)[^<]*");

  /**
   * Brings a project to this release.
   *
   * @param otherBase the template that the project's began as, if that is not the one it recorded
   */
  public static Upgrade of(Project project, Optional<Path> perchYaml, Optional<Path> otherBase)
      throws IOException {
    if (project.isCheckout()) {
      throw new IllegalStateException(
          "This is a checkout of Perch, which git pull upgrades. docs/guides/upgrading.md says how to move to a project.");
    }
    Path baseFile = otherBase.orElse(project.base());
    if (!Files.isRegularFile(baseFile)) {
      throw new IllegalArgumentException(
          "There is no file "
              + baseFile
              + ". Give --base the template that this project began from.");
    }
    String base = Files.readString(baseFile);
    Optional<String> from = Release.versionOf(base);
    Optional<String> recorded =
        Files.exists(project.base()) ? Release.versionOf(Files.readString(project.base())) : from;
    Optional<String> newer =
        Stream.of(from, recorded).flatMap(Optional::stream).filter(Release::isNewer).findFirst();
    if (newer.isPresent()) {
      throw new IllegalStateException(
          "This project is on Perch "
              + newer.get()
              + ". This is perch "
              + Release.VERSION
              + ", which may not read what that one stored.");
    }
    TemplateFile template = TemplateFile.read(project.template());
    String before = template.text();

    if (TemplateBlocks.areIn(base) && !TemplateBlocks.areIn(before)) {
      throw new IllegalArgumentException(
          "template.yaml did not begin as "
              + baseFile.getFileName()
              + ". Give --base the template that it began as.");
    }

    // What perch.yaml wrote is neither side's change, and is written again afterwards.
    TemplateMerge merge =
        TemplateMerge.of(
            TemplateBlocks.emptied(Release.templateIn(base)),
            TemplateBlocks.emptied(before),
            Release.templateFor(project));
    // No release drops a resource, and deploying without one would delete it.
    if (!merge.removed().isEmpty()) {
      throw new IllegalArgumentException(
          baseFile
              + " has resources that were never Perch's: "
              + String.join(", ", merge.removed())
              + ". Give --base Perch's template from before your own changes.");
    }
    // Within a release, a destination that names none is a mistake that only its owner can mend.
    Path file = perchYaml.orElse(project.root().resolve(Config.FILE_NAME));
    Optional<CarriedOver> carried =
        otherBase.isPresent() || Release.mismatchWith(project).isPresent()
            ? CarriedOver.of(project, file)
            : Optional.empty();
    Environments environments = Environments.NONE;
    if (carried.isPresent()) {
      environments = Environments.parse(carried.get().text());
    } else if (perchYaml.isPresent()) {
      environments = Environments.read(file);
    }
    String after = TemplateBlocks.fill(merge.text(), environments);
    List<String> steps = new ArrayList<>();
    // A template with conflicts cannot be read, so perch configure does this afterwards.
    if (merge.conflicts().isEmpty() && SamDefaults.write(project, template.with(after))) {
      steps.add(
          "samconfig.toml now names the template and lists its defaults. A parameter that the file does not set will be deployed with its default, so add any that you gave only on SAM's command line.");
    }
    if (carried.isPresent()) {
      Files.writeString(file, carried.get().text());
      steps.addAll(carried.get().steps());
    }
    Files.writeString(project.template(), after);
    Layer.of(environments).writeBeside(project.template());
    if (project.hasJava()) {
      String pom = Files.readString(project.pom());
      String raised = VERSION_IN_POM.matcher(pom).replaceFirst(Release.VERSION);
      if (!raised.equals(pom)) {
        Files.writeString(project.pom(), raised);
      }
    }
    Release.mark(project);
    Vendor.install(project);
    return new Upgrade(
        from,
        Release.VERSION,
        !after.equals(before),
        merge.conflicts(),
        steps,
        afterwards(from, environments));
  }

  /** Before 1.2, some events were merged wrongly, and a payment's objects were stored apart. */
  private static List<String> afterwards(Optional<String> from, Environments all) {
    if (from.filter(version -> !version.matches("1\\.[01]\\..*")).isPresent()) {
      return List.of();
    }
    List<String> commands = new ArrayList<>(List.of("perch rebuild"));
    all.deployed().values().stream()
        .flatMap(config -> config.providers().others().stream())
        .filter(Provider::hasApi)
        .map(Provider::name)
        .distinct()
        .forEach(
            name -> {
              commands.add(0, "perch connect --provider " + name);
              commands.add("perch backfill --provider " + name);
            });
    return commands;
  }
}
